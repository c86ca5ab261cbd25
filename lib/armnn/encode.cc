#include "lib/armnn/encode.h"

#include <algorithm>
#include <array>
#include <bit>

#include "lib/armnn/numbers.h"
#include "lib/wire/reader.h"

namespace tensorvet::armnn {
namespace {

using wire::Ref;

bool SameInfo(const Tensor& a, const Tensor& b) {
  return a.type == b.type && a.constant == b.constant && a.shape == b.shape &&
         a.quantization == b.quantization;
}

class Encoder {
 public:
  Encoder(const StatedGraph& graph, const Generation& generation, wire::Writer& writer)
      : graph_(graph), generation_(generation), out_(writer), no_slots_(out_.Data({}, 4, 4)) {}

  SharedBytes Run() {
    std::vector<Ref> layers;
    layers.reserve(graph_.nodes.size());
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) layers.push_back(AnyLayer(id));
    using Root = fbs::SerializedGraph;
    const Ref root = out_.OffsetTable({{Root::VT_LAYERS, out_.CreateVector(layers).Union()},
                                       {Root::VT_INPUTIDS, BindingList(NodeKind::kInput)},
                                       {Root::VT_OUTPUTIDS, BindingList(NodeKind::kOutput)},
                                       {Root::VT_FEATUREVERSIONS, Versions()}});
    return out_.Seal(root, fbs::SerializedGraphIdentifier());
  }

 private:
  Ref Versions() {
    if (!generation_.Has(Feature::kBindingIds)) return {};
    const uint32_t new_weights = generation_.Has(Feature::kWeightsLayout) ? 1 : 0;
    return fbs::CreateFeatureCompatibilityVersions(out_, 1, new_weights, new_weights).Union();
  }

  Ref BindingList(NodeKind kind) {
    std::vector<int32_t> ids;
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      if (graph_.nodes[id].kind != kind) continue;
      ids.push_back(generation_.Has(Feature::kBindingIds) ? graph_.nodes[id].binding
                                                          : static_cast<int32_t>(id));
    }
    return out_.Data(AsBytes(ids), 4, 4);
  }

  uint8_t TagOf(const Node& node) const {
    switch (node.kind) {
      case NodeKind::kInput:
        return fbs::Layer_InputLayer;
      case NodeKind::kOutput:
        return fbs::Layer_OutputLayer;
      case NodeKind::kConstant:
        return fbs::Layer_ConstantLayer;
      case NodeKind::kDivision:
        return node.tag == fbs::Layer_ElementwiseBinaryLayer &&
                       generation_.Has(Feature::kElementwiseBinary)
                   ? fbs::Layer_ElementwiseBinaryLayer
                   : fbs::Layer_DivisionLayer;
      default:
        return node.tag != 0 ? node.tag : TagOfLayer(node.op);
    }
  }

