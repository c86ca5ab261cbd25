// Tells a graph's weights from the constants that its structure rests on, and replaces them.
#pragma once

#include <span>
#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet::strip {

// The tensors with data that is not yet harmless.
struct Constants {
  std::vector<TensorId> weights;
  // Shapes, permutations, zero points, shifts and the like. Other values would break the graph.
  std::vector<TensorId> needed;
};

// Every tensor and connection of `graph` must be readable.
Constants ConstantsOf(const StatedGraph& graph, const Generation& generation);

// Each value of `weights` becomes 1, so that no divisor is zero. An index becomes 0, and a string
// empty.
StatedGraph WithHarmlessValues(StatedGraph graph, std::span<const TensorId> weights);

}  // namespace tensorvet::strip
