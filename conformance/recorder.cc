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
    is_first_of_its_cause =
        AddToFinding(test, judgement, record, entry, !test.draw || shrunk_layers > 0);
  }
  const Outcome outcome = record.outcome;
  report_.rules[record.rule].Add(outcome);
  if (!test.draw || listed_generated_++ < Report::kMaxListedGenerated || is_first_of_its_cause) {
    report_.cases.push_back(std::move(record));
  } else {
    ++report_.unlisted_cases;
  }
  return outcome;
}

bool Recorder::AddToFinding(const Case& test, const Judgement& judgement, const CaseRecord& record,
                            const KnownFailure* entry, bool is_minimal) {
  const Failure& failure = *judgement.failure;
  std::tuple key{entry != nullptr, failure.kind, failure.cause};
  if (groups_.size() >= kMaxFindings && !groups_.contains(key))
    std::get<std::string>(key) = "many other causes";
  const auto [found, is_new] = groups_.try_emplace(key);
  Finding& finding = found->second.finding;
  ++finding.cases_by_rule[record.rule];
  // An enumerated case tests one thing and has a name that says which, so it is the better example.
  const std::tuple rank{test.draw ? (is_minimal ? 1 : 2) : 0, judgement.file.size(), test.name};
  if (!is_new && found->second.rank <= rank) return false;
  found->second.rank = rank;
  finding = {record.kind,
             std::get<std::string>(key),
             entry != nullptr,
             entry ? Printable(entry->reason) : "",
             std::move(finding.cases_by_rule),
             test.name,
             record.rule,
             record.detail,
             failure.differences,
             failure.log,
             replay_(test.name),
             fmt::format("{}.{}", SafeFileName(test.name), NameOf(test.format)),
             judgement.file};
  return is_new;
}

Report Recorder::Finish(bool whole_run, std::vector<CaseResult>& results) {
  std::ranges::sort(report_.cases, {}, &CaseRecord::name);
  for (const CaseRecord& record : report_.cases) {
    if (record.outcome != Outcome::kSkipped)
      results.push_back({record.name, FindFailureKind(record.kind), record.cause});
  }
  report_.stale = known_.Stale(results, whole_run);
  for (auto& [key, group] : groups_) report_.findings.push_back(std::move(group.finding));
  return std::move(report_);
}

}  // namespace tensorvet
