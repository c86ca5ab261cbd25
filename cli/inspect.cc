#include "tools/inspect.h"

#include "cli/command.h"
#include "cli/model_arguments.h"
#include "tools/json/output.h"
#include "tools/model.h"

namespace tensorvet::cli {
namespace {

class Inspect : public Command {
 public:
  void Declare(Options& options) override {
    input_.Declare(options);
    options.Flag("--json", json_, "Print JSON");
    options.Flag("--dims-state", options_.dims_state,
                 "Also spell shapes as the Compute Library does");
    options.Flag("--data", options_.data, "With --json, include constant data in hexadecimal");
    options.Flag("--wide", options_.wide, "Do not shorten names and lists, or wrap lines");
  }

  Result<ExitStatus> Run() override {
    TV_LET(model, input_.Load());
    Print(json_ ? AsJson(model.readings) : AsText(model.readings));
    TV_TRY(input_.Blamed(model.OnlyReading().and_then(&Reading::graph)));
    return kAllWell;
  }

 private:
  std::string AsText(const std::vector<Reading>& readings) const {
    std::string text;
    for (const Reading& reading : readings) {
      if (!text.empty()) text += '\n';
      text += InspectAsTable(reading, options_);
    }
    return text;
  }

  std::string AsJson(const std::vector<Reading>& readings) const {
    if (readings.size() == 1) return InspectAsJson(readings[0], options_) + "\n";
    JsonPrinter printer;
    printer.AddMembers({{"format", NameOf(readings[0].stated().format)}, {"ambiguous", true}});
    printer.StartList("readings");
    for (const Reading& reading : readings) printer.AddPrinted(InspectAsJson(reading, options_));
    return printer.Finish() + "\n";
  }

  InputModel input_;
  bool json_ = false;
  InspectOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeInspect() { return std::make_unique<Inspect>(); }

}  // namespace tensorvet::cli
