#include "tensorvet/attribute_writer.h"

#include <bit>

#include "tensorvet/wire/writer.h"

namespace tensorvet {
namespace {

using wire::Entry;
using wire::FieldLayout;
using wire::Ref;
using wire::ValueType;

Ref CopyOutOfLine(const Attribute& attribute, wire::Writer& out) {
  const FieldLayout& field = attribute.field();
  if (field.type == ValueType::kString) return out.Text(AsText(attribute.bytes()));
  if (field.is_scalar()) return out.Data(attribute.bytes(), field.width, field.alignment);
  if (!field.is_vector) return WriteAttributes(attribute.Table(), out);
  std::vector<Ref> tables;
  tables.reserve(attribute.size());
  for (size_t i = 0; i < attribute.size(); ++i) {
    tables.push_back(WriteAttributes(attribute.Table(i), out));
  }
  return out.List(tables);
}

// An empty list stays, since real readers follow its offset without a check.
void AddCopy(const Attribute& attribute, wire::Writer& out, std::vector<Entry>& entries) {
  const FieldLayout& field = attribute.field();
  if (!attribute.is_stored()) return;
  if (!field.is_inline()) {
    entries.emplace_back(field.offset, CopyOutOfLine(attribute, out));
  } else if (!attribute.has_default()) {
    entries.push_back(Entry::Inline(field, attribute.Bits()));
  }
}

Ref WriteIntegers(const std::vector<int64_t>& integers, const FieldLayout& field,
                  wire::Writer& out) {
  Buffer bytes;
  for (const int64_t integer : integers) {
    const auto all_bytes = std::bit_cast<std::array<uint8_t, sizeof(integer)>>(integer);
    bytes.insert(bytes.end(), all_bytes.begin(), all_bytes.begin() + field.width);
  }
  return out.Data(bytes, field.width, field.alignment);
}

Entry EntryFor(const AttributeValue& value, const FieldLayout& field, wire::Writer& out) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return Entry::Inline(field, *integer);
  if (const auto* real = std::get_if<float>(&value)) {
    return Entry::Inline(field, std::bit_cast<uint32_t>(*real));
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (field.enumeration == nullptr) return {field.offset, out.Text(*text)};
    return Entry::Inline(field, field.enumeration->OfName(*text)->number);
  }
  if (const auto* integers = std::get_if<std::vector<int64_t>>(&value)) {
    return {field.offset, WriteIntegers(*integers, field, out)};
  }
  const FieldLayout& inner = field.table->fields.front();
  std::vector<Ref> tables;
  for (const std::vector<int64_t>& integers : get<std::vector<std::vector<int64_t>>>(value)) {
    tables.push_back(out.Table({{inner.offset, WriteIntegers(integers, inner, out)}}));
  }
  return {field.offset, out.List(tables)};
}

Ref WriteChanged(const Attributes& base, const AttributeValues& changes, wire::Writer& out) {
  std::vector<Entry> entries;
  const std::vector<Attribute> attributes = base.All();
  entries.reserve(attributes.size());
  for (const Attribute& attribute : attributes) {
    const auto change = changes.find(attribute.name());
    if (change == changes.end()) {
      AddCopy(attribute, out, entries);
    } else {
      entries.push_back(EntryFor(change->second, attribute.field(), out));
    }
  }
  return out.Table(entries);
}

}  // namespace

Attributes ChangedAttributes(const Attributes& base, const AttributeValues& changes,
                             StatedGraph& graph) {
  constexpr size_t kUsualBytes = 128;
  wire::Writer writer({}, kUsualBytes);
  const SharedBytes buffer = writer.Seal(WriteChanged(base, changes, writer), nullptr);
  graph.storage.push_back(buffer.owner);
  wire::Reader reader(buffer.view);
  Attributes::Survey survey;
  return Attributes::Read(reader.Root(), *base.layout(), survey);
}

Ref WriteAttributes(const Attributes& attributes, wire::Writer& writer) {
  return WriteChanged(attributes, {}, writer);
}

uint64_t WrittenSizeBound(const Attributes& attributes) {
  // More than a table's header takes, or a field with its vtable entry, its length and its padding.
  constexpr uint64_t kPerPart = 32;
  if (!attributes.is_stored()) return 0;
  uint64_t size = kPerPart;
  for (const Attribute& attribute : attributes.All()) {
    size += kPerPart;
    if (!attribute.is_stored() || attribute.field().is_inline()) continue;
    if (attribute.field().type < ValueType::kTable) {
      size += attribute.bytes().size();
      continue;
    }
    for (size_t i = 0; i < attribute.size(); ++i) size += WrittenSizeBound(attribute.Table(i));
  }
  return size;
}

}  // namespace tensorvet
