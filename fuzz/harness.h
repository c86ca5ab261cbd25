// What the fuzz harnesses share. Each asserts a property beyond not crashing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tensorvet/bytes.h"
#include "tensorvet/read.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace tensorvet::fuzz {

// Aborts, saying which property failed, unless it `holds`.
void Require(bool holds, std::string_view property, std::string_view detail = "");

template <typename T>
T RequireOk(Result<T> result, std::string_view property) {
  Require(result.has_value(), property, result ? "" : result.error().message);
  return std::move(*result);
}

// A message may go to a terminal, so it has no control character but the line end.
void RequirePrintable(std::string_view message);

// Decodes, checks, encodes for several generations, decodes again, and compares.
void RoundTrip(Bytes file);

}  // namespace tensorvet::fuzz
