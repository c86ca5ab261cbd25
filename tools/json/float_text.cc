#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "tools/json/transcode.h"

namespace tensorvet::json {
namespace {

constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kExponent = 0x7f800000;
constexpr uint32_t kFraction = 0x007fffff;
constexpr uint32_t kQuietBit = 0x00400000;

}  // namespace

std::string FloatText(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  if (std::isnan(value) && (bits & kFraction) != kQuietBit) {
    return fmt::format("\"{}nan({:#x})\"", (bits & kSign) != 0 ? "-" : "", bits & kFraction);
  }
  if (!std::isfinite(value)) return fmt::format("\"{}\"", value);
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::optional<uint32_t> FloatBits(std::string_view text) {
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const float value = std::strtof(terminated.c_str(), &end);
  const bool out_of_range = errno == ERANGE && (value == 0 || std::isinf(value));
  if (text.empty() || end != terminated.c_str() + text.size() || out_of_range) return std::nullopt;
  const auto bits = std::bit_cast<uint32_t>(value);
  const size_t payload = text.find("(0x");
  if (payload == std::string_view::npos) return bits;
  // strtof would set the quiet bit.
  uint32_t fraction = 0;
  std::from_chars(text.data() + payload + 3, text.data() + text.size(), fraction, 16);
  if (fraction == 0 || fraction > kFraction) return std::nullopt;
  return (bits & kSign) | kExponent | fraction;
}

}  // namespace tensorvet::json
