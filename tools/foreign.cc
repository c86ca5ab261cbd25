#include "tools/foreign.h"

#include <algorithm>

#include "tensorvet/format.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

using namespace std::string_view_literals;

struct Magic {
  size_t offset;
  std::string_view bytes;
  ErrorKind kind;
  std::string_view description;  // {formats} and {mlir} stand for what Describe() fills in.
};

// Another format is a job that cannot be done. A stand-in for a model is a malformed model.
constexpr Magic kMagics[] = {

    {4, "ET12", ErrorKind::kUnsupported, "an ExecuTorch program, not an {formats} model"},
    {0, "ML\xefR", ErrorKind::kUnsupported,
     "MLIR bytecode; serialize it to a {mlir} flatbuffer first"},
    {0, "VGF1", ErrorKind::kUnsupported, "a VGF file for Vulkan, not an {formats} model"},
    {0, "\x93NUMPY", ErrorKind::kUnsupported, "a NumPy array, not a model"},
    {0, "PK\x03\x04", ErrorKind::kUnsupported, "a ZIP archive; unpack it first"},
    {0, "\x1f\x8b", ErrorKind::kUnsupported, "gzip-compressed; unpack it first"},
    {0, "version https://git-lfs", ErrorKind::kMalformed,
     "a Git LFS pointer; run `git lfs pull` to get the model"},
    {0, "\x1b[", ErrorKind::kMalformed,
     "text with a terminal's colour codes; save it without them"},
    {0, "<!DOCTYPE", ErrorKind::kMalformed, "a web page, probably from a failed download"},
    {0, "<!doctype", ErrorKind::kMalformed, "a web page, probably from a failed download"},
    {0, "<html", ErrorKind::kMalformed, "a web page, probably from a failed download"},
};

Error Describe(ErrorKind kind, std::string_view description) {
  std::string_view with_mlir_dialect;
  for (const Format format : kAllFormats) {
    if (FactsOf(format).has_mlir_dialect) with_mlir_dialect = FactsOf(format).title;
  }
  return {kind, "the file is " + fmt::format(fmt::runtime(description),
                                             fmt::arg("formats", FormatTitles(" or ")),
                                             fmt::arg("mlir", with_mlir_dialect))};
}

// A protobuf whose first field is a small ir_version, followed by another of ModelProto's fields.
bool IsOnnx(std::string_view file) {
  return file.size() > 3 && file[0] == 0x08 && file[1] > 0 && file[1] < 32 &&
         "\x12\x1a\x22\x28\x32\x3a\x42"sv.find(file[2]) != std::string_view::npos;
}

bool IsText(std::string_view file) {
  return std::ranges::all_of(file.substr(0, 512), [](unsigned char c) {
    return c >= ' ' || c == '\n' || c == '\r' || c == '\t';
  });
}

}  // namespace

std::optional<Error> IdentifyMlirText(std::string_view text) {
  for (const std::string_view line : Split(text.substr(0, 1 << 16), '\n')) {
    for (const std::string_view start : {"module ", "func.func ", "\"builtin.module\""}) {
      if (!Trimmed(line).starts_with(start)) continue;
      return Describe(ErrorKind::kUnsupported,
                      "MLIR text; serialize it to a {mlir} flatbuffer first");
    }
  }
  return std::nullopt;
}

std::optional<Error> IdentifyForeign(Bytes file) {
  const std::string_view text = AsText(file);
  if (text.empty()) return Describe(ErrorKind::kMalformed, "empty");
  for (const Magic& magic : kMagics) {
    if (text.size() > magic.offset && text.substr(magic.offset).starts_with(magic.bytes)) {
      return Describe(magic.kind, magic.description);
    }
  }
  if (IsOnnx(text)) return Describe(ErrorKind::kUnsupported, "an ONNX model, not an {formats} one");
  if (text.size() < 4 || !IsText(text)) return std::nullopt;
  if (auto mlir = IdentifyMlirText(text)) return mlir;
  return Describe(ErrorKind::kUnsupported, "text, but not a model's JSON, which starts with '{{'");
}

}  // namespace tensorvet
