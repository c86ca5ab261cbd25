// Reads the values that a user gives: lists as people type them, and .npy files.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "tensorvet/element.h"
#include "tools/json/transcode.h"
#include "tools/model.h"
#include "tools/npy.h"
#include "tools/text.h"
#include "tools/values.h"

namespace tensorvet {
namespace {

// It holds every 64-bit integer and every double exactly.
using Exact = long double;

// The bits of `value` as a `type`, if it fits exactly.
std::optional<uint64_t> BitsOf(Exact value, DataType type) {
  if (IsIeeeFloat(type)) {
    const uint64_t bits = EncodeFloat(type, static_cast<double>(value));
    if (std::isnan(value) || DecodeFloat(type, bits) == value) return bits;
    return std::nullopt;
  }
  const IntegerRange range = RangeOf(type);
  if (value != std::trunc(value) || value < range.min || value > range.max) return std::nullopt;
  return static_cast<uint64_t>(static_cast<int64_t>(value));
}

void Append(uint64_t bits, DataType type, Buffer& data) {
  for (int shift = 0; shift < FactsOf(type).bits; shift += 8)
    data.push_back(shift < 64 ? static_cast<uint8_t>(bits >> shift) : 0);
}

Result<uint64_t> ParseFloat(std::string_view text, DataType type) {
  const auto single = json::FloatBits(text);
  if (single && type == DataType::kF32) return *single;
  if (single) {
    const double value = std::strtod(std::string(text).c_str(), nullptr);
    const uint64_t bits = EncodeFloat(type, value);
    if (std::isinf(value) || !std::isinf(DecodeFloat(type, bits))) return bits;
  }
  return Fail(ErrorKind::kUsage, "{} is not a number that {} can hold", Quoted(text), NameOf(type));
}

// It may be written as a float, such as 8.0 or 1e3.
Result<uint64_t> ParseInteger(std::string_view text, DataType type) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  Exact value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size()) {
    if (const std::optional<uint64_t> bits = BitsOf(value, type)) return *bits;
  }
  const IntegerRange range = RangeOf(type);
  return Fail(ErrorKind::kUsage,
              "{} is not a stored value of {}, which is an integer from {} to {}", Quoted(text),
              NameOf(type), range.min, range.max);
}

Result<Shape> ShapeForList(const Shape& stated, size_t count) {
  if (!stated.ranked()) return Shape{static_cast<uint32_t>(count)};
  const auto unknowns = std::ranges::count(stated.dims(), kUnknown);
  const uint64_t known = stated.KnownElements();
  if (unknowns == 0 && count == known) return stated;
  if (unknowns == 0)
    return Fail(ErrorKind::kUsage, "shape {} needs {}, but {} given", stated.ToString(),
                Counted(known, "value"), count == 1 ? "1 was" : fmt::format("{} were", count));
  if (unknowns > 1 || known == 0)
    return Fail(ErrorKind::kUsage, "a list cannot settle the shape {}; give a .npy file",
                stated.ToString());
  if (count % known != 0)
    return Fail(ErrorKind::kUsage, "shape {} needs a multiple of {} values, but was given {}",
                stated.ToString(), known, count);
  return Shape(stated.rank(), [&](size_t axis) {
    return stated[axis].value_or(static_cast<uint32_t>(count / known));
  });
}

// The words of a list, and the sizes that its brackets give it.
class TypedList {
 public:
  static Result<TypedList> Parse(std::string_view text) {
    TypedList list;
    bool is_after_item = false;
    while (!(text = Trimmed(text)).empty()) {
      const size_t length = std::max<size_t>(1, text.find_first_of(",[]() \t\r\n"));
      const std::string_view token = text.substr(0, length);
      text.remove_prefix(token.size());
      if (token == "," && !is_after_item)
        return Fail(ErrorKind::kUsage, "a comma follows no value");
      is_after_item = token != "," && token != "[" && token != "(";
      if (token != "," && !list.Take(token)) return Uneven();
    }
    if (list.open_.size() > 1) return Uneven();
    // Outer brackets add nothing, but may be left out.
    const bool has_outer_brackets = list.open_[0] == 1 && list.sizes_.size() > 1;
    list.sizes_[0] = list.open_[0];
    if (has_outer_brackets) list.sizes_.erase(list.sizes_.begin());
    return list;
  }

  std::span<const std::string_view> words() const { return words_; }
  bool is_flat() const { return sizes_.size() == 1; }
  Shape shape() const {
    return {sizes_.size(), [this](size_t axis) { return sizes_[axis]; }};
  }

