#include "tensorvet/translate.h"

#include <utility>

#include "lib/requirements.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/write.h"

namespace tensorvet {
namespace {

// A layer's first result takes the layer's own name.
void NameTensorsAfterLayers(StatedGraph& graph) {
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    Tensor& tensor = graph.tensors[id];
    if (tensor.role == TensorRole::kValue && tensor.slot == 0 && tensor.owner != kNoId) {
      tensor.name = graph.nodes[tensor.owner].name;
    } else {
      tensor.name = graph.Keep(graph.TensorName(id));
    }
    tensor.owner = kNoId;
  }
}

// From a format whose layers have the names to one whose tensors have them.
void MoveNamesToTensors(StatedGraph& graph) {
  NameTensorsAfterLayers(graph);
  // In such a format, nodes run in their stored order.
  std::vector<Node> nodes;
  for (const NodeId id : graph.TopologicalOrder()) {
    Node node = graph.nodes[id];
    const std::string_view name = std::exchange(node.name, {});
    const TensorId source = OnlyTensor(graph.InputsOf(node));
    if (node.kind == NodeKind::kOutput && source != kNoId && graph.tensors[source].name != name) {
      nodes.push_back(RenamingIdentity(graph, node, name));
      node.inputs = graph.AppendOperands({graph.OutputsOf(nodes.back())[0]});
    }
    nodes.push_back(node);
  }
  graph.nodes = std::move(nodes);
}

// Names each output after its tensor, and connects it past an identity that only renames.
void FoldRenames(StatedGraph& graph) {
  const std::vector<NodeId> producers = graph.Producers();
  const std::vector<uint32_t> uses = UseCounts(graph);
  std::vector<bool> removed(graph.tensors.size());
  for (Node& node : graph.nodes) {
    const TensorId renamed = OnlyTensor(graph.InputsOf(node));
    if (node.kind != NodeKind::kOutput || renamed == kNoId) continue;
    const Tensor& after = graph.tensors[renamed];
    node.name = after.name;
    const bool says_more_than_a_name = after.variable || after.data || !after.label.empty();
    if (producers[renamed] == kNoId || uses[renamed] != 1 || says_more_than_a_name) continue;

    const Node& identity = graph.nodes[producers[renamed]];
    const TensorId source = OnlyTensor(graph.InputsOf(identity));
    if (identity.kind != NodeKind::kIdentity || source == kNoId) continue;
    if (graph.tensors[source].shape != after.shape) continue;
    graph.operands[node.inputs.first].tensor = source;
    removed[renamed] = true;
  }
  RemoveTensors(graph, removed);
}

// No two formats have source locations.
void DropLocations(StatedGraph& graph) {
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const std::string_view location = std::exchange(graph.nodes[id].name, {});
    if (location.empty() || location == FactsOf(graph.format).no_location) continue;
    graph.unmodelled.push_back(
        fmt::format("{} has the location {}", graph.NodePlace(id), Quoted(location)));
  }
}

// From a format whose tensors have the names to one whose layers have them.
void MoveNamesToLayers(StatedGraph& graph) {
  FoldRenames(graph);
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    Node& node = graph.nodes[id];
    if (node.kind != NodeKind::kOutput) node.name = graph.NodeName(node);
    uint32_t slot = 0;
    for (const Operand& output : graph.OutputsOf(node)) {
      if (output.tensor == kNoId) continue;
      graph.tensors[output.tensor].owner = id;
      graph.tensors[output.tensor].slot = slot++;
    }
  }
}

// What only the graph's own format can say becomes a loss.
void DropOwnParts(StatedGraph& graph) {
  const auto lose = [&](const auto& place, Extras extras) {
    for (const Extra& extra : extras) {
      if (extra.kind->is_incidental) continue;
      graph.unmodelled.push_back(fmt::format("{} has the {}", place(), TitleOf(extra)));
    }
  };
  lose([] { return "the model"; }, graph.extras);
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    lose([&] { return graph.TensorPlace(id); }, graph.tensors[id].extras);
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    Node& node = graph.nodes[id];
    lose([&] { return graph.NodePlace(id); }, node.extras);
    if (node.kind == NodeKind::kOpaque) continue;
    const std::string options = ShowAttributes(std::exchange(node.attributes, {}));
    if (!options.empty())
      graph.unmodelled.push_back(fmt::format("{} has {}", graph.NodePlace(id), options));
  }
  DropExtras(graph);
}

