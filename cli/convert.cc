#include "tools/convert.h"

#include "cli/command.h"
#include "cli/model_arguments.h"
#include "tensorvet/format.h"

namespace tensorvet::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void Declare(Options& options) override {
    input_.Declare(options);
    output_.Declare(options);
    options.Value("--to", "GENERATION", target_,
                  "Such as 20.08 or 1.0, or a format: " + FormatNames(" or "));
    options.Flag("--json", json_, "Write JSON whatever the name is");
  }

  Result<ExitStatus> Run() override {
    TV_TRY(output_.Protect(input_));
    TV_LET(model, input_.Load());
    TV_LET(target, Target(model.readings.front().stated().format));
    const Encoding encoding = json_ ? Encoding::kJson : EncodingFor(output_.path());
    TV_LET(bytes, input_.Blamed(Convert(model, target, encoding)));
    TV_TRY(WriteFile(output_.path(), bytes.view));
    return kAllWell;
  }

 private:
  // Without --to, an output named for another format asks for that format.
  Result<const Generation*> Target(Format source) const {
    const std::string extension = ExtensionOf(output_.path());
    const auto format =
        FindFormat(target_.empty() && !extension.empty() ? extension.substr(1) : target_);
    if (!format) return OptionalGeneration(target_);
    if (format == source) return nullptr;
    return FactsOf(*format).default_target;
  }

  InputModel input_;
  OutputModel output_;
  std::string target_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeConvert() { return std::make_unique<ConvertCommand>(); }

}  // namespace tensorvet::cli
