#include "conformance/cases/reductions.h"

#include <map>

#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/oracle/oracle.h"
#include "tensorvet/format.h"
#include "tensorvet/graph.h"
#include "tensorvet/operators.h"
#include "tensorvet/write.h"

namespace tensorvet {
namespace {

// What a reduction must lower, so that shrinking comes to an end.
size_t SizeOf(const StatedGraph& graph) { return graph.nodes.size() + graph.operands.size(); }

TensorId ResultOf(const StatedGraph& graph, NodeId id) {
  return graph.OutputsOf(graph.nodes[id])[0].tensor;
}

bool ReadsUnwrittenVariable(const StatedGraph& graph) {
  const std::vector<NodeId> producers = graph.Producers();
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    for (const Operand& input : graph.InputsOf(graph.nodes[id])) {
      const Tensor& tensor = graph.tensors[input.tensor];
      if (tensor.variable && !tensor.data && producers[input.tensor] >= id) return true;
    }
  }
  return false;
}

// Gives a tensor's id in a pruned copy of a graph, and copies the tensor when it is first asked
// for.
class KeptTensors {
 public:
  KeptTensors(const StatedGraph& whole, StatedGraph& pruned) : whole_(whole), pruned_(pruned) {}

  TensorId Keep(TensorId id) {
    const auto [entry, is_new] = new_ids_.try_emplace(id, pruned_.tensors.size());
    if (is_new) {
      Tensor& tensor = pruned_.tensors.emplace_back(whole_.tensors[id]);
      // The owner is the first node to mention it, and that node is appended next.
      if (tensor.owner != kNoId) tensor.owner = static_cast<NodeId>(pruned_.nodes.size());
    }
    return entry->second;
  }

 private:
  const StatedGraph& whole_;
  StatedGraph& pruned_;
  std::map<TensorId, TensorId> new_ids_{{kNoId, kNoId}};
};

// A sample under edit. Its input values go by tensor, so that they outlast changes to the bindings.
class Draft {
 public:
  Draft(const Sample& sample, bool is_evaluated)
      : sample_(sample), is_evaluated_(is_evaluated), graph_(sample.graph) {
    for (const NodeId id : graph_.Bound(NodeKind::kInput)) {
      if (is_evaluated) values_.emplace(ResultOf(graph_, id), sample.inputs[values_.size()]);
    }
  }

  // Nothing depends on a node that is no longer an output, so Finish() leaves it out.
  Draft& DropOutput(NodeId id) {
    graph_.nodes[id].kind = NodeKind::kOpaque;
    return *this;
  }

  Draft& Connect(uint32_t operand, TensorId source) {
    graph_.operands[operand] = {.tensor = source};
    return *this;
  }

  // Makes an input of a node with one result. The input takes the values that the node gave.
  Draft& CutAt(NodeId id) {
    const TensorId result = ResultOf(graph_, id);
    TakeValues(result);
    const std::vector<NodeId> inputs = graph_.Bound(NodeKind::kInput);
    Node& node = graph_.nodes[id];
    node.kind = NodeKind::kInput;
    node.inputs.count = 0;
    node.embedded.count = 0;
    node.op = {};
    node.attributes = {};
    node.binding = 0;
    if (!inputs.empty()) {
      // One past the highest binding, unless that would overflow.
      const int32_t highest = graph_.nodes[inputs.back()].binding;
      node.binding = std::min(highest, INT32_MAX - 1) + 1;
    }
    return *this;
  }

  // Keeps only what the outputs depend on.
  Sample Finish() const {
    Sample sample{sample_.generation, graph_, sample_.style};
    StatedGraph& pruned = sample.graph;
    pruned.nodes.clear();
    pruned.tensors.clear();
    pruned.operands.clear();
    KeptTensors kept(graph_, pruned);
    const std::vector<bool> live = Live();
    for (NodeId id = 0; id < live.size(); ++id) {
      if (!live[id]) continue;
      Node node = graph_.nodes[id];
      for (IndexRange* range : {&node.inputs, &node.outputs}) {
        std::vector<Operand> operands;
        for (const Operand& old : std::span(graph_.operands).subspan(range->first, range->count)) {
          operands.push_back({kept.Keep(old.tensor), kept.Keep(old.override)});
        }
        *range = pruned.AppendOperands(operands);
      }
      const IndexRange embedded = std::exchange(
          node.embedded, {static_cast<uint32_t>(pruned.tensors.size()), node.embedded.count});
      for (uint32_t i = 0; i < embedded.count; ++i) kept.Keep(embedded.first + i);
      if (FactsOf(graph_.format).binds_by_position) node.binding = PositionOf(node, live);
      pruned.nodes.push_back(node);
    }
    for (const NodeId id : graph_.Bound(NodeKind::kInput)) {
      if (live[id] && is_evaluated_) sample.inputs.push_back(values_.at(ResultOf(graph_, id)));
    }
    return sample;
  }

