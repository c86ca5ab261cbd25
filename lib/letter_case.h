// Compares names as people type them.
#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace tensorvet {

inline bool SameIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) {
    return x == y || std::tolower(x) == std::tolower(y);
  });
}

}  // namespace tensorvet
