#include "conformance/runner/judge.h"

#include <algorithm>
#include <ranges>

#include "conformance/cases/excuses.h"
#include "conformance/cases/faults.h"
#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/traits.h"
#include "conformance/runner/attribute_values.h"
#include "conformance/runner/causes.h"
#include "conformance/runner/description.h"
#include "conformance/runner/hidden_fields.h"
#include "conformance/runner/judge_values.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/read.h"
#include "tools/diff/interface.h"

namespace tensorvet {
namespace {

Judgement Judged(std::vector<Failure> failures) {
  return {Judgement::kJudged, std::move(failures)};
}

Failure Garbled(const std::string& what) {
  return {FailureKind::kGarbled, std::string(cause::kLacksResult), what};
}

// For any response but kOk. `excuse` makes a note of a refusal.
Judgement Unsuccessful(const Response& response, std::string_view occasion,
                       std::string_view excuse = {}) {
  if (response.status == Response::kUnsupported) return {Judgement::kDeclined};
  if (response.status == Response::kAborted) return {Judgement::kAborted, {}, response.message};
  Failure failure = FailureOf(response, occasion);
  if (failure.kind == FailureKind::kRefused) failure.excuse = excuse;
  return Judged({std::move(failure)});
}

// For the last response to a file with `fault`.
Judgement JudgeAnswerToFault(const Fault& fault, const Response& response) {
  const std::string occasion = cause::FileThatBreaks(fault.rule);
  if (response.status == Response::kRefused) return {};
  Judgement judgement =
      Judged({{.kind = FailureKind::kAccepted,
               .cause = occasion,
               .detail = fmt::format("it took a file with the fault {}", fault.name),
               .excuse = fault.excuse}});
  if (response.status != Response::kOk) judgement = Unsuccessful(response, occasion);
  for (Failure& failure : judgement.failures) failure.is_of_faulty_file = true;
  return judgement;
}

// A recommended rule counts only in its own cases, and not where the graph itself breaks it.
bool IsUnderTest(Rule recommended, const Case& test, const Sample& sample) {
  return recommended == test.rule && !test.shrinks() &&
         std::ranges::count(Check(sample.graph), recommended, &Violation::rule) == 0;
}
// Where a file cannot tell a scalar from an unranked tensor, either answer is right.
void TakeUnrankedAsScalars(const Generation& generation, StatedGraph& graph) {
  if (!CasesOf(graph.format).facts().old_scalars_are_ambiguous ||
      generation.Has(Feature::kUnranked))
    return;
  for (Tensor& tensor : graph.tensors) {
    if (!tensor.constant && tensor.shape == Shape::Unranked()) tensor.shape = Shape::Scalar();
  }
}

std::vector<Failure> JudgeSavedFile(const Case& test, const Sample& sample, const Buffer& file,
                                    const FormatClaim& claim) {
  const Result<Reading> reading = Read(Share(file), sample.generation);
  if (!reading) {
    Failure failure{FailureKind::kWrong, std::string(cause::kSavesUnreadable),
                    reading.error().message};
    failure.rule = Rule::kBufferSound;
    return {failure};
  }
  if (reading->stated().format != sample.graph.format) {
    return {{FailureKind::kWrong, std::string(cause::kSavesOtherFormat),
             "the file is in another format"}};
  }
  std::vector<Failure> failures;
  for (const Violation& violation : reading->violations()) {
    if (!violation.required() && !IsUnderTest(violation.rule, test, sample)) continue;
    Failure failure{FailureKind::kWrong, cause::SavesFileThatBreaks(violation.rule),
                    violation.ToString()};
    if (!violation.required()) failure.excuse = excuse::kRecommended;
    failure.rule = violation.rule;
    AddUnlessListed(std::move(failure), failures);
  }
  // Data under a false tag has just been reported. What is left to ask is whether its bytes are
  // right.
  StatedGraph saved = reading->stated();
  for (Tensor& tensor : saved.tensors) {
    if (tensor.data) tensor.data_misstated = false;
  }
  TakeUnrankedAsScalars(*sample.generation, saved);
  const bool keeps_only_interface = claim.optimizes && test.operation == Operation::kRoundTrip;
  failures.append_range(keeps_only_interface
                            ? CompareGraphs(InterfaceOf(sample.graph), InterfaceOf(saved))
                            : CompareGraphs(sample.graph, saved));
  return failures;
}

// Adds what loading its own saved file showed, in `reload`, to the verdict on that file.
void AddReload(Judgement reload, Judgement& saved) {
  if (reload.status == Judgement::kAborted) {
    saved = std::move(reload);
    return;
  }
  for (Failure& failure : reload.failures) {
    // It is right to refuse a file that is wrong.
    const bool is_explained = failure.kind == FailureKind::kRefused && !saved.failures.empty() &&
                              saved.failures.front().excuse.empty();
    if (is_explained) {
      saved.failures.front().detail += "; it cannot load the file that it saved: " + failure.detail;
    } else {
      failure.detail += "; it cannot load the file that it saved";
      saved.failures.push_back(std::move(failure));
    }
  }
}

bool HasAttributes(const Node& node) {
  return !std::ranges::all_of(node.attributes.All(), &Attribute::has_default);
}

// An adapter that knows no real operators cannot show what they bring.
void LeaveOutUnshownParts(StatedGraph& expected, const StatedGraph& actual) {
  const bool shows_names =
      std::ranges::any_of(actual.nodes, [](const Node& node) { return !node.op.empty(); });
  const bool shows_embedded =
      std::ranges::count(actual.tensors, TensorRole::kEmbedded, &Tensor::role) > 0;
  std::vector<bool> removed(expected.tensors.size());
  for (Node& node : expected.nodes) {
    if (!shows_names) node.op = {};
    if (shows_embedded) continue;
    std::fill_n(removed.begin() + node.embedded.first, node.embedded.count, true);
    node.embedded = {};
  }
  for (Tensor& tensor : expected.tensors) {
    if (tensor.quantization.blocks()) tensor.quantization = {};
  }
  RemoveTensors(expected, removed);
}

// Leaves `graph` with the attributes that the protocol can carry.
void KeepDescribableAttributes(StatedGraph& graph) {
  for (Node& node : graph.nodes) {
    if (!node.attributes.is_stored()) continue;
    node.attributes = AttributesFrom(Describe(node.attributes), *node.attributes.layout(), graph)
                          .value_or(node.attributes);
  }
}

// Only a multiplication of floats is part of a division. An adapter need not know that.
void NameIntegerMultiplications(StatedGraph& graph, const Generation& generation) {
  for (Node& node : graph.nodes) {
    const TensorId result = OnlyTensor(graph.OutputsOf(node));
    if (node.kind != NodeKind::kMultiply || result == kNoId) continue;
    if (IsFloat(graph.tensors[result].type.value_or(DataType::kF32))) continue;
    node.op = ModuleOf(graph.format).OperatorName(graph, node, generation);
    node.kind = NodeKind::kOpaque;
  }
}

// A backend without Float16 kernels divides in binary32, and its optimizer decides after which
// layers it rounds. So only a single division has one right answer.
bool DividesAFloat16Quotient(const StatedGraph& graph) {
  const std::vector<NodeId> producers = graph.Producers();
  const auto is_quotient = [&](const Operand& operand) {
    return graph.tensors[operand.tensor].type == DataType::kF16 &&
           graph.nodes[producers[operand.tensor]].kind == NodeKind::kDivision;
  };
  return std::ranges::any_of(graph.nodes, [&](const Node& node) {
    return node.kind == NodeKind::kDivision &&
           std::ranges::any_of(graph.InputsOf(node), is_quotient);
  });
}

// A library that shows only the interface may work out the sizes of an operator's result for
// itself, and find more or fewer than the file states. `shown` and `actual` are interfaces.
void AllowInferredSizes(const StatedGraph& whole, const StatedGraph& shown, StatedGraph& actual) {
  const std::vector<NodeId> producers = whole.Producers();
  const bool has_unknown_size = !std::ranges::all_of(
      whole.tensors, [](const Tensor& tensor) { return tensor.shape->is_static(); });
  // Each node of an interface has the tensor of its own number.
  for (const auto [output, ours, theirs] :
       std::views::zip(whole.Bound(NodeKind::kOutput), shown.Bound(NodeKind::kOutput),
                       actual.Bound(NodeKind::kOutput))) {
    const NodeId producer = producers[whole.InputsOf(whole.nodes[output])[0].tensor];
    const Shape& stated = *shown.tensors[ours].shape;
    std::optional<Shape>& found = actual.tensors[theirs].shape;
    const bool is_computed = producer != kNoId && whole.nodes[producer].inputs.count > 0;
    if (is_computed && has_unknown_size && found && found->CompatibleWith(stated)) found = stated;
  }
}

Sample SoundTwinOf(const Sample& sample) { return {sample.generation, sample.graph, sample.style}; }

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

std::vector<Failure> JudgeReading(const Sample& expected, const kit::Reply& reply,
                                  const FormatClaim& claim) {
  if (claim.shows == Shows::kNothing) return {};
  if (!reply.graph) return {Garbled("the reply has no graph")};
  Result<StatedGraph> reported = FromDescription(*expected.generation, *reply.graph);
  if (!reported) return {Garbled(reported.error().message)};
  TakeUnrankedAsScalars(*expected.generation, *reported);
  StatedGraph actual = ShownPartOf(std::move(*reported), claim);
  StatedGraph shown = ShownPartOf(expected.graph, claim);
  if (!claim.operators && std::ranges::none_of(actual.nodes, HasAttributes)) {
    for (Node& node : shown.nodes) node.attributes = {};
  }
  if (claim.shows == Shows::kInterface) AllowInferredSizes(expected.graph, shown, actual);
  KeepDescribableAttributes(shown);
  if (HasRealOperators(shown)) {
    if (!claim.operators && actual.OpaqueNodes() == 0) return {};
    for (StatedGraph* graph : {&shown, &actual})
      NameIntegerMultiplications(*graph, *expected.generation);
    if (!claim.operators) LeaveOutUnshownParts(shown, actual);
  }
  return CompareGraphs(shown, actual, {.nodes_are_ordered = false});
}

void Judge::HeedClaims(const Case& test, const Sample& sample, Judgement& judgement) const {
  if (judgement.status == Judgement::kAborted) return;
  if (judgement.status == Judgement::kJudged && judgement.failures.empty()) return;
  const FormatClaim& claim = *claims_.Find(test.format);
  const bool is_claimed = ClaimsAllOf(claim, test, sample);
  const bool has_unstated_operators = !claim.operators && HasRealOperators(sample.graph);
  if (judgement.status == Judgement::kDeclined) {
    if (!is_claimed || has_unstated_operators) judgement.status = Judgement::kNotClaimed;
    return;
  }
  std::erase_if(judgement.failures, [&](const Failure& failure) {
    if (failure.kind == FailureKind::kAccepted) return !claim.validates;
    return failure.kind == FailureKind::kRefused && !is_claimed;
  });
  if (judgement.failures.empty()) judgement.status = Judgement::kNotClaimed;
  for (Failure& failure : judgement.failures) {
    const bool is_a_choice =
        failure.kind == FailureKind::kRefused || failure.kind == FailureKind::kAccepted;
    if (is_a_choice && has_unstated_operators) failure.excuse = excuse::kOperatorsNotClaimed;
    if (test.is_large && failure.kind == FailureKind::kHang) failure.excuse = excuse::kSlow;
  }
}

bool Judge::TakesSoundTwin(const Sample& sample) {
  const kit::Request request = RequestFor(Operation::kRead, SoundTwinOf(sample));
  const size_t key = std::hash<std::string_view>()(AsText(request.file));
  if (const auto known = twins_taken_.find(key); known != twins_taken_.end()) return known->second;
  const bool is_taken = implementation_.Call(Operation::kRead, request).status == Response::kOk;
  // Generated twins hardly ever repeat, and must not fill the memory.
  constexpr size_t kMostKept = 10000;
  if (twins_taken_.size() < kMostKept) twins_taken_[key] = is_taken;
  return is_taken;
}

Judgement Judge::Dispatch(const Case& test, const Sample& sample, const kit::Request& request) {
  if (test.operation == Operation::kEvaluate) return Evaluate(sample, request);
  if (test.operation == Operation::kPrepare) return PrepareValid(sample, request);
  if (test.operation != Operation::kRead) return Save(test, sample, request);
  if (sample.fault) return ReadFaulty(sample, request);
  return ReadValid(sample, request);
}

Judgement Judge::PrepareValid(const Sample& sample, const kit::Request& request) {
  const Response response = implementation_.Call(Operation::kPrepare, request);
  if (response.status == Response::kOk) return {};
  return Unsuccessful(response, cause::kValidFile, ExcuseForRefusing(sample));
}

Judgement Judge::Run(const Case& test, const Sample& sample) {
  if (!claims_.Has(test.operation)) return {Judgement::kNotClaimed};
  // Waiting for a refusal of something huge would only cost time.
  if (test.is_large && !ClaimsAllOf(*claims_.Find(test.format), test, sample))
    return {Judgement::kNotClaimed};
  kit::Request request = RequestFor(test.operation, sample);
  Judgement judgement = Dispatch(test, sample, request);
  HeedClaims(test, sample, judgement);
  if (judgement.file.empty()) judgement.file = std::move(request.file);
  // A write that gave nothing is shown by the file that it should have given.
  if (!judgement.failures.empty() && judgement.file.empty()) judgement.file = Pack(sample);
  return judgement;
}

Judgement Judge::ReadValid(const Sample& sample, const kit::Request& request) {
  const Response response = implementation_.Call(Operation::kRead, request);
  if (response.status != Response::kOk) {
    return Unsuccessful(response, cause::kValidFile, ExcuseForRefusing(sample));
  }
  return Judged(JudgeReading(sample, response.reply, *claims_.Find(sample.graph.format)));
}

Judgement Judge::ReadFaulty(const Sample& sample, const kit::Request& request) {
  const Response response = implementation_.Call(Operation::kRead, request);
  // A refusal shows that the fault was seen only if the same graph is taken without it.
  if (response.status == Response::kRefused && !TakesSoundTwin(sample))
    return {Judgement::kDeclined};
  if (response.status != Response::kOk || !claims_.Has(Operation::kPrepare)) {
    return JudgeAnswerToFault(*sample.fault, response);
  }
  Judgement judgement = PrepareFaulty(sample, request);
  judgement.asked_to_prepare = true;
  return judgement;
}

Judgement Judge::PrepareFaulty(const Sample& sample, const kit::Request& request) {
  const Response response = implementation_.Call(Operation::kPrepare, request);
  if (response.status != Response::kRefused && response.status != Response::kCrashed) {
    return JudgeAnswerToFault(*sample.fault, response);
  }
  // The fault is to blame only if the same graph can be prepared without it.
  kit::Request control_request = RequestFor(Operation::kPrepare, SoundTwinOf(sample));
  const Response control = implementation_.Call(Operation::kPrepare, control_request);
  const bool control_is_turned_down =
      control.status == Response::kRefused || control.status == Response::kUnsupported;
  if (control_is_turned_down && response.status == Response::kRefused)
    return {Judgement::kDeclined};
  if (control_is_turned_down || control.status == Response::kOk) {
    return JudgeAnswerToFault(*sample.fault, response);
  }
  Judgement judgement = Unsuccessful(control, cause::kValidFile);
  judgement.file = std::move(control_request.file);
  return judgement;
}

Judgement Judge::Save(const Case& test, const Sample& sample, const kit::Request& request) {
  const bool builds = test.operation == Operation::kWrite;
  const std::string_view excuse = ExcuseForRefusing(sample);
  Response response = implementation_.Call(test.operation, request);
  if (response.status != Response::kOk) {
    return Unsuccessful(response, builds ? cause::kValidGraph : cause::kValidFile, excuse);
  }
  if (!response.reply.file) return Judged({Garbled("the reply has no file")});
  Judgement judgement =
      Judged(JudgeSavedFile(test, sample, *response.reply.file, *claims_.Find(test.format)));
  if (!builds) return judgement;
  // Large files have read cases of their own.
  if (claims_.Has(Operation::kRead) && !test.is_large) {
    const Response reloaded = implementation_.Call(
        Operation::kRead, {request.format, request.generation, *response.reply.file, {}, {}});
    if (reloaded.status != Response::kOk) {
      AddReload(Unsuccessful(reloaded, cause::kValidFile, excuse), judgement);
    }
  }
  judgement.file = std::move(*response.reply.file);
  return judgement;
}

Judgement Judge::Evaluate(const Sample& sample, const kit::Request& request) {
  const Format format = sample.graph.format;
  const std::vector<oracle::Array> expected = oracle::Demanded(sample.graph, sample.inputs);
  const Response response = implementation_.Call(Operation::kEvaluate, request);
  if (response.status != Response::kOk) {
    if (!oracle::HasUndefinedElement(expected)) {
      return Unsuccessful(response, cause::kValidFile, ExcuseForRefusing(sample));
    }
    if (response.status == Response::kRefused) return {};
    return Unsuccessful(response, cause::kUndefinedQuotient);
  }
  if (!response.reply.outputs) return Judged({Garbled("the reply has no outputs")});
  const std::vector<kit::Array>& outputs = *response.reply.outputs;
  std::vector<Failure> failures = JudgeOutputs(expected, outputs, format, tolerance_);
  const std::string_view clamp_excuse = CasesOf(format).facts().excuse_for_float16_clamp;
  if (failures.empty() || clamp_excuse.empty()) return Judged(std::move(failures));

  const std::vector<Failure> despite_clamp = JudgeOutputs(
      oracle::Evaluate(sample.graph, sample.inputs, oracle::Float16Overflow::kLargestFinite),
      outputs, format, tolerance_);
  for (Failure& failure : failures) {
    const bool remains = std::ranges::count(despite_clamp, failure.cause, &Failure::cause) > 0;
    const bool may_be_wider = failure.cause == cause::ResultsAreOff(DataType::kF16) &&
                              DividesAFloat16Quotient(sample.graph);
    if (!remains || may_be_wider) failure.excuse = clamp_excuse;
  }
  return Judged(std::move(failures));
}

}  // namespace tensorvet
