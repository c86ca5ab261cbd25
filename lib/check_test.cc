// The edges of the rules, on graphs that no single injected fault gives.
#include "lib/check.h"

#include <cmath>

#include "lib/arithmetic.h"
#include "lib/armnn/later_fields.h"
#include "lib/testing.h"
#include "tensorvet/graph.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet {
namespace {

using enum DataType;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> Details(GraphBuilder& builder) {
  std::vector<std::string> details;
  for (const Violation& violation : Check(builder.graph())) details.push_back(violation.detail);
  return details;
}

std::vector<std::string> DivisionDetails(Format format, DataType type, const Shape& a,
                                         const Shape& b, const Shape& result) {
  GraphBuilder g(format);
  const TensorId x = g.Input("a", {type, a});
  g.Division("y", x, g.Input("b", {type, b}), {type, result});
  return Details(g);
}

TEST(Check, EachFormatDividesItsOwnTypes) {
  const auto divisible = [](Format format) {
    std::vector<DataType> types;
    for (const TypeFacts& facts : AllTypes()) {
      if (DivisionDetails(format, facts.type, {1}, {1}, {1}).empty()) types.push_back(facts.type);
    }
    return types;
  };
  EXPECT_THAT(divisible(Format::kArmnn),
              ElementsAre(kI32, kF16, kF32, kQAsymmU8, kQAsymmS8, kQSymmS16));
  EXPECT_THAT(divisible(Format::kTosa), ElementsAre(kI32, kI64, kShape));
}

TEST(Check, OnlyArmnnMayStateTheQuotientOfScalarsAsOneElement) {
  EXPECT_THAT(DivisionDetails(Format::kArmnn, kI32, {}, {}, {1}), IsEmpty());
  EXPECT_THAT(DivisionDetails(Format::kArmnn, kI32, {}, {}, {2}),
              ElementsAre("its operands give shape [], but its result is [2]"));
  EXPECT_THAT(DivisionDetails(Format::kArmnn, kI32, {2}, {}, {1}),
              ElementsAre("its operands give shape [2], but its result is [1]"));
  EXPECT_THAT(DivisionDetails(Format::kTosa, kI32, {}, {}, {1}),
              ElementsAre("its operands give shape [], but its result is [1]"));
}

TEST(Check, TosaNeedsEqualRanksOnlyWhereBothAreKnown) {
  EXPECT_THAT(DivisionDetails(Format::kTosa, kI32, Shape::Unranked(), {2}, {2}), IsEmpty());
  EXPECT_THAT(DivisionDetails(Format::kTosa, kI32, {2}, Shape::Unranked(), {2}), IsEmpty());
  EXPECT_THAT(DivisionDetails(Format::kTosa, kI32, {1, 2}, {2}, {1, 2}),
              ElementsAre("shapes [1,2] and [2] do not broadcast"));
}

TEST(Check, AnOverrideIsMeasuredOnlyWhereBothSizesAreKnown) {
  const auto details = [](const Shape& produced, const Shape& seen) {
    GraphBuilder g(Format::kArmnn);
    g.Override(g.Output("out", g.Input("x", {kF32, produced})), 0, {kF32, seen});
    return Details(g);
  };
  EXPECT_THAT(details({kUnknown}, {3}), IsEmpty());
  EXPECT_THAT(details({3}, {kUnknown}), IsEmpty());
  EXPECT_THAT(details({3}, {2}),
              ElementsAre("overriddenTensorInfo covers 8 bytes, but its producer has 12"));
}

TEST(Check, EachKindOfNodeTakesItsOwnNumberOfSlots) {
  using enum NodeKind;
  const auto counts_taken = [](NodeKind kind) {
    std::vector<std::pair<size_t, size_t>> counts;
    for (size_t inputs = 0; inputs <= 4; ++inputs) {
      for (size_t outputs = 0; outputs <= 2; ++outputs) {
        GraphBuilder g(Format::kTosa);
        const TensorId x = g.Input("x", {kF32, {1}});
        const TensorId y = g.AddTensor(StatedTensor({kF32, {1}}));
        g.AddNode({.kind = kind}, std::vector(inputs, x), std::vector(outputs, y));
        if (std::ranges::count(Check(g.graph()), Rule::kGraphSlots, &Violation::rule) == 0)
          counts.emplace_back(inputs, outputs);
      }
    }
    return counts;
  };
  using testing::Pair;
  EXPECT_THAT(counts_taken(kInput), ElementsAre(Pair(0, 1)));
  EXPECT_THAT(counts_taken(kConstant), ElementsAre(Pair(0, 1)));
  EXPECT_THAT(counts_taken(kOutput), ElementsAre(Pair(1, 0)));
  EXPECT_THAT(counts_taken(kDivision), ElementsAre(Pair(2, 1)));
  EXPECT_THAT(counts_taken(kMultiply), ElementsAre(Pair(2, 1), Pair(3, 1)));
  EXPECT_THAT(counts_taken(kReciprocal), ElementsAre(Pair(1, 1)));
  EXPECT_THAT(counts_taken(kIdentity), ElementsAre(Pair(1, 1)));
}

TEST(Check, OnlyADivisionOfTwoOperandsNeedsRankPadding) {
  GraphBuilder g(Format::kArmnn);
  const TensorId a = g.Input("a", {kF32, {1}});
  const TensorId b = g.Input("b", {kF32, {1, 1}});
  for (const std::vector<TensorId>& operands : {std::vector{a}, {a, b}, {a, b, a}}) {
    g.Apply(NodeKind::kDivision, "y", operands, {kF32, {1, 1}});
    EXPECT_EQ(armnn::RanksPaddedFrom(g.graph(), g.graph().nodes.back()).has_value(),
              operands.size() == 2);
  }
}

TEST(Check, ATensorHasFewerThan2To63ElementsAnd2To64Bytes) {
  const auto details = [](DataType type, uint32_t times_2_to_60) {
    GraphBuilder g(Format::kTosa);
    g.Input("x", {type, {1U << 30, 1U << 30, times_2_to_60}});
    return Details(g);
  };
  EXPECT_THAT(details(kI8, 7), IsEmpty());
  EXPECT_THAT(details(kI8, 8),
              ElementsAre(testing::EndsWith("has more than 9223372036854775807 elements")));
  EXPECT_THAT(details(kF32, 3), IsEmpty());
  EXPECT_THAT(details(kF32, 4), ElementsAre(testing::EndsWith("takes 2^64 bytes or more")));
}

TEST(Check, ShowsTheFirst200BytesOfALongName) {
  const std::string longest = "a" + std::string(199, 'b');
  GraphBuilder g(Format::kTosa);
  EXPECT_EQ(g.graph().TensorPlace(g.Input(longest, {kF32, {1}})), "tensor \"" + longest + "\"");
  EXPECT_EQ(g.graph().TensorPlace(g.Input(longest + "c", {kF32, {1}})),
            "tensor \"" + longest + "\"...");
}

TEST(Check, OldDepthwiseWeightsHaveAScaleForEachOutputChannelAndStateAxisZero) {
  const auto details = [](const Shape& shape, const Quantization& quantization) {
    GraphBuilder g(Format::kArmnn);
    Tensor weights = StatedTensor({kQSymmS8, shape});
    weights.layout = WeightsLayout::kOldDepthwise;
    weights.quantization = quantization;
    g.Source("weights", weights);
    return Details(g);
  };
  using testing::HasSubstr;
  EXPECT_THAT(details({2, 2, 1, 1}, Quantization::PerAxis({1, 2, 3, 4}, 0)), IsEmpty());
  EXPECT_THAT(details({2, 2, 1, 1}, Quantization::PerAxis({1, 2}, 0)),
              ElementsAre(HasSubstr(
                  "has 2 scales, but depthwise weights of shape [2,2,1,1] need M x I = 4")));
  EXPECT_THAT(details({2, 2, 1, 1}, Quantization::PerAxis({1, 2, 3, 4}, 1)),
              ElementsAre(HasSubstr(
                  "quantizationDim is 1, but depthwise weights in the layout [M,I,H,W] state 0")));
  EXPECT_THAT(details({2, kUnknown, 1, 1}, Quantization::PerAxis({1, 2}, 0)), IsEmpty());
  EXPECT_THAT(details({2, 2, 1}, Quantization::PerAxis({1, 2}, 0)), IsEmpty());
}

TEST(Check, NamesATensorsBlockOnlyWhereThereAreSeveral) {
  GraphBuilder g(Format::kTosa);
  const TensorId x = g.Input("x", {kF32, {1}});
  EXPECT_EQ(g.graph().TensorPlace(x), "tensor \"x\"");
  g.StartBlock({"body", "body"});
  EXPECT_EQ(g.graph().TensorPlace(x), "tensor \"x\" (block 0)");
  EXPECT_EQ(g.graph().TensorPlace(g.Input("y", {kF32, {1}})), "tensor \"y\" (block 1)");
}

TEST(Check, AVariableMayBeReadBeforeItIsWrittenAndWrittenTwice) {
  for (const bool variable : {true, false}) {
    GraphBuilder g(Format::kTosa);
    Tensor stated = StatedTensor({kI32, {1}});
    stated.name = "v";
    stated.variable = variable;
    const TensorId v = g.AddTensor(stated);
    const TensorId y = g.Division("y", v, v, {kI32, {1}});
    g.AddNode({.kind = NodeKind::kIdentity}, {y}, {v});
    g.AddNode({.kind = NodeKind::kIdentity}, {y}, {v});
    EXPECT_EQ(Details(g).size(), variable ? 0U : 2U);
  }
}

TEST(Check, NamesScalesAndOffsetsThatNoArithmeticCanUse) {
  const auto details = [](float scale, int32_t offset) {
    GraphBuilder g(Format::kArmnn);
    g.Input("x", Ok(TensorInfo::Make(kQAsymmS8, {1}, Quantization::PerTensor(scale, offset))));
    return Details(g);
  };
  EXPECT_THAT(details(1e-45F, -128), IsEmpty());
  EXPECT_THAT(details(1, 127), IsEmpty());
  EXPECT_THAT(details(0, 0), ElementsAre("the scale is 0"));
  EXPECT_THAT(details(HUGE_VALF, 0), ElementsAre("the scale is inf"));
  EXPECT_THAT(details(1, -129), ElementsAre("quantizationOffset -129 is outside -128 to 127"));
  EXPECT_THAT(details(1, 128), ElementsAre("quantizationOffset 128 is outside -128 to 127"));
}

TEST(Check, AConstantZeroIsConstantHasDataAndIsZero) {
  const Buffer zero{0, 0};
  const Buffer one{0, 1};
  Tensor tensor;
  tensor.constant = true;
  EXPECT_FALSE(IsConstantZero(tensor));
  tensor.data = one;
  EXPECT_FALSE(IsConstantZero(tensor));
  tensor.data = zero;
  EXPECT_TRUE(IsConstantZero(tensor));
  tensor.constant = false;
  EXPECT_FALSE(IsConstantZero(tensor));
}

}  // namespace
}  // namespace tensorvet
