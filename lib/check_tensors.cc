// The rules that concern one tensor.
#include <algorithm>
#include <cmath>

#include "lib/check.h"

namespace tensorvet {
namespace {

struct ShapeLimits {
  size_t max_rank;
  uint64_t max_elements;
};

ShapeLimits LimitsOf(Format format) {
  return format == Format::kArmnn ? ShapeLimits{5, UINT32_MAX} : ShapeLimits{32, INT64_MAX};
}

// Returns whether the shape is sound enough to judge the tensor's data by.
bool CheckShape(Format format, const Tensor& tensor, TensorId id, Findings& findings) {
  const Shape& shape = *tensor.shape;
  const ShapeLimits limits = LimitsOf(format);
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
  if (format == Format::kArmnn) return true;
  // The shape value of a scalar is a list of no sizes, so that type alone may be empty.
  const bool empty = elements == 0 && tensor.type != DataType::kShape;
  if (empty ||
      std::ranges::any_of(shape.dims(), [](Dim dim) { return dim > uint32_t{INT32_MAX}; })) {
    findings.AtTensor(Rule::kShapeSizes, id, "shape {} has a size outside 1 to {}",
                      shape.ToString(), INT32_MAX);
    return false;
  }
  return true;
}

void CheckRange(const Tensor& tensor, TensorId id, Findings& findings) {
  const auto scales = tensor.quantization.scales();
  const auto odd =
      std::ranges::find_if(scales, [](float scale) { return !std::isfinite(scale) || scale <= 0; });
  if (odd != scales.end()) {
    findings.AtTensor(Rule::kQuantizationRange, id, "the scale is {}", *odd);
  }
  const IntegerRange range = RangeOf(*tensor.type);
  const int32_t offset = tensor.quantization.offset();
  if (offset < range.min || offset > range.max) {
    findings.AtTensor(Rule::kQuantizationRange, id, "quantizationOffset {} is outside {} to {}",
                      offset, range.min, range.max);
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
    findings.AtTensor(Rule::kConstantPayloadLength, id, "data has {} bytes, but {} {} needs {}",
                      tensor.data->size(), NameOf(*tensor.type), shape.ToString(), needed);
  }
}

}  // namespace

std::optional<Violation> CheckAxis(const Shape& shape, const Quantization& quantization) {
  const std::optional<uint32_t> axis = quantization.axis();
  if (!axis) return std::nullopt;
  if (*axis >= shape.rank()) {
    return Violation{
        Rule::kQuantizationAxis, "",
        fmt::format("quantizationDim is {}, but the shape is {}", *axis, shape.ToString())};
  }
  const size_t count = quantization.scales().size();
  if (count > 0 && (!shape[*axis] || shape[*axis] == count)) return std::nullopt;
  return Violation{Rule::kQuantizationScaleCount, "",
                   fmt::format("quantizationScales has {} scales for axis {} of shape {}", count,
                               *axis, shape.ToString())};
}

void CheckTensors(const StatedGraph& graph, Findings& findings) {
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    const Tensor& tensor = graph.tensors[id];
    if (tensor.type && IsQuantized(*tensor.type)) CheckRange(tensor, id, findings);
    if (!tensor.shape || !CheckShape(graph.format, tensor, id, findings)) continue;
    if (auto misfit = CheckAxis(*tensor.shape, tensor.quantization)) {
      findings.Add(misfit->rule, graph.TensorPlace(id), std::move(misfit->detail));
    }
    if (tensor.type && tensor.data) CheckData(tensor, id, findings);
  }
}

}  // namespace tensorvet
