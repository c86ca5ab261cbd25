#include "conformance/cases/tflite/graphs.h"

#include <algorithm>
#include <ranges>

#include "conformance/cases/frozen_schemas.h"
#include "conformance/cases/tflite/file.h"
#include "lib/tflite/extra_kinds.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/wire/writer.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;
using wire::FieldOfSlot;

const Generation& Newest() { return NewestOf(Format::kTflite); }

const wire::Layout& LayoutNamed(std::string_view name) {
  return ModuleOf(Format::kTflite).SchemaOf(Newest()).LayoutNamed(name);
}

bool HasScalesThatFilesLose(const Tensor& tensor) {
  const std::optional<uint32_t> axis = tensor.quantization.axis();
  // One scale is per-tensor. An unknown size is stored as 1, which more scales do not fit.
  return axis && (tensor.quantization.scales().size() == 1 || !(*tensor.shape)[*axis]);
}

bool HasARank(const StatedGraph& graph) {
  return std::ranges::any_of(graph.tensors, [](const Tensor& tensor) {
    return !tensor.omitted && tensor.shape->ranked();
  });
}

template <typename T>
void Put(Buffer& bytes, T value) {
  bytes.append_range(AsBytes(std::array{value}));
}

// A ZIP file with the one member labels.txt, which is not compressed.
Buffer LabelArchive() {
  constexpr std::string_view kName = "labels.txt";
  constexpr std::string_view kContent = "cat\ndog\n";
  constexpr uint32_t kContentCrc = 0xf1229021;
  const auto add_description = [&](Buffer& bytes) {
    // The version that a reader needs, no flags, no compression, and midnight of 1 January 1980.
    for (const int field : {20, 0, 0, 0, 0x21}) Put(bytes, static_cast<uint16_t>(field));
    for (const size_t field : {size_t{kContentCrc}, kContent.size(), kContent.size()})
      Put(bytes, static_cast<uint32_t>(field));
    for (const size_t length : {kName.size(), size_t{0}}) Put(bytes, static_cast<uint16_t>(length));
  };
  Buffer bytes = Copy(AsBytes(std::string_view("PK\3\4")));
  add_description(bytes);
  bytes.append_range(kName);
  bytes.append_range(kContent);

  const size_t directory = bytes.size();
  bytes.append_range(std::string_view("PK\1\2"));
  Put(bytes, uint16_t{20});  // The writer's version.
  add_description(bytes);
  bytes.resize(bytes.size() + 14);  // No comment, no attributes, and the member's offset 0.
  bytes.append_range(kName);

  const size_t directory_size = bytes.size() - directory;
  bytes.append_range(std::string_view("PK\5\6"));
  // The first disk, which has the one member.
  for (const int field : {0, 0, 1, 1}) Put(bytes, static_cast<uint16_t>(field));
  for (const size_t field : {directory_size, directory}) Put(bytes, static_cast<uint32_t>(field));
  Put(bytes, uint16_t{0});  // No comment.
  return bytes;
}

// A matrix [2,4] that has values at [0,2], [0,3], [1,0] and [1,1].
Attributes SparsityOf(DataType index_type, bool in_blocks, StatedGraph& graph) {
  wire::Writer out({}, 256);
  const auto list = [&](DataType type, const std::vector<uint64_t>& values) {
    return out.Data(PackValues(type, values), PackedSize(type, 1), 4);
  };
  const auto indices = [&](const std::vector<uint64_t>& values) {
    return out.Table({{FieldOfSlot(0), list(index_type, values)}});
  };
  const auto dense = [&](int32_t size) { return out.Table({{FieldOfSlot(1), size}}); };
  const auto compressed = [&](const std::vector<uint64_t>& segments,
                              const std::vector<uint64_t>& columns) {
    const auto tag = static_cast<uint8_t>(index_type == kI32 ? 1 : index_type == kU16 ? 2 : 3);
    return out.Table({{FieldOfSlot(0), int8_t{1}},
                      {FieldOfSlot(2), tag},
                      {FieldOfSlot(3), indices(segments)},
                      {FieldOfSlot(4), tag},
                      {FieldOfSlot(5), indices(columns)}});
  };
  std::vector levels{
      dense(2), in_blocks ? compressed({0, 1, 2}, {1, 0}) : compressed({0, 2, 4}, {2, 3, 0, 1})};
  std::vector<uint64_t> order{0, 1};
  wire::Ref block_map;
  if (in_blocks) {
    levels.push_back(dense(2));
    order.push_back(2);
    block_map = list(kI32, {1});
  }
  const SharedBytes buffer = out.Seal(out.Table({{FieldOfSlot(0), list(kI32, order)},
                                                 {FieldOfSlot(1), block_map},
                                                 {FieldOfSlot(2), out.List(levels)}}),
                                      nullptr);
  graph.storage.push_back(buffer.owner);
  wire::Reader reader(buffer.view);
  Attributes::Survey survey;
  return Attributes::Read(reader.Root(), LayoutNamed("SparsityParameters"), survey);
}

}  // namespace

