// Small pieces of the text in messages. Thread-safe.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tensorvet {

// `text` in quotes, with control characters and invalid UTF-8 escaped, so that it is safe to print.
std::string Quoted(std::string_view text);

// Like Quoted(), but without the quotes.
std::string Printable(std::string_view text);

// "1 layer", "2 layers", "2 entries".
std::string Counted(size_t count, std::string_view noun);

// Up to ten of `lines`, each on its own indented line, and a count of the rest.
std::string Listed(std::span<const std::string> lines);

// Removes the first word from `text`, and returns it. Any of `separators` part the words. Empty if
// no word is left.
std::string_view TakeWord(std::string_view& text, std::string_view separators = " ");
// All the words of `text`, as views into it.
std::vector<std::string_view> WordsOf(std::string_view text, std::string_view separators = " ");

// Compares names as people type them. Only ASCII letters have a case here.
bool SameIgnoringCase(std::string_view a, std::string_view b);
std::string Lowered(std::string_view text);

}  // namespace tensorvet
