#include "tensorvet/graph_edits.h"

#include <algorithm>

namespace tensorvet {
namespace {

uint32_t NewId(uint32_t old_id, const std::vector<uint32_t>& new_ids) {
  return old_id == kNoId ? kNoId : new_ids[old_id];
}

std::vector<Operand> Renumbered(std::span<const Operand> operands,
                                const std::vector<TensorId>& new_ids) {
  std::vector<Operand> renumbered;
  renumbered.reserve(operands.size());
  for (const Operand& operand : operands) {
    renumbered.push_back({NewId(operand.tensor, new_ids), NewId(operand.override, new_ids)});
  }
  return renumbered;
}

}  // namespace

TensorId AppendTensor(StatedGraph& graph, Tensor tensor) {
  graph.tensors.push_back(std::move(tensor));
  return static_cast<TensorId>(graph.tensors.size() - 1);
}

TensorId OnlyTensor(std::span<const Operand> operands) {
  if (operands.size() != 1) return kNoId;
  return operands[0].tensor;
}

std::vector<uint32_t> UseCounts(const StatedGraph& graph) {
  std::vector<uint32_t> uses(graph.tensors.size());
  for (const Node& node : graph.nodes) {
    for (const Operand& input : graph.InputsOf(node)) {
      if (input.tensor != kNoId) ++uses[input.tensor];
    }
  }
  return uses;
}

Extras Relinked(Extras extras, const std::function<TensorId(TensorId)>& new_id,
                StatedGraph& graph) {
  const auto has_no_links = [](const Extra& extra) { return extra.links.empty(); };
  if (std::ranges::all_of(extras, has_no_links)) return extras;
  std::vector<Extra> relinked;
  for (Extra extra : extras) {
    std::vector<Link> links;
    for (Link link : extra.links) {
      link.tensor = new_id(link.tensor);
      if (link.tensor != kNoId) links.push_back(link);
    }
    if (links.empty() && !extra.links.empty()) continue;
    extra.links = graph.KeepList(std::move(links));
    relinked.push_back(extra);
  }
  return graph.KeepList(std::move(relinked));
}

Node RenamingIdentity(StatedGraph& graph, const Node& output, std::string_view name) {
  Tensor copy = graph.tensors[OnlyTensor(graph.InputsOf(output))];
  copy.name = name;
  copy.constant = false;
  copy.data.reset();
  copy.extras = {};
  const Operand renamed{.tensor = AppendTensor(graph, std::move(copy))};
  return {.kind = NodeKind::kIdentity,
          .inputs = output.inputs,
          .outputs = graph.AppendOperands({renamed})};
}

void RemoveTensors(StatedGraph& graph, const std::vector<bool>& removed) {
  StatedGraph old;
  old.tensors.swap(graph.tensors);
  old.nodes.swap(graph.nodes);
  old.operands.swap(graph.operands);

  std::vector<TensorId> new_ids(removed.size(), kNoId);
  for (TensorId id = 0; id < removed.size(); ++id) {
    if (!removed[id]) new_ids[id] = AppendTensor(graph, std::move(old.tensors[id]));
  }
  std::vector<NodeId> new_node_ids(old.nodes.size(), kNoId);
  for (NodeId id = 0; id < old.nodes.size(); ++id) {
    Node node = old.nodes[id];
    const TensorId output = OnlyTensor(old.OutputsOf(node));
    if (output != kNoId && removed[output]) continue;
    node.inputs = graph.AppendOperands(Renumbered(old.InputsOf(node), new_ids));
    node.outputs = graph.AppendOperands(Renumbered(old.OutputsOf(node), new_ids));
    node.embedded.first = node.embedded.count > 0 ? new_ids[node.embedded.first] : 0;
    new_node_ids[id] = static_cast<NodeId>(graph.nodes.size());
    graph.nodes.push_back(node);
  }
  for (Tensor& tensor : graph.tensors) tensor.owner = NewId(tensor.owner, new_node_ids);

  const auto new_id = [&](TensorId id) { return new_ids[id]; };
  graph.extras = Relinked(graph.extras, new_id, graph);
  for (Tensor& tensor : graph.tensors) tensor.extras = Relinked(tensor.extras, new_id, graph);
  for (Node& node : graph.nodes) node.extras = Relinked(node.extras, new_id, graph);
}

}  // namespace tensorvet
