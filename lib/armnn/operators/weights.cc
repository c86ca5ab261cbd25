// The layers that have weights and a bias.
#include <cmath>

#include "lib/armnn/generations.h"
#include "lib/armnn/operators/rules.h"

namespace tensorvet::armnn {
namespace {

// Up to 21.05, how far a bias's scale may be from the product of the input's and the weights'.
constexpr float kScaleTolerance = 1e-6F;

// Null if the layer adds none.
const Port* BiasOf(Site& site) {
  const Port* bias = site.Find("biases");
  const bool is_enabled = site.Flag("biasEnabled");
  if (is_enabled && !bias)
    site.Report(Rule::kOperatorOperands, "biasEnabled is set, but it has no biases");
  // Readers pass over a bias that the layer holds, but count its inputs.
  if (!is_enabled && bias && bias->tensor->role != TensorRole::kEmbedded) {
    site.Report(Rule::kOperatorOperands, "it has biases as an input, but biasEnabled is not set");
  }
  return is_enabled ? bias : nullptr;
}

void CheckBiasScales(Site& site, const Quantization& weights, const Quantization& bias) {
  if (bias.offset() != 0) {
    site.Report(Rule::kOperatorQuantization, "biases has the offset {}, but must have 0",
                bias.offset());
  }
  if (bias.scales().size() != weights.scales().size()) {
    return site.Report(Rule::kOperatorQuantization, "biases has {}, but must have {} like weights",
                       Counted(bias.scales().size(), "scale"), weights.scales().size());
  }
  const std::span<const float> input_scales = site.inputs()[0].tensor->quantization.scales();
  if (input_scales.empty() || !site.Spend(bias.scales().size())) return;
  for (size_t i = 0; i < bias.scales().size(); ++i) {
    const float product = input_scales[0] * weights.scales()[i];
    if (!(std::abs(bias.scales()[i] - product) > kScaleTolerance)) continue;
    const std::string detail =
        fmt::format("biases has the scale {}, but those of input and weights give {}",
                    bias.scales()[i], product);
    // On floats a scale has no effect, once the reader lets it pass.
    if (IsQuantized(site.inputs()[0].type())) site.Report(Rule::kOperatorPortable, "{}", detail);
    return site.AllowedFrom(k2108, Rule::kOperatorQuantization, detail);
  }
}

// `channel_axis` is that of the output channels in the weights.
void CheckPerAxis(Site& site, const Port& weights, const Port* bias, uint32_t channel_axis) {
  const Quantization& quantization = weights.tensor->quantization;
  if (!quantization.axis()) return;
  if (weights.type() != DataType::kQSymmS8) {
    site.Report(Rule::kOperatorQuantization,
                "weights has per-axis scales and is {}, but must then be qsymm_s8",
                NameOf(weights.type()));
  }
  if (quantization.axis() != channel_axis) {
    site.Report(Rule::kOperatorQuantization,
                "weights has scales along axis {}, but its output channels are axis {}",
                *quantization.axis(), channel_axis);
  }
  if (quantization.offset() != 0) {
    site.Report(Rule::kOperatorQuantization,
                "weights has per-axis scales and the offset {}, but must then have 0",
                quantization.offset());
  }
  // Other counts of scales are reported with the bias.
  if (bias && !bias->tensor->quantization.axis() && quantization.scales().size() == 1) {
    site.Report(Rule::kOperatorQuantization, "weights has per-axis scales, but biases has not");
  }
}

// Returns the bias, if the layer adds one.
const Port* CheckBias(Site& site) {
  const Port* bias = BiasOf(site);
  if (bias == nullptr) return nullptr;
  const Size length = operators::ElementsOf(bias->shape);
  if (Differ(length, site.Symbol("OC"))) {
    // The kernels read one for each channel, and pass over any more.
    const Rule rule = length < site.Symbol("OC") ? Rule::kOperatorShapes : Rule::kOperatorPortable;
    site.Report(rule, "biases has {} for {}", Counted(length, "value"),
                Counted(site.Symbol("OC"), "output channel"));
  }
  CheckBiasScales(site, site.Find("weights")->tensor->quantization, bias->tensor->quantization);
  return bias;
}

void SlideKernel(Site& site) {
  for (const SpatialAxis& axis : kPlane) {
    const Size stride = Positive(site, axis.stride);
    const Size travel =
        TravelOf(site, {axis.name, site.Symbol(axis.input), site.Symbol(axis.kernel), stride,
                        Positive(site, axis.dilation), site.Number(axis.pad_before),
                        site.Number(axis.pad_after)});
    site.Define(axis.output, travel / stride + 1);
  }
}

}  // namespace

void Convolution(Site& site) {
  SlideKernel(site);
  CheckPerAxis(site, *site.Find("weights"), CheckBias(site), 0);
}

void DepthwiseConvolution(Site& site) {
  const Port& weights = *site.Find("weights");
  const bool has_old_layout = weights.tensor->layout == WeightsLayout::kOldDepthwise;
  if (has_old_layout) {
    site.Match("weights:_[M,IC,KH,KW]");
    site.Define("OC", site.Symbol("M") * site.Symbol("IC"));
  } else {
    site.Match("weights:_[1,KH,KW,OC]");
    if (Differ(site.Symbol("OC") % site.Symbol("IC"), 0)) {
      site.Report(Rule::kOperatorShapes,
                  "weights has {} output channels, but must have a multiple of the input's {}",
                  site.Symbol("OC"), site.Symbol("IC"));
    }
  }
  SlideKernel(site);
  // The core has checked the axis of the old layout.
  const uint32_t axis = has_old_layout ? weights.tensor->quantization.axis().value_or(0) : 3;
  CheckPerAxis(site, weights, CheckBias(site), axis);
}

void TransposeConvolution(Site& site) {
  for (const SpatialAxis& axis : kPlane) {
    const Size spread =
        (site.Symbol(axis.input) - 1) * Positive(site, axis.stride) + site.Symbol(axis.kernel);
    site.Define(axis.output, spread - site.Number(axis.pad_before) - site.Number(axis.pad_after));
  }
  CheckPerAxis(site, *site.Find("weights"), CheckBias(site), 0);
}

// An image is taken as one row for each batch.
void FullyConnected(Site& site) {
  const Shape& input = site.inputs()[0].shape;
  if (input.ranked() && input.rank() != 2 && input.rank() != 4) {
    site.Report(Rule::kOperatorShapes, "input has shape {}, but must have rank 2 or 4",
                input.ToString());
  } else if (input.ranked()) {
    Sizes sizes = operators::SizesOf(input);
    site.Define("N", sizes.front());
    sizes.front() = 1;
    if (Differ(Product(sizes), site.Symbol("IC"))) {
      site.Report(Rule::kOperatorShapes, "input {} has {} in a row, but weights {} takes {}",
                  input.ToString(), Counted(Product(sizes), "value"),
                  site.Find("weights")->shape.ToString(), site.Symbol("IC"));
    }
  }
  CheckBias(site);
}

}  // namespace tensorvet::armnn
