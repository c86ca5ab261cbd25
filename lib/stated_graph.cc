#include "tensorvet/stated_graph.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "tensorvet/format.h"

namespace tensorvet {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"input", "output", "constant", "division", "reciprocal", "multiply", "identity", "opaque"});

// A file can use one huge name many times, so messages hold only the start of it.
constexpr size_t kMaxShownName = 200;

struct Dependency {
  NodeId producer;
  NodeId consumer;

  bool PointsForward() const { return producer < consumer; }
};

std::vector<Dependency> DependenciesIn(const StatedGraph& graph) {
  const std::vector<NodeId> producers = graph.Producers();
  std::vector<Dependency> dependencies;
  dependencies.reserve(graph.operands.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    for (const Operand& input : graph.InputsOf(graph.nodes[id])) {
      // A variable holds the last run's value, so reading it waits for nothing.
      if (input.tensor == kNoId || graph.tensors[input.tensor].variable) continue;
      if (producers[input.tensor] != kNoId) dependencies.push_back({producers[input.tensor], id});
    }
  }
  return dependencies;
}

std::string QuotedStart(std::string_view name) {
  if (name.size() <= kMaxShownName) return Quoted(name);
  return Quoted(name.substr(0, kMaxShownName)) + "...";
}

}  // namespace

std::string_view NameOf(NodeKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::optional<NodeKind> FindNodeKind(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<NodeKind>(found - kKindNames.begin());
}

Tensor OmittedOperand() {
  // With the plainest type and shape, it needs no care from code that only carries tensors along.
  Tensor tensor;
  tensor.type = DataType::kF32;
  tensor.shape = Shape{1};
  tensor.omitted = true;
  return tensor;
}

IndexRange StatedGraph::AppendOperands(const std::vector<Operand>& added) {
  const IndexRange range{static_cast<uint32_t>(operands.size()),
                         static_cast<uint32_t>(added.size())};
  operands.insert(operands.end(), added.begin(), added.end());
  return range;
}

Bytes StatedGraph::Keep(Buffer bytes) {
  const SharedBytes shared = Share(std::move(bytes));
  storage.push_back(shared.owner);
  return shared.view;
}

std::string StatedGraph::TensorName(TensorId id, size_t max_stored_length) const {
  const Tensor& tensor = tensors[id];
  if (FactsOf(format).names_tensors || tensor.owner == kNoId) {
    return std::string(tensor.name.substr(0, max_stored_length));
  }
  const std::string_view layer = nodes[tensor.owner].name.substr(0, max_stored_length);
  if (tensor.role == TensorRole::kEmbedded) return fmt::format("{}:{}", layer, tensor.label);
  if (tensor.role == TensorRole::kOverride) return fmt::format("{}:input{}", layer, tensor.slot);
  return fmt::format("{}:{}", layer, tensor.slot);
}

TensorId StatedGraph::FindEmbedded(const Node& node, std::string_view label) const {
  for (TensorId id = node.embedded.first; id < node.embedded.first + node.embedded.count; ++id) {
    if (tensors[id].label == label) return id;
  }
  return kNoId;
}

std::optional<DataType> StatedGraph::OperandType(const Node& node) const {
  if (node.inputs.count == 0 || InputsOf(node)[0].seen() == kNoId) return std::nullopt;
  return tensors[InputsOf(node)[0].seen()].type;
}

std::string_view StatedGraph::NodeName(const Node& node) const {
  if (!FactsOf(format).names_tensors) return node.name;
  std::span<const Operand> named = OutputsOf(node);
  if (named.empty()) named = InputsOf(node);
  if (named.empty() || named[0].tensor == kNoId) return "";
  return tensors[named[0].tensor].name;
}

std::string StatedGraph::TensorPlace(TensorId id) const {
  const Tensor& tensor = tensors[id];
  std::string place = "tensor " + QuotedStart(TensorName(id, kMaxShownName + 1));
  if (FactsOf(format).names_tensors) {
    if (blocks.size() > 1) place += fmt::format(" (block {})", tensor.block);
  } else if (tensor.owner != kNoId) {
    place += fmt::format(" (layer {})", tensor.owner);
  }
  return place;
}

std::string StatedGraph::NodePlace(NodeId id) const {
  const Node& node = nodes[id];
  const std::string name = QuotedStart(NodeName(node));
  if (!FactsOf(format).names_tensors) return fmt::format("layer {} {}", id, name);
  return fmt::format("{} {}", node.op.empty() ? NameOf(node.kind) : node.op, name);
}

std::vector<NodeId> StatedGraph::Bound(NodeKind kind) const {
  std::vector<NodeId> bound;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    if (nodes[id].kind == kind && nodes[id].block == 0) bound.push_back(id);
  }
  std::ranges::stable_sort(bound, {}, [&](NodeId id) { return nodes[id].binding; });
  return bound;
}

std::vector<NodeId> StatedGraph::Producers() const {
  std::vector<NodeId> producers(tensors.size(), kNoId);
  for (NodeId id = 0; id < nodes.size(); ++id) {
    for (const Operand& output : OutputsOf(nodes[id])) {
      if (output.tensor == kNoId || producers[output.tensor] != kNoId) continue;
      producers[output.tensor] = id;
    }
  }
  return producers;
}

std::vector<NodeId> StatedGraph::TopologicalOrder() const {
  const std::vector<Dependency> dependencies = DependenciesIn(*this);
  std::vector<NodeId> stored(nodes.size());
  std::iota(stored.begin(), stored.end(), 0);
  if (std::ranges::all_of(dependencies, &Dependency::PointsForward)) return stored;

  // All nodes' consumers lie in one array. Those of node n start at first_consumer[n].
  std::vector<uint32_t> first_consumer(nodes.size() + 1);
  std::vector<uint32_t> waiting(nodes.size());
  for (const Dependency& dependency : dependencies) {
    ++first_consumer[dependency.producer];
    ++waiting[dependency.consumer];
  }
  // The sums give where each node's share ends. Filling it backward moves that to its start.
  std::partial_sum(first_consumer.begin(), first_consumer.end(), first_consumer.begin());
  std::vector<NodeId> consumers(dependencies.size());
  for (const Dependency& dependency : dependencies) {
    consumers[--first_consumer[dependency.producer]] = dependency.consumer;
  }

  std::vector<NodeId> order;
  for (const NodeId id : stored) {
    if (waiting[id] == 0) order.push_back(id);
  }
  for (size_t next = 0; next < order.size(); ++next) {
    const NodeId ready = order[next];
    for (uint32_t edge = first_consumer[ready]; edge < first_consumer[ready + 1]; ++edge) {
      if (--waiting[consumers[edge]] == 0) order.push_back(consumers[edge]);
    }
  }
  return order;
}

size_t StatedGraph::OpaqueNodes() const {
  return static_cast<size_t>(std::ranges::count(nodes, NodeKind::kOpaque, &Node::kind));
}

size_t StatedGraph::UnreadDescriptors() const {
  return nodes.size() -
         static_cast<size_t>(std::ranges::count(nodes, 0U, &Node::unread_descriptor));
}

}  // namespace tensorvet
