// The four spellings of a shape agree, and so do the formats on what a division gives.
#include "conformance/cases/graphs.h"
#include "conformance/cases/oracle/oracle.h"
#include "conformance/cases/reductions.h"
#include "properties/testing.h"
#include "tensorvet/dims_state.h"
#include "tensorvet/evaluator.h"
#include "tensorvet/translate.h"

namespace tensorvet {
namespace {

enum class Spelt : uint8_t { kArmnn, kTosa, kTflite, kDimsState };

// Spells `shape` one way, and reads it back.
Result<Shape> Through(Spelt spelt, const Shape& shape) {
  if (spelt == Spelt::kDimsState) return acl::ToDimsState(shape).and_then(acl::FromDimsState);
  const Format format = kAllFormats[std::to_underlying(spelt)];
  TV_LET(graph, Graph::Make(PassThroughGraph(format, {DataType::kI32, shape})));
  TV_LET(file, Write(graph, NewestOf(format)));
  return Loaded(file).InfoOf(0).shape();
}

// The word that must name a refusal, or null where the spelling holds the shape.
const char* ObstacleOf(Spelt spelt, const Shape& shape) {
  if (spelt == Spelt::kTosa) return shape.KnownElements() == 0 ? "shape.sizes" : nullptr;
  // It takes another tensor with a rank to tell an unranked one from a scalar.
  if (spelt == Spelt::kTflite) return shape.ranked() ? nullptr : "no tensor has a rank";
  if (spelt == Spelt::kDimsState && !shape.ranked()) return "unranked";
  return shape.rank() > (spelt == Spelt::kArmnn ? 5U : 6U) ? "rank" : nullptr;
}

RC_GTEST_PROP(ShapeSpellings, EveryPathKeepsTheShapeOrIsRefusedByName, ()) {
  const Shape original =
      *gen::Shapes(**gen::Among({&NewestOf(Format::kArmnn), &NewestOf(Format::kTosa)}));
  // The Compute Library holds a scalar as [1].
  RC_PRE(!original.is_scalar());
  std::array path{Spelt::kArmnn, Spelt::kTosa, Spelt::kTflite, Spelt::kDimsState};
  do {
    Shape shape = original;
    for (const Spelt spelt : path) {
      const Result<Shape> next = Through(spelt, shape);
      if (const char* obstacle = ObstacleOf(spelt, original)) {
        RC_ASSERT(!next && next.error().message.find(obstacle) != std::string::npos);
      } else {
        shape = Ok(next);
        RC_ASSERT(shape == original);
      }
    }
  } while (std::ranges::next_permutation(path).found);
}

TEST(ShapeSpellings, ScalarOneElementAndUnrankedNeverMerge) {
  for (const Shape& shape : {Shape::Scalar(), Shape{1}, Shape::Unranked()}) {
    for (const Generation* source : Writable()) {
      const Graph graph =
          Ok(Graph::Make(PassThroughGraph(source->format, {DataType::kI32, shape})));
      for (const Generation* target : Writable()) {
        // An Output layer has a name of its own. In TFLite that takes a signature, which came in
        // T4.
        if (source->format == Format::kArmnn && target->format == Format::kTflite &&
            target->name < "T4")
          continue;
        const auto file = Translate(graph, *target).and_then([&](const Graph& moved) {
          return Write(moved, *target);
        });
        const bool holds =
            shape == Shape{1} ||
            (shape.ranked() ? target->Has(Feature::kScalar)
                            : target->Has(Feature::kUnranked) && target->format != Format::kTflite);
        ASSERT_EQ(file.has_value(), holds) << shape.ToString() << " to " << target->name;
        if (!file) continue;
        EXPECT_EQ(Loaded(*file).InfoOf(0).shape(), shape);
      }
    }
  }
}

RC_GTEST_PROP(Formats, AGraphComesBackFromAnotherFormatUnchangedOrIsRefused, ()) {
  const Generation& source = **gen::Among(Writable());
  const Generation& target =
      **rc::gen::suchThat(gen::Among(Writable()),
                          [&](const Generation* other) { return other->format != source.format; });
  const StatedGraph graph = *gen::Graphs(source);
  const Result<Graph> there = Translate(Ok(Graph::Make(graph)), target);
  RC_TAG(there.has_value());
  if (there) {
    RC_ASSERT(Meaning(Ok(Translate(Loaded(Ok(Write(*there, target))), source)).stated()) ==
              Meaning(graph));
  } else {
    RC_ASSERT(there.error().message.find("cannot hold all of this graph:\n  ") !=
              std::string::npos);
  }
}

using Values = std::vector<std::vector<std::optional<uint64_t>>>;

Values Evaluated(const Graph& graph, const std::vector<Buffer>& inputs) {
  const StatedGraph& stated = graph.stated();
  std::vector<Shape> shapes;
  for (const NodeId id : stated.Bound(NodeKind::kInput))
    shapes.push_back(graph.InfoOf(stated.OutputsOf(stated.nodes[id])[0].tensor).shape());
  Evaluator evaluator = Ok(Evaluator::Plan(graph, shapes));
  Values all;
  for (const EvaluatedOutput& output :
       Ok(evaluator.Run(std::vector<Bytes>(inputs.begin(), inputs.end())))) {
    auto& values = all.emplace_back();
    for (size_t i = 0; i < output.array.shape.KnownElements(); ++i)
      values.emplace_back(ElementAt(output.array.type, output.array.data, i));
    for (const uint64_t index : output.undefined) values[index].reset();
  }
  return all;
}

Values Expected(const Sample& sample) {
  Values expected;
  for (const oracle::Array& array : oracle::Evaluate(sample.graph, sample.inputs)) {
    std::ranges::transform(array.elements, std::back_inserter(expected.emplace_back()),
                           &oracle::Element::bits);
  }
  return expected;
}

RC_GTEST_PROP(Evaluation, IsTheOraclesAndTheSameAfterARoundTrip, ()) {
  const Generation& generation = **gen::Among(Writable());
  const Sample sample = *gen::EvaluableSamples(generation);
  const Values expected = Expected(sample);
  RC_ASSERT(Evaluated(Ok(Graph::Make(sample.graph)), sample.inputs) == expected);
  RC_ASSERT(Evaluated(Loaded(Written(sample.graph, generation)), sample.inputs) == expected);
}

RC_GTEST_PROP(Reductions, AreSmallerAndStillEvaluateToWhatTheOracleGives, ()) {
  const Generation& generation = **gen::Among(Frozen());
  const Sample sample = *gen::EvaluableSamples(generation);
  for (const Sample& reduced : Reductions(sample, true)) {
    RC_ASSERT(reduced.graph.nodes.size() <= sample.graph.nodes.size());
    RC_ASSERT(Evaluated(Loaded(Share(Pack(reduced)), &generation), reduced.inputs) ==
              Expected(reduced));
  }
}

RC_GTEST_PROP(Reductions, AreWhatTheirFilesSay, ()) {
  const Generation& generation = **gen::Among(Frozen());
  for (const Sample& reduced : Reductions(*gen::ValidSamples(generation), false))
    RC_ASSERT(Meaning(Loaded(Share(Pack(reduced)), &generation).stated()) ==
              Meaning(reduced.graph));
}

RC_GTEST_PROP(Evaluation, OfIntegersIsTheSameInEveryFormat, ()) {
  const Sample sample =
      *rc::gen::suchThat(gen::EvaluableSamples(*Ok(FindGeneration("1.0"))), [](const Sample& each) {
        return std::ranges::all_of(each.graph.tensors, [](const Tensor& tensor) {
          return tensor.type == DataType::kI32 && tensor.shape->rank() <= 5;
        });
      });
  const Graph tosa = Ok(Graph::Make(sample.graph));
  for (const Format format : {Format::kArmnn, Format::kTflite}) {
    const Generation& other = **gen::Among(Writable(format));
    RC_ASSERT(Evaluated(Loaded(Ok(Write(Ok(Translate(tosa, other)), other))), sample.inputs) ==
              Evaluated(tosa, sample.inputs));
  }
}

}  // namespace
}  // namespace tensorvet
