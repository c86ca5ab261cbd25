// What a model holds besides its subgraphs: signatures, metadata, external buffers and the archive.
#include <algorithm>

#include "lib/tflite/archive.h"
#include "lib/tflite/decode_state.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using wire::Table;

// The content of a buffer that metadata names. Empty if there is no such buffer.
std::optional<Bytes> MetadataIn(DecodeState& state, uint32_t index, const std::string_view name) {
  if (index < state.buffers.size()) {
    const Bytes content = state.buffers[index].value_or(Bytes());
    state.reader.Spend(content.size());
    return content;
  }
  if (!state.reader.Spend(wire::kViolationCost)) return std::nullopt;
  constexpr size_t kMaxShown = 200;
  state.findings.Add(Rule::kModelMetadata, "metadata " + Quoted(name.substr(0, kMaxShown)),
                     fmt::format("it names buffer {}, but the model has {}", index,
                                 Counted(state.buffers.size(), "buffer")));
  return std::nullopt;
}

void ReadMetadata(DecodeState& state, const Table& root) {
  const Bytes unnamed = root.Vector(fbs::Model::VT_METADATA_BUFFER, 4).value_or(Bytes());
  for (size_t i = 0; i < unnamed.size() / 4; ++i) {
    const std::optional<Bytes> content = MetadataIn(state, LoadAt<uint32_t>(unnamed, i), "");
    if (content) state.AddExtra({.kind = &extra::kMetadataBuffer, .bytes = *content});
  }

  const wire::Offsets entries = root.Children(fbs::Model::VT_METADATA);
  for (uint32_t i = 0; i < entries.size(); ++i) {
    const Table entry = entries.TableAt(i);
    state.NoteOtherFields(entry, fbs::Metadata::VT_BUFFER);
    const std::string_view name = entry.String(fbs::Metadata::VT_NAME).value_or("");
    const std::optional<Bytes> content =
        MetadataIn(state, entry.Scalar<uint32_t>(fbs::Metadata::VT_BUFFER), name);
    // The encoder sets that mark again where it applies.
    if (!content || name == kOutsideDataMark) continue;
    const bool names_the_writer = name == "min_runtime_version" || name == "CONVERSION_METADATA";
    state.AddExtra({.kind = names_the_writer ? &extra::kWriterMetadata : &extra::kMetadata,
                    .key = name,
                    .bytes = *content});
  }
}

void ReadSignature(DecodeState& state, const Table& table, uint32_t position) {
  using Stored = fbs::SignatureDef;
  const auto report = [&](std::string detail) {
    state.findings.Add(Rule::kBindingSignature, fmt::format("signature {}", position),
                       std::move(detail));
  };
  state.NoteOtherFields(table, Stored::VT_SUBGRAPH_INDEX);
  table.String(Stored::VT_DEPRECATED_TAG);
  const std::optional<std::string_view> key = table.String(Stored::VT_SIGNATURE_KEY);
  if (!key) report("it has no signature_key");
  const auto block = table.Scalar<uint32_t>(Stored::VT_SUBGRAPH_INDEX);
  if (block >= state.subgraphs.size()) {
    return report(fmt::format("subgraph_index is {}, but the model has {}", block,
                              Counted(state.subgraphs.size(), "subgraph")));
  }

  const Subgraph& subgraph = state.subgraphs[block];
  std::vector<Link> links;
  for (const auto& [direction, field] :
       {std::pair{role::kInput, Stored::VT_INPUTS}, {role::kOutput, Stored::VT_OUTPUTS}}) {
    const wire::Offsets maps = table.Children(field);
    for (uint32_t i = 0; i < maps.size(); ++i) {
      const Table map = maps.TableAt(i);
      state.NoteOtherFields(map, fbs::TensorMap::VT_TENSOR_INDEX);
      const auto index = map.Scalar<uint32_t>(fbs::TensorMap::VT_TENSOR_INDEX);
      const Link link{direction, map.String(fbs::TensorMap::VT_NAME).value_or(""),
                      subgraph.IdOf(index)};
      if (link.tensor != kNoId) {
        links.push_back(link);
      } else {
        report(fmt::format("{} {} is tensor {}, but the subgraph has {}", direction, i, index,
                           Counted(subgraph.count, "tensor")));
      }
    }
  }
  static constexpr uint32_t kFirstSubgraph[] = {0};
  state.AddExtra({.kind = &extra::kSignature,
                  .key = key.value_or(""),
                  .bytes = table.Inline(Stored::VT_SUBGRAPH_INDEX, 4, 4)
                               .value_or(AsBytes(std::span(kFirstSubgraph))),
                  .type = DataType::kU32,
                  .links = state.graph.KeepList(std::move(links))});
}

