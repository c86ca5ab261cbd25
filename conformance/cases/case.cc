#include "conformance/cases/case.h"

#include <algorithm>

#include "conformance/cases/faults.h"
#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/subjects.h"

namespace tensorvet {
namespace {

std::optional<Rule> NotableRuleOf(const Tensor& tensor) {
  if (tensor.role == TensorRole::kOverride) return Rule::kGraphOverride;
  if (tensor.variable) return Rule::kVariableKept;
  if (tensor.quantization.axis()) return Rule::kQuantizationPerAxis;
  if (!tensor.shape->ranked()) return Rule::kShapeUnranked;
  if (!tensor.shape->is_static()) return Rule::kShapeUnknownSize;
  if (tensor.shape->is_scalar()) return Rule::kShapeScalar;
  if (tensor.constant) return tensor.data ? Rule::kConstantData : Rule::kConstantFlag;
  return std::nullopt;
}

bool Divides(const Generation& generation, const StatedGraph& graph) {
  for (const Node& node : graph.nodes) {
    if (node.kind != NodeKind::kDivision) continue;
    const Tensor& result = graph.tensors[graph.OutputsOf(node)[0].tensor];
    if (!generation.divisible.Has(*result.type)) return false;
  }
  return true;
}

bool HasOnlyClaimedOperators(const StatedGraph& graph, const FormatClaim& claim) {
  if (!claim.operators || claim.operators->contains("*")) return true;
  for (const Node& node : graph.nodes) {
    if (IsRealOperator(node) && !claim.operators->contains(node.op)) return false;
  }
  return true;
}

bool HasOnlyClaimedTypes(const StatedGraph& graph, const FormatClaim& claim) {
  if (claim.types.empty()) return true;
  for (const Tensor& tensor : graph.tensors) {
    if (!tensor.omitted && std::ranges::count(claim.types, tensor.type) == 0) return false;
  }
  return true;
}

}  // namespace

Case GeneratedCase(const FormatClaim& claim, uint64_t seed, uint64_t index, uint64_t attempt) {
  constexpr std::pair<Operation, Purpose> kTurns[] = {
      {Operation::kRead, Purpose::kValid},         {Operation::kWrite, Purpose::kValid},
      {Operation::kEvaluate, Purpose::kEvaluable}, {Operation::kRead, Purpose::kFaulty},
      {Operation::kRoundTrip, Purpose::kValid},    {Operation::kRead, Purpose::kOperators},
      {Operation::kRoundTrip, Purpose::kOperators}};
  const auto [operation, purpose] = kTurns[index % std::size(kTurns)];
  const Format format = claim.newest->format;
  std::vector<const Generation*> generations = FrozenGenerations(format);
  std::erase_if(generations, [&](const Generation* each) { return !claim.Reads(*each); });
  const bool takes_turns = operation == Operation::kRead && !generations.empty();
  const Draw draw{
      takes_turns ? generations[index / std::size(kTurns) % generations.size()] : claim.newest,
      purpose, seed, index, attempt};
  auto sample = std::make_shared<const Sample>(SampleOf(draw));
  return {NameOf(GeneratedName{format, seed, index, attempt}),
          RuleOf(*sample, operation),
          format,
          operation,
          draw.generation,
          [sample](const Generation&) { return *sample; },
          draw};
}

std::string NameOf(const GeneratedName& name) {
  std::string text = fmt::format("{}/generated/{}/{}", NameOf(name.format), name.seed, name.index);
  if (name.attempt > 0) text += fmt::format(".{}", name.attempt);
  return text;
}

Rule RuleOf(const Sample& sample, Operation operation) {
  if (sample.fault) return sample.fault->rule;
  const std::vector<Tensor>& tensors = sample.graph.tensors;
  if (operation == Operation::kEvaluate) {
    const bool infers = std::ranges::any_of(
        tensors, [](const Tensor& tensor) { return !tensor.shape->is_static(); });
    return infers ? Rule::kDivisionInference : ArithmeticRuleOf(*tensors.front().type);
  }
  for (const Spelling* spelling : SpellingsOf(*sample.generation)) {
    if (operation != Operation::kWrite && sample.style.Has(*spelling)) return spelling->rule;
  }
  for (const Tensor& tensor : tensors) {
    if (const auto rule = NotableRuleOf(tensor)) return *rule;
  }
  return HasRealOperators(sample.graph) ? Rule::kOperatorAttributes : Rule::kTypeKept;
}

std::optional<Sample> SampleFor(const Case& test, const FormatClaim& claim) {
  const Generation& generation = test.generation ? *test.generation : *claim.newest;
  if (!claim.Reads(generation)) return std::nullopt;
  Sample sample = test.sample(generation);
  if (!HasOnlyClaimedOperators(sample.graph, claim)) return std::nullopt;
  if (!HasOnlyClaimedTypes(sample.graph, claim)) return std::nullopt;
  if (!test.is_of_model && !IsValidIn(sample.graph, generation)) return std::nullopt;
  for (const Spelling* spelling : sample.style.spellings()) {
    if (!spelling->AppliesTo(generation)) return std::nullopt;
  }
  if (test.operation == Operation::kEvaluate && !Divides(generation, sample.graph))
    return std::nullopt;
  return sample;
}

std::vector<std::string_view> WithdrawnCases() {
  std::vector<std::string_view> names;
  for (const Format format : kAllFormats) {
    const std::span<const std::string_view> own = CasesOf(format).facts().withdrawn;
    names.insert(names.end(), own.begin(), own.end());
  }
  return names;
}

}  // namespace tensorvet
