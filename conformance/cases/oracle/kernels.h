// Division in a format that has no specification, and whose runtime has several kernels for it.
// Whatever one of those may give is allowed, and the next operator may take it.
//
// - A float may be flushed to zero if it is subnormal, and an infinite result may be the largest
// float.
// - A quantized result may be any value within one step of the real quotient.
#pragma once

#include "conformance/cases/oracle/oracle.h"

namespace tensorvet::oracle {

struct KernelDivision {
  const Tensor& a;
  const Tensor& b;
  const Tensor& result;
  std::optional<std::pair<double, double>> clamp;  // In real values.

  // `x` and `y` are defined.
  Element operator()(const Element& x, const Element& y) const;
};

// The f32 that the element `x` stands for, which is at `index` of a `tensor` with `sizes`.
Element Dequantized(const Tensor& tensor, const std::vector<uint32_t>& sizes, size_t index,
                    const Element& x);

}  // namespace tensorvet::oracle
