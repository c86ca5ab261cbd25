#include "tools/shown_names.h"

#include <map>

namespace tensorvet {

std::string ReferenceTo(const StatedGraph& graph, TensorId id) {
  const Tensor& tensor = graph.tensors[id];
  std::string_view stored = tensor.name;
  if (tensor.owner != kNoId) stored = graph.nodes[tensor.owner].name;
  if (stored.size() <= kMaxRepeatedName) return graph.TensorName(id);
  return fmt::format("{}...#{}", graph.TensorName(id, kMaxRepeatedName), id);
}

std::string ShownNodeName(const StatedGraph& graph, const Node& node) {
  const std::string_view name = graph.NodeName(node);
  // A node that goes by its tensor's name is one more use of it.
  const bool is_its_own = name.data() == node.name.data();
  if (is_its_own || name.size() <= kMaxRepeatedName) return std::string(name);
  return fmt::format("{}...", name.substr(0, kMaxRepeatedName));
}

std::vector<bool> AmbiguousNames(const StatedGraph& graph) {
  std::vector<bool> is_ambiguous(graph.tensors.size());
  std::map<std::pair<uint32_t, std::string_view>, TensorId> first_users;
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    const Tensor& tensor = graph.tensors[id];
    if (tensor.owner != kNoId || tensor.omitted) continue;
    const auto [entry, is_new] = first_users.try_emplace({tensor.block, tensor.name}, id);
    if (!is_new || tensor.name.empty()) is_ambiguous[id] = is_ambiguous[entry->second] = true;
  }
  return is_ambiguous;
}

}  // namespace tensorvet
