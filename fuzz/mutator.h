// Mutates a model as a graph, with parts from the shared generators, and seldom changes its format.
#pragma once

#include <cstdint>

#include "tensorvet/bytes.h"

namespace tensorvet::fuzz {

// The same arguments always give the same bytes. A file that is no valid graph is replaced.
Buffer Mutate(Bytes file, uint32_t seed);

// One file with the graphs of both, if they go together, and otherwise a mutation of `first`.
Buffer CrossOver(Bytes first, Bytes second, uint32_t seed);

}  // namespace tensorvet::fuzz
