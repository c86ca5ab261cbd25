// Learns how a program fails on one model, and then tells whether it fails so on others.
#pragma once

#include <atomic>
#include <optional>
#include <span>

#include "conformance/runner/reproduce/symptoms.h"

namespace tensorvet {

class Reproducer {
 public:
  // It runs as many programs at once as there are `observers`. If `matching` is not empty, only a
  // failure with that text in it counts. A model passes once it has passed `tries` times.
  Reproducer(std::vector<Observer> observers, std::string matching, uint64_t tries)
      : observers_(std::move(observers)), matching_(std::move(matching)), tries_(tries) {}

  // Comes first. Fails if the program does not fail on `original`.
  [[nodiscard]] Status Learn(const Reading& original);
  const Symptom& symptom() const { return symptom_; }

  // Runs the program again on a model that has failed. If it fails only now and then, this raises
  // the number of tries to fit, and returns true.
  bool RaiseTriesFor(const Reading& failing, const std::function<bool()>& should_stop);

  // The position of the first of `candidates` that fails in the same way. There must be no more of
  // them than observers.
  std::optional<size_t> FirstFailing(std::span<const Reading> candidates);

  size_t at_once() const { return observers_.size(); }
  uint64_t tries() const { return tries_; }
  uint64_t runs() const { return runs_; }
  // Set once a run could not be made. No later answer is then to be trusted.
  const std::optional<Error>& error() const { return error_; }

 private:
  std::vector<Symptom> Observe(Observer& observer, const Reading& model);
  bool Matches(const Symptom& symptom) const;
  bool FailsOnce(Observer& observer, const Reading& model);

  std::vector<Observer> observers_;
  std::string matching_;
  uint64_t tries_;
  Symptom symptom_;
  std::atomic<uint64_t> runs_ = 0;
  std::atomic<bool> has_error_ = false;
  std::optional<Error> error_;  // Written once, by whoever sets `has_error_`.
};

}  // namespace tensorvet
