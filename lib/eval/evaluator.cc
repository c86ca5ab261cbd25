#include "tensorvet/evaluator.h"

#include <algorithm>
#include <cstdlib>

#include "lib/eval/clamp.h"
#include "lib/eval/dequantize.h"
#include "lib/eval/plan.h"
#include "tensorvet/wording.h"

namespace tensorvet {

class Evaluator::Program {
 public:
  Program(Graph graph, eval::Plan plan)
      : graph_(std::move(graph)), plan_(std::move(plan)), values_(graph_.stated().tensors.size()) {
    for (TensorId id = 0; id < values_.size(); ++id) {
      if (const auto& data = graph_.stated().tensors[id].data) Set(id, *data);
    }
  }

  Status Allocate() {
    for (const uint64_t size : plan_.buffer_sizes) {
      constexpr size_t kCacheLine = 64;
      // aligned_alloc() takes only a multiple of the alignment, and may give null for 0.
      const uint64_t padded_size = (size / kCacheLine + 1) * kCacheLine;
      buffers_.emplace_back(std::aligned_alloc(kCacheLine, padded_size), &std::free);
      if (!buffers_.back()) {
        return Fail(ErrorKind::kUnsupported, "there is no memory for a result of {} bytes", size);
      }
    }
    return {};
  }

  Result<std::vector<EvaluatedOutput>> Run(std::span<const Bytes> inputs) {
    TV_TRY(SetInputs(inputs));
    for (const eval::Step& step : plan_.steps) RunStep(step);
    const StatedGraph& stated = graph_.stated();
    std::vector<EvaluatedOutput> outputs;
    outputs.reserve(plan_.outputs.size());
    for (const NodeId id : plan_.outputs) {
      const TensorId tensor = stated.InputsOf(stated.nodes[id])[0].seen();
      const Value& value = values_[plan_.sources[tensor]];
      ArrayView array{
          *stated.tensors[tensor].type, plan_.shapes[tensor], {value.data, ByteSize(tensor)}};
      outputs.push_back({stated.NodeName(stated.nodes[id]), std::move(array), value.undefined});
    }
    return outputs;
  }

 private:
  struct Value {
    const uint8_t* data = nullptr;
    Buffer aligned_copy;
    std::vector<uint64_t> undefined;
  };

  uint64_t ByteSize(TensorId id) const {
    return PackedSize(*graph_.stated().tensors[id].type, plan_.shapes[id].KnownElements());
  }

  // Uses `data` in place, unless it is not aligned as the kernels need.
  void Set(TensorId id, Bytes data) {
    Value& value = values_[id];
    value.data = data.data();
    const DataType type = *graph_.stated().tensors[id].type;
    const size_t width = (FactsOf(type).bits + 7U) / 8;
    const size_t alignment = std::bit_floor(width);
    if (reinterpret_cast<uintptr_t>(data.data()) % alignment == 0) return;
    value.aligned_copy = Copy(data);
    value.data = value.aligned_copy.data();
  }

  Status SetInputs(std::span<const Bytes> inputs) {
    TV_TRY(plan_.RequireInputCount(inputs.size()));
    const StatedGraph& stated = graph_.stated();
    for (size_t i = 0; i < inputs.size(); ++i) {
      const TensorId tensor = stated.OutputsOf(stated.nodes[plan_.inputs[i]])[0].tensor;
      if (inputs[i].size() != ByteSize(tensor)) {
        return Fail(ErrorKind::kUsage, "{} needs {}, but was given {}", stated.TensorPlace(tensor),
                    Counted(ByteSize(tensor), "byte"), inputs[i].size());
      }
      Set(tensor, inputs[i]);
    }
    return {};
  }

  void RunStep(const eval::Step& step) {
    const size_t width = FactsOf(step.kernel.type).bits / 8U;
    auto* memory = static_cast<uint8_t*>(buffers_[step.buffer].get());
    Value& result = values_[step.result];
    result.data = memory;
    result.undefined.clear();
    const Value& a = values_[step.operands[0]];
    const Value& b = values_[step.operands[1]];
    if (step.dequantizes) {
      const TensorId source = step.operands[0];
      eval::Dequantize(graph_.stated().tensors[source], plan_.shapes[source],
                       {a.data, ByteSize(source)}, reinterpret_cast<float*>(memory));
      result.undefined = a.undefined;
      return;
    }
    step.tiling.ForEachTile(
        {a.data, b.data}, width, [&](const void* x, const void* y, uint64_t first, size_t count) {
          run_kernel_(step.kernel, {x, y, memory + first * width, count, first, &result.undefined});
          if (step.bounds != Bounds())
            eval::Clamp(step.kernel, step.bounds, memory + first * width, count);
        });
    if (!a.undefined.empty() || !b.undefined.empty()) InheritUndefined(step);
  }

  // A byte for each element, which is 1 if the element is undefined.
  Buffer UndefinedMask(TensorId id) const {
    Buffer mask(plan_.shapes[id].KnownElements());
    for (const uint64_t index : values_[id].undefined) mask[index] = 1;
    return mask;
  }

  // Whatever is computed from an undefined element is undefined.
  void InheritUndefined(const eval::Step& step) {
    const Buffer a = UndefinedMask(step.operands[0]);
    const Buffer b = UndefinedMask(step.operands[1]);
    const Buffer own = UndefinedMask(step.result);
    std::vector<uint64_t>& undefined = values_[step.result].undefined;
    undefined.clear();
    const auto collect = [&](const void* x, const void* y, uint64_t first, size_t count) {
      const auto* tile_a = static_cast<const uint8_t*>(x);
      const auto* tile_b = static_cast<const uint8_t*>(y);
      for (size_t i = 0; i < count; ++i) {
        if ((tile_a[i] | tile_b[i] | own[first + i]) != 0) undefined.push_back(first + i);
      }
    };
    // The masks broadcast just as the values do.
    step.tiling.ForEachTile({a.data(), b.data()}, /*width=*/1, collect);
  }

  Graph graph_;
  eval::Plan plan_;
  std::vector<Value> values_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> buffers_;
  decltype(eval::InstructionSet::run) run_kernel_ = eval::InstructionSets().front().run;
};

Result<Evaluator> Evaluator::Plan(const Graph& graph, std::span<const Shape> input_shapes) {
  TV_LET(plan, eval::MakePlan(graph, input_shapes));
  auto program = std::make_unique<Program>(graph, std::move(plan));
  TV_TRY(program->Allocate());
  return Evaluator(std::move(program));
}

Evaluator::Evaluator(std::unique_ptr<Program> program) : program_(std::move(program)) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Result<std::vector<EvaluatedOutput>> Evaluator::Run(std::span<const Bytes> inputs) {
  return program_->Run(inputs);
}

}  // namespace tensorvet
