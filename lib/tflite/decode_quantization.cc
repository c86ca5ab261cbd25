// A QuantizationParameters table.
#include <cstring>

#include "lib/tflite/decode_state.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using StoredQuantization = fbs::QuantizationParameters;
using Blockwise = fbs::BlockwiseQuantization;

// Gives one for each of `count` scales, or none if all are 0.
std::vector<int32_t> ZeroPointsOf(DecodeState& state, Bytes stored, size_t count, TensorId id) {
  if (stored.size() / 8 != count) {
    state.findings.AtTensor(Rule::kQuantizationZeroPoints, id, "it has {} and {}",
                            Counted(count, "scale"), Counted(stored.size() / 8, "zero point"));
    return {};
  }
  // A model has thousands, and memcmp is the quickest way to see that each byte is like the next.
  if (stored[0] == 0 && std::memcmp(stored.data(), &stored[1], stored.size() - 1) == 0) return {};

  std::vector<int32_t> zero_points(count);
  for (size_t i = 0; i < count; ++i) {
    const auto zero_point = LoadAt<int64_t>(stored, i);
    zero_points[i] = static_cast<int32_t>(zero_point);
    if (zero_points[i] == zero_point) continue;
    state.findings.AtTensor(Rule::kQuantizationZeroPoints, id,
                            "the zero point {} does not fit in 32 bits", zero_point);
    return {};
  }
  return zero_points;
}

// LiteRT judges the axis even for one scale, and goes by the stored sizes even where they are
// unknown. The shared rules judge all else.
void CheckAxis(DecodeState& state, int32_t axis, size_t count, Bytes sizes, TensorId id) {
  const size_t rank = sizes.size() / 4;
  const std::optional<Shape>& shape = state.graph.tensors[id].shape;
  const bool is_inside = axis >= 0 && std::cmp_less(axis, rank);
  if (axis < 0 || (count == 1 && rank > 0 && !is_inside)) {
    state.findings.AtTensor(Rule::kQuantizationAxis, id,
                            "quantized_dimension is {}, but the rank is {}", axis, rank);
  } else if (count > 1 && is_inside && shape && !(*shape)[axis] &&
             LoadAt<uint32_t>(sizes, axis) != count) {
    state.findings.AtTensor(Rule::kQuantizationScaleCount, id,
                            "scale has {} scales, but axis {} starts with the size {}", count, axis,
                            LoadAt<int32_t>(sizes, axis));
  }
}

Quantization AffineOf(DecodeState& state, const wire::Table& table, Bytes sizes, TensorId id) {
  const Bytes scales = table.Vector(StoredQuantization::VT_SCALE, 4).value_or(Bytes());
  const Bytes stored_zero_points =
      table.Vector(StoredQuantization::VT_ZERO_POINT, 8).value_or(Bytes());
  const auto axis = table.Scalar<int32_t>(StoredQuantization::VT_QUANTIZED_DIMENSION);
  const size_t count = scales.size() / 4;
  if (count == 0) return {};
  CheckAxis(state, axis, count, sizes, id);
  std::vector<int32_t> zero_points = ZeroPointsOf(state, stored_zero_points, count, id);
  if (count == 1 || axis < 0) {
    return Quantization::PerTensor(LoadAt<float>(scales, 0),
                                   zero_points.empty() ? 0 : zero_points[0])
        .Explicit();
  }
  state.Needs(kT2);
  std::vector<float> list(count);
  std::memcpy(list.data(), scales.data(), scales.size());
  return Quantization::PerAxis(std::move(list), axis, std::move(zero_points));
}

// The tensors that hold the scales and the zero points. Empty if one of them is not there.
std::vector<Link> LinksOf(DecodeState& state, const wire::Table& details, TensorId id) {
  const Subgraph& subgraph = state.subgraphs[state.graph.tensors[id].block];
  std::vector<Link> links;
  for (const auto& [name, field] : {std::pair{role::kScales, Blockwise::VT_SCALES},
                                    {role::kZeroPoints, Blockwise::VT_ZERO_POINTS}}) {
    const auto position = details.Scalar<int32_t>(field);
    if (position == kNoTensor && name == role::kZeroPoints) continue;
    links.push_back({.role = name, .tensor = subgraph.IdOf(position)});
    if (links.back().tensor != kNoId) continue;
    state.findings.AtTensor(Rule::kQuantizationBlocks, id,
                            "its {} are tensor {}, but the subgraph has {}", name, position,
                            Counted(subgraph.count, "tensor"));
    return {};
  }
  return links;
}

