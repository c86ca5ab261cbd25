#include "conformance/runner/description.h"

#include <algorithm>

#include "conformance/runner/attribute_values.h"
#include "tensorvet/fields.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_builder.h"
#include "tensorvet/graph_edits.h"

namespace tensorvet {
namespace {

kit::Tensor DescribeTensor(const StatedGraph& graph, TensorId id) {
  const Tensor& tensor = graph.tensors[id];
  kit::Tensor described;
  described.name = tensor.name;
  described.type = NameOf(*tensor.type);
  if (tensor.shape->ranked()) described.shape = SizesOf(*tensor.shape);
  described.scales.assign(tensor.quantization.scales().begin(), tensor.quantization.scales().end());
  described.offset = tensor.quantization.offset();
  described.axis = tensor.quantization.axis();
  described.offsets.assign(tensor.quantization.offsets().begin(),
                           tensor.quantization.offsets().end());
  described.quantized = FactsOf(graph.format).has_storage_types &&
                        tensor.quantization.is_stated() && !tensor.quantization.blocks();
  described.constant = tensor.constant;
  described.variable = tensor.variable;
  if (tensor.role == TensorRole::kValue) described.variable_name = tensor.label;
  described.block = tensor.block;
  if (tensor.data) described.data = Copy(*tensor.data);
  for (const FieldFacts& field : TensorFields()) {
    if (!field.is_named()) continue;
    const FieldValue value = field.value_of(graph, id);
    if (IsSet(value)) described.fields.emplace(field.id, ShowValue(value));
  }
  if (const BlockScales* blocks = tensor.quantization.blocks()) {
    described.block_scales = {std::string(NameOf(blocks->type)), blocks->size,
                              Copy(blocks->data.view)};
  }
  return described;
}

Result<Tensor> TensorOf(const kit::Tensor& described, Format format) {
  Tensor tensor;
  // An unknown name reads as "unreadable", which differs from every expected type.
  tensor.type = FindType(described.type);
  TV_LET(shape, described.shape ? ShapeOfSizes(*described.shape) : Shape::Unranked());
  tensor.shape = shape;
  if (const std::optional<kit::BlockScales>& blocks = described.block_scales) {
    const std::optional<DataType> type = FindType(blocks->type);
    if (!type || blocks->size == 0)
      return Fail(ErrorKind::kMalformed, "block scales lack their type or size");
    tensor.quantization = Quantization::PerBlock({*type, blocks->size, Share(blocks->data)});
  } else if (!described.offsets.empty() && described.offsets.size() != described.scales.size()) {
    return Fail(ErrorKind::kMalformed, "a tensor has {} scales and {} offsets",
                described.scales.size(), described.offsets.size());
  } else if (described.axis && !described.offsets.empty()) {
    tensor.quantization =
        Quantization::PerAxis(described.scales, *described.axis, described.offsets);
  } else if (described.axis) {
    tensor.quantization =
        Quantization::PerAxis(described.scales, *described.axis, described.offset);
  } else if (described.scales.size() == 1) {
    const int32_t offset = described.offsets.empty() ? described.offset : described.offsets[0];
    tensor.quantization = Quantization::PerTensor(described.scales[0], offset);
    if (described.quantized && FactsOf(format).has_storage_types)
      tensor.quantization = tensor.quantization.Explicit();
  } else {
    return Fail(ErrorKind::kMalformed, "a tensor has {} scales and no axis",
                described.scales.size());
  }
  tensor.name = described.name;
  tensor.label = described.variable_name;
  tensor.variable = described.variable;
  if (described.data) tensor.data = *described.data;
  // Any other names may be fields of a later runner.
  for (const FieldFacts& field : TensorFields()) {
    if (!field.is_named()) continue;
    const auto given = described.fields.find(std::string(field.id));
    if (given == described.fields.end() || field.set(tensor, given->second)) continue;
    return Fail(ErrorKind::kMalformed, "a tensor's {} cannot be {}", field.id,
                Quoted(given->second));
  }
  return tensor;
}

// A node's constants must be neighbours, so each moves to the end. `moved` marks what is left
// behind.
Status AddEmbedded(const kit::Node& described, NodeId id, StatedGraph& graph,
                   std::vector<bool>& moved) {
  graph.nodes[id].embedded = {static_cast<uint32_t>(graph.tensors.size()), 0};
  std::vector<std::pair<uint32_t, std::string_view>> by_position;
  by_position.reserve(described.embedded.size());
  for (const auto& [label, position] : described.embedded)
    by_position.emplace_back(position, label);
  std::ranges::sort(by_position);
  for (const auto& [position, label] : by_position) {
    if (position >= moved.size() || moved[position]) {
      return Fail(ErrorKind::kMalformed,
                  "node {} holds a tensor that is not there, or is another's", id);
    }
    moved[position] = true;
    Tensor tensor = graph.tensors[position];
    tensor.role = TensorRole::kEmbedded;
    tensor.owner = id;
    tensor.slot = graph.nodes[id].embedded.count++;
    tensor.label = graph.Keep(label);
    graph.tensors.push_back(std::move(tensor));
  }
  return {};
}

Status AddNode(const kit::Node& described, const Generation& generation, GraphBuilder& builder) {
  StatedGraph& graph = builder.graph();
  const auto kind = FindNodeKind(described.kind);
  if (!kind) return Fail(ErrorKind::kMalformed, "{} is not a kind of node", Quoted(described.kind));
  const auto is_tensor = [&](uint32_t id) { return id < graph.tensors.size(); };
  const auto is_override = [&](const auto& pair) {
    return pair.first < described.inputs.size() && is_tensor(pair.second);
  };
  if (!std::ranges::all_of(described.inputs, is_tensor) ||
      !std::ranges::all_of(described.outputs, is_tensor) ||
      !std::ranges::all_of(described.overrides, is_override) ||
      described.block >= graph.blocks.size()) {
    return Fail(ErrorKind::kMalformed,
                "node {} refers to a tensor, slot or block that is not there", graph.nodes.size());
  }
  const NodeId id = builder.AddNode(
      {.kind = *kind, .binding = described.binding, .name = described.name, .op = described.op},
      described.inputs, described.outputs);
  graph.nodes[id].block = described.block;
  const FormatModule& module = ModuleOf(graph.format);
  // A division may have attributes too, and has no name of its own to find them by.
  const std::string_view op = described.attributes.empty()
                                  ? described.op
                                  : module.OperatorName(graph, graph.nodes[id], generation);
  if (const wire::Layout* layout = module.AttributesOf(op, generation)) {
    TV_LET(attributes, AttributesFrom(described.attributes, *layout, graph));
    graph.nodes[id].attributes = attributes;
  }
  for (const auto& [slot, seen] : described.overrides) {
    graph.operands[graph.nodes[id].inputs.first + slot].override = seen;
    graph.tensors[seen].role = TensorRole::kOverride;
    graph.tensors[seen].owner = id;
    graph.tensors[seen].slot = slot;
  }
  return {};
}

}  // namespace

std::vector<int64_t> SizesOf(const Shape& shape) {
  std::vector<int64_t> sizes;
  for (const Dim dim : shape.dims()) sizes.push_back(dim ? int64_t{*dim} : kit::kUnknownSize);
  return sizes;
}

Result<Shape> ShapeOfSizes(const std::vector<int64_t>& sizes) {
  for (const int64_t size : sizes) {
    if (size < kit::kUnknownSize || size > UINT32_MAX)
      return Fail(ErrorKind::kMalformed, "{} is not a size", size);
  }
  return Shape(sizes.size(), [&](size_t axis) {
    return sizes[axis] < 0 ? kUnknown : Dim(static_cast<uint32_t>(sizes[axis]));
  });
}

kit::Graph Describe(const StatedGraph& graph) {
  kit::Graph described;
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    described.tensors.push_back(DescribeTensor(graph, id));
  }
  for (const Node& node : graph.nodes) {
    kit::Node& out = described.nodes.emplace_back();
    out.kind = NameOf(node.kind);
    out.op = node.op;
    if (!FactsOf(graph.format).names_tensors) out.name = node.name;
    out.binding = node.binding;
    out.block = node.block;
    out.attributes = Describe(node.attributes);
    for (uint32_t i = 0; i < node.embedded.count; ++i) {
      out.embedded.emplace(graph.EmbeddedIn(node)[i].label, node.embedded.first + i);
    }
    for (const Operand& input : graph.InputsOf(node)) {
      if (input.override != kNoId)
        out.overrides[static_cast<uint32_t>(out.inputs.size())] = input.override;
      out.inputs.push_back(input.tensor);
    }
    for (const Operand& output : graph.OutputsOf(node)) out.outputs.push_back(output.tensor);
  }
  if (!NewestOf(graph.format).Has(Feature::kRegions)) return described;
  for (const Block& block : graph.blocks)
    described.blocks.push_back(
        {std::string(block.region), std::string(block.name), block.starts_region});
  return described;
}

