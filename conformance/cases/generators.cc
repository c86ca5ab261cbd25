#include "conformance/cases/generators.h"

#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <map>

#include "conformance/cases/faults.h"
#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/merge.h"
#include "conformance/cases/operators/graphs.h"
#include "tensorvet/format.h"

namespace tensorvet::gen {
namespace {

// The functions here make choices, which only code inside rc::gen::exec may do. Shrinking makes
// each choice smaller in turn, so the plainest outcome always comes first.

// 0 to `end` - 1, at every size.
uint32_t Below(size_t end) {
  const auto numbers = rc::gen::inRange<uint32_t>(0, static_cast<uint32_t>(end));
  return *rc::gen::resize(rc::kNominalSize, numbers);
}

uint32_t FromOneTo(size_t last) { return 1 + Below(last); }

// Shrinks to false.
bool OneIn(uint32_t n) { return Below(n) == n - 1; }

template <typename T>
T OneOf(const std::vector<T>& choices) {
  return choices[Below(choices.size())];
}

uint32_t Seed() { return Below(1U << 16); }

// Mostly from 1 to `usual`. Now and then it is up to 2^`most_bits`, with each number of bits as
// likely as any other.
uint32_t WithLongTail(uint32_t usual, uint32_t most_bits) {
  if (!OneIn(10)) return FromOneTo(usual);
  return FromOneTo(size_t{1} << FromOneTo(most_bits));
}

// A list of up to `most` values, from which shrinking can drop any.
template <typename T>
std::vector<T> UpTo(int most, const rc::Gen<T>& values) {
  return *rc::gen::resize(most, rc::gen::container<std::vector<T>>(values));
}

// One to `most` pieces.
std::vector<StatedGraph> Pieces(int most, const rc::Gen<StatedGraph>& pieces) {
  const auto lists = rc::gen::container<std::vector<StatedGraph>>(pieces);
  return *rc::gen::resize(most, rc::gen::nonEmpty(lists));
}

// A generator that calls `choose` with `generation`, which is static.
template <typename T>
rc::Gen<T> GeneratorOf(T (*choose)(const Generation&), const Generation& generation) {
  return rc::gen::exec([choose, &generation] { return choose(generation); });
}

const ShapeLimits& LimitsOf(const Generation& generation) {
  return FactsOf(generation.format).limits;
}

std::string Name(const Generation& generation) {
  if (!OneIn(6)) return "x";
  // A layer can do without a name, since nothing refers to it by that.
  if (!FactsOf(generation.format).names_tensors && OneIn(4)) return "";
  return OneOf<std::string>({"with space", "a:0", "dossier/caf\u00e9", "<b>&\"'", "line\nbreak",
                             std::string(300, 'n'), "X", "x_1_1", "dossier/cafe\u0301"});
}

Shape WithUnknownSizes(const Shape& shape) {
  const std::vector<bool> known = *Masks(shape.rank());
  std::vector<Dim> dims(shape.dims().begin(), shape.dims().end());
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (!known[axis]) dims[axis] = kUnknown;
  }
  return Shape(dims);
}

Shape StaticShape(const Generation& generation) {
  if (generation.Has(Feature::kScalar) && OneIn(8)) return Shape::Scalar();
  // Many libraries stop at rank 6.
  constexpr size_t kHighestRank = 7;
  const ShapeLimits& limits = LimitsOf(generation);
  std::vector<Dim> dims(FromOneTo(std::min(limits.max_rank, kHighestRank)));
  const uint32_t largest = dims.size() > 4 ? 2 : 4;
  for (Dim& dim : dims) {
    const bool is_empty = limits.min_size == 0 && OneIn(24);
    dim = is_empty ? 0 : FromOneTo(largest);
  }
  if (dims.size() <= 3) dims[Below(dims.size())] = WithLongTail(largest, 16);
  return Shape(dims);
}

Shape AnyShape(const Generation& generation) {
  if (generation.Has(Feature::kUnranked) && OneIn(8)) return Shape::Unranked();
  if (OneIn(16)) return Shape{OneOf<uint32_t>({256, 65536, INT32_MAX})};
  const Shape shape = *StaticShapes(generation);
  if (generation.Has(Feature::kUnknownSize) && OneIn(3)) return WithUnknownSizes(shape);
  return shape;
}

float Scale() {
  using Limits = std::numeric_limits<float>;
  // Any positive, finite float.
  if (OneIn(3)) return std::bit_cast<float>(FromOneTo(std::bit_cast<uint32_t>(Limits::max())));
  return OneOf<float>({1, 0.5F, 0.1F, 2.6e-7F, Limits::denorm_min(), Limits::min(), Limits::max()});
}

int32_t Offset(DataType type) {
  if (!OneIn(2)) return 0;
  const IntegerRange range = RangeOf(FactsOf(type).bits <= 16 ? type : DataType::kI8);
  return static_cast<int32_t>(range.min + Below(static_cast<size_t>(range.max - range.min + 1)));
}

// Only the first few are choices, since shrinking tries each choice in turn.
std::vector<float> ScaleList(uint32_t count) {
  constexpr uint32_t kChosen = 7;
  std::vector<float> scales;
  scales.reserve(count);
  for (uint32_t i = 0; i < count; ++i) {
    scales.push_back(i < kChosen ? *Scales() : 1 / static_cast<float>(i));
  }
  return scales;
}

Quantization QuantizationFor(const Generation& generation, DataType type, const Shape& shape) {
  if (!generation.Has(Feature::kQuantization)) return {};
  // Biases are the one unquantized type that real models give scales.
  const bool is_bias = type == DataType::kI32 && OneIn(3);
  const bool has_storage_types = FactsOf(generation.format).has_storage_types;
  const bool is_narrow = DividesByScales(type) || type == DataType::kI4;
  const bool is_quantized = has_storage_types ? is_narrow && !OneIn(4) : IsQuantized(type);
  if (!is_quantized && !is_bias) return {};
  if (generation.Has(Feature::kPerAxis) && shape.rank() > 0 && OneIn(3)) {
    const uint32_t axis = Below(shape.rank());
    const uint32_t count = shape[axis].value_or(2);
    if (count > 0 && count <= 1U << 16) {
      const std::vector<float> scales = ScaleList(count);
      if (!has_storage_types) return Quantization::PerAxis(scales, axis, Offset(type));
      std::vector<int32_t> offsets(count, Offset(type));
      offsets[Below(count)] = Offset(type);
      return Quantization::PerAxis(scales, axis, offsets);
    }
  }
  const float scale = *Scales();
  return ScaleIn(generation.format, scale, Offset(type));
}

TensorInfo Info(const Generation& generation, bool is_static) {
  const DataType type = OneOf(TypesOf(generation));
  // A shape value is a list of sizes.
  if (type == DataType::kShape) return {type, {FromOneTo(4)}};
  const Shape shape = is_static ? *StaticShapes(generation) : *Shapes(generation);
  return QuantizedInfo(type, shape, *Quantizations(generation, type, shape));
}

// Builds a chain of divisions whose operands all broadcast to one shape.
class DivisionChain {
 public:
  // With `is_harmless`, its constants are small and positive.
  explicit DivisionChain(const Generation& generation, bool is_harmless = false)
      : generation_(generation),
        is_harmless_(is_harmless),
        builder_(generation.format),
        type_(OneOf(DivisibleTypesOf(generation))) {
    constexpr size_t kHighestRank = 6;
    full_.resize(FromOneTo(std::min(LimitsOf(generation).max_rank, kHighestRank)));
    for (Dim& dim : full_) dim = FromOneTo(3);
    if (full_.size() <= 2) full_[Below(full_.size())] = WithLongTail(3, 13);
  }

