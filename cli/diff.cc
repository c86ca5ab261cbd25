#include "tools/diff.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "tools/model.h"
#include "tools/text.h"

namespace tensorvet::cli {
namespace {

Result<Reading> LoadReading(const Path& path, const std::string& generation_name) {
  TV_LET(generation, OptionalGeneration(generation_name));
  TV_LET(model, LoadModel(path, generation));
  return model.OnlyReading().map_error([&](Error error) { return InFile(path, std::move(error)); });
}

std::string AsJson(const Comparison& comparison) {
  std::vector<std::string> differences;
  for (const Difference& each : comparison.differences) {
    differences.push_back(fmt::format(R"({{"place": {}, "field": {}, "first": {}, "second": {}}})",
                                      JsonString(each.place), JsonString(each.field),
                                      JsonString(each.first), JsonString(each.second)));
  }
  std::vector<std::string> notes;
  for (const std::string& note : comparison.not_compared) notes.push_back(JsonString(note));
  return fmt::format("{{\"differences\": [{}],\n \"not_compared\": [{}]}}\n",
                     fmt::join(differences, ",\n  "), fmt::join(notes, ", "));
}

class DiffCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("first", "FILE", first_, "A model, binary or JSON", true);
    options.Value("second", "FILE", second_, "Another, of any generation or format", true);
    options.Flag("--json", json_, "Print JSON");
    options.Values("--generation", "NAME", generations_,
                   "Which TOSA generation wrote an ambiguous file; twice for one of each");
  }

  Result<ExitStatus> Run() override {
    if (generations_.size() > 2)
      return Fail(ErrorKind::kUsage, "--generation can be given twice at most");
    TV_LET(first, Load(first_, 0));
    TV_LET(second, Load(second_, 1));
    const Comparison comparison = Diff(first.stated(), second.stated());
    if (json_) {
      Print(AsJson(comparison));
    } else {
      for (const Difference& difference : comparison.differences)
        Print(difference.ToString() + "\n");
      for (const std::string& note : comparison.not_compared)
        Print(fmt::format("not compared: {}\n", note));
      Print(Counted(comparison.differences.size(), "difference") + "\n");
    }
    return comparison.differences.empty() ? kAllWell : kFinding;
  }

 private:
  // A single --generation settles whichever file needs it.
  Result<Reading> Load(const Path& path, size_t index) const {
    if (generations_.size() == 2) return LoadReading(path, generations_[index]);
    Result<Reading> reading = LoadReading(path, "");
    return reading || generations_.empty() ? reading : LoadReading(path, generations_[0]);
  }

  std::string first_;
  std::string second_;
  std::vector<std::string> generations_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDiff() { return std::make_unique<DiffCommand>(); }

}  // namespace tensorvet::cli
