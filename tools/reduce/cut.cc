#include "tools/reduce/cut.h"

#include <algorithm>
#include <map>

#include "tensorvet/format.h"
#include "tensorvet/graph_edits.h"

namespace tensorvet::reduce {
namespace {

bool IsSource(const Node& node) {
  return node.kind == NodeKind::kInput || node.kind == NodeKind::kConstant;
}

// A shape value is known before the graph runs, and a variable lives on after it.
bool MayBeBound(const Tensor& tensor) {
  return tensor.type != DataType::kShape && !tensor.variable;
}

// Those that hold its scales, say.
std::vector<TensorId> LinkedTo(const Tensor& tensor) {
  std::vector<TensorId> linked;
  for (const Extra& extra : tensor.extras) {
    for (const Link& link : extra.links) linked.push_back(link.tensor);
  }
  return linked;
}

// Builds a graph from chosen nodes of another, with only the tensors that those mention.
class PartialCopy {
 public:
  explicit PartialCopy(const StatedGraph& whole) : whole_(whole), part_(whole) {
    part_.tensors.clear();
    part_.nodes.clear();
    part_.operands.clear();
  }

  void AddNode(Node node) {
    const std::vector<Operand> inputs = Copied(whole_.InputsOf(node));
    const std::vector<Operand> outputs = Copied(whole_.OutputsOf(node));
    const IndexRange embedded = node.embedded;
    node.embedded.first = static_cast<uint32_t>(part_.tensors.size());
    for (uint32_t i = 0; i < embedded.count; ++i) NewId(embedded.first + i);
    Append(node, inputs, outputs);
  }

  // These take a tensor of the whole graph.
  void AddInput(TensorId id) {
    const Operand result{NewId(id)};
    Tensor& tensor = part_.tensors[result.tensor];
    tensor.slot = 0;
    tensor.constant = false;
    Append(Bound(NodeKind::kInput, id), {}, {result});
  }
  void AddOutput(TensorId id) { Append(Bound(NodeKind::kOutput, id), {{NewId(id)}}, {}); }

  StatedGraph Finish() {
    // A tensor or an operator brings along what it refers to. The model's own extras lose that
    // link.
    const auto brought = [this](TensorId id) { return NewId(id); };
    for (Node& node : part_.nodes) node.extras = Relinked(node.extras, brought, part_);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
    for (size_t id = 0; id < part_.tensors.size(); ++id) {
      const Extras extras = Relinked(part_.tensors[id].extras, brought, part_);
      part_.tensors[id].extras = extras;
    }
    const auto if_kept = [this](TensorId id) {
      return new_ids_.contains(id) ? new_ids_[id] : kNoId;
    };
    part_.extras = Relinked(part_.extras, if_kept, part_);

    if (!FactsOf(part_.format).binds_by_position) return std::move(part_);
    for (const NodeKind kind : {NodeKind::kInput, NodeKind::kOutput}) {
      int32_t position = 0;
      for (const NodeId id : part_.Bound(kind)) part_.nodes[id].binding = position++;
    }
    return std::move(part_);
  }

 private:
  // The first node to mention a tensor owns it, and that node is appended next.
  TensorId NewId(TensorId id) {
    const auto [entry, is_new] = new_ids_.try_emplace(id);
    if (!is_new) return entry->second;
    Tensor tensor = whole_.tensors[id];
    if (tensor.owner != kNoId) tensor.owner = static_cast<NodeId>(part_.nodes.size());
    entry->second = AppendTensor(part_, std::move(tensor));
    return entry->second;
  }

  std::vector<Operand> Copied(std::span<const Operand> operands) {
    std::vector<Operand> copied;
    for (const Operand& operand : operands) {
      copied.push_back({NewId(operand.tensor), NewId(operand.override)});
    }
    return copied;
  }

  // A new Input or Output node, with a binding id past those in use.
  Node Bound(NodeKind kind, TensorId id) {
    const auto [entry, is_first] = last_bindings_.try_emplace(kind, -1);
    for (const NodeId bound : is_first ? whole_.Bound(kind) : std::vector<NodeId>()) {
      entry->second = whole_.nodes[bound].binding;
    }
    Node node{.kind = kind, .binding = static_cast<int32_t>(++entry->second)};
    if (!FactsOf(whole_.format).names_tensors) node.name = part_.Keep(whole_.TensorName(id));
    return node;
  }

  void Append(Node node, const std::vector<Operand>& inputs, const std::vector<Operand>& outputs) {
    node.inputs = part_.AppendOperands(inputs);
    node.outputs = part_.AppendOperands(outputs);
    part_.nodes.push_back(node);
  }

