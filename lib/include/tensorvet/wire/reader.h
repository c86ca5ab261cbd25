// Checked access to a FlatBuffer.
//
// The generated verifier answers only yes or no, knows one layout, and does not bound the bytes
// that shared offsets stand for. This reader makes the same checks as each field is read, says
// which offset failed, and keeps to a budget. After a failure every read gives "absent", so a
// caller looks at status() once, at the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tensorvet/bytes.h"
#include "tensorvet/result.h"

namespace tensorvet::wire {

// A field's offset in its vtable: one of the generated VT_ constants. A vtable holds its own size
// and its table's, and then, for each slot, where in the table that field is. All take two bytes.
using Field = uint16_t;
constexpr Field FieldOfSlot(size_t slot) { return static_cast<Field>(4 + 2 * slot); }

// What a reported violation counts against the budget: roughly its size in memory.
inline constexpr uint64_t kViolationCost = 256;

class Table;

class Reader {
 public:
  // `file` must outlive the reader, and the reader its tables.
  explicit Reader(Bytes file);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // Both give an absent table where there is no sound one.
  Table Root();
  Table TableAt(uint32_t position);
  // Whether bytes 4 to 7 are `identifier`.
  bool HasIdentifier(std::string_view identifier) const;

  bool ok() const { return !error_; }
  Status status() const { return error_ ? Status(std::unexpected(*error_)) : Status(); }

  // Keeps the first error.
  void Stop(Error error);

  // Counts `bytes` against the budget. Returns false, and fails, once that is used up.
  bool Spend(uint64_t bytes) {
    if (bytes > budget_) return OverBudget();
    budget_ -= bytes;
    return true;
  }

  // Where the last part that has been read ends.
  uint64_t end() const { return end_; }

  uint32_t PositionOf(const uint8_t* byte) const {
    return static_cast<uint32_t>(byte - bytes_.data());
  }

 private:
  friend class Table;
  friend class Offsets;

  // Whether `size` bytes at `position` lie in the file and are aligned. If not, the reader fails
  // with a message about `what`. `alignment` is a power of two.
  bool Holds(uint64_t position, uint64_t size, uint32_t alignment, const char* what) {
    const bool is_aligned = (position & (alignment - 1)) == 0;
    if (position + size > bytes_.size() || !is_aligned) return Unsound(position, size, what);
    end_ = std::max(end_, position + size);
    return true;
  }
  template <typename T>
  T Load(uint32_t position) const {
    return LoadAt<T>(bytes_.subspan(position), 0);
  }

  // These take the position of an offset, and follow it.
  uint32_t Follow(uint32_t position);
  std::optional<Bytes> VectorVia(uint32_t position, uint32_t element_size);
  std::optional<std::string_view> StringVia(uint32_t position);

  [[gnu::cold]] bool Unsound(uint64_t position, uint64_t size, const char* what);
  [[gnu::cold]] bool OverBudget();

  Bytes bytes_;
  uint64_t budget_;
  uint64_t end_ = 0;
  std::optional<Error> error_;
};

// A vector of tables or of strings.
class Offsets {
 public:
  Offsets() = default;
  Offsets(Reader& reader, Bytes elements)
      : reader_(&reader),
        first_(reader.PositionOf(elements.data())),
        size_(static_cast<uint32_t>(elements.size() / 4)) {}

  bool present() const { return reader_ != nullptr; }
  // Drops to 0 when the reader fails, which ends any loop over the elements.
  uint32_t size() const { return present() && reader_->ok() ? size_ : 0; }
  Table TableAt(uint32_t index) const;
  std::string_view StringAt(uint32_t index) const {
    return reader_->StringVia(first_ + 4 * index).value_or("");
  }

 private:
  Reader* reader_ = nullptr;
  uint32_t first_ = 0;
  uint32_t size_ = 0;
};

// A table, or an absent one, all of whose fields are absent. Its getters are always inlined,
// since most fields are absent and a call would take longer than finding that out.
class Table {
 public:
  Table() = default;

  explicit operator bool() const { return position_ != 0; }
  uint32_t position() const { return position_; }
  // Null for an absent table.
  const uint8_t* address() const { return *this ? &reader_->bytes_[position_] : nullptr; }

  bool Has(Field field) const { return PositionOf(field) != 0; }
  bool HasAnyFrom(Field first) const {
    for (uint32_t field = first; field < vtable_size_; field += 2) {
      if (Has(static_cast<Field>(field))) return true;
    }
    return false;
  }
  bool HasAnyAfter(Field last) const { return HasAnyFrom(static_cast<Field>(last + 2)); }
  bool HasAny() const { return HasAnyFrom(FieldOfSlot(0)); }

