// An operator's parameters: Arm NN's descriptor, or TOSA's attribute. The schemas describe them
// all, so no code here knows any operator. These are views into a buffer whose offsets have been
// checked, and the graph that holds them keeps that buffer alive. Thread-safe.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensorvet/bytes.h"
#include "tensorvet/data_type.h"

namespace tensorvet {

namespace wire {
struct FieldLayout;
struct Layout;
class Table;
}  // namespace wire

class Attribute;

// A table of attributes.
class Attributes {
 public:
  // What a node has if its kind takes none, or if no schema of ours describes them.
  Attributes() = default;
  // Each field has its default.
  explicit Attributes(const wire::Layout& layout) : layout_(&layout) {}

  // What reading a table showed, besides its values.
  struct Survey {
    // The newest field or enum value in use, and the order of the generation that added it.
    const wire::FieldLayout* newest_field = nullptr;
    int since = 0;
    // The first field whose value its enum lacks, and that value.
    const wire::FieldLayout* unknown_field = nullptr;
    int64_t unknown_value = 0;
    bool has_later_fields = false;  // Some that the schema does not have.
  };
  // Checks every offset in `table`, which may be absent. The result may be used only if the table's
  // reader has not failed.
  static Attributes Read(const wire::Table& table, const wire::Layout& layout, Survey& survey);

  // Null for Attributes().
  const wire::Layout* layout() const { return layout_; }
  // Whether the file has the table. If not, each field has its default.
  bool is_stored() const { return table_ != nullptr; }

  // One for each field of the layout, in its order.
  std::vector<Attribute> All() const;
  // Empty if the layout has no field with exactly this name.
  std::optional<Attribute> Find(std::string_view name) const;

 private:
  friend class Attribute;
  Attributes(const wire::Layout* layout, const uint8_t* table) : layout_(layout), table_(table) {}
  Attribute At(const wire::FieldLayout& field) const;
  const uint8_t* AddressOf(uint16_t field) const;

  const wire::Layout* layout_ = nullptr;
  const uint8_t* table_ = nullptr;
};

// One field of such a table: a scalar, a string, a table, a union, or a list of scalars or of
// tables.
class Attribute {
 public:
  const wire::FieldLayout& field() const { return *field_; }
  std::string_view name() const;
  bool is_stored() const { return stored_ != nullptr; }
  // An absent list or string counts as an empty one.
  bool has_default() const;
  // The order of the generation that added this field or its enum value. 0 if it has its default.
  int since() const;

  // The elements of a list, or the bytes of a string. 1 for anything else.
  size_t size() const;

  // These take a scalar, or an `index` below size() in a list of them.
  uint64_t Bits(size_t index = 0) const;
  int64_t Integer(size_t index = 0) const;
  float Float(size_t index = 0) const;
  // The name of an enum's value. Empty if it has none, and for a list.
  std::string_view Word() const;
  // Of a string or a list of scalars.
  Bytes bytes() const;
  // Of a table, or of a list of them.
  Attributes Table(size_t index = 0) const;

  // The type of the one value that a list of bytes stands for. Empty if it is only bytes, or too
  // short. `operand_type` is that of the node's first operand.
  std::optional<DataType> HeldType(std::optional<DataType> operand_type) const;

  // The whole value, so that two are the same exactly if their texts are. Safe to print.
  std::string ToString(std::optional<DataType> operand_type = {}) const;

 private:
  friend class Attributes;
  Attribute(const wire::FieldLayout& field, const uint8_t* stored, const wire::Layout* table)
      : field_(&field), table_(table), stored_(stored) {}
  std::string ScalarText(size_t index) const;

  const wire::FieldLayout* field_;
  const wire::Layout* table_;  // Of a table, or what a union holds.
  const uint8_t* stored_;      // The scalar, the table, or the length in front of a list. Or null.
};

// "stride=[2,2] acc_type=FP32": each attribute that does not have its default.
std::string ShowAttributes(const Attributes& attributes, std::optional<DataType> operand_type = {});

}  // namespace tensorvet