  const StatedGraph& whole_;
  StatedGraph part_;
  std::map<TensorId, TensorId> new_ids_{{kNoId, kNoId}};
  std::map<NodeKind, int64_t> last_bindings_;
};

// Whether each node stays: `kept`, what those cannot do without, and all of the other blocks.
std::vector<bool> Staying(const StatedGraph& graph, std::span<const NodeId> kept) {
  const std::vector<NodeId> producers = graph.Producers();
  std::vector<bool> stays(graph.nodes.size());
  for (const NodeId id : kept) stays[id] = true;
  const std::vector<NodeId> order = graph.TopologicalOrder();
  for (auto id = order.rbegin(); id != order.rend(); ++id) {
    if (graph.nodes[*id].block != 0) stays[*id] = true;
    if (!stays[*id]) continue;
    for (const Operand& input : graph.InputsOf(graph.nodes[*id])) {
      if (input.tensor == kNoId || producers[input.tensor] == kNoId) continue;
      const NodeId producer = producers[input.tensor];
      const bool is_shape_value = graph.tensors[input.tensor].type == DataType::kShape;
      if (IsSource(graph.nodes[producer]) || is_shape_value) stays[producer] = true;
      for (const TensorId linked : LinkedTo(graph.tensors[input.tensor])) {
        if (producers[linked] != kNoId && IsSource(graph.nodes[producers[linked]]))
          stays[producers[linked]] = true;
      }
    }
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].kind != NodeKind::kOutput) continue;
    const NodeId producer = producers[graph.InputsOf(graph.nodes[id])[0].tensor];
    if (producer != kNoId && stays[producer] && !IsSource(graph.nodes[producer])) stays[id] = true;
  }
  return stays;
}

}  // namespace

std::vector<NodeId> CuttableNodes(const StatedGraph& graph) {
  const std::vector<NodeId> producers = graph.Producers();
  std::vector<NodeId> cuttable;
  for (const NodeId id : graph.TopologicalOrder()) {
    const Node& node = graph.nodes[id];
    if (node.block != 0 || IsSource(node)) continue;
    if (node.kind == NodeKind::kOutput) {
      const NodeId producer = producers[graph.InputsOf(node)[0].tensor];
      if (producer != kNoId && !IsSource(graph.nodes[producer])) continue;
    }
    cuttable.push_back(id);
  }
  return cuttable;
}

StatedGraph KeepingNodes(const StatedGraph& graph, std::span<const NodeId> kept) {
  const std::vector<bool> stays = Staying(graph, kept);
  const std::vector<NodeId> producers = graph.Producers();
  std::vector<bool> is_used(graph.tensors.size());
  PartialCopy copy(graph);
  std::vector<NodeId> order = graph.TopologicalOrder();
  // Where tensors have the names, the stored order is the running order, and variables heed it.
  if (FactsOf(graph.format).names_tensors) std::ranges::sort(order);
  std::erase_if(order, [&](NodeId id) { return !stays[id]; });
  for (const NodeId id : order) {
    for (const Operand& input : graph.InputsOf(graph.nodes[id])) {
      if (input.tensor == kNoId || is_used[input.tensor]) continue;
      is_used[input.tensor] = true;
      for (const TensorId linked : LinkedTo(graph.tensors[input.tensor])) is_used[linked] = true;
      const NodeId producer = producers[input.tensor];
      const bool is_orphan = producer != kNoId && !stays[producer];
      if (is_orphan && MayBeBound(graph.tensors[input.tensor])) copy.AddInput(input.tensor);
    }
    copy.AddNode(graph.nodes[id]);
  }
  for (const NodeId id : order) {
    if (graph.nodes[id].block != 0) continue;
    for (const Operand& result : graph.OutputsOf(graph.nodes[id])) {
      const bool is_loose = !is_used[result.tensor] && MayBeBound(graph.tensors[result.tensor]);
      if (is_loose) copy.AddOutput(result.tensor);
    }
  }
  return copy.Finish();
}

StatedGraph KeepingBlocks(const StatedGraph& graph, std::span<const uint32_t> kept) {
  std::vector<uint32_t> new_blocks(graph.blocks.size(), kNoId);
  std::vector<Block> blocks;
  for (const uint32_t block : kept) {
    new_blocks[block] = static_cast<uint32_t>(blocks.size());
    blocks.push_back(graph.blocks[block]);
  }
  blocks.front() = graph.blocks.front();
  StatedGraph renumbered = graph;
  renumbered.blocks = blocks;
  for (Tensor& tensor : renumbered.tensors) tensor.block = new_blocks[tensor.block];
  for (Node& node : renumbered.nodes) node.block = new_blocks[node.block];
  PartialCopy copy(renumbered);
  for (const Node& node : renumbered.nodes) {
    if (node.block != kNoId) copy.AddNode(node);
  }
  return copy.Finish();
}

}  // namespace tensorvet::reduce
