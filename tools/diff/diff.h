// Compares what two graphs mean, across generations and formats. Thread-safe.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet {

// What can differ besides the fields of tensorvet/fields.h. Like their ids, these never change.
namespace aspect {

inline constexpr std::string_view kOnlyInFirst = "only-in-first";
inline constexpr std::string_view kOnlyInSecond = "only-in-second";
inline constexpr std::string_view kBlock = "block";
inline constexpr std::string_view kSource = "source";      // Where an operand comes from.
inline constexpr std::string_view kOverride = "override";  // Whether an input has one.
inline constexpr std::string_view kOrder = "order";        // Of a variable's reads and writes.

}  // namespace aspect

// What a difference shows for an extra that one graph lacks.
inline constexpr std::string_view kAbsentExtra = "absent";

// One way in which two graphs differ.
struct Difference {
  // For people to read. Each is safe to print.
  std::string place;
  std::string field;
  std::string first;
  std::string second;

  // For programs: a field's id, or one of the aspects above.
  std::string_view aspect{};
  // If a tensor differs, what it has in the first graph.
  std::optional<Shape> first_shape{};
  Quantization first_quantization{};
  const ExtraKind* extra = nullptr;  // If an extra differs. The aspect is then its name.

  std::string ToString() const;
};

struct Comparison {
  std::vector<Difference> differences;
  // Names that differ only in their numbers, if DiffOptions asks for them apart.
  std::vector<Difference> renamings{};
  // A line for each part in which the graphs may differ unseen.
  std::vector<std::string> not_compared{};
};

struct DiffOptions {
  // Whether the nodes of both graphs stand in the order in which they run, as they do in a file.
  // Only then can it be told whether a variable is read before it is written.
  bool nodes_are_ordered = true;
  // Converters number their names, as in "layer_17", so one more operator shifts all that follow.
  // With this, such numbers do not count, unless the name is an input's or an output's.
  bool renamings_apart = false;
};

// The order of layers, their numbering and their spelling do not count. The graphs need not be
// valid. Takes close to linear time.
Comparison Diff(const StatedGraph& first, const StatedGraph& second, DiffOptions options = {});

}  // namespace tensorvet
