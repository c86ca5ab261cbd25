#include "lib/operators/size.h"

#include <fmt/format.h>

#include "tensorvet/wording.h"

namespace tensorvet::operators {
namespace {

Size Saturated(bool is_negative) { return is_negative ? INT64_MIN : INT64_MAX; }

}  // namespace

std::string Size::ToString() const { return known() ? std::to_string(*value_) : "?"; }

Size operator+(Size a, Size b) {
  if (!a.known() || !b.known()) return {};
  int64_t sum = 0;
  if (__builtin_add_overflow(*a, *b, &sum)) return Saturated(*a < 0);
  return sum;
}

Size operator-(Size a, Size b) {
  if (!a.known() || !b.known()) return {};
  int64_t difference = 0;
  if (__builtin_sub_overflow(*a, *b, &difference)) return Saturated(*a < 0);
  return difference;
}

Size operator*(Size a, Size b) {
  if (!a.known() || !b.known()) return {};
  int64_t product = 0;
  if (__builtin_mul_overflow(*a, *b, &product)) return Saturated((*a < 0) != (*b < 0));
  return product;
}

Size operator/(Size a, Size b) {
  if (!a.known() || !(b > 0)) return {};
  const bool was_rounded_up = *a % *b < 0;
  return *a / *b - (was_rounded_up ? 1 : 0);
}

Size operator%(Size a, Size b) {
  if (!a.known() || !(b > 0)) return {};
  const int64_t remainder = *a % *b;
  return remainder < 0 ? remainder + *b : remainder;
}

Sizes SizesOf(const Shape& shape) { return {shape.dims().begin(), shape.dims().end()}; }

Size Product(const Sizes& sizes) {
  Size product = 1;
  for (const Size size : sizes) product = product * size;
  return product;
}

Size ElementsOf(const Shape& shape) {
  if (!shape.ranked()) return {};
  Size product = 1;
  for (const Dim dim : shape.dims()) product = product * dim;
  return product;
}

std::string Counted(Size count, std::string_view noun) { return tensorvet::Counted(*count, noun); }

std::string Show(std::span<const Size> sizes) { return fmt::format("[{}]", fmt::join(sizes, ",")); }

}  // namespace tensorvet::operators
