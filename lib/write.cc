#include "tensorvet/write.h"

#include <algorithm>

#include "lib/requirements.h"
#include "tensorvet/attribute_writer.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/limits.h"
#include "tensorvet/wire/writer.h"

namespace tensorvet {
namespace {

// The part of the source that a rewrite has to build on: none, unless it holds opaque descriptors.
// Data after the FlatBuffer is left out, since the rewrite stores that anew.
Bytes PartToKeep(const StatedGraph& graph) {
  uint32_t last_descriptor = 0;
  for (const Node& node : graph.nodes) {
    last_descriptor = std::max(last_descriptor, node.unread_descriptor);
  }
  if (last_descriptor == 0) return {};
  if (last_descriptor >= graph.outside_data_start) return graph.source;
  return graph.source.first(std::min<uint64_t>(graph.outside_data_start, graph.source.size()));
}

uint64_t SizeBound(Extras extras) {
  // More than the tables and padding of an extra, or of a link, take.
  constexpr uint64_t kPerPart = 128;
  uint64_t size = 0;
  for (const Extra& extra : extras) {
    size += kPerPart + extra.key.size() + extra.bytes.size() + WrittenSizeBound(extra.table);
    for (const Link& link : extra.links) size += kPerPart + link.name.size();
  }
  return size;
}

// An upper bound on the size of the written file. The builder cannot stop at its own limit.
uint64_t SizeBound(const StatedGraph& graph, const Generation& generation, Bytes old) {
  // More than the tables, vtables and padding of one item take in any format.
  constexpr uint64_t kPerItem = 160;
  constexpr uint64_t kPerOperand = 48;
  constexpr uint64_t kPerSizeOrScale = 12;
  const FormatModule& module = ModuleOf(generation.format);

  uint64_t size = old.size() + kPerItem * (graph.nodes.size() + graph.blocks.size() + 1);
  for (const Node& node : graph.nodes) {
    size += node.name.size() + WrittenSizeBound(node.attributes) + SizeBound(node.extras);
  }
  size += SizeBound(graph.extras);
  for (const Block& block : graph.blocks) size += block.name.size() + block.region.size();
  for (const Operand& operand : graph.operands) {
    size += kPerOperand + graph.tensors[operand.tensor].name.size();
  }
  for (const Tensor& tensor : graph.tensors) {
    size += kPerItem + tensor.name.size() + tensor.label.size() + SizeBound(tensor.extras);
    size += kPerSizeOrScale * (tensor.shape->rank() + tensor.quantization.scales().size());
    if (const BlockScales* scales = tensor.quantization.blocks()) size += scales->data.view.size();
    if (tensor.data) size += module.NewDataBytes(tensor, generation, old);
  }
  return size;
}

// Whether the encoders can follow every part of `graph`.
bool CanBeEncoded(const StatedGraph& graph) {
  for (const Tensor& tensor : graph.tensors) {
    if (!tensor.type || !tensor.shape || tensor.data_misstated) return false;
  }
  for (const Node& node : graph.nodes) {
    const bool is_source = node.kind == NodeKind::kInput || node.kind == NodeKind::kConstant;
    const TensorId result = OnlyTensor(graph.OutputsOf(node));
    if (is_source && result == kNoId) return false;
    if (node.kind == NodeKind::kConstant && !graph.tensors[result].data) return false;
    if (node.kind == NodeKind::kOutput && node.inputs.count != 1) return false;
  }
  return std::ranges::count(graph.operands, kNoId, &Operand::tensor) == 0 &&
         graph.TopologicalOrder().size() == graph.nodes.size();
}

Result<SharedBytes> WriteWhole(const StatedGraph& stated, const Generation& generation) {
  if (stated.format != generation.format) {
    return Fail(ErrorKind::kUsage, "the graph is in format {}; Translate() it before writing {}",
                NameOf(stated.format), generation.name);
  }
  if (!generation.writable) {
    return Fail(ErrorKind::kUnsupported, "{} {} can be read, but not written",
                FactsOf(generation.format).title, generation.name);
  }
  TV_TRY(RequireNoLosses(Losses(stated, generation), generation));
  const Bytes old = PartToKeep(stated);
  const uint64_t bound = SizeBound(stated, generation, old);
  if (bound > kMaxBufferBytes) {
    return Fail(ErrorKind::kUnsupported, "the file could take {} bytes, past the limit of {}",
                bound, kMaxBufferBytes);
  }
  wire::Writer writer(old, bound - old.size());
  return ModuleOf(generation.format).Encode(stated, generation, writer);
}

}  // namespace

Result<SharedBytes> Write(const Graph& graph, const Generation& generation) {
  return WriteWhole(graph.stated(), generation);
}

Status RequireWhole(const StatedGraph& graph) {
  if (CanBeEncoded(graph)) return {};
  return Fail(ErrorKind::kUnsupported, "some of the graph's tensors or connections cannot be read");
}

Result<SharedBytes> WriteAsStated(const StatedGraph& graph, const Generation& generation) {
  TV_TRY(RequireWhole(graph));
  return WriteWhole(graph, generation);
}

}  // namespace tensorvet
