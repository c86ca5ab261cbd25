#pragma once

#include "tensorvet/format_module.h"

namespace tensorvet::tflite {

// A tensor of rank 1 has only one axis for its scales. This sets that in place, so that all other
// bytes of the file stay as they are.
Mended Mend(const Reading& reading);

}  // namespace tensorvet::tflite
