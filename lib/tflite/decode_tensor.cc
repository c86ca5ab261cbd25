// A Tensor table: the one place that reads TFLite's spelling of a shape.
#include <algorithm>

#include "lib/tflite/decode_state.h"
#include "lib/tflite/stored_values.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using StoredTensor = fbs::Tensor;

// Empty if a size is negative.
std::optional<Shape> StaticShapeOf(DecodeState& state, Bytes sizes, TensorId id) {
  int32_t least = 0;
  Shape shape(sizes.size() / 4, [&](size_t axis) {
    least = std::min(least, LoadAt<int32_t>(sizes, axis));
    return LoadAt<uint32_t>(sizes, axis);
  });
  if (least >= 0) return shape;
  state.findings.AtTensor(
      Rule::kShapeSizes, id,
      "shape has the size {}; an unknown one is -1 in shape_signature, and 1 here", least);
  return std::nullopt;
}

void ApplySignature(DecodeState& state, Bytes signature, Bytes sizes, TensorId id) {
  Tensor& tensor = state.graph.tensors[id];
  const Shape start = *tensor.shape;
  if (signature.size() != sizes.size()) {
    return state.findings.AtTensor(Rule::kShapeSignature, id,
                                   "shape_signature has {}, but the shape is {}",
                                   Counted(signature.size() / 4, "entry"), start.ToString());
  }
  bool starts_as_one = true;
  for (size_t axis = 0; axis < start.rank(); ++axis) {
    const auto size = LoadAt<int32_t>(signature, axis);
    if (size == -1) {
      starts_as_one = starts_as_one && start[axis] == 1U;
    } else if (size != LoadAt<int32_t>(sizes, axis)) {
      return state.findings.AtTensor(Rule::kShapeSignature, id,
                                     "shape_signature has {} on axis {}, but the shape is {}", size,
                                     axis, start.ToString());
    }
  }
  // A constant cannot be resized.
  if (tensor.constant) return;
  tensor.shape = Shape(start.rank(), [&](size_t axis) {
    return LoadAt<int32_t>(signature, axis) == -1 ? kUnknown : start[axis];
  });
  if (!tensor.shape->is_static()) state.Needs(kT3);
  if (!starts_as_one) state.AddNumbers(extra::kStartShape, DataType::kI32, sizes);
}

void ReadShape(DecodeState& state, const wire::Table& table, Bytes sizes, TensorId id) {
  if (sizes.size() / 4 > kMaxRank) {
    return state.reader.Stop(
        {ErrorKind::kUnsupported,
         fmt::format("{} has rank {}, past the limit of {}", state.graph.TensorPlace(id),
                     sizes.size() / 4, kMaxRank)});
  }
  Tensor& tensor = state.graph.tensors[id];
  tensor.shape = StaticShapeOf(state, sizes, id);
  if (table.Flag(StoredTensor::VT_HAS_RANK)) {
    state.sets_has_rank = true;
    state.Stores(kT5);
  } else if (sizes.empty()) {
    state.unflagged.push_back(id);
  }
  const Bytes signature = table.Vector(StoredTensor::VT_SHAPE_SIGNATURE, 4).value_or(Bytes());
  if (signature.empty() || !tensor.shape) return;
  state.Stores(kT3);
  ApplySignature(state, signature, sizes, id);
}

// The data vector of the tensor's buffer, if that has one. Buffer 0 never counts.
std::optional<Bytes> BufferOf(DecodeState& state, const wire::Table& table, TensorId id) {
  const auto index = table.Scalar<uint32_t>(StoredTensor::VT_BUFFER);
  if (index == 0) return std::nullopt;
  if (index < state.buffers.size()) return state.buffers[index];
  state.findings.AtTensor(Rule::kConstantBuffer, id, "it names buffer {}, but the model has {}",
                          index, Counted(state.buffers.size(), "buffer"));
  // Its users are then not blamed as well.
  state.graph.tensors[id].constant = true;
  state.graph.tensors[id].data_misstated = true;
  return std::nullopt;
}

