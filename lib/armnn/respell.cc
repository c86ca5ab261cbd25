#include "lib/armnn/respell.h"

#include <algorithm>
#include <set>

#include "lib/armnn/depthwise.h"
#include "lib/armnn/numbers.h"
#include "tensorvet/graph_edits.h"

namespace tensorvet::armnn {
namespace {

// In the order in which they follow a layer's first input.
constexpr std::string_view kLabels[] = {"weights", "biases"};

bool HoldsWeights(const Node& node) {
  return node.embedded.count > 0 && node.inputs.count == 1 && TakesWeightsAsInputsFrom(node.op);
}

// Appends a Constant node, such as "conv:weights", that gives a tensor which a layer held.
void AddConstantNode(StatedGraph& graph, TensorId id) {
  const std::string_view name = graph.Keep(graph.TensorName(id));
  Tensor& tensor = graph.tensors[id];
  tensor.role = TensorRole::kValue;
  tensor.owner = static_cast<NodeId>(graph.nodes.size());
  tensor.slot = 0;
  tensor.label = {};
  graph.nodes.push_back({.kind = NodeKind::kConstant,
                         .outputs = graph.AppendOperands({{.tensor = id}}),
                         .name = name});
}

// Gives each weight of the layer `id` a Constant node, at the graph's end.
void Lift(StatedGraph& graph, NodeId id) {
  const Node node = graph.nodes[id];
  std::vector<Operand> inputs{graph.InputsOf(node)[0]};
  for (uint32_t i = 0; i < node.embedded.count; ++i) {
    const Operand weights{.tensor = node.embedded.first + i};
    AddConstantNode(graph, weights.tensor);
    inputs.push_back(weights);
  }
  graph.nodes[id].inputs = graph.AppendOperands(inputs);
  graph.nodes[id].embedded = {};
}

bool HasConstantWeights(const StatedGraph& graph, const Node& node) {
  if (node.inputs.count < 2 || node.inputs.count > 1 + std::size(kLabels)) return false;
  for (const Operand& input : graph.InputsOf(node).subspan(1)) {
    if (input.tensor == kNoId || !graph.tensors[input.tensor].data) return false;
  }
  return true;
}

// The constant that feeds `input`, with the type, shape and scales that the layer sees.
Tensor AsSeen(const StatedGraph& graph, const Operand& input) {
  const Tensor& constant = graph.tensors[input.tensor];
  Tensor seen = graph.tensors[input.seen()];
  seen.data = constant.data;
  seen.constant = true;
  seen.role = constant.role;
  seen.owner = constant.owner;
  seen.slot = constant.slot;
  return seen;
}

// Appends a copy of the weights (`slot` 0) or biases (1) that feed the layer `id`, as its own.
TensorId AppendHeldCopy(StatedGraph& graph, NodeId id, uint32_t slot) {
  Tensor copy = AsSeen(graph, graph.InputsOf(graph.nodes[id])[slot + 1]);
  copy.role = TensorRole::kEmbedded;
  copy.owner = id;
  copy.slot = slot;
  copy.label = kLabels[slot];
  return AppendTensor(graph, std::move(copy));
}

void RemoveFreed(StatedGraph& graph, const std::vector<TensorId>& freed) {
  if (freed.empty()) return;
  std::vector<bool> removed(graph.tensors.size());
  for (const TensorId id : freed) removed[id] = true;
  RemoveTensors(graph, removed);
}

// Copies the constants that feed the layer `id` into it. Marks the tensors that it no longer uses.
void Lower(StatedGraph& graph, NodeId id, std::vector<uint32_t>& uses,
           std::vector<TensorId>& freed) {
  Node& node = graph.nodes[id];
  node.embedded = {static_cast<uint32_t>(graph.tensors.size()), node.inputs.count - 1};
  for (uint32_t slot = 0; slot < node.embedded.count; ++slot) {
    const Operand input = graph.InputsOf(node)[slot + 1];
    AppendHeldCopy(graph, id, slot);
    if (--uses[input.tensor] == 0) freed.push_back(input.tensor);
    if (input.override != kNoId) freed.push_back(input.override);
  }
  node.inputs.count = 1;
}

// The kinds of layer that hold their weights, and whether any has them in the old layout.
std::set<std::string_view> WaysOfHolding(const StatedGraph& graph) {
  std::set<std::string_view> ways;
  for (const Node& node : graph.nodes) {
    if (!HoldsWeights(node)) continue;
    ways.insert(node.op);
    if (graph.EmbeddedIn(node)[0].layout == WeightsLayout::kOldDepthwise) ways.insert("old layout");
  }
  return ways;
}

uint64_t DataSize(const StatedGraph& graph) {
  uint64_t size = 0;
  for (const Tensor& tensor : graph.tensors) size += tensor.data.value_or(Bytes()).size();
  return size;
}

// A layer that holds its weights can neither share them nor override them. So each layer of a kind
// in `held` gets constants of its own, as it sees them, up to `room` bytes in all.
void SeparateWeights(StatedGraph& graph, const std::set<std::string_view>& held, uint64_t room) {
  std::vector<uint32_t> uses = UseCounts(graph);
  std::vector<TensorId> freed;
  const size_t count = graph.nodes.size();
  for (NodeId id = 0; id < count; ++id) {
    const Node node = graph.nodes[id];
    if (!held.contains(node.op) || !HasConstantWeights(graph, node)) continue;
    if (TakesWeightsAsInputs(node, kGenerations.front())) continue;
    for (uint32_t slot = 1; slot < node.inputs.count; ++slot) {
      const Operand input = graph.InputsOf(node)[slot];
      const uint64_t size = graph.tensors[input.tensor].data->size();
      if (size > room) continue;
      room -= size;
      TensorId own = input.tensor;
      if (--uses[input.tensor] == 0) {
        graph.tensors[own] = AsSeen(graph, input);
      } else {
        own = AppendHeldCopy(graph, id, slot - 1);
        AddConstantNode(graph, own);
      }
      graph.operands[node.inputs.first + slot] = {.tensor = own};
      if (input.override != kNoId) freed.push_back(input.override);
    }
  }
  RemoveFreed(graph, freed);
}

}  // namespace

bool TakesWeightsAsInputs(const Node& node, const Generation& generation) {
  if (generation.order >= *TakesWeightsAsInputsFrom(node.op)) return true;
  // From 21.05 a fully connected layer could say that its weights come at run time.
  const std::optional<Attribute> constant = node.attributes.Find("constantWeights");
  return constant && constant->Bits() == 0;
}

void MoveWeights(StatedGraph& graph, const Generation& target) {
  std::vector<uint32_t> uses = UseCounts(graph);
  std::vector<TensorId> freed;
  const size_t count = graph.nodes.size();
  for (NodeId id = 0; id < count; ++id) {
    if (!TakesWeightsAsInputsFrom(graph.nodes[id].op)) continue;
    const bool as_inputs = TakesWeightsAsInputs(graph.nodes[id], target);
    if (!as_inputs && HasConstantWeights(graph, graph.nodes[id])) Lower(graph, id, uses, freed);
    if (target.Has(kNewWeightsLayout)) {
      ToNewLayout(graph, id);
    } else {
      ToOldLayout(graph, id);
    }
    if (as_inputs && HoldsWeights(graph.nodes[id])) Lift(graph, id);
  }
  RemoveFreed(graph, freed);
}

std::optional<StatedGraph> WithWeightsLike(const StatedGraph& graph, const StatedGraph& other) {
  const std::set<std::string_view> held = WaysOfHolding(other);
  if (WaysOfHolding(graph) == held) return std::nullopt;
  StatedGraph moved = graph;
  // More copies than `other` has data cannot equal it, and would only be slow to compare.
  SeparateWeights(moved, held, DataSize(other));
  MoveWeights(moved, kGenerations.back());
  return moved;
}

}  // namespace tensorvet::armnn
