// Matches an operator's types against its combinations.
#include <fmt/ranges.h>

#include <algorithm>

#include "lib/operators/site.h"

namespace tensorvet::operators {
namespace {

// Block-scaled values are computed in this type.
constexpr ElementType kUnscaled{DataType::kF32};

std::string Show(ElementType type) {
  return fmt::format("{}{}", type.is_block_scaled ? "block-scaled " : "", NameOf(type.type));
}

bool Has(const TypeSet& set, ElementType type) {
  return (type.is_block_scaled ? set.block_scaled : set.plain).Has(type.type);
}

// The type of a column, and the first operand or the attribute that has it.
struct Column {
  std::optional<ElementType> type;
  const Port* source = nullptr;
};

class TypeMatcher {
 public:
  TypeMatcher(Site& site, const Signature& signature)
      : site_(site), signature_(signature), columns_(signature.columns.size(), site.memory()) {}

  void Run() {
    for (const Port& port : site_.inputs()) Take(port);
    for (const Port& port : site_.outputs()) Take(port);
    if (!TakeAttributes() || columns_.empty()) return;
    for (const TypeCombination& combination : signature_.combinations) {
      if (FittingColumns(combination) < columns_.size()) continue;
      if (combination.lifetime.Covers(site_.walk.generation)) return Accept(combination);
    }
    Refuse();
  }

 private:
  void Take(const Port& port) {
    if (port.pattern->fixed_type) return Expect(port, {*port.pattern->fixed_type}, nullptr);
    if (!port.pattern->column) return NeedType(port.element_type());
    Column& bound = columns_[*port.pattern->column];
    if (!bound.type) {
      bound = {port.element_type(), &port};
    } else if (port.pattern->is_unscaled && bound.type->is_block_scaled) {
      Expect(port, kUnscaled, nullptr);
    } else {
      Expect(port, *bound.type, bound.source);
    }
  }

  void Expect(const Port& port, ElementType type, const Port* like) {
    if (port.element_type() == type) return;
    site_.Report(Rule::kOperatorTypes, "{} is {}, but must be {}{}", port.name(),
                 Show(port.element_type()), Show(type), like ? " like " + like->name() : "");
  }

  // Returns false if one names no type.
  bool TakeAttributes() {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].source) continue;
      const std::optional<Attribute> attribute = site_.node.attributes.Find(signature_.columns[i]);
      if (!attribute) continue;
      const std::optional<DataType> type = site_.walk.table.type_named(attribute->Word());
      if (!type) {
        site_.Report(Rule::kOperatorTypes, "{} is {}, but must name a type", attribute->name(),
                     attribute->ToString());
        return false;
      }
      columns_[i].type = ElementType{*type};
    }
    return true;
  }

  // How many columns fit, from the first on. That of an absent operand fits anything.
  size_t FittingColumns(const TypeCombination& combination) const {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].type && !Has(combination.columns[i], *columns_[i].type)) return i;
    }
    return columns_.size();
  }

  void NeedType(ElementType type) {
    if (site_.walk.table.needs_of) site_.Needs(site_.walk.table.needs_of(type));
  }

  void Accept(const TypeCombination& combination) {
    for (const std::string_view capability : combination.needs) site_.Needs(capability);
    for (const Column& column : columns_) {
      if (column.type) NeedType(*column.type);
    }
    site_.walk.NeedsGeneration(combination.lifetime.first);
    if (!combination.is_portable) {
      site_.Report(Rule::kOperatorPortable, "not every implementation takes {}",
                   Described(columns_.size()));
    }
  }

  std::string NameOfColumn(size_t i) const {
    return columns_[i].source ? columns_[i].source->name() : std::string(signature_.columns[i]);
  }

  // "input i8, weight i4".
  std::string Described(size_t count) const {
    std::vector<std::string> parts;
    for (size_t i = 0; i < count; ++i) {
      if (columns_[i].type) parts.push_back(NameOfColumn(i) + " " + Show(*columns_[i].type));
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }

  std::string Listed(const TypeSet& set) const {
    std::vector<std::string_view> names;
    for (const TypeFacts& facts : AllTypes()) {
      if (set.plain.Has(facts.type) && site_.walk.generation.Has(facts.type)) {
        names.push_back(facts.name);
      }
    }
    if (!set.block_scaled.empty() && site_.walk.generation.Has(Feature::kBlockScales)) {
      names.emplace_back("block-scaled");
    }
    return fmt::to_string(fmt::join(names, " or "));
  }

  // Blames the column at which the combinations that fit longest stop fitting.
  void Refuse() {
    size_t blamed = 0;
    TypeSet allowed;
    for (const TypeCombination& combination : signature_.combinations) {
      const size_t fitting = FittingColumns(combination);
      if (fitting == columns_.size() && combination.lifetime.first > site_.walk.generation.order) {
        return site_.AllowedFrom(combination.lifetime.first, Rule::kOperatorTypes,
                                 "it has " + Described(fitting));
      }
      if (!combination.lifetime.Covers(site_.walk.generation) || fitting < blamed) continue;
      if (fitting > blamed) allowed = {};
      blamed = fitting;
      allowed.plain.AddAll(combination.columns[blamed].plain);
      allowed.block_scaled.AddAll(combination.columns[blamed].block_scaled);
    }
    const std::string context = blamed > 0 ? fmt::format("with {} it ", Described(blamed)) : "";
    site_.Report(Rule::kOperatorTypes, "{} is {}, but {}must be {}", NameOfColumn(blamed),
                 Show(*columns_[blamed].type), context, Listed(allowed));
  }

  Site& site_;
  const Signature& signature_;
  std::pmr::vector<Column> columns_;
};

}  // namespace

void CheckTypes(Site& site, const Signature& signature) { TypeMatcher(site, signature).Run(); }

}  // namespace tensorvet::operators
