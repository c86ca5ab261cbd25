// Single stored values, held as their bits in a uint64_t. For showing and judging values; the
// evaluator uses none of this.
#pragma once

#include <cstdint>
#include <string>

#include "tensorvet/bytes.h"
#include "tensorvet/data_type.h"

namespace tensorvet {

// The floats that have a layout here. Other floats are shown as their bits.
inline bool IsIeeeFloat(DataType type) {
  return type == DataType::kF16 || type == DataType::kBf16 || type == DataType::kF32;
}

struct FloatLayout {
  int fraction_bits;  // Without the implied leading 1.
  int bias;           // Of the exponent.
  uint64_t sign;      // The sign bit, as a mask.

  // The bits of positive infinity.
  uint64_t infinity() const { return static_cast<uint64_t>(2 * bias + 1) << fraction_bits; }
  // The exponent of the smallest normal number.
  int min_exponent() const { return 1 - bias; }
};

// These three take only a type for which IsIeeeFloat() holds.
FloatLayout LayoutOf(DataType type);
// Rounds to nearest, ties to even. Every NaN becomes the positive quiet one.
uint64_t EncodeFloat(DataType type, double value);
// Exact, but for a NaN's payload.
double DecodeFloat(DataType type, uint64_t bits);

// The stored integer, with its sign extended if `type` has one. No scale or offset is applied.
int64_t IntegerOf(DataType type, uint64_t bits);

// Element `index` of a type that takes whole bytes, or 2 or 4 bits. Of a wider one than 64 bits,
// the low ones. The caller checks the bounds.
uint64_t ElementAt(DataType type, Bytes data, size_t index);

// Text that reads back to the same value.
std::string ShowElement(DataType type, uint64_t bits);

// How many steps of the type lie between two values; -0 is one step from 0. Any NaN matches any
// NaN, and is UINT64_MAX from every number. So is an infinity from every other value.
uint64_t Distance(DataType type, uint64_t a, uint64_t b);

}  // namespace tensorvet
