#include "tools/repair.h"

#include "cli/command.h"
#include "tools/text.h"

namespace tensorvet::cli {
namespace {

class RepairCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("file", "FILE", input_, "A model, binary or JSON", true);
    options.Value("-o,--output", "OUT", output_, "Where to write, in the input's own encoding",
                  true);
    options.Flag("--overwrite", overwrite_, "Allow OUT to be the input");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    TV_TRY(ProtectInput(input_, output_, overwrite_));
    TV_LET(model, LoadModel(Path(input_), generation));
    TV_LET(repaired, Repair(model).transform_error(
                         [this](Error error) { return InFile(input_, std::move(error)); }));
    MakeRoomFor(output_);
    TV_TRY(WriteFile(output_, repaired.file.view));
    for (const std::string& change : repaired.changes) Print(fmt::format("mended: {}\n", change));
    for (const Violation& violation : repaired.left)
      Print(fmt::format("left, since a fix would be a guess: {}\n", violation.ToString()));
    Print(fmt::format("{} mended, {} left\n", Counted(repaired.changes.size(), "fault"),
                      repaired.left.size()));
    return repaired.left.empty() ? kAllWell : kFinding;
  }

 private:
  std::string input_;
  std::string output_;
  std::string generation_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRepair() { return std::make_unique<RepairCommand>(); }

}  // namespace tensorvet::cli