void CheckAxes(DecodeState& state, bool is_blockwise, Bytes axes, int32_t block_size, TensorId id) {
  const size_t rank = state.graph.tensors[id].shape.value_or(Shape()).rank();
  const size_t count = axes.size() / 4;
  bool is_sound = count > 0 && block_size >= 0;
  if (is_blockwise) is_sound = count == 0 ? block_size > 0 : rank == 0 || count == rank;
  for (size_t i = 0; i < count; ++i) {
    const auto entry = LoadAt<int32_t>(axes, i);
    is_sound = is_sound &&
               (is_blockwise ? entry > 0 : entry >= 0 && (rank == 0 || std::cmp_less(entry, rank)));
  }
  if (is_sound) return;
  state.findings.AtTensor(Rule::kQuantizationBlocks, id,
                          "its block_size {} and its {} do not fit rank {}", block_size,
                          is_blockwise ? "block_shape" : "quantized_dimensions", rank);
}

}  // namespace

void DecodeQuantization(DecodeState& state, const wire::Table& table, Bytes sizes, TensorId id) {
  state.AddNumbers(extra::kMin, DataType::kF32,
                   table.Vector(StoredQuantization::VT_MIN, 4).value_or(Bytes()));
  state.AddNumbers(extra::kMax, DataType::kF32,
                   table.Vector(StoredQuantization::VT_MAX, 4).value_or(Bytes()));
  state.NoteOtherFields(table, StoredQuantization::VT_QUANTIZED_DIMENSION);
  // Verifiers check this offset whatever the tag is.
  const wire::Table details = table.Child(StoredQuantization::VT_DETAILS);
  const auto tag = table.Scalar<uint8_t>(StoredQuantization::VT_DETAILS_TYPE);
  if (tag > fbs::QuantizationDetails_MAX) {
    return state.findings.AtTensor(Rule::kEnumKnown, id,
                                   "details_type is {}, which TFLite does not define", tag);
  }
  if (tag > fbs::QuantizationDetails_CustomQuantization) {
    state.with_details.emplace_back(id, table);
    return;
  }
  if (tag == fbs::QuantizationDetails_CustomQuantization) {
    state.AddExtra(
        {.kind = &extra::kCustomQuantization,
         .bytes = details.Vector(fbs::CustomQuantization::VT_CUSTOM, 1).value_or(Bytes())});
    state.NoteOtherFields(details, fbs::CustomQuantization::VT_CUSTOM);
  }
  state.graph.tensors[id].quantization = AffineOf(state, table, sizes, id);
}

// Both kinds of details have the same four slots.
void DecodeDetails(DecodeState& state, const wire::Table& table, TensorId id) {
  const bool is_blockwise = table.Scalar<uint8_t>(StoredQuantization::VT_DETAILS_TYPE) ==
                            fbs::QuantizationDetails_BlockwiseQuantization;
  const ExtraKind& kind = is_blockwise ? extra::kBlockwise : extra::kMultiAxis;
  state.Needs(kind.since);
  // Details replace these.
  table.Vector(StoredQuantization::VT_SCALE, 4);
  table.Vector(StoredQuantization::VT_ZERO_POINT, 8);
  const wire::Table details = table.Child(StoredQuantization::VT_DETAILS);
  if (!details)
    return state.findings.AtTensor(Rule::kTablePresent, id,
                                   "details_type is set, but the details are absent");
  state.NoteOtherFields(details, Blockwise::VT_BLOCK_SHAPE);

  Tensor& tensor = state.graph.tensors[id];
  for (const Extra& earlier : tensor.extras) state.AddExtra(earlier);
  const std::span<const Link> links = state.graph.KeepList(LinksOf(state, details, id));
  if (!links.empty()) state.AddExtra({.kind = &kind, .links = links});
  // Its users are then not blamed as well.
  if (links.empty()) tensor.quantization = Quantization().Explicit();
  const Bytes axes = details.Vector(Blockwise::VT_BLOCK_SHAPE, 4).value_or(Bytes());
  const auto block_size = details.Scalar<int32_t>(Blockwise::VT_BLOCK_SIZE);
  CheckAxes(state, is_blockwise, axes, block_size, id);
  state.AddNumbers(is_blockwise ? extra::kBlockShape : extra::kScaledAxes, DataType::kI32, axes);
  state.AddNumber(extra::kBlockAxis, DataType::kI32, table,
                  StoredQuantization::VT_QUANTIZED_DIMENSION);

  // Plain blocks along the last axis are those of the shared model.
  const Tensor* scales = links.empty() ? nullptr : &state.graph.tensors[links[0].tensor];
  const bool has_plain_scales =
      scales != nullptr && scales->type && scales->data && scales->is_dense();
  if (is_blockwise && axes.empty() && block_size > 0 && has_plain_scales &&
      state.reader.Spend(scales->data->size())) {
    tensor.quantization = Quantization::PerBlock({*scales->type,
                                                  static_cast<uint32_t>(block_size),
                                                  {*scales->data, state.graph.storage.front()}});
  } else {
    state.AddNumber(extra::kBlockSize, DataType::kI32, details, Blockwise::VT_BLOCK_SIZE);
  }
  tensor.extras = state.TakeExtras();
}

}  // namespace tensorvet::tflite
