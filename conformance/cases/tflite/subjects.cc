// The valid graphs that only TFLite has.
#include "conformance/cases/tflite/subjects.h"

#include "conformance/cases/operators/cases.h"
#include "conformance/cases/tflite/graphs.h"
#include "conformance/cases/tflite/spellings.h"
#include "lib/tflite/extra_kinds.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;
using enum Rule;

StatedGraph Division(const TensorInfo& a, const TensorInfo& b, const TensorInfo& result) {
  return DivisionGraph(NewestOf(Format::kTflite), a, b, result);
}

void AddExcused(SubjectList& list, Rule rule, std::string name, const StatedGraph& graph,
                std::string_view excuse) {
  list.Add(rule, std::move(name), [graph, excuse](const Generation& generation) {
    return Sample{.generation = &generation, .graph = graph, .excuse = excuse};
  });
}

// Some tools take no input that is also an output, so these tensors go through a division.
void AddDividedTensors(SubjectList& list) {
  const auto add = [&list](Rule rule, const Shape& a, const Shape& b) {
    list.Fixed(rule, fmt::format("division-of-{}-by-{}", ShapeWord(a), ShapeWord(b)),
               Division({kF32, a}, {kF32, b}, {kF32, *Broadcast(a, b)}));
  };
  add(kShapeScalar, Shape::Scalar(), Shape::Scalar());
  add(kShapeScalar, {2, 3}, Shape::Scalar());
  add(kShapeUnranked, Shape::Unranked(), {1});
  add(kShapeUnknownSize, {kUnknown, 3}, {1, 3});
  add(kShapeUnknownSize, {1, kUnknown, kUnknown, 3}, {3});
  add(kShapeSizes, {0, 3}, {0, 3});
  add(kShapeSizes, {1, 2, 2, 3}, {1, 2, 2, 3});

  StatedGraph graph = Division({kF32, {kUnknown, 3}}, {kF32, {3}}, {kF32, {kUnknown, 3}});
  for (const TensorId id : {0U, 2U})
    AddExtra(graph, graph.tensors[id].extras, NumberExtra(graph, extra::kStartShape, {4, 3}));
  list.Fixed(kShapeSignature, "unknown-size-that-starts-as-4", graph);

  for (const std::string_view name : {"", "same"}) {
    graph = Division(kFloats, {kF32, {3}}, kFloats);
    for (Tensor& tensor : graph.tensors) tensor.name = name;
    list.Fixed(kGraphNames, name.empty() ? "no-names" : "equal-names", graph);
  }
}

void AddUnsizedTypes(SubjectList& list) {
  for (const DataType type : {kString, kResource, kVariant})
    list.Input(kTypeKept, std::string(NameOf(type)), {type, {1}});
  list.Constant(kConstantData, "strings", {kString, {2, 2}},
                PackStrings({"one", "", "caf\u00e9", std::string_view("a\0b", 3)}));
  list.Constant(kConstantData, "one-string", {kString, Shape::Scalar()}, PackStrings({"scalar"}));
}

void AddQuantization(SubjectList& list) {
  for (const DataType type : {kU8, kI8, kI4}) {
    const TensorInfo info = QuantizedInfo(
        type, {2, 3}, Quantization::PerAxis({0.5F, 0.25F, 2}, 1, std::vector{0, 7, 3}));
    list.Input(kQuantizationPerAxis, fmt::format("{}-with-zero-points", NameOf(type)), info);
    list.Constant(kQuantizationZeroPoints, fmt::format("{}-constant", NameOf(type)), info);
  }
  // A channel whose weights are all 0 gets such a scale from some converters.
  list.Constant(kQuantizationRange, "per-axis-scale-of-0",
                QuantizedInfo(kI8, {2, 3}, Quantization::PerAxis({0, 0.5F}, 0)));
  list.Constant(kConstantData, "i4-minus-8", {kI4, {3}}, Buffer{0x78, 0x08});
  list.Built(kQuantizationPerTensor, "each-of-two-results", [](GraphBuilder& g) {
    const Quantization scale = Quantization::PerTensor(0.25F, -3);
    const TensorInfo row = QuantizedInfo(kI8, {3}, scale);
    const TensorId first =
        AddOperator(g, "UNPACK", "x", {g.Input("a", QuantizedInfo(kI8, {2, 3}, scale))}, {row, row},
                    {{"num", int64_t{2}}});
    g.Output("", first);
    g.Output("", first + 1);
  });
  list.Fixed(kQuantizationBlocks, "blockwise-weights", BlockwiseGraph());
}

void AddConstants(SubjectList& list) {
  for (const DataType type : {kI32, kU16, kU8}) {
    list.Fixed(kConstantSparse, fmt::format("{}-indices", NameOf(type)),
               SparseGraph(type, /*in_blocks=*/false));
  }
  list.Fixed(kConstantSparse, "blocks", SparseGraph(kU8, /*in_blocks=*/true));
  AddExcused(list, kConstantBuffer, "external", ExternalGraph(),
             "the file that holds its constant is not sent");
  list.Fixed(kVariableKept, "divisor", VariableGraph());

  // Spellings are otherwise only read. A rewriter has to move this data, and may lose it.
  list.Add(kConstantData, "divisor-after-the-buffer", [](const Generation& generation) {
    if (!generation.Has(kOutsideData)) return Sample{&generation};
    GraphBuilder g(Format::kTflite);
    const TensorId a = g.Input("a", kFloats);
    g.Output("",
             g.Division("x", a, g.Constant("outside", kFloats, SomeValues(kF32, 6, 0)), kFloats));
    return Sample{&generation, g.Finish(), {&spelling::kOutsideData}};
  });
}

