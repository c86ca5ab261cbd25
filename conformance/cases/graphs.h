// Small graphs around one tensor or one division, and values to fill them with.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tensorvet/graph_builder.h"

namespace tensorvet {

// Quantization that fits is the caller's promise.
TensorInfo QuantizedInfo(DataType type, Shape shape, Quantization quantization);

// With scale 0.5 and offset 0 where `type` is quantized.
TensorInfo PlainInfo(DataType type, Shape shape);

// The same, but with that scale wherever a division of `type` needs one.
TensorInfo DivisibleInfo(DataType type, Shape shape);
// One scale, which counts in `format` even if it is 1.
Quantization ScaleIn(Format format, float scale, int32_t offset = 0);
// `type`, or its storage where `format` has only storage types.
DataType TypeIn(Format format, DataType type);

// The bit patterns at which code for `type` tends to go wrong.
std::vector<uint64_t> EdgeValues(DataType type);

// Packs the low bits of each value, at the width of `type`.
Buffer PackValues(DataType type, std::span<const uint64_t> values);

// `count` values of `type`. Seed 0 gives 1, 2, 3 and so on; others mix edge values with random
// ones.
Buffer SomeValues(DataType type, uint64_t count, uint32_t seed);

// What a subject or a victim gives for a generation that cannot have it. It is never a case.
StatedGraph NoGraph(Format format);
inline bool IsNoGraph(const StatedGraph& graph) { return graph.blocks.empty(); }

// Whether `node` is an operator that the cases of release 0.1.0 did not have, so that an adapter
// need not know it.
inline bool IsRealOperator(const Node& node) {
  return node.kind == NodeKind::kOpaque && node.op != "Switch";
}
bool HasRealOperators(const StatedGraph& graph);

// In each of these the subject is named `name`, and feeds an output named "out".
StatedGraph PassThroughGraph(Format format, const TensorInfo& info, std::string_view name = "x");
StatedGraph ConstantGraph(Format format, const TensorInfo& info, Bytes data,
                          std::string_view name = "x");
// A shape value may not be an output, so that constant stands beside a graph that passes an input
// on. This is the word for `type` in the names of the cases that hold one.
std::string ConstantWord(DataType type);

// The operands are inputs named "a" and "b".
StatedGraph DivisionGraph(const Generation& generation, const TensorInfo& a, const TensorInfo& b,
                          const TensorInfo& result, std::string_view name = "x");

// See FormatCases::PutOperatorsBeforeOutputs() and Complete().
StatedGraph WithOperatorsBeforeOutputs(StatedGraph graph, const Generation& generation);

// Adds a / b as `generation` spells it.
TensorId AddDivision(GraphBuilder& builder, const Generation& generation, std::string_view name,
                     TensorId a, TensorId b, const TensorInfo& result);

// The types of a fixed size that `generation` has, and those that its implementations divide.
std::vector<DataType> TypesOf(const Generation& generation);
std::vector<DataType> DivisibleTypesOf(const Generation& generation);

}  // namespace tensorvet
