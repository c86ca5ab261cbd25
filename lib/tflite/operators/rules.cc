#include "lib/tflite/operators/rules.h"

#include <cmath>

#include "lib/tflite/extra_kinds.h"

namespace tensorvet::tflite {
namespace {

using operators::Port;
using operators::Size;
using operators::Sizes;

bool HasDetails(const Tensor& tensor) {
  return FindExtra(tensor.extras, extra::kBlockwise) != nullptr ||
         FindExtra(tensor.extras, extra::kMultiAxis) != nullptr;
}

void RequireScales(Site& site, const Port& port) {
  if (port.tensor->quantization.is_stated() || HasDetails(*port.tensor)) return;
  site.Report(Rule::kOperatorQuantization, "{} is {}, but has no scale", port.name(),
              NameOf(port.type()));
}

// Kernels take one scale for each operand that is no weight. With several, they see none.
void RequireOneScale(Site& site, const Port& port) {
  if (!DividesByScales(port.type())) return;
  RequireScales(site, port);
  if (!port.tensor->quantization.axis()) return;
  site.Report(Rule::kOperatorQuantization, "{} has per-axis scales, but must have one",
              port.name());
}

void RequireNoOffset(Site& site, const Port& port) {
  const Quantization& quantization = port.tensor->quantization;
  if (quantization.offset() == 0 && quantization.offsets().empty()) return;
  site.Report(Rule::kOperatorQuantization, "{} has a zero point, but must have 0", port.name());
}

// Unknown, and reported, if it is not positive.
Size Positive(Site& site, std::string_view option) {
  const Size value = site.Number(option);
  if (value > 0) return value;
  RequireAtLeast(site, option, {value}, 1);
  return {};
}

struct SpatialAxis {
  std::string_view input, output, kernel, stride, dilation, filter;
};
constexpr SpatialAxis kPlane[] = {
    {"IH", "OH", "KH", "stride_h", "dilation_h_factor", "filter_height"},
    {"IW", "OW", "KW", "stride_w", "dilation_w_factor", "filter_width"}};

// `extent` is how much of the input one step of the kernel covers.
void Slide(Site& site, const SpatialAxis& axis, Size extent) {
  const Size stride = Positive(site, axis.stride);
  Size covered = site.Symbol(axis.input);
  if (site.Number("padding") > 0) covered = covered - extent + 1;  // VALID, and not SAME.
  site.Define(axis.output, (covered + stride - 1) / stride);
}

// `channel_axis` is that of the output channels in the weights.
void CheckWeighted(Site& site, uint32_t channel_axis) {
  const Port& input = site.inputs()[0];
  const Port& weights = site.inputs()[1];
  RequireOneScale(site, input);
  RequireOneScale(site, site.outputs()[0]);
  if (!IsFloat(weights.type())) RequireScales(site, weights);
  const std::optional<uint32_t> axis = weights.tensor->quantization.axis();
  if (axis && axis != channel_axis && *axis < weights.shape.rank()) {
    site.Report(Rule::kOperatorQuantization,
                "weights has scales along axis {}, but its output channels are axis {}", *axis,
                channel_axis);
  }
  if (site.inputs().size() > 2) {
    const Size length = operators::ElementsOf(site.inputs()[2].shape);
    if (Differ(length, site.Symbol("OC"))) {
      site.Report(Rule::kOperatorShapes, "bias has {} for {}", Counted(length, "value"),
                  Counted(site.Symbol("OC"), "output channel"));
    }
  }
  CheckInt8Weights(site);
}

void CheckConvolution(Site& site, uint32_t channel_axis) {
  for (const SpatialAxis& axis : kPlane) {
    Slide(site, axis, (site.Symbol(axis.kernel) - 1) * Positive(site, axis.dilation) + 1);
  }
  CheckWeighted(site, channel_axis);
  const Port& input = site.inputs()[0];
  if (site.inputs().size() > 2 && !IsFloat(input.type())) RequireNoOffset(site, site.inputs()[2]);
  if (input.type() != DataType::kI16) return;
  RequireNoOffset(site, input);
  RequireNoOffset(site, site.outputs()[0]);
}

void RequireMultiple(Site& site, std::string_view what, Size count, std::string_view of_what,
                     Size factor) {
  if (!Differ(count % factor, 0)) return;
  site.Report(Rule::kOperatorShapes, "{} is {}, but must be a multiple of {}, {}", what, count,
              of_what, factor);
}

}  // namespace

void Convolution(Site& site) {
  CheckConvolution(site, 0);
  RequireMultiple(site, "the input's depth", site.Symbol("IC"), "that of the weights",
                  site.Symbol("KC"));
  RequireMultiple(site, "the number of output channels", site.Symbol("OC"), "that of the groups",
                  site.Symbol("IC") / site.Symbol("KC"));
  const DataType type = site.inputs()[0].type();
  if (type == DataType::kI8 || type == DataType::kI16) RequireNoOffset(site, site.inputs()[1]);
  if (site.inputs().size() < 3)
    site.Report(Rule::kOperatorPortable, "it has no bias, which LiteRT's own kernel asks for");
}

void DepthwiseConvolution(Site& site) {
  CheckConvolution(site, 3);
  RequireMultiple(site, "the number of output channels", site.Symbol("OC"), "the input's depth",
                  site.Symbol("IC"));
}

// The input is cut into rows as long as those of the weights, whatever its shape is.
void FullyConnected(Site& site) {
  CheckWeighted(site, 0);
  const Shape& input = site.inputs()[0].shape;
  const Size depth = site.Symbol("IC");
  if (!site.Flag("keep_num_dims")) {
    const Size elements = operators::ElementsOf(input);
    RequireMultiple(site, "the input's number of elements", elements,
                    "the length of a row of the weights", depth);
    return site.Gives(Sizes{elements / depth, site.Symbol("OC")});
  }
  if (!input.ranked()) return;
  Sizes sizes = operators::SizesOf(input);
  if (sizes.empty() || Differ(sizes.back(), depth)) {
    return site.Report(Rule::kOperatorShapes,
                       "input has shape {}, but its last size must be that of the weights, {}",
                       input.ToString(), depth);
  }
  sizes.back() = site.Symbol("OC");
  site.Gives(sizes);
}

void Pooling(Site& site) {
  for (const SpatialAxis& axis : kPlane) Slide(site, axis, Positive(site, axis.filter));
  CheckInt8KeepsScale(site);
}

// The operand counts if it is a list of i32. Otherwise the option does.
void Reshape(Site& site) {
  const Port* operand = site.Find("shape");
  std::optional<Sizes> sizes;
  if (operand != nullptr && operand->type() == DataType::kI32 && operand->shape.rank() == 1) {
    sizes = site.List("shape", {});
  } else if (operand == nullptr || operand->shape.ranked()) {
    sizes = site.List("new_shape", {});
    // Old converters spelt a scalar so.
    if (sizes && sizes->size() == 1 && Equal(sizes->front(), 0)) sizes->clear();
  }
  Reshapes(site, std::move(sizes));
  CheckInt8KeepsScale(site);
}

void Softmax(Site& site) {
  const Port& input = site.inputs()[0];
  const Port& output = site.outputs()[0];
  if (input.shape.is_scalar())
    site.Report(Rule::kOperatorShapes, "input is a scalar, but must have an axis");
  RequireOneScale(site, input);
  const bool is_narrow = input.type() == DataType::kI8;
  if (output.type() != input.type() || (!is_narrow && input.type() != DataType::kI16)) return;
  // The kernels write probabilities at this one scale.
  const float scale = is_narrow ? 1.0F / 256 : 1.0F / 32768;
  const int32_t offset = is_narrow ? INT8_MIN : 0;
  constexpr float kTolerance = 0.001F;
  const Quantization& stated = output.tensor->quantization;
  if (stated.offset() == offset && !stated.axis() &&
      std::abs(stated.scales()[0] - scale) <= kTolerance * scale)
    return;
  site.Report(Rule::kOperatorQuantization, "output must have the scale {} and the zero point {}",
              scale, offset);
}

void Quantize(Site& site) {
  if (!IsFloat(site.outputs()[0].type())) RequireScales(site, site.outputs()[0]);
}

void Dequantize(Site& site) {
  const Port& input = site.inputs()[0];
  if (!IsFloat(input.type())) RequireScales(site, input);
  if (input.type() == DataType::kI16 && !input.tensor->quantization.axis())
    RequireNoOffset(site, input);
}

void Elementwise(Site& site) {
  Broadcasts(site);
  // All but division also take plain 16-bit integers.
  const DataType type = site.outputs()[0].type();
  if (type == DataType::kI16 && site.node.kind != NodeKind::kDivision) return;
  for (const Port& input : site.inputs()) RequireOneScale(site, input);
  RequireOneScale(site, site.outputs()[0]);
}

}  // namespace tensorvet::tflite
