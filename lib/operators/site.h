// One operator under one signature: what its rule can ask, and how it reports.
#pragma once

#include <array>
#include <memory_resource>

#include "lib/operators/walk.h"

namespace tensorvet::operators {

// An operand or a result, which has a type and a shape.
struct Port {
  const OperandPattern* pattern;
  TensorId id;
  const Tensor* tensor;
  // Unranked also if its rank has been reported as wrong, so that rules pass over it.
  Shape shape;
  std::optional<size_t> position{};  // Within a list.

  DataType type() const { return *tensor->type; }
  ElementType element_type() const { return {type(), tensor->quantization.blocks() != nullptr}; }
  // "bias", or "input1[2]" in a list.
  std::string name() const;
};

// The name of a size, such as "OC". Its letters, of which there are at most eight, are packed into
// one number: comparing them as text would take a fifth of an operator's check.
class SymbolName {
 public:
  // NOLINTBEGIN(google-explicit-constructor): rules spell symbols as text.
  constexpr SymbolName(std::string_view name) {
    for (const char letter : name) letters_ = letters_ << 8 | static_cast<uint8_t>(letter);
  }
  constexpr SymbolName(const char* name) : SymbolName(std::string_view(name)) {}
  // NOLINTEND(google-explicit-constructor)

  bool operator==(const SymbolName&) const = default;

 private:
  uint64_t letters_ = 0;
};

class Site {
 public:
  // The node's numbers of operands must fit `signature`.
  Site(Walk& whole, NodeId id, const Signature& signature);

  // Applies the patterns, the types and the rules, and then compares the results' shapes.
  void Check();
  std::vector<Shape> ResultShapes() const { return {result_shapes_.begin(), result_shapes_.end()}; }
  bool was_checked_in_full() const { return was_checked_in_full_; }

  std::span<const Port> inputs() const { return inputs_; }
  std::span<const Port> outputs() const { return outputs_; }
  // Null if the operator has no operand or result of that name.
  const Port* Find(std::string_view name) const;

  // The size that the patterns have bound to a symbol. Unknown if they have not.
  Size Symbol(SymbolName name) const {
    const Binding* bound = BindingOf(name);
    return bound != nullptr ? bound->size : Size();
  }
  void Define(SymbolName name, Size size);
  // Applies a further pattern, such as "weights:_[M,IC,KH,KW]", to the shape of that operand.
  void Match(std::string_view pattern);
  // Sets the shape of a result that its pattern does not give.
  void Gives(const Sizes& sizes, size_t result = 0);
  void Gives(const Shape& shape, size_t result = 0) { result_shapes_[result] = shape; }

  // These read an attribute. One that the operator lacks is false, empty or unknown.
  bool Flag(std::string_view name) const;
  std::string_view Word(std::string_view name) const;
  // These read an attribute, or else a constant operand of that name. Values that come at run time
  // are unknown. Number() takes the first.
  Size Number(std::string_view name) const;
  // Empty if the length is unknown, or is reported as differing from `length`.
  std::optional<Sizes> List(std::string_view name, Size length);
  // Always has `length` entries.
  Sizes FixedList(std::string_view name, size_t length);

  template <typename... Args>
  void Report(Rule rule, fmt::format_string<Args...> format, Args&&... args) {
    walk.Add(rule, walk.PlaceOf(id_), fmt::format(format, std::forward<Args>(args)...));
  }
  // What `detail` says is a violation only before the generation `order`.
  void AllowedFrom(int order, Rule rule, std::string_view detail);
  // `capabilities` are profiles and extensions, with spaces between them.
  void Needs(std::string_view capabilities);
  // `what` is past the format's level if `value` is above `limit`.
  void Limit(std::string_view what, Size value, int64_t limit);
  // Like Walk::Spend(). If it fails, the operator counts as not checked.
  bool Spend(uint64_t steps);

  // For lists that live as long as this object.
  std::pmr::memory_resource* memory() { return &memory_; }

  Walk& walk;
  const Node& node;

 private:
  struct Binding {
    SymbolName symbol;
    Size size;
    const Port* source;  // Null if a rule has defined it.
  };

  const Binding* BindingOf(SymbolName name) const {
    for (const Binding& binding : bindings_) {
      if (binding.symbol == name) return &binding;
    }
    return nullptr;
  }
  void AddPort(std::pmr::vector<Port>& ports, const std::vector<OperandPattern>& patterns,
               TensorId id);
  bool AddEmbedded();
  bool DropOmitted();
  void MatchShape(Port& port, const OperandPattern& pattern);
  void MatchSize(const Port& port, const OperandPattern& pattern, size_t axis);
  void CheckSource(const Port& port);
  Shape ShapeByPattern(const OperandPattern& pattern);
  void CheckResult(const Port& port, const Shape& expected);
  Shape ToShape(std::span<const Size> sizes);

  NodeId id_;
  const Signature& signature_;
  // Allocating the lists below would take as long as the rest of an operator's check.
  alignas(Port) std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<Port> inputs_{&memory_};
  std::pmr::vector<Port> outputs_{&memory_};
  std::pmr::vector<Binding> bindings_{&memory_};
  // The first operand that has a shape symbol, and all that is known of that shape. No signature
  // has two such symbols.
  const Port* same_shape_source_ = nullptr;
  Shape same_shape_ = Shape::Unranked();
  std::pmr::vector<Shape> result_shapes_{&memory_};
  std::pmr::vector<std::string_view> needs_{&memory_};
  bool was_checked_in_full_ = true;
};

// Reports the first operand whose type fits none of the combinations, and notes what they need.
void CheckTypes(Site& site, const Signature& signature);

// Element `index` of a constant integer operand. Unknown if it has no such element.
Size IntegerAt(const Port& port, size_t index);

}  // namespace tensorvet::operators
