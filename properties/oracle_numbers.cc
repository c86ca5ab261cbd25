// The oracle's arithmetic on single elements.
#include "properties/oracle_numbers.h"

#include <algorithm>
#include <cmath>

namespace tensorvet::oracle {
namespace {

uint64_t BitsOf(DataType type, int64_t value) {
  return static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - FactsOf(type).bits));
}

// Binary64 has over twice the precision, so its result rounds to the correct binary32 one.
double Single(double value) { return static_cast<float>(value); }

double Dequantize(const Tensor& tensor, uint64_t bits) {
  const auto steps =
      static_cast<double>(IntegerOf(*tensor.type, bits) - tensor.quantization.offset());
  return Single(Single(steps) * tensor.quantization.scales()[0]);
}

}  // namespace

std::optional<uint64_t> Divide(const Tensor& a, uint64_t x, const Tensor& b, uint64_t y,
                               const Tensor& result) {
  const DataType type = *result.type;
  if (IsFloat(type)) return EncodeFloat(type, DecodeFloat(type, x) / DecodeFloat(type, y));
  const IntegerRange range = RangeOf(type);
  if (!IsQuantized(type)) {
    if (y == 0 || (IntegerOf(type, x) == range.min && IntegerOf(type, y) == -1))
      return std::nullopt;
    return BitsOf(type, IntegerOf(type, x) / IntegerOf(type, y));
  }
  const double steps =
      Single(Single(Dequantize(a, x) / Dequantize(b, y)) / result.quantization.scales()[0]);
  if (std::isnan(steps)) return std::nullopt;
  const double stored = std::round(steps) + result.quantization.offset();
  return BitsOf(type, static_cast<int64_t>(std::clamp(stored, static_cast<double>(range.min),
                                                      static_cast<double>(range.max))));
}

std::vector<double> WithFlushing(DataType type, uint64_t bits) {
  const double value = DecodeFloat(type, bits);
  if (value == 0 || !(std::fabs(value) < std::ldexp(1, LayoutOf(type).min_exponent())))
    return {value};
  return {value, std::copysign(0.0, value)};
}

void AddWithin(DataType type, double exact, double ulps, std::vector<uint64_t>& allowed) {
  const FloatLayout layout = LayoutOf(type);
  const uint64_t nearest = EncodeFloat(type, exact);
  allowed.push_back(nearest);
  if (exact == 0 || !std::isfinite(exact)) return;
  const uint64_t sign = nearest & layout.sign;
  const double magnitude = std::fabs(exact);
  const double bound = std::ldexp(
      ulps, std::max(std::ilogb(magnitude), layout.min_exponent()) - layout.fraction_bits);
  const uint64_t middle = nearest ^ sign;
  // Just above a power of two, the steps below are half an ulp each.
  for (uint64_t bits = std::max<uint64_t>(middle, 3) - 3;
       bits <= middle + 2 && bits < layout.infinity(); ++bits) {
    if (std::fabs(DecodeFloat(type, bits) - magnitude) <= bound) allowed.push_back(sign | bits);
  }
  if (magnitude + bound > DecodeFloat(type, layout.infinity() - 1))
    allowed.push_back(sign | layout.infinity());
  if (magnitude - bound < std::ldexp(1, layout.min_exponent()))
    allowed.insert(allowed.end(), {0, layout.sign});
}

uint64_t Element::ErrorOf(DataType type, uint64_t actual) const {
  if (!bits || *bits == actual) return 0;
  const bool allowed =
      std::ranges::any_of(also, [&](uint64_t other) { return Distance(type, other, actual) == 0; });
  return allowed ? 0 : Distance(type, *bits, actual);
}

}  // namespace tensorvet::oracle
