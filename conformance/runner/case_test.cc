#include "conformance/cases/case.h"

#include <set>

#include "conformance/runner/case_names.h"
#include "conformance/runner/judge.h"
#include "lib/testing.h"

namespace tensorvet {
namespace {

FormatClaim ClaimOf(const char* generation) {
  const Generation* newest = Ok(FindGeneration(generation));
  return Ok(Claims::From({"", {{std::string(NameOf(newest->format)), generation}}, {"read"}}))
      .formats[0];
}

TEST(Cases, HaveDistinctNamesAndSendDistinctRequests) {
  for (const char* generation : {"20.08", "24.11", "1.1", "T7"}) {
    const FormatClaim claim = ClaimOf(generation);
    std::set<std::string> names;
    std::set<kit::Blob> requests;
    for (const Case& test : EnumeratedCases(claim.newest->format)) {
      EXPECT_TRUE(names.insert(test.name).second) << test.name;
      EXPECT_EQ(test.name.find_first_not_of(
                    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"),
                std::string::npos)
          << test.name;
      const std::optional<Sample> sample = SampleFor(test, claim);
      if (!sample) continue;
      kit::Request request = RequestFor(test.operation, *sample);
      request.generation.clear();
      EXPECT_TRUE(requests.insert(kit::Encode(NameOf(test.operation), request)).second)
          << test.name;
    }
    EXPECT_GT(requests.size(), 1000U);
  }
}

TEST(Cases, EveryRuleHasSomeToAcceptAndEveryRuleThatAFileCanBreakHasSomeToRefuse) {
  std::set<std::pair<Rule, bool>> seen;
  for (const Format format : kAllFormats) {
    for (const Case& test : EnumeratedCases(format)) {
      EXPECT_NE(SourceOf(test.rule, format), "") << test.name;
      seen.emplace(test.rule, test.generation && test.sample(*test.generation).fault);
    }
  }
  for (const RuleFacts& rule : AllRules()) {
    // It is a gate that the user sets, which no file breaks by itself.
    if (rule.rule == Rule::kOperatorProfile) continue;
    EXPECT_TRUE(seen.contains({rule.rule, false})) << rule.id;
    EXPECT_EQ(seen.contains({rule.rule, true}),
              rule.level == Level::kRequired && !rule.remedy.empty())
        << rule.id;
  }
}

// States TOSA's demands again, apart from the code that keeps the cases to them.
void ExpectLegalTosa(const Sample& sample, const std::string& name) {
  const StatedGraph& graph = sample.graph;
  std::set<TensorId> written;
  for (const Node& node : graph.nodes) {
    for (const Operand& input : graph.InputsOf(node)) {
      const Tensor& tensor = graph.tensors[input.tensor];
      EXPECT_TRUE(tensor.data || written.contains(input.tensor)) << name;
      EXPECT_TRUE(tensor.type != DataType::kShape || node.kind == NodeKind::kOpaque) << name;
    }
    for (const Operand& output : graph.OutputsOf(node)) {
      const Tensor& tensor = graph.tensors[output.tensor];
      EXPECT_FALSE(node.kind == NodeKind::kInput && tensor.type == DataType::kShape) << name;
      EXPECT_FALSE(tensor.variable && tensor.type == DataType::kI32) << name;
      written.insert(output.tensor);
    }
  }
}

TEST(Cases, AskATosaReaderForNothingThatTheSpecificationForbids) {
  const FormatClaim claim = ClaimOf("1.0");
  std::vector<Case> cases = EnumeratedCases(Format::kTosa);
  for (uint64_t index = 0; index < 1000; ++index) cases.push_back(GeneratedCase(claim, 3, index));
  for (const Case& test : cases) {
    if (const std::optional<Sample> sample = SampleFor(test, claim))
      ExpectLegalTosa(*sample, test.name);
  }
}

TEST(Cases, AGeneratedOneComesBackFromItsName) {
  const Case first = GeneratedCase(ClaimOf("20.08"), 7, 12);
  const GeneratedName name = ParseGeneratedName(first.name).value();
  const Case again = GeneratedCase(ClaimOf("20.08"), name.seed, name.index);
  EXPECT_EQ(Pack(first.sample(*first.generation)), Pack(again.sample(*again.generation)));
  EXPECT_NE(Pack(first.sample(*first.generation)),
            Pack(GeneratedCase(ClaimOf("20.08"), 8, 12).sample(*first.generation)));
}

}  // namespace
}  // namespace tensorvet
