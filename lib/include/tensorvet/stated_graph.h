// The stated view: what a file says, right or wrong, in one form for all formats. Some of
// them name their layers and some their tensors; see FormatFacts::names_tensors.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensorvet/attributes.h"
#include "tensorvet/bytes.h"
#include "tensorvet/extras.h"
#include "tensorvet/generation.h"
#include "tensorvet/tensor_info.h"

namespace tensorvet {

// Positions in StatedGraph's arrays.
using TensorId = uint32_t;
using NodeId = uint32_t;
inline constexpr uint32_t kNoId = UINT32_MAX;

enum class TensorRole : uint8_t {
  kValue,     // What a node gives or takes.
  kEmbedded,  // A constant inside a layer, such as its weights.
  kOverride,  // How one input slot sees its producer's tensor.
};

// How a constant's values are laid out.
enum class WeightsLayout : uint8_t {
  kUsual,  // As the format's newest generation orders them.
  // Depthwise weights as [M,I,H,W]. Their per-axis scales state axis 0, but run along M and I.
  kOldDepthwise,
  kSparse,    // The data holds only some values. An extra says where they belong.
  kExternal,  // The data is empty. An extra says in which other file the values are.
};

struct Tensor {
  // Empty where the file's value cannot be read; a violation then says why.
  std::optional<DataType> type;
  TensorRole role = TensorRole::kValue;
  bool constant = false;
  bool variable = false;
  WeightsLayout layout = WeightsLayout::kUsual;
  // The file has data for it that readers cannot take as its values; a violation says why. `data`
  // then holds the stored bytes, if they can be found, and they serve only to compare files.
  bool data_misstated = false;
  // It is no tensor of the file, but stands where an operator leaves out an optional operand.
  bool omitted = false;
  uint32_t block = 0;
  NodeId owner = kNoId;  // Where layers have the names: the one that states this tensor.
  uint32_t slot = 0;     // Which of the owner's slots.
  std::optional<Shape> shape;
  Quantization quantization;
  std::string_view name;   // Unused if it goes by the name of its owner.
  std::string_view label;  // An embedded constant's field, or a variable's variable_name.
  // Densely packed at the type's own width, without padding, at any alignment.
  std::optional<Bytes> data;
  Extras extras{};

  // Whether any `data` is one value for each element. Its type must be set.
  bool is_dense() const {
    return layout != WeightsLayout::kSparse && layout != WeightsLayout::kExternal &&
           HasFixedSize(*type);
  }
};

// A Tensor::omitted.
Tensor OmittedOperand();

enum class NodeKind : uint8_t {
  kInput,
  kOutput,
  kConstant,
  kDivision,
  kReciprocal,
  kMultiply,
  kIdentity,
  kOpaque,  // Any operator that the evaluator does not run. Node::op names it.
};

std::string_view NameOf(NodeKind kind);
std::optional<NodeKind> FindNodeKind(std::string_view name);

struct Operand {
  TensorId tensor = kNoId;  // kNoId if it dangles.
  TensorId override = kNoId;

  TensorId seen() const { return override == kNoId ? tensor : override; }
};

struct IndexRange {
  uint32_t first = 0;
  uint32_t count = 0;
};

// A layer, an operator, or an entry in a block's list of inputs or outputs.
struct Node {
  NodeKind kind = NodeKind::kOpaque;
  // The union tag in the source. It tells spellings apart, such as Division from ElementwiseBinary.
  uint8_t tag = 0;

  int32_t binding = 0;  // Inputs and outputs only: how a caller names it.
  uint32_t block = 0;
  // Where its table of attributes lies in the source, if that has fields which no schema of ours
  // describes. A rewrite keeps such a table byte for byte. Otherwise 0.
  uint32_t unread_descriptor = 0;
  IndexRange inputs{};  // In StatedGraph::operands, like outputs.
  IndexRange outputs{};
  IndexRange embedded{};    // In StatedGraph::tensors.
  std::string_view name{};  // Its own name or, where tensors have the names, its source location.
  std::string_view op{};    // What the format calls an opaque node.
  Attributes attributes{};
  Extras extras{};
};

struct Block {
  std::string_view region = "main";
  std::string_view name = "main";
  bool starts_region = true;

  bool operator==(const Block&) const = default;
};

// Names and data are views, which `storage` keeps alive. Copies share it.
struct StatedGraph {
  Format format{};
  std::vector<Tensor> tensors;
  std::vector<Node> nodes;
  std::vector<Operand> operands;
  std::vector<Block> blocks;
  Extras extras;  // Those of the whole model.

  // The buffer that opaque descriptors lie in, and the generation whose layout they have.
  Bytes source;
  const Generation* source_generation = nullptr;
  // Where the first data after the FlatBuffer lies in `source`, if there is any.
  uint64_t outside_data_start = UINT64_MAX;
  bool has_outside_data() const { return outside_data_start != UINT64_MAX; }
  // Parts of the source that this view does not hold, and that a rewrite would therefore lose.
  std::vector<std::string> unmodelled;

  std::vector<std::shared_ptr<const void>> storage;

  std::span<const Operand> InputsOf(const Node& node) const { return Operands(node.inputs); }
  std::span<const Operand> OutputsOf(const Node& node) const { return Operands(node.outputs); }
  std::span<const Tensor> EmbeddedIn(const Node& node) const {
    return std::span(tensors).subspan(node.embedded.first, node.embedded.count);
  }

  // The constant that `node` holds in the field `label`, or kNoId.
  TensorId FindEmbedded(const Node& node, std::string_view label) const;
  // Copies `added` to the end of `operands`, which may move the others.
  IndexRange AppendOperands(const std::vector<Operand>& added);

  // Moves `bytes` into `storage`.
  Bytes Keep(Buffer bytes);
  template <typename Item>
  std::span<const Item> KeepList(std::vector<Item> items) {
    if (items.empty()) return {};
    const auto owner = std::make_shared<const std::vector<Item>>(std::move(items));
    storage.push_back(owner);
    return *owner;
  }
  std::string_view Keep(std::string_view text) { return AsText(Keep(Copy(AsBytes(text)))); }

  // The type of the first operand of `node`, which some of its attributes hold a value of.
  std::optional<DataType> OperandType(const Node& node) const;

  // Its own name, or one after its owner such as "div:0" or "conv:weights". The part that the file
  // stores is cut to `max_stored_length`.
  std::string TensorName(TensorId id, size_t max_stored_length = SIZE_MAX) const;
  // What users call a node: its own name, or else that of its first result or operand.
  std::string_view NodeName(const Node& node) const;

  // For messages: `tensor "div:0" (layer 2)` and `layer 2 "div"`. Safe to print.
  std::string TensorPlace(TensorId id) const;
  std::string NodePlace(NodeId id) const;

  // The first block's Input or Output nodes, in the order of their binding ids.
  std::vector<NodeId> Bound(NodeKind kind) const;

  // For each tensor, the first node that gives it a value, or kNoId.
  std::vector<NodeId> Producers() const;

  // Producers before consumers. Nodes on or behind a cycle are left out.
  std::vector<NodeId> TopologicalOrder() const;

  // How many nodes have a Node::unread_descriptor, and how many are of the kind kOpaque.
  size_t UnreadDescriptors() const;
  size_t OpaqueNodes() const;

 private:
  std::span<const Operand> Operands(IndexRange range) const {
    return std::span(operands).subspan(range.first, range.count);
  }
};

}  // namespace tensorvet
