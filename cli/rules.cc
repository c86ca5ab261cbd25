#include "cli/command.h"
#include "tools/rule_text.h"
#include "tools/text.h"

namespace tensorvet::cli {
namespace {

class Rules : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("id", "ID", id_,
                  "One rule, such as shape.mask-length, or a group, such as shape");
    options.Flag("--markdown", markdown_, "Print the manual's page of rules");
  }

  Result<ExitStatus> Run() override {
    if (id_.empty()) {
      Print(markdown_ ? RulesAsMarkdown() : RulesAsTable());
      return kAllWell;
    }
    const std::string id = Lowered(id_);
    std::string text;
    for (const RuleFacts& rule : AllRules()) {
      if (rule.id == id || rule.id.starts_with(id + ".")) text += RuleAsText(rule);
    }
    if (text.empty())
      return Fail(ErrorKind::kUsage, "there is no rule {}; `tensorvet rules` lists them",
                  Quoted(id_));
    Print(text);
    return kAllWell;
  }

 private:
  std::string id_;
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRules() { return std::make_unique<Rules>(); }

}  // namespace tensorvet::cli
