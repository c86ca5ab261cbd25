#include "tensorvet/wire/schema.h"

#include <flatbuffers/reflection_generated.h>

#include <bit>
#include <cstring>

namespace tensorvet::wire {
namespace {

using SchemaAttributes = flatbuffers::Vector<flatbuffers::Offset<reflection::KeyValue>>;

std::string_view TextOf(const flatbuffers::String* text) { return {text->c_str(), text->size()}; }

// The value of the attribute `key`, if it is given.
std::optional<std::string_view> Find(const SchemaAttributes* attributes, const char* key) {
  if (attributes == nullptr) return std::nullopt;
  const reflection::KeyValue* found = attributes->LookupByKey(key);
  if (found == nullptr) return std::nullopt;
  return TextOf(found->value());
}

struct ScalarFacts {
  reflection::BaseType base;
  ValueType type;
  uint32_t width;
};

constexpr ScalarFacts kScalars[] = {
    {reflection::Bool, ValueType::kBool, 1},    {reflection::UType, ValueType::kUnsigned, 1},
    {reflection::Byte, ValueType::kSigned, 1},  {reflection::UByte, ValueType::kUnsigned, 1},
    {reflection::Short, ValueType::kSigned, 2}, {reflection::UShort, ValueType::kUnsigned, 2},
    {reflection::Int, ValueType::kSigned, 4},   {reflection::UInt, ValueType::kUnsigned, 4},
    {reflection::Long, ValueType::kSigned, 8},  {reflection::ULong, ValueType::kUnsigned, 8},
    {reflection::Float, ValueType::kFloat, 4},
};

uint64_t DefaultBits(const reflection::Field& stored, const FieldLayout& field) {
  if (field.type == ValueType::kFloat) {
    return std::bit_cast<uint32_t>(static_cast<float>(stored.default_real()));
  }
  const uint64_t mask = UINT64_MAX >> (64 - 8 * field.width);
  return static_cast<uint64_t>(stored.default_integer()) & mask;
}

}  // namespace

// Copies what flatc says of a schema into the form above.
class Schema::Loader {
 public:
  Loader(const reflection::Schema& stored, std::span<const Generation> generations, Schema& schema)
      : stored_(stored),
        generations_(generations),
        schema_(schema),
        namespace_length_(TextOf(stored.root_table()->name()).rfind('.') + 1) {}

  void Run() {
    for (const reflection::Object* object : *stored_.objects()) LoadLayout(*object);
    for (const reflection::Enum* values : *stored_.enums()) LoadEnumeration(*values);
    schema_.root_ = &LayoutFor(*stored_.root_table());
    schema_.identifier_ = stored_.file_ident()->c_str();
  }

 private:
  std::string_view ShortName(const flatbuffers::String* name) const {
    return TextOf(name).substr(namespace_length_);
  }

  // These may be asked for before they are loaded.
  Layout& LayoutFor(const reflection::Object& object) {
    return schema_.layouts_[ShortName(object.name())];
  }
  Enumeration& EnumerationFor(const reflection::Enum& values) {
    return schema_.enumerations_[ShortName(values.name())];
  }

  int OrderOf(std::string_view generation) const {
    return std::ranges::find(generations_, generation, &Generation::name)->order;
  }

  void LoadEnumeration(const reflection::Enum& values) {
    Enumeration& enumeration = EnumerationFor(values);
    // Words in pairs: a member, and the generation that it came in.
    std::string_view later = Find(values.attributes(), "since").value_or("");
    int since = 0;
    for (const reflection::EnumVal* value : *values.values()) {
      Enumeration::Member member{TextOf(value->name()), value->value()};
      if (std::string_view rest = later; TakeWord(rest, ", ") == member.name) {
        since = OrderOf(TakeWord(rest, ", "));
        later = rest;
      }
      member.since = since;
      if (values.is_union() && value->value() != 0) {
        member.table = &LayoutFor(*stored_.objects()->Get(value->union_type()->index()));
      }
      enumeration.members.push_back(member);
    }
  }

  void LoadLayout(const reflection::Object& object) {
    Layout& layout = LayoutFor(object);
    layout.name = ShortName(object.name());
    layout.is_opaque = Find(object.attributes(), "opaque").has_value();
    layout.fields.resize(object.fields()->size());
    // flatc sorts the fields by name.
    for (const reflection::Field* field : *object.fields())
      layout.fields[field->id()] = Load(*field);
  }

