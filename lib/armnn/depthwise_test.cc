#include "lib/armnn/depthwise.h"

#include "lib/testing.h"
#include "tensorvet/attribute_writer.h"
#include "tensorvet/format.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet::armnn {
namespace {

// Two input channels, the multiplier 3, and a kernel of 1 x 2. In the old layout, the value at
// [m,i,0,x] has the digits i, m and x. The new one lists x first, then i, and then m.
class DepthwiseLayer : public testing::Test {
 protected:
  static inline const Buffer kOld{0, 1, 100, 101, 10, 11, 110, 111, 20, 21, 120, 121};
  static inline const Buffer kNew{0, 10, 20, 100, 110, 120, 1, 11, 21, 101, 111, 121};
  static constexpr NodeId kLayer = 1;

  void Make(WeightsLayout layout, const char* data_layout = "NHWC") {
    const bool is_old = layout == WeightsLayout::kOldDepthwise;
    constexpr std::string_view kOp = "DepthwiseConvolution2d";
    Tensor held =
        StatedTensor({DataType::kQSymmS8, is_old ? Shape{3, 2, 1, 2} : Shape{1, 1, 2, 6}});
    held.layout = layout;
    held.label = "weights";
    held.data = is_old ? kOld : kNew;
    held.quantization = Quantization::PerAxis({1, 2, 3, 4, 5, 6}, is_old ? 0 : 3, 7);
    GraphBuilder g(Format::kArmnn);
    const Attributes defaults(
        *ModuleOf(Format::kArmnn).AttributesOf(kOp, NewestOf(Format::kArmnn)));
    const Attributes attributes =
        ChangedAttributes(defaults, {{"dataLayout", data_layout}}, g.graph());
    const TensorId input = g.Input("x", {DataType::kQAsymmS8, {1, 5, 5, 2}});
    g.Operator({.op = kOp, .attributes = attributes}, "op", {input}, {}, {held});
    graph = g.Finish();
  }

  Tensor& input() { return graph.tensors[0]; }
  Tensor& weights() { return graph.tensors[graph.FindEmbedded(graph.nodes[kLayer], "weights")]; }

  // Whether the weights stay in `layout` once `change` has been made.
  bool Stay(WeightsLayout layout, const std::function<void()>& change) {
    Make(layout);
    change();
    (layout == WeightsLayout::kUsual ? ToOldLayout : ToNewLayout)(graph, kLayer);
    return weights().layout == layout;
  }

  StatedGraph graph;
};

TEST_F(DepthwiseLayer, GetsItsWeightsAndScalesReorderedEitherWay) {
  Make(WeightsLayout::kOldDepthwise);
  ToNewLayout(graph, kLayer);
  EXPECT_EQ(weights().shape, (Shape{1, 1, 2, 6}));
  EXPECT_EQ(Copy(*weights().data), kNew);
  EXPECT_EQ(weights().quantization.ToString(), "scales [1,2,3,4,5,6] axis 3 offset 7");
  ToOldLayout(graph, kLayer);
  EXPECT_EQ(weights().shape, (Shape{3, 2, 1, 2}));
  EXPECT_EQ(Copy(*weights().data), kOld);
  EXPECT_EQ(weights().quantization.ToString(), "scales [1,2,3,4,5,6] axis 0 offset 7");
}

TEST_F(DepthwiseLayer, HasItsChannelsWhereItsDataLayoutSays) {
  Make(WeightsLayout::kUsual, "NCHW");
  input().shape = Shape{1, 3, 5, 2};
  ToOldLayout(graph, kLayer);
  EXPECT_EQ(weights().shape, (Shape{2, 3, 1, 2}));
}

TEST_F(DepthwiseLayer, KeepsWeightsThatAreNotWhole) {
  for (const WeightsLayout layout : {WeightsLayout::kUsual, WeightsLayout::kOldDepthwise}) {
    EXPECT_FALSE(Stay(layout, [&] { weights().quantization = {}; }));
    EXPECT_TRUE(Stay(layout, [&] { graph.nodes[kLayer].op = "Convolution2d"; }));
    EXPECT_TRUE(Stay(layout, [&] { weights().type.reset(); }));
    EXPECT_TRUE(Stay(layout, [&] { weights().shape.reset(); }));
    EXPECT_TRUE(Stay(layout, [&] { weights().data.reset(); }));
    EXPECT_TRUE(Stay(layout, [&] { weights().data = weights().data->first(11); }));
    EXPECT_TRUE(Stay(layout, [&] { weights().shape = Shape{1, 1, 2, 6, 1}; }));
    EXPECT_TRUE(Stay(layout, [&] { weights().shape = Shape{1, kUnknown, 2, 6}; }));
    EXPECT_TRUE(Stay(layout, [&] { weights().quantization = Quantization::PerAxis({1}, 1); }));
    EXPECT_TRUE(Stay(layout, [&] {
      weights().shape = Shape{1, 0, 2, 6};
      weights().data = Bytes();
    }));
  }
}

TEST_F(DepthwiseLayer, KeepsTheNewLayoutIfNoMultiplierFollows) {
  constexpr WeightsLayout kUsual = WeightsLayout::kUsual;
  EXPECT_TRUE(Stay(kUsual, [&] { weights().shape = Shape{2, 1, 1, 6}; }));
  EXPECT_TRUE(Stay(kUsual, [&] { input().shape = Shape{1, 5, 5, 4}; }));
  EXPECT_TRUE(Stay(kUsual, [&] { input().shape = Shape{1, 5, 5, kUnknown}; }));
  EXPECT_TRUE(Stay(kUsual, [&] { input().shape = Shape{1, 5, 5, 2, 1}; }));
  EXPECT_TRUE(Stay(kUsual, [&] { input().shape.reset(); }));
  EXPECT_TRUE(Stay(kUsual, [&] { graph.nodes[kLayer].inputs.count = 0; }));
  EXPECT_TRUE(Stay(kUsual, [&] { graph.nodes[kLayer].attributes = {}; }));
  EXPECT_TRUE(Stay(kUsual, [&] { graph.operands[graph.nodes[kLayer].inputs.first] = {}; }));
}

}  // namespace
}  // namespace tensorvet::armnn
