#include "tools/strip/weights.h"

#include <algorithm>
#include <ranges>

#include "tensorvet/element.h"
#include "tensorvet/format_module.h"
#include "tensorvet/signature.h"
#include "tensorvet/wording.h"

namespace tensorvet::strip {
namespace {

bool IsPlainInteger(const Tensor& tensor) {
  return (tensor.type == DataType::kI32 || tensor.type == DataType::kI64) &&
         !tensor.quantization.is_stated();
}

// Such a tensor may be a list of sizes or axes.
bool IsFewIntegers(const Tensor& tensor) {
  constexpr uint64_t kMostElements = 64;
  return IsPlainInteger(tensor) && tensor.shape->KnownElements() <= kMostElements;
}

// Finds the tensors whose values decide a shape, or that an operator must know before it runs.
class Needs {
 public:
  Needs(const StatedGraph& graph, const Generation& generation)
      : graph_(graph), generation_(generation), is_needed_(graph.tensors.size()) {}

  std::vector<bool> Find() && {
    for (const NodeId id : graph_.TopologicalOrder() | std::views::reverse) Visit(graph_.nodes[id]);
    return std::move(is_needed_);
  }

 private:
  void Visit(const Node& node) {
    if (node.kind == NodeKind::kOutput) return;
    const auto forms = SignaturesNamed(
        graph_.format, ModuleOf(graph_.format).OperatorName(graph_, node, generation_));
    const bool computes_needed = std::ranges::any_of(
        graph_.OutputsOf(node), [&](const Operand& result) { return is_needed_[result.tensor]; });
    for (const auto [position, input] : std::views::enumerate(graph_.InputsOf(node))) {
      const Tensor& tensor = graph_.tensors[input.tensor];
      const bool passes_need_on =
          computes_needed && (node.kind == NodeKind::kIdentity || IsFewIntegers(tensor));
      if (passes_need_on || tensor.type == DataType::kShape || IsParameter(forms, position, tensor))
        is_needed_[input.tensor] = true;
    }
  }

  // Whether an operator with these forms takes `tensor` as a parameter, and not as data.
  bool IsParameter(std::span<const Signature* const> forms, size_t position,
                   const Tensor& tensor) const {
    bool is_described = false;
    for (const Signature* form : forms) {
      const std::vector<OperandPattern>& inputs = form->inputs;
      if (inputs.empty() || (position >= inputs.size() && !inputs.back().is_list)) continue;
      const OperandPattern& pattern = inputs[std::min(position, inputs.size() - 1)];
      if (pattern.is_known_early || pattern.is_constant || pattern.name == "shape") return true;
      is_described = true;
    }
    // An older form of an operator may have more operands. Of an operator without rules nothing is
    // known, but where integer weights have scales, an integer without any is no weight.
    return !is_described && IsFewIntegers(tensor) &&
           (!forms.empty() || FactsOf(graph_.format).has_storage_types);
  }

  const StatedGraph& graph_;
  const Generation& generation_;
  std::vector<bool> is_needed_;
};

// For each tensor, whether it may be a list of indices. Only 0 is sure to be in range.
std::vector<bool> Indices(const StatedGraph& graph) {
  std::vector<bool> is_index(graph.tensors.size());
  for (const Node& node : graph.nodes) {
    const std::string name = Lowered(node.op);
    if (!name.contains("gather") && !name.contains("scatter") && !name.contains("lookup")) continue;
    for (const Operand& input : graph.InputsOf(node))
      is_index[input.tensor] = IsPlainInteger(graph.tensors[input.tensor]);
  }
  return is_index;
}

// 1 in the common types. In the others, the smallest positive value.
uint64_t BitsOfOne(DataType type) {
  if (type == DataType::kF64) return std::bit_cast<uint64_t>(1.0);
  return IsIeeeFloat(type) ? EncodeFloat(type, 1) : 1;
}

// `size` bytes of elements that all have these bits.
Buffer Filled(DataType type, uint64_t bits, size_t size) {
  // Eight elements end on a whole byte.
  const size_t width = FactsOf(type).bits;
  Buffer bytes(std::max(size, width));
  for (size_t bit = 0; bit < 8 * width; ++bit) {
    if (bit % width < 64 && (bits >> bit % width & 1) != 0)
      bytes[bit / 8] |= static_cast<uint8_t>(1 << bit % 8);
  }
  for (size_t done = width; done < size; done *= 2)
    std::memcpy(&bytes[done], bytes.data(), std::min(done, size - done));
  bytes.resize(size);
  return bytes;
}

// Their number, and then where each starts and where the last ends.
Buffer EmptyStrings(uint64_t count) {
  std::vector<uint32_t> words(count + 2, static_cast<uint32_t>((count + 2) * sizeof(uint32_t)));
  words[0] = static_cast<uint32_t>(count);
  return Copy(AsBytes(words));
}

Buffer HarmlessData(const Tensor& tensor, bool is_index) {
  const DataType type = *tensor.type;
  const uint64_t count = tensor.shape->KnownElements();
  if (tensor.data->empty()) return {};
  // Each string takes four bytes, so a larger count is a fault of the file.
  if (type == DataType::kString && count < tensor.data->size()) return EmptyStrings(count);
  // A stored value that equals the offset stands for zero.
  const bool takes_zero = is_index || tensor.quantization.offset() == 1;
  Buffer bytes = Filled(type, takes_zero ? 0 : BitsOfOne(type), tensor.data->size());
  const uint64_t bits_in_last_byte = count % 8 * FactsOf(type).bits % 8;
  if (bits_in_last_byte > 0 && tensor.is_dense())
    bytes.back() &= static_cast<uint8_t>((1 << bits_in_last_byte) - 1);
  return bytes;
}

Buffer HarmlessScales(const BlockScales& scales) {
  return Filled(scales.type, BitsOfOne(scales.type), scales.data.view.size());
}

bool IsHarmless(const Tensor& tensor, bool is_index) {
  const BlockScales* scales = tensor.quantization.blocks();
  if (scales != nullptr && AsText(scales->data.view) != AsText(HarmlessScales(*scales)))
    return false;
  return !tensor.data || AsText(*tensor.data) == AsText(HarmlessData(tensor, is_index));
}

}  // namespace

Constants ConstantsOf(const StatedGraph& graph, const Generation& generation) {
  const std::vector<bool> is_needed = Needs(graph, generation).Find();
  const std::vector<bool> is_index = Indices(graph);
  Constants constants;
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    if (IsHarmless(graph.tensors[id], is_index[id])) continue;
    (is_needed[id] ? constants.needed : constants.weights).push_back(id);
  }
  return constants;
}

StatedGraph WithHarmlessValues(StatedGraph graph, std::span<const TensorId> weights) {
  const std::vector<bool> is_index = Indices(graph);
  for (const TensorId id : weights) {
    Tensor& tensor = graph.tensors[id];
    if (tensor.data) tensor.data = graph.Keep(HarmlessData(tensor, is_index[id]));
    if (const BlockScales* scales = tensor.quantization.blocks()) {
      tensor.quantization =
          Quantization::PerBlock({scales->type, scales->size, Share(HarmlessScales(*scales))});
    }
  }
  return graph;
}

}  // namespace tensorvet::strip