  StatedGraph Build() {
    uint32_t count = 1;
    if (OneIn(3)) count += Shape(full_).KnownElements() < 100 ? WithLongTail(2, 8) : 1;
    TensorId last = Leaf();
    for (uint32_t step = 0; step < count; ++step) {
      const TensorId divisor = Leaf();
      const std::vector<Tensor>& tensors = builder_.graph().tensors;
      Shape shape = *Broadcast(*tensors[last].shape, *tensors[divisor].shape);
      if (step + 1 == count) shape = MaybeLeftToInference(shape);
      const std::string name = fmt::format("div{}", step);
      last = AddDivision(builder_, generation_, name, last, divisor, InfoWith(shape));
    }
    builder_.Output("out", last);
    return builder_.Finish();
  }

 private:
  TensorInfo InfoWith(const Shape& shape) const {
    if (!DividesByScales(type_)) return {type_, shape};
    const auto scale = OneOf<float>({1, 0.5F, 0.1F, 0.003921569F, 3, 0.7F});
    return QuantizedInfo(type_, shape, ScaleIn(generation_.format, scale, Offset(type_)));
  }

  Shape OperandShape() const {
    std::vector<Dim> dims = full_;
    if (generation_.Has(Feature::kUnequalRanks) && dims.size() > 1 && OneIn(4)) {
      dims.erase(dims.begin(), dims.begin() + FromOneTo(dims.size() - 1));
    }
    for (Dim& dim : dims) {
      if (OneIn(3)) dim = 1;
    }
    return Shape(dims);
  }

  // An input, a constant, or one of those again.
  TensorId Leaf() {
    if (!leaves_.empty() && OneIn(5)) return OneOf(leaves_);
    const TensorInfo info = InfoWith(OperandShape());
    const std::string name = fmt::format("v{}", leaves_.size());
    if (!OneIn(4)) return leaves_.emplace_back(builder_.Input(name, info));
    const Buffer data = SomeValues(type_, info.shape().KnownElements(), is_harmless_ ? 0 : Seed());
    return leaves_.emplace_back(builder_.Constant(name, info, data));
  }

