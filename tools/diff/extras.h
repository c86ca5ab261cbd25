// Compares what two items have of tensorvet/extras.h.
#pragma once

#include "tools/diff/diff.h"

namespace tensorvet::diff {

// Pairs them by their kinds and keys. The places of the differences are left empty.
std::vector<Difference> CompareExtras(const StatedGraph& first, Extras of_first,
                                      const StatedGraph& second, Extras of_second);

}  // namespace tensorvet::diff
