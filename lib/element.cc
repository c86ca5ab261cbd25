#include "tensorvet/element.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tensorvet {
namespace {

double TwoTo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// Of a magnitude, but never below the smallest normal number's.
int ExponentOf(const FloatLayout& layout, double magnitude) {
  return std::max(static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023,
                  layout.min_exponent());
}

// Stored values in the order of what they stand for.
uint64_t Rank(DataType type, uint64_t bits) {
  if (!IsIeeeFloat(type))
    return static_cast<uint64_t>(IntegerOf(type, bits)) ^ uint64_t { 1 } << 63;
  const uint64_t sign = LayoutOf(type).sign;
  return (bits & sign) != 0 ? sign - 1 - (bits ^ sign) : sign + bits;
}

}  // namespace

FloatLayout LayoutOf(DataType type) {
  if (type == DataType::kF16) return {10, 15, 0x8000};
  if (type == DataType::kBf16) return {7, 127, 0x8000};
  return {23, 127, 0x80000000};
}

int64_t IntegerOf(DataType type, uint64_t bits) {
  const int spare = 64 - FactsOf(type).bits;
  return FactsOf(type).is_signed ? static_cast<int64_t>(bits << spare) >> spare
                                 : static_cast<int64_t>(bits);
}

uint64_t EncodeFloat(DataType type, double value) {
  const FloatLayout layout = LayoutOf(type);
  if (std::isnan(value)) return layout.infinity() | uint64_t{1} << (layout.fraction_bits - 1);
  const uint64_t sign = std::signbit(value) ? layout.sign : 0;
  const double magnitude = std::fabs(value);
  const int exponent = ExponentOf(layout, magnitude);
  if (exponent > layout.bias) return sign | layout.infinity();
  const auto significand =
      static_cast<uint64_t>(std::llrint(magnitude * TwoTo(layout.fraction_bits - exponent)));
  return sign | ((static_cast<uint64_t>(exponent - layout.min_exponent()) << layout.fraction_bits) +
                 significand);
}

double DecodeFloat(DataType type, uint64_t bits) {
  const FloatLayout layout = LayoutOf(type);
  const uint64_t magnitude = bits & (layout.sign - 1);
  const uint64_t binade = std::max<uint64_t>(magnitude >> layout.fraction_bits, 1) - 1;
  double value = static_cast<double>(magnitude - (binade << layout.fraction_bits)) *
                 TwoTo(static_cast<int>(binade) + layout.min_exponent() - layout.fraction_bits);
  if (magnitude >= layout.infinity()) value = magnitude == layout.infinity() ? INFINITY : NAN;
  return (bits & layout.sign) != 0 ? -value : value;
}

uint64_t ElementAt(DataType type, Bytes data, size_t index) {
  const size_t width = FactsOf(type).bits / 8U;
  uint64_t bits = 0;
  for (size_t byte = 0; byte < width; ++byte)
    bits |= uint64_t{data[index * width + byte]} << 8 * byte;
  return bits;
}

std::string ShowElement(DataType type, uint64_t bits) {
  if (!IsIeeeFloat(type)) return std::to_string(IntegerOf(type, bits));
  return fmt::format("{}", static_cast<float>(DecodeFloat(type, bits)));
}

uint64_t Distance(DataType type, uint64_t a, uint64_t b) {
  const auto is_nan = [type](uint64_t bits) {
    return IsIeeeFloat(type) && std::isnan(DecodeFloat(type, bits));
  };
  if (is_nan(a) || is_nan(b)) return is_nan(a) && is_nan(b) ? 0 : UINT64_MAX;
  return std::max(Rank(type, a), Rank(type, b)) - std::min(Rank(type, a), Rank(type, b));
}

}  // namespace tensorvet
