#include <set>

#include "cli/command.h"
#include "tools/model.h"
#include "tools/npy.h"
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
    options.Value("file", "FILE", path_, "A model, binary or JSON", true);
    options.Values("-i,--input", "NAME=VALUES", inputs_,
                   "Stored values, as 1,2,3 or a .npy file; NAME may be #ID");
    options.Values("-e,--expect", "NAME=VALUES", expected_, "Compare an output with these values");
    options.Value("--tolerance", "STEPS", tolerance_,
                  "How far an expected value may be off (default: exact)");
    options.Value("-o,--output", "DIR", folder_, "Write each output there as a .npy file");
    options.Flag("--overwrite", overwrite_, "Allow an output to replace an input file");
    options.Flag("--json", json_, "Print JSON");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    TV_LET(model, LoadModel(Path(path_), generation));
    TV_LET(graph, model.OnlyReading().and_then(&Reading::graph).map_error([this](Error error) {
      return InFile(path_, std::move(error));
    }));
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
    for (const std::string& mismatch : mismatches)
      std::fputs(mismatch.c_str(), json_ ? stderr : stdout);
    return mismatches.empty() && !saved_undefined_ ? kAllWell : kFinding;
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
      TV_LET(array, LoadArray(*source, info.type(), info.shape()).map_error(About("input", name)));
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
                           .map_error(About("output", output.name)));
      if (const auto mismatch = Mismatch(output, expected, tolerance_))
        mismatches.push_back(fmt::format("output {}: {}\n", Quoted(output.name), *mismatch));
      given_.push_back(std::move(expected));
    }
    return mismatches;
  }

  // A .npy file cannot mark an element undefined, so a mask goes beside it.
  Status Save(std::span<const EvaluatedOutput> outputs) {
    std::vector<std::pair<Path, NpyArray>> files;
    std::set<std::string> taken;
    const auto add = [&](const std::string& wanted, NpyArray array) {
      std::string name = wanted;
      for (int n = 2; !taken.insert(Lowered(name)).second; ++n)
        name = fmt::format("{}-{}", wanted, n);
      files.emplace_back(Path(folder_) / (name + ".npy"), std::move(array));
      return name;
    };
    for (const EvaluatedOutput& output : outputs) {
      TV_LET(array,
             NpyArrayOf(output.array.type, output.array.shape, {output.array.data, nullptr}));
      const std::string name = add(SafeFileName(output.name), array);
      if (output.undefined.empty()) continue;
      Buffer mask(array.shape.KnownElements());
      for (const uint64_t index : output.undefined) mask[index] = 1;
      add(name + ".undefined", {'b', 1, array.shape, Share(std::move(mask))});
      saved_undefined_ = true;
    }
    for (const auto& [path, array] : files) {
      for (const GivenArray& given : given_)
        TV_TRY(ProtectInput(given.file.value_or(path_), path, overwrite_));
    }
    TV_TRY(MakeFolder(folder_));
    for (const auto& [path, array] : files) {
      TV_TRY(WriteFile(path, AsBytes(NpyHeader(array)), array.data.view));
      saved_.push_back(path);
    }
    return {};
  }

  void Show(std::span<const EvaluatedOutput> outputs) const {
    constexpr size_t kShown = 64;
    if (json_) Print("{\"outputs\": [");
    for (const EvaluatedOutput& output : outputs) {
      if (json_ && &output != outputs.data()) Print(",\n  ");
      Print(json_ ? OutputAsJson(output) : OutputAsText(output, kShown));
    }
    if (json_) return Print("]}\n");
    for (const Path& path : saved_) Print(fmt::format("wrote {}\n", Printable(path.string())));
  }

  std::string path_;
  std::string generation_;
  std::string folder_;
  std::vector<std::string> inputs_;
  std::vector<std::string> expected_;
  uint64_t tolerance_ = 0;
  bool json_ = false;
  bool overwrite_ = false;
  std::vector<GivenArray> given_;
  std::vector<Path> saved_;
  bool saved_undefined_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeEval() { return std::make_unique<Eval>(); }

}  // namespace tensorvet::cli
