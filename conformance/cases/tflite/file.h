// A TFLite file field by field, so that any of them can be set wrong or left out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/faults.h"
#include "conformance/cases/sample.h"

namespace tensorvet::frozen {

template <typename T>
using List = std::optional<std::vector<T>>;

struct TfliteBlockwise {
  int32_t scales;
  int32_t zero_points;
  int32_t block_size;
};

struct TfliteQuantization {
  List<float> scale{};
  List<int64_t> zero_point{};
  int32_t axis = 0;
  std::optional<TfliteBlockwise> blockwise{};
};

struct TfliteTensor {
  std::optional<std::string> name;
  List<int32_t> shape;
  List<int32_t> signature;
  bool has_rank = false;
  int32_t type = 0;
  uint32_t buffer = 0;
  std::optional<TfliteQuantization> quantization;
  bool variable = false;
  Attributes sparsity;
  uint32_t external_buffer = 0;
};

struct TfliteCode {
  int32_t old_code = 0;
  int32_t new_code = 0;
  std::optional<std::string> custom_code{};
  int32_t version = 1;

  bool operator==(const TfliteCode&) const = default;
};

struct TfliteOperator {
  uint32_t code = 0;
  std::vector<int32_t> inputs;
  std::vector<int32_t> outputs;
  uint8_t tag = 0;  // With 0 it has no options.
  Attributes options;
  // These two are absent if they are empty.
  Buffer custom_options;
  std::vector<int32_t> intermediates;
};

struct TfliteSubgraph {
  std::optional<std::string> name;
  List<TfliteTensor> tensors;
  std::vector<int32_t> inputs;
  std::vector<int32_t> outputs;
  List<TfliteOperator> operators;
};

struct TfliteBuffer {
  std::optional<Buffer> data{};
  bool outside = false;     // The data follows the FlatBuffer.
  uint64_t false_size = 0;  // Added to the size of outside data.
};

// An entry of metadata with its buffer, or an input or output of a signature with its tensor.
struct TfliteEntry {
  std::string name;
  uint32_t index;
};

struct TfliteSignature {
  std::optional<std::string> key;
  uint32_t subgraph = 0;
  List<TfliteEntry> inputs{std::in_place};
  List<TfliteEntry> outputs{std::in_place};
};

struct TfliteSchema;

struct TfliteFile : FrozenFile {
  const TfliteSchema* schema = nullptr;
  bool identifier = true;
  bool explicit_defaults = false;
  bool unaligned = false;
  uint32_t version = 3;
  List<TfliteCode> codes{std::in_place};
  List<TfliteSubgraph> subgraphs{std::in_place};
  List<TfliteBuffer> buffers{std::in_place};
  List<TfliteEntry> metadata;
  List<TfliteSignature> signatures;
  List<std::string> external_files;
  List<Attributes> external_buffers;
  Buffer archive;

  TfliteSubgraph& Main() { return subgraphs->front(); }
  // In the first subgraph: the tensor with that name, its position, its buffer, and the operator
  // that gives it. They must exist.
  TfliteTensor& operator[](std::string_view name) { return (*Main().tensors)[PositionOf(name)]; }
  int32_t PositionOf(std::string_view name);
  TfliteBuffer& BufferOf(std::string_view name) { return (*buffers)[(*this)[name].buffer]; }
  TfliteOperator& ProducerOf(std::string_view name);
  TfliteCode& CodeOf(std::string_view name) { return (*codes)[ProducerOf(name).code]; }
};

// Code generated from one frozen schema.
struct TfliteSchema {
  const Generation* generation;
  // These give nothing for a name that the schema lacks.
  std::optional<int32_t> (*type_number)(std::string_view name);
  std::optional<int32_t> (*operator_number)(std::string_view name);
  std::optional<int32_t> (*options_tag)(std::string_view name);
  // Leaves out the fields that the schema lacks.
  Buffer (*pack)(const TfliteFile& file);
};

std::span<const TfliteSchema> TfliteSchemas();

// What TFLite's schemas call `type`.
std::string TfliteTypeName(DataType type);

TfliteFile Lower(const Sample& sample, const TfliteSchema& schema);

}  // namespace tensorvet::frozen
