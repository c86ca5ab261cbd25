// Crosses subjects, spellings and faults with operations and generations.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <unordered_set>

#include "conformance/cases/case.h"
#include "conformance/cases/faults.h"
#include "conformance/cases/format_cases.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/ladders.h"
#include "conformance/cases/layouts.h"
#include "conformance/cases/operators/cases.h"
#include "conformance/cases/subjects.h"
#include "tensorvet/format.h"

namespace tensorvet {
namespace {

using Maker = std::function<Sample(const Generation&)>;

// Between them, these give every spelling something to change.
std::vector<Subject> SpellingSubjects(Format format) {
  using enum DataType;
  SubjectList list(format);
  GraphBuilder division(format);
  const TensorId a = division.Input("a", {kI32, {2, 3}}, 1);
  const TensorId b = division.Input("b", {kI32, {1, 3}}, 0);
  division.Output("out", division.Division("x", a, b, {kI32, {2, 3}}));
  list.Fixed({}, "division", division.Finish());
  list.Input({}, "scalar", {kF32, Shape::Scalar()});
  list.Input({}, "unranked", {kF32, Shape::Unranked()});
  list.Input({}, "unknown-size", {kF32, {1, kUnknown, 3}});
  for (const DataType type : CasesOf(format).facts().spelt_constant_types) {
    list.Constant({}, ConstantWord(type) + "-constant", PlainInfo(type, {3}),
                  SomeValues(type, 3, 1));
  }
  list.AddDirect({}, "input-as-output", PassThroughGraph(format, {kF32, {9}}));
  AddSeveralConstants(list, {});
  CasesOf(format).AddSpellingSubjects(list);
  return list.Take();
}

std::vector<Subject> GraphSubjects(Format format) {
  SubjectList list(format);
  AddTensorSubjects(list);
  AddNameSubjects(list);
  AddStructureSubjects(list);
  AddSiblingSubjects(list);
  CasesOf(format).AddGraphSubjects(list);
  AddOperatorSubjects(list);
  return list.Take();
}

std::vector<Subject> DivisionSubjects(Format format) {
  SubjectList list(format);
  AddSharedDivisionSubjects(list);
  CasesOf(format).AddDivisionSubjects(list);
  return list.Take();
}

// The victim of `fault` without the fault. It is renamed, to give each rule a file of its own.
Sample SoundTwin(const Fault& fault, const Generation& generation) {
  Sample sample{&generation, fault.victim(generation), fault.style};
  if (FactsOf(generation.format).names_tensors) {
    sample.graph.tensors.back().name = NameOf(fault.rule);
  } else {
    sample.graph.nodes.back().name = NameOf(fault.rule);
  }
  return sample;
}

class Enumeration {
 public:
  explicit Enumeration(Format format) : format_(format) {}

  std::vector<Case> All() {
    const std::vector<Subject> subjects = GraphSubjects(format_);
    const std::vector<Subject> spelt = SpellingSubjects(format_);
    for (const Generation* generation : FrozenGenerations(format_)) {
      for (const Subject& subject : subjects)
        AddRead(subject.rule, *generation, subject.name, subject.sample);
      AddSpellings(spelt, *generation);
      AddFaults(*generation);
    }
    for (const Subject& subject : subjects) {
      // The protocol has no way to ask for a real operator or an extra. A round trip has it written
      // all the same.
      const StatedGraph newest = subject.sample(NewestOf(format_)).graph;
      if (!IsNoGraph(newest) && !HasRealOperators(newest) && !HasExtras(newest))
        AddOwn(Operation::kWrite, subject);
      AddOwn(Operation::kRoundTrip, subject);
      if (subject.is_prepared) AddOwn(Operation::kPrepare, subject);
    }
    for (const Subject& subject : DivisionSubjects(format_)) AddOwn(Operation::kEvaluate, subject);
    std::vector<Case> all = TakingTurns();
    std::ranges::move(LadderCases(format_), std::back_inserter(all));
    return all;
  }

 private:
  // A file that an older generation also writes, byte for byte, is that generation's case.
  void AddRead(Rule rule, const Generation& generation, std::string_view detail,
               const Maker& maker) {
    const Sample sample = maker(generation);
    if (!IsValidIn(sample.graph, generation)) return;
    if (!files_.emplace(AsText(Pack(sample))).second) return;
    cases_.push_back(
        {fmt::format("{}/read/{}/{}/{}", NameOf(format_), NameOf(rule), generation.name, detail),
         rule, format_, Operation::kRead, &generation, maker});
  }

  void AddOwn(Operation operation, const Subject& subject) {
    const auto allows = [&](const Generation& generation) {
      const StatedGraph graph = subject.sample(generation).graph;
      return !IsNoGraph(graph) && IsLegal(graph, generation);
    };
    const bool may_be_illegal = operation != Operation::kEvaluate;
    const std::span<const Generation> generations = GenerationsOf(format_);
    if (may_be_illegal && std::none_of(generations.rbegin(), generations.rend(), allows)) return;
    cases_.push_back({fmt::format("{}/{}/{}/{}", NameOf(format_), NameOf(operation),
                                  NameOf(subject.rule), subject.name),
                      subject.rule, format_, operation, nullptr, subject.sample});
  }

  void AddSpellings(const std::vector<Subject>& subjects, const Generation& generation) {
    std::vector<const Spelling*> spellings = SpellingsOf(generation);
    if (generation.writable) spellings.push_back(&layout::kLaterFields);
    for (const Subject& subject : subjects) {
      // Where a spelling changes nothing, it is no case.
      const Sample plain = subject.sample(generation);
      if (IsValidIn(plain.graph, generation)) files_.emplace(AsText(Pack(plain)));
      for (const Spelling* spelling : spellings) {
        AddRead(spelling->rule, generation, fmt::format("{}-in-{}", spelling->name, subject.name),
                [maker = subject.sample, spelling](const Generation& own) {
                  Sample sample = maker(own);
                  sample.style.Add(*spelling);
                  return sample;
                });
      }
    }
  }

  void AddFaults(const Generation& generation) {
    for (const Fault& fault : AllFaults()) {
      if (!fault.AppliesTo(generation)) continue;
      AddRead(fault.rule, generation, "bad-" + fault.name,
              [&fault](const Generation& own) { return FaultySample(fault, own); });
      AddRead(fault.rule, generation, "good-" + fault.name,
              [&fault](const Generation& own) { return SoundTwin(fault, own); });
    }
  }

  std::vector<Case> TakingTurns() {
    std::map<std::tuple<Rule, Operation, const Generation*>, size_t> taken;
    std::multimap<size_t, Case*> by_turn;
    for (Case& each : cases_)
      by_turn.emplace(taken[{each.rule, each.operation, each.generation}]++, &each);
    std::vector<Case> ordered;
    ordered.reserve(cases_.size());
    for (const auto& [turn, each] : by_turn) ordered.push_back(std::move(*each));
    return ordered;
  }

  Format format_;
  std::vector<Case> cases_;
  std::unordered_set<std::string> files_;
};

}  // namespace

const std::vector<Case>& EnumeratedCases(Format format) {
  struct Slot {
    std::once_flag listed;
    std::vector<Case> cases;
  };
  // A run mostly needs one format, so each is listed at its first use.
  static std::array<Slot, std::size(kAllFormats)> slots;
  Slot& slot = slots[static_cast<size_t>(format)];
  std::call_once(slot.listed, [&] { slot.cases = Enumeration(format).All(); });
  return slot.cases;
}

}  // namespace tensorvet
