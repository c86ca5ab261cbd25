#include "conformance/runner/matrix.h"

#include "cli/suite_options.h"
#include "conformance/runner/process/child.h"
#include "conformance/runner/process/supervisor.h"

namespace tensorvet::cli {
namespace {

// Refusing a newer file is fair. Changing it, or crashing, is not.
bool HasFinding(const MatrixCell& cell) {
  return cell.counts.contains(Passage::kChanged) || cell.counts.contains(Passage::kCrashed);
}

class Matrix : public Command {
 public:
  void Declare(Options& options) override {
    options.Values("adapters", "COMMAND", commands_,
                   "One shell command for each adapter; the built-in core is always one");
    options.Value("--json", "FILE", json_path_, "Also write the matrix as JSON");
    options.Value("--timeout", "SECONDS", timeout_, "For each answer (default: 10)");
  }

  Result<ExitStatus> Run() override {
    if (!json_path_.empty()) TV_TRY(RequireWritable(json_path_));
    const Supervisor supervisor;
    std::vector<std::unique_ptr<Implementation>> implementations;
    implementations.push_back(MakeAdapterProcess(CoreCommand(nullptr), Seconds(timeout_)));
    for (const std::string& command : commands_) {
      implementations.push_back(
          MakeAdapterProcess({"/bin/sh", "-c", command}, Seconds(timeout_), command));
    }
    TV_LET(cells, RunMatrix(implementations));
    Print(MatrixAsText(cells));
    if (!json_path_.empty()) TV_TRY(WriteFile(json_path_, MatrixAsJson(cells)));
    for (const MatrixCell& cell : cells) {
      if (HasFinding(cell)) return kFinding;
    }
    for (const MatrixCell& cell : cells) {
      if (!cell.counts.empty()) continue;
      return Fail(ErrorKind::kUnsupported, "no graph went from {} to {}, so nothing was compared",
                  Quoted(cell.writer), Quoted(cell.reader));
    }
    return kAllWell;
  }

 private:
  std::vector<std::string> commands_;
  std::string json_path_;
  double timeout_ = 10;
};

}  // namespace

std::unique_ptr<Command> MakeMatrix() { return std::make_unique<Matrix>(); }

}  // namespace tensorvet::cli
