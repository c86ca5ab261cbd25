// One file's verdict, as `check` reports it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/model.h"

namespace tensorvet {

enum class Verdict : uint8_t { kValid, kMalformed, kInvalid, kUnsupported };
std::string_view NameOf(Verdict verdict);

// An ambiguous file is valid, or invalid, if it is so under each of its readings.
Verdict VerdictOn(const Result<Model>& model);

// Repeats of one rule fold into a count after the first `shown`.
std::string VerdictAsText(const Path& path, const Result<Model>& model, size_t shown);
std::string VerdictAsJson(const Path& path, const Result<Model>& model);

}  // namespace tensorvet
