#include "conformance/runner/model_cases.h"

#include <algorithm>
#include <map>

#include "conformance/cases/format_cases.h"
#include "conformance/cases/layouts.h"
#include "tools/convert.h"
#include "tools/diff/diff.h"
#include "tools/find_models.h"
#include "tools/model.h"

namespace tensorvet {
namespace {

Result<std::vector<Path>> FilesAt(std::span<const std::string> paths) {
  std::vector<Path> files;
  for (const std::string& path : paths) {
    std::error_code absent;
    if (!std::filesystem::is_directory(path, absent)) {
      files.emplace_back(path);
      continue;
    }
    TV_LET(content, FindModels(path));
    if (content.models.empty()) return Fail(ErrorKind::kUsage, "{} holds no model", Quoted(path));
    files.insert(files.end(), content.models.begin(), content.models.end());
  }
  return files;
}

Result<Sample> SampleOfModel(const Path& path) {
  TV_LET(file, ReadFile(path));
  TV_LET(model, LoadModel(file));
  // This refuses an invalid or ambiguous model, and compiles one that is JSON.
  TV_LET(binary, Convert(model, nullptr, Encoding::kBinary));
  TV_LET(reading, Read(binary, &model.readings.back().generation()));
  return Sample{.generation = &reading.generation(), .graph = reading.stated(), .file = binary};
}

bool FrozenWriterKnows(const Sample& sample) {
  const FormatCases& cases = CasesOf(sample.graph.format);
  return IsValidIn(sample.graph, *sample.generation) &&
         std::ranges::all_of(sample.graph.nodes, [&](const Node& node) {
           return node.kind != NodeKind::kOpaque || cases.CanPack(node);
         });
}

// `model` in `spelling`. Empty if that gives `plain` again, or a file with another meaning.
std::optional<Sample> Variant(const Sample& model, const Spelling& spelling, const Buffer& plain) {
  Sample variant = model;
  variant.style.Add(spelling);
  const bool is_layout = std::ranges::count(layout::kAll, &spelling) > 0;
  if (!is_layout) {
    if (plain.empty()) return std::nullopt;
    variant.file = {};
  }
  Buffer file = Pack(variant);
  if (file == plain || std::ranges::equal(file, model.file.view)) return std::nullopt;
  const Result<Reading> reading = Read(Share(std::move(file)), model.generation);
  if (!reading || !reading->valid()) return std::nullopt;
  const std::vector<Difference> differences = Diff(model.graph, reading->stated()).differences;
  // The frozen writers store no source locations, which no reader is asked for.
  const auto is_location = [](const Difference& each) { return each.aspect == "location"; };
  if (!std::ranges::all_of(differences, is_location)) return std::nullopt;
  return variant;
}

void AddCasesOf(const Sample& model, const std::string& name, std::vector<Case>& cases) {
  for (const Operation operation : {Operation::kRead, Operation::kPrepare, Operation::kRoundTrip}) {
    // Nobody is asked to save the file of a draft.
    if (operation == Operation::kRoundTrip && !model.generation->writable) continue;
    cases.push_back(CaseOfModel(model, operation, name));
  }
  Buffer plain;
  if (FrozenWriterKnows(model)) plain = Pack({model.generation, model.graph});
  std::vector<const Spelling*> spellings = SpellingsOf(*model.generation);
  if (model.generation->writable) spellings.push_back(&layout::kLaterFields);
  for (const Spelling* spelling : spellings) {
    const std::optional<Sample> variant = Variant(model, *spelling, plain);
    if (!variant) continue;
    cases.push_back(
        CaseOfModel(*variant, Operation::kRead, fmt::format("{}/{}", name, spelling->name)));
  }
}

}  // namespace

Case CaseOfModel(const Sample& sample, Operation operation, std::string_view detail) {
  const Format format = sample.graph.format;
  const auto shared = std::make_shared<const Sample>(sample);
  return {.name = fmt::format("{}/{}/model/{}", NameOf(format), NameOf(operation), detail),
          .rule = RuleOf(sample, operation),
          .format = format,
          .operation = operation,
          .generation = sample.generation,
          .sample = [shared](const Generation&) { return *shared; },
          .is_of_model = true};
}

Result<std::vector<Case>> ModelCases(std::span<const std::string> paths) {
  TV_LET(files, FilesAt(paths));
  std::vector<Case> cases;
  std::map<std::string, size_t> uses;
  for (const Path& path : files) {
    const Result<Sample> model = SampleOfModel(path);
    // A bad model is no finding about the implementation.
    if (!model) {
      return Fail(ErrorKind::kUsage,
                  "{}\n--models needs valid files with one meaning; `tensorvet repair` or "
                  "`tensorvet convert` may give one",
                  InFile(path, model.error()).message);
    }
    std::string name = SafeFileName(path.filename().string());
    if (const size_t use = ++uses[name]; use > 1) name += fmt::format("-{}", use);
    AddCasesOf(*model, name, cases);
  }
  return cases;
}

}  // namespace tensorvet
