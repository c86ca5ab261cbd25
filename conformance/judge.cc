#include "conformance/judge.h"

#include <algorithm>

#include "conformance/description.h"
#include "conformance/judge_values.h"
#include "properties/faults.h"
#include "tensorvet/read.h"

namespace tensorvet {
namespace {

Judgement Failed(Failure failure) { return {Judgement::kFailed, std::move(failure)}; }
Judgement PassedUnless(std::optional<Failure> failure) {
  return failure ? Failed(std::move(*failure)) : Judgement();
}

Failure Garbled(const std::string& what) {
  return {FailureKind::kGarbled, "the reply lacks a sound result", what};
}

// For any response but kOk.
Judgement Unsuccessful(const Response& response, std::string_view occasion) {
  if (response.status == Response::kUnsupported) return {Judgement::kSkipped};
  if (response.status == Response::kAborted)
    return {Judgement::kAborted, std::nullopt, response.message};
  return Failed(FailureOf(response, occasion));
}

// A recommended rule counts only in its own cases, and not where the graph itself breaks it.
bool IsUnderTest(Rule recommended, const Case& test, const Sample& sample) {
  return recommended == test.rule && !test.draw &&
         std::ranges::count(Check(sample.graph), recommended, &Violation::rule) == 0;
}
std::optional<Failure> JudgeSavedFile(const Case& test, const Sample& sample, const Buffer& file) {
  const Result<Reading> reading = Read(Share(file), sample.generation);
  if (!reading)
    return Failure{FailureKind::kWrong, "saves a file that cannot be read",
                   reading.error().message};
  for (const Violation& violation : reading->violations()) {
    if (!violation.required() && !IsUnderTest(violation.rule, test, sample)) continue;
    return Failure{FailureKind::kWrong,
                   fmt::format("saves a file that breaks {}", NameOf(violation.rule)),
                   violation.ToString()};
  }
  if (reading->stated().format != sample.graph.format)
    return Failure{FailureKind::kWrong, "saves another format", "the file is in the other format"};
  return CompareGraphs(sample.graph, reading->stated());
}

}  // namespace

kit::Request RequestFor(Operation operation, const Sample& sample) {
  const StatedGraph& graph = sample.graph;
  kit::Request request;
  request.format = NameOf(graph.format);
  request.generation = sample.generation->name;
  if (operation == Operation::kWrite) {
    request.graph = Describe(graph);
  } else {
    request.file = Pack(sample);
  }
  for (const NodeId id :
       operation == Operation::kEvaluate ? graph.Bound(NodeKind::kInput) : std::vector<NodeId>()) {
    const Tensor& tensor = graph.tensors[graph.OutputsOf(graph.nodes[id])[0].tensor];
    request.inputs.push_back({std::string(NameOf(*tensor.type)), SizesOf(*tensor.shape),
                              sample.inputs[request.inputs.size()]});
  }
  return request;
}

std::optional<Failure> JudgeReading(const StatedGraph& expected, const kit::Reply& reply) {
  if (!reply.graph) return Garbled("the reply has no graph");
  const Result<StatedGraph> actual = FromDescription(expected.format, *reply.graph);
  return actual ? CompareGraphs(expected, *actual) : Garbled(actual.error().message);
}

Judgement Judge::Run(const Case& test, const Sample& sample) {
  if (!claims_.Has(test.operation)) return {Judgement::kSkipped};
  kit::Request request = RequestFor(test.operation, sample);
  Judgement judgement;
  if (test.operation == Operation::kRead) {
    judgement = sample.fault ? ReadFaulty(sample, request) : ReadValid(sample, request);
  } else {
    judgement = test.operation == Operation::kEvaluate ? Evaluate(sample, request)
                                                       : Save(test, sample, request);
  }
  if (test.operation != Operation::kWrite) judgement.file = std::move(request.file);
  // A write that gave nothing is shown by the file that it should have given.
  if (judgement.failure && judgement.file.empty()) judgement.file = Pack(sample);
  return judgement;
}

Judgement Judge::ReadValid(const Sample& sample, const kit::Request& request) {
  const Response response = implementation_.Call(Operation::kRead, request);
  if (response.status != Response::kOk) return Unsuccessful(response, "a valid file");
  return claims_.reports_graphs ? PassedUnless(JudgeReading(sample.graph, response.reply))
                                : Judgement();
}

Judgement Judge::ReadFaulty(const Sample& sample, const kit::Request& request) {
  const std::string_view rule = NameOf(sample.fault->rule);
  Response response = implementation_.Call(Operation::kRead, request);
  if (response.status == Response::kOk && claims_.Has(Operation::kPrepare)) {
    response = implementation_.Call(Operation::kPrepare, request);
    if (response.status == Response::kRefused || response.status == Response::kCrashed) {
      // A backend that cannot run the graph without its fault either has shown nothing.
      const Sample sound{sample.generation, sample.graph, sample.style};
      const Response control =
          implementation_.Call(Operation::kPrepare, RequestFor(Operation::kPrepare, sound));
      if (control.status == Response::kAborted) return Unsuccessful(control, "");
      if (control.status != Response::kOk) return {Judgement::kSkipped};
    }
  }
  if (response.status == Response::kRefused) return {};
  if (response.status != Response::kOk)
    return Unsuccessful(response, fmt::format("a file that breaks {}", rule));
  return Failed({FailureKind::kAccepted, fmt::format("a file that breaks {}", rule),
                 fmt::format("it took a file with the fault {}", sample.fault->name)});
}

Judgement Judge::Save(const Case& test, const Sample& sample, const kit::Request& request) {
  Response response = implementation_.Call(test.operation, request);
  if (response.status != Response::kOk)
    return Unsuccessful(response,
                        test.operation == Operation::kWrite ? "a valid graph" : "a valid file");
  if (!response.reply.file) return Failed(Garbled("the reply has no file"));
  Judgement judgement = PassedUnless(JudgeSavedFile(test, sample, *response.reply.file));
  if (test.operation == Operation::kWrite && claims_.Has(Operation::kRead)) {
    const Response reloaded = implementation_.Call(
        Operation::kRead, {request.format, request.generation, *response.reply.file, {}, {}});
    if (reloaded.status != Response::kOk && reloaded.status != Response::kUnsupported) {
      Judgement own = Unsuccessful(reloaded, "a valid file");
      if (!judgement.failure || !own.failure) std::swap(judgement, own);
      if (judgement.failure)
        judgement.failure->detail += "; it cannot load the file that it saved" +
                                     (own.failure ? ": " + own.failure->detail : "");
    }
  }
  judgement.file = std::move(*response.reply.file);
  return judgement;
}

Judgement Judge::Evaluate(const Sample& sample, const kit::Request& request) {
  const std::vector<oracle::Array> expected = oracle::Evaluate(sample.graph, sample.inputs);
  const bool has_undefined = std::ranges::any_of(expected, [](const oracle::Array& array) {
    return std::ranges::any_of(array.elements,
                               [](const oracle::Element& element) { return !element.bits; });
  });
  const Response response = implementation_.Call(Operation::kEvaluate, request);
  if (response.status == Response::kRefused && has_undefined) return {};
  if (response.status != Response::kOk)
    return Unsuccessful(response, has_undefined ? "an undefined quotient" : "a valid file");
  if (!response.reply.outputs) return Failed(Garbled("the reply has no outputs"));
  return PassedUnless(
      JudgeOutputs(expected, *response.reply.outputs, sample.graph.format, tolerance_));
}

}  // namespace tensorvet
