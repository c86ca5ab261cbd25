#include "conformance/runner/diagnosis.h"

#include <algorithm>

#include "conformance/cases/faults.h"
#include "conformance/cases/format_cases.h"

namespace tensorvet {
namespace {

bool NamesASpelling(const Traits& traits, Format format) {
  const std::span<const Spelling* const> spellings = CasesOf(format).facts().spellings;
  return std::ranges::any_of(
      spellings, [&](const Spelling* spelling) { return traits.contains(spelling->name); });
}

// A wrong field names its own rule.
bool IsUnexplained(const Failure& failure) {
  return !failure.rule && failure.kind != FailureKind::kWrong;
}

}  // namespace

void Diagnosis::AddProbe(const Case& test, const Sample& sample, const Traits& traits,
                         bool has_failed) {
  has_failed = has_failed || known_.IsUnstable(test.name);
  has_failures_ = has_failures_ || has_failed;
  if (!sample.fault) return probes_[test.format].Add(traits, has_failed);
  // How a faulty file fares says nothing about the rest of its graph.
  Traits of_fault = traits;
  std::erase_if(of_fault, [](const auto& trait) { return !trait.first.starts_with("fault "); });
  probes_[test.format].Add(of_fault, has_failed);
}

std::optional<Sample> Diagnosis::ClaimedSample(const Case& test) const {
  if (!claims_.Has(test.operation)) return std::nullopt;
  return SampleFor(test, *claims_.Find(test.format));
}

const std::vector<Suspect>& Diagnosis::SuspectsOf(Format format) {
  std::call_once(concluded_, [this] {
    for (const Format each : kAllFormats) suspects_[each];
    if (!has_failures_ && known_.empty()) return;
    for (const Case* test : left_out_) {
      const std::optional<Sample> sample = test->is_large ? std::nullopt : ClaimedSample(*test);
      if (!sample) continue;
      AddProbe(*test, *sample, TraitsOf(*test, *sample),
               known_.Expectation(test->name).has_value());
    }
    for (const auto& [each, probes] : probes_) suspects_[each] = probes.Suspects();
  });
  return suspects_.at(format);
}

const Suspect* Diagnosis::SuspectIn(const Case& test, const Sample& sample) {
  const std::vector<Suspect>& suspects = SuspectsOf(test.format);
  if (suspects.empty()) return nullptr;
  const Traits traits = TraitsOf(test, sample);
  for (const Suspect& suspect : suspects) {
    if (suspect.IsIn(traits)) return &suspect;
  }
  return nullptr;
}

void Diagnosis::FileByCause(const Case& test, const Traits& traits,
                            std::vector<Failure>& failures) {
  // Finding the suspects builds every case that the run left out.
  if (std::ranges::none_of(failures, IsUnexplained) && !NamesASpelling(traits, test.format)) return;
  for (const Suspect& suspect : SuspectsOf(test.format)) {
    if (!suspect.IsIn(traits)) continue;
    for (Failure& failure : failures) {
      // What goes wrong only in a certain spelling is that spelling's fault.
      if (IsUnexplained(failure) || NamesASpelling(suspect.traits, test.format)) {
        failure.rule = suspect.RuleFor(test.rule);
      }
    }
    return;
  }
}

void Diagnosis::AddExpectedResults(std::vector<CaseResult>& results) const {
  for (const Case* test : left_out_) {
    if (ClaimedSample(*test)) results.push_back(known_.ExpectedResult(test->name));
  }
}

}  // namespace tensorvet
