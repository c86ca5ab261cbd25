// TFLite's generations. T1 to T7 are our own labels: every file says version 3, and each change has
// only appended to the schema.
#pragma once

#include "lib/generation_table.h"

namespace tensorvet::tflite {

// Operator codes have a second, wider field.
inline constexpr Feature kWideCodes = OwnFeature(0);
// Constants may follow the FlatBuffer.
inline constexpr Feature kOutsideData = OwnFeature(1);

constexpr auto MakeGenerations() {
  using enum DataType;
  using enum Feature;
  // clang-format off
  return GenerationTable(Format::kTflite, {
      {.name = "T1", .family = "TFL3", .gains = {kQuantization, kScalar, kUnequalRanks, kRegions},
       .gains_types = {kF32, kF16, kI32, kU8, kI64, kString}, .starts_to_divide = {kF32, kI32, kU8}},
      {.name = "T2", .gains = {kPerAxis, kVariable}, .gains_types = {kBool, kI16, kComplex64, kI8},
       .starts_to_divide = {kI8}},
      {.name = "T3", .gains = {kUnknownSize}, .gains_types = {kF64}},
      {.name = "T4", .gains = {kWideCodes}, .gains_types = {kComplex128, kU64, kResource, kVariant, kU32, kU16}},
      {.name = "T5", .gains = {kUnranked}, .gains_types = {kI4}},
      {.name = "T6", .gains = {kOutsideData, kBlockScales}, .gains_types = {kBf16}, .starts_to_divide = {kI16}},
      {.name = "T7", .gains_types = {kI2, kU4, kFp8E4M3, kFp8E5M2}},
  });
  // clang-format on
}

inline constexpr auto kGenerations = MakeGenerations();

inline constexpr Order kT1 = OrderOf(kGenerations, "T1");
inline constexpr Order kT2 = OrderOf(kGenerations, "T2");
inline constexpr Order kT3 = OrderOf(kGenerations, "T3");
inline constexpr Order kT4 = OrderOf(kGenerations, "T4");
inline constexpr Order kT5 = OrderOf(kGenerations, "T5");
inline constexpr Order kT6 = OrderOf(kGenerations, "T6");
inline constexpr Order kT7 = OrderOf(kGenerations, "T7");

// The format sets no limit. Kernels stop at 8 or below.
inline constexpr size_t kMaxRank = 64;

}  // namespace tensorvet::tflite
