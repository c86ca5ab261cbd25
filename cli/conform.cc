#include <fmt/format.h>

#include <algorithm>

#include "cli/heap.h"
#include "cli/progress.h"
#include "cli/suite_options.h"
#include "conformance/runner/libraries.h"
#include "conformance/runner/model_cases.h"
#include "conformance/runner/process/child.h"
#include "conformance/runner/process/shell.h"
#include "conformance/runner/process/supervisor.h"
#include "conformance/runner/runner.h"
#include "tools/model.h"
#include "tools/text.h"

namespace tensorvet::cli {
namespace {

Result<KnownFailures> LoadKnownFailures(const Path& path) {
  TV_LET(file, ReadFile(path));
  Result<KnownFailures> known = KnownFailures::Parse(file.view);
  if (!known) return std::unexpected(InFile(path, std::move(known.error())));
  return known;
}

Result<kit::Description> LoadClaims(const Path& path) {
  TV_LET(file, ReadFile(path));
  TV_LET(text, TextOf(file.view).transform_error(
                   [&](const Error& error) { return InFile(path, error); }));
  try {
    return kit::DecodeDescription(text);
  } catch (const kit::ProtocolError& error) {
    return std::unexpected(InFile(path, {ErrorKind::kUsage, Printable(error.what())}));
  }
}

void ShowProgress(ProgressLine& progress, Deadline start, uint64_t done, uint64_t total,
                  uint64_t failed) {
  if (!progress.IsDue()) return;
  std::string line = std::to_string(done);
  if (total > 0) line += fmt::format(" of {}", total);
  line += fmt::format(" cases, {} failed", failed);
  if (total > done) {
    const double spent = Seconds(std::chrono::steady_clock::now() - start).count();
    const double left = spent * static_cast<double>(total - done) / static_cast<double>(done);
    line += fmt::format(", about {:.0f} s left", left);
  }
  progress.Show(line);
}

class Conform : public Command {
 public:
  void Declare(Options& options) override {
    options.Values("adapter", "ARG", adapter_,
                   "After --: the adapter's command line (default: the built-in core)");
    options.Value("--library", "NAME", library_,
                  "Judge an installed Python library through our adapter, with our known failures");
    options.Value("--accepts", "COMMAND", accepts_,
                  "Judge a shell command by its exit status; {} is the file");
    options.Value("--claims", "FILE", claims_path_, "What the command of --accepts supports");
    options.Values("--models", "PATH", model_paths_,
                   "Make the cases of these models, or folders of them");
    selection_.Declare(options);
    options.Value("--time", "SECONDS", run_.generated_seconds, "Run generated cases for this long");
    options.Flag("--list", list_, "Print the names of the selected cases, and run none");
    options.Value("--known-failures", "FILE", known_path_, "Failures to expect");
    options.Flag("--if-present", known_is_optional_, "Take an absent known-failure file as empty");
    options.Value("--write-known-failures", "FILE", update_path_,
                  "Make FILE list the failures of this run");
    options.Value("--json", "FILE", json_path_, "Write a JSON report");
    options.Value("--junit", "FILE", junit_path_, "Write a JUnit XML report");
    options.Value("--html", "FILE", html_path_, "Write a report page");
    options.Value("--save", "DIR", save_path_,
                  "Where each new finding's smallest file goes (default: tensorvet-findings)");
    options.Value("-j,--jobs", "N", run_.jobs, "Adapter processes to run at once (default: 1)");
    options.Value("--timeout", "SECONDS", timeout_, "For each answer (default: 10)");
    options.Values("--tolerance", "[TYPE=]STEPS", tolerances_,
                   "How far a quotient may be off (default: exact)");
    options.Flag("--strict", run_.strict, "Notes fail too");
    options.Flag("--fail-fast", run_.fail_fast, "Stop at the first new failure");
    options.Flag("--isolate", run_.isolate, "Start the adapter afresh for each case");
    options.Flag("--shrink-all", run_.shrink_all,
                 "Shrink every generated failure, not one for each new cause");
  }

  Result<ExitStatus> Run() override {
    KeepFreedMemory();
    const Supervisor supervisor;
    if (!library_.empty()) TV_TRY(UseLibrary());
    for (const std::string& path : {json_path_, junit_path_, html_path_}) MakeRoomFor(path);
    TV_LET(factory, Factory());
    TV_TRY(Configure());
    if (list_) return List(factory);
    TV_TRY(CheckOutputPaths());
    if (judges_core()) {
      if (run_.updates_known && !run_.known.empty())
        return Fail(ErrorKind::kUsage, "no adapter is named, and the built-in core would empty {}",
                    Quoted(update_path_));
      Print("no adapter is named after --, so this judges tensorvet's own core\n");
    }
    TV_LET(result, RunSuite(factory, run_));
    progress_.Erase();
    const Report& report = result.report;
    Print(ReportAsText(report));
    // A report that cannot be written must not cost the update of the known failures.
    const Status written = WriteReports(report);
    const Result<ExitStatus> status = Conclude(result);
    TV_TRY(written);
    return status;
  }

