// Small changes to a stated graph, for the code that respells one.
#pragma once

#include <functional>
#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet {

TensorId AppendTensor(StatedGraph& graph, Tensor tensor);
// kNoId unless there is exactly one.
TensorId OnlyTensor(std::span<const Operand> operands);
// For each tensor, how many inputs take it.
std::vector<uint32_t> UseCounts(const StatedGraph& graph);
// Gives the links of `extras` the ids that `new_id` gives. One that gets kNoId is dropped, and so
// is an extra that loses all of its links. `graph` keeps the result.
Extras Relinked(Extras extras, const std::function<TensorId(TensorId)>& new_id, StatedGraph& graph);

// An identity that copies the operand of `output` to a new tensor called `name`.
Node RenamingIdentity(StatedGraph& graph, const Node& output, std::string_view name);

// Removes the marked tensors, which nothing may use, and their producers. The others get new ids.
void RemoveTensors(StatedGraph& graph, const std::vector<bool>& removed);

}  // namespace tensorvet
