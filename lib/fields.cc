#include "tensorvet/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "tensorvet/format.h"

namespace tensorvet {
namespace {

using field::Absent;
using field::Unreadable;

FieldValue TensorName(const StatedGraph& graph, TensorId id) {
  if (!FactsOf(graph.format).names_tensors) return Absent();
  return field::Name{graph.tensors[id].name};
}

FieldValue Type(const StatedGraph& graph, TensorId id) {
  const std::optional<DataType> type = graph.tensors[id].type;
  if (!type) return Unreadable();
  return field::Word{NameOf(*type)};
}

FieldValue TensorShape(const StatedGraph& graph, TensorId id) {
  const std::optional<Shape>& shape = graph.tensors[id].shape;
  if (!shape) return Unreadable();
  return &*shape;
}

FieldValue Axis(const StatedGraph& graph, TensorId id) {
  const std::optional<uint32_t> axis = graph.tensors[id].quantization.axis();
  if (!axis) return Absent();
  return int64_t{*axis};
}

FieldValue Scales(const StatedGraph& graph, TensorId id) {
  // Writers spell "no scale" as 0 or as 1, and both give this.
  static constexpr float kNoScale[] = {1};
  const Tensor& tensor = graph.tensors[id];
  if (!tensor.type || tensor.quantization.MattersFor(*tensor.type))
    return tensor.quantization.scales();
  if (FactsOf(graph.format).has_storage_types) return Absent();
  return field::Scales(kNoScale);
}

FieldValue Offset(const StatedGraph& graph, TensorId id) {
  return int64_t{graph.tensors[id].quantization.offset()};
}

FieldValue Offsets(const StatedGraph& graph, TensorId id) {
  const field::Offsets offsets = graph.tensors[id].quantization.offsets();
  if (offsets.empty()) return Absent();
  return offsets;
}

FieldValue BlockScaleType(const StatedGraph& graph, TensorId id) {
  const BlockScales* blocks = graph.tensors[id].quantization.blocks();
  if (blocks == nullptr) return Absent();
  return field::Word{NameOf(blocks->type)};
}

FieldValue BlockSize(const StatedGraph& graph, TensorId id) {
  const BlockScales* blocks = graph.tensors[id].quantization.blocks();
  if (blocks == nullptr) return Absent();
  return int64_t{blocks->size};
}

FieldValue BlockScaleData(const StatedGraph& graph, TensorId id) {
  const BlockScales* blocks = graph.tensors[id].quantization.blocks();
  if (blocks == nullptr || blocks->data.view.empty()) return Absent();
  return field::Data{blocks->data.view};
}

FieldValue IsConstant(const StatedGraph& graph, TensorId id) { return graph.tensors[id].constant; }

FieldValue IsVariable(const StatedGraph& graph, TensorId id) { return graph.tensors[id].variable; }

FieldValue VariableName(const StatedGraph& graph, TensorId id) {
  const Tensor& tensor = graph.tensors[id];
  // The label of an embedded constant is the field that holds it.
  if (tensor.role != TensorRole::kValue) return field::Name();
  return field::Name{tensor.label};
}

// In the order of WeightsLayout.
constexpr auto kLayoutNames =
    std::to_array<std::string_view>({"", "[M,I,H,W]", "sparse", "external"});

FieldValue Layout(const StatedGraph& graph, TensorId id) {
  if (graph.tensors[id].layout == WeightsLayout::kUsual) return Absent();
  return field::Word{kLayoutNames[static_cast<size_t>(graph.tensors[id].layout)]};
}

bool SetLayout(Tensor& tensor, std::string_view text) {
  const auto* found = std::ranges::find(kLayoutNames, text);
  if (text.empty() || found == kLayoutNames.end()) return false;
  tensor.layout = static_cast<WeightsLayout>(found - kLayoutNames.begin());
  return true;
}

FieldValue IsOmitted(const StatedGraph& graph, TensorId id) { return graph.tensors[id].omitted; }

bool SetOmitted(Tensor& tensor, std::string_view text) {
  tensor.omitted = text == "true";
  return tensor.omitted;
}

FieldValue TensorBlock(const StatedGraph& graph, TensorId id) {
  return int64_t{graph.tensors[id].block};
}

FieldValue Data(const StatedGraph& graph, TensorId id) {
  const Tensor& tensor = graph.tensors[id];
  if (tensor.data) return field::Data{*tensor.data, tensor.data_misstated};
  if (tensor.data_misstated) return Unreadable();
  return Absent();
}

FieldValue Kind(const StatedGraph& graph, NodeId id) {
  const Node& node = graph.nodes[id];
  if (!node.op.empty()) return field::Word{node.op};
  if (node.kind == NodeKind::kOpaque) return Unreadable();
  return field::Word{NameOf(node.kind)};
}

FieldValue LayerName(const StatedGraph& graph, NodeId id) {
  if (FactsOf(graph.format).names_tensors) return Absent();
  return field::Name{graph.nodes[id].name};
}

FieldValue Location(const StatedGraph& graph, NodeId id) {
  if (!FactsOf(graph.format).names_tensors) return Absent();
  return field::Name{graph.nodes[id].name};
}

FieldValue Binding(const StatedGraph& graph, NodeId id) { return int64_t{graph.nodes[id].binding}; }

FieldValue NodeBlock(const StatedGraph& graph, NodeId id) { return int64_t{graph.nodes[id].block}; }

FieldValue InputCount(const StatedGraph& graph, NodeId id) {
  return int64_t{graph.nodes[id].inputs.count};
}

FieldValue OutputCount(const StatedGraph& graph, NodeId id) {
  return int64_t{graph.nodes[id].outputs.count};
}

FieldValue NodeAttributes(const StatedGraph& graph, NodeId id) {
  const Node& node = graph.nodes[id];
  if (node.unread_descriptor != 0 && node.attributes.layout() == nullptr) return Unreadable();
  if (std::ranges::all_of(node.attributes.All(), &Attribute::has_default)) return Absent();
  return field::NodeAttributes{node.attributes, graph.OperandType(node)};
}

constexpr FieldFacts kTensorFields[] = {
    {"name", TensorName},
    {"type", Type},
    {"shape", TensorShape},
    {"axis", Axis},
    {"scales", Scales},
    {"offset", Offset},
    {"offsets", Offsets},
    {"scale_type", BlockScaleType},
    {"block_size", BlockSize},
    {"scale_data", BlockScaleData},
    {"constant", IsConstant},
    {"variable", IsVariable},
    {"variable_name", VariableName},
    {"layout", Layout, SetLayout},
    {"omitted", IsOmitted, SetOmitted},
    {"block", TensorBlock},
    {"data", Data},
};

constexpr FieldFacts kNodeFields[] = {
    {"kind", Kind},           {"name", LayerName},
    {"location", Location},   {"binding", Binding},
    {"block", NodeBlock},     {"inputs", InputCount},
    {"outputs", OutputCount}, {"attributes", NodeAttributes},
};

// The bytes of a value that is text or a list of plain numbers. Empty for any other.
std::string_view ContentOf(const FieldValue& value) {
  if (const auto* word = std::get_if<field::Word>(&value)) return word->text;
  if (const auto* name = std::get_if<field::Name>(&value)) return name->text;
  if (const auto* scales = std::get_if<field::Scales>(&value)) return AsText(AsBytes(*scales));
  if (const auto* offsets = std::get_if<field::Offsets>(&value)) return AsText(AsBytes(*offsets));
  if (const auto* data = std::get_if<field::Data>(&value)) return AsText(data->bytes);
  return {};
}

// The number or flag in a value. 0 for one that has neither.
int64_t NumberIn(const FieldValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* number = std::get_if<int64_t>(&value)) return *number;
  if (const auto* data = std::get_if<field::Data>(&value)) return data->misstated;
  return 0;
}

}  // namespace

