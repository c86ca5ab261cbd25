// Graphs to evaluate: every 8-bit pair, the edges of the wider types, and every way to broadcast.
#include <cmath>
#include <numeric>
#include <random>

#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/oracle/oracle.h"
#include "conformance/cases/subjects.h"

namespace tensorvet {
namespace {

using enum DataType;
using enum Rule;
using Values = std::vector<uint64_t>;

struct Scheme {
  std::string name;
  // Offsets count from the type's minimum, in 255ths of its range.
  float scales[3];
  int offsets[3];
};

const Scheme kSchemes[] = {{"unit", {1, 1, 1}, {0, 0, 0}},
                           {"centred", {1, 1, 1}, {128, 128, 128}},
                           {"halves", {0.5F, 0.25F, 2}, {3, 250, 10}},
                           {"decimals", {0.1F, 0.3F, 0.07F}, {100, 17, 200}},
                           {"fine-result", {0.0039F, 0.021F, 0.001F}, {255, 0, 128}},
                           {"just-below-halves", {0.49999997F, 1, 1}, {128, 128, 128}},
                           {"extremes", {1e30F, 1e-30F, 1}, {128, 127, 129}}};

// Scales between 2^-10 and 4, and a result's scale under which many quotients fit its type.
Scheme RandomScheme(uint32_t number) {
  // Unlike the distributions, the engine gives the same numbers with every standard library.
  std::mt19937 random(number);
  const auto scale = [&random] {
    const float fraction = static_cast<float>(random() % 1000 + 1000) / 1000;
    return std::ldexp(fraction, -static_cast<int>(random() % 12) + 1);
  };
  Scheme scheme{fmt::format("scales-{}", number), {scale(), scale(), 0}, {}};
  scheme.scales[2] = scheme.scales[0] / scheme.scales[1] * scale();
  for (int& offset : scheme.offsets) offset = static_cast<int>(random() % 256);
  return scheme;
}

std::array<TensorInfo, 3> InfosOf(Format format, DataType type, const Scheme& scheme,
                                  const Shape& shape) {
  const auto info = [&](size_t k) {
    if (!DividesByScales(type)) return TensorInfo(type, shape);
    const IntegerRange range = RangeOf(type);
    const auto offset =
        static_cast<int32_t>(range.min + (range.max - range.min + 1) / 256 * scheme.offsets[k]);
    return QuantizedInfo(type, shape, ScaleIn(format, scheme.scales[k], offset));
  };
  return {info(0), info(1), info(2)};
}

// Every pair of `xs` and `ys` that has a defined quotient.
Sample PairsSample(const Generation& generation, DataType type, const Scheme& scheme,
                   const Values& xs, const Values& ys) {
  const auto scalars = InfosOf(generation.format, type, scheme, {});
  const Tensor tensors[] = {StatedTensor(scalars[0]), StatedTensor(scalars[1]),
                            StatedTensor(scalars[2])};
  Values a;
  Values b;
  for (const uint64_t x : xs) {
    for (const uint64_t y : ys) {
      if (!oracle::Divide(tensors[0], x, tensors[1], y, tensors[2])) continue;
      a.push_back(x);
      b.push_back(y);
    }
  }
  const auto infos = InfosOf(generation.format, type, scheme, {static_cast<uint32_t>(a.size())});
  return {.generation = &generation,
          .graph = DivisionGraph(generation, infos[0], infos[1], infos[2]),
          .inputs = {PackValues(type, a), PackValues(type, b)}};
}

Values RandomValues(DataType type, size_t count, uint32_t seed) {
  const Buffer packed = SomeValues(type, count, seed);
  Values values(count);
  for (size_t i = 0; i < count; ++i) values[i] = ElementAt(type, packed, i);
  return values;
}

class DivisionCatalog {
 public:
  explicit DivisionCatalog(SubjectList& list)
      : list_(list),
        format_(list.format()),
        plain_type_(CasesOf(format_).facts().plain_divisible_type) {}

  void AddAll() {
    for (const DataType type : DivisibleTypesOf(NewestOf(format_))) {
      Arithmetic(type);
      ByConstants(type);
      if (!IsFloat(type)) Undefined(type);
      list_.Shaped(kDivisionBroadcast, type, {2, 1, 3, 1}, {1, 4, 1, 2});
      list_.Shaped(kDivisionBroadcast, type, {2, 1, 2, 1, 2}, {1, 3, 2, 2, 1});
      list_.Shaped(kDivisionBroadcast, type, Shape::Scalar(), Shape::Scalar());
      // As many elements on each side, and yet both are repeated.
      list_.Shaped(kDivisionBroadcast, type, {5, 1}, {1, 5});
    }
    Broadcasts();
    Structures();
  }

 private:
  void Arithmetic(DataType type) {
    std::vector<Scheme> schemes(std::begin(kSchemes), std::end(kSchemes));
    for (uint32_t number = 1; number <= CasesOf(format_).facts().random_scale_sets; ++number)
      schemes.push_back(RandomScheme(number));
    for (const Scheme& scheme :
         std::span(schemes).first(DividesByScales(type) ? schemes.size() : 1)) {
      const auto add = [&](const char* what, const Values& xs, const Values& ys) {
        list_.Add(ArithmeticRuleOf(type),
                  DividesByScales(type) ? fmt::format("{}-{}-{}", NameOf(type), what, scheme.name)
                                        : fmt::format("{}-{}", NameOf(type), what),
                  [=](const Generation& generation) {
                    return PairsSample(generation, type, scheme, xs, ys);
                  });
      };
      if (FactsOf(type).bits == 8) {
        Values all(256);
        std::iota(all.begin(), all.end(), 0);
        add("all-pairs", all, all);
      } else {
        add("edges", EdgeValues(type), EdgeValues(type));
        if (type == kI64) {
          const Values near{0x7fffffff, 0x80000000, 0xfffffffe, 0x100000001, 3};
          add("around-32-bits", near, near);
        }
        add("random", RandomValues(type, 48, 1), RandomValues(type, 48, 2));
      }
    }
  }

