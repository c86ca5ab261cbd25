#include "lib/operators/site.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "lib/arithmetic.h"
#include "tensorvet/element.h"

namespace tensorvet::operators {
namespace {

// Two entries for each axis of the highest rank. No list that a rule reads is longer.
constexpr int64_t kMaxListLength = 64;

// Unknown for a symbol.
Size NumberIn(std::string_view dim) {
  if (dim[0] < '0' || dim[0] > '9') return {};
  int64_t number = 0;
  std::from_chars(dim.data(), dim.data() + dim.size(), number);
  return number;
}

// All that either of two compatible shapes says.
Shape Merged(const Shape& a, const Shape& b) {
  if (!a.ranked()) return b;
  if (!b.ranked() || a.rank() != b.rank()) return a;
  return {a.rank(), [&](size_t axis) { return a[axis] ? a[axis] : b[axis]; }};
}

}  // namespace

std::string Port::name() const {
  if (position) return fmt::format("{}[{}]", pattern->name, *position);
  return std::string(pattern->name);
}

Size IntegerAt(const Port& port, size_t index) {
  const Tensor& tensor = *port.tensor;
  const DataType type = port.type();
  if (!tensor.constant || !tensor.data || IsFloat(type) || FactsOf(type).bits % 8 != 0) return {};
  if (PackedSize(type, index + 1) > tensor.data->size()) return {};
  return IntegerOf(type, ElementAt(type, *tensor.data, index));
}

Site::Site(Walk& whole, NodeId id, const Signature& signature)
    : walk(whole), node(whole.graph.nodes[id]), id_(id), signature_(signature) {
  // Bindings point to ports, which therefore must not move.
  inputs_.reserve(size_t{node.inputs.count} + node.embedded.count);
  outputs_.reserve(node.outputs.count);
  constexpr size_t kUsualSymbols = 12;
  bindings_.reserve(kUsualSymbols);
  for (const Operand& input : walk.graph.InputsOf(node)) {
    AddPort(inputs_, signature.inputs, input.seen());
  }
  for (const Operand& output : walk.graph.OutputsOf(node)) {
    AddPort(outputs_, signature.outputs, output.tensor);
  }
  result_shapes_.assign(outputs_.size(), Shape::Unranked());
}

void Site::AddPort(std::pmr::vector<Port>& ports, const std::vector<OperandPattern>& patterns,
                   TensorId id) {
  const size_t last = patterns.size() - 1;
  const OperandPattern& pattern = patterns[std::min(ports.size(), last)];
  Port& port = ports.emplace_back(&pattern, id, &walk.graph.tensors[id], walk.ShapeOf(id));
  if (pattern.is_list) port.position = ports.size() - 1 - last;
}

bool Site::AddEmbedded() {
  for (uint32_t i = 0; i < node.embedded.count; ++i) {
    const size_t position = std::min(inputs_.size(), signature_.inputs.size() - 1);
    const std::string_view label = signature_.inputs[position].name;
    const TensorId id = walk.graph.FindEmbedded(node, label);
    if (id == kNoId) {
      Report(Rule::kOperatorOperands, "it lacks its {}", label);
      return false;
    }
    AddPort(inputs_, signature_.inputs, id);
  }
  return true;
}

// Returns false if an operand is omitted that may not be.
bool Site::DropOmitted() {
  if (!inputs_.empty() && inputs_.back().tensor->omitted && inputs_.back().pattern->is_optional) {
    inputs_.pop_back();
  }
  for (const Port& port : inputs_) {
    if (!port.tensor->omitted) continue;
    Report(Rule::kOperatorOperands, "{} is omitted, but is not optional", port.name());
    return false;
  }
  return true;
}

void Site::Check() {
  if (!AddEmbedded() || !DropOmitted()) return;
  for (const std::string_view capability : signature_.needs) Needs(capability);
  CheckTypes(*this, signature_);
  for (Port& port : inputs_) {
    MatchShape(port, *port.pattern);
    CheckSource(port);
  }
  if (walk.table.common_rule) walk.table.common_rule(*this);
  if (signature_.rule) signature_.rule(*this);
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (!result_shapes_[i].ranked()) result_shapes_[i] = ShapeByPattern(*outputs_[i].pattern);
    CheckResult(outputs_[i], result_shapes_[i]);
  }
}

