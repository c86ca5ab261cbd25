// TFLite, as shared code sees it.
#include "lib/tflite/decode.h"
#include "lib/tflite/encode.h"
#include "lib/tflite/json_form.h"
#include "lib/tflite/mend.h"
#include "lib/tflite/numbers.h"
#include "lib/tflite/respell.h"
#include "tensorvet/format_module.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

namespace fbs = fb::tflite;

FormatFacts Facts() {
  using enum Rule;
  static constexpr RuleSource kSources[] = {
#include "lib/tflite/sources.def"
  };
  return {
      .title = "TFLite",
      .identifier = fbs::ModelIdentifier(),
      .generations = kGenerations,
      .default_target = &kGenerations.back(),
      .generation_hint = fmt::format("one of TFLite's {} to {}", kGenerations.front().name,
                                     kGenerations.back().name),
      .rule_sources = kSources,
      .limits = {.max_rank = kMaxRank,
                 .min_size = 0,
                 .max_size = INT32_MAX,
                 .max_elements = INT64_MAX},
      .stored_fields = {{"layout", {}}, {"omitted", {}}},
      .names_tensors = true,
      .binds_by_position = true,
      .runs_in_stored_order = true,
      .has_storage_types = true,
      .quantization_words = {.axis = "quantized_dimension",
                             .scales = "scale",
                             .offset = "zero_point"},
      .operator_with_scratch = "CUSTOM",  // Such as the one that Vela compiles a model to.
      .dequantizer = "DEQUANTIZE",
      .json_roots = {"subgraphs", "operator_codes"},
      .json_telltales = {{"subgraphs", "tensors"}},
      .is_converter_input = true,
  };
}

std::vector<Reading> OnlyOne(Reading reading) {
  std::vector<Reading> readings;
  readings.push_back(std::move(reading));
  return readings;
}

class TfliteModule : public FormatModule {
 public:
  TfliteModule() : FormatModule(Facts()) {}

  const wire::Schema& SchemaOf(const Generation& /*generation*/) const override { return Schema(); }

  Result<std::vector<Reading>> Decode(const SharedBytes& file,
                                      const Generation* /*hint*/) const override {
    return tflite::Decode(file).transform(OnlyOne);
  }

  Result<JsonReadings> DecodeJson(JsonModel& json, const Generation* /*hint*/) const override {
    TV_LET(reading, json.Compile(Schema()).and_then(FromJsonForm));
    return JsonReadings{OnlyOne(std::move(reading))};
  }

  std::string_view OperatorName(const StatedGraph& /*graph*/, const Node& node,
                                const Generation& /*generation*/) const override {
    const std::string_view name = OperatorNameOf(node);
    return name.empty() ? NameOf(node.kind) : name;
  }

  const wire::Layout* AttributesOf(std::string_view name,
                                   const Generation& /*generation*/) const override {
    const OperatorFacts* facts = OperatorOfName(name);
    return facts != nullptr ? facts->options : nullptr;
  }

  // LiteRT's kernels do nothing for TANH and SIGN_BIT.
  Bounds BoundsOf(const Node& node) const override {
    const std::optional<Attribute> activation = node.attributes.Find("fused_activation_function");
    const int64_t number = activation ? activation->Integer() : 0;
    if (number == fbs::ActivationFunctionType_RELU) return {.least = 0};
    if (number == fbs::ActivationFunctionType_RELU_N1_TO_1) return {-1, 1};
    if (number == fbs::ActivationFunctionType_RELU6) return {0, 6};
    return {};
  }

  void FindLosses(const StatedGraph& graph, const Generation& generation,
                  std::vector<std::string>& losses) const override {
    tflite::FindLosses(graph, generation, losses);
  }

  SharedBytes Encode(const StatedGraph& graph, const Generation& generation,
                     wire::Writer& writer) const override {
    return tflite::Encode(graph, generation, writer);
  }

  Result<SharedBytes> WithoutTrailer(const SharedBytes& file) const override {
    return ToJsonForm(file);
  }

  void Depart(StatedGraph& graph) const override {
    RenameByIdentities(graph);
    // The other formats have no graph without a name.
    if (graph.blocks.size() == 1 && graph.blocks[0].name.empty()) graph.blocks[0] = {};
  }

  void Respell(StatedGraph& graph, const Generation& /*target*/) const override {
    RenameBySignature(graph);
  }

  Result<Mended> Mend(const Reading& reading) const override { return tflite::Mend(reading); }
};

}  // namespace

const FormatModule& Module() {
  static const TfliteModule module;
  return module;
}

}  // namespace tensorvet::tflite
