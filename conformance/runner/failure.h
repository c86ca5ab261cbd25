// How a case failed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/runner/implementation.h"
#include "tensorvet/rules.h"
#include "tensorvet/stated_graph.h"
#include "tools/diff/diff.h"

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
// Takes any letter case.
std::optional<FailureKind> FindFailureKind(std::string_view name);

// What an implementation is asked for. Their names are stored in reports.
enum class Demand : uint8_t {
  kCorrectness,  // To read, write and divide rightly what it claims.
  kRefusal,      // To refuse a faulty file.
  kRobustness,   // Never to crash or hang, on any input.
  kProtocol,     // Its adapter, to answer soundly.
  kAdvice,       // Anything else. Falling short of it is a note.
};

std::string_view NameOf(Demand demand);

// One way in which a case fell short. Every string is safe to print.
struct Failure {
  FailureKind kind;
  // The same for every case that fails for one reason: it holds no names and no numbers.
  std::string cause;
  std::string detail;  // What happened in this one case, with its names and numbers.
  std::vector<Difference> differences{};  // Expected first, then actual.
  std::string log{};                      // The last of what the program printed.

  // Not empty if this is only a note. It says why.
  std::string_view excuse{};

  // The rule of its cause, where that is known. It may differ from the rule of its case.
  std::optional<Rule> rule{};
  bool is_of_faulty_file = false;

  Demand demand() const;
  // Whether both are one way of failing. Their details may differ.
  bool SameAs(const Failure& other) const {
    return kind == other.kind && cause == other.cause && excuse == other.excuse;
  }
};

// Appends `failure`, unless one of `failures` is the same.
void AddUnlessListed(Failure failure, std::vector<Failure>& failures);

// For a refusal, a crash, a hang or a garbled reply. A bare signal says too little to tell bugs
// apart, so `occasion` is added to it.
Failure FailureOf(const Response& response, std::string_view occasion);

// "X: Y should be A, but is B".
std::string DetailOf(const Difference& difference);

// How `actual` differs from `expected`: one failure for each cause, in the order of the graph.
std::vector<Failure> CompareGraphs(const StatedGraph& expected, const StatedGraph& actual,
                                   DiffOptions options = {});

// Where the demand that `failure` falls short of comes from, in a case of `rule`.
std::string SourceOf(const Failure& failure, Rule rule, Format format);

}  // namespace tensorvet
