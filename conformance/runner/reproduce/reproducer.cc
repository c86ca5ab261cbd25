#include "conformance/runner/reproduce/reproducer.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "tensorvet/wording.h"

namespace tensorvet {
namespace {

// So many runs in a row show that a program always fails on a model, or that it never does.
constexpr uint64_t kConvincingRuns = 5;
// The runs from which the rate of failures is worked out, once it is known to be below 1.
constexpr uint64_t kMeasuringRuns = 20;
// How often a model that does fail may pass all of its tries.
constexpr double kChanceOfAMiss = 0.02;

}  // namespace

Status Reproducer::Learn(const Reading& original) {
  const uint64_t runs = std::max(tries_, kConvincingRuns);
  std::optional<Symptom> other;
  for (uint64_t run = 0; run < runs && !error_; ++run) {
    for (const Symptom& symptom : Observe(observers_[0], original)) {
      other = symptom;
      if (!Matches(symptom)) continue;
      symptom_ = symptom;
      return {};
    }
  }
  if (error_) return std::unexpected(*error_);
  if (other) {
    return Fail(ErrorKind::kUsage, "the program fails, but does not say {}: {}", Quoted(matching_),
                other->shown);
  }
  return Fail(
      ErrorKind::kUsage,
      "the program does not fail on this model, in {} runs; if it seldom fails, raise --tries",
      runs);
}

bool Reproducer::RaiseTriesFor(const Reading& failing, const std::function<bool()>& should_stop) {
  uint64_t runs = 0;
  uint64_t failures = 0;
  while (runs < (failures == runs ? kConvincingRuns : kMeasuringRuns) && !should_stop()) {
    ++runs;
    if (FailsOnce(observers_[0], failing)) ++failures;
  }
  if (failures == runs || should_stop()) return false;
  const double rate = std::max(1.0, static_cast<double>(failures)) / static_cast<double>(runs);
  const auto needed =
      static_cast<uint64_t>(std::ceil(std::log(kChanceOfAMiss) / std::log(1 - rate)));
  return std::exchange(tries_, std::max(tries_, needed)) < needed;
}

std::optional<size_t> Reproducer::FirstFailing(std::span<const Reading> candidates) {
  std::vector<std::future<bool>> answers;
  answers.reserve(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    answers.push_back(std::async(i == 0 ? std::launch::deferred : std::launch::async, [&, i] {
      for (uint64_t run = 0; run < tries_ && !has_error_; ++run) {
        if (FailsOnce(observers_[i], candidates[i])) return true;
      }
      return false;
    }));
  }
  for (size_t i = 0; i < answers.size(); ++i) {
    if (answers[i].get()) return i;
  }
  return std::nullopt;
}

std::vector<Symptom> Reproducer::Observe(Observer& observer, const Reading& model) {
  ++runs_;
  Result<std::vector<Symptom>> symptoms = observer(model);
  if (symptoms) return std::move(*symptoms);
  if (!has_error_.exchange(true)) error_ = symptoms.error();
  return {};
}

bool Reproducer::Matches(const Symptom& symptom) const {
  return symptom.shown.contains(matching_) || symptom.printed.contains(matching_);
}

bool Reproducer::FailsOnce(Observer& observer, const Reading& model) {
  return std::ranges::any_of(Observe(observer, model), [this](const Symptom& symptom) {
    return symptom.way == symptom_.way && Matches(symptom);
  });
}

}  // namespace tensorvet