  Shape MaybeLeftToInference(Shape shape) const {
    const bool infers = !SourceOf(Rule::kDivisionInference, generation_.format).empty();
    if (!infers || !OneIn(6)) return shape;
    if (generation_.Has(Feature::kUnknownSize)) shape = WithUnknownSizes(shape);
    if (generation_.Has(Feature::kUnranked) && OneIn(3)) return Shape::Unranked();
    return shape;
  }

  const Generation& generation_;
  bool is_harmless_;
  GraphBuilder builder_;
  DataType type_;
  std::vector<Dim> full_;
  std::vector<TensorId> leaves_;
};

StatedGraph DivisionPiece(const Generation& generation) {
  return DivisionChain(generation).Build();
}

// Some implementations check a graph by running it, and must not trip over what stands by.
StatedGraph Bystander(const Generation& generation) {
  return DivisionChain(generation, /*is_harmless=*/true).Build();
}

int32_t Binding(const Generation& generation) {
  if (FactsOf(generation.format).binds_by_position) return 0;
  return OneOf<int32_t>({0, 0, 0, 1, 7, -3, INT32_MAX, INT32_MIN});
}

StatedGraph InputPiece(const Generation& generation) {
  TensorInfo info = *Infos(generation);
  info.set_constant(generation.Has(Feature::kConstantFlag) && OneIn(5));
  GraphBuilder builder(generation.format);
  const std::string name = Name(generation);
  const TensorId input = builder.Input(name, info, Binding(generation));
  const NodeId output = builder.Output("out", input, Binding(generation));
  if (generation.Has(Feature::kOverride) && info.shape().is_static() && OneIn(5)) {
    const Shape flat{static_cast<uint32_t>(info.shape().KnownElements())};
    builder.Override(output, 0, {info.type(), flat});
  }
  return builder.Finish();
}

std::optional<StatedGraph> OwnPiece(const Generation& generation) {
  PieceParts parts{Name(generation), *Infos(generation, true), {}, *Infos(generation)};
  if (OneIn(2)) parts.data = *Constants(parts.info);
  return CasesOf(generation.format).OwnPiece(generation, parts);
}

// It may be one that the specification forbids.
StatedGraph AnyPiece(const Generation& generation) {
  enum Form { kInput, kConstant, kDivision, kOwn };
  const Form form =
      OneOf<Form>({kInput, kInput, kInput, kConstant, kConstant, kDivision, kDivision, kOwn});
  if (form == kInput) return InputPiece(generation);
  if (form == kDivision) return DivisionPiece(generation);
  if (form == kOwn) {
    if (std::optional<StatedGraph> own = OwnPiece(generation)) return *own;
  }
  const TensorInfo info = *Infos(generation, true);
  const Buffer data = *Constants(info);
  return ConstantGraph(generation.format, info, data, Name(generation));
}

StatedGraph LegalPiece(const Generation& generation) {
  StatedGraph piece = AnyPiece(generation);
  CasesOf(generation.format).Complete(piece);
  if (IsLegal(piece, generation)) return piece;
  // The same tensor, in a role that it may have.
  const Tensor& tensor = piece.tensors.front();
  const TensorInfo info(*tensor.type, *tensor.shape);
  if (info.type() != DataType::kShape) return PassThroughGraph(generation.format, info);
  const Buffer sizes = SomeValues(info.type(), info.shape().KnownElements(), 0);
  return ConstantGraph(generation.format, info, sizes);
}

StatedGraph AnyGraph(const Generation& generation) {
  const int most = OneIn(20) ? 40 : 3;
  const std::vector<StatedGraph> pieces = Pieces(most, GeneratorOf(LegalPiece, generation));
  const bool separate_blocks = generation.Has(Feature::kRegions) && OneIn(4);
  return Merge(generation.format, pieces, separate_blocks);
}

StatedGraph AnyOperatorGraph(const Generation& generation) {
  constexpr uint32_t kUsualChain = 8;
  if (OperatorChoices(generation).empty()) return AnyGraph(generation);
  StatedGraph graph = OperatorChain(generation, WithLongTail(kUsualChain, 7), Below);
  if (generation.Has(Feature::kUnknownSize) && OneIn(3)) {
    const bool unranked = generation.Has(Feature::kUnranked) && OneIn(2);
    HideSizes(graph, [](size_t /*axis*/) { return OneIn(2); }, unranked);
    CasesOf(generation.format).Complete(graph);
  }
  return graph;
}

const Spelling* AnySpelling(const Generation& generation) { return OneOf(SpellingsOf(generation)); }

Style AnyStyle(const Generation& generation) {
  Style style;
  if (SpellingsOf(generation).empty()) return style;
  for (const Spelling* spelling : UpTo(2, GeneratorOf(AnySpelling, generation)))
    style.Add(*spelling);
  return style;
}

Sample ValidSample(const Generation& generation) {
  return {&generation, WithOperatorsBeforeOutputs(*Graphs(generation), generation),
          *Styles(generation)};
}

Sample OperatorSample(const Generation& generation) {
  return {&generation, *OperatorGraphs(generation), *Styles(generation)};
}

// By their rules. Finding them builds each victim, so they are kept. Only one generator runs at a
// time.
using FaultsByRule = std::map<Rule, std::vector<const Fault*>>;
const FaultsByRule& FaultsOf(const Generation& generation) {
  static std::map<const Generation*, FaultsByRule> known;
  FaultsByRule& faults = known[&generation];
  if (!faults.empty()) return faults;
  for (const Fault& fault : AllFaults()) {
    if (fault.AppliesTo(generation)) faults[fault.rule].push_back(&fault);
  }
  return faults;
}

// Each rule is as likely as any other, though those on operators have far more faults.
Sample SampleWithFault(const Generation& generation) {
  const FaultsByRule& faults = FaultsOf(generation);
  const Fault& fault = *OneOf(std::next(faults.begin(), Below(faults.size()))->second);
  return FaultySample(fault, generation, UpTo(2, GeneratorOf(Bystander, generation)));
}

Sample EvaluableSample(const Generation& generation) {
  Sample sample{&generation, Merge(generation.format, Pieces(2, DivisionPieces(generation)))};
  const uint32_t seed = Seed();
  // Merge() numbers the inputs in this order.
  for (const Node& node : sample.graph.nodes) {
    if (node.kind != NodeKind::kInput) continue;
    const Tensor& tensor = sample.graph.tensors[sample.graph.OutputsOf(node)[0].tensor];
    const auto own_seed = static_cast<uint32_t>(seed * (sample.inputs.size() + 1));
    sample.inputs.push_back(SomeValues(*tensor.type, tensor.shape->KnownElements(), own_seed));
  }
  return sample;
}

}  // namespace

