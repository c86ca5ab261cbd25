#include "conformance/report/report.h"

namespace tensorvet {

std::string_view NameOf(Outcome outcome) {
  constexpr std::string_view kNames[] = {"passed", "failed", "known-failure", "skipped"};
  return kNames[static_cast<size_t>(outcome)];
}

void Tally::Add(Outcome outcome) {
  uint64_t* const counts[] = {&passed, &failed, &known, &skipped};
  ++*counts[static_cast<size_t>(outcome)];
}

uint64_t Finding::Count() const {
  uint64_t count = 0;
  for (const auto& [id, cases] : cases_by_rule) count += cases;
  return count;
}

Tally Report::Total() const {
  Tally total;
  for (const auto& [id, tally] : rules) {
    total = {total.passed + tally.passed, total.failed + tally.failed, total.known + tally.known,
             total.skipped + tally.skipped};
  }
  return total;
}

Status SaveFindings(const Report& report, const Path& folder) {
  for (const Finding& finding : report.findings) {
    if (finding.known) continue;
    TV_TRY(MakeFolder(folder));
    TV_TRY(WriteFile(folder / finding.file_name, finding.file));
    TV_TRY(WriteFile(folder / (finding.file_name + ".txt"),
                     FindingAsText(finding) + (finding.log.empty() ? "" : finding.log + "\n")));
  }
  return {};
}

}  // namespace tensorvet
