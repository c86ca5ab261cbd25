// The operators of each format, as data. They drive both CheckOperators() and the generators of
// cases. Signatures are static and thread-safe.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tensorvet/generation.h"

namespace tensorvet {

struct OperandPattern {
  std::string_view name;
  // One of Signature::columns, the name of a type, or "any".
  std::string_view type;
  // What `type` stands for. Both are empty for "any".
  std::optional<size_t> column{};
  std::optional<DataType> fixed_type{};

  // Each is a number, "_" for any size, or a symbol, which has one size throughout the operator.
  std::vector<std::string_view> dims{};
  bool has_rank = false;  // If not, `dims` is empty.
  // Operands with the same one have the same shape. Empty if there is none.
  std::string_view shape_symbol{};

  bool is_optional = false;  // Only the last operand may be, or be a list.
  bool is_list = false;      // It stands for any number of operands.
  // Its values must be known before the graph runs, unless a profile lifts that.
  bool is_known_early = false;
  bool is_constant = false;  // No profile lifts it.
  // Where its column is block-scaled, it has the type in which such values are computed.
  bool is_unscaled = false;
};

struct TypeSet {
  EnumSet<DataType> plain{};
  EnumSet<DataType> block_scaled{};
};

// A set of types for each column. Any choice of one from each is supported.
struct TypeCombination {
  std::vector<TypeSet> columns;
  std::vector<std::string_view> needs;  // Profiles and extensions, beyond those of the types.
  Lifetime lifetime;
  bool is_portable;  // Every implementation runs it.
};

namespace operators {
class Site;
}

// One form of an operator. An operator may have several, for other generations, numbers of operands
// or values of an attribute.
struct Signature {
  std::vector<std::string_view> names;  // The operators that have this form.
  Lifetime lifetime;
  // Attributes, each with the value that it has in this form, as Attribute::ToString() gives it.
  std::vector<std::pair<std::string_view, std::string_view>> conditions;
  // The constants that a layer holds count as further inputs, by their labels.
  std::vector<OperandPattern> inputs;
  std::vector<OperandPattern> outputs;
  // What has a type: a symbol that operands share, or an attribute.
  std::vector<std::string_view> columns;
  std::vector<TypeCombination> combinations;
  std::vector<std::string_view> needs;
  // What the patterns cannot say. May be null.
  void (*rule)(operators::Site& site);
};

std::span<const Signature> SignaturesOf(Format format);
// Those that have `name`, in the same order.
std::span<const Signature* const> SignaturesNamed(Format format, std::string_view name);

}  // namespace tensorvet
