#include "fuzz/harness.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace tensorvet::fuzz {

void Require(bool holds, std::string_view property, std::string_view detail) {
  if (holds) return;
  std::fputs(fmt::format("property failed: {}\n{}\n", property, detail).c_str(), stderr);
  std::abort();
}

void RequirePrintable(std::string_view message) {
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; };
  Require(!message.empty() && std::ranges::none_of(message, is_control),
          "a message is printable text", message);
}

}  // namespace tensorvet::fuzz
