// The oracle's arithmetic on single elements.
#include "conformance/cases/oracle/numbers.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace tensorvet::oracle {
namespace {

// `value` in two's complement, cut to the width of `type`.
uint64_t BitsOf(DataType type, int64_t value) {
  return static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - FactsOf(type).bits));
}

// Binary64 has over twice the precision, so its result rounds to the correct binary32 one.
double ToBinary32(double value) { return static_cast<float>(value); }

double Dequantize(const Tensor& tensor, uint64_t bits) {
  const auto steps =
      static_cast<double>(IntegerOf(*tensor.type, bits) - tensor.quantization.offset());
  return ToBinary32(ToBinary32(steps) * tensor.quantization.scales()[0]);
}

// Tells the two zeros apart, and takes all NaNs for one.
bool IsSame(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  return a == b && std::signbit(a) == std::signbit(b);
}

void AddSpecial(double value, Allowed& allowed) {
  if (!allowed.Has(value)) allowed.special.push_back(value);
}

double SmallestNormal(DataType type) { return std::ldexp(1, LayoutOf(type).min_exponent()); }

// What an operator may give whose exact result lies in `exact`, if it is off by `ulps` at most.
Allowed Within(DataType type, const Allowed::Range& exact, double ulps) {
  const FloatLayout layout = LayoutOf(type);
  // An ulp is taken at the top of the range, where it is widest.
  const int exponent = std::max(std::ilogb(std::min(exact.most, DBL_MAX)), layout.min_exponent());
  const double bound = std::ldexp(ulps, exponent - layout.fraction_bits);
  Allowed allowed;
  // A range never reaches zero, which is a special value.
  allowed.range = {std::max(exact.least - bound, DBL_MIN), exact.most + bound, exact.negative};
  const double largest_finite = DecodeFloat(type, layout.infinity() - 1);
  if (allowed.range->most > largest_finite) {
    AddSpecial(exact.negative ? -HUGE_VAL : HUGE_VAL, allowed);
  }
  // A subnormal result may be flushed to zero.
  if (allowed.range->least < SmallestNormal(type)) {
    AddSpecial(0.0, allowed);
    AddSpecial(-0.0, allowed);
  }
  return allowed;
}

// The special values, and one that stands for all the others.
std::vector<double> Representatives(const Allowed& allowed) {
  std::vector<double> values = allowed.special;
  if (allowed.range) values.push_back(allowed.range->negative ? -1 : 1);
  return values;
}

}  // namespace

std::optional<uint64_t> Divide(const Tensor& a, uint64_t x, const Tensor& b, uint64_t y,
                               const Tensor& result) {
  const DataType type = *result.type;
  if (IsFloat(type)) return EncodeFloat(type, DecodeFloat(type, x) / DecodeFloat(type, y));
  const IntegerRange range = RangeOf(type);
  if (!DividesByScales(type)) {
    const int64_t dividend = IntegerOf(type, x);
    const int64_t divisor = IntegerOf(type, y);
    const bool overflows = dividend == range.min && divisor == -1;
    if (y == 0 || overflows) return std::nullopt;
    return BitsOf(type, dividend / divisor);
  }
  // The runtimes of a format with storage types refuse a divisor of zero.
  if (!IsQuantized(type) && IntegerOf(type, y) == b.quantization.offset()) return std::nullopt;
  const double quotient = ToBinary32(Dequantize(a, x) / Dequantize(b, y));
  const double steps = ToBinary32(quotient / result.quantization.scales()[0]);
  if (std::isnan(steps)) return std::nullopt;
  const double stored = std::round(steps) + result.quantization.offset();
  const double saturated =
      std::clamp(stored, static_cast<double>(range.min), static_cast<double>(range.max));
  return BitsOf(type, static_cast<int64_t>(saturated));
}

bool Allowed::Has(double value) const {
  for (const double each : special) {
    if (IsSame(each, value)) return true;
  }
  if (!std::isfinite(value) || value == 0) return false;
  const double magnitude = std::fabs(value);
  return range && range->negative == (value < 0) && magnitude >= range->least &&
         magnitude <= range->most;
}

Allowed AllowedInput(DataType type, uint64_t bits) {
  const double value = DecodeFloat(type, bits);
  if (!std::isfinite(value) || value == 0) return {std::nullopt, {value}};
  const double magnitude = std::fabs(value);
  Allowed allowed{Allowed::Range{magnitude, magnitude, value < 0}, {}};
  if (magnitude < SmallestNormal(type)) AddSpecial(std::copysign(0.0, value), allowed);
  return allowed;
}

Allowed AllowedReciprocal(DataType type, const Allowed& x) {
  Allowed allowed;
  if (x.range) {
    const Allowed::Range exact{1 / x.range->most, 1 / x.range->least, x.range->negative};
    allowed = Within(type, exact, /*ulps=*/1);
  }
  for (const double value : x.special) AddSpecial(1 / value, allowed);
  return allowed;
}

Allowed AllowedProduct(DataType type, const Allowed& x, const Allowed& y) {
  // The 1.1 draft widens MUL's bound for bf16.
  const double ulps = type == DataType::kBf16 ? 1 : 0.5;
  Allowed allowed;
  if (x.range && y.range) {
    const Allowed::Range exact{x.range->least * y.range->least, x.range->most * y.range->most,
                               x.range->negative != y.range->negative};
    allowed = Within(type, exact, ulps);
  }
  // A product with a zero, an infinity or a NaN depends only on the other operand's sign.
  for (const double a : Representatives(x)) {
    for (const double b : Representatives(y)) {
      if (!std::isnormal(a * b)) AddSpecial(a * b, allowed);
    }
  }
  return allowed;
}

uint64_t Element::ErrorOf(DataType type, uint64_t actual) const {
  if (!bits || *bits == actual) return 0;
  if (allowed && allowed->is_any) return 0;
  if (allowed && allowed->stored) {
    const int64_t number = IntegerOf(type, actual);
    if (number >= allowed->stored->min && number <= allowed->stored->max) return 0;
  } else if (allowed && allowed->Has(DecodeFloat(type, actual))) {
    return 0;
  }
  return Distance(type, *bits, actual);
}

}  // namespace tensorvet::oracle
