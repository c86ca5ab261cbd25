#include "lib/eval/plan.h"

#include <map>
#include <numeric>

#include "lib/arithmetic.h"
#include "lib/eval/dequantize.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/limits.h"
#include "tensorvet/wording.h"

namespace tensorvet::eval {
namespace {

class Planner {
 public:
  explicit Planner(const Graph& graph) : graph_(graph.stated()) {
    plan_.inputs = graph.stated().Bound(NodeKind::kInput);
    plan_.outputs = graph.stated().Bound(NodeKind::kOutput);
    plan_.shapes.resize(graph_.tensors.size());
    plan_.sources.assign(graph_.tensors.size(), kNoId);
  }

  Result<Plan> Run(std::span<const Shape> input_shapes) {
    TV_TRY(plan_.RequireInputCount(input_shapes.size()));
    for (size_t i = 0; i < input_shapes.size(); ++i) {
      if (!input_shapes[i].is_static()) {
        return Fail(ErrorKind::kUsage, "the shape given for {} is {}",
                    graph_.NodePlace(plan_.inputs[i]), input_shapes[i].ToString());
      }
      const TensorId tensor = graph_.OutputsOf(graph_.nodes[plan_.inputs[i]])[0].tensor;
      TV_TRY(Bind(tensor, input_shapes[i], tensor));
    }
    for (const NodeId id : graph_.TopologicalOrder()) {
      if (graph_.nodes[id].block == 0) TV_TRY(AddNode(id));
    }
    TV_TRY(AssignBuffers());
    return std::move(plan_);
  }

 private:
  uint64_t ByteSize(TensorId id) const {
    return PackedSize(*graph_.tensors[id].type, plan_.shapes[id].KnownElements());
  }

  Status Bind(TensorId id, const Shape& actual, TensorId source) {
    if (!graph_.tensors[id].is_dense() ||
        FactsOf(*graph_.tensors[id].type).type_class == TypeClass::kComplex) {
      return Fail(ErrorKind::kUnsupported, "{} holds no plain array of real numbers",
                  graph_.TensorPlace(id));
    }
    const Shape& stated = *graph_.tensors[id].shape;
    if (!HoldsResult(graph_.format, stated, actual)) {
      return Fail(ErrorKind::kUsage, "{} is stated as {}, but the inputs make it {}",
                  graph_.TensorPlace(id), stated.ToString(), actual.ToString());
    }
    // The two differ only where a scalar is stated as [1].
    plan_.shapes[id] = stated.is_static() ? stated : actual;
    plan_.sources[id] = source;
    return {};
  }

  Status BindOperand(const Operand& operand) {
    if (plan_.sources[operand.tensor] == kNoId || graph_.tensors[operand.tensor].variable) {
      return Fail(ErrorKind::kUnsupported,
                  "{} is a variable or belongs to another block, so it has no value here",
                  graph_.TensorPlace(operand.tensor));
    }
    if (operand.override == kNoId) return {};
    const Shape& stated = *graph_.tensors[operand.override].shape;
    TV_TRY(Bind(operand.override, stated.is_static() ? stated : plan_.shapes[operand.tensor],
                plan_.sources[operand.tensor]));
    if (ByteSize(operand.override) != ByteSize(operand.tensor) ||
        FactsOf(*graph_.tensors[operand.override].type).bits !=
            FactsOf(*graph_.tensors[operand.tensor].type).bits) {
      return Fail(ErrorKind::kUnsupported, "{} does not view its producer element for element",
                  graph_.TensorPlace(operand.override));
    }
    return {};
  }

  Status AddNode(NodeId id) {
    const Node& node = graph_.nodes[id];
    const bool dequantizes = !node.op.empty() && node.op == FactsOf(graph_.format).dequantizer;
    if (node.kind == NodeKind::kOpaque && !dequantizes) {
      return Fail(ErrorKind::kUnsupported, "{} is {}; only division is evaluated",
                  graph_.NodePlace(id), node.op);
    }
    for (const Operand& operand : graph_.InputsOf(node)) TV_TRY(BindOperand(operand));
    if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput) return {};
    if (dequantizes) return AddDequantizer(id);
    const TensorId result = graph_.OutputsOf(node)[0].tensor;
    if (node.kind == NodeKind::kConstant)
      return Bind(result, *graph_.tensors[result].shape, result);
    const TensorId first = graph_.InputsOf(node)[0].seen();
    if (node.kind == NodeKind::kIdentity)
      return Bind(result, plan_.shapes[first], plan_.sources[first]);
    return AddStep(id, first,
                   node.kind == NodeKind::kReciprocal ? first : graph_.InputsOf(node)[1].seen(),
                   result);
  }

  Result<Scale> ScaleOf(TensorId id) const {
    const Tensor& tensor = graph_.tensors[id];
    if (tensor.quantization.axis() || tensor.quantization.blocks()) {
      return Fail(ErrorKind::kUnsupported,
                  "{} has per-axis or block scales, for which division is not defined",
                  graph_.TensorPlace(id));
    }
    const int32_t offset = tensor.quantization.offset();
    if (DividesByScales(*tensor.type) && !tensor.quantization.MattersFor(*tensor.type)) {
      return Fail(ErrorKind::kUnsupported, "{} has no scale, so its division is not defined",
                  graph_.TensorPlace(id));
    }
    if (DividesByScales(*tensor.type) &&
        (offset > kMaxEvaluationOffset || offset < -kMaxEvaluationOffset)) {
      return Fail(ErrorKind::kUnsupported, "{} has the offset {}, past the limit of {}",
                  graph_.TensorPlace(id), offset, kMaxEvaluationOffset);
    }
    return Scale{tensor.quantization.scales()[0], offset};
  }

