#include "tools/strip/strip.h"

#include "cli/command.h"
#include "tools/convert.h"

namespace tensorvet::cli {
namespace {

class StripCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("file", "FILE", input_, "A model, binary or JSON", true);
    options.Value("-o,--output", "OUT", output_, "Where to write; JSON if the name ends in .json",
                  true);
    options.Flag("--overwrite", overwrite_, "Allow OUT to be the input");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    TV_TRY(ProtectInput(input_, output_, overwrite_));
    TV_LET(model, LoadModel(Path(input_), generation));
    TV_LET(stripped, model.OnlyReading().and_then(Strip).transform_error(
                         [this](Error error) { return InFile(input_, std::move(error)); }));
    TV_TRY(Save(stripped, output_));
    MakeRoomFor(output_);
    Print("kept: the operators, with their attributes, types and shapes\n");
    for (const std::string& part : WhatIsLeft(stripped)) Print(fmt::format("kept: {}\n", part));
    return kAllWell;
  }

 private:
  std::string input_;
  std::string output_;
  std::string generation_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeStrip() { return std::make_unique<StripCommand>(); }

}  // namespace tensorvet::cli
