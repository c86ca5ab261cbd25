#include "tools/diff/diff.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "tensorvet/format.h"
#include "tools/diff/interface.h"
#include "tools/json/output.h"
#include "tools/model.h"
#include "tools/text.h"

namespace tensorvet::cli {
namespace {

struct Loaded {
  SharedBytes file;
  Reading reading;
};

Result<Loaded> LoadReading(const Path& path, const std::string& generation_name) {
  TV_LET(generation, OptionalGeneration(generation_name));
  TV_LET(model, LoadModel(path, generation));
  Result<Reading> reading = model.OnlyReading();
  if (!reading) return std::unexpected(InFile(path, reading.error()));
  return Loaded{model.file, std::move(*reading)};
}

void AddList(std::string_view key, const std::vector<Difference>& differences,
             JsonPrinter& printer) {
  printer.StartList(key);
  for (const Difference& each : differences) {
    printer.AddElement({{"place", each.place},
                        {"field", each.field},
                        {"first", each.first},
                        {"second", each.second}});
  }
}

std::string AsText(const Comparison& comparison) {
  std::string text;
  for (const Difference& difference : comparison.differences) text += difference.ToString() + "\n";
  for (const std::string& note : comparison.not_compared)
    text += fmt::format("not compared: {}\n", note);
  if (!comparison.renamings.empty()) {
    const Difference& example = comparison.renamings.front();
    text +=
        fmt::format("renumbered: {}, such as {} -> {}\n",
                    Counted(comparison.renamings.size(), "name"), example.first, example.second);
  }
  return text + Counted(comparison.differences.size(), "difference") + "\n";
}

std::string AsJson(const Comparison& comparison) {
  JsonPrinter printer;
  AddList("differences", comparison.differences, printer);
  AddList("renamings", comparison.renamings, printer);
  printer.StartList("not_compared");
  for (const std::string& note : comparison.not_compared) printer.AddElement(note);
  return printer.Finish() + "\n";
}

bool IsReadable(const StatedGraph& graph) {
  return std::ranges::all_of(InterfaceOf(graph).tensors,
                             [](const Tensor& tensor) { return tensor.type && tensor.shape; });
}

class DiffCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Value("first", "FILE", first_, "A model, binary or JSON", true);
    options.Value("second", "FILE", second_, "Another, of any generation or format", true);
    options.Flag("--json", json_, "Print JSON");
    options.Flag("--interface", only_interface_,
                 "Compare only the inputs and outputs; the default between a converter's input and "
                 "its output");
    options.Values("--generation", "NAME", generations_,
                   "Which generation wrote an ambiguous file; twice for one of each");
  }

  Result<ExitStatus> Run() override {
    if (generations_.size() > 2)
      return Fail(ErrorKind::kUsage, "--generation can be given twice at most");
    TV_LET(first, Load(first_, 0));
    TV_LET(second, Load(second_, 1));
    const StatedGraph& a = first.reading.stated();
    const StatedGraph& b = second.reading.stated();
    const bool is_converted =
        FactsOf(a.format).is_converter_input != FactsOf(b.format).is_converter_input;
    const bool asks_for_interface = only_interface_ || is_converted;
    Comparison comparison =
        asks_for_interface ? DiffInterfaces(a, b) : Diff(a, b, {.renamings_apart = true});
    // What cannot be looked into is the same all the same, if every byte is.
    if (std::ranges::equal(first.file.view, second.file.view)) comparison.not_compared.clear();
    Print(json_ ? AsJson(comparison) : AsText(comparison));
    if (!comparison.differences.empty()) return kFinding;
    // What a comparison of interfaces leaves out is no part of its question, unless a file is
    // faulty.
    const bool is_answered =
        asks_for_interface ? IsReadable(a) && IsReadable(b) : comparison.not_compared.empty();
    if (!is_answered) return kNotDone;
    return kAllWell;
  }

 private:
  // A single --generation settles whichever file needs it.
  Result<Loaded> Load(const Path& path, size_t index) const {
    if (generations_.size() == 2) return LoadReading(path, generations_[index]);
    Result<Loaded> reading = LoadReading(path, "");
    if (reading || generations_.empty()) return reading;
    return LoadReading(path, generations_[0]);
  }

  std::string first_;
  std::string second_;
  std::vector<std::string> generations_;
  bool json_ = false;
  bool only_interface_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDiff() { return std::make_unique<DiffCommand>(); }

}  // namespace tensorvet::cli
