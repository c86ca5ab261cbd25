#include "lib/armnn/decode.h"

#include "lib/armnn/decode_state.h"
#include "lib/armnn/later_fields.h"
#include "tensorvet/limits.h"
#include "tensorvet/wording.h"

namespace tensorvet::armnn {
namespace {

using wire::Table;
using Base = fbs::LayerBase;
using Versions = fbs::FeatureCompatibilityVersions;

constexpr wire::Field kBaseField = fbs::PlainShape::VT_BASE;

NodeKind KindOfTag(uint8_t tag) {
  switch (tag) {
    case fbs::Layer_InputLayer:
      return NodeKind::kInput;
    case fbs::Layer_OutputLayer:
      return NodeKind::kOutput;
    case fbs::Layer_ConstantLayer:
      return NodeKind::kConstant;
    case fbs::Layer_DivisionLayer:
      return NodeKind::kDivision;
    default:
      return NodeKind::kOpaque;
  }
}

class Decoder {
 public:
  explicit Decoder(const SharedBytes& file) : state_(file.view) {
    graph_.source = file.view;
    graph_.storage.push_back(file.owner);
    graph_.blocks.emplace_back();
  }

  Result<Reading> Run() {
    const Table root = state_.reader.Root();
    ReadVersions(root);
    const wire::Offsets layers = root.Children(fbs::SerializedGraph::VT_LAYERS);
    if (!layers.present()) findings_.Add(Rule::kTablePresent, "graph", "layers is absent");
    if (layers.size() > kMaxGraphItems) return TooMany(layers.size(), "layers");
    Reserve(layers.size());
    for (uint32_t position = 0; position < layers.size(); ++position) {
      ReadLayer(layers.TableAt(position));
      if (Status status = state_.reader.status(); !status) {
        return Fail(status.error().kind, "layer {}: {}", position, status.error().message);
      }
    }
    Link(state_, root, indices_, connections_);
    TV_TRY(state_.reader.status());
    if (!state_.reader.HasIdentifier(fbs::SerializedGraphIdentifier())) {
      findings_.Add(Rule::kBufferIdentifier, "file", "bytes 4 to 7 are not ARMN");
    }
    return Finish();
  }

 private:
  static std::unexpected<Error> TooMany(size_t count, std::string_view what) {
    return Fail(ErrorKind::kUnsupported, "{} {} are past the limit of {}", count, what,
                kMaxGraphItems);
  }

  void Reserve(size_t layers) {
    // A real layer takes over 32 bytes, so a false count cannot reserve more than a true one.
    layers = std::min(layers, graph_.source.size() / 32);
    graph_.nodes.reserve(layers);
    graph_.tensors.reserve(layers);
    graph_.operands.reserve(3 * layers);
    indices_.reserve(layers);
    connections_.reserve(2 * layers);
    seen_.reserve(8);
  }

  void ReadVersions(const Table& root) {
    const Table versions = root.Child(fbs::SerializedGraph::VT_FEATUREVERSIONS);
    state_.NoteNewerFields(root, fbs::SerializedGraph::VT_FEATUREVERSIONS);
    state_.NoteNewerFields(versions, Versions::VT_CONSTANTTENSORSASINPUTS);
    if (versions) state_.Stores(k2002);
    new_depthwise_layout_ = versions.Scalar<uint32_t>(Versions::VT_WEIGHTSLAYOUTSCHEME) != 0;
    weights_as_inputs_ = versions.Scalar<uint32_t>(Versions::VT_CONSTANTTENSORSASINPUTS) != 0;
    if (new_depthwise_layout_ || weights_as_inputs_) state_.Stores(k2108);
  }