bool IsAllowed(const StatedGraph& graph, const Generation& generation) {
  const frozen::TfliteSchema& schema = frozen::SchemaFor(frozen::TfliteSchemas(), generation);
  const auto are_known = [&](Extras extras) {
    return std::ranges::all_of(
        extras, [&](const Extra& extra) { return extra.kind->since <= generation.order; });
  };
  for (const Tensor& tensor : graph.tensors) {
    if (HasScalesThatFilesLose(tensor) || !are_known(tensor.extras)) return false;
  }
  for (const Node& node : graph.nodes) {
    if (!are_known(node.extras) || (!node.op.empty() && !schema.operator_number(node.op)))
      return false;
  }
  return HasARank(graph) && are_known(graph.extras);
}

void AddRankedTensor(StatedGraph& graph) {
  if (graph.tensors.empty() || HasARank(graph)) return;
  Tensor tensor = StatedTensor({kF32, {1}});
  tensor.name = "ranked";
  const IndexRange only = graph.AppendOperands({{AppendTensor(graph, tensor)}});
  const auto next = [&](NodeKind kind) { return static_cast<int32_t>(graph.Bound(kind).size()); };
  graph.nodes.push_back(
      {.kind = NodeKind::kInput, .binding = next(NodeKind::kInput), .outputs = only});
  graph.nodes.push_back({.kind = NodeKind::kOutput,
                         .binding = next(NodeKind::kOutput),
                         .inputs = graph.AppendOperands({graph.operands[only.first]})});
}

void AddExtra(StatedGraph& graph, Extras& extras, Extra extra) {
  extra.key = graph.Keep(extra.key);
  extra.bytes = graph.Keep(Copy(extra.bytes));
  extra.links = graph.KeepList(std::ranges::to<std::vector>(extra.links));
  std::vector all = std::ranges::to<std::vector>(extras);
  all.push_back(extra);
  extras = graph.KeepList(std::move(all));
}

Extra NumberExtra(StatedGraph& graph, const ExtraKind& kind, const std::vector<int32_t>& numbers,
                  DataType type) {
  return {.kind = &kind, .bytes = graph.Keep(Copy(AsBytes(numbers))), .type = type};
}

TensorId AddOperator(GraphBuilder& builder, std::string_view op, std::string_view name,
                     const std::vector<TensorId>& inputs, const std::vector<TensorInfo>& results,
                     const AttributeValues& options) {
  StatedGraph& graph = builder.graph();
  Node node{.op = op};
  if (op == "DIV") node = {.kind = NodeKind::kDivision};
  if (const wire::Layout* layout = ModuleOf(Format::kTflite).AttributesOf(op, Newest())) {
    node.attributes = ChangedAttributes(Attributes(*layout), options, graph);
  }
  const NodeId id = builder.Operator(
      node, name, inputs,
      results | std::views::transform(StatedTensor) | std::ranges::to<std::vector>());
  return graph.OutputsOf(graph.nodes[id])[0].tensor;
}

StatedGraph FloatDivision() { return DivisionGraph(Newest(), kFloats, kFloats, kFloats); }

StatedGraph WithSignature() {
  StatedGraph graph = FloatDivision();
  // In another order than the subgraph's inputs, as converters sort them by name.
  const Link links[] = {{role::kInput, "denominator", 1},
                        {role::kInput, "numerator", 0},
                        {role::kOutput, "ratio", 2}};
  Extra signature = NumberExtra(graph, extra::kSignature, {0}, kU32);
  signature.key = "serving_default";
  signature.links = links;
  AddExtra(graph, graph.extras, signature);
  return graph;
}

StatedGraph WithMetadata() {
  StatedGraph graph = FloatDivision();
  AddExtra(graph, graph.extras,
           {.kind = &extra::kMetadata, .key = "example", .bytes = SomeValues(kU8, 21, 1)});
  return graph;
}

StatedGraph WithArchive() {
  StatedGraph graph = FloatDivision();
  AddExtra(graph, graph.extras, {.kind = &extra::kArchive, .bytes = LabelArchive()});
  return graph;
}

StatedGraph VariableGraph() {
  GraphBuilder g(Format::kTflite);
  const TensorId a = g.Input("a", kFloats);
  Tensor state = StatedTensor(kFloats);
  state.name = "state";
  state.variable = true;
  g.Output("", g.Division("x", a, g.AddTensor(state), kFloats));
  return g.Finish();
}

