#include "conformance/runner/known_failures.h"

#include <algorithm>
#include <map>
#include <string>

#include "conformance/runner/case_names.h"
#include "conformance/runner/causes.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

constexpr const char* kNoReason = "not yet explained";

bool IsGenerated(const std::string& name) { return name.find("/generated/") != std::string::npos; }

// Whether a whole run says anything about a pattern that covers none of its cases. It may have had
// another seed, no models, or have left out the pattern's format.
bool ShouldCoverSome(const std::string& pattern, const std::vector<CaseResult>& results) {
  if (IsGenerated(pattern) || pattern.find("/model/") != std::string::npos) return false;
  const std::string prefix = pattern.substr(0, pattern.find('/'));
  // Case names spell their format in lower case.
  const bool names_a_format = FindFormat(prefix) && prefix == Lowered(prefix);
  if (!names_a_format) return true;
  for (const CaseResult& result : results) {
    if (result.name.starts_with(prefix)) return true;
  }
  return false;
}

// A name's format, operation and rule.
std::string_view GroupOf(std::string_view name) {
  constexpr int kGroupParts = 3;
  size_t end = 0;
  for (int part = 0; part < kGroupParts; ++part) end = name.find('/', end) + 1;
  return name.substr(0, end);
}

// How many cases of `group` the pattern covers, or 0 if one of them does not fail in that `way`.
size_t Coverage(const std::string& pattern, const KnownFailure& way,
                const std::vector<const CaseResult*>& group) {
  size_t covered = 0;
  for (const CaseResult* result : group) {
    if (!Matches(pattern, result->name)) continue;
    if (!way.HoldsFor(*result)) return 0;
    ++covered;
  }
  return covered;
}

// Widens the name of `failed` with * for each part after its rule, as far as the pattern then
// covers only cases that fail in the same way.
std::string WidestPattern(const CaseResult& failed, const KnownFailure& way,
                          const std::vector<const CaseResult*>& group) {
  const std::string prefix(GroupOf(failed.name));
  std::string best = failed.name;
  size_t best_coverage = 1;
  std::string pattern = failed.name;
  for (size_t start = prefix.size(); start < pattern.size();) {
    const size_t end = std::min(pattern.find_first_of("/-", start), pattern.size());
    // Two wildcards in a row become one, which takes in the separator between them.
    const bool follows_wildcard = start >= prefix.size() + 2 && pattern[start - 2] == '*';
    const size_t wildcard = follows_wildcard ? start - 2 : start;
    const std::string wider = pattern.substr(0, wildcard) + "*" + pattern.substr(end);
    const size_t covered = Coverage(wider, way, group);
    if (covered == 0) {
      start = end + 1;
      continue;
    }
    pattern = wider;
    start = wildcard + 2;  // Past the wildcard and its separator.
    // A wildcard that gains no case is kept only if a later one does gain.
    if (covered > best_coverage) {
      best = wider;
      best_coverage = covered;
    }
  }
  return best;
}

// Whether `narrow` covers some cases, and `wide` covers them all.
bool Subsumes(const std::string& wide, const std::string& narrow,
              const std::vector<const CaseResult*>& group) {
  if (GroupOf(wide) != GroupOf(narrow)) return false;
  bool covers_any = false;
  for (const CaseResult* result : group) {
    if (!Matches(narrow, result->name)) continue;
    if (!Matches(wide, result->name)) return false;
    covers_any = true;
  }
  return covers_any;
}

bool CoversWithdrawnCase(const std::string& pattern) {
  for (const std::string_view name : WithdrawnCases()) {
    if (Matches(pattern, std::string(name))) return true;
  }
  return false;
}

bool Expects(const KnownFailure& entry, const std::string& case_name, FailureKind kind,
             const std::string& cause) {
  const bool is_described = entry.Describes(kind, cause);
  const bool could_be_any_bug =
      (kind == FailureKind::kCrash || kind == FailureKind::kHang) && cause::IsBare(cause);
  if (is_described && entry.cause && IsGenerated(case_name) && !could_be_any_bug) return true;
  const bool is_unstable = !entry.kind;
  return (is_described || is_unstable) && entry.Covers(case_name);
}