  void ReadLayer(const Table& any) {
    id_ = static_cast<NodeId>(graph_.nodes.size());
    Node& node = graph_.nodes.emplace_back();
    indices_.push_back(0);
    const auto tag = any.Scalar<uint8_t>(fbs::AnyLayer::VT_LAYER_TYPE);
    const LayerFacts* facts = LayerOfTag(tag);
    if (!facts) {
      return findings_.AtNode(Rule::kEnumKnown, id_,
                              "layer_type is {}, which no release up to {} defines", tag,
                              kGenerations.back().name);
    }
    state_.NoteNewerFields(any, fbs::AnyLayer::VT_LAYER);
    const Table layer = any.Child(fbs::AnyLayer::VT_LAYER);
    Table base = layer.Child(kBaseField);
    const NodeKind kind = KindOfTag(tag);
    if (kind == NodeKind::kInput || kind == NodeKind::kOutput) {
      node.binding = base.Scalar<int32_t>(fbs::BindableLayerBase::VT_LAYERBINDINGID);
      state_.NoteNewerFields(base, fbs::BindableLayerBase::VT_LAYERBINDINGID);
      base = base.Child(fbs::BindableLayerBase::VT_BASE);
    }
    if (!base) return findings_.AtNode(Rule::kTablePresent, id_, "its LayerBase is absent");

    node.kind = kind;
    node.tag = tag;
    if (kind == NodeKind::kOpaque) node.op = facts->name;
    state_.StoresAndNeeds(facts->since);
    ReadBase(base, *facts, node);
    node.embedded.first = static_cast<uint32_t>(graph_.tensors.size());
    ReadFields(layer, *facts->table, 1, node);
    NoteWeights(node);
  }

  void ReadBase(const Table& base, const LayerFacts& facts, Node& node) {
    indices_.back() = base.Scalar<uint32_t>(Base::VT_INDEX);
    const auto name = base.String(Base::VT_LAYERNAME);
    node.name = name.value_or("");
    if (!name) findings_.AtNode(Rule::kTablePresent, id_, "layerName is absent");
    CheckLayerType(base.Scalar<uint32_t>(Base::VT_LAYERTYPE), facts, node.tag);
    state_.NoteNewerFields(base, Base::VT_OUTPUTSLOTS);

    // Arm NN never looks at the slots that a layer of these kinds cannot have.
    const bool is_source = node.kind == NodeKind::kInput || node.kind == NodeKind::kConstant;
    const wire::Offsets inputs = base.Children(Base::VT_INPUTSLOTS);
    const wire::Offsets outputs = base.Children(Base::VT_OUTPUTSLOTS);
    if (is_source) {
      for (uint32_t i = 0; i < inputs.size(); ++i) SkipInput(inputs.TableAt(i));
    } else {
      node.inputs = ReadSlots(inputs, "inputSlots", &Decoder::ReadInput);
    }
    if (node.kind == NodeKind::kOutput) {
      for (uint32_t i = 0; i < outputs.size(); ++i) SkipOutput(outputs.TableAt(i));
    } else {
      node.outputs = ReadSlots(outputs, "outputSlots", &Decoder::ReadOutput);
    }
    // Its absent slots are reported; a wrong count of them would be the same fault again.
    const bool lacks_inputs = !is_source && !inputs.present();
    const bool lacks_outputs = node.kind != NodeKind::kOutput && !outputs.present();
    if (lacks_inputs || lacks_outputs) {
      node = {.inputs = node.inputs, .outputs = node.outputs, .name = node.name, .op = facts.name};
    }
  }

  void CheckLayerType(uint32_t stored, const LayerFacts& facts, uint8_t tag) {
    if (stored == facts.layer_type) return;
    // 19.08 put QuantizedLstm at tag 36, which moved Quantize, Dequantize, Merge and Switch.
    if (tag >= fbs::Layer_QuantizedLstmLayer && tag < fbs::Layer_SwitchLayer &&
        stored == tag - 1U) {
      state_.reader.Stop({ErrorKind::kUnsupported,
                          "the file has Arm NN 19.05's layer numbers, which 19.08 changed; "
                          "convert the original model with a later release"});
    }
    findings_.AtNode(Rule::kGraphLayerType, id_, "layerType is {}, but its union tag says {} ({})",
                     stored, facts.name, static_cast<uint32_t>(facts.layer_type));
  }