void AddOperators(SubjectList& list) {
  AddExcused(list, kOperatorCode, "custom", CustomGraph(), "no runtime has this custom operator");
  list.Built(kOperatorCode, "above-127", [](GraphBuilder& g) {
    g.Output("", AddOperator(g, "GELU", "x", {g.Input("a", kFloats)}, {kFloats},
                             {{"approximate", int64_t{1}}}));
  });

  // The converter gives this version to a division that broadcasts above rank 4.
  StatedGraph graph = Division({kF32, {2, 1, 1, 2, 3}}, {kF32, {3}}, {kF32, {2, 1, 1, 2, 3}});
  AddExtra(graph, graph.nodes[2].extras, NumberExtra(graph, extra::kVersion, {2}));
  list.Fixed(kOperatorCode, "version-2", graph);

  for (const std::string activation : {"RELU", "RELU_N1_TO_1", "RELU6"}) {
    list.Built(kOperatorAttributes, "div-with-" + Lowered(activation), [&](GraphBuilder& g) {
      const TensorId a = g.Input("a", kFloats);
      g.Output("", AddOperator(g, "DIV", "x", {a, g.Input("b", kFloats)}, {kFloats},
                               {{"fused_activation_function", activation}}));
    });
  }
  list.Built(kOperatorOperands, "omitted-bias", [](GraphBuilder& g) {
    const TensorId a = g.Input("a", kFloats);
    const TensorId w = g.Constant("w", {kF32, {4, 3}}, SomeValues(kF32, 12, 0));
    g.Output("", AddOperator(g, "FULLY_CONNECTED", "x", {a, w, g.AddTensor(OmittedOperand())},
                             {{kF32, {2, 4}}}));
  });
  list.Built(kOperatorOperands, "intermediate", [](GraphBuilder& g) {
    const TensorId a = g.Input("a", kFloats);
    g.Output("", g.Division("x", a, a, kFloats));
    Tensor between = StatedTensor(QuantizedInfo(kI16, {1}, Quantization::PerTensor(0.125F)));
    between.name = "between";
    const Link links[] = {{.role = role::kIntermediate, .tensor = g.AddTensor(between)}};
    AddExtra(g.graph(), g.graph().nodes[1].extras,
             {.kind = &extra::kIntermediates, .links = links});
  });
}

// Each subgraph divides its input by itself, and has a signature.
StatedGraph Subgraphs(uint32_t count) {
  GraphBuilder g(Format::kTflite);
  StatedGraph& graph = g.graph();
  std::vector<Extra> signatures;
  for (uint32_t i = 0; i < count; ++i) {
    const std::string_view name = graph.Keep(fmt::format("method{}", i));
    if (i > 0) g.StartBlock({name, name});
    const TensorInfo info(kF32, {i + 1});
    const TensorId a = g.Input("a", info);
    const TensorId x = g.Division("x", a, a, info);
    g.Output("", x);
    signatures.push_back(NumberExtra(graph, extra::kSignature, {static_cast<int32_t>(i)}, kU32));
    signatures.back().key = name;
    signatures.back().links =
        graph.KeepList<Link>({{role::kInput, "in", a}, {role::kOutput, "out", x}});
  }
  graph.extras = graph.KeepList(std::move(signatures));
  return g.Finish();
}

void AddModelParts(SubjectList& list) {
  list.Fixed(kBindingSignature, "one", WithSignature());
  list.Fixed(kBindingSignature, "two-subgraphs", Subgraphs(2));
  list.Fixed(kModelMetadata, "entry", WithMetadata());
  list.Fixed(kModelMetadata, "archive", WithArchive());
  list.Fixed(kGraphBlocks, "branches", BranchGraph());
  for (const std::string_view name : {"", "decoder"}) {
    StatedGraph graph = FloatDivision();
    graph.blocks[0] = {name, name};
    list.Fixed(kGraphBlocks, name.empty() ? "no-name" : "named", graph);
  }
}

}  // namespace

void AddGraphSubjects(SubjectList& list) {
  AddDividedTensors(list);
  AddUnsizedTypes(list);
  AddQuantization(list);
  AddConstants(list);
  AddOperators(list);
  AddModelParts(list);
}

void AddSpellingSubjects(SubjectList& list) {
  list.Built({}, "division-by-a-constant", [](GraphBuilder& g) {
    const TensorId a = g.Input("a", kFloats);
    const TensorId first =
        g.Division("first", a, g.Constant("row", {kF32, {3}}, SomeValues(kF32, 3, 0)), kFloats);
    g.Output("", g.Division("x", first,
                            g.Constant("two", {kF32, Shape::Scalar()}, AsBytes(std::array{2.0F})),
                            kFloats));
  });
  AddOperatorSubject(list, {}, "conv_2d", "conv_2d-i8-i8-i32");
}

void AddLadders(std::vector<Ladder>& ladders) {
  const auto subgraphs = [](const Generation& generation, uint32_t count) {
    return Sample{&generation, Subgraphs(count)};
  };
  ladders.push_back({kGraphBlocks,
                     "subgraphs",
                     subgraphs,
                     Ladder::kLow,
                     {Operation::kRead, Operation::kRoundTrip}});
}

}  // namespace tensorvet::tflite
