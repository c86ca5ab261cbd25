#include "tensorvet/extras.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tensorvet/element.h"
#include "tensorvet/stated_graph.h"
#include "tensorvet/wording.h"

namespace tensorvet {
namespace {

std::string ShowNumbers(DataType type, Bytes bytes) {
  std::vector<std::string> numbers(bytes.size() / PackedSize(type, 1));
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = ShowElement(type, ElementAt(type, bytes, i));
  }
  if (numbers.size() == 1) return numbers[0];
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

std::string ShowLink(const StatedGraph& graph, const Link& link) {
  std::string text(link.role);
  if (!link.name.empty()) text += " " + Quoted(link.name);
  return fmt::format("{} is {}", text, graph.TensorPlace(link.tensor));
}

}  // namespace

const Extra* FindExtra(Extras extras, const ExtraKind& kind) {
  const auto found = std::ranges::find(extras, &kind, &Extra::kind);
  return found == extras.end() ? nullptr : &*found;
}

std::string TitleOf(const Extra& extra) {
  if (extra.key.empty()) return std::string(extra.kind->name);
  return fmt::format("{} {}", extra.kind->name, Quoted(extra.key));
}

std::string ShowExtra(const StatedGraph& graph, const Extra& extra) {
  std::vector<std::string> parts;
  if (extra.type) {
    parts.push_back(ShowNumbers(*extra.type, extra.bytes));
  } else if (!extra.bytes.empty()) {
    parts.push_back(Counted(extra.bytes.size(), "byte"));
  }
  if (extra.table.is_stored()) parts.push_back("{" + ShowAttributes(extra.table) + "}");
  for (const Link& link : extra.links) parts.push_back(ShowLink(graph, link));
  return fmt::to_string(fmt::join(parts, ", "));
}

bool HasExtras(const StatedGraph& graph) {
  const auto has_some = [](const auto& item) { return !item.extras.empty(); };
  return has_some(graph) || std::ranges::any_of(graph.tensors, has_some) ||
         std::ranges::any_of(graph.nodes, has_some);
}

void DropExtras(StatedGraph& graph) {
  graph.extras = {};
  for (Tensor& tensor : graph.tensors) tensor.extras = {};
  for (Node& node : graph.nodes) node.extras = {};
}

}  // namespace tensorvet
