#include "lib/tflite/decode_state.h"

#include <memory>

#include "tensorvet/element.h"

namespace tensorvet::tflite {

DecodeState::DecodeState(const SharedBytes& bytes) : file(bytes.view), reader(bytes.view) {
  graph.format = Format::kTflite;
  graph.source = file;
  graph.storage.reserve(2);
  graph.storage.push_back(bytes.owner);
}

bool DecodeState::TooMany(size_t count, std::string_view what) {
  reader.Stop({ErrorKind::kUnsupported,
               fmt::format("{} {} are past the limit of {}", count, what, kMaxGraphItems)});
  return false;
}

void DecodeState::AddExtra(const Extra& extra) {
  Stores(extra.kind->since);
  constexpr size_t kUsualMost = 8;
  pending_.reserve(kUsualMost);
  if (reader.Spend(sizeof(extra))) pending_.push_back(extra);
}

void DecodeState::AddNumber(const ExtraKind& kind, DataType type, const wire::Table& table,
                            wire::Field field, int64_t absent) {
  if (!table.Has(field)) return;
  const uint32_t width = FactsOf(type).bits / 8U;
  const std::optional<Bytes> bytes = table.Inline(field, width, width);
  if (bytes && IntegerOf(type, wire::BitsOf(*bytes)) != absent) AddNumbers(kind, type, *bytes);
}

Attributes DecodeState::AddTable(const ExtraKind& kind, const wire::Table& table,
                                 std::string_view layout) {
  Attributes::Survey survey;
  const Attributes attributes = Attributes::Read(table, Schema().LayoutNamed(layout), survey);
  if (!reader.ok()) return {};
  has_other_fields = has_other_fields || survey.has_later_fields;
  if (survey.unknown_field != nullptr) {
    findings.Add(Rule::kEnumKnown, std::string(kind.name),
                 fmt::format("{} is {}, which TFLite does not define", survey.unknown_field->name,
                             survey.unknown_value));
  }
  AddExtra({.kind = &kind, .table = attributes});
  return attributes;
}

Extras DecodeState::TakeExtras() {
  if (pending_.empty()) return {};
  if (!arena_) {
    constexpr size_t kFirstBlockBytes = 8192;
    arena_ = std::make_shared<std::pmr::monotonic_buffer_resource>(kFirstBlockBytes);
    graph.storage.push_back(arena_);
  }
  const std::span kept(
      std::pmr::polymorphic_allocator<Extra>(arena_.get()).allocate(pending_.size()),
      pending_.size());
  std::ranges::uninitialized_copy(pending_, kept);
  pending_.clear();
  return kept;
}

std::optional<Bytes> DecodeState::Outside(const wire::Table& table, wire::Field offset_field,
                                          wire::Field size_field) {
  const auto offset = table.Scalar<uint64_t>(offset_field);
  const auto size = table.Scalar<uint64_t>(size_field);
  if (offset <= 1) return std::nullopt;
  if (offset > file.size() || size > file.size() - offset) {
    reader.Stop(
        {ErrorKind::kMalformed, fmt::format("the model has {} bytes of data at byte {}, but the "
                                            "file ends at byte {}: it is truncated or damaged",
                                            size, offset, file.size())});
    return std::nullopt;
  }
  Needs(kT6);
  reader.Spend(size);
  graph.outside_data_start = std::min(graph.outside_data_start, offset);
  outside_end = std::max(outside_end, offset + size);
  return file.subspan(offset, size);
}

}  // namespace tensorvet::tflite
