#include "tools/diff/diff.h"

#include <numeric>
#include <random>

#include "tensorvet/format_module.h"
#include "tensorvet/graph_builder.h"
#include "tensorvet/graph_edits.h"
#include "tools/testing.h"

namespace tensorvet {
namespace {

using enum DataType;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> Lines(const StatedGraph& first, const StatedGraph& second) {
  std::vector<std::string> lines;
  for (const Difference& difference : Diff(first, second).differences)
    lines.push_back(difference.ToString());
  return lines;
}

// (a / 2) / 3, with one name for every layer, and the constants stored in either order.
StatedGraph Chain(std::string_view name, bool reversed, int32_t second_value = 3) {
  GraphBuilder g(Format::kArmnn);
  const TensorInfo info(kI32, {1});
  const auto constant = [&](int32_t value) {
    return g.Constant(name, info, AsBytes(std::array{value}));
  };
  const TensorId early = constant(reversed ? second_value : 2);
  const TensorId late = constant(reversed ? 2 : second_value);
  const TensorId first = g.Division(name, g.Input(name, info), reversed ? late : early, info);
  g.Output(name, g.Division(name, first, reversed ? early : late, info));
  return g.Finish();
}

TEST(Diff, MatchesLayersByTheirConnectionsWhenNamesAreEmptyOrRepeated) {
  for (const char* name : {"", "same"}) {
    EXPECT_THAT(Lines(Chain(name, false), Chain(name, true)), IsEmpty());
    EXPECT_THAT(
        Lines(Chain(name, false), Chain(name, true, -4)),
        ElementsAre(fmt::format(
            "tensor \"{}:0\" (layer 1): data: 3 (0x3) at element 0 -> -4 (0xfffffffc) at element 0",
            name)));
  }
}

using Edges = std::vector<std::pair<size_t, size_t>>;

// Nameless, equal constants, and for each edge a division of the two that it joins.
StatedGraph Mesh(size_t constants, const Edges& edges) {
  GraphBuilder g(Format::kArmnn);
  const TensorInfo info(kI32, {1});
  for (size_t i = 0; i < constants; ++i) g.Constant("", info, AsBytes(std::array{1}));
  for (const auto& [a, b] : edges)
    g.Division("", static_cast<TensorId>(a), static_cast<TensorId>(b), info);
  return g.Finish();
}

Edges Rings(const std::vector<size_t>& lengths) {
  Edges edges;
  for (const size_t length : lengths) {
    const size_t first = edges.size();
    for (size_t i = 0; i < length; ++i) edges.emplace_back(first + i, first + (i + 1) % length);
  }
  return edges;
}

Edges Shuffled(size_t constants, Edges edges, std::mt19937& random) {
  std::vector<size_t> renumbered(constants);
  std::iota(renumbered.begin(), renumbered.end(), 0);
  std::ranges::shuffle(renumbered, random);
  for (auto& edge : edges) edge = {renumbered[edge.first], renumbered[edge.second]};
  std::ranges::shuffle(edges, random);
  return edges;
}

TEST(Diff, InventsNoDifferenceBetweenTwoOrdersOfOneGraph) {
  std::mt19937 random(1);
  for (size_t constants = 2; constants < 120; ++constants) {
    Edges edges(constants + random() % constants);
    for (auto& edge : edges) edge = {random() % constants, random() % constants};
    if (constants % 3 == 0) edges = Rings({constants / 3, constants / 3 - 1, constants / 3 + 1});
    const Comparison comparison =
        Diff(Mesh(constants, edges), Mesh(constants, Shuffled(constants, edges, random)));
    EXPECT_THAT(comparison.differences, IsEmpty()) << constants;
    EXPECT_THAT(comparison.not_compared, IsEmpty()) << constants;
  }
}

TEST(Diff, TellsApartGraphsInWhichEveryLayerLooksTheSame) {
  EXPECT_THAT(Lines(Mesh(6, Rings({6})), Mesh(6, Rings({3, 3}))), testing::Not(IsEmpty()));
}

TEST(Diff, ShowsARenamingAsOneDifferenceForEachLayer) {
  EXPECT_THAT(Lines(Chain("old", false), Chain("new", true)),
              testing::AllOf(testing::SizeIs(6),
                             testing::Each(testing::EndsWith("name: \"old\" -> \"new\""))));
}

TEST(Diff, ShowsEachChangedFieldAndNothingElse) {
  const std::pair<std::function<void(StatedGraph&)>, const char*> rows[] = {
      {[](StatedGraph& g) { g.tensors[2].type = kF32; }, "type: i32 -> f32"},
      {[](StatedGraph& g) { g.tensors[2].shape = Shape(); }, "shape: [1] -> []"},
      {[](StatedGraph& g) { g.tensors[2].quantization = Quantization::PerTensor(2.6e-7F); },
       "scales: [1] -> [2.6e-07]"},
      {[](StatedGraph& g) { g.tensors[2].quantization = Quantization::PerTensor(1, 3); },
       "offset: 0 -> 3"},
      {[](StatedGraph& g) { g.tensors[2].quantization = Quantization::PerAxis({1}, 0); },
       "axis: none -> 0"},
      {[](StatedGraph& g) { g.tensors[2].constant = true; }, "constant: false -> true"},
      {[](StatedGraph& g) { g.tensors[0].data.reset(); }, "data: 4 bytes -> none"},
      {[](StatedGraph& g) { g.tensors[0].data_misstated = true; }, "data: 4 bytes -> unreadable"},
      {[](StatedGraph& g) { g.tensors[0].block = 1; }, "block: 0 -> 1"},
      {[](StatedGraph& g) { g.nodes[2].binding = -7; }, "binding: 0 -> -7"},
      {[](StatedGraph& g) { g.operands[g.nodes[5].inputs.first].tensor = kNoId; },
       "source: tensor \"x:0\" (layer 4) -> nothing"},
      {[](StatedGraph& g) { g.nodes.pop_back(); }, "presence: present -> absent"}};
  for (const auto& [change, line] : rows) {
    StatedGraph changed = Chain("x", false);
    change(changed);
    EXPECT_THAT(Lines(Chain("x", false), changed), ElementsAre(testing::EndsWith(line)));
  }
}

TEST(Diff, TakesEitherSpellingOfNoScaleAsTheSame) {
  StatedGraph zero = Chain("x", false);
  for (Tensor& tensor : zero.tensors) tensor.quantization = Quantization::PerTensor(0);
  EXPECT_THAT(Lines(zero, Chain("x", false)), IsEmpty());
}

StatedGraph Layers(const std::vector<std::string>& layers) {
  return Ok(FromText(ArmnnText(layers))).readings[0].stated();
}

TEST(Diff, ComparesEmbeddedWeightsWithThoseThatArriveAsInputs) {
  const StatedGraph embedded =
      Layers({LayerText("Floor", 0),
              LayerText("FullyConnected", 1, {0}, "descriptor: {}," + ConstantText("weights", 5))});
  const auto as_input = [&](int value) {
    return Layers({LayerText("Floor", 0),
                   LayerText("Constant", 2, {}, ConstantText("input", value)),
                   LayerText("FullyConnected", 1, {0, 2}, "descriptor: {}")});
  };
  EXPECT_THAT(Lines(embedded, as_input(5)), IsEmpty());
  EXPECT_THAT(Lines(embedded, as_input(6)),
              ElementsAre(testing::StartsWith("tensor \"n1:weights:0\" (layer 2): data:")));
  EXPECT_THAT(Diff(embedded, as_input(5)).not_compared, IsEmpty());
}

TEST(Diff, TakesSharedWeightsAsTheSameAsACopyInEachLayer) {
  const auto holding = [](int index, int value) {
    return LayerText("Convolution2d", index, {0},
                     "descriptor: {}," + ConstantText("weights", value));
  };
  const auto taking = [](int index) {
    return LayerText("Convolution2d", index, {0, 3}, "descriptor: {}");
  };
  const std::string source = LayerText("Floor", 0);
  const std::string constant = LayerText("Constant", 3, {}, ConstantText("input", 5));
  const StatedGraph shared = Layers({source, taking(1), taking(2), constant});
  const StatedGraph copied = Layers({source, holding(1, 5), holding(2, 5)});
  EXPECT_THAT(Lines(shared, copied), IsEmpty());
  EXPECT_THAT(Lines(copied, shared), IsEmpty());
  EXPECT_THAT(Lines(shared, Layers({source, holding(1, 6), holding(2, 5)})),
              ElementsAre(HasSubstr(": data:")));
  EXPECT_THAT(Lines(shared, Layers({source, holding(1, 5), holding(2, 6)})),
              ElementsAre(HasSubstr(": data:")));

  // The constant stays a layer where something else takes it too.
  const std::string other_use = LayerText("Floor", 4, {3});
  EXPECT_THAT(Lines(Layers({source, taking(1), taking(2), constant, other_use}),
                    Layers({source, holding(1, 5), holding(2, 5), constant, other_use})),
              IsEmpty());
}

TEST(Diff, MakesNoMoreCopiesOfSharedWeightsThanTheOtherGraphHasRoomFor) {
  const std::string source = LayerText("Floor", 0);
  std::vector<std::string> layers{source, LayerText("Constant", 1, {}, ConstantText("input"))};
  for (int index = 2; index < 10; ++index)
    layers.push_back(LayerText("Convolution2d", index, {0, 1}, "descriptor: {}"));
  const StatedGraph holds_one = Layers(
      {source, LayerText("Convolution2d", 1, {0}, "descriptor: {}," + ConstantText("weights"))});
  const StatedGraph alike =
      ModuleOf(Format::kArmnn).SpeltLike(Layers(layers), holds_one).value_or(StatedGraph());
  EXPECT_EQ(alike.nodes.size(), layers.size() + 1);
}

TEST(Diff, ComparesOverriddenWeightsAsTheLayerSeesThem) {
  const std::string source = LayerText("Floor", 0);
  const StatedGraph held = Layers(
      {source, LayerText("Convolution2d", 1, {0}, "descriptor: {}," + ConstantText("weights"))});
  const auto seen_as = [&](const Shape& shape) {
    StatedGraph graph = Layers({source, LayerText("Convolution2d", 1, {0, 2}, "descriptor: {}"),
                                LayerText("Constant", 2, {}, ConstantText("input"))});
    Operand& weights = graph.operands[graph.nodes[1].inputs.first + 1];
    graph.tensors[weights.tensor].shape = Shape{1, 1};
    Tensor view = StatedTensor({kF32, shape});
    view.role = TensorRole::kOverride;
    view.owner = 1;
    weights.override = AppendTensor(graph, view);
    return graph;
  };
  EXPECT_THAT(Lines(seen_as({1}), held), IsEmpty());
  EXPECT_THAT(Lines(seen_as({1, 1, 1}), held), ElementsAre(HasSubstr("[1,1,1] -> [1]")));
}

}  // namespace
}  // namespace tensorvet
