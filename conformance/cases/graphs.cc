#include "conformance/cases/graphs.h"

#include <algorithm>

#include "conformance/cases/format_cases.h"
#include "tensorvet/format.h"

namespace tensorvet {

TensorInfo QuantizedInfo(DataType type, Shape shape, Quantization quantization) {
  return TensorInfo::Make(type, std::move(shape), std::move(quantization)).value();
}

TensorInfo PlainInfo(DataType type, Shape shape) {
  return QuantizedInfo(type, std::move(shape),
                       Quantization::PerTensor(IsQuantized(type) ? 0.5F : 1));
}

TensorInfo DivisibleInfo(DataType type, Shape shape) {
  return QuantizedInfo(type, std::move(shape),
                       Quantization::PerTensor(DividesByScales(type) ? 0.5F : 1));
}

Quantization ScaleIn(Format format, float scale, int32_t offset) {
  const Quantization quantization = Quantization::PerTensor(scale, offset);
  return FactsOf(format).has_storage_types ? quantization.Explicit() : quantization;
}

DataType TypeIn(Format format, DataType type) {
  return FactsOf(format).has_storage_types ? StorageOf(type) : type;
}

StatedGraph NoGraph(Format format) {
  StatedGraph graph;
  graph.format = format;
  return graph;
}

bool HasRealOperators(const StatedGraph& graph) {
  return std::ranges::any_of(graph.nodes, IsRealOperator);
}

StatedGraph PassThroughGraph(Format format, const TensorInfo& info, std::string_view name) {
  GraphBuilder builder(format);
  builder.Output("out", builder.Input(name, info));
  return builder.Finish();
}

StatedGraph ConstantGraph(Format format, const TensorInfo& info, Bytes data,
                          std::string_view name) {
  GraphBuilder builder(format);
  TensorId output = builder.Constant(name, info, data);
  if (info.type() == DataType::kShape) output = builder.Input("beside", {DataType::kF32, {1}});
  builder.Output("out", output);
  return builder.Finish();
}

std::string ConstantWord(DataType type) {
  if (type == DataType::kShape) return "shape-value";
  return std::string(NameOf(type));
}

StatedGraph DivisionGraph(const Generation& generation, const TensorInfo& a, const TensorInfo& b,
                          const TensorInfo& result, std::string_view name) {
  GraphBuilder builder(generation.format);
  const TensorId dividend = builder.Input("a", a);
  const TensorId divisor = builder.Input("b", b);
  builder.Output("out", AddDivision(builder, generation, name, dividend, divisor, result));
  return builder.Finish();
}

StatedGraph WithOperatorsBeforeOutputs(StatedGraph graph, const Generation& generation) {
  CasesOf(generation.format).PutOperatorsBeforeOutputs(graph, generation);
  CasesOf(generation.format).Complete(graph);
  return graph;
}

TensorId AddDivision(GraphBuilder& builder, const Generation& generation, std::string_view name,
                     TensorId a, TensorId b, const TensorInfo& result) {
  return CasesOf(generation.format).AddDivision(builder, generation, name, a, b, result);
}

std::vector<DataType> TypesOf(const Generation& generation) {
  // The most ordinary types come first, since generators shrink toward the front.
  std::vector types{DataType::kF32, DataType::kI32};
  for (const TypeFacts& facts : AllTypes()) {
    if (generation.Has(facts.type) && HasFixedSize(facts.type) && facts.type != types[0] &&
        facts.type != types[1])
      types.push_back(facts.type);
  }
  return types;
}

std::vector<DataType> DivisibleTypesOf(const Generation& generation) {
  std::vector<DataType> types;
  for (const DataType type : TypesOf(generation)) {
    if (generation.divisible.Has(type)) types.push_back(type);
  }
  return types;
}

}  // namespace tensorvet
