// The rules that concern slots, connections and bindings.
#include <algorithm>
#include <tuple>

#include "lib/check.h"
#include "tensorvet/format.h"
#include "tensorvet/wording.h"

namespace tensorvet {
namespace {

struct Arity {
  uint32_t min_inputs;
  uint32_t max_inputs;
  uint32_t outputs;
};

Arity ArityOf(NodeKind kind) {
  switch (kind) {
    case NodeKind::kInput:
    case NodeKind::kConstant:
      return {0, 0, 1};
    case NodeKind::kOutput:
      return {1, 1, 0};
    case NodeKind::kDivision:
      return {2, 2, 1};
    case NodeKind::kMultiply:
      return {2, 3, 1};  // From G4 the shift is an operand.
    default:
      return {1, 1, 1};
  }
}

bool CheckArity(const Node& node, NodeId id, Findings& findings) {
  const Arity arity = ArityOf(node.kind);
  if (node.inputs.count >= arity.min_inputs && node.inputs.count <= arity.max_inputs &&
      node.outputs.count == arity.outputs) {
    return true;
  }
  findings.AtNode(Rule::kGraphSlots, id, "it has {} and {}, but {} takes {} and {}",
                  Counted(node.inputs.count, "input"), Counted(node.outputs.count, "output"),
                  NameOf(node.kind), arity.min_inputs, arity.outputs);
  return false;
}

std::optional<uint64_t> ByteSize(const Tensor& tensor) {
  if (!tensor.type || !tensor.shape || !tensor.shape->is_static()) return std::nullopt;
  return PackedSize(*tensor.type, tensor.shape->KnownElements());
}

void CheckOverride(const StatedGraph& graph, const Operand& input, Findings& findings) {
  const auto produced = ByteSize(graph.tensors[input.tensor]);
  const auto seen = ByteSize(graph.tensors[input.override]);
  if (produced && seen && produced != seen) {
    findings.AtTensor(Rule::kGraphOverride, input.override,
                      "overriddenTensorInfo covers {}, but its producer has {}",
                      Counted(*seen, "byte"), *produced);
  }
}

bool NeedsAValue(const StatedGraph& graph, const Node& user, const Tensor& operand) {
  const bool may_be_scratch =
      !user.op.empty() && user.op == FactsOf(graph.format).operator_with_scratch;
  return !operand.variable && !operand.omitted && !may_be_scratch;
}

void CheckOperands(const StatedGraph& graph, NodeId id, const std::vector<NodeId>& producers,
                   Findings& findings) {
  const Node& node = graph.nodes[id];
  for (const Operand& input : graph.InputsOf(node)) {
    if (input.tensor == kNoId) continue;
    if (input.override != kNoId) CheckOverride(graph, input, findings);
    if (producers[input.tensor] == kNoId && NeedsAValue(graph, node, graph.tensors[input.tensor])) {
      findings.AtTensor(Rule::kGraphConnection, input.tensor,
                        "{} uses it, but nothing gives it a value", graph.NodePlace(id));
    }
  }
  for (const Operand& output : graph.OutputsOf(node)) {
    if (output.tensor == kNoId) continue;
    if (producers[output.tensor] != id && !graph.tensors[output.tensor].variable) {
      findings.AtTensor(Rule::kGraphConnection, output.tensor,
                        "it is given a value more than once");
    }
  }
}

bool UsesALaterNode(const StatedGraph& graph, NodeId id, const std::vector<NodeId>& producers) {
  return std::ranges::any_of(graph.InputsOf(graph.nodes[id]), [&](const Operand& input) {
    return input.tensor != kNoId && producers[input.tensor] >= id;
  });
}

// Returns whether there is none.
bool CheckCycles(const StatedGraph& graph, Findings& findings) {
  const std::vector<NodeId> order = graph.TopologicalOrder();
  if (order.size() == graph.nodes.size()) return true;
  std::vector<bool> sorted(graph.nodes.size());
  for (const NodeId id : order) sorted[id] = true;
  const auto first =
      static_cast<NodeId>(std::find(sorted.begin(), sorted.end(), false) - sorted.begin());
  findings.AtNode(Rule::kGraphAcyclic, first, "it is on or behind a cycle");
  return false;
}

// Inputs and constants have their values from the start, and outputs are taken at the end.
void CheckRunningOrder(const StatedGraph& graph, const std::vector<NodeId>& producers,
                       Findings& findings) {
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].kind == NodeKind::kOutput) continue;
    for (const Operand& input : graph.InputsOf(graph.nodes[id])) {
      if (input.tensor == kNoId || graph.tensors[input.tensor].variable) continue;
      const NodeId producer = producers[input.tensor];
      if (producer == kNoId || producer < id) continue;
      const NodeKind kind = graph.nodes[producer].kind;
      if (kind == NodeKind::kInput || kind == NodeKind::kConstant) continue;
      findings.AtNode(Rule::kGraphRunningOrder, id, "it runs before {}, whose result it takes",
                      graph.NodePlace(producer));
    }
  }
}

void CheckBindings(const StatedGraph& graph, Findings& findings) {
  std::vector<std::pair<std::tuple<uint32_t, NodeKind, int32_t>, NodeId>> bindings;
  bindings.reserve(8);
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput) {
      bindings.push_back({{node.block, node.kind, node.binding}, id});
    }
  }
  std::ranges::sort(bindings);
  for (size_t i = 1; i < bindings.size(); ++i) {
    if (bindings[i].first != bindings[i - 1].first) continue;
    const NodeId id = bindings[i].second;
    findings.AtNode(Rule::kBindingUnique, id, "layerBindingId {} also belongs to {}",
                    graph.nodes[id].binding, graph.NodePlace(bindings[i - 1].second));
  }
}

}  // namespace

void CheckStructure(const StatedGraph& graph, Findings& findings) {
  const std::vector<NodeId> producers = graph.Producers();
  bool may_have_cycles = false;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    CheckOperands(graph, id, producers, findings);
    may_have_cycles = may_have_cycles || UsesALaterNode(graph, id, producers);
    const Node& node = graph.nodes[id];
    if (node.kind != NodeKind::kOpaque && CheckArity(node, id, findings)) {
      CheckArithmetic(graph, id, findings);
    }
  }
  if (may_have_cycles && CheckCycles(graph, findings) &&
      FactsOf(graph.format).runs_in_stored_order) {
    CheckRunningOrder(graph, producers, findings);
  }
  CheckBindings(graph, findings);
}

}  // namespace tensorvet