 private:
  bool judges_core() const { return adapter_.empty() && accepts_.empty(); }

  // Gives the exit status, and updates the known failures if that was asked for.
  Result<ExitStatus> Conclude(RunResult& result) const {
    const Report& report = result.report;
    if (result.aborted) return Fail(ErrorKind::kIo, "the run stopped early: {}", report.stopped);
    if (update_path_.empty()) {
      if (report.Green()) return kAllWell;
      if (report.incomplete.empty() || report.Total().failed > 0) return kFinding;
      return Fail(ErrorKind::kUnsupported, "the run is incomplete: {}", report.incomplete);
    }
    if (!report.stopped.empty() || !report.incomplete.empty()) {
      return Fail(ErrorKind::kUsage, "the run stopped early or is incomplete, so {} is unchanged",
                  Quoted(update_path_));
    }
    result.known.Update(result.results);
    TV_TRY(WriteFile(update_path_, result.known.ToString()));
    Print(fmt::format("wrote {}{}\n", Printable(update_path_),
                      result.known.LacksAReason() ? "; give each new entry its reason" : ""));
    return kAllWell;
  }

  // A run may take hours, so a mistake in a path is found before it.
  Status CheckOutputPaths() const {
    std::vector<std::string> taken = adapter_;
    taken.insert(taken.end(), model_paths_.begin(), model_paths_.end());
    for (const std::string& path : {known_path_, claims_path_}) {
      if (!path.empty()) taken.push_back(path);
    }
    for (const std::string& path : {json_path_, junit_path_, html_path_}) {
      if (path.empty()) continue;
      TV_TRY(RequireWritable(path));
      for (const std::string& other : taken) {
        if (!IsSameFile(path, other)) continue;
        return Fail(ErrorKind::kUsage, "the report {} would replace {}, which this run also uses",
                    Quoted(path), Quoted(other));
      }
      taken.push_back(path);
    }
    if (!update_path_.empty()) TV_TRY(RequireWritable(update_path_));
    std::error_code absent;
    const auto status = std::filesystem::status(save_path_, absent);
    if ((exists(status) && !is_directory(status)) || absent == std::errc::not_a_directory) {
      return Fail(ErrorKind::kUsage, "findings cannot go to {}, which is no folder",
                  Quoted(save_path_));
    }
    return {};
  }

  // Sets the options that --library stands for.
  Status UseLibrary() {
    if (!adapter_.empty() || !accepts_.empty())
      return Fail(ErrorKind::kUsage, "--library cannot go with an adapter or with --accepts");
    TV_LET(library, FindLibrary(library_));
    adapter_ = library.command;
    if (tolerances_.empty()) tolerances_ = library.tolerances;
    if (known_path_.empty() && update_path_.empty()) known_path_ = library.known_failures;
    return {};
  }

  // Chooses what is under test, and puts the arguments that choose it in `replay_words_`.
  Result<ImplementationFactory> Factory() {
    TV_LET(target, selection_.Target());
    const Seconds timeout(timeout_);
    if (!adapter_.empty() && !accepts_.empty()) {
      return Fail(ErrorKind::kUsage,
                  "--accepts cannot go with an adapter; if {} is part of its command, put the "
                  "whole command in quotes",
                  Quoted(adapter_[0]));
    }
    if (!adapter_.empty() && selection_.has_generation())
      return Fail(ErrorKind::kUsage, "an adapter cannot go with --generation: it states its own");
    if (selection_.has_generation() || (target && !accepts_.empty())) {
      replay_words_ = {"--generation", std::string(target->name)};
    }
    if (!claims_path_.empty() && (accepts_.empty() || selection_.has_generation())) {
      return Fail(ErrorKind::kUsage, "--claims goes with --accepts, and in place of --generation");
    }
    if (!accepts_.empty()) {
      TV_LET(description, DescriptionOfCommand(target));
      replay_words_.insert(replay_words_.end(), {"--accepts", accepts_});
      return [command = accepts_, description = description, timeout] {
        return MakeAcceptsCommand(command, description, timeout);
      };
    }
    if (!library_.empty()) {
      // A replay shows the failure, even if our list knows it.
      replay_words_ = {"--library", library_, "--known-failures", "/dev/null"};
    } else if (!adapter_.empty()) {
      replay_words_ = {"--"};
      replay_words_.append_range(adapter_);
    }
    std::vector<std::string> command = adapter_;
    if (command.empty()) command = CoreCommand(selection_.has_generation() ? target : nullptr);
    return
        [command, timeout, name = library_] { return MakeAdapterProcess(command, timeout, name); };
  }

  Result<kit::Description> DescriptionOfCommand(const Generation* target) {
    if (!claims_path_.empty()) {
      replay_words_ = {"--claims", claims_path_};
      return LoadClaims(claims_path_);
    }
    if (!target)
      return Fail(ErrorKind::kUsage, "--accepts needs --format, --generation or --claims");
    return kit::Description{
        "", {{std::string(NameOf(target->format)), std::string(target->name)}}, {}};
  }

