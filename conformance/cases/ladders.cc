#include "conformance/cases/ladders.h"

#include <map>

#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/subjects.h"

namespace tensorvet {
namespace {

using enum DataType;
using enum Rule;

constexpr uint32_t kTop = 1 << 16;
const TensorInfo kPair{kI32, {2}};

Sample Finished(GraphBuilder& g, const Generation& generation) {
  return {&generation, WithOperatorsBeforeOutputs(g.Finish(), generation)};
}

// Each quotient divides the two tensors before it, so that none has many uses.
Sample Chain(const Generation& generation, uint32_t count) {
  GraphBuilder g(generation.format);
  TensorId before = g.Input("a", kPair);
  TensorId last = g.Input("b", kPair);
  for (uint32_t i = 0; i < count; ++i) {
    before = std::exchange(last, g.Division(fmt::format("d{}", i), last, before, kPair));
  }
  g.Output("out", last);
  return Finished(g, generation);
}

Sample Inputs(const Generation& generation, uint32_t count) {
  GraphBuilder g(generation.format);
  const TensorId first = g.Input("i0", kPair);
  for (uint32_t i = 1; i + 1 < count; ++i) g.Input(fmt::format("i{}", i), {kI32, {i}});
  g.Output("out", g.Division("x", g.Input("last", kPair), first, kPair));
  return Finished(g, generation);
}

// All the quotients are of one input, which so has twice `count` uses.
Sample Outputs(const Generation& generation, uint32_t count) {
  GraphBuilder g(generation.format);
  const TensorId a = g.Input("a", kPair);
  for (uint32_t i = 0; i < count; ++i) {
    g.Output(fmt::format("o{}", i), g.Division(fmt::format("d{}", i), a, a, kPair));
  }
  return Finished(g, generation);
}

// The lightest graph with that many of both.
Sample InputsAsOutputs(const Generation& generation, uint32_t count) {
  GraphBuilder g(generation.format);
  for (uint32_t i = 0; i < count; ++i) g.Input(fmt::format("i{}", i), {kI32, {i + 1}});
  for (uint32_t i = 0; i < count; ++i) g.Output("", count - 1 - i);
  return {&generation, g.Finish()};
}

Sample Uses(const Generation& generation, uint32_t count) {
  GraphBuilder g(generation.format);
  const TensorId shared = g.Constant("shared", kPair, SomeValues(kI32, 2, 0));
  TensorId last = g.Input("a", kPair);
  for (uint32_t i = 0; i < count; ++i)
    last = g.Division(fmt::format("d{}", i), last, shared, kPair);
  g.Output("out", last);
  return Finished(g, generation);
}

Sample Constants(const Generation& generation, uint32_t count) {
  GraphBuilder g(generation.format);
  TensorId last = g.Input("a", kPair);
  for (uint32_t i = 0; i < count; ++i) {
    const TensorId divisor = g.Constant(fmt::format("c{}", i), kPair, SomeValues(kI32, 2, i));
    last = g.Division(fmt::format("d{}", i), last, divisor, kPair);
  }
  g.Output("out", last);
  return Finished(g, generation);
}

Sample LongName(const Generation& generation, uint32_t count) {
  std::string name;
  while (name.size() < count) name += fmt::format("{}/", name.size());
  name.resize(count);
  return {&generation, DivisionGraph(generation, kPair, kPair, kPair, name)};
}

Sample Scales(const Generation& generation, uint32_t count) {
  std::vector<float> scales;
  scales.reserve(count);
  for (uint32_t i = 0; i < count; ++i) scales.push_back(1 / static_cast<float>(i + 3));
  GraphBuilder g(generation.format);
  const DataType type = generation.Has(kQSymmS8) ? kQSymmS8 : kI8;
  g.Output("out", g.Input("x", QuantizedInfo(type, {2, count}, Quantization::PerAxis(scales, 1))));
  return Finished(g, generation);
}

// A type of each width that the format's constants have.
std::vector<DataType> OneTypeOfEachWidth(Format format) {
  std::map<int, DataType> by_width;
  for (const DataType type : TypesOf(NewestOf(format))) {
    if (type != kBool && type != kShape) by_width.emplace(FactsOf(type).bits, type);
  }
  std::vector<DataType> types;
  types.reserve(by_width.size());
  for (const auto& [bits, type] : by_width) types.push_back(type);
  return types;
}

Ladder ConstantOf(DataType type) {
  const auto sample = [type](const Generation& generation, uint32_t count) {
    GraphBuilder g(generation.format);
    g.Output("out", g.Constant("x", PlainInfo(type, {count}), SomeValues(type, count, count + 1)));
    return Finished(g, generation);
  };
  Ladder ladder{kConstantData, fmt::format("elements-of-{}", NameOf(type)), sample, Ladder::kFull};
  if (type == kF32) ladder.higher_counts = {(1 << 20) + 1};
  return ladder;
}

Ladder QuotientsOf(DataType type, bool broadcasts) {
  const auto sample = [=](const Generation& generation, uint32_t count) {
    const TensorInfo whole = DivisibleInfo(type, {broadcasts ? 2U : 1U, count});
    const TensorInfo row = DivisibleInfo(type, {1, count});
    return WithPlainInputs(generation, DivisionGraph(generation, whole, row, whole));
  };
  Ladder ladder{ArithmeticRuleOf(type),
                fmt::format("quotients-of-{}", NameOf(type)),
                sample,
                Ladder::kFull,
                {Operation::kEvaluate}};
  if (broadcasts) {
    ladder.rule = kDivisionBroadcast;
    ladder.what = "columns";
  } else {
    ladder.higher_counts = {(1 << 18) + 67};
  }
  return ladder;
}

std::vector<Ladder> LaddersOf(Format format) {
  using enum Operation;
  std::vector<Ladder> ladders{
      {kGraphConnection, "layers-deep", Chain, Ladder::kCostly, {kWrite, kRead, kRoundTrip}},
      {kGraphConnection, "uses-in-a-chain", Uses},
      {kBindingId, "inputs", Inputs, Ladder::kLow},
      {kBindingId, "outputs", Outputs, Ladder::kLow},
      {kBindingId, "inputs-as-outputs", InputsAsOutputs},
      {kConstantData, "constants", Constants, Ladder::kLow},
      {kGraphNames, "bytes-of-a-name", LongName, Ladder::kFull}};
  const Generation& newest = NewestOf(format);
  if (newest.Has(Feature::kPerAxis)) {
    ladders.push_back({kQuantizationPerAxis, "scales", Scales, Ladder::kFull});
  }
  for (const DataType type : OneTypeOfEachWidth(format)) ladders.push_back(ConstantOf(type));
  for (const DataType type : DivisibleTypesOf(newest)) ladders.push_back(QuotientsOf(type, false));
  ladders.push_back(QuotientsOf(CasesOf(format).facts().plain_divisible_type, true));
  CasesOf(format).AddLadders(ladders);
  return ladders;
}

std::vector<uint32_t> CountsOf(const Ladder& ladder, Operation operation) {
  std::vector<uint32_t> counts{16, 17, 256, 257};
  if (ladder.height == Ladder::kFull) counts.insert(counts.end(), {kTop, kTop + 1});
  if (ladder.height == Ladder::kCostly && operation == ladder.operations[0])
    counts.push_back(kTop + 1);
  counts.insert(counts.end(), ladder.higher_counts.begin(), ladder.higher_counts.end());
  return counts;
}

Case Rung(const Ladder& ladder, Format format, Operation operation, uint32_t count) {
  const std::string_view own = operation == Operation::kRead ? "own/" : "";
  return {.name = fmt::format("{}/{}/{}/{}{}-{}", NameOf(format), NameOf(operation),
                              NameOf(ladder.rule), own, count, ladder.what),
          .rule = ladder.rule,
          .format = format,
          .operation = operation,
          .generation = nullptr,
          .sample = [make = ladder.sample,
                     count](const Generation& generation) { return make(generation, count); },
          .is_large = count >= kTop};
}

}  // namespace

std::vector<Case> LadderCases(Format format) {
  std::multimap<uint32_t, Case> by_count;
  for (const Ladder& ladder : LaddersOf(format)) {
    for (const Operation operation : ladder.operations) {
      for (const uint32_t count : CountsOf(ladder, operation)) {
        by_count.emplace(count, Rung(ladder, format, operation, count));
      }
    }
  }
  std::vector<Case> cases;
  cases.reserve(by_count.size());
  for (auto& [count, test] : by_count) cases.push_back(std::move(test));
  return cases;
}

}  // namespace tensorvet
