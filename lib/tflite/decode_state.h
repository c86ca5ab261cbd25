// What the parts of the TFLite decoder share.
#pragma once

#include <memory_resource>
#include <vector>

#include "lib/findings.h"
#include "lib/tflite/extra_kinds.h"
#include "lib/tflite/numbers.h"
#include "tensorvet/limits.h"
#include "tensorvet/wire/reader.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {

namespace fbs = fb::tflite;

// Where a subgraph's tensors lie among those of the whole graph.
struct Subgraph {
  wire::Table table;
  TensorId first = 0;
  uint32_t count = 0;
  TensorId omitted = kNoId;  // Added when it is first needed.

  // kNoId if `position` is none of this subgraph's.
  TensorId IdOf(int64_t position) const {
    return position >= 0 && position < count ? first + static_cast<TensorId>(position) : kNoId;
  }
};

// An entry of the model's operator_codes.
struct Code {
  const OperatorFacts* facts;  // Null if it is unknown.
  Extras extras;
};

class DecodeState {
 public:
  explicit DecodeState(const SharedBytes& bytes);

  // The file stores a field of that generation. If it Needs() it, an older reader would also give
  // the file another meaning.
  void Stores(Order order) { stored = std::max(stored, order); }
  void Needs(Order order) {
    Stores(order);
    needed = std::max(needed, order);
  }

  // Notes fields after `last`, which this view does not hold.
  void NoteOtherFields(const wire::Table& table, wire::Field last) {
    has_other_fields = has_other_fields || table.HasAnyAfter(last);
  }

  // Makes room for `count` more items, unless they are past the limit.
  template <typename Item>
  bool Admit(std::vector<Item>& items, size_t count, std::string_view what) {
    if (items.size() + count > kMaxGraphItems) return TooMany(items.size() + count, what);
    // A real item takes over 8 bytes, so a false count cannot reserve much more than a true one.
    if (items.empty()) items.reserve(std::min(count, file.size() / 8));
    return reader.Spend(16 * count);
  }

  // These gather the extras of one item, and then hand them over.
  void AddExtra(const Extra& extra);
  void AddNumbers(const ExtraKind& kind, DataType type, Bytes numbers) {
    if (!numbers.empty()) AddExtra({.kind = &kind, .bytes = numbers, .type = type});
  }
  // A scalar field, unless it has its default.
  void AddNumber(const ExtraKind& kind, DataType type, const wire::Table& table, wire::Field field,
                 int64_t absent = 0);
  // Gives the fields of `table`, unless the reader has failed.
  Attributes AddTable(const ExtraKind& kind, const wire::Table& table, std::string_view layout);
  Extras TakeExtras();

  // The bytes that an offset and a size locate after the FlatBuffer. Empty if the offset is unset.
  std::optional<Bytes> Outside(const wire::Table& table, wire::Field offset_field,
                               wire::Field size_field);

  Bytes file;
  wire::Reader reader;
  StatedGraph graph;
  std::vector<Violation> violations;
  Findings findings{graph, violations};

  std::vector<std::optional<Bytes>> buffers;  // Empty for one that has no data vector.
  std::vector<uint32_t> external_ids;         // Sorted.
  std::vector<Code> codes;
  std::vector<Subgraph> subgraphs;
  // Those with an empty shape and no has_rank. Whether they have a rank depends on the others.
  std::vector<TensorId> unflagged;
  bool sets_has_rank = false;
  // Those whose quantization refers to other tensors, with its table.
  std::vector<std::pair<TensorId, wire::Table>> with_details;

  Order stored = kT1;
  Order needed = kT1;
  uint64_t outside_end = 0;
  bool has_other_fields = false;

 private:
  bool TooMany(size_t count, std::string_view what);

  std::vector<Extra> pending_;
  // Most tensors of a real model have extras, which would each take an allocation.
  std::shared_ptr<std::pmr::monotonic_buffer_resource> arena_;
};

// Fills in the tensor `id`.
void DecodeTensor(DecodeState& state, const wire::Table& table, TensorId id);
// Its scales and zero points. `sizes` is its stored shape.
void DecodeQuantization(DecodeState& state, const wire::Table& table, Bytes sizes, TensorId id);
// Blockwise and multi-axis quantization, once all tensors are there.
void DecodeDetails(DecodeState& state, const wire::Table& table, TensorId id);

void DecodeCodes(DecodeState& state, const wire::Table& root);
// Gives the node `id`, whose operands are read, its kind, options and extras.
void DecodeOperator(DecodeState& state, const wire::Table& table, NodeId id);

// These add to the model's extras. The first comes before the tensors, and the second last of all.
void DecodeExternalBuffers(DecodeState& state, const wire::Table& root);
void DecodeModelExtras(DecodeState& state, const wire::Table& root);

}  // namespace tensorvet::tflite
