#include "tools/npy.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "tools/text.h"

namespace tensorvet {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
// NumPy's own limit.
constexpr size_t kMaxRank = 64;

// What follows `'key':` in the header, which is a Python dict.
std::string_view After(std::string_view header, std::string_view key) {
  const size_t at = header.find(key);
  const size_t colon = at == std::string_view::npos ? at : header.find(':', at);
  return colon == std::string_view::npos ? "" : Trimmed(header.substr(colon + 1));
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

Buffer ToRowMajor(const NpyArray& array) {
  const Bytes from = array.data.view;
  std::vector<size_t> sizes;
  std::vector<size_t> strides;
  size_t stride = array.width;
  for (const Dim dim : array.shape.dims()) {
    if (*dim == 1) continue;
    sizes.push_back(*dim);
    strides.push_back(std::exchange(stride, stride * *dim));
  }
  Buffer to(from.size());
  std::vector<size_t> index(sizes.size());
  for (size_t at = 0, source = 0; at < to.size(); at += array.width) {
    std::memcpy(&to[at], &from[source], array.width);
    for (size_t axis = sizes.size(); axis-- > 0;) {
      source += strides[axis];
      if (++index[axis] < sizes[axis]) break;
      source -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return to;
}

Buffer SwapBytes(const NpyArray& array) {
  Buffer swapped = Copy(array.data.view);
  for (size_t at = 0; at < swapped.size(); at += array.width)
    std::reverse(&swapped[at], &swapped[at] + array.width);
  return swapped;
}

Result<std::string_view> HeaderOf(Bytes file) {
  const std::string_view text = AsText(file);
  if (text.starts_with("PK"))
    return Fail(ErrorKind::kUnsupported,
                "the file is an .npz archive; save one array with numpy.save");
  if (!text.starts_with(kMagic) || text.size() < 12)
    return Fail(ErrorKind::kMalformed, "the file is not a .npy array");
  const uint8_t version = file[kMagic.size()];
  if (version < 1 || version > 3)
    return Fail(ErrorKind::kUnsupported, ".npy version {} is not 1, 2 or 3", version);
  const size_t start = version == 1 ? 10 : 12;
  const size_t length = version == 1 ? LoadAt<uint16_t>(file, 4) : LoadAt<uint32_t>(file, 2);
  if (length > text.size() - start)
    return Fail(ErrorKind::kMalformed, "the .npy header is truncated");
  return text.substr(start, length);
}

}  // namespace

std::string NpyArray::TypeName() const {
  if (kind == 'b') return "bool";
  return fmt::format("{}{}",
                     kind == 'f'   ? "float"
                     : kind == 'i' ? "int"
                     : kind == 'u' ? "uint"
                                   : "void",
                     8 * width);
}

bool NpyArray::Holds(DataType type) const {
  const auto wanted = NpyArrayOf(type, {});
  return wanted && wanted->width == width &&
         (wanted->kind == kind || (kind == 'V' && wanted->kind == 'u' && IsFloat(type)));
}

Result<NpyArray> ParseNpy(const SharedBytes& file) {
  TV_LET(header, HeaderOf(file.view));
  const std::string_view descr = After(header, "descr");
  const std::string_view order = After(header, "fortran_order");
  const std::optional<Shape> shape = ParseShape(After(header, "shape"));
  if (!shape || !(order.starts_with("True") || order.starts_with("False"))) {
    return Fail(ErrorKind::kMalformed, "the .npy header has no readable shape or fortran_order");
  }
  const auto one_of = [descr](size_t at, std::string_view choices) {
    return at < descr.size() && choices.find(descr[at]) != std::string_view::npos;
  };
  if (!one_of(0, "'\"") || !one_of(1, "<>|=") || !one_of(2, "fiubV") || !one_of(3, "1248") ||
      !one_of(4, "'\"")) {
    return Fail(ErrorKind::kUnsupported, "the array's dtype {} is not a plain number",
                Quoted(descr.substr(0, std::min<size_t>(descr.find(','), 40))));
  }
  const Bytes data = file.view.subspan(
      static_cast<size_t>(AsBytes(header).data() - file.view.data()) + header.size());
  NpyArray array{descr[2], static_cast<size_t>(descr[3] - '0'), *shape, {data, file.owner}};
  if (data.size() % array.width != 0 || data.size() / array.width != shape->KnownElements()) {
    return Fail(ErrorKind::kMalformed, "the array is {} {}, but the file has {} bytes of data",
                array.TypeName(), shape->ToString(), data.size());
  }
  if (order.starts_with("True")) array.data = Share(ToRowMajor(array));
  if (descr[1] == '>') array.data = Share(SwapBytes(array));
  return array;
}

Result<NpyArray> NpyArrayOf(DataType type, const Shape& shape, SharedBytes data) {
  const TypeFacts& facts = FactsOf(type);
  if (!std::has_single_bit(facts.bits) || facts.bits < 8)
    return Fail(ErrorKind::kUnsupported, "NumPy has no type for {}", facts.name);
  char kind = facts.is_signed && !IsFloat(type) ? 'i' : 'u';
  if (type == DataType::kF16 || type == DataType::kF32) kind = 'f';
  if (type == DataType::kBool) kind = 'b';
  return NpyArray{kind, facts.bits / 8U, shape, std::move(data)};
}

std::string NpyHeader(const NpyArray& array) {
  std::string sizes;
  for (const Dim dim : array.shape.dims()) sizes += fmt::format("{},", *dim);
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   array.width == 1 ? '|' : '<', array.kind, array.width, sizes);
  // The data starts at a multiple of 64.
  header.append(63 - (kMagic.size() + 4 + header.size()) % 64, ' ') += '\n';
  return fmt::format("{}{:c}{:c}{:c}{:c}{}", kMagic, 1, 0, static_cast<char>(header.size()),
                     static_cast<char>(header.size() >> 8), header);
}

}  // namespace tensorvet
