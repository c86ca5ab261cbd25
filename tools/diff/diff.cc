#include "tools/diff/diff.h"

#include <algorithm>

#include "tensorvet/format_module.h"
#include "tensorvet/translate.h"
#include "tools/diff/compare.h"
#include "tools/diff/match.h"

namespace tensorvet {
namespace {

// A format may have its own text for having no source location. Empty if it has none.
std::optional<StatedGraph> WithoutEmptyLocations(const StatedGraph& graph) {
  const std::string_view no_location = FactsOf(graph.format).no_location;
  if (no_location.empty()) return std::nullopt;
  StatedGraph changed = graph;
  for (Node& node : changed.nodes) {
    if (node.name == no_location) node.name = {};
  }
  return changed;
}

// `graph` respelt to be like `other`, if it needs that.
std::optional<StatedGraph> MadeAlike(const StatedGraph& graph, const StatedGraph& other) {
  // Names can move from tensors to layers without adding any node.
  const bool moves_names =
      FactsOf(graph.format).names_tensors && !FactsOf(other.format).names_tensors;
  const bool is_converted =
      FactsOf(graph.format).is_converter_input && graph.format != other.format;
  if (moves_names || is_converted) return Respell(graph, NewestOf(other.format));
  if (graph.format != other.format) return WithoutEmptyLocations(graph);
  return ModuleOf(graph.format).SpeltLike(graph, other);
}

void NoteUnread(const StatedGraph& graph, std::string_view which, std::vector<std::string>& notes) {
  if (const size_t count = graph.UnreadDescriptors()) {
    notes.push_back(fmt::format("{} in the {} file", Counted(count, "opaque descriptor"), which));
  }
  for (const std::string& part : graph.unmodelled) {
    notes.push_back(fmt::format("in the {} file, {}", which, part));
  }
}

Comparison CompareUnderBestMatch(const diff::Side& first, const diff::Side& second) {
  Comparison guessed = diff::Compare(first, second, diff::MatchByLikeness(first, second));
  if (guessed.differences.empty()) return guessed;
  // Among layers that look alike, the guess may have paired the wrong ones.
  const diff::ExactMatch exact = diff::MatchExactly(first, second);
  if (exact.outcome == diff::ExactMatch::kNoneExists) return guessed;
  if (exact.outcome == diff::ExactMatch::kFound)
    return diff::Compare(first, second, exact.partners);
  return {{}, {}, {"the connections, since too many layers look alike to be paired"}};
}

}  // namespace

std::string Difference::ToString() const {
  return fmt::format("{}: {}: {} -> {}", place, field, first, second);
}

Comparison Diff(const StatedGraph& first, const StatedGraph& second, DiffOptions options) {
  const std::optional<StatedGraph> alike_first = MadeAlike(first, second);
  const std::optional<StatedGraph> alike_second = MadeAlike(second, first);
  const StatedGraph& a = alike_first ? *alike_first : first;
  const StatedGraph& b = alike_second ? *alike_second : second;
  const diff::Side side_a(a, std::min(a.nodes.size(), first.nodes.size()), options);
  const diff::Side side_b(b, std::min(b.nodes.size(), second.nodes.size()), options);
  Comparison comparison = CompareUnderBestMatch(side_a, side_b);
  NoteUnread(a, "first", comparison.not_compared);
  NoteUnread(b, "second", comparison.not_compared);
  return comparison;
}

}  // namespace tensorvet
