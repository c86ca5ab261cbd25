// A file may use one huge name many times, so each use shows only the start of it.
#pragma once

#include <string>
#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet {

inline constexpr size_t kMaxRepeatedName = 1024;

// A tensor's name where a node refers to it. One that is cut ends in the tensor's id.
std::string ReferenceTo(const StatedGraph& graph, TensorId id);
std::string ShownNodeName(const StatedGraph& graph, const Node& node);

// For each tensor, whether its name is empty or also that of another in its block. Layers, which
// name their tensors in some formats, do not count.
std::vector<bool> AmbiguousNames(const StatedGraph& graph);

}  // namespace tensorvet
