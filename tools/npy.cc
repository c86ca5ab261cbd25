// A .npy file is the magic, two version bytes, the header's length, the header, and the data. The
// length takes two bytes in version 1 and four in later ones. The header is a Python dict:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2,3,), }
#include "tools/npy.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "tensorvet/wording.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLengthOffset = kMagic.size() + 2;
constexpr size_t kVersion1HeaderOffset = kLengthOffset + sizeof(uint16_t);
constexpr size_t kLaterHeaderOffset = kLengthOffset + sizeof(uint32_t);
// The header is padded so that the data starts at a multiple of this.
constexpr size_t kDataAlignment = 64;
// NumPy's own limit.
constexpr size_t kMaxRank = 64;

// What follows `'key':` in the header, or nothing.
std::string_view After(std::string_view header, std::string_view key) {
  const size_t at = header.find(key);
  if (at == std::string_view::npos) return "";
  const size_t colon = header.find(':', at);
  if (colon == std::string_view::npos) return "";
  return Trimmed(header.substr(colon + 1));
}

struct Dtype {
  bool big_endian;
  char kind;
  size_t width;
};

bool IsOneOf(char c, std::string_view choices) { return choices.find(c) != std::string_view::npos; }

// Reads a dtype such as '<f4' at the start of `text`. Empty unless it is a plain number.
std::optional<Dtype> ParseDtype(std::string_view text) {
  constexpr std::string_view kQuotes = "'\"";
  constexpr size_t kLength = 5;
  if (text.size() < kLength || !IsOneOf(text[0], kQuotes) || !IsOneOf(text[kLength - 1], kQuotes)) {
    return std::nullopt;
  }
  const char byte_order = text[1];
  const char kind = text[2];
  const char width = text[3];
  if (!IsOneOf(byte_order, "<>|=") || !IsOneOf(kind, "fiubV") || !IsOneOf(width, "1248")) {
    return std::nullopt;
  }
  return Dtype{byte_order == '>', kind, static_cast<size_t>(width - '0')};
}

std::string_view NameOfKind(char kind) {
  if (kind == 'f') return "float";
  if (kind == 'i') return "int";
  if (kind == 'u') return "uint";
  return "void";
}

char KindOf(DataType type) {
  if (type == DataType::kBool) return 'b';
  if (type == DataType::kF16 || type == DataType::kF32 || type == DataType::kF64) return 'f';
  // The floats that NumPy lacks go as their bits.
  if (IsFloat(type) || !FactsOf(type).is_signed) return 'u';
  return 'i';
}

std::optional<Shape> ParseShape(std::string_view text) {
  const size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) return std::nullopt;
  std::vector<std::string_view> parts = Split(text.substr(1, end - 1), ',');
  if (Trimmed(parts.back()).empty()) parts.pop_back();
  if (parts.size() > kMaxRank) return std::nullopt;
  std::vector<Dim> dims;
  for (std::string_view part : parts) {
    part = Trimmed(part);
    // Python 2 wrote long integers as 3L.
    if (part.ends_with('L')) part.remove_suffix(1);
    uint32_t size = 0;
    const auto [last, error] = std::from_chars(part.data(), part.data() + part.size(), size);
    if (error != std::errc() || last != part.data() + part.size()) return std::nullopt;
    dims.emplace_back(size);
  }
  return Shape(dims);
}

// `array` is in Fortran order, in which the first axis is the innermost.
Buffer ToRowMajor(const NpyArray& array) {
  const Bytes from = array.data.view;
  std::vector<size_t> sizes;
  std::vector<size_t> strides;
  size_t stride = array.width;
  for (const Dim dim : array.shape.dims()) {
    if (*dim == 1) continue;
    sizes.push_back(*dim);
    strides.push_back(stride);
    stride *= *dim;
  }
  Buffer to(from.size());
  std::vector<size_t> index(sizes.size());
  for (size_t at = 0, source = 0; at < to.size(); at += array.width) {
    std::memcpy(&to[at], &from[source], array.width);
    // Counts `index` up like an odometer, and keeps `source` at the element that it names.
    for (size_t axis = sizes.size(); axis-- > 0;) {
      source += strides[axis];
      if (++index[axis] < sizes[axis]) break;
      source -= strides[axis] * sizes[axis];
      index[axis] = 0;
    }
  }
  return to;
}

Buffer SwapBytes(const NpyArray& array) {
  Buffer swapped = Copy(array.data.view);
  for (size_t at = 0; at < swapped.size(); at += array.width) {
    std::reverse(&swapped[at], &swapped[at] + array.width);
  }
  return swapped;
}

