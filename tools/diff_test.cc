#include "tools/diff.h"

#include "tensorvet/graph_builder.h"
#include "tools/testing.h"

namespace tensorvet {
namespace {

using enum DataType;
using testing::ElementsAre;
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
      {[](StatedGraph& g) { g.tensors[0].data.reset(); }, "data: 4 bytes -> unreadable"},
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

TEST(Diff, ComparesEmbeddedWeightsWithThoseThatArriveAsInputsAndSaysWhatItCouldNot) {
  const auto graph = [](const std::vector<std::string>& layers) {
    return Ok(FromText(ArmnnText(layers))).readings[0].stated();
  };
  const StatedGraph embedded =
      graph({LayerText("Floor", 0),
             LayerText("FullyConnected", 1, {0},
                       "descriptor: {biasEnabled: true}," + ConstantText("weights", 5))});
  const auto as_input = [&](int value) {
    return graph({LayerText("Floor", 0), LayerText("Constant", 2, {}, ConstantText("input", value)),
                  LayerText("FullyConnected", 1, {0, 2})});
  };
  EXPECT_THAT(Lines(embedded, as_input(5)), IsEmpty());
  EXPECT_THAT(Lines(embedded, as_input(6)),
              ElementsAre(testing::StartsWith("tensor \"n1:weights\" (layer 1): data:")));
  EXPECT_THAT(Diff(embedded, as_input(5)).not_compared,
              ElementsAre("1 opaque descriptor in the first file"));
}

}  // namespace
}  // namespace tensorvet
