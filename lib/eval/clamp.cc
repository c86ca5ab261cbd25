#include "lib/eval/clamp.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace tensorvet::eval {
namespace {

template <typename T>
void ClampEach(void* results, size_t count, T least, T most) {
  for (T& value : std::span(static_cast<T*>(results), count)) {
    value = std::min(std::max(value, least), most);
  }
}

template <typename T>
void ClampIntegers(Scale scale, Bounds bounds, void* results, size_t count) {
  using Limits = std::numeric_limits<T>;
  const auto stored = [scale](float bound) {
    const double steps = std::round(bound / scale.scale);
    // Unlike std::clamp(), these give a number even where a scale of 0 has made a NaN.
    return static_cast<T>(std::fmin(std::fmax(steps + scale.offset, Limits::min()), Limits::max()));
  };
  ClampEach(results, count, stored(bounds.least), stored(bounds.most));
}

}  // namespace

void Clamp(const Kernel& kernel, Bounds bounds, void* results, size_t count) {
  switch (StorageOf(kernel.type)) {
    case DataType::kU8:
      return ClampIntegers<uint8_t>(kernel.result, bounds, results, count);
    case DataType::kI8:
      return ClampIntegers<int8_t>(kernel.result, bounds, results, count);
    case DataType::kI16:
      return ClampIntegers<int16_t>(kernel.result, bounds, results, count);
    case DataType::kI32:
      return ClampIntegers<int32_t>(Scale(), bounds, results, count);
    default:
      return ClampEach(results, count, bounds.least, bounds.most);
  }
}

}  // namespace tensorvet::eval
