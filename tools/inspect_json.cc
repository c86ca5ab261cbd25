// What `inspect --json` prints. Programs rely on its members, so they are only ever added to.
#include <fmt/ranges.h>

#include <algorithm>

#include "tensorvet/dims_state.h"
#include "tensorvet/element.h"
#include "tensorvet/fields.h"
#include "tensorvet/format.h"
#include "tensorvet/wire/schema.h"
#include "tools/inspect.h"
#include "tools/json/stamps.h"
#include "tools/shown_names.h"

namespace tensorvet {
namespace {

// These are given inside other members, or only on request.
constexpr std::string_view kFieldsShownElsewhere[] = {
    "axis", "scales", "offset", "offsets", "scale_type", "block_size", "scale_data", "data"};

Json ValueAsJson(const FieldValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* number = std::get_if<int64_t>(&value)) return *number;
  if (const auto* name = std::get_if<field::Name>(&value)) {
    return name->text.substr(0, kMaxRepeatedName);
  }
  return ShowValue(value);
}

// Adds each field of the table that is set, and that `json` has no member for yet.
void AddOtherFields(std::span<const FieldFacts> fields, const StatedGraph& graph, uint32_t item,
                    Json& json) {
  for (const FieldFacts& field : fields) {
    const FieldValue value = field.value_of(graph, item);
    if (!IsSet(value) || std::ranges::count(kFieldsShownElsewhere, field.id) > 0) continue;
    const std::string key(field.id);
    if (!json.contains(key)) json[key] = ValueAsJson(value);
  }
}

Json QuantizationAsJson(const Quantization& quantization) {
  Json json{{"scales", Json::array()}, {"offset", quantization.offset()}, {"axis", nullptr}};
  for (const float scale : quantization.scales()) json["scales"].push_back(NumberAsJson(scale));
  if (quantization.axis()) json["axis"] = *quantization.axis();
  for (const int32_t offset : quantization.offsets()) json["offsets"].push_back(offset);
  return json;
}

Json BlockScalesAsJson(const BlockScales& blocks, const InspectOptions& options) {
  Json json{{"scale_type", NameOf(blocks.type)}, {"block_size", blocks.size}};
  if (options.data) json["scale_data"] = fmt::format("{:02x}", fmt::join(blocks.data.view, ""));
  return json;
}

Json AttributesAsJson(const Attributes& attributes, std::optional<DataType> operand_type);

Json ElementAsJson(const Attribute& attribute, size_t index) {
  const wire::FieldLayout& field = attribute.field();
  if (field.type >= wire::ValueType::kTable) return AttributesAsJson(attribute.Table(index), {});
  if (field.type == wire::ValueType::kFloat) return NumberAsJson(attribute.Float(index));
  if (field.type == wire::ValueType::kBool) return attribute.Bits(index) != 0;
  if (!attribute.Word().empty()) return attribute.Word();
  return attribute.Integer(index);
}

Json AttributeAsJson(const Attribute& attribute, std::optional<DataType> operand_type) {
  if (attribute.field().type == wire::ValueType::kString) return AsText(attribute.bytes());
  if (const std::optional<DataType> type = attribute.HeldType(operand_type)) {
    const uint64_t bits = ElementAt(*type, attribute.bytes(), 0);
    if (IsIeeeFloat(*type)) return NumberAsJson(DecodeFloat(*type, bits));
    return IntegerOf(*type, bits);
  }
  if (!attribute.field().is_vector) return ElementAsJson(attribute, 0);
  Json list = Json::array();
  for (size_t i = 0; i < attribute.size(); ++i) list.push_back(ElementAsJson(attribute, i));
  return list;
}

// Every field, also if it has its default.
Json AttributesAsJson(const Attributes& attributes, std::optional<DataType> operand_type) {
  Json json = Json::object();
  for (const Attribute& attribute : attributes.All()) {
    json[std::string(attribute.name())] = AttributeAsJson(attribute, operand_type);
  }
  return json;
}

Json ExtraAsJson(const StatedGraph& graph, const Extra& extra, const InspectOptions& options) {
  Json json{{"kind", extra.kind->name}};
  if (!extra.key.empty()) json["key"] = extra.key;
  if (extra.type) {
    for (size_t i = 0; i < extra.bytes.size() / PackedSize(*extra.type, 1); ++i) {
      const uint64_t bits = ElementAt(*extra.type, extra.bytes, i);
      json["values"].push_back(IsFloat(*extra.type) ? NumberAsJson(DecodeFloat(*extra.type, bits))
                                                    : Json(IntegerOf(*extra.type, bits)));
    }
  } else if (!extra.bytes.empty()) {
    json["size"] = extra.bytes.size();
    if (options.data) json["data"] = fmt::format("{:02x}", fmt::join(extra.bytes, ""));
  }
  if (extra.table.is_stored()) json["fields"] = AttributesAsJson(extra.table, {});
  for (const Link& link : extra.links) {
    json["tensors"].push_back(
        {{"role", link.role}, {"name", link.name}, {"tensor", ReferenceTo(graph, link.tensor)}});
  }
  return json;
}

void AddExtras(const StatedGraph& graph, Extras extras, const InspectOptions& options, Json& json) {
  for (const Extra& extra : extras) json["extras"].push_back(ExtraAsJson(graph, extra, options));
}

Json DimsStateAsJson(const Shape& shape) {
  const Result<acl::DimsState> dims = acl::ToDimsState(shape);
  if (!dims) return nullptr;
  return {{"sizes", dims->sizes}, {"state", dims->state}, {"dynamic", dims->is_dynamic()}};
}

Json TensorAsJson(const StatedGraph& graph, TensorId id, const InspectOptions& options) {
  const Tensor& tensor = graph.tensors[id];
  Json json;
  json["name"] = graph.TensorName(id);
  json["type"] = tensor.type ? Json(NameOf(*tensor.type)) : Json();
  json["shape"] = tensor.shape ? ShapeAsJson(*tensor.shape) : Json("unreadable");
  json["constant"] = tensor.constant;

  const DataType type = tensor.type.value_or(DataType::kF32);
  json["quantization"] = nullptr;
  if (const BlockScales* blocks = tensor.quantization.blocks()) {
    json["quantization"] = BlockScalesAsJson(*blocks, options);
  } else if (tensor.quantization.axis() || IsQuantized(type) ||
             (FactsOf(graph.format).has_storage_types && tensor.quantization.is_stated())) {
    json["quantization"] = QuantizationAsJson(tensor.quantization);
  } else if (tensor.quantization.MattersFor(type)) {
    json["stored_quantization"] = QuantizationAsJson(tensor.quantization);
  }

  if (FactsOf(graph.format).names_tensors) {
    json["block"] = tensor.block;
    json["variable"] = tensor.variable;
    json["variable_name"] = tensor.label;
  }
  AddOtherFields(TensorFields(), graph, id, json);
  AddExtras(graph, tensor.extras, options, json);
  if (options.dims_state && tensor.shape) json["dims_state"] = DimsStateAsJson(*tensor.shape);
  if (options.data && tensor.data && !tensor.data_misstated) {
    json["data"] = fmt::format("{:02x}", fmt::join(*tensor.data, ""));
  }
  return json;
}

Json OperandsAsJson(const StatedGraph& graph, std::span<const Operand> operands) {
  Json names = Json::array();
  for (const Operand& operand : operands) {
    const bool is_there = operand.tensor != kNoId && !graph.tensors[operand.tensor].omitted;
    names.push_back(is_there ? Json(ReferenceTo(graph, operand.tensor)) : Json());
  }
  return names;
}

// `positions` has, for each tensor, its place in the printed list, or null.
Json PositionsAsJson(std::span<const Operand> operands, const std::vector<Json>& positions) {
  Json list = Json::array();
  for (const Operand& operand : operands)
    list.push_back(operand.tensor == kNoId ? Json() : positions[operand.tensor]);
  return list;
}

Json NodeAsJson(const StatedGraph& graph, NodeId id, const InspectOptions& options) {
  const Node& node = graph.nodes[id];
  Json json;
  json["name"] = ShownNodeName(graph, node);
  json["kind"] = NameOf(node.kind);
  if (!node.op.empty()) json["op"] = node.op;
  if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput) {
    json["binding"] = node.binding;
  }
  json["inputs"] = OperandsAsJson(graph, graph.InputsOf(node));
  json["outputs"] = OperandsAsJson(graph, graph.OutputsOf(node));
  json["attributes"] = AttributesAsJson(node.attributes, graph.OperandType(node));
  if (node.unread_descriptor != 0 && node.attributes.layout() == nullptr)
    json["attributes"] = nullptr;
  for (const Operand& input : graph.InputsOf(node)) {
    if (input.override == kNoId) continue;
    json["overrides"].push_back(TensorAsJson(graph, input.override, options));
  }
  AddOtherFields(NodeFields(), graph, id, json);
  AddExtras(graph, node.extras, options, json);
  return json;
}

