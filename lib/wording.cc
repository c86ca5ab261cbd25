#include "tensorvet/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace tensorvet {
namespace {

bool IsPrintableAscii(char c) { return c >= ' ' && c <= '~'; }

bool SameLetter(unsigned char a, unsigned char b) {
  return a == b || std::tolower(a) == std::tolower(b);
}

}  // namespace

std::string Quoted(std::string_view text) {
  // Most names need no escape, and fmt is slow to see that.
  const auto is_plain = [](char c) { return IsPrintableAscii(c) && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return '"' + std::string(text) + '"';
  return fmt::format("{:?}", text);
}

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, IsPrintableAscii)) return std::string(text);
  const std::string quoted = Quoted(text);
  return quoted.substr(1, quoted.size() - 2);
}

std::string Counted(size_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with("ry")) return fmt::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}s", count, noun);
}

std::string Listed(std::span<const std::string> lines) {
  constexpr size_t kMaxShown = 10;
  const size_t shown = std::min(lines.size(), kMaxShown);
  std::string text;
  for (const std::string& line : lines.first(shown)) text += "\n  " + line;
  if (shown < lines.size()) text += fmt::format("\n  and {} more", lines.size() - shown);
  return text;
}

std::string_view TakeWord(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(word.size());
  return word;
}

std::vector<std::string_view> WordsOf(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (auto word = TakeWord(text, separators); !word.empty(); word = TakeWord(text, separators)) {
    words.push_back(word);
  }
  return words;
}

std::string Lowered(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lowered;
}

bool SameIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, SameLetter);
}

}  // namespace tensorvet
