#include "conformance/cases/oracle/kernels.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "tensorvet/element.h"

namespace tensorvet::oracle {
namespace {

using enum DataType;

const Allowed kAnyValue{.range = {}, .special = {}, .is_any = true};

double Clamped(double value, const KernelDivision& division) {
  return division.clamp ? std::clamp(value, division.clamp->first, division.clamp->second) : value;
}

// What a kernel may take `element` for.
std::vector<double> FloatsOf(const Element& element) {
  std::vector<double> values{DecodeFloat(kF32, *element.bits)};
  if (element.allowed) values = element.allowed->special;
  for (const double value : std::vector(values)) {
    if (value != 0 && std::fabs(value) < FLT_MIN) values.push_back(std::copysign(0.0, value));
  }
  return values;
}

Allowed AllowedFloats(const KernelDivision& division, const Element& x, const Element& y) {
  Allowed allowed;
  const auto add = [&](double value) {
    const double clamped = Clamped(value, division);
    if (!allowed.Has(clamped)) allowed.special.push_back(clamped);
    // Processors differ in which zero is the larger.
    if (division.clamp && clamped == 0 && !allowed.Has(-clamped))
      allowed.special.push_back(-clamped);
  };
  for (const double dividend : FloatsOf(x)) {
    for (const double divisor : FloatsOf(y)) {
      const double exact = dividend / divisor;
      // They also differ in what a clamp makes of a NaN.
      if (std::isnan(exact) && division.clamp) return kAnyValue;
      const double rounded = DecodeFloat(kF32, EncodeFloat(kF32, exact));
      add(rounded);
      if (std::isinf(rounded)) add(std::copysign(double{FLT_MAX}, rounded));
      if (std::fabs(exact) < FLT_MIN) add(std::copysign(0.0, exact));
    }
  }
  constexpr size_t kMostFollowed = 16;
  return allowed.special.size() > kMostFollowed ? kAnyValue : allowed;
}

Element FloatQuotient(const KernelDivision& division, const Element& x, const Element& y,
                      Element quotient) {
  const double value = DecodeFloat(kF32, *quotient.bits);
  quotient.bits = EncodeFloat(kF32, Clamped(value, division));
  const auto is_plain = [](double number) {
    return std::fabs(number) > FLT_MIN && std::fabs(number) <= FLT_MAX;
  };
  const bool has_one_answer = !x.allowed && !y.allowed && !division.clamp && is_plain(value) &&
                              is_plain(DecodeFloat(kF32, *x.bits)) &&
                              is_plain(DecodeFloat(kF32, *y.bits));
  if (!has_one_answer) quotient.allowed = AllowedFloats(division, x, y);
  return quotient;
}

// The stored values that `element` may have, less its tensor's offset.
IntegerRange StepsOf(const Tensor& tensor, const Element& element) {
  const int64_t value = IntegerOf(*tensor.type, *element.bits);
  const IntegerRange stored =
      element.allowed ? *element.allowed->stored : IntegerRange{value, value};
  return {stored.min - tensor.quantization.offset(), stored.max - tensor.quantization.offset()};
}

double ScaleOf(const Tensor& tensor) {
  return DividesByScales(*tensor.type) ? tensor.quantization.scales()[0] : 1;
}

// The stored value nearest to `number` within the clamp and the type.
int64_t Saturated(double number, const KernelDivision& division) {
  const Tensor& result = division.result;
  if (division.clamp) {
    const auto stored = [&](double bound) {
      const int32_t offset = DividesByScales(*result.type) ? result.quantization.offset() : 0;
      return std::round(static_cast<float>(bound / ScaleOf(result))) + static_cast<double>(offset);
    };
    number =
        std::fmin(std::fmax(number, stored(division.clamp->first)), stored(division.clamp->second));
  }
  const IntegerRange range = RangeOf(*result.type);
  return static_cast<int64_t>(
      std::fmin(std::fmax(number, static_cast<double>(range.min)), static_cast<double>(range.max)));
}

Allowed AllowedSteps(const KernelDivision& division, const Element& x, const Element& y) {
  const IntegerRange dividends = StepsOf(division.a, x);
  const IntegerRange divisors = StepsOf(division.b, y);
  if (divisors.min <= 0 && divisors.max >= 0) return kAnyValue;
  // Away from a divisor of zero, the quotient is at its extremes in the corners.
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const int64_t dividend : {dividends.min, dividends.max}) {
    for (const int64_t divisor : {divisors.min, divisors.max}) {
      const double real = static_cast<double>(dividend) * ScaleOf(division.a) /
                          (static_cast<double>(divisor) * ScaleOf(division.b));
      const double stored = real / ScaleOf(division.result) + division.result.quantization.offset();
      least = std::min(least, stored);
      most = std::max(most, stored);
    }
  }
  return {.range = {},
          .special = {},
          .stored = {{Saturated(std::ceil(least - 1), division),
                      Saturated(std::floor(most + 1), division)}}};
}

bool IsAny(const Element& element) { return element.allowed && element.allowed->is_any; }

}  // namespace

Element KernelDivision::operator()(const Element& x, const Element& y) const {
  const DataType type = *result.type;
  Element quotient{Divide(a, *x.bits, b, *y.bits, result), *x.bits, *y.bits};
  if (!quotient.bits) return quotient;
  if (type == kF32) {
    quotient = FloatQuotient(*this, x, y, quotient);
  } else {
    const int64_t clamped = Saturated(static_cast<double>(IntegerOf(type, *quotient.bits)), *this);
    quotient.bits = static_cast<uint64_t>(clamped) & (UINT64_MAX >> (64 - FactsOf(type).bits));
  }
  if (IsAny(x) || IsAny(y)) {
    quotient.allowed = kAnyValue;
  } else if (DividesByScales(type)) {
    quotient.allowed = AllowedSteps(*this, x, y);
  }
  return quotient;
}

Element Dequantized(const Tensor& tensor, const std::vector<uint32_t>& sizes, size_t index,
                    const Element& x) {
  if (!x.bits) return {};
  const DataType type = *tensor.type;
  double real = 0;
  if (type == kF16) {
    real = DecodeFloat(type, *x.bits);
  } else {
    const Quantization& quantization = tensor.quantization;
    size_t channel = 0;
    if (const std::optional<uint32_t> axis = quantization.axis()) {
      for (size_t inner = *axis + 1; inner < sizes.size(); ++inner) index /= sizes[inner];
      channel = index % sizes[*axis];
    }
    real = static_cast<double>(IntegerOf(type, *x.bits) - quantization.OffsetAt(channel)) *
           quantization.scales()[channel];
  }
  Element element{EncodeFloat(kF32, real), *x.bits, EncodeFloat(kF32, 1)};
  if (x.allowed) element.allowed = kAnyValue;
  return element;
}

}  // namespace tensorvet::oracle
