// How a case failed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/implementation.h"
#include "tensorvet/stated_graph.h"
#include "tools/diff.h"

namespace tensorvet {

// Their names are stored in known-failure files.
enum class FailureKind : uint8_t {
  kCrash,
  kHang,
  kGarbled,   // A reply that breaks the protocol.
  kRefused,   // A valid input.
  kAccepted,  // A faulty file.
  kWrong,     // A reading, a written file or a value.
};
std::string_view NameOf(FailureKind kind);
std::optional<FailureKind> FindFailureKind(std::string_view name);

// Every string is safe to print.
struct Failure {
  FailureKind kind;
  // The same for every case that fails for one reason: it holds no names and no numbers.
  std::string cause;
  std::string detail;
  std::vector<Difference> differences{};  // Expected first, then actual.
  std::string log{};

  bool SameAs(const Failure& other) const { return kind == other.kind && cause == other.cause; }
};

// For a refusal, a crash, a hang or a garbled reply. A bare signal says too little to tell bugs
// apart, so `occasion` is added to it.
Failure FailureOf(const Response& response, std::string_view occasion);

// How `actual` differs from `expected`, if it does.
std::optional<Failure> CompareGraphs(const StatedGraph& expected, const StatedGraph& actual);

}  // namespace tensorvet
