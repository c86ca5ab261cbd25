#include "tensorvet/shape.h"

#include <algorithm>

namespace tensorvet {

bool Shape::is_static() const {
  return ranked_ && std::ranges::all_of(dims(), [](Dim dim) { return dim.has_value(); });
}

uint64_t Shape::KnownElements() const {
  uint64_t count = 1;
  for (const Dim dim : dims()) {
    if (__builtin_mul_overflow(count, dim.value_or(1), &count)) count = UINT64_MAX;
  }
  return count;
}

bool Shape::CompatibleWith(const Shape& other) const {
  return !ranked_ || !other.ranked_ ||
         std::ranges::equal(dims(), other.dims(), [](Dim a, Dim b) { return !a || !b || a == b; });
}

std::string Shape::ToString() const {
  if (!ranked_) return "unranked";
  std::string text = "[";
  for (const Dim dim : dims()) {
    if (text.size() > 1) text += ',';
    text += dim ? std::to_string(*dim) : "?";
  }
  return text + "]";
}

bool Shape::operator==(const Shape& other) const {
  return ranked_ == other.ranked_ && std::ranges::equal(dims(), other.dims());
}

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  if (!a.ranked() || !b.ranked()) return Shape::Unranked();
  const size_t rank = std::max(a.rank(), b.rank());
  const auto padded = [rank](const Shape& shape, size_t axis) {
    return axis + shape.rank() < rank ? Dim(1) : shape[axis + shape.rank() - rank];
  };
  bool clash = false;
  Shape result(rank, [&](size_t axis) {
    const Dim x = padded(a, axis);
    const Dim y = padded(b, axis);
    if (x == 1U) return y;
    if (y == 1U || !y) return x;
    clash = clash || (x && x != y);
    return y;
  });
  if (clash) return std::nullopt;
  return result;
}

}  // namespace tensorvet
