#include <set>

#include "cli/command.h"
#include "cli/model_arguments.h"
#include "tools/json/output.h"
#include "tools/model.h"
#include "tools/output_files.h"
#include "tools/text.h"
#include "tools/values.h"

namespace tensorvet::cli {
namespace {

auto About(std::string_view what, std::string_view name) {
  return [what, name](const Error& error) {
    return Error{error.kind, fmt::format("{} {}: {}", what, Quoted(name), error.message)};
  };
}

class Eval : public Command {
 public:
  void Declare(Options& options) override {
    input_.Declare(options);
    options.Values("-i,--input", "NAME=VALUES", inputs_,
                   "Stored values, as 1,2,3 or a .npy file; NAME may be #ID");
    options.Values("-e,--expect", "NAME=VALUES", expected_, "Compare an output with these values");
    options.Value("--tolerance", "STEPS", tolerance_,
                  "How far an expected value may be off (default: exact)");
    options.Value("-o,--output", "DIR", folder_, "Write each output there as a .npy file");
    options.Flag("--overwrite", overwrite_, "Allow an output to replace an input file");
    options.Flag("--json", json_, "Print JSON");
  }

  Result<ExitStatus> Run() override {
    TV_LET(model, input_.Load());
    TV_LET(graph, input_.Blamed(model.OnlyReading().and_then(&Reading::graph)));
    TV_TRY(LoadInputs(graph));
    std::vector<Shape> shapes;
    std::vector<Bytes> data;
    for (const GivenArray& array : given_) {
      shapes.push_back(array.shape);
      data.push_back(array.data.view);
    }
    TV_LET(evaluator, Evaluator::Plan(graph, shapes));
    TV_LET(outputs, evaluator.Run(data));
    for (const EvaluatedOutput& output : outputs) TV_TRY(RequireWholeBytes(output.array.type));
    TV_LET(mismatches, Compare(graph, outputs));
    if (!folder_.empty()) TV_TRY(Save(outputs));
    Show(outputs);
    // Nothing may follow the JSON.
    if (json_) MakeRoomFor(kStandardStream);
    for (const std::string& mismatch : mismatches) Print(mismatch);
    for (const std::string& line : not_compared_) Print(line);
    if (!mismatches.empty()) return kFinding;
    if (some_expectation_is_void_) return kNotDone;
    if (saved_undefined_) return kFinding;
    return kAllWell;
  }

 private:
  Status LoadInputs(const Graph& graph) {
    const StatedGraph& stated = graph.stated();
    TV_LET(sources, SourcesFor(graph, NodeKind::kInput, inputs_));
    for (const NodeId id : graph.stated().Bound(NodeKind::kInput)) {
      const std::string_view name = stated.NodeName(stated.nodes[id]);
      const TensorInfo info = graph.InfoOf(stated.OutputsOf(stated.nodes[id])[0].tensor);
      const std::optional<std::string>& source = sources[given_.size()];
      if (!source) {
        return Fail(ErrorKind::kUsage, "input {} ({} {}) has no values; give them with -i",
                    Quoted(name), NameOf(info.type()), info.shape().ToString());
      }
      TV_LET(array,
             LoadArray(*source, info.type(), info.shape()).transform_error(About("input", name)));
      given_.push_back(std::move(array));
    }
    return {};
  }

  Result<std::vector<std::string>> Compare(const Graph& graph,
                                           std::span<const EvaluatedOutput> outputs) {
    TV_LET(sources, SourcesFor(graph, NodeKind::kOutput, expected_));
    std::vector<std::string> mismatches;
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!sources[i]) continue;
      const EvaluatedOutput& output = outputs[i];
      TV_LET(expected, LoadArray(*sources[i], output.array.type, output.array.shape)
                           .transform_error(About("output", output.name)));
      if (const auto mismatch = Mismatch(output, expected, tolerance_))
        mismatches.push_back(fmt::format("output {}: {}\n", Quoted(output.name), *mismatch));
      given_.push_back(std::move(expected));
      if (output.undefined.empty()) continue;
      const uint64_t elements = output.array.shape.KnownElements();
      not_compared_.push_back(
          fmt::format("output {}: {} of {} not compared, for want of a defined value\n",
                      Quoted(output.name), output.undefined.size(), Counted(elements, "element")));
      if (output.undefined.size() == elements) some_expectation_is_void_ = true;
    }
    return mismatches;
  }

  // Fails if one of `outputs` is a file that was read, unless --overwrite is given.
  Status ProtectInputs(const std::vector<Path>& outputs) const {
    std::error_code absent;
    std::set<Path> inputs{std::filesystem::canonical(input_.path(), absent)};
    for (const GivenArray& given : given_) {
      if (given.file) inputs.insert(std::filesystem::canonical(*given.file, absent));
    }
    for (const Path& output : outputs) {
      const Path existing = std::filesystem::canonical(output, absent);
      if (!absent && inputs.contains(existing)) TV_TRY(ProtectInput(existing, output, overwrite_));
    }
    return {};
  }

  Status Save(std::span<const EvaluatedOutput> outputs) {
    TV_LET(files, PlanOutputFiles(outputs, folder_));
    if (folder_ == kStandardStream) return SaveToStandardOutput(files);
    for (const OutputFile& file : files.written) saved_.push_back(file.path);
    TV_TRY(ProtectInputs(saved_));
    TV_TRY(ProtectInputs(files.stale));
    saved_undefined_ = files.written.size() > outputs.size();
    return SaveOutputFiles(files, folder_);
  }

  static Status SaveToStandardOutput(const OutputFiles& files) {
    if (files.written.size() != 1) {
      return Fail(ErrorKind::kUsage,
                  "standard output takes one array, but there are {}, counting any masks of "
                  "undefined elements; name a folder",
                  files.written.size());
    }
    MakeRoomFor(kStandardStream);
    const NpyArray& array = files.written[0].array;
    return WriteFile(kStandardStream, AsBytes(NpyHeader(array)), array.data.view);
  }

  void Show(std::span<const EvaluatedOutput> outputs) const {
    constexpr size_t kShown = 64;
    if (json_) {
      JsonPrinter printer;
      printer.StartList("outputs");
      for (const EvaluatedOutput& output : outputs) printer.AddPrinted(OutputAsJson(output));
      return Print(printer.Finish() + "\n");
    }
    for (const EvaluatedOutput& output : outputs) Print(OutputAsText(output, kShown));
    for (const Path& path : saved_) Print(fmt::format("wrote {}\n", Printable(path.string())));
  }

  InputModel input_;
  std::string folder_;
  std::vector<std::string> inputs_;
  std::vector<std::string> expected_;
  uint64_t tolerance_ = 0;
  bool json_ = false;
  bool overwrite_ = false;
  std::vector<GivenArray> given_;
  std::vector<Path> saved_;
  bool saved_undefined_ = false;
  std::vector<std::string> not_compared_;
  bool some_expectation_is_void_ = false;  // Not one element of that output is defined.
};

}  // namespace

std::unique_ptr<Command> MakeEval() { return std::make_unique<Eval>(); }

}  // namespace tensorvet::cli
