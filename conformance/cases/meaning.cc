#include "conformance/cases/meaning.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tensorvet/format.h"

namespace tensorvet {
namespace {

// In no particular order. What only names the writer means nothing.
std::string ExtrasText(const StatedGraph& graph, Extras extras) {
  std::multiset<std::string> parts;
  for (const Extra& extra : extras) {
    if (extra.kind->is_incidental) continue;
    std::string part = fmt::format(" {} {} {:02x} {}", extra.kind->name, Quoted(extra.key),
                                   fmt::join(extra.bytes, ""), ShowAttributes(extra.table));
    for (const Link& link : extra.links) {
      part += fmt::format(" {} {} {}", link.role, Quoted(link.name),
                          Quoted(graph.TensorName(link.tensor)));
    }
    parts.insert(std::move(part));
  }
  return fmt::to_string(fmt::join(parts, ""));
}

std::string TensorLine(const StatedGraph& graph, TensorId id) {
  const Tensor& tensor = graph.tensors[id];
  std::string line =
      fmt::format("tensor {} in {}: {} {} {}", Quoted(graph.TensorName(id)), tensor.block,
                  tensor.type ? NameOf(*tensor.type) : "?",
                  tensor.shape ? tensor.shape->ToString() : "?", tensor.quantization.ToString());
  for (const float scale : tensor.quantization.scales())
    line += fmt::format(" {:08x}", std::bit_cast<uint32_t>(scale));
  if (const BlockScales* blocks = tensor.quantization.blocks())
    line += fmt::format(" {:02x}", fmt::join(blocks->data.view, ""));
  if (FactsOf(graph.format).has_storage_types && tensor.quantization.is_stated())
    line += " quantized";
  if (tensor.omitted) line += " omitted";
  if (tensor.constant) line += " constant";
  if (tensor.variable) line += " variable";
  if (tensor.layout != WeightsLayout::kUsual)
    line += fmt::format(" layout {}", std::to_underlying(tensor.layout));
  if (!tensor.label.empty()) line += " " + Quoted(tensor.label);
  if (tensor.data) line += fmt::format(" data {:02x}", fmt::join(*tensor.data, ""));
  return line + ExtrasText(graph, tensor.extras);
}

std::string NodeLine(const StatedGraph& graph, const Node& node) {
  std::string line = fmt::format("{} {} {} in {} binding {}:", NameOf(node.kind), node.op,
                                 Quoted(node.name), node.block, node.binding);
  const auto add = [&](std::span<const Operand> operands) {
    for (const Operand& operand : operands) {
      line += " " + (operand.tensor == kNoId ? "?" : Quoted(graph.TensorName(operand.tensor)));
      if (operand.override != kNoId) line += " as " + Quoted(graph.TensorName(operand.override));
    }
  };
  add(graph.InputsOf(node));
  line += " ->";
  add(graph.OutputsOf(node));
  for (const Attribute& attribute : node.attributes.All()) {
    if (attribute.has_default()) continue;
    line += fmt::format(" {}={}", attribute.name(), attribute.ToString(graph.OperandType(node)));
  }
  return line + ExtrasText(graph, node.extras);
}

}  // namespace

std::vector<std::string> Meaning(const StatedGraph& graph) {
  std::vector<std::string> lines;
  lines.reserve(graph.tensors.size());
  for (TensorId id = 0; id < graph.tensors.size(); ++id) lines.push_back(TensorLine(graph, id));
  for (const Node& node : graph.nodes) lines.push_back(NodeLine(graph, node));
  for (size_t i = 0; i < graph.blocks.size(); ++i) {
    const Block& block = graph.blocks[i];
    lines.push_back(fmt::format("block {}: {} {} {}", i, Quoted(block.region), Quoted(block.name),
                                block.starts_region));
  }
  if (std::string extras = ExtrasText(graph, graph.extras); !extras.empty())
    lines.push_back("model" + extras);
  std::ranges::sort(lines);
  return lines;
}

}  // namespace tensorvet
