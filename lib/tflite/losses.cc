// What a TFLite generation has no way to say.
#include <algorithm>

#include "lib/tflite/encode.h"
#include "lib/tflite/extra_kinds.h"
#include "lib/tflite/numbers.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using Loss = std::optional<std::string>;

Loss ExtrasLoss(Extras extras, const Generation& target) {
  for (const Extra& extra : extras) {
    if (extra.kind->since <= target.order || extra.kind->is_incidental) continue;
    return fmt::format("has the {}, which came in {}", TitleOf(extra),
                       kGenerations[extra.kind->since].name);
  }
  return std::nullopt;
}

Loss QuantizationLoss(const Tensor& tensor) {
  const Quantization& quantization = tensor.quantization;
  if (quantization.blocks() && FindExtra(tensor.extras, extra::kBlockwise) == nullptr)
    return "has block scales that no tensor holds";
  if (!quantization.axis()) return std::nullopt;
  if (quantization.scales().size() == 1)
    return "has an axis with one scale, which would read as per-tensor";
  const bool is_unknown =
      *quantization.axis() < tensor.shape->rank() && !(*tensor.shape)[*quantization.axis()];
  if (is_unknown && FindExtra(tensor.extras, extra::kStartShape) == nullptr)
    return "has scales along an axis of unknown size";
  return std::nullopt;
}

Loss TensorLoss(const Tensor& tensor, const Generation& target) {
  if (!tensor.type || !tensor.shape) return std::nullopt;
  if (tensor.data && !tensor.constant) return "has an initial value";
  if (!tensor.label.empty()) return "has the name " + Quoted(tensor.label) + " besides its own";
  if (tensor.layout == WeightsLayout::kSparse &&
      FindExtra(tensor.extras, extra::kSparsity) == nullptr)
    return "is sparse, but has no indices";
  if (tensor.layout == WeightsLayout::kExternal &&
      FindExtra(tensor.extras, extra::kExternalId) == nullptr)
    return "is external, but names no buffer";
  if (tensor.layout == WeightsLayout::kOldDepthwise) return "has the layout [M,I,H,W]";
  if (Loss loss = QuantizationLoss(tensor)) return loss;
  return ExtrasLoss(tensor.extras, target);
}

Loss NodeLoss(const Node& node, const Generation& target) {
  if (!node.name.empty()) return "has the location " + Quoted(node.name);
  if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput ||
      node.kind == NodeKind::kConstant)
    return std::nullopt;
  const OperatorFacts* facts = OperatorOfName(OperatorNameOf(node));
  if (facts == nullptr || node.embedded.count > 0) return "is no operator of TFLite's";
  if (facts->since > target.order)
    return fmt::format("is an operator that came in {}", kGenerations[facts->since].name);
  if (node.attributes.layout() != nullptr && !TagOf(*node.attributes.layout()))
    return "has the options of another format";
  if (facts->name == "CUSTOM" && FindExtra(node.extras, extra::kCustomCode) == nullptr)
    return "has no custom_code";
  return ExtrasLoss(node.extras, target);
}

// A file tells an unranked tensor from a scalar only by setting has_rank on some other.
bool IsWhollyUnranked(const StatedGraph& graph) {
  const auto is_flagged = [](const Tensor& tensor) {
    return !tensor.omitted && (!tensor.shape || tensor.shape->ranked());
  };
  return !graph.tensors.empty() && std::ranges::none_of(graph.tensors, is_flagged);
}

}  // namespace

void FindLosses(const StatedGraph& graph, const Generation& generation,
                std::vector<std::string>& losses) {
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    if (const Loss loss = TensorLoss(graph.tensors[id], generation))
      losses.push_back(graph.TensorPlace(id) + " " + *loss);
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (const Loss loss = NodeLoss(graph.nodes[id], generation))
      losses.push_back(graph.NodePlace(id) + " " + *loss);
  }
  if (const Loss loss = ExtrasLoss(graph.extras, generation))
    losses.push_back("the model " + *loss);
  if (generation.Has(Feature::kUnranked) && IsWhollyUnranked(graph))
    losses.emplace_back("no tensor has a rank, so all would read as scalars");
  const auto is_plain = [](const Block& block) {
    return block.starts_region && block.region == block.name;
  };
  if (!std::ranges::all_of(graph.blocks, is_plain))
    losses.emplace_back("the graph has a region that is not just one block of the same name");
  for (const Node& node : graph.nodes) {
    const auto is_foreign = [&](const Operand& operand) {
      return operand.tensor != kNoId && graph.tensors[operand.tensor].block != node.block;
    };
    if (std::ranges::none_of(graph.InputsOf(node), is_foreign) &&
        std::ranges::none_of(graph.OutputsOf(node), is_foreign))
      continue;
    losses.push_back(fmt::format("block {} uses a tensor of another block", node.block));
  }
}

}  // namespace tensorvet::tflite
