// Writes a changed copy of a model that need not be valid.
#pragma once

#include "tensorvet/read.h"

namespace tensorvet {

// `graph` as a file of the generation of `like`. Fails if it cannot be written, or if it does not
// break exactly the required rules that `like` breaks, those on operators included.
[[nodiscard]] Result<Reading> WrittenLike(const StatedGraph& graph, const Reading& like);

}  // namespace tensorvet