void Site::MatchShape(Port& port, const OperandPattern& pattern) {
  if (!pattern.shape_symbol.empty()) {
    if (same_shape_source_ == nullptr) same_shape_source_ = &port;
    if (port.shape.CompatibleWith(same_shape_)) {
      same_shape_ = Merged(same_shape_, port.shape);
    } else {
      Report(Rule::kOperatorShapes, "{} has shape {}, but must have that of {}, {}", port.name(),
             port.shape.ToString(), same_shape_source_->name(), same_shape_.ToString());
    }
  }
  if (!pattern.has_rank || !port.shape.ranked()) return;
  if (port.shape.rank() != pattern.dims.size()) {
    Report(Rule::kOperatorShapes, "{} has shape {}, but must have rank {}: [{}]", port.name(),
           port.shape.ToString(), pattern.dims.size(), fmt::join(pattern.dims, ","));
    port.shape = Shape::Unranked();
    return;
  }
  for (size_t axis = 0; axis < pattern.dims.size(); ++axis) MatchSize(port, pattern, axis);
}

void Site::MatchSize(const Port& port, const OperandPattern& pattern, size_t axis) {
  const std::string_view dim = pattern.dims[axis];
  const Size size = port.shape[axis];
  if (dim == "_" || !size.known()) return;
  if (const Size number = NumberIn(dim); number.known()) {
    if (!Differ(size, number)) return;
    return Report(Rule::kOperatorShapes, "{} has shape {}, but must have [{}]", port.name(),
                  port.shape.ToString(), fmt::join(pattern.dims, ","));
  }
  const Binding* bound = BindingOf(dim);
  if (bound == nullptr) return bindings_.push_back({dim, size, &port});
  if (!Differ(size, bound->size)) return;
  std::string origin;
  if (const Port* source = bound->source) {
    origin = fmt::format(", as in {} {}", source->name(), source->shape.ToString());
  }
  Report(Rule::kOperatorShapes, "{} has shape {}, which is [{}], but {} must be {}{}", port.name(),
         port.shape.ToString(), fmt::join(pattern.dims, ","), dim, bound->size, origin);
}

// Shape values that other operators compute are still known before the graph runs.
void Site::CheckSource(const Port& port) {
  if (!port.pattern->is_known_early && !port.pattern->is_constant) return;
  const std::optional<NodeKind> source = walk.SourceOf(port.id);
  const bool is_computed_shape = port.type() == DataType::kShape && source != NodeKind::kInput;
  if (port.tensor->constant || is_computed_shape) return;
  if (port.pattern->is_known_early) return Needs(walk.table.lifts_known_early);
  Report(Rule::kOperatorOperands, "{} comes at run time, but must be a constant", port.name());
}

Shape Site::ShapeByPattern(const OperandPattern& pattern) {
  if (!pattern.shape_symbol.empty()) return same_shape_;
  if (!pattern.has_rank) return Shape::Unranked();
  std::pmr::vector<Size> sizes(&memory_);
  sizes.reserve(pattern.dims.size());
  for (const std::string_view dim : pattern.dims) {
    const Size number = NumberIn(dim);
    sizes.push_back(number.known() ? number : Symbol(dim));
  }
  return ToShape(sizes);
}

Shape Site::ToShape(std::span<const Size> sizes) {
  const auto is_impossible = [](Size size) { return size < 0 || size > UINT32_MAX; };
  if (std::ranges::any_of(sizes, is_impossible)) {
    Report(Rule::kOperatorShapes, "its operands give the shape {}, which no tensor can have",
           Show(sizes));
  }
  return {sizes.size(), [&](size_t axis) {
            if (!sizes[axis].known() || is_impossible(sizes[axis])) return kUnknown;
            return Dim(static_cast<uint32_t>(*sizes[axis]));
          }};
}

