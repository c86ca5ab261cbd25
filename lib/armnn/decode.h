// Arm NN bytes to the stated view.
#pragma once

#include "tensorvet/read.h"

namespace tensorvet::armnn {

[[nodiscard]] Result<Reading> Decode(const SharedBytes& file);

}  // namespace tensorvet::armnn
