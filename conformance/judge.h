// Runs one sample on an implementation, and decides whether it passed.
#pragma once

#include <optional>
#include <string>

#include "conformance/cases/case.h"
#include "conformance/failure.h"

namespace tensorvet {

struct Judgement {
  enum Status : uint8_t { kPassed, kFailed, kSkipped, kAborted };
  Status status = kPassed;
  std::optional<Failure> failure{};
  std::string abort_reason{};
  // The file that was sent. For a write case, the file that the implementation wrote, if any.
  Buffer file{};
};

class Judge {
 public:
  // A result may be `tolerance` steps of its type away from the right one.
  Judge(Implementation& implementation, const Claims& claims, uint64_t tolerance)
      : implementation_(implementation), claims_(claims), tolerance_(tolerance) {}

  Judgement Run(const Case& test, const Sample& sample);

 private:
  Judgement ReadValid(const Sample& sample, const kit::Request& request);
  Judgement ReadFaulty(const Sample& sample, const kit::Request& request);
  Judgement Save(const Case& test, const Sample& sample, const kit::Request& request);
  Judgement Evaluate(const Sample& sample, const kit::Request& request);

  Implementation& implementation_;
  const Claims& claims_;
  uint64_t tolerance_;
};

kit::Request RequestFor(Operation operation, const Sample& sample);

// Compares the graph in an adapter's reply to `read` with `expected`.
std::optional<Failure> JudgeReading(const StatedGraph& expected, const kit::Reply& reply);

}  // namespace tensorvet