  Ref AnyLayer(NodeId id) {
    const Node& node = graph_.nodes[id];
    const uint8_t tag = TagOf(node);
    const LayerFacts& facts = *LayerOfTag(tag);
    Ref base = Base(id, facts.layer_type);
    if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput) {
      base = fbs::CreateBindableLayerBase(out_, {base.o}, node.binding).Union();
    }
    return fbs::CreateAnyLayer(out_, static_cast<fbs::Layer>(tag), Fields(node, *facts.table, base))
        .Union();
  }

  // Index equals position, for layers and for slots: the subset that every reader gets right.
  Ref Base(NodeId id, fbs::LayerType layer_type) {
    const Node& node = graph_.nodes[id];
    const Ref outputs = OutputSlots(node);
    const Ref inputs = InputSlots(node);
    return fbs::CreateLayerBase(out_, id, {out_.Text(node.name).o}, layer_type, {inputs.o},
                                {outputs.o})
        .Union();
  }

  Ref InputSlots(const Node& node) {
    slots_.clear();
    for (const Operand& input : graph_.InputsOf(node)) {
      const Tensor& source = graph_.tensors[input.tensor];
      const fbs::Connection connection(source.owner, source.slot);
      const bool overridden = input.override != kNoId;
      const Ref info = overridden ? Info(graph_.tensors[input.override]) : Ref();
      slots_.push_back(fbs::CreateInputSlot(out_, static_cast<uint32_t>(slots_.size()), &connection,
                                            overridden, {info.o})
                           .Union());
    }
    return slots_.empty() ? no_slots_ : out_.CreateVector(slots_).Union();
  }

  Ref OutputSlots(const Node& node) {
    const auto outputs = graph_.OutputsOf(node);
    if (outputs.empty()) return no_slots_;
    // Neighbouring layers often give like tensors, and can share one vector of slots.
    const Tensor& first = graph_.tensors[outputs[0].tensor];
    const bool shareable = outputs.size() == 1 && !first.quantization.axis();
    if (shareable && last_output_ && SameInfo(*last_output_, first)) return last_slots_;
    slots_.clear();
    for (const Operand& output : outputs) {
      const Ref info = Info(graph_.tensors[output.tensor]);
      slots_.push_back(
          fbs::CreateOutputSlot(out_, static_cast<uint32_t>(slots_.size()), {info.o}).Union());
    }
    last_output_ = shareable ? &first : nullptr;
    last_slots_ = out_.CreateVector(slots_).Union();
    return last_slots_;
  }

  // Writes a layer, given its base, or its inputParams, as the schema lays them out.
  Ref Fields(const Node& node, const flatbuffers::TypeTable& layout, Ref base) {
    if (layout.num_elems == 1) return out_.OffsetTable({{wire::FieldOfSlot(0), base}});
    std::vector<wire::OffsetField> fields;
    for (size_t slot = 0; slot < layout.num_elems; ++slot) {
      fields.push_back({wire::FieldOfSlot(slot),
                        slot == 0 && !base.IsNull() ? base : Field(node, layout, slot)});
    }
    return out_.OffsetTable(fields);
  }

  Ref Field(const Node& node, const flatbuffers::TypeTable& layout, size_t slot) {
    if (node.kind == NodeKind::kConstant)
      return Constant(graph_.tensors[graph_.OutputsOf(node)[0].tensor]);
    if (node.kind == NodeKind::kDivision) {
      return fbs::CreateElementwiseBinaryDescriptor(out_, fbs::BinaryOperation_Div).Union();
    }
    const flatbuffers::TypeTable* field = FieldTable(layout, slot);
    if (field == fbs::OpaqueTypeTable() || field == fbs::ElementwiseBinaryDescriptorTypeTable()) {
      return out_.Old(node.descriptor);
    }
    if (field != fbs::ConstTensorTypeTable()) return Fields(node, *field, {});
    const auto embedded = graph_.EmbeddedIn(node);
    const auto found =
        std::ranges::find(embedded, std::string_view(layout.names[slot]), &Tensor::label);
    return found == embedded.end() ? Ref() : Constant(*found);
  }

  Ref Constant(const Tensor& tensor) {
    const uint8_t tag = PayloadTagOf(*tensor.type);
    const Ref data = out_.Data(*tensor.data, PayloadWidth(tag), PayloadWidth(tag));
    const Ref payload = out_.OffsetTable({{fbs::ByteData::VT_DATA, data}});
    return fbs::CreateConstTensor(out_, {Info(tensor).o}, static_cast<fbs::ConstTensorData>(tag),
                                  payload)
        .Union();
  }

  // The one place that writes Arm NN's spelling of a shape.
  Ref Info(const Tensor& tensor) {
    using Table = fbs::TensorInfo;
    const Shape& shape = *tensor.shape;
    // A scalar also states [1], which is how readers before 20.08 will see it.
    std::array<uint32_t, 5> sizes{1};
    std::array<uint8_t, 5> known{1};
    const size_t rank = shape.is_scalar() ? 1 : shape.rank();
    for (size_t axis = 0; axis < shape.rank(); ++axis) {
      sizes[axis] = shape[axis].value_or(0);
      known[axis] = shape[axis] ? 1 : 0;
    }
    const Ref dimensions = out_.Data(AsBytes(sizes).first(4 * rank), 4, 4);
    const Ref mask =
        shape.ranked() && !shape.is_static() ? out_.Data(Bytes(known).first(rank), 1, 1) : Ref();
    const Quantization& quantization = tensor.quantization;
    const Ref scales =
        quantization.axis() ? out_.Data(AsBytes(quantization.scales()), 4, 4) : Ref();

    const auto table = out_.StartTable();
    out_.AddOffset(Table::VT_DIMENSIONS, dimensions);
    out_.AddOffset(Table::VT_DIMENSIONSPECIFICITY, mask);
    out_.AddOffset(Table::VT_QUANTIZATIONSCALES, scales);
    out_.AddElement<float>(Table::VT_QUANTIZATIONSCALE, quantization.scales()[0], 1);
    out_.AddElement<int32_t>(Table::VT_QUANTIZATIONOFFSET, quantization.offset(), 0);
    out_.AddElement<uint32_t>(Table::VT_QUANTIZATIONDIM, quantization.axis().value_or(0), 0);
    out_.AddElement<uint32_t>(Table::VT_DIMENSIONALITY, DimensionalityOf(shape), kSpecified);
    out_.AddElement<int8_t>(Table::VT_DATATYPE, NumberOfType(*tensor.type, generation_), 0);
    out_.AddElement<uint8_t>(Table::VT_ISCONSTANT,
                             tensor.constant && generation_.Has(Feature::kConstantFlag) ? 1 : 0, 0);
    return {out_.EndTable(table)};
  }

  static Dimensionality DimensionalityOf(const Shape& shape) {
    if (!shape.ranked()) return kNotSpecified;
    return shape.is_scalar() ? kScalarShape : kSpecified;
  }

  const StatedGraph& graph_;
  const Generation& generation_;
  wire::Writer& out_;
  Ref no_slots_;
  std::vector<Ref> slots_;
  const Tensor* last_output_ = nullptr;
  Ref last_slots_;
};

}  // namespace

SharedBytes Encode(const StatedGraph& graph, const Generation& generation, wire::Writer& writer) {
  return Encoder(graph, generation, writer).Run();
}

}  // namespace tensorvet::armnn
