// Round trips, legacy buffers and injected faults, for every format.
#include <map>
#include <set>

#include "conformance/cases/armnn/file.h"
#include "conformance/cases/faults.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/sampling.h"
#include "conformance/cases/tosa/file.h"
#include "properties/testing.h"
#include "tensorvet/operators.h"
#include "tensorvet/translate.h"

namespace tensorvet {
namespace {

RC_GTEST_PROP(Codec, DecodingAnEncodingGivesTheSameGraph, ()) {
  const Generation& generation = **gen::Among(Writable());
  const StatedGraph graph = *gen::Graphs(generation);
  const Reading reading = Ok(Read(Written(graph, generation)));
  RC_ASSERT(Meaning(reading.stated()) == Meaning(graph));
  RC_ASSERT(reading.violations().empty());
  RC_ASSERT(reading.generation().order <= generation.order);
}

RC_GTEST_PROP(Codec, EncodingIsDeterministicAndAFixedPoint, ()) {
  const Generation& generation = **gen::Among(Writable());
  const StatedGraph graph = *gen::Graphs(generation);
  const SharedBytes first = Written(graph, generation);
  RC_ASSERT(Copy(Written(graph, generation).view) == Copy(first.view));
  const SharedBytes second = Ok(Write(Loaded(first), generation));
  RC_ASSERT(Copy(Ok(Write(Loaded(second), generation)).view) == Copy(second.view));
}

RC_GTEST_PROP(Codec, AnyOtherGenerationKeepsTheGraphOrRefusesByName, ()) {
  const Generation& source = **gen::Among(Writable());
  const Generation& target = **gen::Among(Writable(source.format));
  const StatedGraph graph = *gen::Graphs(source);
  const Result<SharedBytes> file = Write(Ok(Graph::Make(graph)), target);
  if (file) {
    RC_ASSERT(Meaning(Loaded(*file).stated()) == Meaning(graph));
  } else {
    RC_ASSERT(file.error().message.find(Losses(graph, target).at(0)) != std::string::npos);
  }
}

RC_GTEST_PROP(Legacy, ABufferFromAFrozenSchemaReadsWithTheDocumentedDefaults, ()) {
  const Generation& generation = **gen::Among(Frozen());
  const Sample sample = *gen::ValidSamples(generation);
  RC_ASSERT(Meaning(Loaded(Share(Pack(sample)), &generation).stated()) == Meaning(sample.graph));
}

RC_GTEST_PROP(Legacy, WithoutAHintTheRightReadingIsNeverDropped, ()) {
  const Generation& generation = **gen::Among(Frozen());
  const Sample sample = *gen::ValidSamples(generation);
  const std::vector<Reading> readings = Ok(ReadAll(Share(Pack(sample))));
  RC_ASSERT(std::ranges::any_of(readings, [&](const Reading& reading) {
    return Meaning(reading.stated()) == Meaning(sample.graph);
  }));
}

RC_GTEST_PROP(Legacy, TheOldestReaderOfAnArmnnFileCanExpressItsGraph, ()) {
  const Sample sample = *gen::ValidSamples(**gen::Among(FrozenGenerations(Format::kArmnn)));
  const Reading reading = Ok(Read(Share(Pack(sample))));
  RC_ASSERT(Losses(sample.graph, reading.oldest_reader()).empty());
}

// The cases decide for themselves what a generation can hold. This is the core's second opinion.
RC_GTEST_PROP(Losses, AreFoundExactlyWhereTheCasesSayThatAGenerationCannotHoldAGraph, ()) {
  const Generation& source = **gen::Among(Frozen());
  const Generation& target = **gen::Among(FrozenGenerations(source.format));
  const StatedGraph graph = Respell(*gen::Graphs(source), target);
  RC_PRE(IsLegal(graph, target));
  RC_ASSERT(Losses(graph, target).empty() == IsValidIn(graph, target));
}

RC_GTEST_PROP(OldReader, SeesTheArmnnFieldsThatItKnowsInANewBuffer, ()) {
  const Generation& newest = NewestOf(Format::kArmnn);
  const StatedGraph graph = *gen::Graphs(newest);
  const SharedBytes file = Written(graph, newest);
  std::vector<frozen::ArmnnInfo> expected;
  const frozen::ArmnnFile lowered = frozen::Lower({&newest, graph}, frozen::ArmnnSchemas().back());
  for (const frozen::ArmnnLayer& layer : *lowered.layers) {
    for (const frozen::ArmnnOutput& output : *layer.outputs)
      expected.emplace_back(*output.info).constant |= layer.constant.has_value();
  }
  for (const frozen::ArmnnSchema& schema : frozen::ArmnnSchemas()) {
    const std::vector<frozen::ArmnnInfo> seen = schema.peek(file.view).value();
    RC_ASSERT(seen.size() == expected.size());
    const auto has = [&](Feature feature) { return schema.generation->Has(feature); };
    for (size_t i = 0; i < seen.size(); ++i) {
      const frozen::ArmnnInfo& all = expected[i];
      RC_ASSERT(std::tie(seen[i].dimensions, seen[i].type, seen[i].scale, seen[i].offset) ==
                std::tie(all.dimensions, all.type, all.scale, all.offset));
      RC_ASSERT(!has(Feature::kPerAxis) ||
                (seen[i].scales == all.scales && seen[i].axis == all.axis));
      RC_ASSERT(!has(Feature::kScalar) || seen[i].dimensionality == all.dimensionality);
      RC_ASSERT(!has(Feature::kUnknownSize) || seen[i].mask == all.mask);
      RC_ASSERT(!has(Feature::kConstantFlag) || seen[i].constant == all.constant);
    }
  }
}

RC_GTEST_PROP(OldReader, SeesTheTosaFieldsThatItKnowsInANewBufferOfItsFamily, ()) {
  const Generation& generation = **gen::Among(Writable(Format::kTosa));
  const TensorInfo info = *gen::Infos(generation);
  RC_PRE(info.type() != DataType::kShape);
  const StatedGraph graph = PassThroughGraph(Format::kTosa, info);
  const SharedBytes file = Written(graph, generation);
  for (const frozen::TosaSchema& schema : frozen::TosaSchemas()) {
    if (schema.generation->family != generation.family) continue;
    const frozen::TosaTensor seen = schema.peek(file.view).value().at(0);
    const frozen::TosaTensor expected = frozen::Lower({&generation, graph}, schema)["x"];
    RC_ASSERT(seen.name == expected.name && seen.shape == expected.shape);
    RC_ASSERT(!schema.generation->Has(info.type()) || seen.type == expected.type);
    RC_ASSERT(seen.unranked == (expected.unranked && schema.generation->Has(Feature::kUnranked)));
  }
}

// The required rules that the reader says `sample` breaks.
std::set<std::string_view> BrokenRules(const Sample& sample) {
  Result<Reading> reading = Read(Share(Pack(sample)), sample.generation);
  if (reading) CheckOperators(*reading);
  if (!reading && reading.error().kind == ErrorKind::kMalformed)
    return {NameOf(Rule::kBufferSound)};
  if (!reading)
    return {reading.error().message.ends_with("[version.stamp]") ? NameOf(Rule::kVersionStamp)
                                                                 : "no rule"};
  std::set<std::string_view> rules;
  for (const Violation& violation : reading->violations()) {
    if (violation.required()) rules.insert(NameOf(violation.rule));
  }
  return rules;
}

RC_GTEST_PROP(Faults, OneAmongBystandersIsRejectedUnderExactlyItsRule, ()) {
  const Sample sample = *gen::FaultySamples(**gen::Among(Frozen()));
  RC_LOG() << sample.fault->name;
  RC_ASSERT(BrokenRules(sample) == std::set{NameOf(sample.fault->rule)});
}

TEST(Faults, EachIsRejectedUnderExactlyItsRuleInEveryGenerationAndItsVictimIsValid) {
  for (const Fault& fault : AllFaults()) {
    int generations = 0;
    for (const Generation* generation : Frozen()) {
      if (!fault.AppliesTo(*generation)) continue;
      ++generations;
      Sample sample = FaultySample(fault, *generation);
      EXPECT_EQ(BrokenRules(sample), std::set{NameOf(fault.rule)})
          << fault.name << " in " << generation->name;
      sample.fault = nullptr;
      EXPECT_TRUE(BrokenRules(sample).empty()) << fault.name;
    }
    EXPECT_GT(generations, 0) << fault.name;
  }
}

TEST(Spellings, BreakOnlyTheRecommendedRuleThatTheyAreAbout) {
  const std::set<std::string_view> unusual{"no-identifier", "no-layer-type", "surplus-data",
                                           "misaligned-data"};
  for (const Generation* generation : Frozen()) {
    for (const Spelling* spelling : SpellingsOf(*generation)) {
      const StatedGraph graph =
          ConstantGraph(generation->format, {DataType::kI32, {3}}, Buffer(12));
      const Reading reading = Ok(Read(Share(Pack({generation, graph, {spelling}})), generation));
      std::set<Rule> rules;
      for (const Violation& violation : reading.violations()) rules.insert(violation.rule);
      EXPECT_EQ(rules,
                unusual.contains(spelling->name) ? std::set{spelling->rule} : std::set<Rule>())
          << spelling->name << " in " << generation->name;
    }
  }
}

void Classify(const Tensor& tensor, std::set<std::string>& seen) {
  const Shape& shape = *tensor.shape;
  const auto unknowns = static_cast<size_t>(std::ranges::count(shape.dims(), kUnknown));
  const std::pair<const char*, bool> classes[] = {
      {"scalar", shape.is_scalar()},
      {"unranked", !shape.ranked()},
      {"all-unknown", shape.rank() > 1 && unknowns == shape.rank()},
      {"partly-unknown", unknowns > 0 && unknowns < shape.rank()},
      {"empty", shape.KnownElements() == 0},
      {"per-axis", tensor.quantization.axis().has_value()},
      {"per-axis-offset", tensor.quantization.axis() && tensor.quantization.offset() != 0},
      {"offsets-that-differ", !tensor.quantization.offsets().empty()},
      {"subnormal-scale", std::fpclassify(tensor.quantization.scales()[0]) == FP_SUBNORMAL},
      {"negative-offset", tensor.quantization.offset() < 0},
      {"constant-data", tensor.constant && tensor.data},
      {"flag-only", tensor.constant && !tensor.data},
      {"override", tensor.role == TensorRole::kOverride},
      {"second-slot", tensor.slot == 1},
      {"variable", tensor.variable},
      {"second-block", tensor.block == 1}};
  for (const auto& [name, holds] : classes) {
    if (holds) seen.insert(name);
  }
  seen.insert({fmt::format("rank{}", shape.rank()), std::string(NameOf(*tensor.type))});
}

TEST(Generators, ReallyGenerateEachClassOfValue) {
  const std::map<Format, std::vector<std::string>> wanted{
      {Format::kArmnn,
       {"scalar", "unranked", "all-unknown", "partly-unknown", "empty", "rank1", "rank5",
        "per-axis", "per-axis-offset", "subnormal-scale", "negative-offset", "constant-data",
        "flag-only", "override", "second-slot", "division", "opaque"}},
      {Format::kTosa,
       {"scalar", "unranked", "all-unknown", "partly-unknown", "rank7", "constant-data", "variable",
        "second-block", "division", "reciprocal", "multiply"}},
      {Format::kTflite,
       {"scalar", "unranked", "all-unknown", "partly-unknown", "empty", "per-axis",
        "offsets-that-differ", "constant-data", "variable", "second-block", "division"}}};
  for (auto [format, classes] : wanted) {
    const Generation& generation = NewestOf(format);
    for (const DataType type : TypesOf(generation)) classes.emplace_back(NameOf(type));
    std::set<std::string> seen;
    for (uint64_t index = 0; index < 1000; ++index) {
      const Sample sample = SampleOf({&generation, Purpose::kValid, 1, index});
      for (const Tensor& tensor : sample.graph.tensors) Classify(tensor, seen);
      for (const Node& node : sample.graph.nodes) seen.emplace(NameOf(node.kind));
      for (const Spelling* spelling : SpellingsOf(generation)) {
        if (index == 0) classes.emplace_back(spelling->name);
        if (sample.style.Has(*spelling)) seen.emplace(spelling->name);
      }
    }
    EXPECT_THAT(seen, testing::IsSupersetOf(classes));
  }
}

}  // namespace
}  // namespace tensorvet
