// Turns a graph and its inputs' shapes into a list of steps.
#pragma once

#include <array>
#include <vector>

#include "lib/eval/broadcast.h"
#include "lib/eval/kernels.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph.h"

namespace tensorvet::eval {

// One operation on whole tensors.
struct Step {
  Kernel kernel;
  Tiling tiling;
  std::array<TensorId, 2> operands;  // Already looked up in Plan::sources.
  TensorId result;
  size_t buffer = 0;  // Where the result goes: an index in Plan::buffer_sizes.
  Bounds bounds{};
  bool dequantizes = false;  // Its first operand. The kernel is then not used.
};

struct Plan {
  // Both in the order of StatedGraph::Bound().
  std::vector<NodeId> inputs;
  std::vector<NodeId> outputs;
  std::vector<Step> steps;             // In the order in which they run.
  std::vector<uint64_t> buffer_sizes;  // In bytes.
  // For each tensor: its actual shape, and the tensor whose memory it views.
  std::vector<Shape> shapes;
  std::vector<TensorId> sources;

  // Fails unless the graph has `given` inputs.
  [[nodiscard]] Status RequireInputCount(size_t given) const;
};

// Fails as Evaluator::Plan() does, but sets no memory aside for the results.
[[nodiscard]] Result<Plan> MakePlan(const Graph& graph, std::span<const Shape> input_shapes);

}  // namespace tensorvet::eval