rc::Gen<std::vector<bool>> Masks(size_t rank) {
  return rc::gen::exec([rank] {
    const uint32_t unknown_bits = Below(size_t{1} << rank);
    std::vector<bool> known;
    known.reserve(rank);
    for (size_t axis = 0; axis < rank; ++axis) known.push_back((unknown_bits >> axis & 1) == 0);
    return known;
  });
}

rc::Gen<Shape> StaticShapes(const Generation& generation) {
  return GeneratorOf(StaticShape, generation);
}

rc::Gen<Shape> Shapes(const Generation& generation) { return GeneratorOf(AnyShape, generation); }

rc::Gen<float> Scales() {
  return rc::gen::exec([] { return Scale(); });
}

rc::Gen<Quantization> Quantizations(const Generation& generation, DataType type,
                                    const Shape& shape) {
  return rc::gen::exec(
      [&generation, type, shape] { return QuantizationFor(generation, type, shape); });
}

rc::Gen<TensorInfo> Infos(const Generation& generation, bool is_static) {
  return rc::gen::exec([&generation, is_static] { return Info(generation, is_static); });
}

rc::Gen<Buffer> Constants(const TensorInfo& info) {
  return rc::gen::exec(
      [info] { return SomeValues(info.type(), info.shape().KnownElements(), Seed()); });
}

rc::Gen<StatedGraph> DivisionPieces(const Generation& generation) {
  return GeneratorOf(DivisionPiece, generation);
}

rc::Gen<StatedGraph> Graphs(const Generation& generation) {
  return GeneratorOf(AnyGraph, generation);
}

rc::Gen<StatedGraph> OperatorGraphs(const Generation& generation) {
  return GeneratorOf(AnyOperatorGraph, generation);
}

rc::Gen<Sample> OperatorSamples(const Generation& generation) {
  return GeneratorOf(OperatorSample, generation);
}

rc::Gen<Style> Styles(const Generation& generation) { return GeneratorOf(AnyStyle, generation); }

rc::Gen<Sample> ValidSamples(const Generation& generation) {
  return GeneratorOf(ValidSample, generation);
}

rc::Gen<Sample> FaultySamples(const Generation& generation) {
  return GeneratorOf(SampleWithFault, generation);
}

rc::Gen<Sample> EvaluableSamples(const Generation& generation) {
  return GeneratorOf(EvaluableSample, generation);
}

rc::Gen<const Generation*> Among(std::vector<const Generation*> generations) {
  return rc::gen::exec([generations = std::move(generations)] { return OneOf(generations); });
}

}  // namespace tensorvet::gen
