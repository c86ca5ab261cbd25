// Turns stored values into f32, as a division's operands often need first.
#pragma once

#include "tensorvet/stated_graph.h"

namespace tensorvet::eval {

// True for f16, and for an integer of up to 16 bits that has a scale, or one for each index.
bool CanDequantize(const Tensor& tensor);

// `stored` holds the values of `tensor`, whose sizes are now `shape`.
void Dequantize(const Tensor& tensor, const Shape& shape, Bytes stored, float* results);

}  // namespace tensorvet::eval