// The entry with the kind and cause of `way`, which is appended if there is none.
KnownFailure& FindOrAdd(const KnownFailure& way, std::vector<KnownFailure>& entries) {
  for (KnownFailure& entry : entries) {
    if (entry.kind == way.kind && entry.cause == way.cause && entry.tags.empty()) return entry;
  }
  return entries.emplace_back(way);
}

}  // namespace

bool KnownFailure::Describes(FailureKind failure_kind, const std::string& failure_cause) const {
  if (kind && *kind != failure_kind) return false;
  // In a list of release 0.1.0, an exit status is N like any other number.
  return !cause || Matches(*cause, failure_cause) ||
         (failure_cause.starts_with("exit status") &&
          *cause == cause::InLibraryMessage(failure_cause));
}

bool KnownFailure::HoldsFor(const CaseResult& result) const {
  if (!kind) return true;
  for (const CaseResult::Shortfall& shortfall : result.shortfalls) {
    if (Describes(shortfall.kind, shortfall.cause)) return true;
  }
  return false;
}

bool KnownFailures::Applies(const KnownFailure& entry) const {
  return std::ranges::all_of(entry.tags,
                             [&](const std::string& tag) { return tags_.contains(tag); });
}

bool KnownFailures::Contradicts(const CaseResult& result, const KnownFailure& entry) const {
  return !entry.HoldsFor(result) && !IsUnstable(result.name);
}

bool KnownFailures::StillHolds(const KnownFailure& entry, const std::string& pattern,
                               const std::vector<CaseResult>& results) const {
  bool covers_any = false;
  for (const CaseResult& result : results) {
    if (!Matches(pattern, result.name)) continue;
    if (Contradicts(result, entry)) return false;
    covers_any = true;
  }
  return covers_any || !ShouldCoverSome(pattern, results);
}

bool KnownFailures::HasUnknownFailure(const CaseResult& result) const {
  for (const CaseResult::Shortfall& shortfall : result.shortfalls) {
    if (!shortfall.is_note && !Find(result.name, shortfall.kind, shortfall.cause)) return true;
  }
  return false;
}

bool KnownFailure::Covers(const std::string& case_name) const {
  for (const std::string& pattern : patterns) {
    if (Matches(pattern, case_name)) return true;
  }
  return false;
}

const KnownFailure* KnownFailures::Find(const std::string& case_name, FailureKind kind,
                                        const std::string& cause) const {
  for (const KnownFailure& entry : entries_) {
    if (Applies(entry) && Expects(entry, case_name, kind, cause)) return &entry;
  }
  return nullptr;
}

std::optional<std::string> KnownFailures::Expectation(const std::string& case_name) const {
  for (const KnownFailure& entry : entries_) {
    if (!Applies(entry) || !entry.Covers(case_name)) continue;
    std::string text = "unstable";
    if (entry.kind) text = NameOf(*entry.kind);
    if (entry.cause) text += " " + Quoted(*entry.cause);
    return text;
  }
  return std::nullopt;
}

bool KnownFailures::IsUnstable(const std::string& case_name) const {
  return std::ranges::any_of(entries_, [&](const KnownFailure& entry) {
    return !entry.kind && Applies(entry) && entry.Covers(case_name);
  });
}

CaseResult KnownFailures::ExpectedResult(const std::string& case_name) const {
  CaseResult result{case_name};
  for (const KnownFailure& entry : entries_) {
    if (!Applies(entry) || !entry.kind || !entry.Covers(case_name)) continue;
    result.shortfalls.push_back({*entry.kind, entry.cause.value_or("")});
  }
  return result;
}

std::vector<std::string> KnownFailures::Remarks(const std::vector<CaseResult>& results,
                                                bool whole_run) const {
  std::vector<std::string> lines;
  for (const KnownFailure& entry : entries_) {
    const std::string which = entry.cause ? "the entry " + Quoted(*entry.cause)
                                          : "the entry for " + Printable(entry.patterns.front());
    if (entry.reason == kNoReason) lines.push_back(which + " has no reason yet");
    const auto is_covered = [&](const CaseResult& result) { return entry.Covers(result.name); };
    const bool names_nothing = std::ranges::any_of(entry.patterns, [](const std::string& pattern) {
      return pattern.find_first_not_of("*/") == std::string::npos;
    });
    if (names_nothing || (whole_run && std::ranges::all_of(results, is_covered))) {
      lines.push_back(which + " covers every case");
    }
  }
  return lines;
}

