#include "tools/reduce/simplify.h"

#include <algorithm>
#include <set>

#include "tensorvet/element.h"
#include "tensorvet/format.h"
#include "tensorvet/operators.h"
#include "tensorvet/wire/schema.h"

namespace tensorvet::reduce {
namespace {

using Integers = std::vector<int64_t>;

Integers IntegersOf(const Attribute& attribute) {
  Integers integers(attribute.size());
  for (size_t i = 0; i < integers.size(); ++i) integers[i] = attribute.Integer(i);
  return integers;
}

// A list of bytes stands for something else.
bool IsListOfIntegers(const wire::FieldLayout& field) {
  return field.is_vector && field.is_scalar() && field.type != wire::ValueType::kFloat &&
         field.width > 1;
}

// Gives each result the sizes that its operator now implies. An unknown size stays unknown.
void InferAnew(StatedGraph& graph, const Generation& generation) {
  for (const NodeId id : graph.TopologicalOrder()) {
    const std::vector<Shape> shapes = InferShapes(graph, id, generation);
    const std::span<const Operand> results = graph.OutputsOf(graph.nodes[id]);
    for (size_t i = 0; i < std::min(shapes.size(), results.size()); ++i) {
      Shape& stated = *graph.tensors[results[i].tensor].shape;
      if (!shapes[i].ranked() || !stated.ranked() || shapes[i].rank() != stated.rank()) continue;
      stated = Shape(stated.rank(), [&](size_t axis) {
        return stated[axis] && shapes[i][axis] ? shapes[i][axis] : stated[axis];
      });
    }
  }
}

// A short list of integers may be a shape, such as the one that a reshape gives.
bool MayHoldSizes(const Tensor& tensor) {
  constexpr uint64_t kHighestRank = 8;
  const bool is_integer = tensor.type == DataType::kShape || tensor.type == DataType::kI32;
  return tensor.data && is_integer && tensor.shape->rank() == 1 &&
         tensor.shape->KnownElements() <= kHighestRank;
}

void Resize(Tensor& tensor, StatedGraph& graph, uint32_t from, uint32_t to) {
  if (MayHoldSizes(tensor)) {
    Buffer sizes = Copy(*tensor.data);
    const size_t width = PackedSize(*tensor.type, 1);
    const uint64_t wide_to = to;
    for (size_t i = 0; i < sizes.size() / width; ++i) {
      if (ElementAt(*tensor.type, sizes, i) == from)
        std::memcpy(&sizes[i * width], &wide_to, width);
    }
    tensor.data = graph.Keep(std::move(sizes));
  }
  const Shape old = *tensor.shape;
  if (!old.ranked() || tensor.type == DataType::kShape) return;
  tensor.shape = Shape(old.rank(), [&](size_t axis) { return old[axis] == from ? to : old[axis]; });
  if (tensor.data && tensor.is_dense()) {
    const uint64_t bytes = PackedSize(*tensor.type, tensor.shape->KnownElements());
    tensor.data = tensor.data->first(std::min<uint64_t>(bytes, tensor.data->size()));
  }
  const Quantization& quantization = tensor.quantization;
  if (quantization.axis() && quantization.scales().size() == from) {
    const std::span<const float> scales = quantization.scales().first(to);
    std::vector<int32_t> offsets(to);
    for (uint32_t i = 0; i < to; ++i) offsets[i] = quantization.OffsetAt(i);
    // A format with storage types has no axis beside one scale.
    tensor.quantization =
        to == 1 && FactsOf(graph.format).has_storage_types
            ? Quantization::PerTensor(scales[0], offsets[0]).Explicit()
            : Quantization::PerAxis({scales.begin(), scales.end()}, *quantization.axis(), offsets);
  }
}

}  // namespace

std::vector<uint32_t> LargeSizes(const StatedGraph& graph) {
  const std::vector<NodeId> producers = graph.Producers();
  std::set<uint32_t, std::greater<>> sizes;
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    const Tensor& tensor = graph.tensors[id];
    const bool is_given = producers[id] == kNoId || graph.nodes[producers[id]].inputs.count == 0;
    if (!is_given || tensor.type == DataType::kShape) continue;
    for (const Dim dim : tensor.shape->dims()) {
      if (dim > 1U) sizes.insert(*dim);
    }
  }
  return {sizes.begin(), sizes.end()};
}

StatedGraph WithSize(StatedGraph graph, const Generation& generation, uint32_t from, uint32_t to) {
  for (Tensor& tensor : graph.tensors) Resize(tensor, graph, from, to);
  for (Node& node : graph.nodes) {
    AttributeValues changes;
    for (const Attribute& attribute : node.attributes.All()) {
      if (!IsListOfIntegers(attribute.field())) continue;
      Integers values = IntegersOf(attribute);
      if (std::ranges::count(values, from) == 0) continue;
      std::ranges::replace(values, int64_t{from}, int64_t{to});
      changes[attribute.name()] = values;
    }
    if (!changes.empty()) node.attributes = ChangedAttributes(node.attributes, changes, graph);
  }
  InferAnew(graph, generation);
  return graph;
}

std::vector<AttributeChange> PlainerAttributes(const StatedGraph& graph) {
  std::vector<AttributeChange> changes;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    for (const Attribute& attribute : graph.nodes[id].attributes.All()) {
      const wire::FieldLayout& field = attribute.field();
      const bool is_number = field.is_scalar() && !field.is_vector && !field.enumeration &&
                             field.type != wire::ValueType::kFloat;
      if (!is_number && !IsListOfIntegers(field)) continue;
      const Integers values = IntegersOf(attribute);
      for (const int64_t plain : {0, 1}) {
        if (std::ranges::none_of(values, [plain](int64_t value) { return value > plain; }))
          continue;
        AttributeValue value = Integers(values.size(), plain);
        if (is_number) value = plain;
        changes.push_back({id, attribute.name(), std::move(value)});
      }
    }
  }
  return changes;
}

StatedGraph WithAttribute(StatedGraph graph, const Generation& generation,
                          const AttributeChange& change) {
  Attributes& attributes = graph.nodes[change.node].attributes;
  attributes = ChangedAttributes(attributes, {{change.name, change.value}}, graph);
  InferAnew(graph, generation);
  return graph;
}

}  // namespace tensorvet::reduce
