#include "conformance/cases/merge.h"

#include <set>

#include "tensorvet/format.h"
#include "tensorvet/graph_builder.h"
#include "tensorvet/graph_edits.h"

namespace tensorvet {
namespace {

class Merger {
 public:
  explicit Merger(Format format) : format_(format), builder_(format) {}

  void StartBlock(size_t number) {
    const std::string name = fmt::format("region{}", number);
    builder_.StartBlock({name, name});
    bindings_.clear();
  }

  void Add(const StatedGraph& piece, std::string_view suffix) {
    const auto first_tensor = static_cast<TensorId>(builder_.graph().tensors.size());
    const auto first_node = static_cast<NodeId>(builder_.graph().nodes.size());
    const auto moved = [&](std::span<const Operand> operands) {
      std::vector<TensorId> ids;
      for (const Operand& operand : operands) ids.push_back(operand.tensor + first_tensor);
      return ids;
    };
    // Attributes are views into it.
    std::ranges::copy(piece.storage, std::back_inserter(builder_.graph().storage));
    const auto relinked = [&](Extras extras) {
      return Relinked(extras, [&](TensorId id) { return id + first_tensor; }, builder_.graph());
    };
    // Those of several models would clash.
    if (first_tensor == 0) builder_.graph().extras = piece.extras;
    for (Tensor tensor : piece.tensors) {
      tensor.extras = relinked(tensor.extras);
      const std::string name = fmt::format("{}{}", tensor.name, suffix);
      if (FactsOf(format_).names_tensors && !tensor.omitted) tensor.name = name;
      if (tensor.owner != kNoId) tensor.owner += first_node;
      builder_.AddTensor(std::move(tensor));
    }
    for (Node node : piece.nodes) {
      const std::string name = fmt::format("{}{}", node.name, suffix);
      if (!FactsOf(format_).names_tensors) node.name = name;
      if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput)
        node.binding = FreeBinding(node);
      node.embedded.first += first_tensor;
      node.extras = relinked(node.extras);
      const auto inputs = piece.InputsOf(node);
      const NodeId id = builder_.AddNode(node, moved(inputs), moved(piece.OutputsOf(node)));
      StatedGraph& graph = builder_.graph();
      for (uint32_t slot = 0; slot < inputs.size(); ++slot) {
        if (inputs[slot].override == kNoId) continue;
        graph.operands[graph.nodes[id].inputs.first + slot].override =
            inputs[slot].override + first_tensor;
      }
    }
  }

  StatedGraph Finish() { return builder_.Finish(); }

 private:
  // Pieces number their bindings from 0, so the next free id is also the next position.
  int32_t FreeBinding(const Node& node) {
    auto id = static_cast<uint32_t>(node.binding);
    while (!bindings_.emplace(node.kind, id).second) ++id;
    return static_cast<int32_t>(id);
  }

  Format format_;
  GraphBuilder builder_;
  std::set<std::pair<NodeKind, uint32_t>> bindings_;
};

}  // namespace

StatedGraph Merge(Format format, std::span<const StatedGraph> pieces, bool separate_blocks) {
  Merger merger(format);
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0 && separate_blocks) merger.StartBlock(i);
    merger.Add(pieces[i], i == 0 ? "" : fmt::format("_piece{}", i));
  }
  return merger.Finish();
}

}  // namespace tensorvet
