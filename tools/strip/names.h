// Takes out of a graph the text that its makers wrote: names and descriptions.
#pragma once

#include "tensorvet/stated_graph.h"

namespace tensorvet::strip {

// Whether some name is more than a number, such as "n17", or than "main".
bool HasNames(StatedGraph graph);
// Equal names get the same number, so whatever refers to a name still finds it.
StatedGraph WithNumbersForNames(StatedGraph graph);

// Descriptions are what a model runs without: source locations, metadata and archives.
bool HasDescriptions(const StatedGraph& graph);
StatedGraph WithoutDescriptions(StatedGraph graph);

}  // namespace tensorvet::strip
