#include "tools/inspect.h"

#include "cli/command.h"
#include "tools/model.h"

namespace tensorvet::cli {
namespace {

class Inspect : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("file", "FILE", path_, "A model, binary or JSON", true);
    options.Flag("--json", json_, "Print JSON");
    options.Flag("--dims-state", options_.dims_state,
                 "Also spell shapes as the Compute Library does");
    options.Flag("--data", options_.data, "With --json, include constant data in hexadecimal");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    TV_LET(model, LoadModel(Path(path_), generation));
    const bool ambiguous = model.readings.size() > 1;
    if (json_ && ambiguous) Print("{\"format\": \"tosa\", \"ambiguous\": true, \"readings\": [\n");
    for (const Reading& reading : model.readings) {
      if (&reading != model.readings.data()) Print(json_ ? ",\n" : "\n");
      Print(json_ ? InspectAsJson(reading, options_) : InspectAsTable(reading, options_));
    }
    if (json_) Print(ambiguous ? "]}\n" : "\n");
    const auto in_file = [this](Error error) { return InFile(path_, std::move(error)); };
    TV_TRY(model.OnlyReading().and_then(&Reading::graph).map_error(in_file));
    return kAllWell;
  }

 private:
  std::string path_;
  std::string generation_;
  bool json_ = false;
  InspectOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeInspect() { return std::make_unique<Inspect>(); }

}  // namespace tensorvet::cli
