// One tensor at a time: every type, mask and quantization scheme.
#include <limits>

#include "conformance/cases/graphs.h"
#include "conformance/cases/subjects.h"
#include "tensorvet/format.h"

namespace tensorvet {
namespace {

using enum DataType;
using enum Rule;

class TensorCatalog {
 public:
  explicit TensorCatalog(SubjectList& list) : list_(list), format_(list.format()) {}

  void AddAll() {
    Types();
    Sizes();
    Masks();
    Constants();
    const Generation& newest = NewestOf(format_);
    if (newest.Has(Feature::kConstantFlag)) ConstantFlags();
    if (newest.Has(Feature::kQuantization)) PerTensor();
    if (newest.Has(Feature::kPerAxis)) PerAxis();
  }

 private:
  void Types() {
    for (const DataType type : AllTypesOf(format_)) {
      const std::string name(NameOf(type));
      // A shape value is always a constant list.
      if (type == kShape) {
        list_.Constant(kTypeKept, ConstantWord(type), PlainInfo(type, {5}));
        continue;
      }
      list_.Input(kTypeKept, name, PlainInfo(type, {5}));
      list_.Input(kShapeScalar, name + "-input", PlainInfo(type, Shape::Scalar()));
      list_.Constant(kShapeScalar, name + "-constant", PlainInfo(type, Shape::Scalar()));
      list_.Input(kShapeScalar, name + "-one-element", PlainInfo(type, {1}));
      list_.Input(kShapeUnranked, name, PlainInfo(type, Shape::Unranked()));
      list_.Input(kShapeUnknownSize, name + "-1xux3", PlainInfo(type, {1, kUnknown, 3}));
    }
  }

  void Sizes() {
    std::vector<Shape> shapes{{2},
                              {2, 3},
                              {3, 2},
                              {1, 1},
                              {1, 2, 3},
                              {3, 1, 1},
                              {1, 2, 3, 4},
                              {4, 3, 2, 1},
                              {1, 1, 1, 1},
                              {1, 2, 2, 2},
                              {2, 3, 4, 5, 6},
                              {1, 1, 1, 1, 1},
                              {255, 256, 257},
                              {65536},
                              {1, 224, 224, 3},
                              {INT32_MAX}};
    const ShapeLimits& limits = FactsOf(format_).limits;
    if (limits.max_size > INT32_MAX) shapes.push_back({limits.max_size});
    if (limits.min_size == 0) {
      shapes.insert(shapes.end(), {{0}, {2, 0}, {0, 2}, {2, 0, 3}});
      list_.Input(kShapeUnknownSize, "beside-a-zero", {kF32, {0, kUnknown}});
    }
    for (const size_t rank : {6U, 7U, 32U}) {
      if (rank > limits.max_rank) continue;
      std::vector<Dim> dims{2, 2, 2};
      dims.resize(rank, 1);
      list_.Input(kShapeRank, fmt::format("rank{}", rank), {kF32, Shape(dims)});
    }
    for (const Shape& shape : shapes) {
      list_.Input(kShapeSizes, "input-" + ShapeWord(shape), {kF32, shape});
      if (shape.KnownElements() < 1000)
        list_.Constant(kShapeSizes, "constant-" + ShapeWord(shape), {kF32, shape});
    }
    list_.Input(kShapeElementCount, "just-below-2-to-the-32", {kBool, {65535, 65537}});
  }

  void Masks() {
    for (size_t rank = 1; rank <= 5; ++rank) {
      for (uint32_t unknown = 0; unknown < 1U << rank; ++unknown) {
        const Shape shape(rank, [&](size_t axis) {
          return (unknown >> axis & 1) != 0 ? kUnknown : Dim(static_cast<uint32_t>(axis + 3));
        });
        list_.Input(kShapeUnknownSize, "mask-" + ShapeWord(shape), {kF32, shape});
      }
    }
  }

  void Constants() {
    for (const DataType type : AllTypesOf(format_)) {
      const std::string name = ConstantWord(type);
      const std::vector<uint64_t> edges = EdgeValues(type);
      list_.Constant(kConstantData, name + "-edges",
                     PlainInfo(type, {static_cast<uint32_t>(edges.size())}),
                     PackValues(type, edges));
      // These end before, on and after a multiple of 8 bytes, at every width.
      for (const uint32_t count : {1U, 2U, 3U, 7U, 8U, 17U}) {
        list_.Constant(kConstantData, fmt::format("{}-{}-values", name, count),
                       PlainInfo(type, {count}), SomeValues(type, count, count));
      }
    }
  }

