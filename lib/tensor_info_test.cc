#include "tensorvet/tensor_info.h"

#include <cmath>

#include "lib/testing.h"
#include "tensorvet/graph.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet {
namespace {

using enum DataType;

TensorInfo Scaled(DataType type, float scale, int32_t offset = 0) {
  return Ok(TensorInfo::Make(type, {2}, Quantization::PerTensor(scale, offset)));
}

TEST(ConstantFlag, IsFalseByDefaultAndSurvivesCopyAndAssignment) {
  TensorInfo info(kF32, {2});
  EXPECT_FALSE(info.constant());
  info.set_constant(true);
  EXPECT_TRUE(TensorInfo(info).constant());
  TensorInfo assigned(kI32, {1});
  assigned = info;
  EXPECT_TRUE(assigned.constant());
}

TEST(ConstantFlag, CountsInEqualityButNotInATypeSpaceMatch) {
  const TensorInfo plain = Scaled(kQAsymmU8, 0.5F);
  TensorInfo flagged = plain;
  flagged.set_constant(true);
  EXPECT_NE(plain, flagged);
  EXPECT_TRUE(plain.IsTypeSpaceMatch(flagged));
}

TEST(ConstantFlag, IsAlwaysTrueOnConstantData) {
  GraphBuilder builder(Format::kArmnn);
  const TensorId id = builder.Constant("c", Scaled(kQAsymmU8, 0.5F), Buffer{1, 2});
  builder.graph().tensors[id].constant = false;
  const TensorInfo info = Ok(Graph::Make(builder.Finish())).InfoOf(id);
  EXPECT_TRUE(info.constant());
  EXPECT_EQ(info.quantization(), Quantization::PerTensor(0.5F));
}

TEST(TypeSpace, IsTheTypeAndForQuantizedTypesTheScaleAndOffset) {
  EXPECT_TRUE(Scaled(kF32, 0).IsTypeSpaceMatch({kF32, {7}}));
  EXPECT_FALSE(Scaled(kF32, 1).IsTypeSpaceMatch(Scaled(kI32, 1)));
  EXPECT_FALSE(Scaled(kQAsymmU8, 1).IsTypeSpaceMatch(Scaled(kQAsymmU8, 2)));
  EXPECT_FALSE(Scaled(kQAsymmU8, 1).IsTypeSpaceMatch(Scaled(kQAsymmU8, 1, 1)));
}

TEST(TypeSpace, OfAPlainIntegerHasItsScalesOnceEitherSideStatesSome) {
  const TensorInfo blocked = Ok(TensorInfo::Make(kF32, {2}, Quantization::PerBlock({kF16, 2})));
  for (const TensorInfo& scaled : {Scaled(kI8, 2), blocked}) {
    const TensorInfo plain(scaled.type(), {2});
    EXPECT_TRUE(scaled.IsTypeSpaceMatch(scaled));
    EXPECT_FALSE(scaled.IsTypeSpaceMatch(plain));
    EXPECT_FALSE(plain.IsTypeSpaceMatch(scaled));
  }
  EXPECT_TRUE(Scaled(kI8, 0).IsTypeSpaceMatch(Scaled(kI8, 1)));
  EXPECT_TRUE(Scaled(kF32, 2).IsTypeSpaceMatch(Scaled(kF32, 3)));
}

TEST(Quantization, IsEqualOnlyIfEveryPartIs) {
  const Quantization all[] = {{},
                              Quantization().Explicit(),
                              Quantization::PerAxis({1, 2}, 0),
                              Quantization::PerAxis({1, 2}, 1),
                              Quantization::PerAxis({1, 2}, 0, std::vector{0, 1}),
                              Quantization::PerAxis({1, 2}, 0, std::vector{0, 2}),
                              Quantization::PerBlock({kF16, 2, Share({1, 2})}),
                              Quantization::PerBlock({kBf16, 2, Share({1, 2})}),
                              Quantization::PerBlock({kF16, 4, Share({1, 2})}),
                              Quantization::PerBlock({kF16, 2, Share({1, 3})})};
  for (const Quantization& a : all) {
    for (const Quantization& b : all)
      EXPECT_EQ(a == b, &a == &b) << a.ToString() << ", " << b.ToString();
  }
  EXPECT_EQ(all[4].ToString(), "scales [1,2] axis 0 offsets [0,1]");
  EXPECT_EQ(all[6].ToString(), "f16 scales for blocks of 2");
}

TEST(Quantization, ComparesScalesByBitsAndTellsOneAxisScaleFromNone) {
  EXPECT_NE(Quantization::PerTensor(0.0F), Quantization::PerTensor(-0.0F));
  EXPECT_EQ(Quantization::PerTensor(NAN), Quantization::PerTensor(NAN));
  EXPECT_NE(Quantization::PerTensor(2), Quantization::PerAxis({2}, 0));
  EXPECT_EQ(Quantization::PerAxis({2.6e-7F, 1}, 1, -3).ToString(),
            "scales [2.6e-07,1] axis 1 offset -3");
  EXPECT_EQ(Quantization().ToString(), "scale 1 offset 0");
}

TEST(Quantization, MattersOnAnUnquantizedTypeUnlessItIsEitherSpellingOfNone) {
  EXPECT_FALSE(Quantization::PerTensor(0).MattersFor(kF32));
  EXPECT_FALSE(Quantization::PerTensor(1).MattersFor(kI32));
  for (const float scale : {-1.0F, 0.5F, 2.0F})
    EXPECT_TRUE(Quantization::PerTensor(scale).MattersFor(kI32)) << scale;
  for (const int32_t offset : {-1, 1, 2})
    EXPECT_TRUE(Quantization::PerTensor(1, offset).MattersFor(kI32)) << offset;
  EXPECT_TRUE(Quantization::PerAxis({1}, 0).MattersFor(kI32));
  EXPECT_TRUE(Quantization::PerTensor(1).MattersFor(kQSymmS8));
}

TEST(TensorInfo, CannotBeBuiltWithScalesThatDoNotFit) {
  const auto make = [](const Shape& shape, std::vector<float> scales, uint32_t axis) {
    return TensorInfo::Make(kQSymmS8, shape, Quantization::PerAxis(std::move(scales), axis));
  };
  EXPECT_THAT(
      make({2, 3}, {1, 1}, 1),
      FailsWith(ErrorKind::kInvalid, "quantizationScales has 2 scales for axis 1 of shape [2,3]"));
  EXPECT_THAT(make({2}, {1, 1}, 1),
              FailsWith(ErrorKind::kInvalid, "quantizationDim is 1, but the shape is [2]"));
  EXPECT_THAT(make(Shape::Unranked(), {1}, 0), FailsWith(ErrorKind::kInvalid, "unranked"));
  EXPECT_THAT(
      make({kUnknown}, {}, 0),
      FailsWith(ErrorKind::kInvalid, "quantizationScales has 0 scales for axis 0 of shape [?]"));
  EXPECT_TRUE(make({kUnknown}, {1, 1, 1}, 0));
}

}  // namespace
}  // namespace tensorvet
