// TOSA's error bounds, for the oracle's own use.
#pragma once

#include <vector>

#include "properties/oracle.h"

namespace tensorvet::oracle {

// What an operator may take `bits` for: a subnormal may be flushed to zero.
std::vector<double> WithFlushing(DataType type, uint64_t bits);

// Appends every result that lies within `ulps` of `exact`, as the specification measures it.
void AddWithin(DataType type, double exact, double ulps, std::vector<uint64_t>& allowed);

}  // namespace tensorvet::oracle
