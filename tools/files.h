// Reading and writing whole files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tensorvet/bytes.h"
#include "tensorvet/result.h"

namespace tensorvet {

using Path = std::filesystem::path;

// As a path, it stands for standard input or standard output.
inline constexpr std::string_view kStandardStream = "-";

// Maps a regular file, and reads a pipe to its end. A mapped file must not be cut short while the
// bytes are in use.
[[nodiscard]] Result<SharedBytes> ReadFile(const Path& path);

// Leaves `path` either as it was or with all of `bytes` and then `rest`. Follows symbolic links.
// A pipe, a device or an open stream such as /dev/stdout is written to, and never replaced.
[[nodiscard]] Status WriteFile(const Path& path, Bytes bytes, Bytes rest = {});
[[nodiscard]] inline Status WriteFile(const Path& path, std::string_view text) {
  return WriteFile(path, AsBytes(text));
}

// Whether WriteFile() would write to standard output.
bool IsStandardOutput(const Path& path);

// Fails if it can be told now that WriteFile() would fail. Changes nothing.
[[nodiscard]] Status RequireWritable(const Path& path);

// Makes its parents too. A folder that is already there is no error.
[[nodiscard]] Status MakeFolder(const Path& path);

// Whether writing one would replace the other. Neither needs to exist.
bool IsSameFile(const Path& a, const Path& b);

// With its dot, in lower case.
std::string ExtensionOf(const Path& path);

// `name` as one path component that no shell or file system treats specially. Different names may
// give the same result.
std::string SafeFileName(std::string_view name);

}  // namespace tensorvet
