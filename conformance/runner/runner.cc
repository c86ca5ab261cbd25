#include "conformance/runner/runner.h"

#include <algorithm>
#include <atomic>
#include <latch>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <thread>

#include "conformance/runner/completeness.h"
#include "conformance/runner/diagnosis.h"
#include "conformance/runner/process/child.h"
#include "conformance/runner/process/supervisor.h"

namespace tensorvet {
namespace {

using Clock = std::chrono::steady_clock;

// An implementation that has stopped answering would otherwise cost a timeout for every case.
constexpr int kMaxUnansweredInARow = 5;
// How often a generated case is drawn, before it is skipped.
constexpr uint64_t kMaxAttempts = 30;

bool IsNoSoundAnswer(const Failure& failure) {
  return failure.kind == FailureKind::kHang || failure.kind == FailureKind::kGarbled;
}

KnownFailures WithTags(KnownFailures known, const Claims& claims) {
  known.set_tags(claims.tags);
  return known;
}

// What the threads of one run share.
class Run {
 public:
  Run(const RunOptions& options, const Claims& claims)
      : options_(options),
        claims_(claims),
        known_(WithTags(options.known, claims)),
        cases_(options.selection, claims),
        probing_jobs_(static_cast<ptrdiff_t>(options.jobs)),
        next_generated_(cases_.enumerated()),
        recorder_(known_, options.replay, options.strict),
        diagnosis_(claims, known_, cases_.left_out()),
        to_run_(cases_.size()) {
    for (uint64_t number = 0; number < cases_.enumerated(); ++number) {
      if (IsPlainlyUnclaimed(*cases_.At(number))) --to_run_;
    }
  }

  // Runs cases until none is left. Each thread calls it, with an implementation of its own.
  void Work(Implementation& implementation) {
    Judge judge(implementation, claims_, options_.tolerance);
    for (uint64_t number = next_++; number < cases_.enumerated() && GoesOn(); number = next_++) {
      const Case test = *cases_.At(number);
      RunCase(judge, test, ClaimedSample(test));
      if (options_.isolate) implementation.Reset();
    }
    // The generated cases depend on what all the enumerated ones showed.
    probing_jobs_.arrive_and_wait();
    for (uint64_t number = next_generated_++; number < cases_.size() && GoesOn() && !OutOfTime();
         number = next_generated_++) {
      RunGenerated(judge, number);
      if (options_.isolate) implementation.Reset();
    }
  }

  // Call it once every Work() has returned.
  RunResult Finish() {
    for (auto& [test, judgement, traits] : unfiled_) {
      diagnosis_.FileByCause(test, traits, judgement.failures);
      recorder_.Record(test, judgement, {});
    }
    RunResult result;
    result.known = known_;
    const bool whole_run = options_.selection.whole() && !stopping_;
    Report& report = result.report = recorder_.Finish(whole_run, result.results);
    if (options_.updates_known) diagnosis_.AddExpectedResults(result.results);
    report.implementation = claims_.name;
    report.version = TENSORVET_VERSION;
    for (const std::string& tag : claims_.tags) report.tags.push_back(Printable(tag));
    report.claims = claims_.Lines();
    report.command = claims_.command;
    report.avoided.assign(avoided_.begin(), avoided_.end());
    report.remarks = known_.Remarks(result.results, whole_run);
    report.stopped = stop_reason_;
    if (!stopping_) report.incomplete = completeness_.Shortfall();
    result.aborted = aborted_;
    return result;
  }

 private:
  // A failed enumerated case, which waits until its cause can be told.
  struct Unfiled {
    Case test;
    Judgement judgement;
    Traits traits;
  };

  bool IsPlainlyUnclaimed(const Case& test) const {
    return !claims_.Has(test.operation) ||
           (test.generation && !claims_.Find(test.format)->Reads(*test.generation));
  }

  std::optional<Sample> ClaimedSample(const Case& test) const {
    if (IsPlainlyUnclaimed(test)) return std::nullopt;
    return SampleFor(test, *claims_.Find(test.format));
  }

