// Small graphs of what only TFLite has. The subjects and the faults both start from these.
#pragma once

#include "conformance/cases/graphs.h"
#include "tensorvet/attribute_writer.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet::tflite {

// The tensor of any case that needs no particular one.
inline const TensorInfo kFloats{DataType::kF32, {2, 3}};

// Whether the files of `generation` can hold `graph`, beyond its types and features.
bool IsAllowed(const StatedGraph& graph, const Generation& generation);

// A file tells an unranked tensor from a scalar only if some tensor has a rank. If none has, this
// adds one.
void AddRankedTensor(StatedGraph& graph);

// These keep copies of what they are given.
void AddExtra(StatedGraph& graph, Extras& extras, Extra extra);
Extra NumberExtra(StatedGraph& graph, const ExtraKind& kind, const std::vector<int32_t>& numbers,
                  DataType type = DataType::kI32);

// Adds the operator `op`, whose first result is called `name`, and gives that result.
TensorId AddOperator(GraphBuilder& builder, std::string_view op, std::string_view name,
                     const std::vector<TensorId>& inputs, const std::vector<TensorInfo>& results,
                     const AttributeValues& options = {});

// In all of these, the last operator gives "x", which is the output.

// "a" / "b", of f32 [2,3].
StatedGraph FloatDivision();
// The same, with the signature "serving_default", with an entry of metadata, or with an archive.
StatedGraph WithSignature();
StatedGraph WithMetadata();
StatedGraph WithArchive();
// "a" divided by the variable "state".
StatedGraph VariableGraph();
// "a" divided by "b", which is in another file.
StatedGraph ExternalGraph();
// DENSIFY of the constant "c", whose indices are of `index_type`: i32, u16 or u8. With `in_blocks`
// it is stored by blocks of two.
StatedGraph SparseGraph(DataType index_type, bool in_blocks);
// FULLY_CONNECTED with the weights "w", whose blocks have their scales in the constant "scales".
StatedGraph BlockwiseGraph();
// IF, with a subgraph for each branch.
StatedGraph BranchGraph();
// The custom operator "Example", with options of its own.
StatedGraph CustomGraph();

// The data of a constant of strings.
Buffer PackStrings(const std::vector<std::string_view>& strings);

}  // namespace tensorvet::tflite
