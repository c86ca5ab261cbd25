// Writes a checked graph for a chosen generation of its own format. Thread-safe.
#pragma once

#include <string>
#include <vector>

#include "tensorvet/graph.h"

namespace tensorvet {

// Everything in `graph` that `generation` cannot express, one line each.
std::vector<std::string> Losses(const StatedGraph& graph, const Generation& generation);

// The same graph always gives the same bytes. Opaque descriptors are carried over byte for byte.
// Fails with the list of Losses(), if there are any.
[[nodiscard]] Result<SharedBytes> Write(const Graph& graph, const Generation& generation);

// Fails unless every tensor and connection of `graph` can be read.
[[nodiscard]] Status RequireWhole(const StatedGraph& graph);

// Like Write(), for a graph that may break rules, as long as its tensors and connections can be
// read. The file breaks those rules too, unless they concern only the spelling of the old one.
[[nodiscard]] Result<SharedBytes> WriteAsStated(const StatedGraph& graph,
                                                const Generation& generation);

}  // namespace tensorvet
