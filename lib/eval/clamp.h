// Applies an operator's fused activation to its results.
#pragma once

#include "lib/eval/kernels.h"
#include "tensorvet/format_module.h"

namespace tensorvet::eval {

// `bounds` are real values. The `count` results are those of `kernel`, whose type is f32 or an
// integer of up to 32 bits. A NaN stays one.
void Clamp(const Kernel& kernel, Bounds bounds, void* results, size_t count);

}  // namespace tensorvet::eval
