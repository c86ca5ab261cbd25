#include "conformance/runner/attribute_values.h"

#include <algorithm>

#include "tensorvet/attribute_writer.h"
#include "tensorvet/wire/schema.h"

namespace tensorvet {
namespace {

using wire::ValueType;
using Integers = std::vector<int64_t>;

Integers IntegersOf(const Attribute& attribute) {
  Integers integers(attribute.size());
  for (size_t i = 0; i < integers.size(); ++i) integers[i] = attribute.Integer(i);
  return integers;
}

// Empty for a table or a list of floats, which the protocol does not carry.
std::optional<AttributeValue> ValueOf(const Attribute& attribute) {
  const wire::FieldLayout& field = attribute.field();
  if (field.type == ValueType::kString) return std::string(AsText(attribute.bytes()));
  if (field.type == ValueType::kFloat && field.is_vector) return std::nullopt;
  if (field.type == ValueType::kFloat) return attribute.Float();
  if (field.is_scalar() && field.is_vector) return IntegersOf(attribute);
  if (!attribute.Word().empty()) return std::string(attribute.Word());
  if (field.is_scalar()) return attribute.Integer();
  if (!field.is_vector) return std::nullopt;
  std::vector<Integers> lists;
  lists.reserve(attribute.size());
  for (size_t i = 0; i < attribute.size(); ++i)
    lists.push_back(IntegersOf(attribute.Table(i).All().front()));
  return lists;
}

// A value that would be cut to the field's width could pass for the right one.
bool FitsWidth(int64_t number, const wire::FieldLayout& field) {
  const uint64_t mask = UINT64_MAX >> (64 - 8 * field.width);
  return field.IntegerOf(static_cast<uint64_t>(number) & mask) == number;
}

bool Fits(const AttributeValue& value, const wire::FieldLayout& field) {
  const bool is_single = field.is_scalar() && !field.is_vector;
  if (const auto* number = std::get_if<int64_t>(&value))
    return is_single && FitsWidth(*number, field);
  if (std::holds_alternative<float>(value)) return is_single && field.type == ValueType::kFloat;
  if (const auto* text = std::get_if<std::string>(&value)) {
    return field.type == ValueType::kString ||
           (is_single && field.enumeration && field.enumeration->OfName(*text));
  }
  if (const auto* list = std::get_if<Integers>(&value)) {
    return field.is_vector && field.is_scalar() &&
           std::ranges::all_of(*list, [&](int64_t number) { return FitsWidth(number, field); });
  }
  return field.is_vector && field.type == ValueType::kTable;
}

}  // namespace

DescribedAttributes Describe(const Attributes& attributes) {
  DescribedAttributes described;
  for (const Attribute& attribute : attributes.All()) {
    if (attribute.has_default()) continue;
    if (auto value = ValueOf(attribute)) described.emplace(attribute.name(), std::move(*value));
  }
  return described;
}

Result<Attributes> AttributesFrom(const DescribedAttributes& described, const wire::Layout& layout,
                                  StatedGraph& graph) {
  AttributeValues values;
  for (const auto& [name, given] : described) {
    const wire::FieldLayout* field = layout.FindField(name);
    if (field == nullptr)
      return Fail(ErrorKind::kMalformed, "{} has no field {}", layout.name, Quoted(name));
    AttributeValue value = given;
    // JSON writes a whole float as an integer.
    if (field->type == ValueType::kFloat && std::holds_alternative<int64_t>(given)) {
      value = static_cast<float>(get<int64_t>(given));
    }
    // And it has only words for a float that is not finite.
    if (const auto* word = std::get_if<std::string>(&given);
        word && field->type == ValueType::kFloat) {
      value = std::strtof(word->c_str(), nullptr);
    }
    if (!Fits(value, *field))
      return Fail(ErrorKind::kMalformed, "the attribute {} cannot have that value", field->name);
    values[field->name] = std::move(value);
  }
  return ChangedAttributes(Attributes(layout), values, graph);
}

}  // namespace tensorvet
