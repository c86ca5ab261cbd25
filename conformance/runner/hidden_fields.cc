#include "conformance/runner/hidden_fields.h"

#include "tensorvet/format.h"
#include "tools/diff/interface.h"

namespace tensorvet {
namespace {

constexpr std::string_view kHideable[] = {"name",    "quantization", "constant",
                                          "data",    "variable",     "variable_name",
                                          "binding", "attributes",   "block_names"};

void Hide(Tensor& tensor, const NameSet& hidden) {
  if (hidden.contains("name")) tensor.name = {};
  if (hidden.contains("quantization")) tensor.quantization = {};
  if (hidden.contains("constant")) tensor.constant = false;
  if (hidden.contains("data")) tensor.data.reset();
  if (hidden.contains("variable")) tensor.variable = false;
  if (hidden.contains("variable_name") && tensor.role == TensorRole::kValue) tensor.label = {};
}

}  // namespace

std::span<const std::string_view> HideableFields() { return kHideable; }

StatedGraph ShownPartOf(StatedGraph graph, const FormatClaim& claim) {
  if (claim.shows == Shows::kInterface) graph = InterfaceOf(graph);
  // The protocol has no members for these, so only a saved file shows them.
  DropExtras(graph);
  const NameSet& hidden = claim.hidden_fields;
  for (Tensor& tensor : graph.tensors) Hide(tensor, hidden);
  for (Node& node : graph.nodes) {
    // The protocol has no member for a source location.
    if (hidden.contains("name") || FactsOf(graph.format).names_tensors) node.name = {};
    if (hidden.contains("binding")) node.binding = 0;
    if (hidden.contains("attributes")) node.attributes = {};
  }
  if (hidden.contains("block_names")) std::ranges::fill(graph.blocks, Block());
  return graph;
}

}  // namespace tensorvet
