// What a file says about a tensor, an operator or the whole model, beyond the fields that all
// formats share: a signature, an entry of metadata, the indices of a sparse constant. Shared code
// shows, compares and carries these without knowing what they mean. They are views, which the graph
// that holds them keeps alive. Thread-safe.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tensorvet/attributes.h"
#include "tensorvet/bytes.h"
#include "tensorvet/data_type.h"
#include "tensorvet/rules.h"

namespace tensorvet {

struct StatedGraph;

// What an extra may give away about a model, and so what `strip` does with it.
enum class Reveals : uint8_t {
  kStructure,    // It is kept.
  kNames,        // Its key and the names of its links are replaced.
  kDescription,  // It is dropped, since the model runs without it.
  kAnything,     // It is needed, and nobody can say what is in it.
};

// Each format lists its own. They are static objects, and are compared by address.
struct ExtraKind {
  // Users store this in the causes of known failures, so it never changes.
  std::string_view name;
  Rule rule;      // What a library breaks if it loses one.
  int since = 0;  // The order of the generation that added it.
  // It describes the program that wrote the file. It is not compared, and stays behind when the
  // graph moves to another format.
  bool is_incidental = false;
  Reveals reveals = Reveals::kStructure;
};

// A tensor that an extra refers to.
struct Link {
  std::string_view role;    // Such as "input" or "scales".
  std::string_view name{};  // What the extra calls it, if it has a name for it.
  uint32_t tensor;          // A TensorId.
};

struct Extra {
  const ExtraKind* kind;
  std::string_view key{};  // Text that a user chose. It tells apart several of one kind.
  Bytes bytes{};
  std::optional<DataType> type{};  // If it is set, `bytes` is a list of such numbers.
  Attributes table{};
  std::span<const Link> links{};
};

using Extras = std::span<const Extra>;

// The first of that kind, or null.
const Extra* FindExtra(Extras extras, const ExtraKind& kind);

// The kind and any key, such as `metadata "labels"`. Safe to print.
std::string TitleOf(const Extra& extra);
// All else that it says. Bytes without a type are shown by their number alone. Safe to print.
std::string ShowExtra(const StatedGraph& graph, const Extra& extra);

// Whether the model, or any of its tensors or nodes, has one.
bool HasExtras(const StatedGraph& graph);
void DropExtras(StatedGraph& graph);

}  // namespace tensorvet
