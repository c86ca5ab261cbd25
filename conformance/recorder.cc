#include "conformance/recorder.h"

#include <algorithm>

#include "tools/text.h"

namespace tensorvet {
namespace {

// An adapter whose every message is new must not grow the report without end.
constexpr size_t kMaxFindings = 1000;

}  // namespace

Outcome Recorder::Record(const Case& test, const Judgement& judgement, uint64_t shrunk_layers) {
  CaseRecord record{test.name, std::string(NameOf(test.rule)),
                    judgement.status == Judgement::kSkipped ? Outcome::kSkipped : Outcome::kPassed};
  Group* group = nullptr;
  bool is_first_of_its_cause = false;
  if (const std::optional<Failure>& failure = judgement.failure) {
    const KnownFailure* entry = known_.Find(test.name, failure->kind, failure->cause);
    record.outcome = entry ? Outcome::kKnownFailure : Outcome::kFailed;
    record.kind = NameOf(failure->kind);
    record.cause = failure->cause;
    record.detail = failure->detail;
    if (const auto listed = entry ? std::nullopt : known_.Expectation(test.name))
      record.detail += fmt::format(" (the known failures list it as {})", *listed);
    record.shrunk_layers = shrunk_layers;
    record.shrunk_bytes = judgement.file.size();
    group = &GroupFor(*failure, entry);
    is_first_of_its_cause = !group->rank;
    Offer(*group, test, judgement, record, entry);
  }
  const Outcome outcome = record.outcome;
  const bool is_unshrunk = group && test.draw && shrunk_layers == 0;
  if (is_unshrunk) {
    ++group->unshrunk;
  } else {
    report_.rules[record.rule].Add(outcome);
    if (group) ++group->finding.cases_by_rule[record.rule];
  }
  if (!test.draw || listed_generated_++ < Report::kMaxListedGenerated || is_first_of_its_cause) {
    if (is_unshrunk) group->listed_unshrunk.push_back(report_.cases.size());
    report_.cases.push_back(std::move(record));
  } else {
    ++report_.unlisted_cases;
  }
  return outcome;
}

Recorder::Group& Recorder::GroupFor(const Failure& failure, const KnownFailure* entry) {
  std::tuple key{entry != nullptr, failure.kind, failure.cause};
  if (groups_.size() >= kMaxFindings && !groups_.contains(key))
    std::get<std::string>(key) = "many other causes";
  const auto [found, is_new] = groups_.try_emplace(key);
  if (is_new) {
    Finding& finding = found->second.finding;
    finding.kind = NameOf(failure.kind);
    finding.cause = std::get<std::string>(key);
    finding.known = entry != nullptr;
  }
  return found->second;
}

void Recorder::Offer(Group& group, const Case& test, const Judgement& judgement,
                     const CaseRecord& record, const KnownFailure* entry) const {
  // An enumerated case tests one thing and has a name that says which, so it is the better example.
  const std::tuple rank{test.draw ? (record.shrunk_layers > 0 ? 1 : 2) : 0, judgement.file.size(),
                        test.name};
  if (group.rank && *group.rank <= rank) return;
  group.rank = rank;
  Finding& finding = group.finding;
  finding.reason = entry ? Printable(entry->reason) : "";
  finding.example = test.name;
  finding.rule = record.rule;
  finding.detail = record.detail;
  finding.differences = judgement.failure->differences;
  finding.log = judgement.failure->log;
  finding.replay = replay_(test.name);
  finding.file_name = fmt::format("{}.{}", SafeFileName(test.name), NameOf(test.format));
  finding.file = judgement.file;
}

void Recorder::CountUnshrunk(Group& group) {
  if (group.unshrunk == 0) return;
  Finding& finding = group.finding;
  finding.cases_by_rule[finding.rule] += group.unshrunk;
  Tally& tally = report_.rules[finding.rule];
  (finding.known ? tally.known : tally.failed) += group.unshrunk;
  for (const size_t position : group.listed_unshrunk) report_.cases[position].rule = finding.rule;
}

Report Recorder::Finish(bool whole_run, std::vector<CaseResult>& results) {
  for (auto& [key, group] : groups_) {
    CountUnshrunk(group);
    report_.findings.push_back(std::move(group.finding));
  }
  std::ranges::sort(report_.cases, {}, &CaseRecord::name);
  for (const CaseRecord& record : report_.cases) {
    if (record.outcome != Outcome::kSkipped)
      results.push_back({record.name, FindFailureKind(record.kind), record.cause});
  }
  report_.stale = known_.Stale(results, whole_run);
  return std::move(report_);
}

}  // namespace tensorvet
