// What a model shows to its caller.
#pragma once

#include "tensorvet/stated_graph.h"
#include "tools/diff/diff.h"

namespace tensorvet {

// Only the first block's Input and Output nodes, each with a tensor of its own. The extras
// of the whole model stay. It holds views into `graph`.
StatedGraph InterfaceOf(const StatedGraph& graph);

// Answers whether a converter has kept the interface: the order, types, shapes and quantization of
// the inputs and outputs. Comparison::not_compared says what that leaves out.
Comparison DiffInterfaces(const StatedGraph& first, const StatedGraph& second);

}  // namespace tensorvet
