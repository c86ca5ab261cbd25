// Older releases keep the weights of a convolution or a fully connected layer inside it, and order
// depthwise weights as [M,I,H,W]. Later ones feed them in from Constant layers, as [1,H,W,I*M].
#pragma once

#include "tensorvet/stated_graph.h"

namespace tensorvet::armnn {

// Whether `generation` feeds the weights of `node` in. It must be a layer of one of those kinds.
bool TakesWeightsAsInputs(const Node& node, const Generation& generation);

// Puts all weights where `target` has them, and in its order, as far as they can be. A Constant
// layer that only gave weights goes, with its name; one that is made up has no name.
void MoveWeights(StatedGraph& graph, const Generation& target);

// `graph` with its weights as the newest generation has them, if `other` has some in another way.
// Layers share no weights that `other` holds apart. The Constant nodes that this makes up come
// last.
std::optional<StatedGraph> WithWeightsLike(const StatedGraph& graph, const StatedGraph& other);

}  // namespace tensorvet::armnn