  // Calls `read` with each slot, its index, and its place in the graph's operands.
  IndexRange ReadSlots(const wire::Offsets& slots, std::string_view field,
                       void (Decoder::*read)(const Table&, uint32_t, uint32_t)) {
    static_assert(int{fbs::InputSlot::VT_INDEX} == int{fbs::OutputSlot::VT_INDEX});
    if (!slots.present()) findings_.AtNode(Rule::kTablePresent, id_, "{} is absent", field);
    const IndexRange range{static_cast<uint32_t>(graph_.operands.size()), slots.size()};
    graph_.operands.resize(range.first + range.count);
    seen_.assign(range.count, 0);
    for (uint32_t position = 0; position < slots.size(); ++position) {
      const Table slot = slots.TableAt(position);
      const auto index = slot.Scalar<uint32_t>(fbs::InputSlot::VT_INDEX);
      if (index >= range.count || std::exchange(seen_[index], 1) != 0) {
        findings_.AtNode(Rule::kGraphSlots, id_, "{} has {}, and index {} is {}", field,
                         Counted(range.count, "slot"), index,
                         index >= range.count ? "past them" : "repeated");
        continue;
      }
      (this->*read)(slot, index, range.first + index);
    }
    return range;
  }

  void ReadInput(const Table& slot, uint32_t index, uint32_t operand) {
    using Slot = fbs::InputSlot;
    if (const auto connection = slot.Inline(Slot::VT_CONNECTION, sizeof(fbs::Connection), 4)) {
      connections_.push_back(
          {id_, operand, LoadAt<uint32_t>(*connection, 0), LoadAt<uint32_t>(*connection, 1)});
    } else {
      findings_.AtNode(Rule::kTablePresent, id_, "input {} has no connection", index);
    }
    if (!slot.HasAnyAfter(Slot::VT_CONNECTION)) return;
    state_.Stores(k2308);
    state_.NoteNewerFields(slot, Slot::VT_OVERRIDDENTENSORINFO);
    const Table info = slot.Child(Slot::VT_OVERRIDDENTENSORINFO);
    if (!slot.Flag(Slot::VT_ISOVERRIDDEN)) return SkipInfo(state_, info);
    state_.Needs(k2308);
    graph_.operands[operand].override = AddTensor(TensorRole::kOverride, index);
    DecodeInfo(state_, info, graph_.operands[operand].override);
  }

  void ReadOutput(const Table& slot, uint32_t index, uint32_t operand) {
    state_.NoteNewerFields(slot, fbs::OutputSlot::VT_TENSORINFO);
    const TensorId tensor = AddTensor(TensorRole::kValue, index);
    graph_.operands[operand].tensor = tensor;
    DecodeInfo(state_, slot.Child(fbs::OutputSlot::VT_TENSORINFO), tensor);
    if (graph_.tensors[tensor].constant && graph_.nodes[id_].kind != NodeKind::kConstant)
      state_.Needs(k2108);
  }

  void SkipInput(const Table& slot) {
    slot.Scalar<uint32_t>(fbs::InputSlot::VT_INDEX);
    slot.Inline(fbs::InputSlot::VT_CONNECTION, sizeof(fbs::Connection), 4);
    slot.Flag(fbs::InputSlot::VT_ISOVERRIDDEN);
    SkipInfo(state_, slot.Child(fbs::InputSlot::VT_OVERRIDDENTENSORINFO));
  }

  void SkipOutput(const Table& slot) {
    slot.Scalar<uint32_t>(fbs::OutputSlot::VT_INDEX);
    SkipInfo(state_, slot.Child(fbs::OutputSlot::VT_TENSORINFO));
  }

  TensorId AddTensor(TensorRole role, uint32_t slot) {
    if (graph_.tensors.size() == kMaxGraphItems)
      state_.reader.Stop(TooMany(kMaxGraphItems + 1, "tensors").error());
    // Each tensor is reported under its layer's name.
    state_.reader.Spend(graph_.nodes[id_].name.size());
    Tensor& tensor = graph_.tensors.emplace_back();
    tensor.role = role;
    tensor.owner = id_;
    tensor.slot = slot;
    return static_cast<TensorId>(graph_.tensors.size() - 1);
  }

