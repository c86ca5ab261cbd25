// What `inspect` prints for people.
#include "tools/inspect.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "tensorvet/dims_state.h"
#include "tensorvet/element.h"
#include "tensorvet/fields.h"
#include "tensorvet/format_module.h"
#include "tools/shown_names.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

constexpr size_t kLineWidth = 100;
constexpr size_t kIndent = 6;
constexpr size_t kMaxName = 40;
// Of a constant's values, or of scales.
constexpr size_t kMaxListed = 8;
constexpr size_t kMaxAttribute = 80;

// The start and the end of `text`, which tell real names apart best.
std::string Shortened(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  return fmt::format("{}...{}", text.substr(0, StartOfCharacter(text, most / 3)),
                     text.substr(StartOfCharacter(text, text.size() - most / 2)));
}

// Empty unless it is a small constant of a type whose values can be shown.
std::string ValuesOf(const Tensor& tensor) {
  if (!tensor.constant || !tensor.data || tensor.data_misstated || !tensor.type || !tensor.shape)
    return "";
  const uint64_t count = tensor.shape->KnownElements();
  const DataType type = *tensor.type;
  if (count > kMaxListed || FactsOf(type).bits % 8 != 0 || !tensor.is_dense() ||
      FactsOf(type).type_class == TypeClass::kComplex ||
      tensor.data->size() != PackedSize(type, count))
    return "";
  std::vector<std::string> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = ShowElement(type, ElementAt(type, *tensor.data, i));
  if (tensor.shape->is_scalar()) return values[0];
  return fmt::format("[{}]", fmt::join(values, ","));
}

class Inspection {
 public:
  Inspection(const Reading& reading, const InspectOptions& options)
      : graph_(reading.stated()),
        generation_(reading.generation()),
        options_(options),
        bindings_(graph_.tensors.size()) {
    names_.reserve(graph_.tensors.size());
    const std::vector<bool> is_ambiguous = AmbiguousNames(graph_);
    for (TensorId id = 0; id < graph_.tensors.size(); ++id)
      names_.push_back(NameOfTensor(id, is_ambiguous[id]));
    for (const Node& node : graph_.nodes) NoteBinding(node);
  }

  std::string Tensors() const {
    std::vector<TensorId> order(graph_.tensors.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [this](TensorId a, TensorId b) {
      if (graph_.tensors[a].block != graph_.tensors[b].block)
        return graph_.tensors[a].block < graph_.tensors[b].block;
      return IsNaturallyBefore(names_[a], names_[b]);
    });
    std::vector<std::vector<std::string>> rows{{"tensor", "type", "shape"}};
    if (options_.dims_state) rows[0].emplace_back("dims state");
    rows[0].emplace_back("notes");
    for (const TensorId id : order) {
      if (!graph_.tensors[id].omitted) rows.push_back(RowOf(id));
    }
    return Fitted(Columns(rows));
  }

  std::string Operators() const {
    std::string text;
    uint32_t block = graph_.blocks.size() > 1 ? kNoId : 0;
    for (const NodeId id : RunningOrder()) {
      const Node& node = graph_.nodes[id];
      if (node.kind == NodeKind::kConstant) continue;
      if (node.block != block) text += fmt::format("block {}:\n", BlockName(node.block));
      block = node.block;
      text += fmt::format("  {}\n", LineOf(node));
    }
    return Fitted(text);
  }

  // Empty if the model as a whole has no extras.
  std::string ModelExtras() const {
    std::string text;
    for (const Extra& extra : graph_.extras) text += fmt::format("  {}\n", TextOf(extra));
    return text.empty() ? text : "\nthe model also has:\n" + Fitted(text);
  }

 private:
  std::string Fitted(const std::string& text) const {
    return options_.wide ? text : Wrapped(text, kLineWidth, kIndent);
  }

  // A shortened or ambiguous name ends in the tensor's number, so that no two are alike.
  std::string NameOfTensor(TensorId id, bool is_ambiguous) const {
    if (graph_.tensors[id].omitted) return "none";
    std::string name = Printable(ReferenceTo(graph_, id));
    const NodeId owner = graph_.tensors[id].owner;
    if (owner != kNoId && graph_.nodes[owner].name.empty())
      return fmt::format("#{}{}", owner, name);
    if (options_.wide || name.size() <= kMaxName)
      return is_ambiguous ? fmt::format("{}#{}", name, id) : name;
    return fmt::format("{}#{}", Shortened(name, kMaxName - 4), id);
  }

  std::string BlockName(uint32_t block) const {
    return Shortened(Printable(graph_.blocks[block].name.substr(0, kMaxRepeatedName)), kMaxName);
  }

  void NoteBinding(const Node& node) {
    if (node.kind != NodeKind::kInput && node.kind != NodeKind::kOutput) return;
    for (const Operand& operand :
         node.kind == NodeKind::kInput ? graph_.OutputsOf(node) : graph_.InputsOf(node)) {
      if (operand.tensor == kNoId) continue;
      bindings_[operand.tensor].push_back(fmt::format("{} {}", NameOf(node.kind), node.binding));
    }
  }

  std::string ScalesOf(const Quantization& quantization) const {
    if (options_.wide || quantization.scales().size() <= kMaxListed) return quantization.ToString();
    const auto [least, most] = std::ranges::minmax(quantization.scales());
    const std::string offsets = quantization.offsets().empty()
                                    ? fmt::format("offset {}", quantization.offset())
                                    : "offsets that differ";
    return fmt::format("{} scales from {:.3} to {:.3} axis {} {}", quantization.scales().size(),
                       least, most, *quantization.axis(), offsets);
  }

