#include "tools/strip/strip.h"

#include "cli/command.h"
#include "cli/model_arguments.h"
#include "tools/convert.h"

namespace tensorvet::cli {
namespace {

class StripCommand : public Command {
 public:
  void Declare(Options& options) override {
    input_.Declare(options);
    output_.Declare(options);
  }

  Result<ExitStatus> Run() override {
    TV_TRY(output_.Protect(input_));
    TV_LET(model, input_.Load());
    TV_LET(stripped, input_.Blamed(model.OnlyReading().and_then(Strip)));
    TV_TRY(Save(stripped, output_.path()));
    MakeRoomFor(output_.path());
    Print("kept: the operators, with their attributes, types and shapes\n");
    for (const std::string& part : WhatIsLeft(stripped)) Print(fmt::format("kept: {}\n", part));
    return kAllWell;
  }

 private:
  InputModel input_;
  OutputModel output_;
};

}  // namespace

std::unique_ptr<Command> MakeStrip() { return std::make_unique<StripCommand>(); }

}  // namespace tensorvet::cli