 private:
  // Notes the values and the shape that `result` has, by leading it to the first output.
  void TakeValues(TensorId result) {
    if (!is_evaluated_) return;
    StatedGraph probe = graph_;
    const Node& first_output = probe.nodes[probe.Bound(NodeKind::kOutput)[0]];
    probe.operands[first_output.inputs.first] = {.tensor = result};
    const oracle::Array array = oracle::Evaluate(probe, sample_.inputs)[0];
    std::vector<uint64_t> values;
    values.reserve(array.elements.size());
    // An undefined element may take any value.
    for (const oracle::Element& element : array.elements) {
      values.push_back(element.bits.value_or(1));
    }
    values_[result] = PackValues(array.type, values);
    const std::vector<Dim> dims(array.sizes.begin(), array.sizes.end());
    graph_.tensors[result].shape = Shape(dims);
  }

  // Whether some output depends on each node. The generators put producers before their consumers,
  // so one pass backward is enough.
  std::vector<bool> Live() const {
    const std::vector<NodeId> producers = graph_.Producers();
    std::vector<bool> live(graph_.nodes.size());
    for (size_t id = live.size(); id-- > 0;) {
      if (graph_.nodes[id].kind == NodeKind::kOutput) live[id] = true;
      for (const Operand& input : graph_.InputsOf(graph_.nodes[id])) {
        if (live[id] && producers[input.tensor] < id) live[producers[input.tensor]] = true;
      }
    }
    return live;
  }

  // The place of `node` among the live nodes of its kind and block, in the order of their bindings.
  int32_t PositionOf(const Node& node, const std::vector<bool>& live) const {
    int32_t position = 0;
    for (NodeId id = 0; id < live.size(); ++id) {
      const Node& other = graph_.nodes[id];
      if (live[id] && other.kind == node.kind && other.block == node.block &&
          other.binding < node.binding) {
        ++position;
      }
    }
    return position;
  }

  const Sample& sample_;
  bool is_evaluated_;
  StatedGraph graph_;
  std::map<TensorId, Buffer> values_;
};

// Whether `reduced` is smaller than `sample`, and still a graph that its generation takes.
bool IsReductionOf(const StatedGraph& reduced, const Sample& sample) {
  if (reduced.nodes.empty() || SizeOf(reduced) >= SizeOf(sample.graph)) return false;
  if (!Graph::Make(reduced)) return false;
  if (!Losses(reduced, *sample.generation).empty()) return false;
  if (!CheckOperators(reduced, *sample.generation).violations.empty()) return false;
  return IsLegal(reduced, *sample.generation) && !ReadsUnwrittenVariable(reduced);
}

}  // namespace

std::vector<Sample> Reductions(const Sample& sample, bool is_evaluated) {
  // A fault finds its victim by name, so the graph can be cut only once the fault is gone.
  if (sample.fault) return {{sample.generation, sample.graph, sample.style}};
  // The generators make no extras, and these cuts would not follow their links.
  if (HasExtras(sample.graph)) return {};
  const StatedGraph& graph = sample.graph;
  std::vector<Sample> reductions;
  const auto add = [&](const Draft& draft) {
    Sample reduced = draft.Finish();
    if (IsReductionOf(reduced.graph, sample)) reductions.push_back(std::move(reduced));
  };
  const std::vector<NodeId> producers = graph.Producers();
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (node.kind == NodeKind::kOutput) add(Draft(sample, is_evaluated).DropOutput(id));
    if (node.inputs.count > 0 && node.outputs.count == 1) {
      add(Draft(sample, is_evaluated).CutAt(id));
    }
    // There are as many ways to connect anew as operands times tensors.
    constexpr size_t kMostNodesToConnect = 32;
    if (graph.nodes.size() > kMostNodesToConnect) continue;
    for (uint32_t slot = 0; slot < node.inputs.count; ++slot) {
      for (TensorId source = 0; source < graph.tensors.size(); ++source) {
        if (producers[source] < id && graph.tensors[source].block == node.block) {
          add(Draft(sample, is_evaluated).Connect(node.inputs.first + slot, source));
        }
      }
    }
  }
  return reductions;
}

}  // namespace tensorvet
