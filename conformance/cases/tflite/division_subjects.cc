// The graphs to evaluate that only TFLite has. A runtime shows how it has read a file only by its
// results.
#include "conformance/cases/tflite/graphs.h"
#include "conformance/cases/tflite/spellings.h"
#include "conformance/cases/tflite/subjects.h"
#include "tensorvet/element.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;
using enum Rule;

// Every dividend meets every divisor, and the quotients lie on both sides of each bound.
Sample ActivationSample(const Generation& generation, DataType type,
                        const std::string& activation) {
  const auto info = [type](const Shape& shape, float scale, int32_t offset) {
    if (!DividesByScales(type)) return TensorInfo(type, shape);
    return QuantizedInfo(type, shape,
                         Quantization::PerTensor(scale, type == kU8 ? offset + 128 : offset));
  };
  const auto stored = [type](const TensorInfo& tensor, const std::vector<int>& steps) {
    std::vector<uint64_t> values;
    values.reserve(steps.size());
    for (const int step : steps)
      values.push_back(type == kF32 ? EncodeFloat(type, step)
                                    : step + tensor.quantization().offset());
    return PackValues(type, values);
  };
  const TensorInfo a = info({8, 1}, 0.5F, 0);
  const TensorInfo b = info({1, 4}, 0.75F, 0);
  GraphBuilder g(generation.format);
  const TensorId dividend = g.Input("a", a);
  g.Output("", AddOperator(g, "DIV", "x", {dividend, g.Input("b", b)},
                           {info({8, 4}, 0.07F, type == kI16 ? 0 : -9)},
                           {{"fused_activation_function", activation}}));
  return {.generation = &generation,
          .graph = g.Finish(),
          .inputs = {stored(a, {-50, -7, -1, 1, 3, 11, 19, 100}), stored(b, {-4, 1, 3, 9})}};
}

void AddActivations(SubjectList& list) {
  for (const DataType type : DivisibleTypesOf(NewestOf(Format::kTflite))) {
    for (const std::string activation : {"RELU", "RELU_N1_TO_1", "RELU6"}) {
      list.Add(ArithmeticRuleOf(type), fmt::format("{}-with-{}", NameOf(type), Lowered(activation)),
               [=](const Generation& generation) {
                 return ActivationSample(generation, type, activation);
               });
    }
  }
}

// DEQUANTIZE of `info`, from a constant and from an input, divided by an input.
void AddDequantized(SubjectList& list, Rule rule, std::string_view name, const TensorInfo& info) {
  const TensorInfo real(kF32, info.shape());
  const Buffer values =
      SomeValues(info.type(), info.shape().KnownElements(), IsFloat(info.type()) ? 0 : 3);
  for (const bool is_constant : {true, false}) {
    // Runtimes have no way to take an array of a narrower type.
    if (!is_constant && FactsOf(info.type()).bits < 8) continue;
    GraphBuilder g(Format::kTflite);
    const TensorId b = g.Input("b", real);
    const TensorId stored =
        is_constant ? g.Constant("stored", info, values) : g.Input("stored", info);
    g.Output("", g.Division("x", AddOperator(g, "DEQUANTIZE", "real", {stored}, {real}), b, real));
    std::vector<Buffer> inputs{SomeValues(kF32, real.shape().KnownElements(), 0)};
    if (!is_constant) inputs.push_back(values);
    list.Add(rule,
             fmt::format("dequantized-{}{}-{}", NameOf(info.type()), name,
                         is_constant ? "constant" : "input"),
             [graph = g.Finish(), inputs](const Generation& generation) {
               return Sample{.generation = &generation, .graph = graph, .inputs = inputs};
             });
  }
}

