// Finds what a generation has no way to say.
#include <map>

#include "tensorvet/fields.h"
#include "tensorvet/format_module.h"
#include "tensorvet/write.h"

namespace tensorvet {
namespace {

class LossFinder {
 public:
  LossFinder(const StatedGraph& graph, const Generation& target, std::vector<std::string>& losses)
      : graph_(graph), target_(target), losses_(losses) {}

  void Run() {
    for (TensorId id = 0; id < graph_.tensors.size(); ++id) LookAtTensor(id);
    const FormatModule& module = ModuleOf(target_.format);
    // In another format the operator itself is lost, which its module says.
    if (graph_.format == target_.format) {
      for (NodeId id = 0; id < graph_.nodes.size(); ++id) LookAtAttributes(id);
    }
    for (const FieldFacts& field : TensorFields()) {
      if (field.is_named() && !CanStore(field)) LookForField(field);
    }
    module.FindLosses(graph_, target_, losses_);
    if (module.facts().binds_by_position) LookAtBindings();
  }

 private:
  bool Lacks(Feature feature) const { return !target_.Has(feature); }

  bool CanStore(const FieldFacts& field) const {
    for (const StoredField& stored : FactsOf(target_.format).stored_fields) {
      if (stored.id == field.id && stored.lifetime.Covers(target_)) return true;
    }
    return false;
  }

  void Lose(TensorId id, std::string_view what) {
    losses_.push_back(fmt::format("{} has {}", graph_.TensorPlace(id), what));
  }

  void LookAtTensor(TensorId id) {
    using enum Feature;
    const Tensor& tensor = graph_.tensors[id];
    if (!tensor.type || !tensor.shape) return Lose(id, "no type or no shape");
    if (!target_.Has(*tensor.type)) Lose(id, fmt::format("type {}", NameOf(*tensor.type)));

    const Shape& shape = *tensor.shape;
    if (Lacks(kScalar) && shape.is_scalar()) Lose(id, "a scalar shape");
    if (Lacks(kUnranked) && !shape.ranked()) Lose(id, "an unranked shape");
    if (Lacks(kUnknownSize) && shape.ranked() && !shape.is_static()) Lose(id, "an unknown size");

    if (tensor.quantization.blocks()) {
      if (Lacks(kBlockScales)) Lose(id, "block scales");
    } else if (Lacks(kPerAxis) && tensor.quantization.axis()) {
      Lose(id, "per-axis scales");
    } else if (Lacks(kQuantization) && tensor.quantization.MattersFor(*tensor.type)) {
      Lose(id, tensor.quantization.ToString());
    } else if (!tensor.quantization.offsets().empty() &&
               !FactsOf(target_.format).has_storage_types) {
      Lose(id, "offsets that differ along its axis");
    }

    const bool is_flagged = tensor.constant && !tensor.data;
    if (Lacks(kConstantFlag) && is_flagged) Lose(id, "a constant flag without data");
    if (Lacks(kOverride) && tensor.role == TensorRole::kOverride) Lose(id, "a slot override");
    const bool has_variable_name = !tensor.label.empty() && tensor.role == TensorRole::kValue;
    if (Lacks(kVariable) && (tensor.variable || has_variable_name)) Lose(id, "a variable");
  }

  // An older reader would pass over a later field, and take a later enum value for another.
  void LookAtAttributes(NodeId id) {
    const Attributes& attributes = graph_.nodes[id].attributes;
    if (!attributes.is_stored()) return;
    for (const Attribute& attribute : attributes.All()) {
      if (attribute.since() <= target_.order) continue;
      losses_.push_back(fmt::format("{} has the {} {}, which came in {}", graph_.NodePlace(id),
                                    attribute.name(), attribute.ToString(),
                                    GenerationsOf(target_.format)[attribute.since()].name));
    }
  }

  void LookAtBindings() {
    std::map<std::pair<uint32_t, NodeKind>, std::vector<NodeId>> lists;
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput)
        lists[{node.block, node.kind}].push_back(id);
    }
    for (const auto& [key, ids] : lists) {
      for (const NodeId id : ids) {
        const int32_t binding = graph_.nodes[id].binding;
        if (binding >= 0 && binding < std::ssize(ids)) continue;
        losses_.push_back(fmt::format(
            "{} has binding id {}, but {} binds by position, from 0 to {}", graph_.NodePlace(id),
            binding, FactsOf(target_.format).title, ids.size() - 1));
      }
    }
  }

  void LookForField(const FieldFacts& field) {
    for (TensorId id = 0; id < graph_.tensors.size(); ++id) {
      const FieldValue value = field.value_of(graph_, id);
      if (IsSet(value)) Lose(id, fmt::format("the {} {}", field.id, ShowValue(value)));
    }
  }

  const StatedGraph& graph_;
  const Generation& target_;
  std::vector<std::string>& losses_;
};

}  // namespace

std::vector<std::string> Losses(const StatedGraph& graph, const Generation& generation) {
  std::vector<std::string> losses = graph.unmodelled;
  LossFinder(graph, generation, losses).Run();
  return losses;
}

}  // namespace tensorvet