StatedGraph ExternalGraph() {
  constexpr int32_t kId = INT32_MIN + 1;  // The converter sets the top bit.
  GraphBuilder g(Format::kTflite);
  StatedGraph& graph = g.graph();
  const TensorId a = g.Input("a", kFloats);
  const TensorId b = g.Constant("b", kFloats, {});
  graph.tensors[b].layout = WeightsLayout::kExternal;
  AddExtra(graph, graph.tensors[b].extras, NumberExtra(graph, extra::kExternalId, {kId}, kU32));
  AddExtra(graph, graph.extras, {.kind = &extra::kExternalFile, .key = "weights.bin"});
  const AttributeValues place{{"id", int64_t{static_cast<uint32_t>(kId)}},
                              {"offset", int64_t{1} << 33},
                              {"length", int64_t{24}}};
  AddExtra(graph, graph.extras,
           {.kind = &extra::kExternalBuffer,
            .table = ChangedAttributes(Attributes(LayoutNamed("ExternalBuffer")), place, graph)});
  g.Output("", g.Division("x", a, b, kFloats));
  return g.Finish();
}

StatedGraph SparseGraph(DataType index_type, bool in_blocks) {
  GraphBuilder g(Format::kTflite);
  StatedGraph& graph = g.graph();
  const TensorInfo info(kF32, {2, 4});
  const TensorId c = g.Constant("c", info, SomeValues(kF32, 4, 0));
  graph.tensors[c].layout = WeightsLayout::kSparse;
  AddExtra(graph, graph.tensors[c].extras,
           {.kind = &extra::kSparsity, .table = SparsityOf(index_type, in_blocks, graph)});
  const TensorId dense = AddOperator(g, "DENSIFY", "dense", {c}, {info});
  g.Output("", g.Division("x", dense, g.Input("b", info), info));
  return g.Finish();
}

StatedGraph BlockwiseGraph() {
  GraphBuilder g(Format::kTflite);
  StatedGraph& graph = g.graph();
  const TensorId a = g.Input("a", {kF32, {1, 64}});
  const Buffer values = SomeValues(kF16, 4, 0);
  const Link links[] = {
      {.role = role::kScales, .tensor = g.Constant("scales", {kF16, {2, 2}}, values)}};
  const TensorInfo info =
      QuantizedInfo(kI4, {2, 64}, Quantization::PerBlock({kF16, 32, Share(values)}));
  const TensorId w = g.Constant("w", info, SomeValues(kI4, 128, 0));
  AddExtra(graph, graph.tensors[w].extras, {.kind = &extra::kBlockwise, .links = links});
  g.Output("", AddOperator(g, "FULLY_CONNECTED", "x", {a, w, g.AddTensor(OmittedOperand())},
                           {{kF32, {1, 2}}}));
  return g.Finish();
}

StatedGraph BranchGraph() {
  GraphBuilder g(Format::kTflite);
  const TensorId condition = g.Input("condition", {kBool, Shape::Scalar()});
  const TensorId a = g.Input("a", kFloats);
  g.Output("",
           AddOperator(g, "IF", "x", {condition, a}, {kFloats},
                       {{"then_subgraph_index", int64_t{2}}, {"else_subgraph_index", int64_t{1}}}));
  for (const uint32_t seed : {0U, 1U}) {
    const std::string_view name = seed == 0 ? "else" : "then";
    g.StartBlock({name, name});
    const TensorId input = g.Input("a", kFloats);
    g.Output("",
             g.Division("y", g.Constant("c", kFloats, SomeValues(kF32, 6, seed)), input, kFloats));
  }
  return g.Finish();
}

StatedGraph CustomGraph() {
  GraphBuilder g(Format::kTflite);
  StatedGraph& graph = g.graph();
  const TensorId x = AddOperator(g, "CUSTOM", "x", {g.Input("a", kFloats)}, {kFloats});
  AddExtra(graph, graph.nodes.back().extras, {.kind = &extra::kCustomCode, .key = "Example"});
  AddExtra(graph, graph.nodes.back().extras,
           {.kind = &extra::kCustomOptions, .bytes = SomeValues(kU8, 9, 0)});
  g.Output("", x);
  return g.Finish();
}

Buffer PackStrings(const std::vector<std::string_view>& strings) {
  Buffer bytes;
  Put(bytes, static_cast<uint32_t>(strings.size()));
  size_t offset = 4 * (strings.size() + 2);
  Put(bytes, static_cast<uint32_t>(offset));
  for (const std::string_view text : strings)
    Put(bytes, static_cast<uint32_t>(offset += text.size()));
  for (const std::string_view text : strings) bytes.append_range(text);
  return bytes;
}

}  // namespace tensorvet::tflite