  void LoadType(const reflection::Type& type, FieldLayout& field) {
    field.is_vector = type.base_type() == reflection::Vector;
    const reflection::BaseType base = field.is_vector ? type.element() : type.base_type();
    if (base == reflection::Obj) {
      const reflection::Object& object = *stored_.objects()->Get(type.index());
      field.table = &LayoutFor(object);
      field.type = ValueType::kTable;
      if (!object.is_struct()) return;
      field.type = ValueType::kStruct;
      field.width = static_cast<uint32_t>(object.bytesize());
      field.alignment = static_cast<uint32_t>(object.minalign());
      return;
    }
    if (type.index() >= 0) field.enumeration = &EnumerationFor(*stored_.enums()->Get(type.index()));
    if (base == reflection::String) field.type = ValueType::kString;
    if (base == reflection::Union) field.type = ValueType::kUnion;
    for (const ScalarFacts& scalar : kScalars) {
      if (scalar.base != base) continue;
      field.type = scalar.type;
      field.width = scalar.width;
      field.alignment = scalar.width;
    }
  }

  FieldLayout Load(const reflection::Field& stored) {
    FieldLayout field;
    field.name = TextOf(stored.name());
    field.offset = stored.offset();
    LoadType(*stored.type(), field);
    if (field.is_scalar()) field.default_bits = DefaultBits(stored, field);
    if (const auto alignment = Find(stored.attributes(), "force_align")) {
      field.alignment = static_cast<uint32_t>(std::stoi(std::string(*alignment)));
    }
    if (const auto since = Find(stored.attributes(), "since")) field.since = OrderOf(*since);
    if (const auto holds = Find(stored.attributes(), "holds")) {
      static const std::map<std::string_view, Holds> meanings{{"operand", Holds::kOperandValue},
                                                              {"f32", Holds::kFloat32},
                                                              {"name", Holds::kName},
                                                              {"operator", Holds::kOperatorName}};
      field.holds = meanings.at(*holds);
    }
    field.old_name = Find(stored.attributes(), "was").value_or("");
    field.locates_outside_data = Find(stored.attributes(), "outside_data").has_value();
    if (const auto numbering = Find(stored.attributes(), "numbering")) {
      field.enumeration = &schema_.enumerations_[*numbering];
      if (field.type == ValueType::kTable) field.type = ValueType::kUnion;
    }
    return field;
  }

  const reflection::Schema& stored_;
  std::span<const Generation> generations_;
  Schema& schema_;
  size_t namespace_length_;
};

Schema::Schema(const uint8_t* binary, std::span<const Generation> generations) {
  Loader(*reflection::GetSchema(binary), generations, *this).Run();
}

const Layout* Schema::FindLayout(std::string_view name) const {
  const auto found = layouts_.find(name);
  if (found == layouts_.end()) return nullptr;
  return &found->second;
}

const Enumeration::Member* Enumeration::OfNumber(int64_t number) const {
  // Most members stand at the position of their number.
  const auto position = static_cast<uint64_t>(number);
  if (position < members.size() && members[position].number == number &&
      (position == 0 || members[position - 1].number != number)) {
    return &members[position];
  }
  for (const Member& member : members) {
    if (member.number == number) return &member;
  }
  return nullptr;
}

const Enumeration::Member* Enumeration::OfName(std::string_view name) const {
  for (const Member& member : members) {
    if (SameIgnoringCase(member.name, name)) return &member;
  }
  return nullptr;
}

const Layout* Enumeration::TableOf(uint8_t tag) const {
  if (const Member* member = OfNumber(tag)) return member->table;
  return table_of_unknown_tags;
}

int64_t FieldLayout::IntegerOf(uint64_t bits) const {
  if (type != ValueType::kSigned) return static_cast<int64_t>(bits);
  // Shifting up and back down copies the sign into the bits that the stored value lacks.
  const uint32_t spare = 64 - 8 * width;
  return static_cast<int64_t>(bits << spare) >> spare;
}

const FieldLayout* Layout::FindField(std::string_view field_name) const {
  for (const FieldLayout& field : fields) {
    if (SameIgnoringCase(field.name, field_name)) return &field;
    if (!field.old_name.empty() && SameIgnoringCase(field.old_name, field_name)) return &field;
  }
  return nullptr;
}

uint64_t BitsOf(Bytes bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  return bits;
}

}  // namespace tensorvet::wire