std::span<const FieldFacts> TensorFields() { return kTensorFields; }

std::span<const FieldFacts> NodeFields() { return kNodeFields; }

std::optional<FieldDifference> FirstFieldDifference(const StatedGraph& a, const StatedGraph& b) {
  for (TensorId id = 0; id < a.tensors.size(); ++id) {
    for (const FieldFacts& field : kTensorFields) {
      if (!SameValue(field.value_of(a, id), field.value_of(b, id))) return {{&field, true, id}};
    }
  }
  for (NodeId id = 0; id < a.nodes.size(); ++id) {
    for (const FieldFacts& field : kNodeFields) {
      if (!SameValue(field.value_of(a, id), field.value_of(b, id))) return {{&field, false, id}};
    }
  }
  return std::nullopt;
}

bool IsSet(const FieldValue& value) {
  if (std::holds_alternative<Absent>(value)) return false;
  if (std::holds_alternative<field::Name>(value)) return !ContentOf(value).empty();
  const bool is_number =
      std::holds_alternative<bool>(value) || std::holds_alternative<int64_t>(value);
  return !is_number || NumberIn(value) != 0;
}

bool SameValue(const FieldValue& a, const FieldValue& b) {
  if (a.index() != b.index()) return false;
  if (const auto* shape = std::get_if<const Shape*>(&a)) return **shape == *get<const Shape*>(b);
  if (std::holds_alternative<field::NodeAttributes>(a)) return ShowValue(a) == ShowValue(b);
  return NumberIn(a) == NumberIn(b) && ContentOf(a) == ContentOf(b);
}

uint64_t HashOf(const FieldValue& value) {
  if (std::holds_alternative<const Shape*>(value) ||
      std::holds_alternative<field::NodeAttributes>(value)) {
    return std::hash<std::string>()(ShowValue(value));
  }
  const uint64_t content = std::hash<std::string_view>()(ContentOf(value));
  const auto number = static_cast<uint64_t>(NumberIn(value));
  return content + number * std::variant_size_v<FieldValue> + value.index();
}

std::string ShowValue(const FieldValue& value) {
  if (std::holds_alternative<Absent>(value)) return "none";
  if (std::holds_alternative<Unreadable>(value)) return "unreadable";
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
  if (const auto* word = std::get_if<field::Word>(&value)) return Printable(word->text);
  if (const auto* name = std::get_if<field::Name>(&value)) return Quoted(name->text);
  if (const auto* shape = std::get_if<const Shape*>(&value)) return (*shape)->ToString();
  if (const auto* scales = std::get_if<field::Scales>(&value)) {
    return fmt::format("[{}]", fmt::join(*scales, ","));
  }
  if (const auto* offsets = std::get_if<field::Offsets>(&value)) {
    return fmt::format("[{}]", fmt::join(*offsets, ","));
  }
  if (const auto* data = std::get_if<field::Data>(&value)) {
    if (data->misstated) return "unreadable";
    return Counted(data->bytes.size(), "byte");
  }
  if (const auto* node = std::get_if<field::NodeAttributes>(&value)) {
    return ShowAttributes(node->attributes, node->operand_type);
  }
  return fmt::to_string(NumberIn(value));
}

}  // namespace tensorvet
