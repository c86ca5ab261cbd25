// The outcome of one run, as data. Every string in it is safe to print.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tensorvet/bytes.h"
#include "tensorvet/result.h"
#include "tools/diff/diff.h"
#include "tools/files.h"

namespace tensorvet {

// Their names are stored in reports. A case with several shortfalls has the last that applies.
enum class Outcome : uint8_t { kSkipped, kPassed, kNote, kKnownFailure, kFailed };
std::string_view NameOf(Outcome outcome);

// How many cases had each outcome.
struct Tally {
  uint64_t passed = 0;
  uint64_t failed = 0;
  uint64_t known = 0;
  uint64_t skipped = 0;
  uint64_t notes = 0;

  void Add(Outcome outcome, uint64_t count = 1);
  uint64_t ran() const { return passed + failed + known + notes; }
};

struct CaseRecord {
  std::string name;
  std::string rule;
  Outcome outcome = Outcome::kPassed;
  // For a failure or a note: the one that gave the outcome.
  std::string kind{};
  std::string cause{};
  std::string detail{};
  // For a failure that was shrunk: the size of the smallest file that fails in the same way.
  uint64_t shrunk_layers = 0;
  uint64_t shrunk_bytes = 0;
  // The kinds and causes of its other failures and notes.
  std::vector<std::pair<std::string, std::string>> others{};
};

// All the failures with one cause, shown by the one with the smallest file.
struct Finding {
  std::string kind;
  std::string cause;
  bool known = false;  // A known-failure entry expects it.
  std::string reason;  // That entry's reason.
  std::map<std::string, uint64_t> cases_by_rule;

  // The name of the case that shows it best. The members down to `file` are of that case.
  std::string example;
  std::string rule;
  std::string detail;
  std::vector<Difference> differences;
  std::string log;
  std::string replay;  // A shell command.
  std::string file_name;
  Buffer file;

  bool note = false;
  // What was demanded, and where that comes from. Empty in a report of release 0.1.0.
  std::string demand{};
  std::string source{};

  bool is_of_faulty_file = false;

  Outcome outcome() const;
  // How many cases fail so.
  uint64_t Count() const;
};

struct Report {
  std::string implementation;
  std::string version;  // Of tensorvet.
  std::vector<std::string> tags;
  std::vector<std::string> claims;
  std::string command;               // That gives the file {} to the library alone. May be empty.
  std::vector<std::string> avoided;  // What the generated cases kept away from.
  std::vector<std::string> remarks;  // On the known failures. They do not make the run red.
  std::map<std::string, Tally> rules;
  std::vector<CaseRecord> cases;
  // Generated cases past this many are counted but not listed, so that memory stays flat.
  static constexpr uint64_t kMaxListedGenerated = 10000;
  uint64_t unlisted_cases = 0;
  std::vector<Finding> findings;
  std::vector<std::string> stale;  // Known failures that no longer hold.
  std::string stopped;             // Why the run ended early, if it did.
  std::string incomplete;          // Why the run shows too little to be green, if it does.
  double seconds = 0;

  Tally Total() const;
  bool Green() const {
    return Total().failed == 0 && stale.empty() && stopped.empty() && incomplete.empty();
  }
};

std::string ReportAsJson(const Report& report);
// Reads the totals and the findings. `cases` stays empty, and every case counts as unlisted.
[[nodiscard]] Result<Report> ReportFromJson(Bytes json);

// A table by rule, then the findings.
std::string ReportAsText(const Report& report);
// One table for several implementations.
std::string ReportsAsTable(std::span<const Report> reports);
// The totals, on one line, under the title that it has among `all`.
std::string SummaryOf(const Report& report, std::span<const Report> all = {});
std::string FindingAsText(const Finding& finding);

std::string ReportAsJunit(const Report& report);
// One page that needs nothing beside it, and runs no script. It shows what changed since `earlier`.
std::string ReportsAsHtml(std::span<const Report> reports, std::span<const Report> earlier = {});

// Its implementation, with its machine where another of `all` has the same name.
std::string TitleOf(const Report& report, std::span<const Report> all);
// A line for each finding that has come or gone since that of `earlier` which is of the same
// implementation, in any version. Empty if there is no such report.
std::optional<std::vector<std::string>> ChangesSince(const Report& report,
                                                     std::span<const Report> earlier);
// Markdown for the implementation's makers.
std::string FindingAsIssue(const Finding& finding, const Report& report);

// Writes each new finding's file, and a text beside it, into `folder`, which is made only if there
// is such a finding. A failure leaves the files that were written so far.
[[nodiscard]] Status SaveFindings(const Report& report, const Path& folder);

}  // namespace tensorvet
