// Turns a graph and its inputs' shapes into a list of steps.
#pragma once

#include <array>
#include <vector>

#include "lib/eval/broadcast.h"
#include "lib/eval/kernels.h"
#include "tensorvet/graph.h"

namespace tensorvet::eval {

struct Step {
  Kernel kernel;
  Tiling tiling;
  std::array<TensorId, 2> operands;  // Their sources.
  TensorId result;
  size_t buffer;
};

struct Plan {
  std::vector<NodeId> inputs;
  std::vector<NodeId> outputs;
  std::vector<Step> steps;
  std::vector<uint64_t> buffer_sizes;
  // For each tensor: its actual shape, and the tensor whose memory it views.
  std::vector<Shape> shapes;
  std::vector<TensorId> sources;
};

[[nodiscard]] Result<Plan> MakePlan(const Graph& graph, std::span<const Shape> input_shapes);

}  // namespace tensorvet::eval
