// Arithmetic on sizes that may be unknown, and that a hostile file may make huge.
#pragma once

#include <fmt/core.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tensorvet/shape.h"

namespace tensorvet::operators {

// An integer, or unknown. A result is unknown if an operand is, and saturates instead of wrapping.
// A comparison is true only if it is known to be, so a rule that is written as "a fault if a < b"
// passes over what it cannot know.
class Size {
 public:
  Size() = default;
  // NOLINTBEGIN(google-explicit-constructor): rules mix sizes with plain numbers.
  template <std::integral Integer>
  Size(Integer value) : value_(static_cast<int64_t>(value)) {}
  Size(Dim dim) : value_(dim) {}
  // NOLINTEND(google-explicit-constructor)

  bool known() const { return value_.has_value(); }
  // It must be known.
  int64_t operator*() const { return *value_; }
  // "?" if it is unknown.
  std::string ToString() const;

  friend Size operator+(Size a, Size b);
  friend Size operator-(Size a, Size b);
  friend Size operator*(Size a, Size b);
  // These round down, and are unknown unless `b` is positive.
  friend Size operator/(Size a, Size b);
  friend Size operator%(Size a, Size b);

  friend bool operator<(Size a, Size b) { return a.known() && b.known() && *a < *b; }
  friend bool operator>(Size a, Size b) { return b < a; }
  friend bool operator>=(Size a, Size b) { return a.known() && b.known() && *a >= *b; }
  friend bool operator<=(Size a, Size b) { return b >= a; }

 private:
  std::optional<int64_t> value_;
};

inline bool Differ(Size a, Size b) { return a < b || b < a; }
inline bool Equal(Size a, Size b) { return a >= b && b >= a; }

using Sizes = std::vector<Size>;

// Empty for an unranked shape, as for a scalar.
Sizes SizesOf(const Shape& shape);
Size Product(const Sizes& sizes);
// Unknown unless the shape is static.
Size ElementsOf(const Shape& shape);
// "[1,?,3]".
std::string Show(std::span<const Size> sizes);
// "1 value", "3 values". `count` must be known.
std::string Counted(Size count, std::string_view noun);

}  // namespace tensorvet::operators

template <>
struct fmt::formatter<tensorvet::operators::Size> : formatter<string_view> {
  // NOLINTNEXTLINE(readability-identifier-naming): fmt's own name.
  auto format(const tensorvet::operators::Size& size, format_context& context) const {
    return formatter<string_view>::format(size.ToString(), context);
  }
};
