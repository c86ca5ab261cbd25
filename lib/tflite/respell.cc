#include "lib/tflite/respell.h"

#include <algorithm>
#include <set>

#include "lib/tflite/extra_kinds.h"
#include "tensorvet/graph_edits.h"

namespace tensorvet::tflite {
namespace {

// The key that converters give a model's one signature.
constexpr std::string_view kDefaultKey = "serving_default";

// A link for each input and then each output, under its tensor's own name.
std::vector<Link> PlainLinks(const StatedGraph& graph) {
  std::vector<Link> links;
  for (const NodeKind kind : {NodeKind::kInput, NodeKind::kOutput}) {
    for (const NodeId id : graph.Bound(kind)) {
      const bool is_input = kind == NodeKind::kInput;
      const Node& node = graph.nodes[id];
      const TensorId tensor = OnlyTensor(is_input ? graph.OutputsOf(node) : graph.InputsOf(node));
      if (tensor == kNoId) return {};
      links.push_back(
          {is_input ? role::kInput : role::kOutput, graph.tensors[tensor].name, tensor});
    }
  }
  return links;
}

// Runtimes look a signature's names up in a map.
bool HasDistinctNames(std::span<const Link> links) {
  std::set<std::pair<std::string_view, std::string_view>> names;
  return std::ranges::all_of(
      links, [&](const Link& link) { return names.emplace(link.role, link.name).second; });
}

// Whether `copy` says nothing that `source` does not, but for its name.
bool IsRenamed(const Tensor& copy, const Tensor& source) {
  return copy.name != source.name && copy.type == source.type && copy.shape == source.shape &&
         copy.quantization == source.quantization && !copy.variable && !source.variable &&
         !copy.constant && !copy.data && copy.label.empty();
}

}  // namespace

void RenameBySignature(StatedGraph& graph) {
  if (std::ranges::count(graph.nodes, NodeKind::kIdentity, &Node::kind) == 0) return;
  std::vector<Link> links = PlainLinks(graph);
  if (links.empty() || !HasDistinctNames(links)) return;

  const std::vector<NodeId> producers = graph.Producers();
  const std::vector<uint32_t> uses = UseCounts(graph);
  const std::vector<NodeId> outputs = graph.Bound(NodeKind::kOutput);
  std::vector<bool> removed(graph.tensors.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    Link& link = links[links.size() - outputs.size() + i];
    if (producers[link.tensor] == kNoId || uses[link.tensor] != 1) continue;
    const Node& identity = graph.nodes[producers[link.tensor]];
    const TensorId source = OnlyTensor(graph.InputsOf(identity));
    if (identity.kind != NodeKind::kIdentity || source == kNoId ||
        !IsRenamed(graph.tensors[link.tensor], graph.tensors[source]))
      continue;
    removed[link.tensor] = true;
    link.tensor = source;
    graph.operands[graph.nodes[outputs[i]].inputs.first].tensor = source;
  }
  if (std::ranges::count(removed, true) == 0) return;

  static constexpr uint32_t kFirstSubgraph[] = {0};
  std::vector<Extra> extras(graph.extras.begin(), graph.extras.end());
  extras.push_back({.kind = &extra::kSignature,
                    .key = kDefaultKey,
                    .bytes = AsBytes(std::span(kFirstSubgraph)),
                    .type = DataType::kU32,
                    .links = graph.KeepList(std::move(links))});
  graph.extras = graph.KeepList(std::move(extras));
  RemoveTensors(graph, removed);
}

void RenameByIdentities(StatedGraph& graph) {
  const Extra* signature = FindExtra(graph.extras, extra::kSignature);
  const auto renames_at_most = [](const Link& stated, const Link& plain) {
    return stated.role == plain.role && stated.tensor == plain.tensor &&
           (stated.role == role::kOutput || stated.name == plain.name);
  };
  if (signature == nullptr || signature->key != kDefaultKey ||
      !std::ranges::equal(signature->links, PlainLinks(graph), renames_at_most))
    return;

  const std::vector<NodeId> outputs = graph.Bound(NodeKind::kOutput);
  std::vector<std::optional<std::string_view>> new_names(graph.nodes.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Link& link = signature->links.last(outputs.size())[i];
    if (link.name != graph.tensors[link.tensor].name) new_names[outputs[i]] = link.name;
  }
  std::vector<Node> nodes;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    Node node = graph.nodes[id];
    if (new_names[id]) {
      nodes.push_back(RenamingIdentity(graph, node, *new_names[id]));
      node.inputs = graph.AppendOperands({graph.OutputsOf(nodes.back())[0]});
    }
    nodes.push_back(node);
  }
  graph.nodes = std::move(nodes);

  std::vector<Extra> others;
  for (const Extra& extra : graph.extras) {
    if (&extra != signature) others.push_back(extra);
  }
  graph.extras = graph.KeepList(std::move(others));
}

}  // namespace tensorvet::tflite
