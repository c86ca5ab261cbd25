// The restrictions of LiteRT's 8-bit quantization specification that its kernels do not enforce.
#include <cmath>

#include "lib/tflite/operators/rules.h"

namespace tensorvet::tflite {
namespace {

using operators::Port;

void CheckBiasScales(Site& site, const Quantization& weights, const Quantization& bias) {
  const std::span<const float> input_scales = site.inputs()[0].tensor->quantization.scales();
  const std::span<const float> weight_scales = weights.scales();
  const std::span<const float> bias_scales = bias.scales();
  if (!bias.is_stated() || bias_scales.size() != weight_scales.size()) {
    return site.Report(Rule::kOperatorInt8, "bias has {}, but weights has {}",
                       Counted(bias.is_stated() ? bias_scales.size() : 0, "scale"),
                       weight_scales.size());
  }
  if (input_scales.empty() || !site.Spend(bias_scales.size())) return;
  // Converters multiply in binary64, and then round.
  constexpr float kTolerance = 1e-5F;
  const auto product = [&](size_t i) { return input_scales[0] * weight_scales[i]; };
  const auto is_off = [&](size_t i) {
    return std::abs(bias_scales[i] - product(i)) > kTolerance * product(i);
  };
  // Counting has no early exit, so it is vectorized.
  uint32_t off = 0;
  for (size_t i = 0; i < bias_scales.size(); ++i) off += is_off(i) ? 1 : 0;
  if (off == 0) return;
  size_t first = 0;
  while (!is_off(first)) ++first;
  site.Report(Rule::kOperatorInt8, "bias has the scale {}, but those of input and weights give {}",
              bias_scales[first], product(first));
}

}  // namespace

void CheckInt8Weights(Site& site) {
  const Tensor& weights = *site.inputs()[1].tensor;
  if (site.inputs()[0].type() != DataType::kI8 || weights.type != DataType::kI8 ||
      weights.quantization.blocks())
    return;
  if (weights.quantization.offset() != 0 || !weights.quantization.offsets().empty()) {
    site.Report(Rule::kOperatorInt8, "weights has a zero point, but should have 0");
  }
  if (site.inputs().size() > 2)
    CheckBiasScales(site, weights.quantization, site.inputs()[2].tensor->quantization);
}

void CheckInt8KeepsScale(Site& site) {
  const Port& input = site.inputs()[0];
  const Quantization& result = site.outputs()[0].tensor->quantization;
  if (input.type() != DataType::kI8 || input.tensor->quantization.axis() || result.axis() ||
      input.tensor->quantization == result)
    return;
  site.Report(Rule::kOperatorInt8, "input has {}, but output has {}",
              input.tensor->quantization.ToString(), result.ToString());
}

}  // namespace tensorvet::tflite
