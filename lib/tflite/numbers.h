// The numbers that TFLite stores for types, operators and options. Thread-safe.
#pragma once

#include "lib/tflite/generations.h"
#include "tensorvet/stated_graph.h"
#include "tensorvet/wire/schema.h"

namespace tensorvet::tflite {

inline constexpr uint32_t kSchemaVersion = 3;
// In place of a tensor's position.
inline constexpr int32_t kNoTensor = -1;
// The converter adds an entry of metadata with this name to a file that has data outside.
inline constexpr std::string_view kOutsideDataMark = "buffer_location";

const wire::Schema& Schema();

struct TypeNumber {
  DataType type;
  Order since;
};
// Null for an unknown number.
const TypeNumber* TypeOfNumber(int8_t number);
// `type` must be one that TFLite has.
int8_t NumberOfType(DataType type);

struct OperatorFacts {
  std::string_view name;
  int32_t number;
  Order since;
  const wire::Layout* options;  // Null if it takes none.
  bool runs_subgraphs;
};
// Both give null if there is none.
const OperatorFacts* OperatorOfNumber(int32_t number);
const OperatorFacts* OperatorOfName(std::string_view name);
// Empty for a node that is no operator of TFLite's.
std::string_view OperatorNameOf(const Node& node);

// Whether an option of this name holds the positions of subgraphs.
bool NamesSubgraphs(std::string_view option);

// An operator has two unions of options, since the first ran out of tags.
struct OptionsUnion {
  wire::Field tag;
  wire::Field table;
  const wire::Enumeration* members;
};
std::span<const OptionsUnion, 2> OptionsUnions();

struct OptionsTag {
  const OptionsUnion* in;
  uint8_t tag;
};
// Empty if neither union holds `options`.
std::optional<OptionsTag> TagOf(const wire::Layout& options);

}  // namespace tensorvet::tflite
