// Implementations that are the core with one quirk, and what the runner makes of each.
#include "conformance/runner/judge.h"

#include <algorithm>
#include <cmath>

#include "conformance/adapters/core.h"
#include "conformance/runner/runner.h"
#include "lib/testing.h"
#include "tensorvet/element.h"
#include "tensorvet/read.h"

namespace tensorvet {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class InProcess : public Implementation {
 public:
  explicit InProcess(kit::Adapter adapter) : adapter_(std::move(adapter)) {}

  Result<Claims> Describe() override {
    return Claims::From(*kit::Answer(adapter_, {"describe", {}}).description);
  }

  Response Call(Operation operation, const kit::Request& request) override {
    kit::Reply reply = kit::Answer(adapter_, {std::string(NameOf(operation)), request});
    if (reply.message == "SIGSEGV") return {Response::kCrashed, reply.message};
    if (reply.status == "refused") return {Response::kRefused, reply.message};
    if (reply.status == "unsupported") return {Response::kUnsupported};
    return {Response::kOk, "", "", std::move(reply)};
  }

 private:
  kit::Adapter adapter_;
};

kit::Adapter Core(const char* generation) { return CoreAdapter(Ok(FindGeneration(generation))); }

kit::Adapter ReadingWith(const char* generation, void (*quirk)(kit::Tensor&)) {
  kit::Adapter adapter = Core(generation);
  adapter.read = [read = adapter.read, quirk](const kit::Request& request) {
    kit::Graph graph = read(request);
    std::ranges::for_each(graph.tensors, quirk);
    return graph;
  };
  return adapter;
}

Report RunOn(const kit::Adapter& adapter, const char* filter, RunOptions options = {}) {
  options.selection.filters = {filter};
  options.selection.generated = 0;
  return Ok(RunSuite([&] { return std::make_unique<InProcess>(adapter); }, options)).report;
}

std::vector<std::string> Findings(const Report& report) {
  std::vector<std::string> lines;
  for (const Finding& finding : report.findings) {
    lines.push_back(fmt::format("{} {} {}: {}", NameOf(finding.outcome()), finding.demand,
                                finding.kind, finding.cause));
    EXPECT_NE(finding.source, "");
  }
  return lines;
}

TEST(Judge, NoticesWrongBindingIdsInAReaderThatShowsOnlyTheInterface) {
  for (const char* generation : {"20.08", "T7"}) {
    kit::Adapter adapter = Core(generation);
    adapter.claims[0].shows = "interface";
    EXPECT_THAT(Findings(RunOn(adapter, "*/read/binding.id/*/16-*")), IsEmpty());
    adapter.read = [read = adapter.read](const kit::Request& request) {
      kit::Graph graph = read(request);
      for (kit::Node& node : graph.nodes) node.binding ^= 64;
      return graph;
    };
    EXPECT_THAT(Findings(RunOn(adapter, "*/read/binding.id/*/16-*")),
                Contains(HasSubstr("binding")));
  }
}

TEST(Judge, NoticesAReaderThatLosesEachTensorsBlock) {
  const auto adapter = ReadingWith("1.0", [](kit::Tensor& tensor) { tensor.block = 0; });
  EXPECT_THAT(Findings(RunOn(adapter, "*/read/graph.blocks/*")),
              ElementsAre("failed correctness wrong: block is not kept"));
}

TEST(Judge, AKnownFailureHidesNoOtherDifference) {
  const auto adapter = ReadingWith("1.0", [](kit::Tensor& tensor) {
    tensor.name += "_renamed";
    if (tensor.data) tensor.data->front() ^= 1;
  });
  RunOptions options;
  options.known =
      Ok(KnownFailures::Parse(AsBytes(std::string("wrong \"name is not kept\" * # why"))));
  EXPECT_THAT(Findings(RunOn(adapter, "*/read/constant.data/*/f32-*", options)),
              ElementsAre("failed correctness wrong: data is not kept",
                          "known-failure correctness wrong: name is not kept"));
}

TEST(Judge, ADroppedPerAxisOffsetIsANoteUnlessTheRunIsStrict) {
  const auto adapter = ReadingWith("20.08", [](kit::Tensor& tensor) { tensor.offset = 0; });
  const Report report = RunOn(adapter, "*/read/quantization.per-axis/*");
  EXPECT_THAT(Findings(report), ElementsAre("note advice wrong: offset is not kept"));
  EXPECT_TRUE(report.Green());
  RunOptions strict;
  strict.strict = true;
  EXPECT_FALSE(RunOn(adapter, "*/read/quantization.per-axis/*", strict).Green());
  EXPECT_FALSE(RunOn(adapter, "*/read/quantization.per-tensor/*").Green());
}

TEST(Judge, OnlyATosaReaderMayAskForTheIdentifier) {
  for (const char* generation : {"1.0", "20.08"}) {
    kit::Adapter adapter = Core(generation);
    adapter.read = [read = adapter.read](const kit::Request& request) {
      const std::string_view identifier = AsText(request.file).substr(4, 4);
      if (identifier != "TOSA" && identifier != "ARMN") throw std::runtime_error("no identifier");
      return read(request);
    };
    const Report report = RunOn(adapter, "*/read/buffer.identifier/*");
    EXPECT_EQ(report.findings.size(), 1U);
    EXPECT_EQ(report.Green(), generation == std::string("1.0"));
  }
}

TEST(Judge, TakingWhatTosaCallsUnpredictableIsANoteButCrashingOnItFails) {
  kit::Adapter adapter = Core("1.0");
  adapter.prepare = nullptr;
  adapter.read = [](const kit::Request&) { return kit::Graph(); };
  EXPECT_THAT(Findings(RunOn(adapter, "*/shape.sizes/*/bad-*")),
              ElementsAre("note advice accepted: a file that breaks shape.sizes"));
  EXPECT_THAT(Findings(RunOn(adapter, "*/bad-sizes-clash")),
              ElementsAre("failed refusal accepted: a file that breaks division.broadcast"));
  adapter.read = [](const kit::Request&) -> kit::Graph { throw std::runtime_error("SIGSEGV"); };
  EXPECT_THAT(Findings(RunOn(adapter, "*/shape.sizes/*/bad-*")),
              ElementsAre("failed robustness crash: SIGSEGV on a file that breaks shape.sizes"));
}

TEST(Judge, APrepareThatAlwaysFailsIsNoPass) {
  kit::Adapter adapter = Core("20.08");
  adapter.read = [](const kit::Request&) { return kit::Graph(); };
  adapter.prepare = [](const kit::Request& request) {
    // One true refusal, so that some case is judged.
    if (request.file.size() < 100) throw std::runtime_error("SIGSEGV");
    throw std::runtime_error("no backend");
  };
  EXPECT_THAT(RunOn(adapter, "*/bad-*").incomplete, HasSubstr("could not be judged"));
  adapter.prepare = [](const kit::Request&) { throw std::runtime_error("SIGSEGV"); };
  EXPECT_THAT(Findings(RunOn(adapter, "*/shape.rank/*/bad-*")),
              Contains("failed robustness crash: SIGSEGV on a valid file"));
}

// Gives each result of a two-input case from `quotient`, which works in binary64.
kit::Adapter Dividing(const char* generation, double (*quotient)(double a, double b)) {
  kit::Adapter adapter = Core(generation);
  adapter.evaluate = [quotient](const kit::Request& request) {
    kit::Array result = request.inputs[0];
    const DataType type = FindType(result.type).value();
    const size_t width = PackedSize(type, 1);
    for (size_t i = 0; i < result.data.size() / width; ++i) {
      const double a = DecodeFloat(type, ElementAt(type, request.inputs[0].data, i));
      const double b = DecodeFloat(type, ElementAt(type, request.inputs[1].data, i));
      const uint64_t bits = EncodeFloat(type, quotient(a, b));
      std::memcpy(&result.data[i * width], &bits, width);
    }
    return std::vector{result};
  };
  return adapter;
}

TEST(Judge, ATosaEvaluatorMayKeepItsIntermediatesWide) {
  const auto in_f64 = [](double a, double b) { return a * (1 / b); };
  const auto in_f32 = [](double a, double b) -> double {
    return static_cast<float>(a) * (1 / static_cast<float>(b));
  };
  const auto correctly_rounded = [](double a, double b) { return a / b; };
  const auto slightly_off = [](double a, double b) { return a / b * 1.02; };
  for (const char* cases : {"*/division.float/*-edges", "*/division.float/*-random"}) {
    for (const auto quotient : {+in_f64, +in_f32, +correctly_rounded}) {
      EXPECT_THAT(Findings(RunOn(Dividing("1.1", quotient), cases)), IsEmpty());
    }
    EXPECT_EQ(RunOn(Dividing("1.1", slightly_off), cases).Total().passed, 0U);
  }
}

TEST(Judge, ArmnnsFloat16ClampIsANoteAndHidesNoOtherError) {
  const auto clamped = [](double a, double b) { return std::clamp(a / b, -65504.0, 65504.0); };
  EXPECT_THAT(Findings(RunOn(Dividing("23.08", clamped), "*/f16-edges")).back(),
              "note advice wrong: f16 results are off");
  const auto too_low = [](double a, double b) { return std::clamp(a / b, -60000.0, 60000.0); };
  EXPECT_FALSE(RunOn(Dividing("23.08", too_low), "*/division.float/f16-edges").Green());
}

}  // namespace
}  // namespace tensorvet
