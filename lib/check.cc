#include "lib/check.h"

#include <algorithm>

#include "tensorvet/graph.h"

namespace tensorvet {

std::vector<Violation> Check(const StatedGraph& graph) {
  std::vector<Violation> violations;
  Findings findings(graph, violations);
  CheckTensors(graph, findings);
  CheckStructure(graph, findings);
  return violations;
}

Status RequireValid(std::span<const Violation> violations) {
  std::vector<std::string> lines;
  for (const Violation& violation : violations) {
    if (violation.required()) lines.push_back(violation.ToString());
  }
  if (lines.empty()) return {};
  return Fail(ErrorKind::kInvalid, "the graph is invalid:{}", Listed(lines));
}

Status RequireNoLosses(std::span<const std::string> losses, const Generation& target) {
  if (losses.empty()) return {};
  return Fail(ErrorKind::kUnsupported, "{} {} cannot hold all of this graph:{}",
              NameOf(target.format), target.name, Listed(losses));
}

std::string Listed(std::span<const std::string> lines) {
  const size_t shown = std::min<size_t>(lines.size(), 10);
  std::string text;
  for (const std::string& line : lines.first(shown)) text += "\n  " + line;
  if (shown < lines.size()) text += fmt::format("\n  and {} more", lines.size() - shown);
  return text;
}

}  // namespace tensorvet