  bool GoesOn() {
    if (Interrupted()) Stop("interrupted", /*aborted=*/true);
    return !stopping_;
  }

  // The time counts from the first generated case, which makes the first call.
  bool OutOfTime() {
    if (options_.generated_seconds <= 0) return false;
    std::call_once(generated_started_,
                   [this] { generated_deadline_ = After(Seconds(options_.generated_seconds)); });
    return Clock::now() > generated_deadline_;
  }

  // The first reason is the one that is reported.
  void Stop(const std::string& reason, bool aborted) {
    const std::lock_guard lock(mutex_);
    if (!stopping_.exchange(true)) stop_reason_ = reason;
    aborted_ = aborted_ || aborted;
  }

  // Draws again while the case has something that is unclaimed, or is known to go wrong.
  void RunGenerated(Judge& judge, uint64_t number) {
    const std::optional<Case> first = cases_.At(number);
    if (!first) {
      const std::lock_guard lock(mutex_);
      --to_run_;
      return;
    }
    for (uint64_t attempt = 0; attempt < kMaxAttempts && claims_.Has(first->operation); ++attempt) {
      const Case test = attempt == 0 ? *first : *cases_.At(number, attempt);
      const std::optional<Sample> sample = ClaimedSample(test);
      if (!sample || !ClaimsAllOf(*claims_.Find(test.format), test, *sample)) continue;
      const Suspect* suspect = diagnosis_.SuspectIn(test, *sample);
      if (suspect == nullptr) return RunCase(judge, test, sample);
      const std::lock_guard lock(mutex_);
      avoided_.insert(suspect->ToString());
    }
    RunCase(judge, *first, std::nullopt);
  }

  // A busy machine can look like a hang, so a new one is tried again while the other jobs wait.
  Judgement JudgePatiently(Judge& judge, const Case& test, const Sample& sample) {
    std::unique_lock entrance(entrance_);
    std::shared_lock beside_others(machine_);
    entrance.unlock();
    Judgement judgement = judge.Run(test, sample);
    beside_others.unlock();
    const bool is_new_hang = std::ranges::any_of(judgement.failures, [&](const Failure& failure) {
      return failure.kind == FailureKind::kHang &&
             recorder_.OutcomeOf(test, failure) == Outcome::kFailed;
    });
    if (!is_new_hang) return judgement;
    entrance.lock();
    const std::lock_guard alone(machine_);
    return judge.Run(test, sample);
  }

  // Without a sample, the case is skipped.
  void RunCase(Judge& judge, const Case& test, const std::optional<Sample>& sample) {
    Judgement judgement{Judgement::kNotClaimed};
    if (sample) judgement = JudgePatiently(judge, test, *sample);
    if (judgement.status == Judgement::kAborted) {
      return Stop(judgement.abort_reason, /*aborted=*/true);
    }
    std::vector<Shrunk> shrunk;
    for (const Failure& failure : judgement.failures) {
      if (!ShouldShrink(test, failure)) continue;
      shrunk.push_back(ShrinkFailure(judge, *claims_.Find(test.format), test, failure,
                                     judgement.file, options_.shrink_seconds));
    }
    const Outcome outcome = recorder_.OutcomeOf(test, judgement);
    const bool is_probe = !test.shrinks() && outcome != Outcome::kSkipped;
    Traits traits;
    if (is_probe) traits = TraitsOf(test, *sample);

    std::unique_lock lock(mutex_);
    if (sample) completeness_.Count(test, *sample, judgement);
    CountProgress(test, judgement, outcome);
    if (is_probe) diagnosis_.AddProbe(test, *sample, traits, outcome > Outcome::kNote);
    if (is_probe && !sample->fault && !judgement.failures.empty()) {
      unfiled_.push_back({test, std::move(judgement), std::move(traits)});
    } else {
      recorder_.Record(test, judgement, shrunk);
    }
    const bool gives_up = unanswered_ >= kMaxUnansweredInARow;
    // Stop() takes the lock itself.
    lock.unlock();
    if (gives_up) {
      Stop(fmt::format("{} cases in a row got no sound answer", kMaxUnansweredInARow),
           /*aborted=*/false);
    }
    if (outcome == Outcome::kFailed && options_.fail_fast) {
      Stop("at the first failure", /*aborted=*/false);
    }
  }

