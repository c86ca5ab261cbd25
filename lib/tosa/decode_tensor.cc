// TosaTensor and TosaShape: the one place that reads TOSA's spelling of a shape.
#include "lib/tosa/decode_state.h"
#include "lib/tosa/stored_data.h"
#include "tensorvet/wording.h"

namespace tensorvet::tosa {
namespace {

using StoredTensor = fbs::TosaTensor;

void ReadName(DecodeState& state, const wire::Table& table, TensorId id) {
  static_assert(int{StoredTensor::VT_NAME} == int{fbs::TosaShape::VT_NAME});
  const auto name = table.String(StoredTensor::VT_NAME);
  state.graph.tensors[id].name = name.value_or("");
  if (!name) state.findings.AtTensor(Rule::kTablePresent, id, "name is absent");
}

std::optional<Shape> ShapeOf(DecodeState& state, const wire::Table& table, TensorId id) {
  const Bytes sizes = table.Vector(StoredTensor::VT_SHAPE, 4).value_or(Bytes());
  const size_t rank = sizes.size() / 4;
  if (table.Flag(StoredTensor::VT_IS_UNRANKED)) {
    if (rank == 0) return Shape::Unranked();
    state.findings.AtTensor(Rule::kShapeUnranked, id, "is_unranked is set, but shape has length {}",
                            rank);
    return std::nullopt;
  }
  int32_t least = 0;
  Shape shape(rank, [&](size_t axis) {
    const auto size = LoadAt<int32_t>(sizes, axis);
    least = std::min(least, size);
    return size < 0 ? kUnknown : Dim(static_cast<uint32_t>(size));
  });
  if (least >= -1) return shape;
  state.findings.AtTensor(Rule::kShapeSizes, id,
                          "shape has the size {}; only -1 marks an unknown size", least);
  return std::nullopt;
}

// The fields that hold a tensor's bytes, inside the buffer or after it.
struct DataFields {
  std::string_view what;
  wire::Field inside;
  wire::Field offset;
  wire::Field size;
};
constexpr DataFields kValues{"data", StoredTensor::VT_DATA, StoredTensor::VT_OFFSET,
                             StoredTensor::VT_SIZE};
constexpr DataFields kBlockScales{"block scales", StoredTensor::VT_SCALE_DATA,
                                  StoredTensor::VT_SCALE_OFFSET, StoredTensor::VT_SCALE_SIZE};

Bytes StoredData(DecodeState& state, const wire::Table& table, const DataFields& fields,
                 TensorId id) {
  const Bytes inside = table.Vector(fields.inside, 1).value_or(Bytes());
  const auto offset = table.Scalar<uint64_t>(fields.offset);
  const auto size = table.Scalar<uint64_t>(fields.size);
  if (offset <= 1) return inside;
  if (offset > state.file.size() || size > state.file.size() - offset) {
    state.reader.Stop(
        {ErrorKind::kMalformed,
         fmt::format("{} has {} bytes of {} at byte {}, but the file ends at byte "
                     "{}: it is truncated or damaged",
                     state.graph.TensorPlace(id), size, fields.what, offset, state.file.size())});
    return {};
  }
  if (!inside.empty()) {
    state.reader.Stop({ErrorKind::kUnsupported,
                       fmt::format("{} is ambiguous: it has {} both inside and after the buffer",
                                   state.graph.TensorPlace(id), fields.what)});
  }
  state.reader.Spend(size);
  state.graph.outside_data_start = std::min(state.graph.outside_data_start, offset);
  return state.file.subspan(offset, size);
}

// Brings stored bytes to the type's own width, without padding. Data of the wrong length stays as
// it is, for Check() to report.
void SetData(DecodeState& state, Bytes stored, TensorId id) {
  Tensor& tensor = state.graph.tensors[id];
  if (stored.empty()) return;
  if ((stored.data() - state.file.data()) % kDataAlignment != 0) {
    state.findings.AtTensor(Rule::kConstantAlignment, id, "data starts at byte {}",
                            stored.data() - state.file.data());
  }
  tensor.data = stored;
  if (!tensor.type || !tensor.shape || !tensor.shape->is_static()) return;
  const uint64_t count = tensor.shape->KnownElements();
  const auto old_width = OldWidth(*tensor.type, state.generation);
  uint64_t needed = PackedSize(*tensor.type, count);
  // No old width is above 8, so the cap keeps the product from wrapping.
  if (old_width) needed = std::min<uint64_t>(count, UINT64_MAX / 8) * *old_width;
  if (stored.size() < needed) {
    if (!old_width) return;
    tensor.type.reset();
    return state.findings.AtTensor(Rule::kConstantPayloadLength, id,
                                   "data has {}, but needs {} for {} of {}",
                                   Counted(stored.size(), "byte"), needed,
                                   Counted(count, "element"), Counted(*old_width, "byte"));
  }
  if (stored.size() > needed + flatbuffers::PaddingBytes(needed, kDataAlignment)) {
    state.findings.AtTensor(Rule::kConstantPadding, id, "data has {} bytes, but needs only {}",
                            stored.size(), needed);
  }
  if (needed == 0) return tensor.data.reset();
  tensor.data = stored.first(needed);
  if (!old_width) return;
  if (auto narrowed = FromOldWidth(*tensor.type, *tensor.data)) {
    tensor.data = state.graph.Keep(std::move(*narrowed));
  } else {
    state.findings.AtTensor(Rule::kConstantData, id, "data holds an FP32 value that {} cannot hold",
                            NameOf(*tensor.type));
    tensor.type.reset();
  }
}

// Without its padding. Data of the wrong length stays as it is, for Check() to report.
Bytes ExactScales(Bytes stored, const Tensor& tensor, DataType scale_type) {
  if (!tensor.shape || !tensor.shape->is_static()) return stored;
  const uint64_t needed = PackedSize(scale_type, tensor.shape->KnownElements() / kBlockSize);
  return stored.first(std::min<uint64_t>(needed, stored.size()));
}

void ReadBlockScales(DecodeState& state, const wire::Table& table, TensorId id) {
  const auto type_number = table.Scalar<uint32_t>(StoredTensor::VT_SCALE_TYPE);
  const auto block_shape = table.Scalar<uint32_t>(StoredTensor::VT_BLOCK_SHAPE);
  const Bytes stored = StoredData(state, table, kBlockScales, id);
  if (type_number == 0 && block_shape == 0 && stored.empty()) return;

  const TypeNumbers* type = TypeOfNumber(type_number, state.generation);
  if (type == nullptr) {
    state.findings.AtTensor(Rule::kEnumKnown, id, "scale_type is {}, which is no type in {}",
                            type_number, state.generation.name);
  }
  if (block_shape != kBlockSize) {
    state.findings.AtTensor(Rule::kEnumKnown, id, "block_shape is {}, which is not BLOCK_SHAPE_32",
                            block_shape);
  }
  if (type == nullptr || block_shape != kBlockSize) {
    state.graph.unmodelled.push_back(state.graph.TensorPlace(id) + " has unreadable block scales");
    return;
  }
  if (!state.generation.Has(Feature::kBlockScales)) {
    state.findings.AtTensor(Rule::kQuantizationBlocks, id, "it has block scales, which {} lacks",
                            state.generation.name);
  }
  Tensor& tensor = state.graph.tensors[id];
  const SharedBytes scales{ExactScales(stored, tensor, type->type), state.graph.storage.front()};
  tensor.quantization = Quantization::PerBlock({type->type, kBlockSize, scales});
}

// G0 named a .npy file where the data now is, and one example has variable and data swapped.
bool HasUnreleasedLayout(const wire::Table& table) {
  if (table.HasAnyAfter(StoredTensor::VT_DATA)) return true;
  return AsText(table.Vector(StoredTensor::VT_DATA, 1).value_or(Bytes())).ends_with(".npy");
}

}  // namespace

void DecodeTensor(DecodeState& state, const wire::Table& table, TensorId id) {
  if (state.generation.order <= k060 && HasUnreleasedLayout(table)) {
    return state.reader.Stop(
        {ErrorKind::kUnsupported,
         "the file has no version, and tensors that fit no released TOSA schema: it is "
         "older than 0.23 (generation G0) or comes from an unreleased draft"});
  }
  Tensor& tensor = state.graph.tensors[id];
  ReadName(state, table, id);
  const auto number = table.Scalar<uint32_t>(StoredTensor::VT_TYPE);
  if (const TypeNumbers* type = TypeOfNumber(number, state.generation)) {
    tensor.type = type->type;
  } else {
    state.findings.AtTensor(Rule::kEnumKnown, id, "type is {}, which is no type in {}", number,
                            state.generation.name);
  }
  tensor.shape = ShapeOf(state, table, id);
  tensor.variable = table.Flag(StoredTensor::VT_VARIABLE);
  tensor.label = table.String(StoredTensor::VT_VARIABLE_NAME).value_or("");
  SetData(state, StoredData(state, table, kValues, id), id);

  if (!table.HasAnyAfter(StoredTensor::VT_SIZE)) return;
  state.NoteOtherFields(table, StoredTensor::VT_SCALE_SIZE);
  ReadBlockScales(state, table, id);
}

void DecodeShapeValue(DecodeState& state, const wire::Table& table, TensorId id) {
  Tensor& tensor = state.graph.tensors[id];
  ReadName(state, table, id);
  tensor.type = DataType::kShape;
  tensor.shape = Shape{table.Scalar<uint32_t>(fbs::TosaShape::VT_RANK)};
  state.NoteOtherFields(table, fbs::TosaShape::VT_DATA);
  SetData(state, table.Vector(fbs::TosaShape::VT_DATA, 1).value_or(Bytes()), id);
}

}  // namespace tensorvet::tosa
