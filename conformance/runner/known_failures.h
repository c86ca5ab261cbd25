// A user's list of the failures that they know of. docs/testing.md gives the file's form:
//
//   KIND ["CAUSE"] [@TAG...] [PATTERN...]  # reason
//     PATTERN...
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/runner/failure.h"

namespace tensorvet {

// A case that ran.
struct CaseResult {
  struct Shortfall {
    FailureKind kind;
    std::string cause;
    // A note needs no entry, but an entry may describe it, so that one list serves --strict too.
    bool is_note = false;
  };

  std::string name;
  std::vector<Shortfall> shortfalls{};  // Empty if it passed.
};

// One entry of the list: a way of failing, and the cases that fail so.
struct KnownFailure {
  // Empty for "unstable": the library's behaviour is undefined, so the covered cases may have any
  // outcome, and `cause` serves only to know generated ones.
  std::optional<FailureKind> kind;
  std::optional<std::string> cause;  // A pattern, like those below.
  std::vector<std::string> patterns;
  std::string reason;
  std::vector<std::string> comments;  // The comment lines above it, and among its patterns.
  // It holds only for an implementation that has all of these, such as a machine's name.
  std::vector<std::string> tags{};

  // Whether the kind and the cause fit, whatever the case. One that the entry leaves out fits all.
  bool Describes(FailureKind failure_kind, const std::string& failure_cause) const;
  // Whether `result` is what this entry says of the cases that it covers.
  bool HoldsFor(const CaseResult& result) const;
  // Whether one of the patterns matches.
  bool Covers(const std::string& case_name) const;
  bool operator==(const KnownFailure&) const = default;
};

class KnownFailures {
 public:
  // A syntax error gives its line and column.
  [[nodiscard]] static Result<KnownFailures> Parse(Bytes file);
  // The file's text, which Parse() reads back.
  std::string ToString() const;

  bool empty() const { return entries_.empty(); }
  // Entries with any other tag are then passed over, and kept as they are.
  void set_tags(NameSet tags) { tags_ = std::move(tags); }

  // The entry that expects this failure, if any. Generated cases differ with the seed, so theirs is
  // any entry that states the same cause, unless that is a bare signal or a hang, which could be
  // any bug. The pointer holds until the list changes.
  const KnownFailure* Find(const std::string& case_name, FailureKind kind,
                           const std::string& cause) const;

  // What is expected of a case that failed otherwise, such as "crash", or nothing.
  std::optional<std::string> Expectation(const std::string& case_name) const;

  // Whether an entry lets the case have any outcome.
  bool IsUnstable(const std::string& case_name) const;

  // The result that would make every entry hold.
  CaseResult ExpectedResult(const std::string& case_name) const;

  bool LacksAReason() const;
  // A line for each entry that a reviewer should look at: it lacks a reason, or covers every case.
  std::vector<std::string> Remarks(const std::vector<CaseResult>& results, bool whole_run) const;

  // A line for each pattern that covers a case which no longer fails in that way. If `results` are
  // of a whole run, also for each that covers no case, withdrawn ones included.
  std::vector<std::string> Stale(const std::vector<CaseResult>& results, bool whole_run) const;

  // Makes the list fit `results`, which cover all enumerated cases. What still holds is kept as it
  // is, reasons and comments too.
  void Update(const std::vector<CaseResult>& results);

  bool operator==(const KnownFailures&) const = default;

 private:
  bool Applies(const KnownFailure& entry) const;
  // Whether a case that `entry` covers proves it wrong. An unstable case proves nothing.
  bool Contradicts(const CaseResult& result, const KnownFailure& entry) const;
  // Whether `pattern` has a place in `entry` after a whole run.
  bool StillHolds(const KnownFailure& entry, const std::string& pattern,
                  const std::vector<CaseResult>& results) const;
  bool HasUnknownFailure(const CaseResult& result) const;
  // The reason of an entry whose cause `result` now gives in other words.
  std::optional<std::string> InheritedReason(const CaseResult& result, FailureKind kind) const;
  // Adds a pattern for `shortfall`, unless an entry already expects it. `group` holds the results
  // that the pattern could also cover. `before` is the list as it was, whose entries keep their
  // reasons.
  void Cover(const CaseResult& result, const CaseResult::Shortfall& shortfall,
             const std::vector<const CaseResult*>& group, const KnownFailures& before);

  std::vector<std::string> header_;  // The comment lines at the top, up to a blank line.
  std::vector<KnownFailure> entries_;
  std::vector<std::string> last_comments_;
  NameSet tags_;
};

}  // namespace tensorvet
