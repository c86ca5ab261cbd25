// Between binary and JSON, between generations, and between formats. Exact, or refused.
#pragma once

#include "tools/model.h"

namespace tensorvet {

// `target` may be null, to stay in the model's own generation. A conversion that changes nothing
// gives the same bytes. Fails if the model is invalid, or with a list of what would be lost.
[[nodiscard]] Result<SharedBytes> Convert(const Model& model, const Generation* target,
                                          Encoding encoding);

// Fails if `model` is JSON whose opaque descriptors could not be compiled.
[[nodiscard]] Status RequireWholeModel(const Model& model);

// `buffer`, which has the numbers of `generation`, in `encoding`.
[[nodiscard]] Result<SharedBytes> Encode(SharedBytes buffer, const Generation& generation,
                                         Encoding encoding);

// JSON if the name of `path` ends in .json.
Encoding EncodingFor(const Path& path);

// Writes the file of `reading` to `path`, in the encoding that its name asks for.
[[nodiscard]] Status Save(const Reading& reading, const Path& path);

// The FlatBuffer that `reading` views.
SharedBytes BufferOf(const Reading& reading);

}  // namespace tensorvet
