#include "lib/operators/size.h"

#include "lib/testing.h"

namespace tensorvet::operators {
namespace {

TEST(Size, SaturatesInEachDirection) {
  EXPECT_EQ(*(Size(INT64_MAX) + 1), INT64_MAX);
  EXPECT_EQ(*(Size(INT64_MIN) + -1), INT64_MIN);
  EXPECT_EQ(*(Size(0) - INT64_MIN), INT64_MAX);
  EXPECT_EQ(*(Size(-2) - INT64_MAX), INT64_MIN);
  EXPECT_EQ(*(Size(INT64_MAX) * 2), INT64_MAX);
  EXPECT_EQ(*(Size(INT64_MAX) * -2), INT64_MIN);
  EXPECT_EQ(*(Size(-2) * INT64_MAX), INT64_MIN);
  EXPECT_EQ(*(Size(INT64_MIN) * -1), INT64_MAX);
}

TEST(Size, DividesDownwardsAndOnlyByWhatIsPositive) {
  for (const auto& [dividend, quotient, remainder] :
       {std::tuple{7, 2, 1}, {6, 2, 0}, {0, 0, 0}, {-1, -1, 2}, {-3, -1, 0}}) {
    EXPECT_EQ(*(Size(dividend) / 3), quotient);
    EXPECT_EQ(*(Size(dividend) % 3), remainder);
  }
  for (const Size divisor : {Size(0), Size(-1), Size()}) {
    EXPECT_FALSE((Size(6) / divisor).known());
    EXPECT_FALSE((Size(6) % divisor).known());
  }
}

TEST(Size, ThatIsUnknownMakesEachResultUnknownAndEachComparisonFalse) {
  for (const auto& [a, b] : {std::pair<Size, Size>{{}, 1}, {1, {}}}) {
    EXPECT_EQ(Show(Sizes{a + b, a - b, a * b, a / b, a % b}), "[?,?,?,?,?]");
    EXPECT_FALSE(a < b || a > b || a <= b || a >= b || Differ(a, b) || Equal(a, b));
  }
}

}  // namespace
}  // namespace tensorvet::operators