  // An optimizer may turn a division by a constant into a shift, a product or a copy.
  void ByConstants(DataType type) {
    const Values edges = EdgeValues(type);
    const TensorInfo info = DivisibleInfo(type, {static_cast<uint32_t>(edges.size())});
    if (IsFloat(type)) {
      list_.Add(kDivisionFloat, fmt::format("{}-of-the-constant-0", NameOf(type)),
                [=](const Generation& generation) {
                  GraphBuilder g(generation.format);
                  const TensorId a =
                      g.Constant("a", DivisibleInfo(type, {1}), PackValues(type, Values{0}));
                  g.Output("out", AddDivision(g, generation, "x", a, g.Input("b", info), info));
                  return Sample{.generation = &generation,
                                .graph = g.Finish(),
                                .inputs = {PackValues(type, edges)}};
                });
    }
    for (const int64_t divisor : {1, 3, 4, 7, -2}) {
      if (divisor < 0 && !FactsOf(type).is_signed) continue;
      const uint64_t bits =
          IsFloat(type) ? EncodeFloat(type, static_cast<double>(divisor)) : divisor;
      const std::string word =
          divisor < 0 ? fmt::format("minus-{}", -divisor) : std::to_string(divisor);
      list_.Add(ArithmeticRuleOf(type), fmt::format("{}-by-the-constant-{}", NameOf(type), word),
                [=](const Generation& generation) {
                  GraphBuilder g(generation.format);
                  const TensorId a = g.Input("a", info);
                  const TensorId b =
                      g.Constant("b", DivisibleInfo(type, {1}), PackValues(type, Values{bits}));
                  g.Output("out", AddDivision(g, generation, "x", a, b, info));
                  return Sample{.generation = &generation,
                                .graph = g.Finish(),
                                .inputs = {PackValues(type, edges)}};
                });
    }
  }

  // Each travels alone, so that one abort hides nothing else.
  void Undefined(DataType type) {
    const auto add = [&](const char* what, uint64_t x, uint64_t y) {
      const TensorInfo info = DivisibleInfo(type, {1});
      const std::vector inputs{PackValues(type, Values{x}), PackValues(type, Values{y})};
      list_.Add(kDivisionUndefined, fmt::format("{}-{}", NameOf(type), what),
                [=](const Generation& generation) {
                  return Sample{.generation = &generation,
                                .graph = DivisionGraph(generation, info, info, info),
                                .inputs = inputs};
                });
      list_.Evaluated(kDivisionUndefined, fmt::format("{}-{}-of-constants", NameOf(type), what),
                      [&](GraphBuilder& g) {
                        const TensorId a = g.Constant("a", info, inputs[0]);
                        g.Output("out", g.Division("x", a, g.Constant("b", info, inputs[1]), info));
                      });
    };
    add("zero-by-zero", 0, 0);
    if (IsQuantized(type)) return;
    add("one-by-zero", 1, 0);
    if (DividesByScales(type)) return;
    add("minimum-by-minus-one", static_cast<uint64_t>(RangeOf(type).min), UINT64_MAX);
  }

  // On each axis, each operand has the full size or 1.
  void Broadcasts() {
    for (size_t rank = 1; rank <= 3; ++rank) {
      for (uint32_t ones = 0; ones < 1U << 2 * rank; ++ones) {
        const auto operand = [&](size_t k) {
          return Shape(rank, [&](size_t axis) {
            return (ones >> (2 * axis + k) & 1) != 0 ? 1 : static_cast<uint32_t>(axis + 2);
          });
        };
        list_.Shaped(kDivisionBroadcast, plain_type_, operand(0), operand(1));
      }
    }
  }

  void Structures() {
    const TensorInfo info(plain_type_, {2, 3});
    const TensorInfo row(plain_type_, {1, 3});
    const Buffer three = SomeValues(plain_type_, 3, 0);
    const auto chain = [&](GraphBuilder& g) {
      const TensorId a = g.Input("a", info);
      const TensorId b = g.Input("b", row);
      const TensorId first = g.Division("first", a, b, info);
      g.Output("out", g.Division("second", first, b, info));
      g.Output("between", first);
    };
    list_.Evaluated(kGraphConnection, "chain", chain);
    for (const Spelling* spelling : SpellingsOf(NewestOf(format_))) {
      const Rule rule = spelling->rule;
      const bool moves_operands =
          rule == kGraphOrder || rule == kGraphSlots || rule == kBindingId || rule == kEnumKnown;
      if (moves_operands) list_.Evaluated(rule, std::string(spelling->name), chain, {spelling});
    }
    list_.Evaluated(kBindingId, "against-layer-order", [&](GraphBuilder& g) {
      const TensorId b = g.Input("b", row, 1);
      g.Output("out", g.Division("x", g.Input("a", info, 0), b, info));
    });
    list_.Evaluated(kConstantData, "shared-constant", [&](GraphBuilder& g) {
      const TensorId a = g.Input("a", info);
      const TensorId c = g.Constant("c", row, three);
      g.Output("by", g.Division("x", a, c, info));
      g.Output("into", g.Division("y", c, a, info));
    });
  }

  SubjectList& list_;
  Format format_;
  DataType plain_type_;
};

}  // namespace

void AddSharedDivisionSubjects(SubjectList& list) { DivisionCatalog(list).AddAll(); }

}  // namespace tensorvet
