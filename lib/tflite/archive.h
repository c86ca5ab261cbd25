// The ZIP archive that may follow a model. Nothing in the model points to it, so it is found from
// the file's end. Its members are not looked into.
#pragma once

#include <optional>

#include "tensorvet/bytes.h"

namespace tensorvet::tflite {

// The part of `trailer` that is an archive. Empty if it does not end in one.
std::optional<Bytes> FindArchive(Bytes trailer);

// An archive's offsets count from the start of the file that holds it. This gives one that
// FindArchive() has found, as it must be at byte `position` of a file.
Buffer ArchiveAt(Bytes archive, uint32_t position);

}  // namespace tensorvet::tflite
