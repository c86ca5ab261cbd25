// What the writers refuse, and what a graph built in memory must have.
#include "tensorvet/write.h"

#include "lib/testing.h"
#include "tensorvet/graph_builder.h"
#include "tensorvet/read.h"

namespace tensorvet {
namespace {

using enum DataType;
using Build = std::function<void(GraphBuilder&)>;

Result<Graph> Made(Format format, const Build& build) {
  GraphBuilder builder(format);
  build(builder);
  return Graph::Make(builder.Finish());
}

Result<SharedBytes> WrittenFor(std::string_view name, const Build& build) {
  const Generation& generation = *Ok(FindGeneration(name));
  return Write(Ok(Made(generation.format, build)), generation);
}

Build Through(const TensorInfo& info) {
  return [info](GraphBuilder& g) { g.Output("out", g.Input("x", info)); };
}

Build Opaque(std::string_view op) {
  return [op](GraphBuilder& g) {
    const TensorId x = g.Input("x", {kF32, {2}});
    Tensor result = StatedTensor({kF32, {2}});
    if (g.graph().format == Format::kTosa) result.name = "y";
    g.AddNode({.op = op}, {x}, {g.AddTensor(result)});
  };
}

TEST(Write, RefusesByNameJustBeforeEachFeatureAndNotFromIt) {
  TensorInfo flagged(kF32, {2});
  flagged.set_constant(true);
  const std::tuple<Build, const char*, const char*, const char*> rows[] = {
      {Through({kQAsymmS8, {2}}), "20.02", "20.05", "tensor \"x:0\" (layer 0) has type qasymm_s8"},
      {Through(Ok(TensorInfo::Make(kI32, {1}, Quantization::PerAxis({2}, 0)))), "20.02", "20.05",
       "tensor \"x:0\" (layer 0) has per-axis scales"},
      {Through({kF32, {}}), "20.05", "20.08", "tensor \"x:0\" (layer 0) has a scalar shape"},
      {Through({kF32, Shape::Unranked()}), "20.05", "20.08", "has an unranked shape"},
      {[](GraphBuilder& g) {
         const TensorId a = g.Input("a", {kF32, {2, 2}});
         g.Division("x", a, g.Input("b", {kF32, {}}), {kF32, {2, 2}});
       },
       "20.08", "20.11", "layer 2 \"x\" divides tensors of unequal rank"},
      {Through({kF32, {kUnknown}}), "20.11", "21.02",
       "tensor \"x:0\" (layer 0) has an unknown size"},
      {Through({kI64, {2}}), "21.02", "21.05", "has type i64"},
      {Opaque("Cast"), "21.02", "21.05", "layer 1 \"\" is a layer (Cast) that came later"},
      {Through(flagged), "21.05", "21.08",
       "tensor \"x:0\" (layer 0) has a constant flag without data"},
      {[](GraphBuilder& g) {
         g.Override(g.Output("out", g.Input("x", {kF32, {2}})), 0, {kF32, {1, 2}});
       },
       "23.05", "23.08", "tensor \"out:input0\" (layer 1) has a slot override"},
      {Through({kF32, Shape::Unranked()}), "0.70", "0.80", "has an unranked shape"},
      {Through({kU8, {2}}), "1.0", "0.90", "tensor \"x\" has type u8"},
      {Through({kI64, {2}}), "1.0", "1.1", "has type i64"},
      {Opaque("ERF"), "0.70", "0.80", "ERF \"y\" is no operator there"},
      {[](GraphBuilder& g) {
         g.Constant("s", {kShape, {1}}, AsBytes(std::array{int64_t{1} << 47}));
       },
       "0.80", "0.90", "tensor \"s\" has a value that needs over 48 bits"},
      {[](GraphBuilder& g) { g.graph().tensors[g.Input("x", {kF32, {2}})].variable = true; },
       "0.70", "0.80", "tensor \"x\" has a variable"},
      {[](GraphBuilder& g) { g.graph().tensors[g.Input("x", {kF32, {2}})].label = "v"; }, "0.70",
       "0.80", "tensor \"x\" has a variable"},
      {[](GraphBuilder& g) {
         g.Constant("c", {kI8, {1}}, Buffer{1});
         g.graph().nodes[0].name = "line 3";
       },
       "0.90", "1.0", "constant \"c\" has the location \"line 3\""},
      {[](GraphBuilder& g) {
         const TensorId x = g.Input("x", {kF32, {2}});
         g.Apply(NodeKind::kMultiply, "y", {x, x}, {kF32, {2}});
       },
       "1.0", "0.90", "multiply \"y\" lacks its shift operand"},
  };
  for (const auto& [build, refusing, accepting, loss] : rows) {
    EXPECT_THAT(WrittenFor(refusing, build), FailsWith(ErrorKind::kUnsupported, loss));
    EXPECT_TRUE(Ok(Read(Ok(WrittenFor(accepting, build)))).valid()) << loss;
  }
}

TEST(Write, CountsAScalarAsRankOneWhereRanksMustBeEqual) {
  EXPECT_TRUE(WrittenFor("20.08", [](GraphBuilder& g) {
    const TensorId a = g.Input("a", {kF32, {2}});
    g.Division("x", a, g.Input("b", {kF32, {}}), {kF32, {2}});
  }));
}

TEST(Write, RefusesWhatNoGenerationOfTheFormatHolds) {
  const std::tuple<const char*, Build, const char*> rows[] = {
      {"24.11", Opaque("Frobnicate"), "layer 1 \"\" is \"Frobnicate\", which is no Arm NN layer"},
      {"24.11", Opaque("Softmax"), "layer 1 \"\" lacks the descriptor that its kind needs"},
      {"24.11", [](GraphBuilder& g) { g.StartBlock({"body", "body"}); },
       "the graph has regions or blocks other than \"main\""},
      {"24.11", [](GraphBuilder& g) { g.AddTensor(StatedTensor({kF32, {1}})); },
       "tensor \"\" belongs to no layer"},
      {"24.11",
       [](GraphBuilder& g) {
         g.Apply(NodeKind::kIdentity, "y", {g.Input("x", {kF32, {1}})}, {kF32, {1}});
       },
       "layer 1 \"y\" is identity, which has no Arm NN layer"},
      {"1.1", Opaque("CLAMP"), "CLAMP \"y\" lacks the attribute that its kind needs"},
      {"1.1", Through(Ok(TensorInfo::Make(kI32, {1}, Quantization::PerTensor(0.5F, 3)))),
       "tensor \"x\" has scale 0.5 offset 3"},
      {"1.1", [](GraphBuilder& g) { g.Input("x", {kF32, {1}}, 1); },
       "input \"x\" has binding id 1, but TOSA binds by position, from 0 to 0"},
      {"1.1", [](GraphBuilder& g) { g.Input("x", {kF32, {1}}, -1); },
       "input \"x\" has binding id -1, but TOSA binds by position, from 0 to 0"},
      {"1.1",
       [](GraphBuilder& g) {
         g.Input("x", {kF32, {1}});
         g.Input("x", {kF32, {1}});
       },
       "tensor \"x\" has the same name as another tensor"},
      {"G5", Through({kF32, {1}}), "TOSA G5 can be read, but not written"},
  };
  for (const auto& [generation, build, loss] : rows)
    EXPECT_THAT(WrittenFor(generation, build), FailsWith(ErrorKind::kUnsupported, loss));
}

TEST(Write, DoesNotChangeTheFormatUnasked) {
  EXPECT_THAT(Write(Ok(Made(Format::kTosa, Through({kF32, {1}}))), NewestOf(Format::kArmnn)),
              FailsWith(ErrorKind::kUsage,
                        "the graph is in format tosa; Translate() it before writing 24.11"));
}

TEST(Write, ListsTenLossesAndCountsTheRest) {
  const auto written = WrittenFor("19.08", [](GraphBuilder& g) {
    for (int i = 0; i < 12; ++i) g.Input(std::to_string(i), {kF32, {}});
  });
  EXPECT_THAT(written, FailsWith(ErrorKind::kUnsupported,
                                 "\"9:0\" (layer 9) has a scalar shape\n  and 2 more"));
}

TEST(Write, RefusesAFilePastTheSizeOfAFlatBuffer) {
  const Buffer shared(1 << 20);
  const auto written = [&](const char* generation, const TensorInfo& info) {
    return WrittenFor(generation, [&](GraphBuilder& g) {
      for (int i = 1000; i < 1000 + 2048; ++i)
        g.graph().tensors[g.Constant(std::to_string(i), info, {})].data = shared;
    });
  };
  // Each constant: its data, a node, a tensor, an operand, one size and one scale, and its names.
  constexpr uint64_t kEach = (1 << 20) + 160 + 160 + 48 + 12 + 12 + 4;
  constexpr uint64_t kBlock = 2 * 160 + 8;
  const auto refusal = [](uint64_t bound) {
    return FailsWith(ErrorKind::kUnsupported,
                     fmt::format("take {} bytes, past the limit of 2147483647", bound));
  };
  EXPECT_THAT(written("24.11", {kBool, {1 << 20}}), refusal(2048 * kEach + kBlock));
  EXPECT_THAT(written("0.80", {kBf16, {1 << 19}}),
              refusal(2048 * (kEach + 4 + (1 << 20)) + kBlock));
}

TEST(Write, NeverSharesSoMuchThatOurOwnReaderRefuses) {
  for (const char* generation : {"24.11", "1.1"}) {
    const auto written = WrittenFor(generation, [](GraphBuilder& g) {
      const TensorId x = g.Input(std::string(5000, 'x'), {kI32, {1}});
      for (int i = 0; i < 2000; ++i) g.Output("", x);
    });
    EXPECT_TRUE(Ok(Read(Ok(written))).valid());
  }
}

TEST(Write, SharesOutputSlotsOnlyBetweenLayersWithOneOutput) {
  const Reading reading = Ok(Read(Ok(WrittenFor("24.11", [](GraphBuilder& g) {
    const TensorId x = g.Input("x", {kF32, {2}});
    const TensorId first = g.AddTensor(StatedTensor({kF32, {2}}));
    g.AddNode({.op = "Switch"}, {x, x}, {first, g.AddTensor(StatedTensor({kF32, {2}}))});
    g.Input("y", {kF32, {2}});
  }))));
  EXPECT_TRUE(reading.valid());
  EXPECT_EQ(reading.stated().tensors.size(), 4U);
}

TEST(Read, ViewsConstantDataInPlaceAndKeepsTheFileAlive) {
  for (const char* generation : {"24.11", "1.1"}) {
    std::optional<SharedBytes> file = Ok(WrittenFor(
        generation, [](GraphBuilder& g) { g.Constant("c", {kI64, {1}}, Buffer(8, 7)); }));
    const Bytes whole = file->view;
    const Reading reading = Ok(Read(*std::exchange(file, std::nullopt)));
    const Bytes data = *reading.stated().tensors[0].data;
    EXPECT_TRUE(data.data() > whole.data() && data.data() < whole.data() + whole.size());
    EXPECT_EQ((data.data() - whole.data()) % 8, 0);
    EXPECT_EQ(Copy(data), Buffer(8, 7));
  }
}

TEST(Graph, IsNotMadeFromWhatIsIncompleteOrInconsistent) {
  const std::function<void(StatedGraph&)> damages[] = {
      [](StatedGraph& g) { g.tensors[0].type.reset(); },
      [](StatedGraph& g) { g.tensors[0].shape.reset(); },
      [](StatedGraph& g) { g.tensors[0].data.reset(); },
      [](StatedGraph& g) { g.operands[1].tensor = kNoId; },
      [](StatedGraph& g) { g.blocks.clear(); },
      [](StatedGraph& g) { g.operands[1].override = 0; },
      [](StatedGraph& g) { g.tensors[0].slot = 1; },
      [](StatedGraph& g) { g.tensors[0].owner = 1; },
      [](StatedGraph& g) { g.tensors[0].block = 1; },
      [](StatedGraph& g) { g.nodes[0].block = 1; },
      [](StatedGraph& g) { g.nodes[0].kind = NodeKind::kInput; },
      [](StatedGraph& g) { g.tensors[0].role = TensorRole::kOverride; }};
  for (const auto& damage : damages) {
    const auto made = Made(Format::kArmnn, [&](GraphBuilder& g) {
      g.Output("out", g.Constant("c", {kBool, {1}}, Buffer{1}));
      damage(g.graph());
    });
    EXPECT_THAT(made, FailsWith(ErrorKind::kInvalid,
                                "the graph is not whole: a type, a shape, a connection, a block or "
                                "a constant's data is missing or out of place"))
        << &damage - damages;
  }
}

TEST(Graph, IsNotMadeWhereATensorNamesAnotherSlotThanItsOwn) {
  const auto made = [](NodeId owner, uint32_t slot) {
    return Made(Format::kArmnn, [=](GraphBuilder& g) {
      const TensorId x = g.Input("x", {kF32, {1}});
      const Tensor stated = StatedTensor({kF32, {1}});
      const std::vector outputs{g.AddTensor(stated), g.AddTensor(stated), g.AddTensor(stated)};
      g.AddNode({.op = "Splitter"}, {x}, outputs);
      g.Output("out", x);
      g.graph().tensors[outputs[1]].owner = owner;
      g.graph().tensors[outputs[1]].slot = slot;
    });
  };
  for (NodeId owner = 0; owner < 3; ++owner) {
    for (uint32_t slot = 0; slot < 3; ++slot)
      EXPECT_EQ(made(owner, slot).has_value(), owner == 1 && slot == 1) << owner << ":" << slot;
  }
}

TEST(GraphBuilder, NumbersEachBlocksBindingsFromZero) {
  GraphBuilder g(Format::kTosa);
  for (const char* block : {"second", "third"}) {
    g.Output("", g.Input("x", {kF32, {1}}));
    g.StartBlock({block, block});
  }
  EXPECT_THAT(g.graph().nodes, testing::Each(testing::Field(&Node::binding, 0)));
}

TEST(Write, KeepsAShapeValueThatTheShapeTableCannotHoldAsATensor) {
  const std::pair<Shape, std::string_view> rows[] = {{{kUnknown}, ""}, {{1}, "v"}, {{1, 1}, ""}};
  for (const auto& row : rows) {
    const Reading reading = Ok(Read(Ok(WrittenFor("1.1", [&](GraphBuilder& g) {
      g.graph().tensors[g.Input("s", {kShape, row.first})].label = row.second;
    }))));
    EXPECT_EQ(reading.stated().tensors[0].shape, row.first);
    EXPECT_EQ(reading.stated().tensors[0].label, row.second);
  }
}

TEST(Losses, NameWhatOnlyAGraphInMemoryCanHave) {
  const std::tuple<const char*, std::function<void(StatedGraph&)>, const char*> rows[] = {
      {"24.11", [](StatedGraph& g) { g.tensors[0].type.reset(); }, "no type or no shape"},
      {"24.11", [](StatedGraph& g) { g.tensors[0].shape.reset(); }, "no type or no shape"},
      {"24.11", [](StatedGraph& g) { g.tensors[0].data = Bytes(); },
       "holds data, but is no constant"},
      {"24.11", [](StatedGraph& g) { g.blocks[0].name = "other"; },
       "the graph has regions or blocks other than \"main\""},
      {"1.1", [](StatedGraph& g) { g.nodes[0].name = "line 3"; }, "has the location"},
      {"T7", [](StatedGraph& g) { g.nodes[0].name = "line 3"; }, "has the location \"line 3\""},
      {"T7", [](StatedGraph& g) { g.tensors[0].layout = WeightsLayout::kSparse; },
       "is sparse, but has no indices"},
      {"T7", [](StatedGraph& g) { g.tensors[0].layout = WeightsLayout::kExternal; },
       "is external, but names no buffer"},
      {"T7", [](StatedGraph& g) { g.tensors[0].layout = WeightsLayout::kOldDepthwise; },
       "has the layout [M,I,H,W]"},
      {"T7", [](StatedGraph& g) { g.tensors[0].quantization = Quantization::PerBlock({kF16, 1}); },
       "has block scales that no tensor holds"},
      {"T7", [](StatedGraph& g) { g.nodes.push_back({.op = "CUSTOM"}); }, "has no custom_code"},
      {"T7", [](StatedGraph& g) { g.nodes.push_back({.embedded = {0, 1}, .op = "ABS"}); },
       "is no operator of TFLite's"},
      {"T7",
       [](StatedGraph& g) {
         g.tensors[0].shape = Shape::Unranked();
         g.tensors.push_back(OmittedOperand());
       },
       "no tensor has a rank"},
      {"0.50", [](StatedGraph& g) { g.blocks.emplace_back(); },
       "the graph has regions other than \"main\""}};
  for (const auto& [name, change, loss] : rows) {
    const Generation& generation = *Ok(FindGeneration(name));
    StatedGraph graph = Ok(Made(generation.format, Through({kF32, {1}}))).stated();
    change(graph);
    EXPECT_THAT(Losses(graph, generation), testing::ElementsAre(testing::HasSubstr(loss)));
  }
}

TEST(Write, AsStatedRefusesAGraphWithAPartThatCannotBeFollowed) {
  const auto status_after = [](const std::function<void(StatedGraph&)>& change) {
    GraphBuilder builder(Format::kTosa);
    const TensorInfo info(kI32, {1});
    const TensorId x = builder.Input("x", info);
    builder.Output("", builder.Division("y", x, builder.Constant("c", info, Buffer(4)), info));
    change(builder.graph());
    return WriteAsStated(builder.graph(), NewestOf(Format::kTosa));
  };
  EXPECT_TRUE(status_after([](StatedGraph& g) { g.tensors[2].shape = Shape{2}; }));
  const std::function<void(StatedGraph&)> changes[] = {
      [](StatedGraph& g) { g.tensors[0].type.reset(); },
      [](StatedGraph& g) { g.tensors[0].shape.reset(); },
      [](StatedGraph& g) { g.tensors[1].data_misstated = true; },
      [](StatedGraph& g) { g.tensors[1].data.reset(); },
      [](StatedGraph& g) { g.nodes[0].outputs.count = 0; },
      [](StatedGraph& g) { g.nodes[1].outputs.count = 0; },
      [](StatedGraph& g) { g.nodes[3].inputs.count = 0; },
      [](StatedGraph& g) { g.operands[g.nodes[2].inputs.first].tensor = kNoId; },
      [](StatedGraph& g) { g.operands[g.nodes[2].inputs.first].tensor = 2; }};
  for (const auto& change : changes)
    EXPECT_THAT(status_after(change), FailsWith(ErrorKind::kUnsupported, "cannot be read"))
        << &change - changes;
}

TEST(Losses, NameAShapeDivisionThatTheGenerationLacks) {
  const auto losses = [](const char* name, const Shape& shape) {
    GraphBuilder g(Format::kTosa);
    const TensorId x = g.Input("x", {kShape, shape});
    g.Division("y", x, x, {kShape, shape});
    return Losses(g.graph(), *Ok(FindGeneration(name)));
  };
  using testing::HasSubstr;
  EXPECT_THAT(losses("0.80", {}), testing::IsEmpty());
  EXPECT_THAT(losses("0.80", {2}), testing::ElementsAre(HasSubstr("shape [2], but only scalars")));
  EXPECT_THAT(losses("0.90", {}), testing::Contains(HasSubstr("only 0.80 divides shape values")));
}

TEST(Graph, NamesItsViolations) {
  EXPECT_THAT(Made(Format::kTosa, Through({kF32, {0x80000000}})),
              FailsWith(ErrorKind::kInvalid,
                        "the graph is invalid:\n  tensor \"x\": shape [2147483648] has a size "
                        "outside 1 to 2147483647 [shape.sizes]"));
  const auto long_name = Made(Format::kArmnn, [](GraphBuilder& g) {
    g.Input(std::string(300, 'n'), {kF32, {1, 1, 1, 1, 1, 1}});
  });
  EXPECT_THAT(long_name, FailsWith(ErrorKind::kInvalid,
                                   "\"" + std::string(200, 'n') + "\"... (layer 0): rank 6"));
}

}  // namespace
}  // namespace tensorvet
