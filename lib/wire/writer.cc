#include "tensorvet/wire/writer.h"

#include <algorithm>
#include <memory>

namespace tensorvet::wire {
namespace {

// The widest alignment that any schema asks for.
constexpr size_t kMaxAlignment = 8;
// A vector starts with the number of its elements.
constexpr uint32_t kCountBytes = 4;

}  // namespace

Entry Entry::Inline(const FieldLayout& of, uint64_t bits) {
  Entry entry(of.offset, bits);
  entry.width = static_cast<uint8_t>(of.width);
  entry.present = true;
  if (of.type == ValueType::kStruct) entry.kind = Kind::kPair;
  return entry;
}

uint32_t FindVector(Bytes old, Bytes data, size_t element_size, size_t padding) {
  // Unsigned, so data that lies before `old` gives a position past its end.
  const uintptr_t position =
      reinterpret_cast<uintptr_t>(data.data()) - reinterpret_cast<uintptr_t>(old.data());
  if (position <= kCountBytes || position >= old.size() || position % kCountBytes != 0) return 0;
  const size_t stored_bytes = LoadAt<uint32_t>(old, position / kCountBytes - 1) * element_size;
  const bool fits = stored_bytes >= data.size() && stored_bytes <= data.size() + padding &&
                    stored_bytes <= old.size() - position;
  if (!fits) return 0;
  return static_cast<uint32_t>(position - kCountBytes);
}

Writer::Writer(Bytes old, size_t expected_new_bytes)
    : builder_(old.size() + expected_new_bytes), old_(old) {
  // The old buffer goes in as a vector of bytes that nothing refers to.
  if (!old.empty()) old_start_ = NewVector(old, 1, kMaxAlignment).o - kCountBytes;
}

Ref Writer::Old(uint32_t position) const {
  if (position == 0) return {};
  return {old_start_ - position};
}

Ref Writer::Data(Bytes data, size_t element_size, size_t alignment, size_t padding) {
  if (const uint32_t stored = FindVector(old_, data, element_size, padding)) return Old(stored);
  return NewVector(data, element_size, alignment);
}

// The builder's own functions for this differ between its releases.
Ref Writer::NewVector(Bytes data, size_t element_size, size_t alignment) {
  builder_.PreAlign(data.size(), std::max({alignment, element_size, size_t{kCountBytes}}));
  builder_.PushBytes(data.data(), data.size());
  return {builder_.PushElement(static_cast<uint32_t>(data.size() / element_size))};
}

Ref Writer::Table(std::span<const Entry> entries) {
  const flatbuffers::uoffset_t start = builder_.StartTable();
  for (const Entry& entry : entries) Add(entry);
  return {builder_.EndTable(start)};
}

SharedBytes Writer::Seal(Ref root, const char* identifier) {
  builder_.Finish(root, identifier);
  auto owner = std::make_shared<const flatbuffers::DetachedBuffer>(builder_.Release());
  return {{owner->data(), owner->size()}, owner};
}

}  // namespace tensorvet::wire
