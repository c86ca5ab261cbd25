// Division, one element at a time, in the plainest arithmetic. It gives the cases their expected
// values, and shares no code with the evaluator. MPFR judges both.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tensorvet/element.h"
#include "tensorvet/stated_graph.h"

namespace tensorvet::oracle {

// Empty where the quotient has no defined value.
std::optional<uint64_t> Divide(const Tensor& a, uint64_t x, const Tensor& b, uint64_t y,
                               const Tensor& result);

// The values that an element may have, as under TOSA's error bounds. An implementation may keep a
// wider type between two operators, so floats need not be values of the tensor's own type.
struct Allowed {
  // The finite values other than zero run from `least` to `most` in magnitude, and have one sign.
  struct Range {
    double least;
    double most;
    bool negative;
  };

  std::optional<Range> range;
  std::vector<double> special;           // Single values, such as zeros, infinities and NaN.
  std::optional<IntegerRange> stored{};  // For an integer, in place of those two.
  bool is_any = false;                   // Too many to follow.

  bool Has(double value) const;
};

struct Element {
  std::optional<uint64_t> bits;
  // The operands of the last operation, to name in a report.
  uint64_t a = 0;
  uint64_t b = 0;
  // Set where other results than `bits` are allowed too.
  std::optional<Allowed> allowed{};

  // 0 if `actual` is allowed. Otherwise its distance, in steps of the type, from the right value.
  uint64_t ErrorOf(DataType type, uint64_t actual) const;
};

struct Array {
  DataType type;
  std::vector<uint32_t> sizes;
  std::vector<Element> elements;
};

// What becomes of an infinite Float16 quotient.
enum class Float16Overflow : uint8_t { kInfinity, kLargestFinite };

// The outputs of a graph whose inputs have static shapes. Both lists are in binding order.
std::vector<Array> Evaluate(const StatedGraph& graph, std::span<const Buffer> inputs,
                            Float16Overflow overflow = Float16Overflow::kInfinity);

bool HasUndefinedElement(const std::vector<Array>& arrays);

// What an implementation must give. Unlike Evaluate(), this leaves no element of a TOSA graph
// defined once one is undefined, since the specification then calls the whole result unpredictable.
std::vector<Array> Demanded(const StatedGraph& graph, std::span<const Buffer> inputs);

}  // namespace tensorvet::oracle
