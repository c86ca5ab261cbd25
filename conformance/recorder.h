// Gathers judgements into a report, and groups the failures by cause. Not thread-safe.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "conformance/judge.h"
#include "conformance/known_failures.h"
#include "conformance/report/report.h"

namespace tensorvet {

// Gives the shell command that runs one case again.
using ReplayCommand = std::function<std::string(const std::string& case_name)>;

class Recorder {
 public:
  Recorder(const KnownFailures& known, ReplayCommand replay)
      : known_(known), replay_(std::move(replay)) {}

  // `shrunk_layers` is 0 unless the judgement is of a shrunk sample.
  Outcome Record(const Case& test, const Judgement& judgement, uint64_t shrunk_layers);

  // `results` receives what a known-failure file is judged by, and updated from.
  Report Finish(bool whole_run, std::vector<CaseResult>& results);

 private:
  struct Group {
    Finding finding;
    // Of the example; the least wins. Enumerated, shrunk or unshrunk; then its size and its name.
    std::optional<std::tuple<int, size_t, std::string>> rank;
    // An unshrunk generated case has many features, and its own rule may name an innocent one. So
    // these count under the rule of the example, once that is settled.
    uint64_t unshrunk = 0;
    std::vector<size_t> listed_unshrunk;  // Positions in Report::cases.
  };

  Group& GroupFor(const Failure& failure, const KnownFailure* entry);
  // Makes the case the group's example, if it is a better one.
  void Offer(Group& group, const Case& test, const Judgement& judgement, const CaseRecord& record,
             const KnownFailure* entry) const;
  void CountUnshrunk(Group& group);

  const KnownFailures& known_;
  ReplayCommand replay_;
  Report report_;
  uint64_t listed_generated_ = 0;
  std::map<std::tuple<bool, FailureKind, std::string>, Group> groups_;
};

}  // namespace tensorvet
