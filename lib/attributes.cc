#include "tensorvet/attributes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "tensorvet/element.h"
#include "tensorvet/wire/schema.h"

namespace tensorvet {
namespace {

using wire::FieldLayout;
using wire::ValueType;

// An offset, and the length in front of a list, both take four bytes.
constexpr size_t kWordBytes = 4;

template <typename T>
T Load(const uint8_t* address) {
  return LoadAt<T>({address, sizeof(T)}, 0);
}

const uint8_t* Follow(const uint8_t* offset) { return offset + Load<uint32_t>(offset); }

bool IsOneEnum(const FieldLayout& field) {
  return field.enumeration != nullptr && field.is_inline();
}

void NoteSince(const FieldLayout& field, int since, Attributes::Survey& survey) {
  if (since <= survey.since) return;
  survey.since = since;
  survey.newest_field = &field;
}

void SurveyScalar(const FieldLayout& field, uint64_t bits, Attributes::Survey& survey) {
  if (bits == field.default_bits) return;
  NoteSince(field, field.since, survey);
  if (field.enumeration == nullptr) return;
  const int64_t number = field.IntegerOf(bits);
  if (const wire::Enumeration::Member* member = field.enumeration->OfNumber(number)) {
    NoteSince(field, member->since, survey);
  } else if (survey.unknown_field == nullptr) {
    survey.unknown_field = &field;
    survey.unknown_value = number;
  }
}

// Reading through `table` is what checks the offsets.
void ReadField(const wire::Table& table, const FieldLayout& field, Attributes::Survey& survey) {
  if (field.is_inline()) {
    const std::optional<Bytes> bytes = table.Inline(field.offset, field.width, field.alignment);
    if (bytes) SurveyScalar(field, wire::BitsOf(*bytes), survey);
  } else if (field.type == ValueType::kString) {
    table.String(field.offset);
  } else if (field.is_scalar()) {
    table.Vector(field.offset, field.width);
  } else if (field.is_vector) {
    const wire::Offsets children = table.Children(field.offset);
    for (uint32_t i = 0; i < children.size(); ++i) {
      Attributes::Read(children.TableAt(i), *field.table, survey);
    }
  } else if (field.type == ValueType::kUnion) {
    const wire::Layout* held =
        field.enumeration->TableOf(table.Scalar<uint8_t>(field.tag_offset()));
    const wire::Table child = table.Child(field.offset);
    if (held != nullptr) Attributes::Read(child, *held, survey);
  } else {
    Attributes::Read(table.Child(field.offset), *field.table, survey);
  }
}

// NaNs differ in their bits, which the usual text does not show.
std::string FloatText(DataType type, uint64_t bits) {
  if (IsIeeeFloat(type) && std::isnan(DecodeFloat(type, bits))) {
    return fmt::format("nan({:#x})", bits);
  }
  return ShowElement(type, bits);
}

}  // namespace

Attributes Attributes::Read(const wire::Table& table, const wire::Layout& layout, Survey& survey) {
  if (!table) return Attributes(layout);
  for (const FieldLayout& field : layout.fields) ReadField(table, field, survey);
  if (table.HasAnyFrom(layout.end())) survey.has_later_fields = true;
  return {&layout, table.address()};
}

// Null for an absent field.
const uint8_t* Attributes::AddressOf(wire::Field field) const {
  if (table_ == nullptr) return nullptr;
  const uint8_t* vtable = table_ - Load<int32_t>(table_);
  if (field >= Load<uint16_t>(vtable)) return nullptr;
  const auto position = Load<uint16_t>(vtable + field);
  return position == 0 ? nullptr : table_ + position;
}

Attribute Attributes::At(const FieldLayout& field) const {
  const uint8_t* address = AddressOf(field.offset);
  const wire::Layout* table = field.table;
  if (field.type == ValueType::kUnion) {
    const uint8_t* tag = AddressOf(field.tag_offset());
    table = field.enumeration->TableOf(tag != nullptr ? *tag : 0);
    if (table == nullptr) address = nullptr;
  }
  if (address == nullptr || field.is_inline()) return {field, address, table};
  return {field, Follow(address), table};
}

std::vector<Attribute> Attributes::All() const {
  std::vector<Attribute> all;
  if (layout_ == nullptr) return all;
  all.reserve(layout_->fields.size());
  for (const FieldLayout& field : layout_->fields) all.push_back(At(field));
  return all;
}

std::optional<Attribute> Attributes::Find(std::string_view name) const {
  if (layout_ == nullptr) return std::nullopt;
  for (const FieldLayout& field : layout_->fields) {
    if (field.name == name) return At(field);
  }
  return std::nullopt;
}

std::string_view Attribute::name() const { return field_->name; }

bool Attribute::has_default() const {
  if (stored_ == nullptr) return true;
  if (field_->is_vector || field_->type == ValueType::kString) return size() == 0;
  if (field_->is_scalar()) return Bits() == field_->default_bits;
  return std::ranges::all_of(Table().All(), &Attribute::has_default);
}

int Attribute::since() const {
  if (has_default()) return 0;
  if (!IsOneEnum(*field_)) return field_->since;
  const wire::Enumeration::Member* member = field_->enumeration->OfNumber(Integer());
  if (member == nullptr) return field_->since;
  return std::max(field_->since, member->since);
}

size_t Attribute::size() const {
  if (!field_->is_vector && field_->type != ValueType::kString) return 1;
  if (stored_ == nullptr) return 0;
  return Load<uint32_t>(stored_);
}

uint64_t Attribute::Bits(size_t index) const {
  if (field_->is_vector) return wire::BitsOf(bytes().subspan(index * field_->width, field_->width));
  if (stored_ == nullptr) return field_->default_bits;
  // Readers take any byte but 0 as true.
  if (field_->type == ValueType::kBool) return *stored_ != 0;
  return wire::BitsOf({stored_, field_->width});
}

int64_t Attribute::Integer(size_t index) const { return field_->IntegerOf(Bits(index)); }

float Attribute::Float(size_t index) const {
  return std::bit_cast<float>(static_cast<uint32_t>(Bits(index)));
}

std::string_view Attribute::Word() const {
  if (!IsOneEnum(*field_)) return {};
  const wire::Enumeration::Member* member = field_->enumeration->OfNumber(Integer());
  if (member == nullptr) return {};
  return member->name;
}

Bytes Attribute::bytes() const {
  if (stored_ == nullptr) return {};
  if (field_->type == ValueType::kString) return {stored_ + kWordBytes, size()};
  return {stored_ + kWordBytes, size() * field_->width};
}

Attributes Attribute::Table(size_t index) const {
  if (!field_->is_vector) return {table_, stored_};
  return {table_, Follow(stored_ + kWordBytes + index * kWordBytes)};
}

std::optional<DataType> Attribute::HeldType(std::optional<DataType> operand_type) const {
  std::optional<DataType> type;
  if (field_->holds == wire::Holds::kOperandValue) type = operand_type;
  if (field_->holds == wire::Holds::kFloat32) type = DataType::kF32;
  if (!type || FactsOf(*type).bits % 8 != 0 || size() < PackedSize(*type, 1)) return std::nullopt;
  return type;
}

std::string Attribute::ScalarText(size_t index) const {
  if (field_->type == ValueType::kFloat) return FloatText(DataType::kF32, Bits(index));
  if (field_->type == ValueType::kBool) return fmt::to_string(Bits(index) != 0);
  if (!field_->is_vector && !Word().empty()) return std::string(Word());
  return fmt::to_string(Integer(index));
}

std::string Attribute::ToString(std::optional<DataType> operand_type) const {
  if (field_->type == ValueType::kString) return Quoted(AsText(bytes()));
  if (const std::optional<DataType> type = HeldType(operand_type)) {
    return FloatText(*type, ElementAt(*type, bytes(), 0));
  }
  std::string text;
  for (size_t i = 0; i < size(); ++i) {
    if (i > 0) text += ',';
    text += field_->is_scalar() ? ScalarText(i) : '{' + ShowAttributes(Table(i)) + '}';
  }
  if (field_->is_vector) return '[' + text + ']';
  return text;
}

std::string ShowAttributes(const Attributes& attributes, std::optional<DataType> operand_type) {
  std::vector<std::string> parts;
  for (const Attribute& attribute : attributes.All()) {
    if (attribute.has_default()) continue;
    parts.push_back(fmt::format("{}={}", attribute.name(), attribute.ToString(operand_type)));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace tensorvet