 private:
  static std::unexpected<Error> Uneven() {
    return Fail(ErrorKind::kUsage, "its brackets do not pair up, or its rows differ in length");
  }

  // Takes a bracket or a value. False if that does not fit what came before.
  bool Take(std::string_view token) {
    const size_t depth = open_.size() - 1;
    if (token == "]" || token == ")") {
      const uint32_t count = open_.back();
      if (depth == 0 || sizes_[depth].value_or(count) != count) return false;
      sizes_[depth] = count;
      open_.pop_back();
      return true;
    }
    ++open_.back();
    if (token != "[" && token != "(") {
      words_.push_back(token);
      return depth + 1 == sizes_.size();
    }
    open_.push_back(0);
    if (open_.size() <= sizes_.size()) return true;
    constexpr size_t kMaxDepth = 64;
    sizes_.emplace_back();
    return words_.empty() && depth < kMaxDepth;
  }

  std::vector<std::string_view> words_;
  std::vector<uint32_t> open_{0};  // The items so far of the whole text, and of each open bracket.
  std::vector<Dim> sizes_{Dim()};  // The items of each list at that depth, once one has ended.
};

Result<GivenArray> ParseList(std::string_view text, DataType type, const Shape& stated) {
  TV_LET(list, TypedList::Parse(text));
  Buffer data;
  for (const std::string_view word : list.words()) {
    TV_LET(bits, IsIeeeFloat(type) ? ParseFloat(word, type) : ParseInteger(word, type));
    Append(bits, type, data);
  }
  TV_LET(shape, list.is_flat() ? ShapeForList(stated, list.words().size()) : list.shape());
  if (!stated.CompatibleWith(shape)) {
    return Fail(ErrorKind::kUsage, "the model has the shape {}, but the brackets give {}",
                stated.ToString(), shape.ToString());
  }
  return GivenArray{shape, Share(std::move(data))};
}

// NumPy gives these unless it is told otherwise.
bool HasDefaultType(const NpyArray& array) {
  return array.width == sizeof(int64_t) && (array.kind == 'i' || array.kind == 'f');
}

Result<SharedBytes> Narrowed(const NpyArray& array, DataType type) {
  Buffer data;
  for (size_t i = 0; i < array.shape.KnownElements(); ++i) {
    const Exact value = array.kind == 'i' ? static_cast<Exact>(LoadAt<int64_t>(array.data.view, i))
                                          : LoadAt<double>(array.data.view, i);
    const std::optional<uint64_t> bits = BitsOf(value, type);
    if (!bits || (IsFloat(type) && !IsIeeeFloat(type))) {
      return Fail(ErrorKind::kUsage, "element {} is {}, which does not fit exactly", i,
                  static_cast<double>(value));
    }
    Append(*bits, type, data);
  }
  return Share(std::move(data));
}

Result<GivenArray> ParseArray(const SharedBytes& file, const Path& path, DataType type,
                              const Shape& stated) {
  TV_LET(array, ParseNpy(file).transform_error([&](const Error& error) {
    return InFile(path, {ErrorKind::kUsage, error.message});
  }));
  TV_LET(wanted, NpyArrayOf(type, stated));
  std::string why;
  if (stated.CompatibleWith(array.shape)) {
    if (array.Holds(type)) return GivenArray{array.shape, array.data, path};
    if (HasDefaultType(array)) {
      const Result<SharedBytes> data = Narrowed(array, type);
      if (data) return GivenArray{array.shape, *data, path};
      why = ", whose " + data.error().message;
    }
  }
  return Fail(ErrorKind::kUsage, "the model has {} (NumPy's {}) {}, but {} holds {} {}{}",
              NameOf(type), wanted.TypeName(), stated.ToString(), Quoted(path.string()),
              array.TypeName(), array.shape.ToString(), why);
}

}  // namespace

Result<GivenArray> LoadArray(std::string_view source, DataType type, const Shape& stated) {
  TV_TRY(RequireWholeBytes(type));
  const Path path(source);
  if (source != kStandardStream && ExtensionOf(path) != ".npy") {
    Result<GivenArray> list = ParseList(source, type, stated);
    std::error_code missing;
    if (list || !std::filesystem::exists(path, missing)) return list;
  }
  TV_LET(file, ReadFile(path));
  if (source == kStandardStream && !AsText(file.view).starts_with("\x93NUMPY")) {
    TV_LET(text, TextOf(file.view));
    return ParseList(text, type, stated);
  }
  return ParseArray(file, path, type, stated);
}

}  // namespace tensorvet
