// All that is particular to one format's cases, as one object. These are static and thread-safe.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/cases/sample.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet {

class OperatorDraft;
struct Ladder;
class SubjectList;
struct OperatorChoice;

struct CaseFacts {
  // Those that have a frozen schema, oldest first. Read cases are files of these.
  std::vector<const Generation*> frozen_generations;
  std::span<const Spelling* const> spellings{};
  // The types of the constants on which each spelling is tried.
  std::vector<DataType> spelt_constant_types{};
  // The type that divisions have where the type is not the point.
  DataType plain_divisible_type = DataType::kI32;
  // One element without a defined value leaves all results of a graph without one.
  bool undefined_spoils_all = false;
  // Its runtime's kernels give different quotients, and each is right; see oracle/kernels.h.
  bool kernels_differ = false;
  // Quantized division is tried under so many more sets of scales, which follow no pattern.
  uint32_t random_scale_sets = 0;
  // In a generation without unranked tensors, a reader may take a scalar for one.
  bool old_scalars_are_ambiguous = false;
  // Why an infinite Float16 result may be the largest finite value. Empty if it may not.
  std::string_view excuse_for_float16_clamp{};
  // An operator whose attributes give its result's shape, so that no size of it is ever unknown.
  std::string_view operator_with_stated_shape{};
  // The cases of earlier releases that turned out to be unfair. Their names are never used again.
  std::span<const std::string_view> withdrawn{};
};

// Random parts from which a format can make a small graph of its own.
struct PieceParts {
  std::string name;
  TensorInfo info;  // Its shape is static.
  std::optional<Buffer> data;
  TensorInfo other_info;
};

class FormatCases {
 public:
  explicit FormatCases(CaseFacts facts) : facts_(std::move(facts)) {}
  virtual ~FormatCases() = default;

  const CaseFacts& facts() const { return facts_; }

  // The frozen writer. It applies Fault::damage_file, if the sample has a fault.
  virtual Buffer Pack(const Sample& sample) const = 0;
  // Whether the frozen writer knows the opaque `node`. By default it knows none.
  virtual bool CanPack(const Node& node) const;
  // FlatBuffers' own verdict on `file`, as a second opinion on the core's reader.
  virtual bool VerifierAccepts(Bytes file, const Generation& generation) const = 0;

  // Whether the specification allows `graph`, which the generation's files can hold. By default
  // yes.
  virtual bool IsLegal(const StatedGraph& graph, const Generation& generation) const;
  // Adds to `graph` whatever its files need beside it to have one meaning. By default nothing.
  virtual void Complete(StatedGraph& /*graph*/) const {}

  // The real values between which the quotient of the division `node` is clamped, if it is.
  virtual std::optional<std::pair<double, double>> ClampOf(const Node& node) const;

  // Adds a / b as `generation` spells it. By default that is one node.
  virtual TensorId AddDivision(GraphBuilder& builder, const Generation& generation,
                               std::string_view name, TensorId a, TensorId b,
                               const TensorInfo& result) const;

  // Some tools refuse an output that is an input or a constant, and would then show nothing else.
  // This puts an operator that changes nothing before each such output. By default there is none.
  virtual void PutOperatorsBeforeOutputs(StatedGraph& graph, const Generation& generation) const;

  // Whether the generators are to make this operator for `generation`. By default they make none.
  virtual bool CanGenerate(const OperatorChoice& choice, const Generation& generation) const;
  // Completes `draft`, whose types and first input are chosen, so that it is valid, and gives the
  // kind of node that it is. Empty if that input, being another operator's result, does not suit
  // it.
  virtual std::optional<Node> ChooseParameters(OperatorDraft& draft) const;

  // Each of these adds to what all formats have, and by default adds nothing.
  virtual void AddFaults(std::vector<Fault>& /*faults*/) const {}
  virtual void AddGraphSubjects(SubjectList& /*list*/) const {}
  virtual void AddSpellingSubjects(SubjectList& /*list*/) const {}
  virtual void AddDivisionSubjects(SubjectList& /*list*/) const {}
  virtual void AddLadders(std::vector<Ladder>& /*ladders*/) const {}
  virtual std::optional<StatedGraph> OwnPiece(const Generation& generation,
                                              const PieceParts& parts) const;

 private:
  CaseFacts facts_;
};

const FormatCases& CasesOf(Format format);

inline const std::vector<const Generation*>& FrozenGenerations(Format format) {
  return CasesOf(format).facts().frozen_generations;
}
// Those that apply to `generation`, and that a file keeps no trace of when it is saved again.
std::vector<const Spelling*> SpellingsOf(const Generation& generation);

// Whether `graph` may be a valid case of `generation`: its files can hold it, and its specification
// allows it. This does not ask the core, which the cases are to judge.
bool IsValidIn(const StatedGraph& graph, const Generation& generation);
// The second half of that alone.
inline bool IsLegal(const StatedGraph& graph, const Generation& generation) {
  return CasesOf(generation.format).IsLegal(graph, generation);
}

// Each format defines this in its own folder.
#define TV_FORMAT(enumerator, name) \
  namespace name {                  \
  const FormatCases& Cases();       \
  }
#include "tensorvet/formats.def"
#undef TV_FORMAT

}  // namespace tensorvet
