// What the golden files should hold, for their test and for the program that rewrites them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tensorvet/generation.h"
#include "tools/files.h"

namespace tensorvet::golden {

inline constexpr std::string_view kReadingSuffix = ".reading";

// All that a file states, and the rules that it breaks, a line for each tensor and each node.
[[nodiscard]] Result<std::string> ReadingOf(const SharedBytes& file);

// Every file of golden/generated, by its path from there. For each model in golden/sources: what
// `check` says of it; the verdicts on its damaged copies; and for each generation, the file and its
// reading, or the refusal.
[[nodiscard]] Result<std::map<Path, std::string>> Generate(const Path& sources);

// Changes each byte of each file in a few ways, one at a time, and counts the copies by verdict.
std::string VerdictsOnDamage(const std::set<Buffer>& files);

// A table of the format's stored numbers, with a column for each generation.
std::string NumbersOf(Format format);

// Sorted, and relative to `folder`.
std::vector<Path> FilesIn(const Path& folder);

// Empty if the file is absent.
std::string ContentOf(const Path& path);

// One line for each field and each enum value of a schema: all that a stored file depends on.
[[nodiscard]] Result<std::vector<std::string>> SchemaFacts(std::string_view schema);

// The lines of `before` that `after` lacks.
std::vector<std::string> LinesLost(std::string_view before, std::string_view after);

}  // namespace tensorvet::golden
