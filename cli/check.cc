#include <algorithm>

#include "cli/command.h"
#include "tools/text.h"
#include "tools/verdict.h"

namespace tensorvet::cli {
namespace {

namespace fs = std::filesystem;

// Folders hold other files too. Those count as models if their name or their bytes say so.
Status CollectModels(const Path& folder, std::vector<Path>& paths, size_t& others) {
  std::vector<Path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code dangling;
    if (!entry->is_regular_file(dangling)) continue;
    const std::string extension = ExtensionOf(entry->path());
    if (extension == ".armnn" || extension == ".tosa" ||
        ReadFile(entry->path()).map(LooksLikeModel).value_or(true)) {
      found.push_back(entry->path());
    } else {
      ++others;
    }
  }
  if (error)
    return Fail(ErrorKind::kIo, "cannot list {}: {}", Quoted(folder.string()), error.message());
  if (found.empty()) return Fail(ErrorKind::kUsage, "{} holds no model", Quoted(folder.string()));
  std::ranges::sort(found);
  paths.insert(paths.end(), found.begin(), found.end());
  return {};
}

class Check : public Command {
 public:
  void Declare(Options& options) override {
    options.Values("paths", "PATH", arguments_, "Model files, or folders to search for them", true);
    options.Flag("--json", json_, "Print JSON");
    options.Flag("--all", all_, "List every violation, not the first 20 of each rule");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    std::vector<Path> paths;
    size_t others = 0;
    for (const std::string& argument : arguments_) {
      std::error_code missing;
      if (fs::is_directory(argument, missing)) {
        TV_TRY(CollectModels(argument, paths, others));
      } else {
        paths.emplace_back(argument);
      }
    }
    size_t counts[4] = {};
    if (json_) Print("{\"files\": [\n");
    for (const Path& path : paths) {
      const Result<Model> model = ReadFile(path).and_then(
          [&](const SharedBytes& file) { return LoadModel(file, generation); });
      ++counts[static_cast<size_t>(VerdictOn(model))];
      Print(json_ ? VerdictAsJson(path, model) + (&path == &paths.back() ? "]}\n" : ",\n")
                  : VerdictAsText(path, model, all_ ? SIZE_MAX : 20));
    }
    const auto [valid, malformed, invalid, unsupported] = counts;
    if (!json_ && paths.size() + others > 1) {
      Print(fmt::format(
          "{} valid, {} invalid, {} malformed, {} unsupported{}\n", valid, invalid, malformed,
          unsupported,
          others > 0 ? fmt::format("; passed over {}", Counted(others, "other file")) : ""));
    }
    if (unsupported > 0) return kNotDone;
    return valid == paths.size() ? kAllWell : kFinding;
  }

 private:
  std::vector<std::string> arguments_;
  std::string generation_;
  bool json_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCheck() { return std::make_unique<Check>(); }

}  // namespace tensorvet::cli
