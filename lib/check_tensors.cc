// The rules that concern one tensor.
#include <algorithm>
#include <bit>
#include <cfloat>

#include "lib/check.h"
#include "tensorvet/format.h"
#include "tensorvet/wording.h"

namespace tensorvet {
namespace {

bool HasSizeOutside(const ShapeLimits& limits, const Tensor& tensor) {
  // The shape value of a scalar is a list of no sizes, so that type may always be empty.
  const bool may_be_empty = tensor.type == DataType::kShape;
  for (const Dim dim : tensor.shape->dims()) {
    if (!dim) continue;
    if (*dim > limits.max_size || (*dim < limits.min_size && !may_be_empty)) return true;
  }
  return false;
}

// Returns whether the shape is sound enough to judge the tensor's data by.
bool CheckShape(const ShapeLimits& limits, const Tensor& tensor, TensorId id, Findings& findings) {
  const Shape& shape = *tensor.shape;
  if (shape.rank() > limits.max_rank) {
    findings.AtTensor(Rule::kShapeRank, id, "rank {} is above the limit of {}", shape.rank(),
                      limits.max_rank);
    return false;
  }
  const uint64_t elements = shape.KnownElements();
  if (elements > limits.max_elements) {
    findings.AtTensor(Rule::kShapeElementCount, id, "shape {} has more than {} elements",
                      shape.ToString(), limits.max_elements);
    return false;
  }
  // No element takes over 16 bytes, so most tensors are spared the count.
  if (elements > UINT64_MAX / 16 && tensor.type &&
      BytesAsLimited(*tensor.type, shape) == UINT64_MAX) {
    findings.AtTensor(Rule::kShapeElementCount, id, "{} {} takes 2^64 bytes or more",
                      NameOf(*tensor.type), shape.ToString());
    return false;
  }
  if (HasSizeOutside(limits, tensor)) {
    findings.AtTensor(Rule::kShapeSizes, id, "shape {} has a size outside {} to {}",
                      shape.ToString(), limits.min_size, limits.max_size);
    return false;
  }
  return true;
}

bool IsQuantizedIn(const FormatFacts& facts, const Tensor& tensor) {
  if (!tensor.type) return false;
  if (!facts.has_storage_types) return IsQuantized(*tensor.type);
  return tensor.quantization.is_stated() && FactsOf(*tensor.type).type_class == TypeClass::kInteger;
}

// The finite, positive floats are those with the bits from 1 up to those of the largest.
constexpr auto kIsOddScale = [](float scale) {
  return std::bit_cast<uint32_t>(scale) - 1 >= std::bit_cast<uint32_t>(FLT_MAX);
};

void CheckRange(const FormatFacts& facts, const Tensor& tensor, TensorId id, Findings& findings) {
  const auto scales = tensor.quantization.scales();
  // With no early exit, and a count as wide as a float, this is vectorized. A model has thousands
  // of scales.
  uint32_t odd = 0;
  for (const float scale : scales) odd += kIsOddScale(scale) ? 1 : 0;
  if (odd > 0) {
    findings.AtTensor(Rule::kQuantizationRange, id, "the scale is {}",
                      *std::ranges::find_if(scales, kIsOddScale));
  }
  const IntegerRange range = RangeOf(*tensor.type);
  for (size_t i = 0; i < std::max<size_t>(tensor.quantization.offsets().size(), 1); ++i) {
    const int32_t offset = tensor.quantization.OffsetAt(i);
    if (offset >= range.min && offset <= range.max) continue;
    return findings.AtTensor(Rule::kQuantizationRange, id, "{} {} is outside {} to {}",
                             facts.quantization_words.offset, offset, range.min, range.max);
  }
}

void CheckData(const Tensor& tensor, TensorId id, Findings& findings) {
  const Shape& shape = *tensor.shape;
  if (!shape.is_static()) {
    findings.AtTensor(Rule::kConstantPayloadLength, id, "it holds data, but its shape is {}",
                      shape.ToString());
    return;
  }
  const uint64_t needed = PackedSize(*tensor.type, shape.KnownElements());
  if (tensor.data->size() != needed) {
    findings.AtTensor(Rule::kConstantPayloadLength, id, "data has {}, but {} {} needs {}",
                      Counted(tensor.data->size(), "byte"), NameOf(*tensor.type), shape.ToString(),
                      needed);
  }
}

void CheckBlockScales(const Tensor& tensor, TensorId id, Findings& findings) {
  const BlockScales& blocks = *tensor.quantization.blocks();
  const Shape& shape = *tensor.shape;
  if (shape.is_scalar() || (shape.ranked() && shape.dims().back().value_or(0) % blocks.size != 0)) {
    findings.AtTensor(Rule::kQuantizationBlocks, id,
                      "the last size of shape {} is no multiple of its block size {}",
                      shape.ToString(), blocks.size);
    return;
  }
  if (!tensor.data || tensor.data->empty() || !shape.is_static()) return;
  const uint64_t needed = PackedSize(blocks.type, shape.KnownElements() / blocks.size);
  if (blocks.data.view.size() != needed) {
    findings.AtTensor(Rule::kQuantizationBlocks, id, "its scales have {}, but shape {} needs {}",
                      Counted(blocks.data.view.size(), "byte"), shape.ToString(), needed);
  }
}

// The scale of output channel c is at position c, and there are M x I of those.
std::optional<Violation> CheckOldDepthwiseScales(const Shape& shape,
                                                 const Quantization& quantization) {
  if (quantization.axis() != 0U) {
    return Violation{Rule::kQuantizationAxis, "",
                     fmt::format("quantizationDim is {}, but depthwise weights in the layout "
                                 "[M,I,H,W] state 0",
                                 *quantization.axis())};
  }
  const uint64_t channels = uint64_t{*shape[0]} * *shape[1];
  if (quantization.scales().size() == channels && channels > 0) return std::nullopt;
  return Violation{
      Rule::kQuantizationScaleCount, "",
      fmt::format("quantizationScales has {}, but depthwise weights of shape "
                  "{} need M x I = {}",
                  Counted(quantization.scales().size(), "scale"), shape.ToString(), channels)};
}

std::optional<Violation> CheckScales(const FormatFacts& facts, const Tensor& tensor) {
  if (!tensor.quantization.axis()) return std::nullopt;
  const Shape& shape = *tensor.shape;
  if (tensor.layout == WeightsLayout::kOldDepthwise && shape.rank() == 4 && shape.is_static()) {
    return CheckOldDepthwiseScales(shape, tensor.quantization);
  }
  return CheckAxis(shape, tensor.quantization, facts.quantization_words);
}

}  // namespace

uint64_t BytesAsLimited(DataType type, const Shape& shape) {
  if (FactsOf(type).bits < 8) return shape.KnownElements();
  return PackedSize(type, shape.KnownElements());
}

std::optional<Violation> CheckAxis(const Shape& shape, const Quantization& quantization,
                                   const QuantizationWords& words) {
  const std::optional<uint32_t> axis = quantization.axis();
  if (!axis) return std::nullopt;
  if (*axis >= shape.rank()) {
    return Violation{
        Rule::kQuantizationAxis, "",
        fmt::format("{} is {}, but the shape is {}", words.axis, *axis, shape.ToString())};
  }
  const size_t count = quantization.scales().size();
  if (!quantization.offsets().empty() && quantization.offsets().size() != count) {
    return Violation{Rule::kQuantizationZeroPoints, "",
                     fmt::format("it has {} and {}", Counted(count, "scale"),
                                 Counted(quantization.offsets().size(), "offset"))};
  }
  if (count > 0 && (!shape[*axis] || shape[*axis] == count)) return std::nullopt;
  return Violation{Rule::kQuantizationScaleCount, "",
                   fmt::format("{} has {} for axis {} of shape {}", words.scales,
                               Counted(count, "scale"), *axis, shape.ToString())};
}

void CheckTensors(const StatedGraph& graph, Findings& findings) {
  const FormatFacts& facts = FactsOf(graph.format);
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    const Tensor& tensor = graph.tensors[id];
    if (IsQuantizedIn(facts, tensor)) CheckRange(facts, tensor, id, findings);
    if (!tensor.shape || !CheckShape(facts.limits, tensor, id, findings)) continue;
    if (auto misfit = CheckScales(facts, tensor)) {
      findings.Add(misfit->rule, graph.TensorPlace(id), std::move(misfit->detail));
    }
    if (tensor.quantization.blocks()) CheckBlockScales(tensor, id, findings);
    if (tensor.type && tensor.data && !tensor.data_misstated && tensor.is_dense())
      CheckData(tensor, id, findings);
  }
}

}  // namespace tensorvet
