#include "lib/testing.h"
#include "tensorvet/graph_builder.h"
#include "tensorvet/read.h"

namespace tensorvet {
namespace {

Reading ReadingOf(DataType type, std::vector<Violation> violations = {}) {
  GraphBuilder builder(Format::kTosa);
  builder.Output("out", builder.Input("x", {type, {1}}));
  StatedGraph graph = builder.Finish();
  const Generation& generation = NewestOf(Format::kTosa);
  graph.source_generation = &generation;
  return {std::move(graph), std::move(violations), generation};
}

std::vector<DataType> TypesKept(std::vector<Reading> readings) {
  std::vector<DataType> types;
  for (const Reading& reading : MostPlausible(std::move(readings)))
    types.push_back(*reading.stated().tensors[0].type);
  return types;
}

using enum DataType;

TEST(Ambiguity, OnlyRequiredRulesAndHintsOfAWrongNumberingSpeakAgainstAReading) {
  for (const RuleFacts& facts : AllRules()) {
    const bool speaks_against = facts.level == Level::kRequired ||
                                facts.rule == Rule::kGraphOperandTypes ||
                                facts.rule == Rule::kConstantPadding;
    const auto kept = speaks_against ? std::vector{kI32} : std::vector{kF32, kI32};
    EXPECT_EQ(TypesKept({ReadingOf(kF32, {{facts.rule, "", ""}}), ReadingOf(kI32)}), kept)
        << facts.id;
  }
}

TEST(Ambiguity, OneRequiredViolationOutweighsAnyHints) {
  const Violation hint{Rule::kConstantPadding, "", ""};
  EXPECT_THAT(
      TypesKept({ReadingOf(kF32, {hint, hint}), ReadingOf(kI32, {{Rule::kEnumKnown, "", ""}})}),
      testing::ElementsAre(kF32));
}

TEST(Ambiguity, NoReadingStaysNoneAndIsAnError) { EXPECT_FALSE(Unambiguous(MostPlausible({}))); }

}  // namespace
}  // namespace tensorvet
