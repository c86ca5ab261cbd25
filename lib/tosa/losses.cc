#include <algorithm>

#include "lib/tosa/encode.h"
#include "lib/tosa/generation_rules.h"
#include "lib/tosa/name_table.h"
#include "lib/tosa/numbers.h"
#include "lib/tosa/respell.h"
#include "lib/tosa/schema.h"
#include "lib/tosa/stored_data.h"

namespace tensorvet::tosa {
namespace {

// Whether `attributes` are those that `target` gives the operator.
bool HasOwnTable(const Attributes& attributes, const OperatorFacts& facts,
                 const Generation& target) {
  const uint8_t tag = TagOfOperator(facts, target);
  if (tag == 0) return attributes.layout() == nullptr;
  const wire::Layout* own = AttributeLayout(tag, target);
  if (own == nullptr) return false;
  if (attributes.layout() == nullptr) return own->fields.empty();
  return attributes.layout()->name == own->name;
}

// Whether operators take the same operands and attributes in both. SLICE, RESHAPE and TILE changed
// in 0.90, inside family G3.
bool MeansTheSame(const Node& node, const Generation& source, const Generation& target) {
  if (&source == &target) return true;
  if (source.order == k070 && target.order == k080) return true;
  if (source.order == k10 && target.order == k11) return true;
  return source.order == k11 && target.order == k10 && node.unread_descriptor == 0;
}

std::optional<std::string> OpaqueLoss(const StatedGraph& graph, const Node& node,
                                      const Generation& target) {
  const OperatorFacts* facts = OperatorOfName(node.op, target);
  if (!facts) return "is no operator there";
  if (facts->elementwise_inputs != 0 && node.unread_descriptor == 0) return std::nullopt;
  const Generation* source = graph.source_generation;
  if (!source) {
    if (HasOwnTable(node.attributes, *facts, target)) return std::nullopt;
    return "lacks the attribute that its kind needs";
  }
  if (MeansTheSame(node, *source, target)) return std::nullopt;
  if (node.unread_descriptor != 0) {
    return fmt::format("has an opaque attribute, which may mean something else than in {}",
                       source->name);
  }
  return fmt::format("may take other operands or attributes than in {}", source->name);
}

std::optional<std::string> NodeLoss(const StatedGraph& graph, const Node& node,
                                    const Generation& target) {
  const bool bound = node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput;
  if (!node.name.empty() && (bound || !target.Has(Feature::kLocation)))
    return "has the location " + Quoted(node.name);
  if (node.kind == NodeKind::kOpaque) return OpaqueLoss(graph, node, target);
  if (node.kind != NodeKind::kMultiply) return std::nullopt;
  const bool has_shift = node.inputs.count == 3;
  if (has_shift && !target.Has(kShiftOperand)) return "has a shift operand";
  if (!has_shift && target.Has(kShiftOperand)) return "lacks its shift operand";
  if (has_shift && !IsShift(graph.tensors[graph.InputsOf(node)[2].tensor])) {
    return "has a shift that is not i8 [1]";
  }
  return std::nullopt;
}

bool HasOtherRegions(const StatedGraph& graph) {
  for (size_t i = 0; i < graph.blocks.size(); ++i) {
    const Block& block = graph.blocks[i];
    if (block.region != Block().region || (i > 0 && block.starts_region)) return true;
  }
  return false;
}

void FindTensorLosses(const StatedGraph& graph, const Generation& target,
                      std::vector<std::string>& losses) {
  std::vector<size_t> counts(graph.blocks.size());
  for (const Tensor& tensor : graph.tensors) ++counts[tensor.block];
  std::vector<NameTable> names;
  names.reserve(counts.size());
  for (const size_t count : counts) names.emplace_back(graph.tensors, count);
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    const Tensor& tensor = graph.tensors[id];
    if (!names[tensor.block].Add(id))
      losses.push_back(graph.TensorPlace(id) + " has the same name as another tensor");
    const BlockScales* scales = tensor.quantization.blocks();
    if (scales && (scales->size != kBlockSize || !target.Has(scales->type))) {
      losses.push_back(graph.TensorPlace(id) + " has " + tensor.quantization.ToString());
    }
    if (tensor.type == DataType::kShape && tensor.data && target.Has(kNarrowShapeValues) &&
        !ToOldWidth(DataType::kShape, *tensor.data)) {
      losses.push_back(graph.TensorPlace(id) + " has a value that needs over 48 bits");
    }
  }
}

}  // namespace

void FindLosses(const StatedGraph& graph, const Generation& generation,
                std::vector<std::string>& losses) {
  if (!generation.Has(Feature::kRegions) && HasOtherRegions(graph)) {
    losses.emplace_back("the graph has regions other than \"main\"");
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (const auto loss = NodeLoss(graph, graph.nodes[id], generation))
      losses.push_back(graph.NodePlace(id) + " " + *loss);
  }
  FindTensorLosses(graph, generation, losses);
  std::vector<Violation> violations;
  Findings findings(graph, violations);
  CheckForGeneration(graph, generation, findings);
  for (const Violation& violation : violations) losses.push_back(violation.ToString());
}

}  // namespace tensorvet::tosa
