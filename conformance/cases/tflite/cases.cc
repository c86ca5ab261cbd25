// TFLite's cases, as shared code sees them.
#include <cmath>

#include "conformance/cases/format_cases.h"
#include "conformance/cases/frozen_schemas.h"
#include "conformance/cases/tflite/faults.h"
#include "conformance/cases/tflite/file.h"
#include "conformance/cases/tflite/graphs.h"
#include "conformance/cases/tflite/operators.h"
#include "conformance/cases/tflite/spellings.h"
#include "conformance/cases/tflite/subjects.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

CaseFacts Facts() {
  using enum DataType;
  return {
      .frozen_generations = frozen::GenerationsWith(frozen::TfliteSchemas()),
      .spellings = spelling::kAll,
      .spelt_constant_types = {kI4, kU8, kI64, kF32},
      .plain_divisible_type = kF32,
      .kernels_differ = true,
      .random_scale_sets = 12,
      .old_scalars_are_ambiguous = true,
  };
}

class TfliteCases : public FormatCases {
 public:
  TfliteCases() : FormatCases(Facts()) {}

  Buffer Pack(const Sample& sample) const override {
    const auto& schema = frozen::SchemaFor(frozen::TfliteSchemas(), *sample.generation);
    frozen::TfliteFile file = frozen::Lower(sample, schema);
    if (sample.fault && sample.fault->damage_file) sample.fault->damage_file(file);
    return schema.pack(file);
  }

  bool CanPack(const Node& node) const override {
    return frozen::TfliteSchemas().back().operator_number(node.op).has_value();
  }

  bool VerifierAccepts(Bytes file, const Generation& /*generation*/) const override {
    flatbuffers::Verifier verifier(file.data(), file.size());
    return verifier.VerifyBuffer<fb::tflite::Model>(nullptr);
  }

  bool IsLegal(const StatedGraph& graph, const Generation& generation) const override {
    return IsAllowed(graph, generation);
  }

  void Complete(StatedGraph& graph) const override { AddRankedTensor(graph); }

  std::optional<std::pair<double, double>> ClampOf(const Node& node) const override {
    const std::optional<Attribute> option = node.attributes.Find("fused_activation_function");
    const std::string_view activation = option ? option->Word() : "";
    if (activation == "RELU") return {{0, HUGE_VAL}};
    if (activation == "RELU6") return {{0, 6}};
    if (activation == "RELU_N1_TO_1") return {{-1, 1}};
    return std::nullopt;
  }

  bool CanGenerate(const OperatorChoice& choice, const Generation& generation) const override {
    return tflite::CanGenerate(choice, generation);
  }

  std::optional<Node> ChooseParameters(OperatorDraft& draft) const override {
    return tflite::ChooseParameters(draft);
  }

  void AddFaults(std::vector<Fault>& faults) const override { tflite::AddFaults(faults); }

  void AddGraphSubjects(SubjectList& list) const override {
    tflite::AddGraphSubjects(list);
    AddOwnOperatorSubjects(list);
  }

  void AddSpellingSubjects(SubjectList& list) const override { tflite::AddSpellingSubjects(list); }

  void AddDivisionSubjects(SubjectList& list) const override { tflite::AddDivisionSubjects(list); }

  void AddLadders(std::vector<Ladder>& ladders) const override { tflite::AddLadders(ladders); }

  // A variable that is only handed out.
  std::optional<StatedGraph> OwnPiece(const Generation& generation,
                                      const PieceParts& parts) const override {
    if (!generation.Has(Feature::kVariable) || parts.info.shape().KnownElements() == 0)
      return std::nullopt;
    GraphBuilder builder(generation.format);
    Tensor state = StatedTensor(parts.info);
    state.name = parts.name;
    state.variable = true;
    builder.Output("", builder.AddTensor(state));
    return builder.Finish();
  }
};

}  // namespace

const FormatCases& Cases() {
  static const TfliteCases cases;
  return cases;
}

}  // namespace tensorvet::tflite