bool KnownFailures::LacksAReason() const {
  return std::ranges::contains(entries_, kNoReason, &KnownFailure::reason);
}

std::optional<std::string> KnownFailures::InheritedReason(const CaseResult& result,
                                                          FailureKind kind) const {
  for (const KnownFailure& entry : entries_) {
    const bool is_outdated = Applies(entry) && entry.Covers(result.name) && !entry.HoldsFor(result);
    if (is_outdated && entry.kind == kind) return entry.reason;
  }
  return std::nullopt;
}

std::vector<std::string> KnownFailures::Stale(const std::vector<CaseResult>& results,
                                              bool whole_run) const {
  std::vector<std::string> lines;
  for (const KnownFailure& entry : entries_) {
    if (!Applies(entry)) continue;
    for (const std::string& pattern : entry.patterns) {
      size_t covered = 0;
      std::vector<const CaseResult*> passed;
      for (const CaseResult& result : results) {
        if (!Matches(pattern, result.name)) continue;
        ++covered;
        // A case that now fails in another way is reported as that.
        if (Contradicts(result, entry) && !HasUnknownFailure(result)) passed.push_back(&result);
      }
      if (!passed.empty()) {
        const CaseResult& example = *passed[0];
        const std::string_view ending = example.shortfalls.empty() ? "passed" : "did not fail so";
        lines.push_back(fmt::format("{} covers {} that {}, such as {}", Printable(pattern),
                                    Counted(passed.size(), "case"), ending, example.name));
      } else if (covered == 0 && whole_run && ShouldCoverSome(pattern, results) &&
                 !CoversWithdrawnCase(pattern)) {
        lines.push_back(fmt::format("{} covers no case that ran", Printable(pattern)));
      }
    }
  }
  return lines;
}

void KnownFailures::Cover(const CaseResult& result, const CaseResult::Shortfall& shortfall,
                          const std::vector<const CaseResult*>& group,
                          const KnownFailures& before) {
  const KnownFailure* known = Find(result.name, shortfall.kind, shortfall.cause);
  if (known && !known->patterns.empty()) return;

  const KnownFailure way{shortfall.kind,
                         shortfall.cause,
                         {},
                         before.InheritedReason(result, shortfall.kind).value_or(kNoReason),
                         {}};
  std::string pattern = result.name;
  if (!IsGenerated(result.name)) pattern = WidestPattern(result, way, group);

  if (const KnownFailure* old = before.Find(result.name, shortfall.kind, shortfall.cause)) {
    // No entry is removed until the end, so the old ones are still in their places.
    const auto position = static_cast<size_t>(old - before.entries_.data());
    entries_[position].patterns.push_back(pattern);
    return;
  }
  KnownFailure& entry = FindOrAdd(way, entries_);
  std::erase_if(entry.patterns,
                [&](const std::string& earlier) { return Subsumes(pattern, earlier, group); });
  entry.patterns.push_back(pattern);
}

void KnownFailures::Update(const std::vector<CaseResult>& results) {
  if (header_.empty() && entries_.empty()) {
    header_ = {"Known failures. An entry is KIND \"CAUSE\" # reason, then patterns of case names.",
               "Every case that a pattern covers must fail in that way."};
  }
  const KnownFailures before = *this;
  for (KnownFailure& entry : entries_) {
    if (!Applies(entry)) continue;
    std::erase_if(entry.patterns, [&](const std::string& pattern) {
      return !before.StillHolds(entry, pattern, results);
    });
  }
  std::map<std::string_view, std::vector<const CaseResult*>> groups;
  for (const CaseResult& result : results) groups[GroupOf(result.name)].push_back(&result);
  // Generated cases come last, since an entry for an enumerated one may already give their cause.
  for (const bool generated : {false, true}) {
    for (const CaseResult& result : results) {
      if (IsGenerated(result.name) != generated) continue;
      for (const CaseResult::Shortfall& shortfall : result.shortfalls) {
        const bool was_listed =
            before.Find(result.name, shortfall.kind, shortfall.cause) != nullptr;
        if (shortfall.is_note && !was_listed) continue;
        Cover(result, shortfall, groups[GroupOf(result.name)], before);
      }
    }
  }
  std::erase_if(entries_, [](const KnownFailure& entry) { return entry.patterns.empty(); });
}

}  // namespace tensorvet
