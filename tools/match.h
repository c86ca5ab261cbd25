// Pairs the nodes of two graphs, also where names are empty, repeated or changed.
#pragma once

#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet {

// For each node of `a`, its partner in `b`, or kNoId. Takes linear time.
std::vector<NodeId> MatchNodes(const StatedGraph& a, const StatedGraph& b);

}  // namespace tensorvet
