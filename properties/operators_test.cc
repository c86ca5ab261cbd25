// Real operators and their attributes: the rules, the codecs, JSON and moves between generations.
#include "tensorvet/operators.h"

#include "conformance/cases/operators/cases.h"
#include "properties/testing.h"
#include "tensorvet/format_module.h"
#include "tensorvet/wire/schema.h"
#include "tools/convert.h"
#include "tools/diff/diff.h"
#include "tools/inspect.h"

namespace tensorvet {
namespace {

// The writable ones that have rules for their operators.
rc::Gen<const Generation*> Generations() {
  std::vector<const Generation*> generations = Writable();
  std::erase_if(generations, [](const Generation* each) { return OperatorChoices(*each).empty(); });
  return gen::Among(generations);
}

std::vector<std::string> ViolationsOf(const StatedGraph& graph, const Generation& generation) {
  std::vector<std::string> lines;
  for (const Violation& violation : CheckOperators(graph, generation).violations)
    lines.push_back(violation.ToString());
  return lines;
}

RC_GTEST_PROP(Operators, AGeneratedChainIsValidAndCheckedInFull, ()) {
  const Generation& generation = **Generations();
  const StatedGraph graph = *gen::OperatorGraphs(generation);
  RC_ASSERT(Check(graph).empty());
  RC_ASSERT(ViolationsOf(graph, generation) == std::vector<std::string>());
  RC_ASSERT(CheckOperators(graph, generation).unchecked.empty());
}

RC_GTEST_PROP(Operators, BothWritersKeepEveryAttribute, ()) {
  const Generation& generation = **Generations();
  const Sample sample = *gen::OperatorSamples(generation);
  RC_ASSERT(Meaning(Loaded(Written(sample.graph, generation)).stated()) == Meaning(sample.graph));
  RC_ASSERT(Meaning(Loaded(Share(Pack(sample)), &generation).stated()) == Meaning(sample.graph));
}

RC_GTEST_PROP(Operators, JsonAndBackLosesNothing, ()) {
  const Generation& generation = **Generations();
  const StatedGraph graph = *gen::OperatorGraphs(generation);
  const SharedBytes json =
      Ok(Convert(Ok(LoadModel(Written(graph, generation))), nullptr, Encoding::kJson));
  const SharedBytes again = Ok(Convert(Ok(LoadModel(json)), nullptr, Encoding::kBinary));
  RC_ASSERT(Meaning(Loaded(again).stated()) == Meaning(graph));
}

RC_GTEST_PROP(Operators, AnotherGenerationGetsTheSameValidGraphOrAReason, ()) {
  const Generation& source = **Generations();
  const Generation& target = **gen::Among(Writable(source.format));
  const StatedGraph graph = *gen::OperatorGraphs(source);
  const Result<SharedBytes> moved =
      Convert(Ok(LoadModel(Written(graph, source))), &target, Encoding::kBinary);
  if (!moved) {
    RC_ASSERT(moved.error().message.find("cannot hold all of this graph") != std::string::npos);
    return;
  }
  const Model model = Ok(LoadModel(*moved));
  const Reading& reading = model.readings.at(0);
  RC_ASSERT(reading.valid() && reading.oldest_reader().order <= target.order);
  if (const Generation* newest = reading.newest_reader()) RC_ASSERT(newest->order >= target.order);
  RC_ASSERT(Diff(graph, reading.stated()).differences.empty());
}

// Every list, number and constant operand of one operator becomes an extreme.
void MakeHostile(StatedGraph& graph, Node& node) {
  const auto extremes = rc::gen::element<int64_t>(0, 1, -1, 2, INT32_MAX, INT32_MIN, UINT32_MAX,
                                                  INT64_MAX, INT64_MIN);
  AttributeValues values;
  for (const Attribute& attribute : node.attributes.All()) {
    if (!attribute.field().is_scalar() || *rc::gen::arbitrary<bool>()) continue;
    if (!attribute.field().is_vector) {
      values[attribute.name()] = *extremes;
    } else {
      values[attribute.name()] = *rc::gen::container<Integers>(
          *rc::gen::element<size_t>(attribute.size(), 0, 1000), extremes);
    }
  }
  if (node.attributes.layout()) node.attributes = ChangedAttributes(node.attributes, values, graph);
  for (const Operand& input : graph.InputsOf(node)) {
    Tensor& tensor = graph.tensors[input.tensor];
    if (tensor.type == DataType::kShape && tensor.data) {
      tensor.data = graph.Keep(
          Copy(AsBytes(*rc::gen::container<Integers>(tensor.data->size() / 8, extremes))));
    } else if (*rc::gen::arbitrary<bool>()) {
      tensor.shape = Shape(*rc::gen::inRange<size_t>(0, 6),
                           [&](size_t) { return Dim(static_cast<uint32_t>(*extremes)); });
    }
  }
}

// The sanitizers see any overflow or stray index.
RC_GTEST_PROP(Operators, HostileParametersGetAVerdictThatNamesTheOperator, ()) {
  const Generation& generation = **Generations();
  StatedGraph graph = *gen::OperatorGraphs(generation);
  for (Node& node : graph.nodes) {
    if (node.kind == NodeKind::kOpaque) MakeHostile(graph, node);
  }
  for (const Violation& violation : CheckOperators(graph, generation).violations) {
    RC_ASSERT(violation.place.find('"') != std::string::npos && !violation.detail.empty());
  }
  graph.source_generation = &generation;
  RC_ASSERT(InspectAsTable(Reading(graph, {}, generation)).find("in running order") !=
            std::string::npos);
}

TEST(Operators, EachThatAGenerationHasIsValidInEachFormAndType) {
  for (const Generation* generation : Writable()) {
    for (const OperatorChoice& choice : OperatorChoices(*generation)) {
      for (uint32_t seed = 0; seed < 3; ++seed) {
        const StatedGraph graph = OperatorGraph(choice, *generation, SeededChoices(seed));
        EXPECT_THAT(ViolationsOf(graph, *generation), testing::IsEmpty())
            << choice.Word() << " in " << generation->name;
      }
    }
  }
}

// Each of `depth` blocks runs the next. The last one runs the first if `is_endless`.
StatedGraph NestedBlocks(int depth, bool is_endless = false) {
  const Attributes defaults(
      *ModuleOf(Format::kTosa).AttributesOf("COND_IF", NewestOf(Format::kTosa)));
  GraphBuilder g(Format::kTosa);
  for (int i = 1; i <= depth; ++i) {
    const std::string next = is_endless && i == depth ? "main" : fmt::format("block{}", i);
    const Attributes branches =
        ChangedAttributes(defaults, {{"then_graph", next}, {"else_graph", next}}, g.graph());
    const TensorId condition = g.Constant("condition", {DataType::kBool, {1}}, Buffer{1});
    g.AddNode({.op = "COND_IF", .attributes = branches}, {condition}, {});
    const std::string_view name = g.graph().Keep(fmt::format("block{}", i));
    g.StartBlock({name, name});
  }
  return g.Finish();
}

OperatorReport ReportOn(const StatedGraph& graph, std::string_view profile_name) {
  const Profile profile = Ok(ParseProfile(profile_name));
  return CheckOperators(graph, NewestOf(graph.format), {.profile = &profile});
}

auto HasOnlyTheFault(std::string_view detail) {
  return testing::ElementsAre(testing::Field(&Violation::detail, testing::HasSubstr(detail)));
}

TEST(Operators, ControlFlowNestsSixDeepWithinTheLevelAnd256DeepWithout) {
  const std::string profile = "PRO-INT+EXT-CONTROLFLOW";
  const OperatorReport six = ReportOn(NestedBlocks(6), profile + "+8K");
  EXPECT_THAT(six.violations, testing::IsEmpty());
  EXPECT_EQ(six.level, "8K");
  EXPECT_THAT(ReportOn(NestedBlocks(7), profile + "+8K").violations,
              HasOnlyTheFault("nests 7 deep, but level 8K allows 6"));
  const OperatorReport deepest = ReportOn(NestedBlocks(256), profile);
  EXPECT_THAT(deepest.violations, testing::IsEmpty());
  EXPECT_EQ(deepest.level, "none");
  EXPECT_THAT(ReportOn(NestedBlocks(257), profile).violations, HasOnlyTheFault("over 256 blocks"));
  EXPECT_THAT(ReportOn(NestedBlocks(2, /*is_endless=*/true), profile).violations,
              HasOnlyTheFault("a block runs itself"));
  EXPECT_THAT(ReportOn(NestedBlocks(1), "PRO-INT").violations,
              HasOnlyTheFault("it needs EXT-CONTROLFLOW"));
}

TEST(Operators, AProfileMayNameNoLevelButNotOnlyALevel) {
  EXPECT_FALSE(Ok(ParseProfile("pro-int+NONE")).has_level);
  EXPECT_TRUE(Ok(ParseProfile("8k, pro-int")).has_level);
  EXPECT_THAT(ParseProfile("8K"), FailsWith(ErrorKind::kUsage, "names no profile"));
  EXPECT_THAT(ParseProfile("PRO-INT+EXT-NEW"),
              FailsWith(ErrorKind::kUsage, "\"EXT-NEW\" names no profile"));
}

TEST(Operators, AFaultShowsTheFirst160BytesOfItsLocation) {
  const auto place = [](const std::string& location) {
    GraphBuilder g(Format::kTosa);
    g.Operator({.name = location, .op = "ABS"}, "y", {}, {StatedTensor({DataType::kF32, {1}})});
    return CheckOperators(g.graph(), NewestOf(Format::kTosa)).violations.at(0).place;
  };
  const std::string longest = "a" + std::string(159, 'b');
  EXPECT_EQ(place(longest), "ABS \"y\" at " + longest);
  EXPECT_EQ(place(longest + "c"), "ABS \"y\" at " + longest + "...");
}

// Views out of order take a search of all pairs, which has a budget.
TEST(Operators, AConcatThatWouldTakeTooLongToSearchCountsAsNotChecked) {
  const auto unchecked = [](int64_t views, bool are_in_order) {
    const Generation& newest = NewestOf(Format::kArmnn);
    std::vector<Integers> origins;
    origins.reserve(views);
    for (int64_t i = 0; i < views; ++i) origins.push_back({are_in_order ? i : views - 1 - i});
    GraphBuilder g(Format::kArmnn);
    const Attributes attributes = ChangedAttributes(
        Attributes(*ModuleOf(newest.format).AttributesOf("Concat", newest)),
        {{"numViews", views}, {"numDimensions", int64_t{1}}, {"viewOrigins", origins}}, g.graph());
    g.Operator({.op = "Concat", .attributes = attributes}, "op",
               std::vector(views, g.Input("x", {DataType::kF32, {1}})),
               {StatedTensor({DataType::kF32, Shape::Unranked()})});
    const OperatorReport report = CheckOperators(g.graph(), newest);
    EXPECT_THAT(report.violations, testing::IsEmpty());
    return report.UncheckedCount();
  };
  EXPECT_EQ(unchecked(2048, false), 0);
  EXPECT_EQ(unchecked(2049, false), 1);
  EXPECT_EQ(unchecked(2049, true), 0);
}

TEST(Operators, AVariableNeedsItsExtensionEvenIfNoOperatorNamesIt) {
  GraphBuilder g(Format::kTosa);
  Tensor state = StatedTensor({DataType::kI8, {2}});
  state.variable = true;
  g.AddTensor(state);
  g.Input("x", {DataType::kI8, {2}});
  EXPECT_THAT(ReportOn(g.graph(), "PRO-INT").violations,
              HasOnlyTheFault("a variable needs EXT-VARIABLE"));
  const OperatorReport allowed = ReportOn(g.graph(), "PRO-INT+EXT-VARIABLE");
  EXPECT_THAT(allowed.violations, testing::IsEmpty());
  EXPECT_THAT(allowed.needs, testing::ElementsAre("EXT-VARIABLE"));
}

TEST(Operators, SizesThatOneImpliesFlowOnToTheNext) {
  const Generation& generation = NewestOf(Format::kTosa);
  GraphBuilder g(Format::kTosa);
  const auto apply = [&](std::string_view op, const std::vector<TensorId>& inputs) {
    const NodeId id =
        g.Operator({.op = op}, op, inputs, {StatedTensor({DataType::kF32, Shape::Unranked()})});
    return g.graph().OutputsOf(g.graph().nodes[id])[0].tensor;
  };
  const TensorId hidden = apply("ABS", {g.Input("a", {DataType::kF32, {kUnknown, 3}})});
  apply("ADD", {hidden, g.Input("b", {DataType::kF32, {7, 3}})});
  EXPECT_THAT(ViolationsOf(g.graph(), generation), testing::IsEmpty());
  apply("SUB", {hidden, g.Input("c", {DataType::kF32, {7, 4}})});
  EXPECT_THAT(ViolationsOf(g.graph(), generation),
              testing::ElementsAre(testing::HasSubstr("does not broadcast with [?,3]")));
}

}  // namespace
}  // namespace tensorvet