  std::string TextOf(const Extra& extra) const {
    std::string text = TitleOf(extra);
    if (const std::string value = ShowExtra(graph_, extra); !value.empty()) text += " " + value;
    return options_.wide ? text : Shortened(text, 2 * kMaxAttribute);
  }

  std::string NotesOn(TensorId id) const {
    const Tensor& tensor = graph_.tensors[id];
    std::vector<std::string> notes = bindings_[id];
    if (tensor.constant) notes.emplace_back("constant");
    if (tensor.variable)
      notes.push_back(tensor.label.empty() ? "variable" : "variable " + Quoted(tensor.label));
    if (tensor.role == TensorRole::kOverride) notes.emplace_back("slot override");
    for (const FieldFacts& field : TensorFields()) {
      if (!field.is_named()) continue;
      const FieldValue value = field.value_of(graph_, id);
      if (IsSet(value)) notes.push_back(fmt::format("{} {}", field.id, ShowValue(value)));
    }
    if (tensor.quantization.MattersFor(tensor.type.value_or(DataType::kF32)))
      notes.push_back(ScalesOf(tensor.quantization));
    for (const Extra& extra : tensor.extras) notes.push_back(TextOf(extra));
    return fmt::to_string(fmt::join(notes, ", "));
  }

  std::vector<std::string> RowOf(TensorId id) const {
    const Tensor& tensor = graph_.tensors[id];
    std::vector<std::string> row{names_[id], "unreadable", "unreadable"};
    if (graph_.blocks.size() > 1) row[0] = BlockName(tensor.block) + "/" + row[0];
    if (tensor.type) row[1] = NameOf(*tensor.type);
    if (tensor.shape) row[2] = tensor.shape->ToString();
    if (options_.dims_state) {
      const auto dims = acl::ToDimsState(tensor.shape.value_or(Shape::Unranked()));
      row.push_back(dims ? dims->ToString() : dims.error().message);
    }
    row.push_back(NotesOn(id));
    return row;
  }

  // Block by block. Nodes on or behind a cycle come last in theirs.
  std::vector<NodeId> RunningOrder() const {
    std::vector<NodeId> order = graph_.TopologicalOrder();
    std::vector<bool> is_listed(graph_.nodes.size());
    for (const NodeId id : order) is_listed[id] = true;
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      if (!is_listed[id]) order.push_back(id);
    }
    std::ranges::stable_sort(order, {}, [this](NodeId id) { return graph_.nodes[id].block; });
    return order;
  }

  std::string OperandText(TensorId id) const {
    if (id == kNoId) return "?";
    const std::string values = ValuesOf(graph_.tensors[id]);
    return values.empty() ? names_[id] : values;
  }

  std::string AttributesText(const Node& node) const {
    std::string text;
    for (const Attribute& attribute : node.attributes.All()) {
      // An enum's first value says as much as any other.
      if (attribute.has_default() && (attribute.Word().empty() || attribute.Word() == "UNKNOWN") &&
          attribute.name() != "axis")
        continue;
      const std::string value = attribute.ToString(graph_.OperandType(node));
      text += fmt::format(" {}={}", attribute.name(),
                          options_.wide ? value : Shortened(value, kMaxAttribute));
    }
    if (node.unread_descriptor != 0) text += " (opaque attributes)";
    return text;
  }

  std::string LineOf(const Node& node) const {
    std::vector<std::string> operands;
    for (const Operand& input : graph_.InputsOf(node))
      operands.push_back(OperandText(input.tensor));
    for (uint32_t i = 0; i < node.embedded.count; ++i)
      operands.push_back(OperandText(node.embedded.first + i));
    std::vector<std::string_view> results;
    for (const Operand& output : graph_.OutputsOf(node)) {
      results.emplace_back(output.tensor == kNoId ? std::string_view("?") : names_[output.tensor]);
    }
    if (node.kind == NodeKind::kInput)
      return fmt::format("{} = input {}", fmt::join(results, ", "), node.binding);
    if (node.kind == NodeKind::kOutput)
      return fmt::format("output {} = {}", node.binding, fmt::join(operands, ", "));
    std::string line;
    if (!results.empty()) line = fmt::format("{} = ", fmt::join(results, ", "));
    line += fmt::format("{}({}){}", ModuleOf(graph_.format).OperatorName(graph_, node, generation_),
                        fmt::join(operands, ", "), AttributesText(node));
    for (const Extra& extra : node.extras) line += ", " + TextOf(extra);
    return line;
  }

  const StatedGraph& graph_;
  const Generation& generation_;
  const InspectOptions& options_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> bindings_;  // For each tensor, such as "input 0".
};

}  // namespace

std::string StampsAsText(const Reading& reading) {
  std::vector<std::string> parts;
  for (const Stamp& stamp : StampsOf(reading)) {
    const auto show = [](const auto& value) { return Printable(fmt::to_string(value)); };
    parts.push_back(fmt::format("{} {}", stamp.name, std::visit(show, stamp.value)));
  }
  if (parts.empty()) return "";
  return fmt::format("stamps: {}", fmt::join(parts, ", "));
}

std::string InspectAsTable(const Reading& reading, const InspectOptions& options) {
  const StatedGraph& graph = reading.stated();
  std::string text =
      fmt::format("{} {}, {}: {}, {}\n", NameOf(graph.format), reading.generation().name,
                  reading.valid() ? "valid" : "invalid", Counted(graph.nodes.size(), "node"),
                  Counted(std::ranges::count(graph.tensors, false, &Tensor::omitted), "tensor"));
  if (const std::string stamps = StampsAsText(reading); !stamps.empty()) text += stamps + '\n';
  const Inspection inspection(reading, options);
  return text + inspection.Tensors() + "\noperators, in running order:\n" + inspection.Operators() +
         inspection.ModelExtras();
}

}  // namespace tensorvet
