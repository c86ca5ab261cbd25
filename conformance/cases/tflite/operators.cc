#include "conformance/cases/tflite/operators.h"

#include "conformance/cases/graphs.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;
using enum Rule;
using Op = OperatorDamage;

constexpr std::string_view kFloatConvolution = "conv_2d-f32-f32-f32";
constexpr std::string_view kInt8Convolution = "conv_2d-i8-i8-i32";
constexpr std::string_view kFloatMatrix = "fully_connected-default-f32-f32-f32-f32";

// Gives an operator with weights three output channels and a bias, each channel with a scale of its
// own if it is quantized.
void SetThreeChannels(OperatorDraft& draft) {
  const bool is_float = IsFloat(draft.inputs[0].type);
  draft.SetSymbol("OC", 3);
  draft.inputs.resize(2, draft.inputs[1]);
  DraftOperand bias{.pattern = &draft.signature.inputs[2],
                    .type = is_float ? kF32 : kI32,
                    .sizes = Integers{3},
                    .is_constant = true};
  if (!is_float) {
    const float input_scale = draft.inputs[0].quantization.scales()[0];
    draft.inputs[1].quantization = Quantization::PerAxis({0.5F, 0.25F, 2}, 0);
    bias.quantization =
        Quantization::PerAxis({input_scale / 2, input_scale / 4, input_scale * 2}, 0);
  }
  draft.inputs.push_back(bias);
}

}  // namespace

void AddOwnOperatorSubjects(SubjectList& list) {
  AddOperatorSubject(list, kOperatorInt8, "conv_2d-per-axis", std::string(kInt8Convolution),
                     SetThreeChannels, /*seed=*/20);
  AddOperatorSubject(list, kOperatorInt8, "fully_connected-per-axis",
                     "fully_connected-default-i8-i8-i32-i8", SetThreeChannels, /*seed=*/20);
  AddOperatorSubject(list, kOperatorShapes, "conv_2d-in-two-groups", std::string(kFloatConvolution),
                     [](OperatorDraft& draft) {
                       draft.RequireSize(-1, 4);
                       draft.SetSymbol("KC", 2);
                       draft.SetSymbol("OC", 6);
                       draft.inputs[2].sizes = {6};
                     });
  AddOperatorSubject(list, kOperatorShapes, "reshape-with-an-open-size", "reshape-f32",
                     [](OperatorDraft& draft) {
                       draft.inputs.resize(1, draft.inputs[0]);
                       draft.SetList("new_shape", {-1, draft.first_sizes().back()});
                     });
}

void AddOwnOperatorFaults(std::vector<Fault>& faults) {
  const auto zero = [](std::string_view option) {
    return [option](Op& op) { op.Set(option, int64_t{0}); };
  };
  const auto unscaled = [](uint32_t position) {
    return [position](Op& op) { op.Operand(position).quantization = {}; };
  };
  AddOperatorFaults(
      Format::kTflite,
      {{kFloatConvolution, "stride-0", kOperatorAttributes, zero("stride_w")},
       {kFloatConvolution, "dilation-0", kOperatorAttributes, zero("dilation_h_factor")},
       {kFloatConvolution, "short-bias", kOperatorShapes,
        [](Op& op) { op.Grow(op.Operand(2), 0, -1); }, SetThreeChannels},
       {kFloatConvolution, "deep-weights", kOperatorShapes,
        [](Op& op) { op.Grow(op.Operand(1), -1, 7); }},
       {kFloatConvolution, "weights-of-rank-2", kOperatorShapes,
        [](Op& op) { op.Reshape(op.Operand(1), {3, 2}); }, SetThreeChannels},
       {kFloatConvolution, "one-operand", kOperatorOperands,
        [](Op& op) {
          op.DropLastOperand();
          op.DropLastOperand();
        }},
       {kFloatConvolution, "omitted-weights", kOperatorOperands,
        [](Op& op) { op.Operand(1).omitted = true; }},
       {kFloatConvolution, "integer-bias", kOperatorTypes,
        [](Op& op) { op.Retype(op.Operand(2), kI32); }},
       {kInt8Convolution, "weights-without-scales", kOperatorQuantization, unscaled(1)},
       {kInt8Convolution, "weights-with-a-zero-point", kOperatorQuantization,
        [](Op& op) {
          op.Operand(1).quantization =
              Quantization::PerAxis({0.5F, 0.25F, 2}, 0, std::vector{0, 0, 5});
        },
        SetThreeChannels},
       {kInt8Convolution, "bias-with-a-zero-point", kOperatorQuantization,
        [](Op& op) { op.Operand(2).quantization = Quantization::PerTensor(0.5F, 3); }},
       {"depthwise_conv_2d-f32-f32-f32", "two-kernels", kOperatorShapes,
        [](Op& op) { op.Grow(op.Operand(1), 0, 1); }},
       {kFloatMatrix, "long-rows", kOperatorShapes,
        [](Op& op) { op.Reshape(op.Operand(1), {3, 1009}); }, SetThreeChannels},
       {kFloatMatrix, "short-bias", kOperatorShapes, [](Op& op) { op.Grow(op.Operand(2), 0, -1); },
        SetThreeChannels},
       {"average_pool_2d-f32", "stride-0", kOperatorAttributes, zero("stride_h")},
       {"add-f32", "sizes-clash", kOperatorShapes, [](Op& op) { op.Grow(op.Operand(1), -1, 7); }},
       {"add-f32", "mixed-operands", kOperatorTypes,
        [](Op& op) { op.Retype(op.Operand(1), kI32); }},
       {"reshape-f32", "more-elements", kOperatorShapes,
        [](Op& op) { op.Grow(op.Operand(0), 0, 1); }},
       {"softmax-i8-i8", "other-scale", kOperatorQuantization,
        [](Op& op) { op.Result().quantization = Quantization::PerTensor(0.5F); }},
       {"quantize-f32-i8", "without-a-scale", kOperatorQuantization,
        [](Op& op) { op.Result().quantization = {}; }},
       {"dequantize-u8-f32", "without-a-scale", kOperatorQuantization, unscaled(0)}},
      faults);
}

}  // namespace tensorvet::tflite