void Site::CheckResult(const Port& port, const Shape& expected) {
  if (!HoldsResult(walk.graph.format, port.shape, expected)) {
    return Report(Rule::kOperatorShapes, "{} has shape {}, but the operands give {}", port.name(),
                  port.shape.ToString(), expected.ToString());
  }
  // A variable may be written again, with other sizes.
  if (port.shape.is_static() || port.tensor->variable) return;
  Shape refined = Merged(port.shape, expected);
  if (refined != port.shape) walk.Refine(port.id, std::move(refined));
}

const Port* Site::Find(std::string_view name) const {
  for (const std::pmr::vector<Port>* ports : {&inputs_, &outputs_}) {
    for (const Port& port : *ports) {
      if (port.pattern->name == name) return &port;
    }
  }
  return nullptr;
}

void Site::Define(SymbolName name, Size size) {
  if (size.known()) bindings_.push_back({name, size, nullptr});
}

void Site::Match(std::string_view pattern) {
  const OperandPattern parsed = ParseOperand(pattern);
  for (Port& port : inputs_) {
    if (port.pattern->name == parsed.name) MatchShape(port, parsed);
  }
}

void Site::Gives(const Sizes& sizes, size_t result) { result_shapes_[result] = ToShape(sizes); }

bool Site::Flag(std::string_view name) const {
  const std::optional<Attribute> attribute = node.attributes.Find(name);
  return attribute && attribute->Bits() != 0;
}

std::string_view Site::Word(std::string_view name) const {
  const std::optional<Attribute> attribute = node.attributes.Find(name);
  return attribute ? attribute->Word() : "";
}

Size Site::Number(std::string_view name) const {
  if (const std::optional<Attribute> attribute = node.attributes.Find(name)) {
    return attribute->Integer();
  }
  const Port* port = Find(name);
  if (port == nullptr) return {};
  return IntegerAt(*port, 0);
}

std::optional<Sizes> Site::List(std::string_view name, Size length) {
  const std::optional<Attribute> attribute = node.attributes.Find(name);
  const Port* port = Find(name);
  Size stored_length;
  if (attribute) stored_length = attribute->size();
  if (port && port->shape.rank() == 1) stored_length = port->shape[0];
  if (Differ(stored_length, length) || stored_length > kMaxListLength) {
    Report(Rule::kOperatorAttributes, "{} has {}, but must have {}", name,
           Counted(stored_length, "entry"),
           length.known() ? length.ToString() : fmt::format("at most {}", kMaxListLength));
    return std::nullopt;
  }
  if (!stored_length.known()) return std::nullopt;
  Sizes values(*stored_length);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = attribute ? attribute->Integer(i) : IntegerAt(*port, i);
  }
  return values;
}

Sizes Site::FixedList(std::string_view name, size_t length) {
  return List(name, length).value_or(Sizes(length));
}

void Site::AllowedFrom(int order, Rule rule, std::string_view detail) {
  if (walk.generation.order >= order) return walk.NeedsGeneration(order);
  Report(rule, "{}, which is allowed only from {}", detail,
         GenerationsOf(walk.graph.format)[order].name);
}

void Site::Needs(std::string_view capabilities) {
  for (auto each = TakeWord(capabilities); !each.empty(); each = TakeWord(capabilities)) {
    if (std::ranges::count(needs_, each) > 0) continue;
    needs_.push_back(each);
    if (walk.NeedIsUnmet(each)) Report(Rule::kOperatorProfile, "it needs {}", each);
  }
}

void Site::Limit(std::string_view what, Size value, int64_t limit) {
  if (value > limit && walk.LevelIsExceeded()) {
    Report(Rule::kOperatorProfile, "{} is {}, but level {} allows {}", what, value,
           walk.table.level, limit);
  }
}

bool Site::Spend(uint64_t steps) {
  if (!walk.Spend(steps)) was_checked_in_full_ = false;
  return was_checked_in_full_;
}

}  // namespace tensorvet::operators
