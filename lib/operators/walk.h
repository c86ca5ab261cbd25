// One pass over a graph's operators: what they share, and what is gathered from them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "lib/operators/table.h"
#include "tensorvet/operators.h"

namespace tensorvet::operators {

// The tensors that a block takes and gives, in the order of their bindings.
struct BlockInterface {
  uint32_t block = 0;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
};

class Walk {
 public:
  // All three must outlive this.
  Walk(const StatedGraph& stated, const Generation& judged_by, const OperatorOptions& options);

  OperatorReport Run();
  std::vector<Shape> Infer(NodeId id);

  // The stated shape, with any sizes that its producer has since implied.
  const Shape& ShapeOf(TensorId id) const;
  void Refine(TensorId id, Shape shape) { refined_.insert_or_assign(id, std::move(shape)); }
  // The kind of node that gives the tensor its value. Empty if none does.
  std::optional<NodeKind> SourceOf(TensorId id) const;
  // The first block of the region called `name`, or else the block called so. Null if there is
  // none.
  const BlockInterface* FindBlock(std::string_view name);

  // Many operators may share one long list. A rule asks before it goes through one, and passes
  // over that part once the graph's allowance is used up.
  bool Spend(uint64_t steps);

  // With the operator's kind, and its source location if the file stores one.
  std::string PlaceOf(NodeId id) const;
  void Add(Rule rule, std::string place, std::string detail);
  // Notes that `what` needs a profile or an extension, or is past a limit of the format's level.
  // They return whether that is a violation, which the caller then reports.
  bool NeedIsUnmet(std::string_view capability);
  bool LevelIsExceeded();
  void NeedsGeneration(int order);

  const StatedGraph& graph;
  const Generation& generation;
  const OperatorTable& table;
  // Each block, with one that a control flow operator in it runs.
  std::set<std::pair<uint32_t, uint32_t>> calls;

 private:
  // Returns whether the node was checked.
  bool Check(NodeId id, std::string_view name, std::vector<Shape>* inferred);
  bool CanBeRead(const Node& node) const;
  // The signatures of that operator in this generation. The list holds until the next call.
  const std::vector<const Signature*>& FormsOf(std::string_view name);

  const Profile* profile_ = nullptr;
  std::set<std::string> faulted_places_;
  std::vector<NodeId> producers_;
  std::unordered_map<TensorId, Shape> refined_;
  std::vector<BlockInterface> interfaces_;
  std::map<std::string_view, uint32_t> blocks_by_name_;
  std::set<std::string_view> needs_;
  std::string_view last_name_;
  std::vector<const Signature*> last_forms_;
  uint64_t allowance_;
  OperatorReport report_;
};

}  // namespace tensorvet::operators
