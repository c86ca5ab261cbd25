#include "tools/text.h"

#include <fmt/format.h>

#include <set>

#include "conformance/report/report.h"

namespace tensorvet {
namespace {

std::string Summary(const Report& report) {
  const Tally total = report.Total();
  return fmt::format("{}: {} passed, {} failed, {} known failures, {} skipped, in {:.1f} s{}\n",
                     report.implementation, total.passed, total.failed, total.known, total.skipped,
                     report.seconds, report.stopped.empty() ? "" : "; stopped: " + report.stopped);
}

}  // namespace

std::string FindingAsText(const Finding& finding) {
  std::string text =
      fmt::format("{}: {} ({})\n  rule:   {}\n  case:   {} ({})\n  what:   {}\n", finding.kind,
                  finding.cause, Counted(finding.Count(), "case"), finding.rule, finding.example,
                  Counted(finding.file.size(), "byte"), finding.detail);
  for (const Difference& difference : finding.differences) {
    text += fmt::format("  {}: {}: expected {}, actual {}\n", difference.place, difference.field,
                        difference.first, difference.second);
  }
  return text + fmt::format("  replay: {}\n", finding.replay);
}

std::string ReportAsText(const Report& report) {
  std::vector<std::vector<std::string>> rows{{"rule", "passed", "failed", "known", "skipped"}};
  for (const auto& [rule, tally] : report.rules) {
    rows.push_back({rule, std::to_string(tally.passed), std::to_string(tally.failed),
                    std::to_string(tally.known), std::to_string(tally.skipped)});
  }
  std::string text = Columns(rows) + "\n";
  for (const Finding& finding : report.findings) {
    if (finding.known)
      text += fmt::format("known {}: {} ({})\n", finding.kind, finding.cause,
                          Counted(finding.Count(), "case"));
  }
  if (report.Total().known > 0) text += "\n";
  for (const Finding& finding : report.findings) {
    if (!finding.known) text += "FAILED " + FindingAsText(finding) + "\n";
  }
  for (const std::string& line : report.stale)
    text += fmt::format("STALE known failure: {}\n", line);
  return text + Summary(report);
}

std::string ReportsAsTable(std::span<const Report> reports) {
  std::set<std::string> rules;
  std::vector<std::vector<std::string>> rows{{"passed/ran"}};
  std::string summaries;
  for (const Report& report : reports) {
    rows[0].push_back(report.implementation);
    for (const auto& [rule, tally] : report.rules) rules.insert(rule);
    summaries += Summary(report);
  }
  for (const std::string& rule : rules) {
    auto& row = rows.emplace_back(1, rule);
    for (const Report& report : reports) {
      const auto found = report.rules.find(rule);
      const Tally tally = found == report.rules.end() ? Tally() : found->second;
      row.push_back(tally.ran() == 0 ? "-"
                                     : fmt::format("{}/{}{}", tally.passed, tally.ran(),
                                                   tally.failed > 0  ? " NEW"
                                                   : tally.known > 0 ? " known"
                                                                     : ""));
    }
  }
  return Columns(rows) + "\n" + summaries;
}

}  // namespace tensorvet
