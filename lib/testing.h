// Matchers for Result, for this project's tests.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

#include "tensorvet/result.h"
#include "tensorvet/shape.h"

namespace tensorvet {

inline void PrintTo(const Shape& shape, std::ostream* out) { *out << shape.ToString(); }

// The value. An error fails the test, with its message.
template <typename T>
T Ok(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

MATCHER_P2(FailsWith, kind, text, "") {
  if (arg) return false;
  *result_listener << "with kind " << static_cast<int>(arg.error().kind) << ": "
                   << arg.error().message;
  return arg.error().kind == kind && arg.error().message.find(text) != std::string::npos;
}

}  // namespace tensorvet