// An operator of one format is not that of the same name in another.
void LoseOperators(StatedGraph& graph, Format target) {
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].kind != NodeKind::kOpaque) continue;
    graph.unmodelled.push_back(fmt::format("{} is not carried over to {}; only division is",
                                           graph.NodePlace(id), FactsOf(target).title));
  }
}

// The quantized type that stands for a storage type with such scales. Else that type itself.
DataType QuantizedTypeFor(DataType storage, const Quantization& quantization) {
  using enum DataType;
  if (storage == kU8) return kQAsymmU8;
  if (storage == kI16) return kQSymmS16;
  if (storage == kI8) return quantization.axis() ? kQSymmS8 : kQAsymmS8;
  return storage;
}

void ToQuantizedTypes(StatedGraph& graph) {
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    Tensor& tensor = graph.tensors[id];
    Quantization& quantization = tensor.quantization;
    if (!tensor.type || !quantization.is_stated() || quantization.blocks()) continue;
    tensor.type = QuantizedTypeFor(*tensor.type, quantization);
    if (quantization.axis()) continue;
    quantization = Quantization::PerTensor(quantization.scales()[0], quantization.offset());
    if (quantization.MattersFor(*tensor.type)) continue;
    graph.unmodelled.push_back(fmt::format("{} has the {}, which would read as none",
                                           graph.TensorPlace(id), quantization.ToString()));
  }
}

// A type that would not come back stays as it is, and is then a loss.
void ToStorageTypes(StatedGraph& graph) {
  for (Tensor& tensor : graph.tensors) {
    if (!tensor.type || !IsQuantized(*tensor.type)) continue;
    if (QuantizedTypeFor(StorageOf(*tensor.type), tensor.quantization) != tensor.type) continue;
    tensor.type = StorageOf(*tensor.type);
    tensor.quantization = tensor.quantization.Explicit();
  }
}

void ChangeTypes(StatedGraph& graph, Format target) {
  if (FactsOf(target).has_storage_types) return ToStorageTypes(graph);
  const bool has_quantized_types = NewestOf(target).Has(Feature::kQuantization);
  if (FactsOf(graph.format).has_storage_types && has_quantized_types) ToQuantizedTypes(graph);
}

void ChangeFormat(StatedGraph& graph, Format target) {
  ModuleOf(graph.format).Depart(graph);
  DropOwnParts(graph);
  ChangeTypes(graph, target);
  const bool source_names_tensors = FactsOf(graph.format).names_tensors;
  const bool target_names_tensors = FactsOf(target).names_tensors;
  if (source_names_tensors) DropLocations(graph);
  // Those of the other pairs of formats differ in all their names.
  if (source_names_tensors && target_names_tensors) LoseOperators(graph, target);
  if (target_names_tensors && !source_names_tensors) MoveNamesToTensors(graph);
  if (source_names_tensors && !target_names_tensors) MoveNamesToLayers(graph);
  graph.format = target;
  graph.source_generation = nullptr;
  graph.outside_data_start = UINT64_MAX;
  for (Node& node : graph.nodes) node.tag = 0;
  // Writers spell "no scale" in several ways, which another format need not have.
  for (Tensor& tensor : graph.tensors) {
    if (tensor.type && !tensor.quantization.MattersFor(*tensor.type)) tensor.quantization = {};
  }
}

void FindFloatDivisions(const StatedGraph& graph, std::vector<std::string>& losses) {
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (node.kind != NodeKind::kDivision) continue;
    if (!IsFloat(*graph.tensors[OnlyTensor(graph.OutputsOf(node))].type)) continue;
    losses.push_back(graph.NodePlace(id) +
                     " divides floats; RECIPROCAL then MUL would round twice");
  }
}

}  // namespace

StatedGraph Respell(const StatedGraph& graph, const Generation& target) {
  StatedGraph result = graph;
  if (graph.format != target.format) ChangeFormat(result, target.format);
  ModuleOf(target.format).Respell(result, target);
  return result;
}

Result<Graph> Translate(const Graph& graph, const Generation& target) {
  StatedGraph result = Respell(graph.stated(), target);
  // Only an operator that cannot cross still has attributes, and the target cannot judge those.
  if (graph.stated().format != target.format) {
    for (Node& node : result.nodes) node.attributes = {};
  }
  std::vector<std::string> losses = Losses(result, target);
  if (!FactsOf(target.format).divides_floats) FindFloatDivisions(result, losses);
  // What is valid in one format need not be so in another.
  if (losses.empty()) losses = RequiredLines(Check(result));
  TV_TRY(RequireNoLosses(losses, target));
  return Graph::Make(std::move(result));
}

}  // namespace tensorvet
