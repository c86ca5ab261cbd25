// Arm NN, as shared code sees it.
#include <algorithm>
#include <cctype>

#include "lib/armnn/decode.h"
#include "lib/armnn/encode.h"
#include "lib/armnn/mend.h"
#include "lib/armnn/numbers.h"
#include "lib/armnn/respell.h"
#include "tensorvet/format_module.h"

namespace tensorvet::armnn {
namespace {

FormatFacts Facts() {
  using enum Rule;
  static constexpr RuleSource kSources[] = {
#include "lib/armnn/sources.def"
  };
  return {
      .title = "Arm NN",
      .identifier = fbs::SerializedGraphIdentifier(),
      .writers_omit_identifier = true,
      .generations = kGenerations,
      .default_target = &kGenerations.back(),
      .generation_hint = fmt::format("an Arm NN release from {} on", kGenerations.front().name),
      .generation_noun = "release",
      .rule_sources = kSources,
      .limits = {.max_rank = kMaxRank,
                 .min_size = 0,
                 .max_size = UINT32_MAX,
                 .max_elements = UINT32_MAX},
      .stored_fields = {{"layout", {k1908, k2105}}},
      .scalar_result_may_be_one = true,
      .json_roots = {"layers", "inputIds"},
      .json_telltales = {{"layer_type", "layername"}},
  };
}

bool IsDigit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

// Releases are named by year and month, as in 20.08, so they sort as text.
bool IsRelease(std::string_view name) {
  return name.size() == 5 && name[2] == '.' && std::ranges::count_if(name, IsDigit) == 4;
}

class ArmnnModule : public FormatModule {
 public:
  ArmnnModule() : FormatModule(Facts()) {}

  const wire::Schema& SchemaOf(const Generation& /*generation*/) const override {
    return TheSchema();
  }

  // Any release names the generation that it belongs to.
  const Generation* FindGeneration(std::string_view name) const override {
    if (!IsRelease(name)) return nullptr;
    const Generation* found = nullptr;
    for (const Generation& generation : kGenerations) {
      if (generation.name <= name) found = &generation;
    }
    return found;
  }

  // There is one layout, so a file has one reading whatever wrote it.
  Result<std::vector<Reading>> Decode(const SharedBytes& file,
                                      const Generation* /*hint*/) const override {
    TV_LET(reading, armnn::Decode(file));
    std::vector<Reading> readings;
    readings.push_back(std::move(reading));
    return readings;
  }

  std::string_view OperatorName(const StatedGraph& graph, const Node& node,
                                const Generation& generation) const override {
    if (node.kind == NodeKind::kDivision) return "Division";
    if (node.kind == NodeKind::kConstant) return "Constant";
    return FormatModule::OperatorName(graph, node, generation);
  }

  const wire::Layout* AttributesOf(std::string_view name,
                                   const Generation& /*generation*/) const override {
    const LayerFacts* facts = LayerOfTag(TagOfLayer(name));
    return facts != nullptr ? facts->descriptor : nullptr;
  }

  void FindLosses(const StatedGraph& graph, const Generation& generation,
                  std::vector<std::string>& losses) const override {
    armnn::FindLosses(graph, generation, losses);
  }

  uint64_t NewDataBytes(const Tensor& tensor, const Generation& /*generation*/,
                        Bytes old) const override {
    return armnn::NewDataBytes(tensor, old);
  }

  SharedBytes Encode(const StatedGraph& graph, const Generation& generation,
                     wire::Writer& writer) const override {
    return armnn::Encode(graph, generation, writer);
  }

  void Respell(StatedGraph& graph, const Generation& target) const override {
    MoveWeights(graph, target);
  }

  std::optional<StatedGraph> SpeltLike(const StatedGraph& graph,
                                       const StatedGraph& other) const override {
    return WithWeightsLike(graph, other);
  }

  Result<Mended> Mend(const Reading& reading) const override { return armnn::Mend(reading); }
};

}  // namespace

const FormatModule& Module() {
  static const ArmnnModule module;
  return module;
}

}  // namespace tensorvet::armnn
