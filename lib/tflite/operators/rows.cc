// Division, and the operators of the MLPerf Tiny models. See lib/operators/table.h for how to read
// a row. A combination is allowed if one of LiteRT's kernels takes it, and portable if they all do.
#include "lib/operators/table.h"
#include "lib/tflite/operators/rules.h"

namespace tensorvet::tflite {
namespace {

using operators::Row;
using operators::TypeRow;
using Types = std::vector<TypeRow>;

TypeRow NotPortable(std::string_view types) { return {.types = types, .is_portable = false}; }

// clang-format off

std::vector<Row> Rows() {
  constexpr std::string_view kOne = "input:T(S)";
  constexpr std::string_view kTwo = "input1:T input2:T";
  constexpr std::string_view kImage = "output:T[N,OH,OW,OC]";
  // Weights of 8 bits or fewer beside floats are quantized "dynamically".
  const Types convolutions{
    {"f32 f32|i8 f32"}, {"u8 u8 i32"}, {"i8 i8|i4 i32"}, {"i16 i8 i64"},
    NotPortable("f32 u8|f16|narrow|scaled f32"), NotPortable("i16 narrow|i16 i32|i64"), NotPortable("i8 i2 i32"),
    NotPortable("f16 f16 f16")};
  const Types matrices{
    {"f32 f32|i8 f32 f32"}, {"u8 u8 i32 u8"}, {"i8 i8|i4 i32 i8"}, {"i16 i8 i64 i16"},
    NotPortable("f32 u8|f16|narrow|scaled f32 f32"), NotPortable("u8 u8 i32 i16"), NotPortable("i8 i2|scaled i32 i8"),
    NotPortable("i16 narrow|i16 i32|i64 i16"), NotPortable("i8 narrow float float"), NotPortable("f16 f16|narrow|scaled float f16")};
  return {
    {"DIV", kTwo, "output:T", {{"f32|i32|u8|i8|i16"}}, Elementwise},
    {"ADD SUB MUL", kTwo, "output:T", {{"f32|i32|i64|u8|i8|i16"}, NotPortable("f16|u32|complex64")}, Elementwise},
    {"QUANTIZE", kOne, "output:O(S)",
     {{"f32 u8|i8|i16"}, {"u8|i8 u8|i8|i16"}, {"i16 i8|i16|i32"}, NotPortable("float u8|i8|i16|i4|u4"), NotPortable("i32 i8|i16")},
     Quantize, "T O"},
    {"DEQUANTIZE", kOne, "output:O(S)",
     {{"u8|i8|i16|i4|f16 f32"}, NotPortable("u8|i8|i16|i4|i2|u4|f16|fp8_e4m3|fp8_e5m2|scaled float")}, Dequantize, "T O"},
    {"CONV_2D", "input:T[N,IH,IW,IC] weights:W[OC,KH,KW,KC] bias:B?", kImage, convolutions, Convolution, "T W B"},
    {"DEPTHWISE_CONV_2D", "input:T[N,IH,IW,IC] weights:W[1,KH,KW,OC] bias:B?", kImage, convolutions, DepthwiseConvolution, "T W B"},
    {"FULLY_CONNECTED", "input:T weights:W[OC,IC] bias:B?", "output:O", matrices, FullyConnected, "T W B O", "weights_format=DEFAULT"},
    {"FULLY_CONNECTED", "input:u8 weights:u8[OC,IC] bias:i32?", "output:i16 workspace:u8", {}, FullyConnected, "",
     "weights_format=SHUFFLED4x16INT8"},
    {"AVERAGE_POOL_2D MAX_POOL_2D", "input:T[N,IH,IW,OC]", kImage, {{"f32|u8|i8|i16"}, NotPortable("f16")}, Pooling},
    {"RESHAPE", "input:T shape:any?", "output:T", {{"f32|i32|u8|i8|i16|i64|bool|others"}}, Reshape},
    {"SOFTMAX", kOne, "output:O(S)",
     {{"f32 f32"}, {"u8 u8"}, {"i8 i8"}, {"i16 i16"}, NotPortable("u8|i8 i16"), NotPortable("f16 f16")}, Softmax, "T O"},
  };
}

// clang-format on

}  // namespace

operators::OperatorTable OperatorRows() {
  return {.rows = Rows(),
          .type_groups = {{"float", "f16|f32"},
                          {"narrow", "i8|i4|i2"},
                          {"scalable", "narrow|u8|u4"},
                          {"others",
                           "f16|bf16|f64|i2|i4|u4|u16|u32|u64|complex64|complex128|fp8_e4m3|fp8_"
                           "e5m2|string|resource|variant"}}};
}

}  // namespace tensorvet::tflite
