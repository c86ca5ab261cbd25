// The formats, and what each of their generations can express.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "tensorvet/data_type.h"
#include "tensorvet/result.h"

namespace tensorvet {

enum class Format : uint8_t { kArmnn, kTosa };

std::string_view NameOf(Format format);
std::optional<Format> FindFormat(std::string_view name);

enum class Feature : uint8_t {
  // Meanings.
  kQuantization,
  kPerAxis,
  kScalar,
  kUnranked,
  kUnknownSize,
  kUnequalRanks,
  kConstantFlag,
  kOverride,
  kVariable,
  kRegions,
  kLocation,
  // Arm NN spellings.
  kBindingIds,         // inputIds and outputIds may hold binding ids, not layer indices.
  kWeightsLayout,      // Depthwise weights are [1,H,W,I*M]; FullyConnected weights are inputs.
  kConvolutionInputs,  // Convolution weights are inputs.
  kElementwiseBinary,
  // TOSA spellings.
  kWideFloats,            // BF16 and FP8 constants are stored as FP32.
  kNarrowShapeValues,     // SHAPE constants take 6 bytes.
  kShiftOperand,          // MUL's shift is a third operand.
  kAttributePerOperator,  // An attribute's tag is its operator's number.
  kYield,                 // YIELD is operator 72.
  kShapeTable,            // Shape values have a table of their own.
};

struct Generation {
  Format format;
  std::string_view name;
  std::string_view family;  // Generations of one family share their numbers.
  int order;                // Position among the format's generations, oldest first.
  bool writable;
  uint32_t features;
  uint32_t types;

  bool Has(Feature feature) const { return (features >> static_cast<int>(feature) & 1) != 0; }
  bool Has(DataType type) const { return (types >> static_cast<int>(type) & 1) != 0; }
};

// Oldest first. Generations are static objects, and are compared by address.
std::span<const Generation> GenerationsOf(Format format);
inline const Generation& NewestOf(Format format) { return GenerationsOf(format).back(); }

// Finds a generation by name, in any letter case. Any Arm NN release from 19.08 on names the
// generation that it belongs to, and a TOSA family (G1 to G6) names its newest writable member.
[[nodiscard]] Result<const Generation*> FindGeneration(std::string_view name);

}  // namespace tensorvet
