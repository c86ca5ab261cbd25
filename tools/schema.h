// The schemas as data, for the tools that walk a whole file field by field.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <optional>
#include <string_view>

#include "lib/wire/reader.h"
#include "tensorvet/generation.h"

namespace tensorvet::schema {

using Layout = flatbuffers::TypeTable;

// One field of a table or a struct.
class Field {
 public:
  Field(const Layout& owner, size_t slot) : owner_(&owner), slot_(slot) {}

  const Layout& owner() const { return *owner_; }
  size_t slot() const { return slot_; }
  wire::Field offset() const { return wire::FieldOfSlot(slot_); }
  std::string_view name() const { return owner_->names[slot_]; }
  flatbuffers::ElementaryType type() const {
    return static_cast<flatbuffers::ElementaryType>(code().base_type);
  }
  bool is_vector() const { return code().is_repeating != 0; }
  // The table, struct, union or enum that the field holds, or null.
  const Layout* referent() const {
    return code().sequence_ref < 0 ? nullptr : owner_->type_refs[code().sequence_ref]();
  }

  bool is_scalar() const { return type() < flatbuffers::ET_STRING; }
  bool is_struct() const {
    return type() == flatbuffers::ET_SEQUENCE && referent()->st == flatbuffers::ST_STRUCT;
  }
  bool is_signed() const;
  // Of a scalar or a struct, or of a vector's element.
  uint32_t width() const;

 private:
  const flatbuffers::TypeCode& code() const { return owner_->type_codes[slot_]; }

  const Layout* owner_;
  size_t slot_;
};

std::optional<Field> FindField(const Layout& layout, std::string_view name);

// A format's schema, with the numbers of one generation.
class Schema {
 public:
  explicit Schema(const Generation& generation) : generation_(generation) {}

  const Generation& generation() const { return generation_; }
  const Layout& root() const;
  const char* identifier() const;
  bool IsOpaque(const Layout& layout) const;

  // Whether `field` holds a union's value. The field before it then holds the tag.
  bool IsTagged(const Field& field) const;
  // The table that a field holds. Null for a union's tag NONE, and for an unknown tag.
  const Layout* TableOf(const Field& field, uint8_t tag) const;

  // Enum values and union tags. The name is empty if the number has none.
  std::string_view NameOfNumber(const Field& field, int64_t number) const;
  std::optional<int64_t> NumberOfName(const Field& field, std::string_view name) const;

 private:
  const Generation& generation_;
};

}  // namespace tensorvet::schema