void AddDequantizers(SubjectList& list) {
  AddDequantized(list, kConstantData, "", {kF16, {2, 3}});
  for (const DataType type : {kU8, kI8, kI16, kI4}) {
    const auto scaled = [type](Quantization quantization) {
      return QuantizedInfo(type, {3, 3}, std::move(quantization));
    };
    AddDequantized(list, kQuantizationPerTensor, "",
                   scaled(Quantization::PerTensor(0.25F, type == kI16 ? 0 : 3)));
    // LiteRT has no kernel for this type with several scales.
    if (type == kI16) continue;
    const std::vector scales{0.5F, 0.125F, 2.0F};
    AddDequantized(list, kQuantizationPerAxis, "-axis0", scaled(Quantization::PerAxis(scales, 0)));
    AddDequantized(list, kQuantizationPerAxis, "-axis1", scaled(Quantization::PerAxis(scales, 1)));
    AddDequantized(list, kQuantizationZeroPoints, "-zero-points",
                   scaled(Quantization::PerAxis(scales, 1, std::vector{1, 0, 5})));
  }
}

void AddSpellings(SubjectList& list) {
  const auto build = [](GraphBuilder& g) {
    const Buffer values = SomeValues(kF32, 6, 0);
    const TensorId a = g.Input("a", kFloats);
    const TensorId first = g.Division("first", a, g.Constant("c", kFloats, values), kFloats);
    g.Output("", g.Division("x", g.Constant("same", kFloats, values), first, kFloats));
  };
  list.Evaluated(kConstantData, "two-equal-constants", build);
  for (const Spelling* each : spelling::kAll) {
    const bool changes_nothing = each == &spelling::kNoShape || each == &spelling::kNoEmptyVectors;
    if (!changes_nothing)
      list.Evaluated(each->rule, fmt::format("{}-beside-constants", each->name), build, {each});
  }
  const auto by_a_scalar = [](GraphBuilder& g) {
    const TensorId a = g.Input("a", kFloats);
    g.Output("",
             g.Division("x", a, g.Constant("b", {kF32, Shape::Scalar()}, AsBytes(std::array{4.0F})),
                        kFloats));
  };
  list.Evaluated(kShapeScalar, "constant-divisor", by_a_scalar);
  list.Evaluated(kShapeScalar, "no-shape-in-constant-divisor", by_a_scalar, {&spelling::kNoShape});
}

void AddInterfaces(SubjectList& list) {
  const auto add = [&list](Rule rule, std::string name, const StatedGraph& graph) {
    list.Add(rule, std::move(name),
             [graph](const Generation& generation) { return WithPlainInputs(generation, graph); });
  };
  for (const std::string_view name : {"", "same"}) {
    StatedGraph graph = FloatDivision();
    for (Tensor& tensor : graph.tensors) tensor.name = name;
    add(kGraphNames, name.empty() ? "no-names" : "equal-names", graph);
  }
  add(kGraphConnection, "input-as-output", PassThroughGraph(Format::kTflite, kFloats));
  add(kGraphConnection, "constant-as-output",
      ConstantGraph(Format::kTflite, kFloats, SomeValues(kF32, 6, 0)));
  add(kBindingSignature, "names-in-another-order", WithSignature());
  add(kModelMetadata, "archive", WithArchive());
}

void AddShapes(SubjectList& list) {
  list.Shaped(kDivisionBroadcast, kF32, {2, 3}, {3});
  list.Shaped(kDivisionBroadcast, kF32, {4, 1}, {2, 1, 3});
  list.Shaped(kDivisionBroadcast, kF32, {2, 3}, Shape::Scalar());
  list.Shaped(kDivisionBroadcast, kF32, {1, 2, 2, 3}, {1, 2, 2, 3});
  list.Shaped(kDivisionBroadcast, kF32, {1, 2, 1, 2, 1, 3}, {1, 2, 1, 2, 1, 3});
  list.Shaped(kDivisionBroadcast, kF32, {2, 1, 2, 1, 2, 3}, {2, 1, 2, 1, 1});
  list.Shaped(kShapeSizes, kF32, {0, 3}, {0, 3});
}

}  // namespace

void AddDivisionSubjects(SubjectList& list) {
  AddActivations(list);
  AddDequantizers(list);
  AddSpellings(list);
  AddInterfaces(list);
  AddShapes(list);
}

}  // namespace tensorvet::tflite
