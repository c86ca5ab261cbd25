#include "conformance/runner/failure.h"

#include <algorithm>
#include <array>
#include <map>

#include "conformance/cases/excuses.h"
#include "conformance/runner/causes.h"
#include "tensorvet/format.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// In the order of FailureKind.
constexpr auto kKindNames =
    std::to_array<std::string_view>({"crash", "hang", "garbled", "refused", "accepted", "wrong"});

// The end of `log`, made safe to print.
std::string Tail(std::string_view log) {
  // Every finding in a report keeps one.
  constexpr size_t kMaxBytes = 4000;
  if (log.size() > kMaxBytes) log.remove_prefix(log.size() - kMaxBytes);
  std::string tail;
  for (const std::string_view line : Split(Trimmed(log), '\n')) {
    if (!tail.empty()) tail += '\n';
    tail += Printable(line);
  }
  return tail;
}

// Why `difference` is only a note, or nothing.
std::string_view ExcuseFor(const Difference& difference, Format format) {
  if (difference.aspect == "offset" && difference.first_quantization.axis() &&
      !FactsOf(format).has_storage_types) {
    return excuse::kPerAxisOffset;
  }
  return {};
}

std::optional<Rule> RuleOf(const Difference& difference) {
  using enum Rule;
  static const std::map<std::string_view, Rule> kRules{{"name", kGraphNames},
                                                       {"type", kTypeKept},
                                                       {"axis", kQuantizationPerAxis},
                                                       {"offsets", kQuantizationPerAxis},
                                                       {"omitted", kOperatorOperands},
                                                       {"scale_type", kQuantizationBlocks},
                                                       {"block_size", kQuantizationBlocks},
                                                       {"scale_data", kQuantizationBlocks},
                                                       {"constant", kConstantFlag},
                                                       {"variable", kVariableKept},
                                                       {"variable_name", kVariableKept},
                                                       {aspect::kOrder, kVariableKept},
                                                       {aspect::kBlock, kGraphBlocks},
                                                       {"data", kConstantData},
                                                       {"binding", kBindingId},
                                                       {"attributes", kOperatorAttributes},
                                                       {aspect::kSource, kGraphConnection},
                                                       {aspect::kOverride, kGraphOverride}};
  if (difference.extra != nullptr) return difference.extra->rule;
  if (const auto found = kRules.find(difference.aspect); found != kRules.end())
    return found->second;
  if (difference.aspect == "scales" || difference.aspect == "offset") {
    return difference.first_quantization.axis() ? kQuantizationPerAxis : kQuantizationPerTensor;
  }
  const std::optional<Shape>& shape = difference.first_shape;
  if (difference.aspect != "shape" || !shape) return std::nullopt;
  if (!shape->ranked()) return kShapeUnranked;
  if (shape->is_scalar()) return kShapeScalar;
  return shape->is_static() ? kShapeSizes : kShapeUnknownSize;
}

// The one of `failures` that is the same as `failure`, which is appended if there is none.
Failure& FindOrAdd(Failure failure, std::vector<Failure>& failures) {
  for (Failure& listed : failures) {
    if (listed.SameAs(failure)) return listed;
  }
  return failures.emplace_back(std::move(failure));
}

}  // namespace

std::string_view NameOf(Demand demand) {
  constexpr std::string_view kNames[] = {"correctness", "refusal", "robustness", "protocol",
                                         "advice"};
  return kNames[static_cast<size_t>(demand)];
}

Demand Failure::demand() const {
  if (!excuse.empty()) return Demand::kAdvice;
  if (kind == FailureKind::kCrash || kind == FailureKind::kHang) return Demand::kRobustness;
  if (kind == FailureKind::kGarbled) return Demand::kProtocol;
  if (kind == FailureKind::kAccepted) return Demand::kRefusal;
  return Demand::kCorrectness;
}

std::string SourceOf(const Failure& failure, Rule rule, Format format) {
  switch (failure.demand()) {
    case Demand::kRobustness:
      return "ours: no input should crash or hang a library";
    case Demand::kProtocol:
      return "the adapter protocol";
    case Demand::kAdvice:
      return fmt::format("ours: {}", failure.excuse);
    default:
      return std::string(SourceOf(rule, format));
  }
}

std::string_view NameOf(FailureKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::optional<FailureKind> FindFailureKind(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, Lowered(name));
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FailureKind>(found - kKindNames.begin());
}

void AddUnlessListed(Failure failure, std::vector<Failure>& failures) {
  FindOrAdd(std::move(failure), failures);
}

Failure FailureOf(const Response& response, std::string_view occasion) {
  constexpr size_t kMaxDetail = 600;
  Failure failure{.kind = FailureKind::kRefused,
                  .cause = cause::OfEnding(response.message),
                  .detail = Printable(Trimmed(response.message).substr(0, kMaxDetail)),
                  .log = Tail(response.log)};
  if (response.status == Response::kGarbled) {
    failure.kind = FailureKind::kGarbled;
    failure.cause = cause::kBreaksProtocol;
  } else if (response.status == Response::kAdapterFailed) {
    failure.kind = FailureKind::kGarbled;
    failure.cause = cause::kAdapterFailed;
  } else if (response.status == Response::kHung) {
    failure.kind = FailureKind::kHang;
    failure.cause = cause::kNoAnswer;
  } else if (response.status == Response::kCrashed) {
    failure.kind = FailureKind::kCrash;
    const bool is_bare_signal =
        response.message.starts_with("SIG") && response.message.find(' ') == std::string::npos;
    if (is_bare_signal) failure.cause += fmt::format(" on {}", occasion);
  }
  return failure;
}

std::string DetailOf(const Difference& difference) {
  return fmt::format("{}: {} should be {}, but is {}", difference.place, difference.field,
                     difference.first, difference.second);
}

std::vector<Failure> CompareGraphs(const StatedGraph& expected, const StatedGraph& actual,
                                   DiffOptions options) {
  constexpr size_t kMaxDifferences = 20;  // For each cause.
  std::vector<Failure> failures;
  for (Difference& difference : Diff(expected, actual, options).differences) {
    // A library may add metadata of its own, and raise a version.
    if (difference.extra != nullptr && difference.first == kAbsentExtra) continue;
    Failure found{.kind = FailureKind::kWrong,
                  .cause = cause::Of(difference),
                  .detail = DetailOf(difference),
                  .excuse = ExcuseFor(difference, expected.format),
                  .rule = RuleOf(difference)};
    Failure& listed = FindOrAdd(std::move(found), failures);
    if (listed.differences.size() < kMaxDifferences) {
      listed.differences.push_back(std::move(difference));
    }
  }
  return failures;
}

}  // namespace tensorvet