  // Reads the fields of a layer or of its inputParams, as the schema lays them out.
  void ReadFields(const Table& table, const wire::Layout& layout, size_t first_slot, Node& node) {
    state_.NoteNewerFields(table, layout.fields.back().offset);
    for (const wire::FieldLayout& field : std::span(layout.fields).subspan(first_slot)) {
      ReadField(table.Child(field.offset), field, node);
    }
  }

  // `child` may be absent.
  void ReadField(const Table& child, const wire::FieldLayout& field, Node& node) {
    if (node.kind == NodeKind::kConstant) {
      const auto outputs = graph_.OutputsOf(node);
      if (outputs.empty() || outputs[0].tensor == kNoId) return;
      return DecodeConstant(state_, child, outputs[0].tensor);
    }
    if (field.table->name == "ElementwiseBinaryDescriptor") return ReadBinaryOperation(child, node);
    const bool is_unreadable = node.tag == fbs::Layer_NONE;
    if (is_unreadable) return;
    if (IsDescriptor(field)) return ReadDescriptor(child, *field.table, node);
    if (!child) return;
    if (IsConstTensor(field)) return ReadEmbedded(child, field.name, node);
    ReadFields(child, *field.table, 0, node);
  }

  void ReadEmbedded(const Table& constant, std::string_view label, Node& node) {
    const TensorId id = AddTensor(TensorRole::kEmbedded, node.embedded.count++);
    graph_.tensors[id].label = label;
    const bool is_depthwise = node.tag == fbs::Layer_DepthwiseConvolution2dLayer;
    if (is_depthwise && label == "weights" && !new_depthwise_layout_) {
      graph_.tensors[id].layout = WeightsLayout::kOldDepthwise;
    }
    DecodeEmbedded(state_, constant, id);
  }

  // `descriptor` may be absent.
  void ReadDescriptor(const Table& descriptor, const wire::Layout& layout, Node& node) {
    Attributes::Survey survey;
    node.attributes = Attributes::Read(descriptor, layout, survey);
    state_.StoresAndNeeds(survey.since);
    if (survey.has_later_fields) node.unread_descriptor = descriptor.position();
    if (survey.unknown_field != nullptr) {
      findings_.AtNode(Rule::kEnumKnown, id_, "{} is {}, which no release defines",
                       survey.unknown_field->name, survey.unknown_value);
    }
    const std::optional<Order> added = DescriptorAddedIn(node.tag);
    if (descriptor && added) {
      state_.Stores(*added);
    } else if (added) {
      FailsFrom(*added);
    } else if (!descriptor) {
      findings_.AtNode(Rule::kTablePresent, id_, "its descriptor is absent");
    }
  }

  void FailsFrom(Order order) {
    first_failing_reader_ = std::min(first_failing_reader_.value_or(order), order);
  }

  void ReadBinaryOperation(const Table& descriptor, Node& node) {
    constexpr wire::Field kOperation = fbs::ElementwiseBinaryDescriptor::VT_OPERATION;
    if (!descriptor) return findings_.AtNode(Rule::kTablePresent, id_, "its descriptor is absent");
    state_.NoteNewerFields(descriptor, kOperation);
    const auto number = descriptor.Scalar<int8_t>(kOperation);
    const BinaryFacts* operation = BinaryOfNumber(number);
    if (!operation) {
      return findings_.AtNode(Rule::kEnumKnown, id_, "operation is {}, which no release defines",
                              number);
    }
    state_.StoresAndNeeds(operation->since);
    if (number == fbs::BinaryOperation_Div && node.tag != fbs::Layer_NONE) {
      node.kind = NodeKind::kDivision;
      node.op = {};
    } else {
      node.op = operation->name;
    }
  }