Result<std::string_view> HeaderOf(Bytes file) {
  const std::string_view text = AsText(file);
  if (text.starts_with("PK")) {
    return Fail(ErrorKind::kUnsupported,
                "the file is an .npz archive; save one array with numpy.save");
  }
  if (!text.starts_with(kMagic) || text.size() < kLaterHeaderOffset) {
    return Fail(ErrorKind::kMalformed, "the file is not a .npy array");
  }
  const uint8_t version = file[kMagic.size()];
  if (version < 1 || version > 3) {
    return Fail(ErrorKind::kUnsupported, ".npy version {} is not 1, 2 or 3", version);
  }
  size_t start = kVersion1HeaderOffset;
  size_t length = LoadAt<uint16_t>(file.subspan(kLengthOffset), 0);
  if (version > 1) {
    start = kLaterHeaderOffset;
    length = LoadAt<uint32_t>(file.subspan(kLengthOffset), 0);
  }
  if (length > text.size() - start) {
    return Fail(ErrorKind::kMalformed, "the .npy header is truncated");
  }
  return text.substr(start, length);
}

}  // namespace

std::string NpyArray::TypeName() const {
  if (kind == 'b') return "bool";
  return fmt::format("{}{}", NameOfKind(kind), 8 * width);
}

bool NpyArray::Holds(DataType type) const {
  const auto wanted = NpyArrayOf(type, {});
  if (!wanted || wanted->width != width) return false;
  const bool is_float_as_bits = wanted->kind == 'u' && IsFloat(type);
  return kind == wanted->kind || (kind == 'V' && is_float_as_bits);
}

Result<NpyArray> ParseNpy(const SharedBytes& file) {
  TV_LET(header, HeaderOf(file.view));
  const std::string_view descr = After(header, "descr");
  const std::string_view order = After(header, "fortran_order");
  const std::optional<Shape> shape = ParseShape(After(header, "shape"));
  if (!shape || !(order.starts_with("True") || order.starts_with("False"))) {
    return Fail(ErrorKind::kMalformed, "the .npy header has no readable shape or fortran_order");
  }
  const std::optional<Dtype> dtype = ParseDtype(descr);
  if (!dtype) {
    constexpr size_t kShownBytes = 40;
    const std::string_view shown = descr.substr(0, std::min(descr.find(','), kShownBytes));
    return Fail(ErrorKind::kUnsupported, "the array's dtype {} is not a plain number",
                Quoted(shown));
  }
  const auto header_offset = static_cast<size_t>(AsBytes(header).data() - file.view.data());
  const Bytes data = file.view.subspan(header_offset + header.size());
  NpyArray array{dtype->kind, dtype->width, *shape, {data, file.owner}};
  if (data.size() % array.width != 0 || data.size() / array.width != shape->KnownElements()) {
    return Fail(ErrorKind::kMalformed, "the array is {} {}, but the file has {} of data",
                array.TypeName(), shape->ToString(), Counted(data.size(), "byte"));
  }
  if (order.starts_with("True")) array.data = Share(ToRowMajor(array));
  if (dtype->big_endian) array.data = Share(SwapBytes(array));
  return array;
}

Result<NpyArray> NpyArrayOf(DataType type, const Shape& shape, SharedBytes data) {
  const TypeFacts& facts = FactsOf(type);
  if (!std::has_single_bit(facts.bits) || facts.bits < 8 ||
      facts.type_class > TypeClass::kQuantized) {
    return Fail(ErrorKind::kUnsupported, "NumPy has no type for {}", facts.name);
  }
  return NpyArray{KindOf(type), facts.bits / 8U, shape, std::move(data)};
}

std::string NpyHeader(const NpyArray& array) {
  std::string sizes;
  for (const Dim dim : array.shape.dims()) sizes += fmt::format("{},", *dim);
  // NumPy marks a single byte as having no byte order.
  const char byte_order = array.width == 1 ? '|' : '<';
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   byte_order, array.kind, array.width, sizes);
  const size_t room = kDataAlignment - (kVersion1HeaderOffset + header.size()) % kDataAlignment;
  header.append(room - 1, ' ');
  header += '\n';

  std::string start(kMagic);
  start += {1, 0};  // Version 1.0.
  start += static_cast<char>(header.size());
  start += static_cast<char>(header.size() >> 8);
  return start + header;
}

}  // namespace tensorvet