  Status AddStep(NodeId id, TensorId a, TensorId b, TensorId result) {
    const Node& node = graph_.nodes[id];
    if (node.inputs.count == 3 &&
        !IsConstantZero(graph_.tensors[graph_.InputsOf(node)[2].tensor])) {
      return Fail(ErrorKind::kUnsupported, "{} has a shift that is not the constant 0",
                  graph_.NodePlace(id));
    }
    const std::optional<Shape> shape = BroadcastIn(graph_.format, plan_.shapes[a], plan_.shapes[b]);
    if (!shape) {
      return Fail(ErrorKind::kUsage, "{} gets shapes {} and {}, which do not broadcast",
                  graph_.NodePlace(id), plan_.shapes[a].ToString(), plan_.shapes[b].ToString());
    }
    TV_TRY(Bind(result, *shape, result));
    if (ByteSize(result) > kMaxEvaluationBytes) return TooLarge();
    TV_LET(scale_a, ScaleOf(a));
    TV_LET(scale_b, ScaleOf(b));
    TV_LET(scale_result, ScaleOf(result));
    Kernel kernel{Arithmetic::kDivide, *graph_.tensors[result].type, scale_a, scale_b,
                  scale_result};
    if (node.kind == NodeKind::kReciprocal) kernel.arithmetic = Arithmetic::kReciprocal;
    if (node.kind == NodeKind::kMultiply) kernel.arithmetic = Arithmetic::kMultiply;
    plan_.steps.push_back({kernel,
                           Tiling(plan_.shapes[a], plan_.shapes[b], *shape),
                           {plan_.sources[a], plan_.sources[b]},
                           result});
    plan_.steps.back().bounds = ModuleOf(graph_.format).BoundsOf(node);
    return {};
  }

  Status AddDequantizer(NodeId id) {
    const TensorId source = OnlyTensor(graph_.InputsOf(graph_.nodes[id]));
    const TensorId result = OnlyTensor(graph_.OutputsOf(graph_.nodes[id]));
    if (source == kNoId || result == kNoId || !CanDequantize(graph_.tensors[source]) ||
        graph_.tensors[result].type != DataType::kF32) {
      return Fail(ErrorKind::kUnsupported,
                  "{} is evaluated only to f32, from f16 or from integers with per-tensor or "
                  "per-axis scales",
                  graph_.NodePlace(id));
    }
    const Shape& shape = plan_.shapes[source];
    TV_TRY(Bind(result, shape, result));
    if (ByteSize(result) > kMaxEvaluationBytes) return TooLarge();
    plan_.steps.push_back({.kernel = {},
                           .tiling = Tiling(shape, shape, shape),
                           .operands = {source, source},
                           .result = result,
                           .dequantizes = true});
    return {};
  }

  static std::unexpected<Error> TooLarge() {
    return Fail(ErrorKind::kUnsupported, "the results need more memory than the limit of {} bytes",
                kMaxEvaluationBytes);
  }

  // A result's buffer is used again once its last reader has run, so a chain needs two.
  Status AssignBuffers() {
    std::vector<uint32_t> readers(graph_.tensors.size());
    for (const Step& step : plan_.steps) {
      for (const TensorId operand : step.operands) ++readers[operand];
    }
    for (const NodeId id : plan_.outputs)
      ++readers[plan_.sources[graph_.InputsOf(graph_.nodes[id])[0].tensor]];
    std::vector<std::optional<size_t>> buffers(graph_.tensors.size());
    std::multimap<uint64_t, size_t> spare;
    for (Step& step : plan_.steps) {
      if (const auto fit = spare.lower_bound(ByteSize(step.result)); fit != spare.end()) {
        step.buffer = spare.extract(fit).mapped();
      } else {
        step.buffer = plan_.buffer_sizes.size();
        plan_.buffer_sizes.push_back(ByteSize(step.result));
      }
      buffers[step.result] = step.buffer;
      for (const TensorId operand : step.operands) {
        if (--readers[operand] == 0 && buffers[operand])
          spare.emplace(plan_.buffer_sizes[*buffers[operand]], *buffers[operand]);
      }
    }
    if (std::reduce(plan_.buffer_sizes.begin(), plan_.buffer_sizes.end()) > kMaxEvaluationBytes)
      return TooLarge();
    return {};
  }

  const StatedGraph& graph_;
  Plan plan_;
};

}  // namespace

Status Plan::RequireInputCount(size_t given) const {
  if (given == inputs.size()) return {};
  return Fail(ErrorKind::kUsage, "the graph has {}, but was given {}",
              Counted(inputs.size(), "input"), given);
}

Result<Plan> MakePlan(const Graph& graph, std::span<const Shape> input_shapes) {
  return Planner(graph).Run(input_shapes);
}

}  // namespace tensorvet::eval
