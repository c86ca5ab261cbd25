#pragma once

#include "tensorvet/read.h"

namespace tensorvet::tflite {

[[nodiscard]] Result<Reading> Decode(const SharedBytes& file);

}  // namespace tensorvet::tflite