  void NoteWeights(const Node& node) {
    const std::optional<Order> as_inputs_from = TakesWeightsAsInputsFrom(node.op);
    if (!as_inputs_from) return;
    const bool has_new_versions = new_depthwise_layout_ || weights_as_inputs_;
    const bool takes_inputs = node.inputs.count > 1;
    const bool changed_in_2108 = node.tag != fbs::Layer_Convolution2dLayer;
    if (changed_in_2108 || takes_inputs) has_weights_ = true;
    if (has_new_versions && changed_in_2108) state_.StoresAndNeeds(k2108);
    if (has_new_versions && takes_inputs) state_.StoresAndNeeds(*as_inputs_from);
    // From that release on, readers go by featureVersions, and look for the weights in the inputs.
    if (weights_as_inputs_ && !takes_inputs) FailsFrom(*as_inputs_from);
  }

  Reading Finish() {
    if (state_.has_newer_fields) {
      graph_.unmodelled.push_back(
          fmt::format("the file has fields newer than {}", kGenerations.back().name));
    }
    if (has_weights_ && state_.stored >= k2108 && !(new_depthwise_layout_ && weights_as_inputs_)) {
      graph_.unmodelled.emplace_back("featureVersions mixes the old and the new layout of weights");
    }
    for (const Node& node : graph_.nodes) {
      if (const std::optional<Order> order = RanksPaddedFrom(graph_, node)) state_.Needs(*order);
    }
    const auto generations = GenerationsOf(Format::kArmnn);
    graph_.source_generation = &generations[static_cast<size_t>(state_.stored)];
    const Generation* newest_reader = nullptr;
    if (first_failing_reader_) newest_reader = &generations[*first_failing_reader_ - 1];
    return {std::move(graph_), std::move(state_.violations), generations[state_.needed],
            newest_reader};
  }

  DecodeState state_;
  StatedGraph& graph_ = state_.graph;
  Findings& findings_ = state_.findings;
  NodeId id_ = 0;
  // From featureVersions.
  bool new_depthwise_layout_ = false;
  bool weights_as_inputs_ = false;
  // Some layer lacks a part that this release added, and later readers go on to use.
  std::optional<Order> first_failing_reader_;
  bool has_weights_ = false;
  std::vector<uint32_t> indices_;
  std::vector<StoredConnection> connections_;
  std::vector<uint8_t> seen_;
};

// In 19.02 tag 6 was Input. From 19.05 it is Convolution2d, whose base is one table less deep.
bool Has1902Layout(Bytes file) {
  constexpr uint8_t kOldInputTag = 6;
  wire::Reader reader(file);
  const wire::Offsets layers = reader.Root().Children(fbs::SerializedGraph::VT_LAYERS);
  for (uint32_t position = 0; position < layers.size(); ++position) {
    const Table any = layers.TableAt(position);
    if (any.Scalar<uint8_t>(fbs::AnyLayer::VT_LAYER_TYPE) != kOldInputTag) continue;
    const Table bindable = any.Child(fbs::AnyLayer::VT_LAYER).Child(kBaseField);
    return !bindable.HasAnyAfter(fbs::BindableLayerBase::VT_LAYERBINDINGID) &&
           bindable.Child(fbs::BindableLayerBase::VT_BASE).Has(Base::VT_OUTPUTSLOTS);
  }
  return false;
}

}  // namespace

Result<Reading> Decode(const SharedBytes& file) {
  if (file.view.size() > kMaxBufferBytes) {
    return Fail(ErrorKind::kUnsupported, "{} bytes are past an Arm NN file's limit of {}",
                file.view.size(), kMaxBufferBytes);
  }
  Result<Reading> reading = Decoder(file).Run();
  if (!(reading && reading->valid()) && Has1902Layout(file.view)) {
    return Fail(
        ErrorKind::kUnsupported,
        "the file has Arm NN 19.02's layer numbers, which 19.05 changed; convert the original "
        "model with a later release");
  }
  return reading;
}

}  // namespace tensorvet::armnn