  // The bytes of a scalar or struct field.
  [[gnu::always_inline]] std::optional<Bytes> Inline(Field field, uint32_t size,
                                                     uint32_t alignment) const {
    const uint32_t position = PositionOf(field);
    if (position == 0 || !reader_->Holds(position, size, alignment, "field")) return std::nullopt;
    return reader_->bytes_.subspan(position, size);
  }
  template <typename T>
  T Scalar(Field field, T absent = {}) const {
    const std::optional<Bytes> bytes = Inline(field, sizeof(T), sizeof(T));
    if (!bytes) return absent;
    return LoadAt<T>(*bytes, 0);
  }
  bool Flag(Field field) const { return Scalar<uint8_t>(field) != 0; }

  [[gnu::always_inline]] Table Child(Field field) const {
    const uint32_t target = Target(field);
    if (target == 0) return {};
    return reader_->TableAt(target);
  }
  [[gnu::always_inline]] std::optional<Bytes> Vector(Field field, uint32_t element_size) const {
    const uint32_t position = PositionOf(field);
    if (position == 0) return std::nullopt;
    return reader_->VectorVia(position, element_size);
  }
  [[gnu::always_inline]] std::optional<std::string_view> String(Field field) const {
    const uint32_t position = PositionOf(field);
    if (position == 0) return std::nullopt;
    return reader_->StringVia(position);
  }
  Offsets Children(Field field) const {
    const auto elements = Vector(field, 4);
    if (!elements) return {};
    return {*reader_, *elements};
  }
  // Where an offset field points, or 0.
  uint32_t Target(Field field) const {
    const uint32_t position = PositionOf(field);
    if (position == 0) return 0;
    return reader_->Follow(position);
  }

 private:
  friend class Reader;

  // Where the field lies in the file, or 0 if it is absent.
  uint32_t PositionOf(Field field) const {
    if (field >= vtable_size_) return 0;
    const auto offset = reader_->Load<uint16_t>(vtable_ + field);
    if (offset == 0) return 0;
    return position_ + offset;
  }

  Reader* reader_ = nullptr;
  uint32_t position_ = 0;
  uint32_t vtable_ = 0;
  uint16_t vtable_size_ = 0;
};

inline uint32_t Reader::Follow(uint32_t position) {
  if (!Holds(position, 4, 4, "offset")) return 0;
  const auto offset = Load<uint32_t>(position);
  uint64_t target = uint64_t{position} + offset;
  // An offset of 0 would point at itself. It is reported as pointing past the end of any file.
  if (offset == 0) target += UINT32_MAX;
  if (!Holds(target, 4, 4, "object")) return 0;
  return static_cast<uint32_t>(target);
}

inline Table Reader::TableAt(uint32_t position) {
  // Roughly what a decoded table takes in memory.
  constexpr uint64_t kTableCost = 64;
  if (position == 0 || !Holds(position, 4, 4, "table")) return {};
  // The distance to the vtable is signed, so this is meant to wrap.
  const uint32_t vtable = position - Load<uint32_t>(position);
  if (!Holds(vtable, 2, 2, "vtable")) return {};
  const auto size = Load<uint16_t>(vtable);
  // A vtable of odd size would end in half an entry. Its last byte then counts as misaligned.
  if (size % 2 != 0) {
    Unsound(vtable + 1, size, "vtable");
    return {};
  }
  if (!Holds(vtable, size, 2, "vtable") || !Spend(kTableCost + size)) return {};
  Table table;
  table.reader_ = this;
  table.position_ = position;
  table.vtable_ = vtable;
  table.vtable_size_ = size;
  return table;
}

inline std::optional<Bytes> Reader::VectorVia(uint32_t position, uint32_t element_size) {
  const uint32_t vector = Follow(position);
  if (vector == 0) return std::nullopt;
  const uint64_t size = uint64_t{Load<uint32_t>(vector)} * element_size;
  if (!Holds(vector + 4, size, 1, "vector") || !Spend(size)) return std::nullopt;
  return bytes_.subspan(vector + 4, size);
}

inline std::optional<std::string_view> Reader::StringVia(uint32_t position) {
  const auto bytes = VectorVia(position, 1);
  if (!bytes) return std::nullopt;
  const uint64_t end = PositionOf(bytes->data()) + bytes->size();
  if (!Holds(end, 1, 1, "string's end")) return std::nullopt;
  if (bytes_[end] == 0) return AsText(*bytes);
  Stop({ErrorKind::kMalformed, "a string lacks its terminator"});
  return std::nullopt;
}

inline Table Offsets::TableAt(uint32_t index) const {
  return reader_->TableAt(reader_->Follow(first_ + 4 * index));
}

}  // namespace tensorvet::wire
