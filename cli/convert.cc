#include "tools/convert.h"

#include "cli/command.h"
#include "tensorvet/format.h"

namespace tensorvet::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("file", "FILE", input_, "A model, binary or JSON", true);
    options.Value("-o,--output", "OUT", output_, "Where to write; JSON if the name ends in .json",
                  true);
    options.Value("--to", "GENERATION", target_,
                  "Such as 20.08 or 1.0, or a format: " + FormatNames(" or "));
    options.Flag("--json", json_, "Write JSON whatever the name is");
    options.Flag("--overwrite", overwrite_, "Allow OUT to be the input");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    TV_TRY(ProtectInput(input_, output_, overwrite_));
    TV_LET(model, LoadModel(Path(input_), generation));
    TV_LET(target, Target(model.readings.front().stated().format));
    const Encoding encoding = json_ ? Encoding::kJson : EncodingFor(output_);
    TV_LET(bytes, Convert(model, target, encoding).transform_error([this](Error error) {
      return InFile(input_, std::move(error));
    }));
    TV_TRY(WriteFile(output_, bytes.view));
    return kAllWell;
  }

 private:
  // Without --to, an output named for another format asks for that format.
  Result<const Generation*> Target(Format source) const {
    const std::string extension = ExtensionOf(output_);
    const auto format =
        FindFormat(target_.empty() && !extension.empty() ? extension.substr(1) : target_);
    if (!format) return OptionalGeneration(target_);
    if (format == source) return nullptr;
    return FactsOf(*format).default_target;
  }

  std::string input_;
  std::string output_;
  std::string target_;
  std::string generation_;
  bool json_ = false;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeConvert() { return std::make_unique<ConvertCommand>(); }

}  // namespace tensorvet::cli
