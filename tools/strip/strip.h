// Takes out of a model what its owner may not share, and keeps its structure.
#pragma once

#include <string>
#include <vector>

#include "tensorvet/read.h"

namespace tensorvet {

// `graph` with harmless weights, numbers for names, and no descriptions. Any opaque parts stay.
// Every tensor and connection must be readable.
StatedGraph Stripped(const StatedGraph& graph, const Generation& generation);

// A new file without the weights, names and descriptions of `original`. It breaks exactly the
// required rules that `original` breaks. Fails if a part that nobody can look into has to stay.
[[nodiscard]] Result<Reading> Strip(const Reading& original);

// What the file of `reading` holds besides its operators, attributes, types and shapes: a line for
// each kind of thing, with some examples below it. Safe to print.
std::vector<std::string> WhatIsLeft(const Reading& reading);

}  // namespace tensorvet
