#include "tensorvet/shape.h"

#include "lib/testing.h"

namespace tensorvet {
namespace {

TEST(Shape, ScalarOneElementAndUnrankedAreThreeShapes) {
  EXPECT_NE(Shape::Scalar(), Shape{1});
  EXPECT_NE(Shape::Scalar(), Shape::Unranked());
  EXPECT_TRUE(Shape::Scalar().is_static());
  EXPECT_FALSE(Shape::Unranked().is_static());
  EXPECT_FALSE(Shape::Unranked().is_scalar());
  EXPECT_EQ(Shape::Scalar().KnownElements(), 1U);
}

TEST(Shape, ZeroIsASizeAndNotUnknown) {
  EXPECT_NE((Shape{2, 0}), (Shape{2, kUnknown}));
  EXPECT_TRUE((Shape{2, 0}).is_static());
  EXPECT_EQ((Shape{2, 0}).KnownElements(), 0U);
  EXPECT_EQ((Shape{2, kUnknown, 3}).KnownElements(), 6U);
}

TEST(Shape, ElementCountSaturatesAndALaterZeroStillEmptiesIt) {
  EXPECT_EQ((Shape{65536, 65536, 65536, 65536}).KnownElements(), UINT64_MAX);
  EXPECT_EQ((Shape{65536, 65536, 65536, 65536, 0}).KnownElements(), 0U);
}

TEST(Shape, CopiesKeepEveryDimensionAtAnyRank) {
  for (const size_t rank : {6U, 7U, 32U}) {
    Shape copy;
    copy = Shape(rank, [](size_t axis) { return static_cast<uint32_t>(axis + 1); });
    ASSERT_EQ(copy.rank(), rank);
    EXPECT_EQ(copy[0], 1U);
    EXPECT_EQ(copy[rank - 1], rank);
  }
}

TEST(Shape, PrintsEachForm) {
  EXPECT_EQ((Shape{1, kUnknown, 3}).ToString(), "[1,?,3]");
  EXPECT_EQ(Shape::Scalar().ToString(), "[]");
  EXPECT_EQ(Shape::Unranked().ToString(), "unranked");
}

TEST(Shape, IsCompatibleWhereOneStaticShapeFitsBoth) {
  EXPECT_TRUE((Shape{2, kUnknown}).CompatibleWith({kUnknown, 3}));
  EXPECT_TRUE(Shape::Unranked().CompatibleWith({2}));
  EXPECT_TRUE(Shape{2}.CompatibleWith(Shape::Unranked()));
  EXPECT_FALSE((Shape{2, kUnknown}).CompatibleWith({3, 3}));
  EXPECT_FALSE(Shape{kUnknown}.CompatibleWith({1, 1}));
}

TEST(Broadcast, GivesWhatIsKnownOfEachAxis) {
  const std::tuple<Dim, Dim, Dim> rows[] = {{3, 3, 3},
                                            {1, 3, 3},
                                            {1, 0, 0},
                                            {kUnknown, 3, 3},
                                            {kUnknown, 1, kUnknown},
                                            {kUnknown, kUnknown, kUnknown}};
  for (const auto& [a, b, result] : rows) {
    EXPECT_EQ(Broadcast({a}, {b}), Shape{result});
    EXPECT_EQ(Broadcast({b}, {a}), Shape{result});
  }
}

TEST(Broadcast, AlignsTheLastDimensions) {
  EXPECT_EQ(Broadcast({2, 1, 3}, {4, 1}), (Shape{2, 4, 3}));
  EXPECT_EQ(Broadcast({}, {4}), Shape{4});
  EXPECT_EQ(Broadcast(Shape::Unranked(), {4}), Shape::Unranked());
  EXPECT_EQ(Broadcast({4}, Shape::Unranked()), Shape::Unranked());
}

TEST(Broadcast, FailsOnAClashInAnyAxis) {
  EXPECT_FALSE(Broadcast({2, 3}, {4, 3}));
  EXPECT_FALSE(Broadcast({2, 3}, {2}));
  EXPECT_FALSE(Broadcast({0}, {2}));
}

}  // namespace
}  // namespace tensorvet
