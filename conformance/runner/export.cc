#include "conformance/runner/export.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "conformance/cases/excuses.h"
#include "conformance/cases/faults.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/oracle/oracle.h"
#include "conformance/runner/judge.h"
#include "conformance/runner/process/janitor.h"
#include "conformance/runner/process/supervisor.h"
#include "tensorvet/format.h"
#include "tools/inspect.h"
#include "tools/json/output.h"
#include "tools/npy.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

namespace fs = std::filesystem;

constexpr int kManifestVersion = 1;

class Exporter {
 public:
  explicit Exporter(Path folder) : folder_(std::move(folder)) {}

  // Saves the files of a case, and gives its entry in the manifest.
  Result<Json> Entry(const Case& test, const Sample& sample) const {
    TV_TRY(MakeFolder((folder_ / test.name).parent_path()));
    TV_LET(file, Save(fmt::format("{}.{}", test.name, NameOf(test.format)), Pack(sample)));
    Json entry{{"name", test.name},
               {"rule", NameOf(test.rule)},
               {"format", NameOf(test.format)},
               {"generation", sample.generation->name},
               {"operation", NameOf(test.operation)},
               {"expect", sample.fault ? "refuse" : "accept"},
               {"file", file}};
    const std::string_view excuse = sample.fault ? sample.fault->excuse : ExcuseForRefusing(sample);
    if (!excuse.empty()) entry["note"] = excuse;

    if (test.operation == Operation::kEvaluate) {
      TV_TRY(AddInputs(test.name, sample, entry));
      TV_TRY(AddOutputs(test.name, sample, entry));
    } else if (!sample.fault) {
      const std::string expected = GraphAsJson(sample.graph, {.data = true}) + "\n";
      TV_LET(reading, Save(test.name + ".expected.json", AsBytes(expected)));
      entry["reading"] = reading;
    }
    return entry;
  }

 private:
  // Gives `name` back.
  Result<std::string> Save(const std::string& name, Bytes bytes, Bytes rest = {}) const {
    TV_TRY(WriteFile(folder_ / name, bytes, rest));
    return name;
  }

  Result<std::string> SaveArray(const std::string& name, DataType type, const Shape& shape,
                                Buffer data) const {
    TV_LET(array, NpyArrayOf(type, shape, Share(std::move(data))));
    return Save(name + ".npy", AsBytes(NpyHeader(array)), array.data.view);
  }

  Status AddInputs(const std::string& name, const Sample& sample, Json& entry) const {
    const StatedGraph& graph = sample.graph;
    Json& inputs = entry["inputs"] = Json::array();
    for (const NodeId id : graph.Bound(NodeKind::kInput)) {
      const Tensor& tensor = graph.tensors[graph.OutputsOf(graph.nodes[id])[0].tensor];
      TV_LET(saved, SaveArray(fmt::format("{}.input{}", name, inputs.size()), *tensor.type,
                              *tensor.shape, sample.inputs[inputs.size()]));
      inputs.push_back(saved);
    }
    return {};
  }

  Status AddOutputs(const std::string& name, const Sample& sample, Json& entry) const {
    const StatedGraph& graph = sample.graph;
    Json& outputs = entry["outputs"] = Json::array();
    for (const oracle::Array& array : oracle::Demanded(graph, sample.inputs)) {
      std::vector<uint64_t> values;
      std::vector<size_t> undefined;
      for (const oracle::Element& element : array.elements) {
        if (!element.bits) undefined.push_back(values.size());
        values.push_back(element.bits.value_or(0));
      }
      const Shape shape(array.sizes.size(), [&](size_t axis) { return array.sizes[axis]; });
      TV_LET(saved, SaveArray(fmt::format("{}.output{}", name, outputs.size()), array.type, shape,
                              PackValues(array.type, values)));
      const bool is_bounded = !FactsOf(graph.format).divides_floats && IsFloat(array.type);
      const bool exact =
          !is_bounded && std::ranges::none_of(array.elements, [](const oracle::Element& element) {
            return element.allowed.has_value();
          });
      outputs.push_back({{"file", saved}, {"exact", exact}, {"undefined", undefined}});
    }
    return {};
  }

  Path folder_;
};

Result<uint64_t> ExportInto(const Selection& selection, const Claims& claims, const Path& folder) {
  const CaseList cases(selection, claims);
  const Exporter exporter(folder);
  std::vector<std::string> entries;
  for (uint64_t number = 0; number < cases.size(); ++number) {
    if (Interrupted()) return Fail(ErrorKind::kIo, "interrupted");
    const std::optional<Case> test = cases.At(number);
    const auto sample = test ? SampleFor(*test, *claims.Find(test->format)) : std::nullopt;
    if (!sample) continue;
    TV_LET(entry, exporter.Entry(*test, *sample));
    entries.push_back(JsonText(entry));
  }
  if (entries.empty()) return Fail(ErrorKind::kUsage, "no case is selected");
  std::ranges::sort(entries);
  JsonPrinter manifest;
  manifest.AddMembers({{"version", kManifestVersion}});
  manifest.StartList("cases");
  for (const std::string& entry : entries) manifest.AddPrinted(entry);
  TV_TRY(WriteFile(folder / "manifest.json", manifest.Finish() + "\n"));
  return entries.size();
}

// Moves all that is in `staging` up into its parent. The manifest goes last, so that a folder which
// has one is whole.
Status Publish(const Path& staging) {
  std::error_code error;
  std::vector<Path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(staging, error)) {
    if (entry.path().filename() != "manifest.json") names.push_back(entry.path().filename());
  }
  names.emplace_back("manifest.json");
  for (const Path& name : names) {
    const Path target = staging.parent_path() / name;
    if (!error) fs::rename(staging / name, target, error);
    if (error)
      return Fail(ErrorKind::kIo, "cannot create {}: {}", Quoted(target.string()), error.message());
  }
  return {};
}

}  // namespace

Result<uint64_t> ExportCases(const Selection& selection, const Claims& claims, const Path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    return Fail(ErrorKind::kUsage, "{} is not an empty folder", Quoted(folder.string()));
  }
  const bool is_new = !fs::exists(folder, error);
  TV_TRY(MakeFolder(folder));
  // Inside the folder, which may be the current one or a mount point, and so cannot be replaced.
  const Path staging = fs::absolute(folder, error) / fmt::format(".tensorvet-{}.tmp", getpid());
  janitor::WatchFolder(staging);
  const Result<uint64_t> count = ExportInto(selection, claims, staging);
  Status published;
  if (count) published = Publish(staging);
  fs::remove_all(staging, error);
  if (!count && is_new) fs::remove(folder, error);
  TV_TRY(published);
  return count;
}

}  // namespace tensorvet
