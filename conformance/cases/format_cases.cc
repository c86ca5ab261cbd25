#include "conformance/cases/format_cases.h"

#include "conformance/cases/faults.h"
#include "conformance/cases/layouts.h"

namespace tensorvet {

bool FormatCases::CanPack(const Node& /*node*/) const { return false; }

bool FormatCases::IsLegal(const StatedGraph& /*graph*/, const Generation& /*generation*/) const {
  return true;
}

std::optional<std::pair<double, double>> FormatCases::ClampOf(const Node& /*node*/) const {
  return std::nullopt;
}

TensorId FormatCases::AddDivision(GraphBuilder& builder, const Generation& /*generation*/,
                                  std::string_view name, TensorId a, TensorId b,
                                  const TensorInfo& result) const {
  return builder.Division(name, a, b, result);
}

void FormatCases::PutOperatorsBeforeOutputs(StatedGraph& /*graph*/,
                                            const Generation& /*generation*/) const {}

bool FormatCases::CanGenerate(const OperatorChoice& /*choice*/,
                              const Generation& /*generation*/) const {
  return false;
}

std::optional<Node> FormatCases::ChooseParameters(OperatorDraft& /*draft*/) const {
  return std::nullopt;
}

std::optional<StatedGraph> FormatCases::OwnPiece(const Generation& /*generation*/,
                                                 const PieceParts& /*parts*/) const {
  return std::nullopt;
}

const FormatCases& CasesOf(Format format) {
  static const FormatCases* const all[] = {
#define TV_FORMAT(enumerator, name) &name::Cases(),
#include "tensorvet/formats.def"
#undef TV_FORMAT
  };
  return *all[static_cast<size_t>(format)];
}

std::vector<const Spelling*> SpellingsOf(const Generation& generation) {
  std::vector<const Spelling*> spellings;
  for (const Spelling* spelling : CasesOf(generation.format).facts().spellings) {
    if (spelling->AppliesTo(generation)) spellings.push_back(spelling);
  }
  // Only a release has all its tables described by our schema.
  if (generation.writable) {
    spellings.insert(spellings.end(), {&layout::kSharedParts, &layout::kOtherOrder});
  }
  return spellings;
}

Buffer Pack(const Sample& sample) {
  if (sample.fault && sample.fault->damage_graph) {
    Sample damaged{sample.generation, sample.graph, sample.style};
    sample.fault->damage_graph(damaged.graph, *sample.generation);
    return Pack(damaged);
  }
  Buffer bytes = Copy(sample.file.view);
  if (bytes.empty()) bytes = CasesOf(sample.generation->format).Pack(sample);
  const auto is_used = [&](const Spelling* spelling) { return sample.style.Has(*spelling); };
  if (std::ranges::any_of(layout::kAll, is_used)) {
    bytes = LaidOutAnew(bytes, *sample.generation, sample.style).value_or(bytes);
  }
  if (sample.fault && sample.fault->damage_bytes) sample.fault->damage_bytes(bytes);
  return bytes;
}

}  // namespace tensorvet
