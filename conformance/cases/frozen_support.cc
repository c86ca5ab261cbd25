#include "conformance/cases/frozen_support.h"

#include "tensorvet/wire/schema.h"

namespace tensorvet::frozen {
namespace {

AnyOffset OutOfLine(const Attribute& attribute, Packer& out) {
  const wire::FieldLayout& field = attribute.field();
  if (field.is_inline() || !attribute.is_stored()) return {};
  if (field.type == wire::ValueType::kString)
    return out.Text(std::string(AsText(attribute.bytes())));
  if (field.is_scalar()) return out.Raw(Copy(attribute.bytes()), field.width);
  if (!field.is_vector) return out.Table(attribute.Table());
  std::vector<flatbuffers::Offset<void>> tables;
  tables.reserve(attribute.size());
  for (size_t i = 0; i < attribute.size(); ++i) tables.push_back(out.Table(attribute.Table(i)));
  return {out.CreateVector(tables).o};
}

}  // namespace

AnyOffset Packer::Table(const Attributes& attributes) {
  const std::vector<Attribute> all = attributes.All();
  std::vector<AnyOffset> offsets;
  offsets.reserve(all.size());
  for (const Attribute& attribute : all) offsets.push_back(OutOfLine(attribute, *this));
  const flatbuffers::uoffset_t start = StartTable();
  for (size_t i = 0; i < all.size(); ++i) {
    const wire::FieldLayout& field = all[i].field();
    // An old schema lacks the later fields, so not even their defaults are spelt out.
    if (all[i].has_default() && field.since > 0) continue;
    if (!field.is_inline()) {
      AddOffset(field.offset, flatbuffers::Offset<void>(offsets[i]));
    } else if (field.width == 1) {
      AddElement(field.offset, static_cast<uint8_t>(all[i].Bits()),
                 static_cast<uint8_t>(field.default_bits));
    } else if (field.width == 8) {
      AddElement(field.offset, all[i].Bits(), field.default_bits);
    } else {
      AddElement(field.offset, static_cast<uint32_t>(all[i].Bits()),
                 static_cast<uint32_t>(field.default_bits));
    }
  }
  return {EndTable(start)};
}

}  // namespace tensorvet::frozen
