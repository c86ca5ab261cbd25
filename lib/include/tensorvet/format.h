// What sets one format apart from another, as plain facts. Shared code asks these, and never
// compares formats. Thread-safe.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensorvet/generation.h"
#include "tensorvet/rules.h"

namespace tensorvet {

// What the shape of a valid tensor stays within.
struct ShapeLimits {
  size_t max_rank;
  uint32_t min_size;
  uint32_t max_size;
  uint64_t max_elements;
};

// A named field of tensorvet/fields.h, and the generations that can store it.
struct StoredField {
  std::string_view id;
  Lifetime lifetime;
};

// What a format calls its fields of quantization, for messages.
struct QuantizationWords {
  std::string_view axis = "quantizationDim";
  std::string_view scales = "quantizationScales";
  std::string_view offset = "quantizationOffset";
};

struct FormatFacts {
  std::string_view title;  // As people write it.
  // Bytes 4 to 7 of its files. It ends in a zero byte, as FlatBuffers asks.
  const char* identifier;
  // Its own writer leaves the identifier out, so a file that has none is taken for this format.
  bool writers_omit_identifier = false;

  std::span<const Generation> generations;
  const Generation* default_target;  // What is written when only the format is named.
  std::string generation_hint;       // Completes the advice "name ...".
  // What messages call a generation, where its name is that of a release.
  std::string_view generation_noun = "generation";
  // A file says which generation wrote it. Otherwise that is the oldest one that has all its
  // fields.
  bool records_generation = false;

  std::span<const RuleSource> rule_sources;  // The rules that apply to it.
  ShapeLimits limits;
  std::vector<StoredField> stored_fields{};

  // Tensors have names, and any of them may hold data. A node goes by the name of its first result,
  // and Node::name is its source location. Otherwise layers have the names, and own their tensors.
  bool names_tensors = false;
  std::string_view no_location{};  // What its writers store in place of a source location.
  // A binding id is a position, from 0. Otherwise it is any number.
  bool binds_by_position = false;

  // Operators run in the order in which they are stored.
  bool runs_in_stored_order = false;
  // A type says only how values are stored. A tensor is quantized if it has scales, and each of
  // those has an offset of its own.
  bool has_storage_types = false;
  QuantizationWords quantization_words{};
  // This operator may take tensors that nothing gives a value, as its working memory.
  std::string_view operator_with_scratch{};
  // The operator that turns stored values into f32, if the evaluator runs it.
  std::string_view dequantizer{};
  // A result that the operands make a scalar may be stated as, or given as, [1].
  bool scalar_result_may_be_one = false;
  // One operator divides floats, exactly. Otherwise it takes a reciprocal and a multiplication,
  // each within an error bound.
  bool divides_floats = true;
  bool divides_shape_values = false;  // In some generation.

  // A model's JSON has one of these members at its root. The first is the usual one.
  std::vector<std::string_view> json_roots{};
  // JSON that cannot be parsed is still meant as a model if it has both words of one of these.
  std::vector<std::pair<std::string_view, std::string_view>> json_telltales{};
  bool has_mlir_dialect = false;
  // Converters make the other formats from this one, and change every operator on the way.
  bool is_converter_input = false;
};

const FormatFacts& FactsOf(Format format);

// The names, or the titles, of all formats, with `separator` between them.
std::string FormatNames(std::string_view separator);
std::string FormatTitles(std::string_view separator);

// The format whose identifier `file` carries.
std::optional<Format> FormatIdentifiedIn(std::span<const uint8_t> file);

}  // namespace tensorvet
