// The parts of Check(). Each passes over what a codec could not read, since the codec has reported
// that.
#pragma once

#include "lib/findings.h"
#include "tensorvet/format.h"

namespace tensorvet {

// The rules that concern one tensor.
void CheckTensors(const StatedGraph& graph, Findings& findings);
// The rules on slots, connections and bindings. Calls CheckArithmetic().
void CheckStructure(const StatedGraph& graph, Findings& findings);
// The rules on the types and shapes of a node that is not opaque, and has its number of slots.
void CheckArithmetic(const StatedGraph& graph, NodeId id, Findings& findings);

// Why per-axis scales do not fit `shape`, if they do not. The place is left empty.
std::optional<Violation> CheckAxis(const Shape& shape, const Quantization& quantization,
                                   const QuantizationWords& words = {});
// A tensor's size as limits count it: an element takes at least a byte. Saturates.
uint64_t BytesAsLimited(DataType type, const Shape& shape);

}  // namespace tensorvet
