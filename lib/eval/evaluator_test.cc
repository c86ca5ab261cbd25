// Shapes, undefined elements and refusals. The arithmetic is proved in properties/.
#include "tensorvet/evaluator.h"

#include <numeric>

#include "lib/eval/broadcast.h"
#include "lib/testing.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet {
namespace {

using enum DataType;
using testing::ElementsAre;
using Ints = std::vector<int32_t>;

Result<Evaluator> Planned(GraphBuilder& builder, const std::vector<Shape>& shapes) {
  return Evaluator::Plan(Ok(Graph::Make(builder.Finish())), shapes);
}

Result<Evaluator> OneDivision(Format format, const TensorInfo& a, const TensorInfo& b,
                              const TensorInfo& result, const std::vector<Shape>& shapes) {
  GraphBuilder g(format);
  const TensorId dividend = g.Input("a", a);
  g.Output("out", g.Division("x", dividend, g.Input("b", b), result));
  return Planned(g, shapes);
}

std::vector<EvaluatedOutput> RunOn(Evaluator& evaluator, const std::vector<Bytes>& inputs) {
  return Ok(evaluator.Run(inputs));
}

Ints IntsOf(const EvaluatedOutput& output) {
  Ints values(output.array.data.size() / 4);
  for (size_t i = 0; i < values.size(); ++i) values[i] = LoadAt<int32_t>(output.array.data, i);
  return values;
}

std::vector<uint64_t> UndefinedOf(const EvaluatedOutput& output) {
  return {output.undefined.begin(), output.undefined.end()};
}

TEST(Evaluator, TwentyFourBySixIsFour) {
  const TensorInfo info(kQAsymmU8, {2, 2});
  Evaluator evaluator = Ok(OneDivision(Format::kArmnn, info, info, info, {{2, 2}, {2, 2}}));
  EXPECT_THAT(Copy(RunOn(evaluator, {Buffer{0, 5, 24, 21}, Buffer{4, 1, 6, 7}})[0].array.data),
              ElementsAre(0, 5, 4, 3));
}

TEST(Evaluator, BindsUnknownAndUnrankedShapesFromTheInputs) {
  const TensorInfo unranked(kI32, Shape::Unranked());
  Evaluator evaluator =
      Ok(OneDivision(Format::kArmnn, {kI32, {kUnknown, 1}}, unranked, unranked, {{2, 1}, {3}}));
  const auto outputs = RunOn(evaluator, {AsBytes(Ints{60, -7}), AsBytes(Ints{1, 2, 3})});
  EXPECT_EQ(outputs[0].name, "out");
  EXPECT_EQ(outputs[0].array.shape, (Shape{2, 3}));
  EXPECT_THAT(IntsOf(outputs[0]), ElementsAre(60, 30, 20, -7, -3, -2));
}

TEST(Evaluator, ArmnnMayStateTheQuotientOfScalarsAsOneElement) {
  const TensorInfo scalar(kI32, {});
  for (const Shape& stated : {Shape{}, Shape{1}}) {
    Evaluator evaluator = Ok(OneDivision(Format::kArmnn, scalar, scalar, {kI32, stated}, {{}, {}}));
    EXPECT_EQ(RunOn(evaluator, {AsBytes(Ints{6}), AsBytes(Ints{2})})[0].array.shape, stated);
  }
}

TEST(Evaluator, RefusesInputsThatDoNotFitAndGivesBothSides) {
  const TensorInfo any(kI32, Shape::Unranked());
  const auto plan = [&](Format format, const Shape& a, const Shape& result,
                        const std::vector<Shape>& shapes) {
    return OneDivision(format, {kI32, a}, any, {kI32, result}, shapes);
  };
  const Shape unranked = Shape::Unranked();
  EXPECT_THAT(plan(Format::kArmnn, {2}, unranked, {{3}, {3}}),
              FailsWith(ErrorKind::kUsage,
                        "tensor \"a:0\" (layer 0) is stated as [2], but the inputs make it [3]"));
  EXPECT_THAT(plan(Format::kArmnn, {1}, {2}, {{1}, {3}}),
              FailsWith(ErrorKind::kUsage,
                        "tensor \"x:0\" (layer 2) is stated as [2], but the inputs make it [3]"));
  EXPECT_THAT(plan(Format::kArmnn, {2}, unranked, {{2}, {3}}),
              FailsWith(ErrorKind::kUsage,
                        "layer 2 \"x\" gets shapes [2] and [3], which do not broadcast"));
  EXPECT_THAT(plan(Format::kTosa, {2}, unranked, {{2}, {2, 2}}),
              FailsWith(ErrorKind::kUsage,
                        "division \"x\" gets shapes [2] and [2,2], which do not broadcast"));
  EXPECT_THAT(
      plan(Format::kTosa, {1}, unranked, {{}, {}}),
      FailsWith(ErrorKind::kUsage, "tensor \"a\" is stated as [1], but the inputs make it []"));
  EXPECT_THAT(plan(Format::kArmnn, {2}, unranked, {{2}}),
              FailsWith(ErrorKind::kUsage, "the graph has 2 inputs, but was given 1"));
  EXPECT_THAT(plan(Format::kArmnn, {2}, unranked, {{2}, {kUnknown}}),
              FailsWith(ErrorKind::kUsage, "the shape given for layer 1 \"b\" is [?]"));
  Evaluator evaluator = Ok(plan(Format::kArmnn, {2}, unranked, {{2}, {2}}));
  EXPECT_THAT(evaluator.Run({}),
              FailsWith(ErrorKind::kUsage, "the graph has 2 inputs, but was given 0"));
  EXPECT_THAT(
      evaluator.Run(std::vector<Bytes>{Buffer(8), Buffer(7)}),
      FailsWith(ErrorKind::kUsage, "tensor \"b:0\" (layer 1) needs 8 bytes, but was given 7"));
}

TEST(Evaluator, RefusesPerAxisOperandsAndHugeOffsetsByName) {
  const TensorInfo plain(kQAsymmU8, {2});
  const auto with = [](const Quantization& quantization) {
    return Ok(TensorInfo::Make(kQAsymmU8, {2}, quantization));
  };
  const std::vector<Shape> shapes{{2}, {2}};
  const TensorInfo per_axis = with(Quantization::PerAxis({1, 2}, 0));
  EXPECT_THAT(OneDivision(Format::kArmnn, per_axis, plain, plain, shapes),
              FailsWith(ErrorKind::kUnsupported,
                        "tensor \"a:0\" (layer 0) has per-axis or block scales, for which division "
                        "is not defined"));
  EXPECT_THAT(OneDivision(Format::kArmnn, plain, per_axis, plain, shapes),
              FailsWith(ErrorKind::kUnsupported,
                        "tensor \"b:0\" (layer 1) has per-axis or block scales, for which division "
                        "is not defined"));
  for (const int32_t limit : {1 << 23, -(1 << 23)}) {
    EXPECT_TRUE(
        OneDivision(Format::kArmnn, plain, plain, with(Quantization::PerTensor(1, limit)), shapes));
    EXPECT_THAT(OneDivision(Format::kArmnn, plain, plain,
                            with(Quantization::PerTensor(1, limit + limit / (1 << 23))), shapes),
                FailsWith(ErrorKind::kUnsupported, "past the limit of 8388608"));
  }
}

TEST(Evaluator, RefusesWhatIsNotDivision) {
  const TensorInfo info(kF32, {1});
  const auto refusal = [&](Format format,
                           const std::function<void(GraphBuilder&, TensorId)>& build) {
    GraphBuilder g(format);
    build(g, g.Input("x", info));
    return Planned(g, {{1}});
  };
  EXPECT_THAT(
      refusal(Format::kArmnn,
              [](GraphBuilder& g, TensorId x) { g.AddNode({.op = "Floor"}, {x}, {}); }),
      FailsWith(ErrorKind::kUnsupported, "layer 1 \"\" is Floor; only division is evaluated"));
  EXPECT_THAT(
      refusal(Format::kArmnn,
              [](GraphBuilder& g, TensorId x) { g.Override(g.Output("", x), 0, {kF16, {2}}); }),
      FailsWith(ErrorKind::kUnsupported,
                "tensor \":input0\" (layer 1) does not view its producer element for element"));
  EXPECT_THAT(
      refusal(Format::kTosa,
              [](GraphBuilder& g, TensorId x) {
                g.graph().tensors[x].variable = true;
                g.Output("", x);
              }),
      FailsWith(ErrorKind::kUnsupported,
                "tensor \"x\" is a variable or belongs to another block, so it has no value here"));
  EXPECT_THAT(
      refusal(Format::kTosa,
              [&](GraphBuilder& g, TensorId x) {
                g.Apply(NodeKind::kMultiply, "y",
                        {x, x, g.Constant("shift", {kI8, {1}}, Buffer{1})}, info);
              }),
      FailsWith(ErrorKind::kUnsupported, "multiply \"y\" has a shift that is not the constant 0"));
}

TEST(Evaluator, RunsOnlyTheFirstBlock) {
  GraphBuilder g(Format::kTosa);
  g.Output("", g.Apply(NodeKind::kIdentity, "y", {g.Input("x", {kI32, {1}})}, {kI32, {1}}));
  g.StartBlock({"body", "body"});
  g.AddNode({.op = "ABS"}, {g.Input("z", {kI32, {1}})}, {});
  Evaluator evaluator = Ok(Planned(g, {{1}}));
  const Ints input{9};
  EXPECT_THAT(IntsOf(RunOn(evaluator, {AsBytes(input)}).at(0)), ElementsAre(9));
}

TEST(Evaluator, RefusesResultsPastItsMemoryLimitBeforeAllocating) {
  const TensorInfo any(kF32, Shape::Unranked());
  EXPECT_THAT(OneDivision(Format::kArmnn, any, any, any, {{UINT32_MAX, 1}, {1, UINT32_MAX}}),
              FailsWith(ErrorKind::kUnsupported,
                        "the results need more memory than the limit of 2147483648 bytes"));
  GraphBuilder g(Format::kArmnn);
  const TensorId x = g.Input("x", any);
  for (int i = 0; i < 3; ++i) g.Output("", g.Division("", x, x, any));
  EXPECT_THAT(Planned(g, {{1 << 28}}),
              FailsWith(ErrorKind::kUnsupported,
                        "the results need more memory than the limit of 2147483648 bytes"));
}

TEST(Evaluator, ALongChainReusesItsBuffersButNotThoseOfOutputs) {
  GraphBuilder g(Format::kArmnn);
  const TensorInfo info(kI32, {1 << 18});
  TensorId last = g.Input("x", info);
  const TensorId minus_one = g.Constant("c", {kI32, {1}}, AsBytes(Ints{-1}));
  // At 1 MiB each, this many results would be past the limit.
  for (int i = 0; i < 2100; ++i) last = g.Division("", last, minus_one, info);
  EXPECT_TRUE(Planned(g, {{1 << 18}}));

  GraphBuilder h(Format::kArmnn);
  last = h.Input("x", {kI32, {1}});
  const TensorId two = h.Constant("c", {kI32, {1}}, AsBytes(Ints{2}));
  for (int i = 0; i < 6; ++i) {
    last = h.Division("", last, two, {kI32, {1}});
    if (i % 5 == 0) h.Output("", last);
  }
  Evaluator evaluator = Ok(Planned(h, {{1}}));
  const auto outputs = RunOn(evaluator, {AsBytes(Ints{640})});
  EXPECT_THAT(IntsOf(outputs[0]), ElementsAre(320));
  EXPECT_THAT(IntsOf(outputs[1]), ElementsAre(10));
}

TEST(Evaluator, NamesUndefinedElementsAndAllThatIsComputedFromThem) {
  GraphBuilder g(Format::kArmnn);
  const TensorId a = g.Input("a", {kI32, {3}});
  const TensorId first = g.Division("first", a, g.Input("b", {kI32, {3}}), {kI32, {3}});
  const TensorId c = g.Input("c", {kI32, {2, 1}});
  g.Output("first", first);
  g.Output("as dividend", g.Division("", first, c, {kI32, {2, 3}}));
  g.Output("as divisor", g.Division("", c, first, {kI32, {2, 3}}));
  Evaluator evaluator = Ok(Planned(g, {{3}, {3}, {2, 1}}));
  auto outputs = RunOn(
      evaluator, {AsBytes(Ints{1, 6, INT32_MIN}), AsBytes(Ints{0, 2, -1}), AsBytes(Ints{1, 0})});
  EXPECT_THAT(UndefinedOf(outputs[0]), ElementsAre(0, 2));
  EXPECT_THAT(UndefinedOf(outputs[1]), ElementsAre(0, 2, 3, 4, 5));
  EXPECT_THAT(UndefinedOf(outputs[2]), ElementsAre(0, 2, 3, 5));
  outputs = RunOn(evaluator, {AsBytes(Ints{1, 6, 3}), AsBytes(Ints{1, 2, 1}), AsBytes(Ints{1, 1})});
  for (const EvaluatedOutput& output : outputs) EXPECT_TRUE(output.undefined.empty());
}

TEST(Evaluator, TakesInputsAtAnyAlignment) {
  const TensorInfo info(kI64, {1});
  Evaluator evaluator = Ok(OneDivision(Format::kTosa, info, info, info, {{1}, {1}}));
  Buffer bytes(20);
  bytes[4] = 42;
  bytes[12] = 6;
  EXPECT_EQ(
      RunOn(evaluator, {Bytes(bytes).subspan(4, 8), Bytes(bytes).subspan(12, 8)})[0].array.data[0],
      7);
}

// Each operand holds its own indices, so a tile shows which elements it pairs.
template <typename T>
void ExpectTilesPairTheRightElements(const std::vector<uint32_t>& sizes, uint32_t repeats) {
  const auto operand = [&](size_t k) {
    return Shape(sizes.size(), [&](size_t axis) {
      return (repeats >> (2 * axis + k) & 1) != 0 ? 1 : sizes[axis];
    });
  };
  const std::array shapes{operand(0), operand(1)};
  const Shape result = *Broadcast(shapes[0], shapes[1]);
  std::array<std::vector<T>, 2> values;
  for (size_t k = 0; k < 2; ++k) {
    for (uint64_t i = 0; i < shapes[k].KnownElements(); ++i) values[k].push_back(static_cast<T>(i));
  }
  uint64_t next = 0;
  uint64_t wrong = 0;
  eval::Tiling(shapes[0], shapes[1], result)
      .ForEachTile(
          {AsBytes(values[0]).data(), AsBytes(values[1]).data()}, sizeof(T),
          [&](const void* a, const void* b, uint64_t first, size_t count) {
            EXPECT_EQ(first, next);
            for (size_t i = 0; i < count; ++i, ++next) {
              for (size_t k = 0; k < 2; ++k) {
                uint64_t expected = 0;
                for (uint64_t axis = sizes.size(), rest = next, stride = 1; axis-- > 0;
                     rest /= *result[axis], stride *= *shapes[k][axis]) {
                  expected += rest % *result[axis] % *shapes[k][axis] * stride;
                }
                wrong +=
                    static_cast<const T*>(k == 0 ? a : b)[i] != static_cast<T>(expected) ? 1 : 0;
              }
            }
          });
  EXPECT_EQ(next, result.KnownElements());
  EXPECT_EQ(wrong, 0U) << shapes[0].ToString() << " by " << shapes[1].ToString() << " of width "
                       << sizeof(T);
}

TEST(Tiling, PairsTheRightElementsForEveryPatternAroundEachTileSize) {
  const std::vector<uint32_t> all_sizes[] = {
      {4100},     {3, 2049},   {2, 1025},    {5, 1024},    {1500, 3}, {130, 33},
      {7, 5, 67}, {3, 300, 5}, {3, 2, 1030}, {3, 4, 5, 9}, {2, 0, 3}, {2, 3, 2, 3, 2}};
  for (const std::vector<uint32_t>& sizes : all_sizes) {
    for (uint32_t repeats = 0; repeats < 1U << 2 * sizes.size(); ++repeats) {
      ExpectTilesPairTheRightElements<uint8_t>(sizes, repeats);
      ExpectTilesPairTheRightElements<uint16_t>(sizes, repeats);
      ExpectTilesPairTheRightElements<uint32_t>(sizes, repeats);
      ExpectTilesPairTheRightElements<uint64_t>(sizes, repeats);
    }
  }
}

}  // namespace
}  // namespace tensorvet
