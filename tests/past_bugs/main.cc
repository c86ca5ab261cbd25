// Runs cases of the default suite against each past bug, and prints the one that shows it.
// With a format, it takes only that format's bugs.
// With a format and a bug's id it is the faulty adapter itself: past_bugs armnn f11bab5c
#include <algorithm>

#include "conformance/runner/process/supervisor.h"
#include "conformance/runner/runner.h"
#include "tests/past_bugs/faulty_adapter.h"

namespace tensorvet::past {
namespace {

constexpr std::string_view kControl = "none";

std::vector<Bug> BugsOf(Format format) {
  if (format == Format::kTflite) return TfliteBugs();
  return format == Format::kArmnn ? ArmnnBugs() : TosaBugs();
}

Report RunAgainst(const char* program, Format format, std::string_view id, Selection selection) {
  const std::vector<std::string> command{program, std::string(NameOf(format)), std::string(id)};
  // The edits go through JSON, which takes too long for the largest cases.
  selection.exclusions = {"*/6553?-*", "*/262211-*", "*/1048577-*"};
  selection.generated = 0;
  RunOptions options;
  options.selection = std::move(selection);
  return RunSuite([&] { return MakeAdapterProcess(command, std::chrono::seconds(60)); }, options)
      .value()
      .report;
}

// Whether the adapter passes when it takes every file through the same edits with no bug.
bool ControlPasses(const char* program, Format format) {
  const Report report = RunAgainst(program, format, kControl, {});
  for (const Finding& finding : report.findings) fmt::print(stderr, "{}", FindingAsText(finding));
  return report.findings.empty();
}

// Runs only the cases of the bug's rule and, for a writer's bug, those that write.
bool IsReported(const char* program, Format format, const Bug& bug) {
  Selection selection;
  selection.filters = {std::string(NameOf(bug.rule))};
  if (!bug.met_by.empty()) selection.filters.push_back(bug.met_by);
  if (bug.hooks.writes_file_as || bug.hooks.writes_bytes_as)
    selection.filters.emplace_back("write");
  const Report report = RunAgainst(program, format, bug.id, selection);
  for (const Finding& finding : report.findings) {
    if (finding.rule != NameOf(bug.rule) || finding.kind != NameOf(bug.kind)) continue;
    fmt::print("| {} | {} | {} | `{}` | {}{} |\n", NameOf(format), bug.id, bug.fault, finding.rule,
               finding.kind, finding.note ? ", as a note" : "");
    return true;
  }
  fmt::print(stderr, "{} {} is not reported as {} under {}\n", NameOf(format), bug.id,
             NameOf(bug.kind), NameOf(bug.rule));
  for (const Finding& finding : report.findings) {
    fmt::print(stderr, "  but as {} under {}: {}\n", finding.kind, finding.rule, finding.cause);
  }
  return false;
}

int Run(const char* program, std::span<const Format> formats) {
  const Supervisor supervisor;
  size_t reported = 0;
  size_t problems = 0;
  fmt::print("| Format | Bug | Fault | Rule | Reported as |\n|---|---|---|---|---|\n");
  for (const Format format : formats) {
    if (!ControlPasses(program, format)) ++problems;
    for (const Bug& bug : BugsOf(format))
      ++(IsReported(program, format, bug) ? reported : problems);
  }
  fmt::print("\n{} bugs reported, {} problems.\n", reported, problems);
  return problems == 0 ? 0 : 1;
}

int Serve(std::string_view format_name, std::string_view id) {
  const Format format = FindFormat(format_name).value_or(Format::kArmnn);
  if (id == kControl) {
    const FileEdit none = [](Json&) {};
    return kit::Serve(FaultyAdapter(format, {.reads_file_as = none, .writes_file_as = none}));
  }
  const std::vector<Bug> bugs = BugsOf(format);
  const auto bug = std::ranges::find(bugs, id, &Bug::id);
  if (bug != bugs.end()) return kit::Serve(FaultyAdapter(format, bug->hooks));
  fmt::print(stderr, "there is no {} bug {}\n", NameOf(format), Quoted(id));
  return 2;
}

}  // namespace
}  // namespace tensorvet::past

int main(int argc, char** argv) {
  using namespace tensorvet;
  if (argc == 3) return past::Serve(argv[1], argv[2]);
  if (argc == 2) return past::Run(argv[0], std::array{FindFormat(argv[1]).value()});
  return past::Run(argv[0], kAllFormats);
}
