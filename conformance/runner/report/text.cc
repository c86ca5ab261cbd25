#include "tools/text.h"

#include <fmt/format.h>

#include <set>

#include "conformance/runner/failure.h"
#include "conformance/runner/report/report.h"

namespace tensorvet {
namespace {

std::string CellOf(const Tally& tally) {
  if (tally.ran() == 0) return "-";
  std::string text = fmt::format("{}/{}", tally.passed, tally.ran());
  if (tally.failed > 0) return text + " NEW";
  if (tally.known > 0) return text + " known";
  if (tally.notes > 0) return text + " notes";
  return text;
}

}  // namespace

std::string SummaryOf(const Report& report, std::span<const Report> all) {
  const Tally total = report.Total();
  std::string text =
      fmt::format("{}: {} passed, {} failed, {} known failures, {}, {} skipped, in {:.1f} s",
                  TitleOf(report, all), total.passed, total.failed, total.known,
                  Counted(total.notes, "note"), total.skipped, report.seconds);
  if (!report.stale.empty()) text += "; " + Counted(report.stale.size(), "stale pattern");
  if (!report.stopped.empty()) text += "; stopped: " + report.stopped;
  if (!report.incomplete.empty()) text += "; incomplete: " + report.incomplete;
  return text;
}

std::string FindingAsText(const Finding& finding) {
  std::string text =
      fmt::format("{}: {} ({})\n  rule:   {}\n  case:   {} ({})\n  what:   {}\n", finding.kind,
                  finding.cause, Counted(finding.Count(), "case"), finding.rule, finding.example,
                  Counted(finding.file.size(), "byte"), finding.detail);
  std::set<std::string> shown{finding.detail};
  for (const Difference& difference : finding.differences) {
    const std::string line = DetailOf(difference);
    if (shown.insert(line).second) text += fmt::format("  also:   {}\n", line);
  }
  text += fmt::format("  demand: {}; source: {}\n", finding.demand, finding.source);
  return text + fmt::format("  replay: {}\n", finding.replay);
}

std::string ReportAsText(const Report& report) {
  std::vector<std::vector<std::string>> rows{
      {"rule", "passed", "failed", "known", "notes", "skipped"}};
  for (const auto& [rule, tally] : report.rules) {
    rows.push_back({rule, std::to_string(tally.passed), std::to_string(tally.failed),
                    std::to_string(tally.known), std::to_string(tally.notes),
                    std::to_string(tally.skipped)});
  }
  std::string text = Columns(rows) + "\n";
  for (const Finding& finding : report.findings) {
    if (finding.outcome() == Outcome::kFailed) continue;
    const std::string_view label = finding.note ? "note" : "known";
    text += fmt::format("{} {}: {} ({})\n", label, finding.kind, finding.cause,
                        Counted(finding.Count(), "case"));
    if (finding.note) text += fmt::format("  such as {}; {}\n", finding.example, finding.source);
  }
  if (!text.ends_with("\n\n")) text += "\n";
  for (const Finding& finding : report.findings) {
    if (finding.outcome() == Outcome::kFailed) text += "FAILED " + FindingAsText(finding) + "\n";
  }
  if (!report.stale.empty()) {
    text += fmt::format("STALE known failures, which --write-known-failures takes out:{}\n",
                        Listed(report.stale));
  }
  for (const std::string& line : report.remarks)
    text += fmt::format("in the known failures, {}\n", line);
  std::string scope = fmt::format("claims: {}\n", fmt::join(report.claims, "; "));
  if (!report.avoided.empty()) {
    constexpr size_t kMostShown = 8;
    const size_t shown = std::min(report.avoided.size(), kMostShown);
    scope += fmt::format("generated cases kept away from: {}",
                         fmt::join(std::span(report.avoided).first(shown), "; "));
    if (shown < report.avoided.size()) {
      scope += fmt::format("; and {} more, which --json lists", report.avoided.size() - shown);
    }
    scope += '\n';
  }
  return text + Wrapped(scope, /*width=*/100, /*indent=*/2) + SummaryOf(report) + "\n";
}

std::string ReportsAsTable(std::span<const Report> reports) {
  std::set<std::string> rules;
  std::vector<std::vector<std::string>> rows{{"passed/ran"}};
  std::string summaries;
  for (const Report& report : reports) {
    rows[0].push_back(TitleOf(report, reports));
    for (const auto& [rule, tally] : report.rules) rules.insert(rule);
    summaries += SummaryOf(report, reports) + "\n";
  }
  for (const std::string& rule : rules) {
    auto& row = rows.emplace_back(1, rule);
    for (const Report& report : reports) {
      const auto found = report.rules.find(rule);
      Tally tally;
      if (found != report.rules.end()) tally = found->second;
      row.push_back(CellOf(tally));
    }
  }
  return Columns(rows) + "\n" + summaries;
}

}  // namespace tensorvet
