#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "lib/check.h"
#include "tools/json/transcode.h"
#include "tools/text.h"

namespace tensorvet::json {
namespace {

using schema::Field;
using schema::Layout;

// Bytes that are not UTF-8 take flatc's \x escape, so that none is lost.
std::string ExactString(std::string_view text) {
  if (std::string plain = JsonString(text);
      plain.find("\\ufffd") == std::string::npos || nlohmann::json::parse(plain) == text) {
    return plain;
  }
  return fmt::format("\"\\x{:02x}\"", fmt::join(AsBytes(text), "\\x"));
}

class Printer {
 public:
  Printer(Bytes buffer, const schema::Schema& schema) : reader_(buffer), schema_(schema) {}

  Result<std::string> Run() {
    Table(reader_.Root(), schema_.root());
    TV_TRY(reader_.status());
    if (!losses_.empty())
      return Fail(ErrorKind::kUnsupported, "JSON cannot hold all of this file:{}", Listed(losses_));
    if (out_.size() >= kMaxBytes)
      return Fail(ErrorKind::kUnsupported, "the JSON would be past the limit of {} bytes",
                  kMaxBytes);
    return std::move(out_) + '\n';
  }

 private:
  struct Step {
    std::string_view field;
    std::optional<uint32_t> index{};
  };

  void Lose(std::string_view what) {
    std::string place;
    for (const Step& step : path_)
      place += step.index ? fmt::format("[{}]", *step.index) : fmt::format(".{}", step.field);
    losses_.push_back(fmt::format("{} {}", place.empty() ? "the root" : place.substr(1), what));
  }

  void NewLine() {
    out_ += '\n';
    out_.append(2 * path_.size(), ' ');
  }

  void Scalar(const Field& field, Bytes bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    const size_t spare = 64 - 8 * bytes.size();
    const int64_t number = field.is_signed() ? static_cast<int64_t>(bits << spare) >> spare
                                             : static_cast<int64_t>(bits);
    if (field.type() == flatbuffers::ET_FLOAT) {
      out_ += FloatText(static_cast<uint32_t>(bits));
    } else if (field.type() == flatbuffers::ET_BOOL) {
      out_ += bits != 0 ? "true" : "false";
    } else if (const std::string_view name =
                   field.is_vector() ? "" : schema_.NameOfNumber(field, number);
               !name.empty()) {
      out_ += JsonString(name);
    } else {
      const fmt::format_int digits =
          field.is_signed() ? fmt::format_int(number) : fmt::format_int(bits);
      out_.append(digits.data(), digits.size());
    }
  }

  void Struct(const Layout& layout, Bytes bytes) {
    for (size_t slot = 0; slot < layout.num_elems; ++slot) {
      const Field field(layout, slot);
      out_ += fmt::format("{}\"{}\": ", slot == 0 ? "{" : ", ", field.name());
      Scalar(field, bytes.subspan(layout.values[slot], field.width()));
    }
    out_ += '}';
  }

  void Vector(const wire::Table& table, const Field& field) {
    out_ += '[';
    if (field.is_scalar()) {
      const size_t width = field.width();
      const Bytes bytes = table.Vector(field.offset(), field.width()).value_or(Bytes());
      for (size_t at = 0; at < bytes.size() && out_.size() < kMaxBytes; at += width) {
        if (at > 0) out_ += ", ";
        Scalar(field, bytes.subspan(at, width));
      }
    } else {
      const wire::Offsets elements = table.Children(field.offset());
      for (uint32_t i = 0; i < elements.size() && out_.size() < kMaxBytes; ++i) {
        if (i > 0) out_ += ',';
        path_.push_back({"", i});
        NewLine();
        if (field.type() == flatbuffers::ET_STRING) {
          out_ += ExactString(elements.StringAt(i));
        } else {
          Table(elements.TableAt(i), *field.referent());
        }
        path_.pop_back();
      }
      if (elements.size() > 0) NewLine();
    }
    out_ += ']';
  }

  void Member(const wire::Table& table, const Field& field) {
    if (field.is_vector()) return Vector(table, field);
    if (field.is_scalar() || field.is_struct()) {
      const auto bytes =
          table.Inline(field.offset(), field.width(), field.is_struct() ? 4 : field.width());
      if (!bytes) return;
      // TOSA's offset and scale_offset.
      if (field.name().ends_with("offset") && field.width() == 8 &&
          LoadAt<uint64_t>(*bytes, 0) > 1) {
        Lose("points to data after the buffer");
      }
      return field.is_struct() ? Struct(*field.referent(), *bytes) : Scalar(field, *bytes);
    }
    if (field.type() == flatbuffers::ET_STRING) {
      out_ += ExactString(table.String(field.offset()).value_or(""));
      return;
    }
    const uint8_t tag =
        schema_.IsTagged(field) ? table.Scalar<uint8_t>(wire::FieldOfSlot(field.slot() - 1)) : 0;
    const Layout* layout = schema_.TableOf(field, tag);
    if (!layout) return Lose("has no known tag");
    Table(table.Child(field.offset()), *layout);
  }

  void Table(const wire::Table& table, const Layout& layout) {
    if (table.HasAnyFrom(wire::FieldOfSlot(layout.num_elems))) {
      Lose(schema_.IsOpaque(layout) ? "is an opaque descriptor"
                                    : "has fields that have no name here");
    }
    out_ += '{';
    bool any = false;
    for (size_t slot = 0; slot < layout.num_elems; ++slot) {
      const Field field(layout, slot);
      if (!table.Has(field.offset())) continue;
      if (std::exchange(any, true)) out_ += ',';
      path_.push_back({field.name()});
      NewLine();
      out_.append("\"").append(field.name()).append("\": ");
      Member(table, field);
      path_.pop_back();
    }
    if (any) NewLine();
    out_ += '}';
  }

  wire::Reader reader_;
  const schema::Schema& schema_;
  std::string out_;
  std::vector<Step> path_;
  std::vector<std::string> losses_;
};

}  // namespace

Result<std::string> Print(Bytes buffer, const schema::Schema& schema) {
  return Printer(buffer, schema).Run();
}

}  // namespace tensorvet::json