  // Completes `run_` from the options. It comes after Factory().
  Status Configure() {
    TV_TRY(RequireSaneJobs(run_.jobs));
    TV_LET(selection, selection_.Get());
    run_.selection = selection;
    TV_LET(model_cases, ModelCases(model_paths_));
    run_.selection.model_cases = std::move(model_cases);
    TV_LET(tolerance, Tolerance::Parse(tolerances_));
    run_.tolerance = tolerance;
    // With --time and no count, only the clock ends the generated cases.
    if (run_.generated_seconds > 0 && !selection_.has_count() && !list_) {
      run_.selection.generated = UINT64_MAX;
    }
    if (!update_path_.empty()) {
      if (!known_path_.empty() && known_path_ != update_path_) {
        return Fail(ErrorKind::kUsage, "--write-known-failures needs no other known-failure file");
      }
      run_.updates_known = true;
      known_path_ = update_path_;
      known_is_optional_ = true;
    }
    std::error_code absent;
    if (!known_path_.empty() &&
        (!known_is_optional_ || std::filesystem::exists(known_path_, absent))) {
      TV_LET(known, LoadKnownFailures(known_path_));
      run_.known = std::move(known);
    }
    SetReplayCommand();
    run_.progress =
        std::bind_front(ShowProgress, std::ref(progress_), std::chrono::steady_clock::now());
    return {};
  }

  // A replay repeats the options that can change a case's outcome. They go in front, since the
  // adapter's own words must stay last.
  void SetReplayCommand() {
    if (run_.strict) replay_words_.insert(replay_words_.begin(), "--strict");
    for (const std::string& word : tolerances_) {
      replay_words_.insert(replay_words_.begin(), {"--tolerance", word});
    }
    for (auto path = model_paths_.rbegin(); path != model_paths_.rend(); ++path) {
      replay_words_.insert(replay_words_.begin(), {"--models", *path});
    }
    if (timeout_ != kDefaultTimeout) {
      replay_words_.insert(replay_words_.begin(), {"--timeout", fmt::to_string(timeout_)});
    }
    std::string arguments;
    for (const std::string& word : replay_words_) arguments += " " + ShellQuoted(word);
    run_.replay = [arguments](const std::string& name) {
      return fmt::format("{} conform --case {}{}", ShellQuoted(program_invocation_name), name,
                         arguments);
    };
  }

  Result<ExitStatus> List(const ImplementationFactory& factory) const {
    TV_LET(claims, factory()->Describe());
    const CaseList cases(run_.selection, claims);
    bool any = false;
    for (uint64_t number = 0; number < cases.size() && !Interrupted() && std::ferror(stdout) == 0;
         ++number) {
      const std::optional<Case> test = cases.At(number);
      if (!test) continue;
      Print(test->name + "\n");
      any = true;
    }
    if (Interrupted()) return Fail(ErrorKind::kIo, "interrupted");
    if (!any) return Fail(ErrorKind::kUsage, "no case is selected");
    return kAllWell;
  }

  Status SaveNewFindings(const Report& report) const {
    if (report.Total().failed == 0 || !update_path_.empty()) return {};
    TV_TRY(SaveFindings(report, save_path_));
    Print(fmt::format("each finding's smallest file is in {}\n", Printable(save_path_)));
    return {};
  }

  // One that cannot be written does not stop the others. Gives the first error.
  Status WriteReports(const Report& report) const {
    std::vector<Status> statuses;
    if (!json_path_.empty()) statuses.push_back(WriteFile(json_path_, ReportAsJson(report)));
    if (!junit_path_.empty()) statuses.push_back(WriteFile(junit_path_, ReportAsJunit(report)));
    if (!html_path_.empty()) statuses.push_back(WriteFile(html_path_, ReportsAsHtml({&report, 1})));
    statuses.push_back(SaveNewFindings(report));
    for (const Status& status : statuses) TV_TRY(status);
    return {};
  }

  static constexpr double kDefaultTimeout = 10;

  std::vector<std::string> adapter_;
  std::string library_;
  std::string accepts_;
  std::string claims_path_;
  std::vector<std::string> model_paths_;
  std::vector<std::string> tolerances_;
  SelectionOptions selection_;
  RunOptions run_;
  ProgressLine progress_;
  double timeout_ = kDefaultTimeout;
  bool list_ = false;
  std::string known_path_;
  bool known_is_optional_ = false;
  std::string update_path_;
  std::string json_path_;
  std::string junit_path_;
  std::string html_path_;
  std::string save_path_ = "tensorvet-findings";
  std::vector<std::string> replay_words_;
};

}  // namespace

std::unique_ptr<Command> MakeConform() { return std::make_unique<Conform>(); }

}  // namespace tensorvet::cli
