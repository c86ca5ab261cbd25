// The one table of what a tensor and a node say. Whatever compares or lists graphs goes through it,
// so that a field cannot be seen by one of them and missed by another. Thread-safe.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "tensorvet/stated_graph.h"

namespace tensorvet {
namespace field {

// The field does not apply, or is not set.
struct Absent {};

// The file holds something here that cannot be read. A violation says why.
struct Unreadable {};

// One of a fixed set of our own words, such as "f32".
struct Word {
  std::string_view text;
};

// Text that a user chose. It may hold any bytes.
struct Name {
  std::string_view text;
};

// Constant data. `misstated` is Tensor::data_misstated.
struct Data {
  Bytes bytes;
  bool misstated = false;
};

using Scales = std::span<const float>;
using Offsets = std::span<const int32_t>;
// A node's attributes, of which at least one differs from its default.
struct NodeAttributes {
  Attributes attributes;
  std::optional<DataType> operand_type;
};

}  // namespace field

// A view into the graph that it came from, which must outlive it.
using FieldValue =
    std::variant<field::Absent, field::Unreadable, bool, int64_t, field::Word, field::Name,
                 const Shape*, field::Scales, field::Offsets, field::Data, field::NodeAttributes>;

struct FieldFacts {
  // Users store this in the causes of known failures, so it never changes.
  std::string_view id;
  // Takes a TensorId in the table of tensors, and a NodeId in that of nodes.
  FieldValue (*value_of)(const StatedGraph& graph, uint32_t item);
  // Sets a tensor's field from the ShowValue() of a value. Returns false if `text` is none.
  bool (*set)(Tensor& tensor, std::string_view text) = nullptr;

  // A field that can be set from text needs no code of its own outside the codecs. It travels to
  // adapters by its id, and is a loss unless the target format says that it stores it.
  bool is_named() const { return set != nullptr; }
};

// Connections are not fields: they join two items, and are compared by following them.
std::span<const FieldFacts> TensorFields();
std::span<const FieldFacts> NodeFields();

// Where two graphs first differ, item by item in their stored order.
struct FieldDifference {
  const FieldFacts* field;
  bool is_of_tensor;
  uint32_t item;
};

// Empty if every field is the same. Both graphs must have as many tensors, and as many nodes.
std::optional<FieldDifference> FirstFieldDifference(const StatedGraph& a, const StatedGraph& b);

// False for what a field has when nothing is said: absent, false, 0 or an empty name.
bool IsSet(const FieldValue& value);
// Floats are compared by their bits. Two unreadable values count as the same.
bool SameValue(const FieldValue& a, const FieldValue& b);

// Equal for values that are the same. It may differ between runs of the program.
uint64_t HashOf(const FieldValue& value);

// For a message; safe to print. Data is shown by its size alone.
std::string ShowValue(const FieldValue& value);

}  // namespace tensorvet
