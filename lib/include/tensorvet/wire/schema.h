// A schema as data, for code that walks a buffer field by field. Immutable once it is set up, and
// then thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "tensorvet/generation.h"
#include "tensorvet/wire/reader.h"

namespace tensorvet::wire {

struct Layout;

// The names of an enum's values, or of a union's tags.
struct Enumeration {
  struct Member {
    std::string_view name;
    int64_t number;
    const Layout* table = nullptr;  // What a union holds under this tag.
    int since = 0;                  // The order of the generation that added it.
  };

  // Several names may have one number. The first is then the one to show.
  std::vector<Member> members;
  const Layout* table_of_unknown_tags = nullptr;

  // Null if there is none. A name may be in any letter case.
  const Member* OfNumber(int64_t number) const;
  const Member* OfName(std::string_view name) const;
  // Null for the tag NONE, and for a tag that has no table.
  const Layout* TableOf(uint8_t tag) const;
};

enum class ValueType : uint8_t {
  kBool,
  kSigned,
  kUnsigned,
  kFloat,
  kStruct,
  kString,
  kTable,
  kUnion
};

// What a string or a vector of bytes stands for.
enum class Holds : uint8_t {
  kBytes,
  kOperandValue,  // One value of the type of its node's first operand, with any padding.
  kFloat32,       // One binary32, with any padding.
  kName,          // What a user calls a block or a variable.
  kOperatorName,  // Which operator this is.
};

struct FieldLayout {
  std::string_view name;
  std::string_view old_name;  // What older JSON calls it. Empty if it was never renamed.
  int since = 0;              // The order of the generation that added it.
  Holds holds = Holds::kBytes;
  Field offset = 0;  // In the vtable. For a member of a struct, in the struct.
  // For a vector, the type, the width and the alignment are those of its elements.
  ValueType type = ValueType::kUnsigned;
  bool is_vector = false;
  uint32_t width = 4;
  uint32_t alignment = 4;
  uint64_t default_bits = 0;                 // What an absent scalar stands for.
  const Layout* table = nullptr;             // Of a table or a struct.
  const Enumeration* enumeration = nullptr;  // Of an enum, a union or a union's tag.
  // A value above 1 is the position of data after the buffer.
  bool locates_outside_data = false;

  bool is_scalar() const { return type <= ValueType::kFloat; }
  // Whether the table holds the value itself, and not an offset to it.
  bool is_inline() const { return !is_vector && type <= ValueType::kStruct; }
  // Of a union: where its tag is.
  Field tag_offset() const { return static_cast<Field>(offset - 2); }
  // The value of an integer that is stored as `bits`.
  int64_t IntegerOf(uint64_t bits) const;
};

// A table or a struct.
struct Layout {
  std::string_view name;
  std::vector<FieldLayout> fields;  // In the order of their slots.
  bool is_opaque = false;           // It stands for any table whose fields have no names here.
  std::vector<std::string_view> dropped_fields;  // They once existed, and have no slot now.

  // The first field that a later schema could have added.
  Field end() const { return FieldOfSlot(fields.size()); }
  // Null if there is none, in any letter case and under its old name too.
  const FieldLayout* FindField(std::string_view field_name) const;
};

// The schema's own attributes mark what FlatBuffers has no word for:
//   (opaque) on a table sets Layout::is_opaque.
//   (since: "21.05") on a field sets FieldLayout::since. On an enum, (since: "A 20.05, B 24.11")
//   gives the generation of A and the members after it, and then that of B and those after it.
//   (was: "NAME") and (holds: "operand", "f32", "name" or "operator") on a field set its old_name
//   and holds. (outside_data) on a field sets FieldLayout::locates_outside_data. (numbering:
//   "NAME") on a number makes it an enum, and on a table a union, whose members depend on the
//   generation. The format fills them in through Numbering().
class Schema {
 public:
  // `binary` is a schema as flatc embeds it. It must be static, since the names are views into it.
  // `generations` are those that the schema names.
  Schema(const uint8_t* binary, std::span<const Generation> generations);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  const Layout& root() const { return *root_; }
  const char* identifier() const { return identifier_; }
  // `name` is relative to the root's namespace. The table must exist.
  const Layout& LayoutNamed(std::string_view name) const { return layouts_.at(name); }
  // Like LayoutNamed(), but null if there is none.
  const Layout* FindLayout(std::string_view name) const;

  // It must exist.
  const Enumeration& UnionNamed(std::string_view name) const { return enumerations_.at(name); }

  // For setting up.
  Enumeration& Numbering(std::string_view name) { return enumerations_[name]; }
  void SetRoot(std::string_view name) { root_ = &LayoutNamed(name); }
  void SetDroppedFields(std::string_view table, std::vector<std::string_view> names) {
    layouts_.at(table).dropped_fields = std::move(names);
  }

 private:
  class Loader;

  // Maps, since fields point to their elements.
  std::map<std::string_view, Layout> layouts_;
  std::map<std::string_view, Enumeration> enumerations_;
  const Layout* root_ = nullptr;
  const char* identifier_ = nullptr;
};

// Up to eight bytes as one little-endian number.
uint64_t BitsOf(Bytes bytes);

}  // namespace tensorvet::wire