void ReadExternal(DecodeState& state, const wire::Table& table, TensorId id) {
  const auto external_id = table.Scalar<uint32_t>(StoredTensor::VT_EXTERNAL_BUFFER);
  if (external_id == 0) return;
  Tensor& tensor = state.graph.tensors[id];
  state.Needs(kT7);
  state.AddNumber(extra::kExternalId, DataType::kU32, table, StoredTensor::VT_EXTERNAL_BUFFER);
  if (tensor.data) {
    state.findings.AtTensor(Rule::kConstantBuffer, id, "it has both data and an external_buffer");
  } else if (!std::ranges::binary_search(state.external_ids, external_id)) {
    state.findings.AtTensor(Rule::kConstantBuffer, id, "no external buffer has the id {}",
                            external_id);
  }
  tensor.layout = WeightsLayout::kExternal;
  tensor.constant = true;
  tensor.data = Bytes();
}

void ReadSparsity(DecodeState& state, const wire::Table& table, TensorId id) {
  Tensor& tensor = state.graph.tensors[id];
  state.Needs(kT3);
  const Attributes sparsity = state.AddTable(extra::kSparsity, table, "SparsityParameters");
  if (!tensor.constant)
    return state.findings.AtTensor(Rule::kConstantSparse, id, "it is sparse, but is no constant");
  if (tensor.layout == WeightsLayout::kExternal) return;
  tensor.layout = WeightsLayout::kSparse;
  if (!state.reader.ok() || !tensor.type || !tensor.shape || !tensor.data) return;
  if (const auto fault = FaultInSparsity(tensor, sparsity))
    state.findings.AtTensor(Rule::kConstantSparse, id, "{}", *fault);
}

void ReadVariable(DecodeState& state, TensorId id) {
  Tensor& tensor = state.graph.tensors[id];
  tensor.variable = true;
  state.Needs(kT2);
  if (tensor.constant)
    state.findings.AtTensor(Rule::kVariableState, id, "it is a variable, but has data");
  if (tensor.type == DataType::kString)
    state.findings.AtTensor(Rule::kVariableState, id, "it is a variable of strings");
}

// The rules on dense data are shared.
void CheckBuffer(DecodeState& state, bool has_empty_vector, TensorId id) {
  const Tensor& tensor = state.graph.tensors[id];
  if (!tensor.type || !tensor.shape || tensor.layout != WeightsLayout::kUsual) return;
  if (has_empty_vector && HasFixedSize(*tensor.type) && tensor.shape->KnownElements() > 0) {
    state.findings.AtTensor(Rule::kConstantBuffer, id,
                            "its buffer has a data vector of length 0, but its shape is {}",
                            tensor.shape->ToString());
  }
  if (tensor.type != DataType::kString || !tensor.data) return;
  if (const auto fault = FaultInStrings(tensor))
    state.findings.AtTensor(Rule::kConstantData, id, "{}", *fault);
}

}  // namespace

void DecodeTensor(DecodeState& state, const wire::Table& table, TensorId id) {
  Tensor& tensor = state.graph.tensors[id];
  tensor.name = table.String(StoredTensor::VT_NAME).value_or("");
  const auto number = table.Scalar<int8_t>(StoredTensor::VT_TYPE);
  if (const TypeNumber* type = TypeOfNumber(number)) {
    tensor.type = type->type;
    state.Needs(type->since);
  } else {
    state.findings.AtTensor(Rule::kEnumKnown, id, "type is {}, which TFLite does not define",
                            number);
  }

  const std::optional<Bytes> data = BufferOf(state, table, id);
  // Many tensors may share one buffer.
  if (data && !data->empty() && state.reader.Spend(data->size())) {
    tensor.data = data;
    tensor.constant = true;
  }
  ReadExternal(state, table, id);

  const Bytes sizes = table.Vector(StoredTensor::VT_SHAPE, 4).value_or(Bytes());
  ReadShape(state, table, sizes, id);
  if (const wire::Table quantization = table.Child(StoredTensor::VT_QUANTIZATION);
      quantization.HasAny()) {
    DecodeQuantization(state, quantization, sizes, id);
  }
  if (table.Flag(StoredTensor::VT_IS_VARIABLE)) ReadVariable(state, id);
  if (const wire::Table sparsity = table.Child(StoredTensor::VT_SPARSITY))
    ReadSparsity(state, sparsity, id);
  const wire::Offsets variants = table.Children(StoredTensor::VT_VARIANT_TENSORS);
  for (uint32_t i = 0; i < variants.size(); ++i)
    state.AddTable(extra::kVariantTensor, variants.TableAt(i), "VariantSubType");
  if (data) CheckBuffer(state, data->empty(), id);
  state.NoteOtherFields(table, StoredTensor::VT_EXTERNAL_BUFFER);
  tensor.extras = state.TakeExtras();
}

}  // namespace tensorvet::tflite
