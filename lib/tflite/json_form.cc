#include "lib/tflite/json_form.h"

#include <algorithm>

#include "lib/tflite/archive.h"
#include "lib/tflite/decode.h"
#include "lib/tflite/extra_kinds.h"
#include "tensorvet/write.h"

namespace tensorvet::tflite {
namespace {

constexpr std::string_view kArchiveEntry = "appended_archive";

bool HoldsArchive(const Extra& extra) {
  return extra.kind == &extra::kMetadata && extra.key == kArchiveEntry &&
         FindArchive(extra.bytes).value_or(Bytes()).size() == extra.bytes.size() &&
         !extra.bytes.empty();
}

// The file of `reading` with other extras and all data inside, for a generation from `oldest` on.
Result<SharedBytes> WrittenWith(const Reading& reading, std::span<const Extra> extras,
                                Order oldest) {
  StatedGraph graph = reading.stated();
  graph.extras = extras;
  graph.outside_data_start = UINT64_MAX;
  return WriteAsStated(graph, kGenerations[std::max(reading.generation().order, oldest)]);
}

}  // namespace

Result<SharedBytes> ToJsonForm(const SharedBytes& file) {
  TV_LET(reading, Decode(file));
  const StatedGraph& graph = reading.stated();
  std::vector<Extra> extras(graph.extras.begin(), graph.extras.end());
  const auto archive = std::ranges::find(extras, &extra::kArchive, &Extra::kind);
  // Writing refuses what is unmodelled, such as other bytes after the model.
  if (archive == extras.end() && !graph.has_outside_data() && graph.unmodelled.empty()) return file;
  if (archive != extras.end())
    *archive = {.kind = &extra::kMetadata, .key = kArchiveEntry, .bytes = archive->bytes};
  return WrittenWith(reading, extras, extra::kMetadata.since);
}

Result<Reading> FromJsonForm(const SharedBytes& buffer) {
  TV_LET(reading, Decode(buffer));
  std::vector<Extra> extras(reading.stated().extras.begin(), reading.stated().extras.end());
  const auto entry = std::ranges::find_if(extras, HoldsArchive);
  if (entry == extras.end() || !reading.valid()) return std::move(reading);
  *entry = {.kind = &extra::kArchive, .bytes = entry->bytes};
  return WrittenWith(reading, extras, kT1).and_then(Decode);
}

}  // namespace tensorvet::tflite
