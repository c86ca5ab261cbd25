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

struct Element {
  std::optional<uint64_t> bits;
  // The operands of the last operation, to name in a report.
  uint64_t a = 0;
  uint64_t b = 0;
  // The other results that TOSA's error bounds allow.
  std::vector<uint64_t> also{};

  // 0 if `actual` is allowed. Otherwise its distance, in steps of the type, from the right value.
  uint64_t ErrorOf(DataType type, uint64_t actual) const;
};

struct Array {
  DataType type;
  std::vector<uint32_t> sizes;
  std::vector<Element> elements;
};

// The outputs of a graph whose inputs have static shapes. Both lists are in binding order.
std::vector<Array> Evaluate(const StatedGraph& graph, std::span<const Buffer> inputs);

}  // namespace tensorvet::oracle
