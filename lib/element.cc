#include "tensorvet/element.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tensorvet {
namespace {

constexpr int kDoubleFractionBits = 52;
constexpr int kDoubleBias = 1023;

// `exponent` is that of a normal double.
double TwoTo(int exponent) {
  const int biased = exponent + kDoubleBias;
  return std::bit_cast<double>(static_cast<uint64_t>(biased) << kDoubleFractionBits);
}

// Of a magnitude, but never below the smallest normal number's.
int ExponentOf(const FloatLayout& layout, double magnitude) {
  const auto biased = static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> kDoubleFractionBits);
  return std::max(biased - kDoubleBias, layout.min_exponent());
}

// Numbers the stored values consecutively, in the order of what they stand for.
uint64_t OrdinalOf(DataType type, uint64_t bits) {
  if (!IsIeeeFloat(type)) {
    // Flipping the top bit turns signed order into unsigned order.
    constexpr uint64_t kTopBit = uint64_t{1} << 63;
    return static_cast<uint64_t>(IntegerOf(type, bits)) ^ kTopBit;
  }
  // Positive values count up from `sign`, and negative ones down from just below it.
  const uint64_t sign = LayoutOf(type).sign;
  if ((bits & sign) == 0) return sign + bits;
  const uint64_t magnitude = bits ^ sign;
  return sign - 1 - magnitude;
}

bool IsNan(DataType type, uint64_t bits) {
  return IsIeeeFloat(type) && std::isnan(DecodeFloat(type, bits));
}

}  // namespace

FloatLayout LayoutOf(DataType type) {
  if (type == DataType::kF16) return {.fraction_bits = 10, .bias = 15, .sign = 0x8000};
  if (type == DataType::kBf16) return {.fraction_bits = 7, .bias = 127, .sign = 0x8000};
  return {.fraction_bits = 23, .bias = 127, .sign = 0x80000000};
}

int64_t IntegerOf(DataType type, uint64_t bits) {
  const TypeFacts& facts = FactsOf(type);
  if (!facts.is_signed) return static_cast<int64_t>(bits);
  // Shifting the sign bit to the top and back extends it.
  const int spare = 64 - facts.bits;
  return static_cast<int64_t>(bits << spare) >> spare;
}

uint64_t EncodeFloat(DataType type, double value) {
  const FloatLayout layout = LayoutOf(type);
  const uint64_t quiet_bit = uint64_t{1} << (layout.fraction_bits - 1);
  if (std::isnan(value)) return layout.infinity() | quiet_bit;
  const uint64_t sign = std::signbit(value) ? layout.sign : 0;
  const double magnitude = std::fabs(value);
  const int exponent = ExponentOf(layout, magnitude);
  if (exponent > layout.bias) return sign | layout.infinity();
  const double steps = magnitude * TwoTo(layout.fraction_bits - exponent);
  const auto significand = static_cast<uint64_t>(std::llrint(steps));
  // `binade` is one less than a normal number's exponent field. Adding the significand carries its
  // leading 1 into that field, which also suits subnormals and rounding up to the next exponent.
  const auto binade = static_cast<uint64_t>(exponent - layout.min_exponent());
  return sign | ((binade << layout.fraction_bits) + significand);
}

double DecodeFloat(DataType type, uint64_t bits) {
  const FloatLayout layout = LayoutOf(type);
  const uint64_t magnitude = bits & (layout.sign - 1);
  // Taking away one less than the exponent field leaves a normal number its leading 1.
  const uint64_t binade = std::max<uint64_t>(magnitude >> layout.fraction_bits, 1) - 1;
  const uint64_t significand = magnitude - (binade << layout.fraction_bits);
  const int exponent = static_cast<int>(binade) + layout.min_exponent();
  double value = static_cast<double>(significand) * TwoTo(exponent - layout.fraction_bits);
  if (magnitude == layout.infinity()) value = INFINITY;
  if (magnitude > layout.infinity()) value = NAN;
  if ((bits & layout.sign) != 0) value = -value;
  return value;
}

uint64_t ElementAt(DataType type, Bytes data, size_t index) {
  const size_t type_bits = FactsOf(type).bits;
  if (type_bits < 8) {
    const size_t at = index * type_bits;
    return (data[at / 8] >> (at % 8)) & ((1U << type_bits) - 1);
  }
  const size_t width = type_bits / 8;
  uint64_t bits = 0;
  for (size_t byte = 0; byte < std::min(width, sizeof(bits)); ++byte) {
    bits |= uint64_t{data[index * width + byte]} << (8 * byte);
  }
  return bits;
}

std::string ShowElement(DataType type, uint64_t bits) {
  if (type == DataType::kF64) return fmt::format("{}", std::bit_cast<double>(bits));
  if (!FactsOf(type).is_signed) return std::to_string(bits);
  if (!IsIeeeFloat(type)) return std::to_string(IntegerOf(type, bits));
  return fmt::format("{}", static_cast<float>(DecodeFloat(type, bits)));
}

uint64_t Distance(DataType type, uint64_t a, uint64_t b) {
  if (IsNan(type, a) && IsNan(type, b)) return 0;
  if (IsNan(type, a) || IsNan(type, b)) return UINT64_MAX;
  // No number of steps leads from a finite value to an infinity.
  const bool has_infinity =
      IsFloat(type) && (std::isinf(DecodeFloat(type, a)) || std::isinf(DecodeFloat(type, b)));
  if (has_infinity && a != b) return UINT64_MAX;
  const uint64_t first = OrdinalOf(type, a);
  const uint64_t second = OrdinalOf(type, b);
  return std::max(first, second) - std::min(first, second);
}

}  // namespace tensorvet
