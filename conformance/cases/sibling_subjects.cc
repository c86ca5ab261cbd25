// Several things in one graph that differ in one respect only. A reader that shares them by too
// short a key, or carries a value over from one to the next, then gives a wrong graph.
#include "conformance/cases/graphs.h"
#include "conformance/cases/subjects.h"

namespace tensorvet {
namespace {

using enum DataType;
using enum Rule;

// The first comes again at the end, so that each way round is tried.
void AddInputs(SubjectList& list, Rule rule, std::string_view respect,
               const std::vector<TensorInfo>& infos) {
  list.Built(rule, fmt::format("alike-but-for-{}", respect), [&](GraphBuilder& g) {
    for (size_t i = 0; i < infos.size(); ++i) g.Input(fmt::format("x{}", i), infos[i]);
    g.Output("out", g.Input("last", infos.front()));
  });
}

void AddShapes(SubjectList& list) {
  const auto add = [&list](Rule rule, std::string_view respect, const std::vector<Shape>& shapes) {
    std::vector<TensorInfo> infos;
    infos.reserve(shapes.size());
    for (const Shape& shape : shapes) infos.emplace_back(kF32, shape);
    AddInputs(list, rule, respect, infos);
  };
  add(kShapeSizes, "sizes",
      {{2, 3}, {3, 2}, {6}, {2, 3, 1}, {1, 2, 3}, {2, 259}, {1, 1, 1, 2, 3}, {1, 1, 1, 2, 4}});
  add(kShapeScalar, "being-a-scalar", {{1}, Shape::Scalar(), {1, 1}});
  add(kShapeUnknownSize, "unknown-sizes",
      {{1, 3}, {kUnknown, 3}, {1, kUnknown}, {kUnknown, kUnknown}});
  add(kShapeUnranked, "having-a-rank", {{1}, Shape::Unranked(), Shape::Scalar(), {kUnknown}});
}

void AddQuantization(SubjectList& list) {
  const Format format = list.format();
  const auto info = [format](Quantization quantization) {
    return QuantizedInfo(TypeIn(format, kQSymmS8), {2, 2}, std::move(quantization));
  };
  const auto per_tensor = [format](float scale, int32_t offset) {
    return QuantizedInfo(TypeIn(format, kQAsymmU8), {2, 2}, ScaleIn(format, scale, offset));
  };
  AddInputs(list, kQuantizationPerTensor, "scale-or-offset",
            {per_tensor(0.1F, 3),
             per_tensor(0.10000001F, 3),
             per_tensor(0.1F, 4),
             per_tensor(1, 0),
             {kF32, {2, 2}}});
  AddInputs(list, kQuantizationPerAxis, "axis-or-last-scale",
            {info(Quantization::PerAxis({0.5F, 2}, 1)), info(Quantization::PerAxis({0.5F, 2}, 0)),
             info(Quantization::PerAxis({0.5F, 3}, 1)), info(Quantization::PerTensor(0.5F))});
}

void AddConstants(SubjectList& list) {
  constexpr uint64_t kSign = 0x80000000;
  list.Constant(kConstantData, "zeros-alike-but-for-their-signs", {kF32, {4}},
                PackValues(kF32, std::vector<uint64_t>{0, kSign, 0, kSign}));
  list.Built(kConstantData, "alike-but-for-one-byte", [](GraphBuilder& g) {
    constexpr uint32_t kElements = 2051;
    const TensorInfo info(kI32, {kElements});
    const Buffer ones = PackValues(kI32, std::vector<uint64_t>(kElements, 1));
    TensorId last = g.Division("x", g.Input("a", info), g.Constant("ones", info, ones), info);
    for (const size_t at : {size_t{0}, ones.size() / 2, ones.size() - 1}) {
      Buffer other = ones;
      other[at] += 2;
      const TensorId divisor = g.Constant(fmt::format("c{}", at), info, other);
      last = g.Division(fmt::format("x{}", at), last, divisor, info);
    }
    g.Output("out", last);
  });
}

}  // namespace

void AddSiblingSubjects(SubjectList& list) {
  AddInputs(list, kTypeKept, "type", {{kF32, {2}}, {kI32, {2}}, {kF16, {2}}, {kBool, {2}}});
  AddShapes(list);
  if (NewestOf(list.format()).Has(Feature::kPerAxis)) AddQuantization(list);
  AddConstants(list);
}

}  // namespace tensorvet
