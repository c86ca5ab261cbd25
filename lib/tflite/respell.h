// Other formats give an output a name of its own by an identity. TFLite has no such operator, and
// gives those names in a signature.
#pragma once

#include "tensorvet/stated_graph.h"

namespace tensorvet::tflite {

// Replaces the identities that only rename outputs with a signature, if the names allow one.
void RenameBySignature(StatedGraph& graph);

// The other way round. A signature that says more than RenameBySignature() would stays as it is.
void RenameByIdentities(StatedGraph& graph);

}  // namespace tensorvet::tflite