  void ConstantFlags() {
    for (const DataType type : AllTypesOf(format_)) {
      TensorInfo flagged = PlainInfo(type, {2});
      flagged.set_constant(true);
      list_.Input(kConstantFlag, fmt::format("{}-flagged-input", NameOf(type)), flagged);
    }
    list_.Constant(kConstantFlag, "constant-layer", {kF32, {5}});
  }

  std::vector<DataType> ScaledTypes() const {
    if (FactsOf(format_).has_storage_types) return {kU8, kI8, kI16, kI32, kI4};
    return {kQAsymmU8, kQAsymmS8, kQSymmS8, kQSymmS16, kI32};
  }

  void PerTensor() {
    using Limits = std::numeric_limits<float>;
    const std::pair<const char*, float> scales[] = {{"one", 1},
                                                    {"tenth", 0.1F},
                                                    {"above-one", 0x1.000002p0F},
                                                    {"tiny", 2.6e-7F},
                                                    {"subnormal", Limits::denorm_min()},
                                                    {"largest", Limits::max()}};
    for (const DataType type : ScaledTypes()) {
      const IntegerRange range = RangeOf(type);
      for (const auto& [scale_name, scale] : scales) {
        for (const auto& [offset_name, offset] :
             {std::pair{"zero", int64_t{0}}, {"low", range.min + 1}, {"max", range.max}}) {
          list_.Input(
              kQuantizationPerTensor,
              fmt::format("{}-scale-{}-offset-{}", NameOf(type), scale_name, offset_name),
              QuantizedInfo(type, {2, 2}, ScaleIn(format_, scale, static_cast<int32_t>(offset))));
        }
      }
      list_.Constant(kQuantizationPerTensor, fmt::format("{}-constant", NameOf(type)),
                     QuantizedInfo(type, {2}, ScaleIn(format_, 0.1F, 3)));
    }
    list_.Input(
        kQuantizationPerTensor, "scalar",
        QuantizedInfo(TypeIn(format_, kQAsymmU8), Shape::Scalar(), ScaleIn(format_, 0.1F, 3)));
    list_.Input(
        kQuantizationPerTensor, "unranked",
        QuantizedInfo(TypeIn(format_, kQAsymmU8), Shape::Unranked(), ScaleIn(format_, 0.1F, 3)));
    // Writers that were never given a scale stored 0, so readers meet it.
    list_.Input(kQuantizationRange, "zero-scale",
                QuantizedInfo(TypeIn(format_, kQAsymmU8), {4}, ScaleIn(format_, 0)));
    list_.Input(kQuantizationRange, "in-range",
                QuantizedInfo(TypeIn(format_, kQAsymmU8), {4}, ScaleIn(format_, 0.75F, 255)));
  }

  void PerAxis() {
    const auto scaled = [](DataType type, const Shape& shape, uint32_t axis, int32_t offset) {
      std::vector<float> scales(shape[axis].value_or(2));
      for (size_t i = 0; i < scales.size(); ++i) scales[i] = 0.1F * static_cast<float>(i + 1);
      return QuantizedInfo(type, shape, Quantization::PerAxis(scales, axis, offset));
    };
    for (const DataType type : ScaledTypes()) {
      for (uint32_t rank = 1; rank <= 5; ++rank) {
        const Shape shape(rank,
                          [rank](size_t axis) { return static_cast<uint32_t>(rank + 1 - axis); });
        for (uint32_t axis = 0; axis < rank; ++axis) {
          list_.Input(kQuantizationPerAxis,
                      fmt::format("{}-rank{}-axis{}", NameOf(type), rank, axis),
                      scaled(type, shape, axis, 0));
        }
      }
      const std::string name(NameOf(type));
      list_.Input(kQuantizationPerAxis, name + "-with-offset", scaled(type, {2, 3}, 1, 4));
      list_.Input(kQuantizationPerAxis, name + "-one-scale", scaled(type, {1, 3}, 0, 0));
      list_.Input(kQuantizationPerAxis, name + "-unknown-size", scaled(type, {kUnknown, 3}, 0, 0));
      list_.Constant(kQuantizationPerAxis, name + "-constant", scaled(type, {2, 3}, 1, 0));
    }
  }

  SubjectList& list_;
  Format format_;
};

}  // namespace

void AddTensorSubjects(SubjectList& list) { TensorCatalog(list).AddAll(); }

}  // namespace tensorvet
