#include "lib/tosa/stored_data.h"

#include <cmath>

namespace tensorvet::tosa {
namespace {

constexpr size_t kWideFloat = 4;
constexpr size_t kNarrowShape = 6;

void Append(Buffer& buffer, uint64_t value, size_t width) {
  for (size_t i = 0; i < width; ++i) buffer.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

std::optional<uint8_t> ExactFp8(DataType type, float value) {
  const bool e4m3 = type == DataType::kFp8E4M3;
  const int fraction_bits = e4m3 ? 3 : 2;
  const int min_exponent = e4m3 ? -6 : -14;
  const int sign = std::signbit(value) ? 0x80 : 0;
  const float magnitude = std::fabs(value);
  if (std::isnan(value)) return static_cast<uint8_t>(sign | 0x7f);
  if (std::isinf(value) && !e4m3) return static_cast<uint8_t>(sign | 0x7c);
  if (magnitude > (e4m3 ? 448.0F : 57344.0F)) return std::nullopt;
  const int exponent = std::max(std::ilogb(magnitude), min_exponent);
  const float significand = std::ldexp(magnitude, fraction_bits - exponent);
  if (significand != std::floor(significand)) return std::nullopt;
  return static_cast<uint8_t>(
      sign | (((exponent - min_exponent) << fraction_bits) + static_cast<int>(significand)));
}

int64_t SignExtend48(uint64_t value) { return static_cast<int64_t>(value << 16) >> 16; }

}  // namespace

std::optional<size_t> OldWidth(DataType type, const Generation& generation) {
  using enum DataType;
  if (type == kShape && generation.Has(Feature::kNarrowShapeValues)) return kNarrowShape;
  if ((type == kBf16 || type == kFp8E4M3 || type == kFp8E5M2) &&
      generation.Has(Feature::kWideFloats)) {
    return kWideFloat;
  }
  return std::nullopt;
}

std::optional<Buffer> FromOldWidth(DataType type, Bytes stored) {
  const size_t width = type == DataType::kShape ? kNarrowShape : kWideFloat;
  Buffer data;
  for (size_t at = 0; at < stored.size(); at += width) {
    uint64_t value = 0;
    std::memcpy(&value, &stored[at], width);
    if (type == DataType::kShape) {
      Append(data, static_cast<uint64_t>(SignExtend48(value)), 8);
    } else if (type == DataType::kBf16) {
      if ((value & 0xffff) != 0) return std::nullopt;
      Append(data, value >> 16, 2);
    } else {
      const auto bits = ExactFp8(type, std::bit_cast<float>(static_cast<uint32_t>(value)));
      if (!bits) return std::nullopt;
      data.push_back(*bits);
    }
  }
  return data;
}

std::optional<Buffer> ToOldWidth(DataType type, Bytes data) {
  Buffer stored;
  if (type == DataType::kBf16) {
    for (size_t i = 0; i < data.size() / 2; ++i)
      Append(stored, uint64_t{LoadAt<uint16_t>(data, i)} << 16, kWideFloat);
    return stored;
  }
  for (size_t i = 0; i < data.size() / 8; ++i) {
    const auto value = LoadAt<uint64_t>(data, i);
    if (SignExtend48(value) != static_cast<int64_t>(value)) return std::nullopt;
    Append(stored, value, kNarrowShape);
  }
  return stored;
}

}  // namespace tensorvet::tosa
