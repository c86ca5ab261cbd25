// Chooses options, weights and scales with which each TFLite operator is valid.
#include <algorithm>

#include "conformance/cases/frozen_schemas.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/tflite/file.h"
#include "conformance/cases/tflite/operators.h"
#include "lib/tflite/generations.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;
using Draft = OperatorDraft;

// These can work with any first input that fits their operator's signature.
using Recipe = void (*)(Draft&);

struct Axis {
  std::string_view input, kernel, stride, dilation, filter;
};
constexpr Axis kAxes[] = {{"IH", "KH", "stride_h", "dilation_h_factor", "filter_height"},
                          {"IW", "KW", "stride_w", "dilation_w_factor", "filter_width"}};

float SomeScale(const Draft& draft) { return static_cast<float>(draft.Between(1, 16)) / 64; }

void ChooseScale(DraftOperand& operand, const Draft& draft, bool is_symmetric = false) {
  const float scale = SomeScale(draft);
  const bool has_offset = !is_symmetric && FactsOf(operand.type).bits <= 8;
  operand.quantization =
      Quantization::PerTensor(scale, static_cast<int32_t>(has_offset ? draft.Between(0, 7) : 0));
}

void ChooseActivation(Draft& draft) {
  draft.attributes["fused_activation_function"] = draft.OneOf("NONE RELU RELU_N1_TO_1 RELU6");
}

// `axis` is that of the output channels in the weights.
void ChooseWeights(Draft& draft, int64_t channels, uint32_t axis) {
  DraftOperand& weights = draft.inputs[1];
  DraftOperand& bias = draft.inputs[2];
  weights.is_constant = true;
  bias.is_constant = true;
  bias.sizes = {channels};
  ChooseActivation(draft);
  if (IsFloat(weights.type)) return;

  ChooseScale(weights, draft, /*is_symmetric=*/weights.type != kU8);
  const float input_scale = draft.inputs[0].quantization.scales()[0];
  Quantization of_bias = Quantization::PerTensor(input_scale * weights.quantization.scales()[0]);
  if (weights.type != kU8 && channels > 1 && !draft.OneIn(3)) {
    std::vector<float> scales(channels);
    for (float& scale : scales) scale = SomeScale(draft);
    weights.quantization = Quantization::PerAxis(scales, axis);
    for (float& scale : scales) scale *= input_scale;
    of_bias = Quantization::PerAxis(scales, 0);
  }
  if (!IsFloat(bias.type)) bias.quantization = of_bias;
}

void ChooseKernel(Draft& draft) {
  draft.attributes["padding"] = draft.OneOf("SAME VALID");
  for (const Axis& axis : kAxes) {
    const int64_t dilation = draft.Between(1, 2);
    draft.SetSymbol(
        axis.kernel,
        draft.Between(1, std::min<int64_t>(3, (draft.Symbol(axis.input) - 1) / dilation + 1)));
    draft.attributes[axis.dilation] = dilation;
    draft.attributes[axis.stride] = draft.Between(1, 3);
  }
}

void Convolution(Draft& draft) {
  ChooseKernel(draft);
  draft.SetSymbol("KC", draft.Symbol("IC"));
  ChooseWeights(draft, draft.Symbol("OC"), 0);
}

void Depthwise(Draft& draft) {
  ChooseKernel(draft);
  const int64_t multiplier = draft.Between(1, 2);
  draft.attributes["depth_multiplier"] = multiplier;
  draft.SetSymbol("OC", multiplier * draft.Symbol("IC"));
  ChooseWeights(draft, draft.Symbol("OC"), 3);
}

void FullyConnected(Draft& draft) {
  draft.SetSymbol("IC", draft.first_sizes().back());
  draft.attributes["keep_num_dims"] = int64_t{draft.generation.order > kT1 && draft.OneIn(2)};
  ChooseWeights(draft, draft.Symbol("OC"), 0);
  if (draft.OneIn(4)) draft.inputs.pop_back();
}

void Pooling(Draft& draft) {
  draft.attributes["padding"] = draft.OneOf("SAME VALID");
  for (const Axis& axis : kAxes) {
    draft.attributes[axis.filter] =
        draft.Between(1, std::min<int64_t>(3, draft.Symbol(axis.input)));
    draft.attributes[axis.stride] = draft.Between(1, 3);
  }
  ChooseActivation(draft);
  draft.outputs[0].quantization = draft.inputs[0].quantization;
}

// Old files have the new shape as an option, and later ones as an operand.
void Reshape(Draft& draft) {
  const Integers sizes = Refactored(draft.first_sizes(), draft);
  draft.outputs[0].quantization = draft.inputs[0].quantization;
  if (draft.OneIn(3)) {
    draft.inputs.pop_back();
    draft.SetList("new_shape", sizes);
  } else {
    draft.inputs[1].type = kI32;
    draft.SetList("shape", sizes);
  }
}

void Softmax(Draft& draft) {
  draft.attributes["beta"] = static_cast<float>(draft.Between(1, 4)) / 2;
  DraftOperand& result = draft.outputs[0];
  if (result.type == kI16) result.quantization = Quantization::PerTensor(1.0F / 32768);
  if (result.type == kI8 || result.type == kU8)
    result.quantization = Quantization::PerTensor(1.0F / 256, result.type == kI8 ? INT8_MIN : 0);
}

void Elementwise(Draft& draft) {
  ChooseActivation(draft);
  // Otherwise scales that happen to be powers of two must also fit each other.
  if (draft.inputs[0].type == kI16 && draft.HasAttribute("pot_scale_int16"))
    draft.attributes["pot_scale_int16"] = int64_t{0};
}

void Quantize(Draft& draft) { ChooseScale(draft.outputs[0], draft); }

const std::map<std::string_view, Recipe> kRecipes{{"ADD", Elementwise},
                                                  {"AVERAGE_POOL_2D", Pooling},
                                                  {"CONV_2D", Convolution},
                                                  {"DEPTHWISE_CONV_2D", Depthwise},
                                                  {"FULLY_CONNECTED", FullyConnected},
                                                  {"MAX_POOL_2D", Pooling},
                                                  {"MUL", Elementwise},
                                                  {"QUANTIZE", Quantize},
                                                  {"RESHAPE", Reshape},
                                                  {"SOFTMAX", Softmax},
                                                  {"SUB", Elementwise}};

}  // namespace

bool CanGenerate(const OperatorChoice& choice, const Generation& generation) {
  // Division has cases of its own.
  if (choice.name == "DIV" ||
      !frozen::SchemaFor(frozen::TfliteSchemas(), generation).operator_number(choice.name))
    return false;
  const DataType type = choice.types.front();
  if (choice.name == "RESHAPE")
    return type == kF32 || type == kI32 || type == kI64 || type == kBool || DividesByScales(type);
  const bool needs_later_option = type == kI16 && (choice.name == "ADD" || choice.name == "SUB");
  return !needs_later_option || generation.order >= kT4;
}

std::optional<Node> ChooseParameters(OperatorDraft& draft) {
  for (std::vector<DraftOperand>* operands : {&draft.inputs, &draft.outputs}) {
    for (DraftOperand& operand : *operands) {
      const bool is_narrow = DividesByScales(operand.type) || operand.type == kI4;
      if (is_narrow && !operand.quantization.is_stated()) ChooseScale(operand, draft);
    }
  }
  const auto recipe = kRecipes.find(draft.name);
  if (recipe != kRecipes.end()) recipe->second(draft);
  return Node{.op = draft.name};
}

}  // namespace tensorvet::tflite
