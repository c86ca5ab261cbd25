#include "conformance/cases/excuses.h"

#include <algorithm>

#include "tensorvet/format.h"

namespace tensorvet {
namespace {

bool BroadcastsZeroAgainstOne(const StatedGraph& graph, const Node& node) {
  if (node.kind != NodeKind::kDivision) return false;
  const Shape& a = *graph.tensors[graph.InputsOf(node)[0].seen()].shape;
  const Shape& b = *graph.tensors[graph.InputsOf(node)[1].seen()].shape;
  return (a.KnownElements() == 0) != (b.KnownElements() == 0);
}

bool CopiesAVariable(const StatedGraph& graph, const Node& node) {
  return node.kind == NodeKind::kIdentity &&
         (graph.tensors[graph.InputsOf(node)[0].tensor].variable ||
          graph.tensors[graph.OutputsOf(node)[0].tensor].variable);
}

}  // namespace

std::string_view ExcuseForRefusing(const Sample& sample) {
  if (!sample.excuse.empty()) return sample.excuse;
  for (const Spelling* spelling : sample.style.spellings()) {
    if (spelling->may_be_refused) return excuse::kRecommended;
  }
  const bool has_storage_types = FactsOf(sample.graph.format).has_storage_types;
  for (const Tensor& tensor : sample.graph.tensors) {
    const Quantization& quantization = tensor.quantization;
    if (quantization.axis() && quantization.offset() != 0 && !has_storage_types)
      return excuse::kPerAxisOffset;
    const bool is_quantized =
        has_storage_types ? quantization.is_stated() : IsQuantized(*tensor.type);
    if (is_quantized && quantization.scales()[0] == 0) return excuse::kRecommended;
  }
  if (!std::ranges::all_of(sample.graph.blocks, &Block::starts_region)) {
    return "the specification gives the further blocks of a region no meaning";
  }
  for (const Node& node : sample.graph.nodes) {
    if (CopiesAVariable(sample.graph, node)) {
      return "it is the reference model, not the specification, that reaches a variable by an "
             "identity";
    }
    if (BroadcastsZeroAgainstOne(sample.graph, node)) {
      return "the format does not say how a size of 0 broadcasts";
    }
  }
  return {};
}

}  // namespace tensorvet