  // Shrinking is slow, so by default only the first failure of each new cause gets it.
  bool ShouldShrink(const Case& test, const Failure& failure) {
    if (!test.shrinks()) return false;
    if (!options_.selection.only_case.empty()) return true;
    const Outcome outcome = recorder_.OutcomeOf(test, failure);
    if (outcome == Outcome::kNote) return false;
    if (options_.shrink_all) return true;
    if (outcome == Outcome::kKnownFailure) return false;
    // An adapter whose every message is new would otherwise have every failure shrunk.
    constexpr size_t kMaxShrunkCauses = 100;
    const std::lock_guard lock(mutex_);
    return shrunk_causes_.size() < kMaxShrunkCauses &&
           shrunk_causes_.emplace(failure.kind, failure.cause).second;
  }

  // The caller holds the mutex.
  void CountProgress(const Case& test, const Judgement& judgement, Outcome outcome) {
    if (outcome == Outcome::kSkipped) {
      if (test.draw || !IsPlainlyUnclaimed(test)) --to_run_;
      return;
    }
    ++done_;
    const bool is_new_failure = outcome == Outcome::kFailed;
    if (is_new_failure) ++failed_;
    ++unanswered_;
    if (!is_new_failure || std::ranges::none_of(judgement.failures, IsNoSoundAnswer))
      unanswered_ = 0;
    // A run that goes by the clock has no known total.
    if (options_.progress)
      options_.progress(done_, options_.generated_seconds > 0 ? 0 : to_run_, failed_);
  }

  const RunOptions& options_;
  const Claims& claims_;
  const KnownFailures known_;
  const CaseList cases_;
  std::latch probing_jobs_;
  std::atomic<uint64_t> next_ = 0;
  std::atomic<uint64_t> next_generated_;
  std::atomic<bool> stopping_ = false;
  std::once_flag generated_started_;
  Deadline generated_deadline_;
  // Jobs share the machine. One that needs it alone holds the entrance while it waits.
  std::mutex entrance_;
  std::shared_mutex machine_;

  std::mutex mutex_;  // Guards all below.
  Recorder recorder_;
  Diagnosis diagnosis_;
  Completeness completeness_;
  std::vector<Unfiled> unfiled_;
  std::set<std::string> avoided_;
  std::set<std::pair<FailureKind, std::string>> shrunk_causes_;
  std::string stop_reason_;
  bool aborted_ = false;
  uint64_t to_run_;
  uint64_t done_ = 0;
  uint64_t failed_ = 0;
  int unanswered_ = 0;
};

}  // namespace

Result<RunResult> RunSuite(const ImplementationFactory& factory, const RunOptions& options) {
  const Clock::time_point start = Clock::now();
  const std::unique_ptr<Implementation> first = factory();
  TV_LET(claims, first->Describe());
  Run run(options, claims);
  {
    // The helpers are joined at the end of this block.
    std::vector<std::jthread> helpers;
    for (uint64_t job = 1; job < options.jobs; ++job) {
      helpers.emplace_back([&] { run.Work(*factory()); });
    }
    run.Work(*first);
  }
  RunResult result = run.Finish();
  result.report.seconds = Seconds(Clock::now() - start).count();
  const Tally total = result.report.Total();
  if (total.ran() > 0) return result;
  if (result.aborted) return Fail(ErrorKind::kIo, "{}", result.report.stopped);
  if (!result.report.incomplete.empty()) {
    return Fail(ErrorKind::kUsage, "no case ran: {}", result.report.incomplete);
  }
  if (total.skipped > 0) {
    return Fail(ErrorKind::kUsage,
                "no case ran: the implementation claims or supports none of those selected");
  }
  return Fail(ErrorKind::kUsage,
              "no case ran: none is selected. A filter is a pattern with *, or a whole part of a "
              "name, such as shape.rank; --list shows the names");
}

}  // namespace tensorvet
