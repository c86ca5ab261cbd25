#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <ranges>
#include <thread>

#include "cli/command.h"
#include "tools/find_models.h"
#include "tools/json/output.h"
#include "tools/text.h"
#include "tools/verdict.h"

namespace tensorvet::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kShownOfEachRule = 20;

// Adds the models in `folder` to `paths`, and its other files to `others`.
Status CollectModels(const Path& folder, std::vector<Path>& paths, std::vector<Path>& others) {
  TV_LET(content, FindModels(folder));
  if (content.models.empty()) {
    return Fail(ErrorKind::kUsage, "{} holds no model", Quoted(folder.string()));
  }
  paths.insert(paths.end(), content.models.begin(), content.models.end());
  others.insert(others.end(), content.others.begin(), content.others.end());
  return {};
}

struct Checked {
  Verdict verdict;
  std::string text;
};

// Many files are checked on several cores, and still shown in their order.
void CheckInOrder(std::span<const Path> paths, const std::function<Checked(const Path&)>& check,
                  const std::function<void(const Checked&)>& show) {
  constexpr size_t kBatch = 32;
  if (paths.size() <= kBatch) {
    for (const Path& path : paths) show(check(path));
    return;
  }
  // Each thread holds a model in memory.
  const size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  std::deque<std::future<std::vector<Checked>>> running;
  const auto show_oldest = [&] {
    std::ranges::for_each(running.front().get(), show);
    running.pop_front();
  };
  for (const auto batch : paths | std::views::chunk(kBatch)) {
    if (running.size() == threads) show_oldest();
    running.push_back(std::async([batch, &check] {
      return batch | std::views::transform(check) | std::ranges::to<std::vector>();
    }));
  }
  while (!running.empty()) show_oldest();
}

class Check : public Command {
 public:
  void Declare(Options& options) override {
    options.Values("paths", "PATH", arguments_, "Model files, or folders to search for them", true);
    options.Flag("--json", json_, "Print JSON");
    options.Flag("--all", all_, "List every violation and note, not the first 20 of each rule");
    options.Value("--profile", "NAMES", profile_,
                  "Fail what needs more than these, such as PRO-INT+EXT-INT16+8K");
    options.Generation(generation_);
  }

  Result<ExitStatus> Run() override {
    TV_LET(generation, OptionalGeneration(generation_));
    std::optional<Profile> profile;
    if (!profile_.empty()) {
      TV_LET(parsed, ParseProfile(profile_));
      profile = parsed;
    }
    const Profile* gate = profile ? &*profile : nullptr;
    std::vector<Path> paths;
    std::vector<Path> others;
    for (const std::string& argument : arguments_) {
      std::error_code missing;
      if (fs::is_directory(argument, missing)) {
        TV_TRY(CollectModels(argument, paths, others));
      } else {
        paths.emplace_back(argument);
      }
    }
    size_t counts[4] = {};
    JsonPrinter printer;
    printer.StartList("files");
    const auto check = [&](const Path& path) {
      const Result<Model> model = ReadFile(path).and_then(
          [&](const SharedBytes& file) { return LoadModel(file, generation, gate); });
      return Checked{VerdictOn(model),
                     json_ ? VerdictAsJson(path, model)
                           : VerdictAsText(path, model, all_ ? SIZE_MAX : kShownOfEachRule)};
    };
    CheckInOrder(paths, check, [&](const Checked& file) {
      ++counts[static_cast<size_t>(file.verdict)];
      if (json_) return printer.AddPrinted(file.text);
      Print(file.text);
    });
    const auto [valid, malformed, invalid, unsupported] = counts;
    if (!json_ && paths.size() + others.size() > 1) {
      Print(fmt::format("{} valid, {} invalid, {} malformed, {} unsupported\n", valid, invalid,
                        malformed, unsupported));
    }
    ShowOthers(others, printer);
    if (unsupported > 0) return kNotDone;
    return valid == paths.size() ? kAllWell : kFinding;
  }

 private:
  // In JSON, this ends the output.
  void ShowOthers(const std::vector<Path>& others, JsonPrinter& printer) const {
    if (json_) {
      printer.StartList("passed_over");
      for (const Path& path : others) printer.AddElement(path.string());
      return Print(printer.Finish() + "\n");
    }
    if (others.empty()) return;
    std::vector<std::string> names;
    names.reserve(others.size());
    for (const Path& path : others) names.push_back(Printable(path.string()));
    Print(fmt::format("passed over {}:{}\n", Counted(names.size(), "other file"), Listed(names)));
  }

  std::vector<std::string> arguments_;
  std::string generation_;
  std::string profile_;
  bool json_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCheck() { return std::make_unique<Check>(); }

}  // namespace tensorvet::cli
