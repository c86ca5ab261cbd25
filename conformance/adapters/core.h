// This project's own core, as an implementation under test.
#pragma once

#include "tensorvet/adapter.h"
#include "tensorvet/generation.h"

namespace tensorvet {

// Claims both formats in full, or `only` that generation and the older ones that it should read.
kit::Adapter CoreAdapter(const Generation* only = nullptr);

}  // namespace tensorvet
