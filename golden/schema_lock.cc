#include <flatbuffers/idl.h>

#include "golden/golden.h"

namespace tensorvet::golden {
namespace {

std::string TypeName(const flatbuffers::Type& type) {
  if (flatbuffers::IsVector(type)) return "[" + TypeName(type.VectorType()) + "]";
  if (type.struct_def) return type.struct_def->name;
  // FlatBuffers' own names for its scalar types differ between its releases.
  std::string name = flatbuffers::IsString(type) ? "string" : "union";
  if (flatbuffers::IsScalar(type.base_type)) {
    const char kind = flatbuffers::IsFloat(type.base_type)      ? 'f'
                      : flatbuffers::IsUnsigned(type.base_type) ? 'u'
                                                                : 'i';
    name = fmt::format("{}{}", kind, 8 * flatbuffers::SizeOf(type.base_type));
  }
  return type.enum_def ? fmt::format("{}:{}", type.enum_def->name, name) : name;
}

}  // namespace

Result<std::vector<std::string>> SchemaFacts(std::string_view schema) {
  flatbuffers::IDLOptions options;
  options.no_warnings = true;
  flatbuffers::Parser parser(options);
  if (!parser.Parse(std::string(schema).c_str()))
    return Fail(ErrorKind::kMalformed, "{}", parser.error_);
  std::vector<std::string> facts{
      fmt::format("root {} identifier {}", parser.root_struct_def_->name, parser.file_identifier_)};
  for (const flatbuffers::StructDef* table : parser.structs_.vec) {
    // A struct cannot grow, so its size is a fact too.
    if (table->fixed)
      facts.push_back(fmt::format("{} takes {} bytes", table->name, table->bytesize));
    for (const flatbuffers::FieldDef* field : table->fields.vec) {
      facts.push_back(fmt::format("{}.{} at {} is {} = {}", table->name, field->name,
                                  field->value.offset, TypeName(field->value.type),
                                  field->value.constant));
    }
  }
  for (const flatbuffers::EnumDef* values : parser.enums_.vec) {
    for (const flatbuffers::EnumVal* value : values->Vals()) {
      const flatbuffers::StructDef* member = value->union_type.struct_def;
      facts.push_back(fmt::format("{}.{} = {}{}", values->name, value->name, value->GetAsInt64(),
                                  member ? " is " + member->name : ""));
    }
  }
  return facts;
}

}  // namespace tensorvet::golden
