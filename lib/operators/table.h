// How a format writes down its operators: as rows of text, which become Signatures at first use.
#pragma once

#include <optional>
#include <string>

#include "lib/operators/size.h"
#include "tensorvet/signature.h"
#include "tensorvet/stated_graph.h"

namespace tensorvet::operators {

// A word for each column. A word lists types or OperatorTable::type_groups, with "|" between them.
// "scaled" stands for the block-scaled forms of the group "scalable".
struct TypeRow {
  std::string_view types;
  std::string_view needs{};
  Lifetime lifetime{};
  bool is_portable = true;
};

// An operand is written NAME:TYPE, then its shape, then any marks:
//   [N,H,1,_]  the rank and sizes      (S)  the same shape as others with S      nothing  any shape
//   ?  optional     *  a list     !  known early     #  constant     ~  unscaled
// OperandPattern says what these mean.
struct Row {
  std::string_view names;
  std::string_view inputs;
  std::string_view outputs;
  std::vector<TypeRow> types;  // The first that fits says what is needed.
  void (*rule)(Site&) = nullptr;
  std::string_view columns = "T";
  std::string_view when{};  // Such as "mode=NEAREST".
  std::string_view needs{};
  Lifetime lifetime{};
};

struct ElementType {
  DataType type;
  bool is_block_scaled = false;

  bool operator==(const ElementType&) const = default;
};

class Walk;

// All but `rows` may be left out.
struct OperatorTable {
  std::vector<Row> rows;
  std::vector<std::pair<std::string_view, std::string_view>> type_groups{};
  // The type that an attribute's enum value names.
  std::optional<DataType> (*type_named)(std::string_view word) = nullptr;

  // What applies to every operator, and to the graph as a whole.
  void (*common_rule)(Site&) = nullptr;
  void (*graph_rule)(Walk&) = nullptr;

  // Profiles and extensions, in the order in which to show them.
  std::vector<std::string_view> capabilities{};
  Lifetime has_profiles{INT32_MAX};
  // Those that a type needs, with spaces between them.
  std::string_view (*needs_of)(ElementType type) = nullptr;
  std::string_view lifts_known_early{};
  // The one level that has limits, and the name for having none.
  std::string_view level{};
  std::string_view no_level{};
};

const OperatorTable& TableOf(Format format);
OperandPattern ParseOperand(std::string_view text);

}  // namespace tensorvet::operators

// Each format defines this in its folder operators/.
#define TV_FORMAT(enumerator, name)        \
  namespace tensorvet::name {              \
  operators::OperatorTable OperatorRows(); \
  }
#include "tensorvet/formats.def"
#undef TV_FORMAT