void ReadDebugIndices(DecodeState& state) {
  const auto index_of = [](const Subgraph& subgraph) {
    return subgraph.table.Scalar<int32_t>(fbs::SubGraph::VT_DEBUG_METADATA_INDEX, -1);
  };
  if (std::ranges::count(state.subgraphs, -1, index_of) == std::ssize(state.subgraphs)) return;
  std::vector<int32_t> indices(state.subgraphs.size());
  std::ranges::transform(state.subgraphs, indices.begin(), index_of);
  state.AddNumbers(extra::kDebugIndex, DataType::kI32,
                   AsBytes(state.graph.KeepList(std::move(indices))));
}

// Whatever follows the last part that has been read.
void ReadTrailer(DecodeState& state) {
  Bytes trailer = state.file.subspan(std::max(state.reader.end(), state.outside_end));
  if (const std::optional<Bytes> archive = FindArchive(trailer)) {
    state.AddExtra({.kind = &extra::kArchive, .bytes = state.graph.Keep(ArchiveAt(*archive, 0))});
    trailer = trailer.first(trailer.size() - archive->size());
  }
  // Writers pad with zeros, and old ones leave a small table behind that nothing refers to. Parts
  // that have not been read may lie there too, and are reported already.
  constexpr size_t kLeastData = 16;
  const bool is_padding =
      trailer.size() < kLeastData || std::ranges::count(trailer, 0) == std::ssize(trailer);
  if (is_padding || state.has_other_fields || !state.violations.empty()) return;
  state.graph.unmodelled.push_back(fmt::format(
      "the file has {} after the model that are no ZIP archive", Counted(trailer.size(), "byte")));
}

}  // namespace

void DecodeExternalBuffers(DecodeState& state, const Table& root) {
  const wire::Offsets files = root.Children(fbs::Model::VT_EXTERNAL_BUFFER_GROUPS);
  for (uint32_t i = 0; i < files.size(); ++i) {
    const Table file = files.TableAt(i);
    state.NoteOtherFields(file, fbs::ExternalBufferGroup::VT_NAME);
    state.AddExtra({.kind = &extra::kExternalFile,
                    .key = file.String(fbs::ExternalBufferGroup::VT_NAME).value_or("")});
  }
  const wire::Offsets buffers = root.Children(fbs::Model::VT_EXTERNAL_BUFFERS);
  for (uint32_t i = 0; i < buffers.size(); ++i) {
    const Table buffer = buffers.TableAt(i);
    state.AddTable(extra::kExternalBuffer, buffer, "ExternalBuffer");
    state.external_ids.push_back(buffer.Scalar<uint32_t>(fbs::ExternalBuffer::VT_ID));
    const auto group = buffer.Scalar<uint32_t>(fbs::ExternalBuffer::VT_GROUP);
    if (group < files.size()) continue;
    state.findings.Add(Rule::kConstantBuffer, fmt::format("external buffer {}", i),
                       fmt::format("its group is {}, but the model has {}", group,
                                   Counted(files.size(), "group")));
  }
  std::ranges::sort(state.external_ids);
}

void DecodeModelExtras(DecodeState& state, const Table& root) {
  const std::string_view description = root.String(fbs::Model::VT_DESCRIPTION).value_or("");
  if (!description.empty()) state.AddExtra({.kind = &extra::kDescription, .key = description});
  ReadMetadata(state, root);
  const wire::Offsets signatures = root.Children(fbs::Model::VT_SIGNATURE_DEFS);
  for (uint32_t i = 0; i < signatures.size(); ++i) ReadSignature(state, signatures.TableAt(i), i);
  ReadDebugIndices(state);
  ReadTrailer(state);
}

}  // namespace tensorvet::tflite
