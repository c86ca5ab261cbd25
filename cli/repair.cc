#include "tools/repair.h"

#include "cli/command.h"
#include "cli/model_arguments.h"
#include "tools/text.h"

namespace tensorvet::cli {
namespace {

class RepairCommand : public Command {
 public:
  void Declare(Options& options) override {
    input_.Declare(options);
    output_.Declare(options, "Where to write, in the input's own encoding");
  }

  Result<ExitStatus> Run() override {
    TV_TRY(output_.Protect(input_));
    TV_LET(model, input_.Load());
    TV_LET(repaired, input_.Blamed(Repair(model)));
    MakeRoomFor(output_.path());
    TV_TRY(WriteFile(output_.path(), repaired.file.view));
    for (const std::string& change : repaired.changes) Print(fmt::format("mended: {}\n", change));
    for (const Violation& violation : repaired.left)
      Print(fmt::format("left, since a fix would be a guess: {}\n", violation.ToString()));
    Print(fmt::format("{} mended, {} left\n", Counted(repaired.changes.size(), "fault"),
                      repaired.left.size()));
    return repaired.left.empty() ? kAllWell : kFinding;
  }

 private:
  InputModel input_;
  OutputModel output_;
};

}  // namespace

std::unique_ptr<Command> MakeRepair() { return std::make_unique<RepairCommand>(); }

}  // namespace tensorvet::cli