Result<StatedGraph> FromDescription(const Generation& generation, const kit::Graph& described) {
  GraphBuilder builder(generation.format);
  StatedGraph& graph = builder.graph();
  if (!described.blocks.empty()) graph.blocks.clear();
  for (const kit::Block& block : described.blocks)
    builder.StartBlock({block.region, block.name, block.starts_region});
  for (const kit::Tensor& each : described.tensors) {
    TV_LET(tensor, TensorOf(each, generation.format));
    if (each.block >= graph.blocks.size())
      return Fail(ErrorKind::kMalformed, "a tensor is in block {}, which is not there", each.block);
    const TensorId id = builder.AddTensor(std::move(tensor));
    graph.tensors[id].block = each.block;
  }
  for (const kit::Node& node : described.nodes) TV_TRY(AddNode(node, generation, builder));
  // The builder sets the flag on constants, but what counts here is what the adapter said.
  for (TensorId id = 0; id < graph.tensors.size(); ++id)
    graph.tensors[id].constant = described.tensors[id].constant;
  std::vector<bool> moved(graph.tensors.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id)
    TV_TRY(AddEmbedded(described.nodes[id], id, graph, moved));
  if (moved.size() == graph.tensors.size()) return builder.Finish();
  for (const Operand& operand : graph.operands) {
    if (moved[operand.tensor] || moved[operand.seen()])
      return Fail(ErrorKind::kMalformed, "a tensor is both held by a node and an operand");
  }
  moved.resize(graph.tensors.size());
  RemoveTensors(graph, moved);
  return builder.Finish();
}

}  // namespace tensorvet
