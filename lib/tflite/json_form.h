// JSON has no place after the FlatBuffer. So data moves inside, and an archive travels as an entry
// of metadata, which flatc takes too.
#pragma once

#include "tensorvet/read.h"

namespace tensorvet::tflite {

[[nodiscard]] Result<SharedBytes> ToJsonForm(const SharedBytes& file);

// The reading of a compiled JSON model, with any archive back at the file's end.
[[nodiscard]] Result<Reading> FromJsonForm(const SharedBytes& buffer);

}  // namespace tensorvet::tflite