void AddGraph(const StatedGraph& graph, const InspectOptions& options, JsonPrinter& printer) {
  printer.StartList("tensors");
  std::vector<Json> positions(graph.tensors.size());
  size_t listed = 0;
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    if (graph.tensors[id].role == TensorRole::kOverride || graph.tensors[id].omitted) continue;
    positions[id] = listed++;
    printer.AddElement(TensorAsJson(graph, id, options));
  }
  printer.StartList("nodes");
  const bool names_suffice = !std::ranges::contains(AmbiguousNames(graph), true);
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    Json node = NodeAsJson(graph, id, options);
    if (!names_suffice) {
      node["input_positions"] = PositionsAsJson(graph.InputsOf(graph.nodes[id]), positions);
      node["output_positions"] = PositionsAsJson(graph.OutputsOf(graph.nodes[id]), positions);
    }
    printer.AddElement(node);
  }
  if (graph.extras.empty()) return;
  printer.StartList("extras");
  for (const Extra& extra : graph.extras) printer.AddElement(ExtraAsJson(graph, extra, options));
}

}  // namespace

std::string InspectAsJson(const Reading& reading, const InspectOptions& options) {
  const Generation& generation = reading.generation();
  JsonPrinter printer;
  printer.AddMembers({{"format", NameOf(generation.format)},
                      {"generation", generation.name},
                      {"family", generation.family},
                      {"valid", reading.valid()}});
  if (options.stamps) printer.AddMembers({{"stamps", StampsAsJson(reading)}});
  AddGraph(reading.stated(), options, printer);
  return printer.Finish();
}

std::string GraphAsJson(const StatedGraph& graph, const InspectOptions& options) {
  JsonPrinter printer;
  AddGraph(graph, options, printer);
  return printer.Finish();
}

}  // namespace tensorvet
