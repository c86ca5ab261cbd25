#include "conformance/failure.h"

#include <algorithm>
#include <array>

#include "tools/text.h"

namespace tensorvet {
namespace {

constexpr auto kKindNames =
    std::to_array<std::string_view>({"crash", "hang", "garbled", "refused", "accepted", "wrong"});

// Messages tend to start with their fixed text, and to go on to names, shapes and places.
std::string CauseIn(std::string_view message) {
  constexpr size_t kMaxWords = 9;
  std::vector<std::string> words;
  for (std::string_view word : Split(message.substr(0, message.find_first_of("\n\"[{")), ' ')) {
    std::string plain;
    for (const char c : word) {
      const auto byte = static_cast<unsigned char>(c);
      if (std::isdigit(byte) != 0) {
        if (!plain.ends_with('N')) plain += 'N';
      } else if (byte < 0x80 && std::isgraph(byte) != 0 &&
                 std::string_view("#*?\\").find(c) == std::string_view::npos) {
        plain += c;
      }
    }
    if (!plain.empty() && words.size() < kMaxWords) words.push_back(plain.substr(0, 40));
  }
  std::string cause;
  for (const std::string& word : words) cause += (cause.empty() ? "" : " ") + word;
  return cause.empty() ? "no message" : cause;
}

std::string Tail(std::string_view log) {
  constexpr size_t kMaxBytes = 4000;
  std::string tail;
  for (const std::string_view line :
       Split(Trimmed(log.substr(log.size() - std::min(log.size(), kMaxBytes))), '\n')) {
    tail += (tail.empty() ? "" : "\n") + Printable(line);
  }
  return tail;
}

std::string CauseOf(const Difference& difference) {
  const std::string& expected = difference.first;
  if (difference.field == "presence")
    return expected == "present" ? "a layer or tensor is lost" : "a layer or tensor is added";
  if (difference.field != "shape") return difference.field + " is not kept";
  if (expected == "unranked") return "an unranked shape is not kept";
  if (expected == "[]") return "a scalar is not kept";
  return expected.find('?') == std::string::npos ? "a shape is not kept"
                                                 : "an unknown size is not kept";
}

}  // namespace

std::string_view NameOf(FailureKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::optional<FailureKind> FindFailureKind(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, Lowered(name));
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FailureKind>(found - kKindNames.begin());
}

Failure FailureOf(const Response& response, std::string_view occasion) {
  Failure failure{FailureKind::kRefused,
                  CauseIn(response.message),
                  Printable(Trimmed(response.message).substr(0, 600)),
                  {},
                  Tail(response.log)};
  if (response.status == Response::kGarbled) failure.kind = FailureKind::kGarbled;
  if (response.status == Response::kHung)
    failure = {FailureKind::kHang, "no answer", failure.detail, {}, failure.log};
  if (response.status == Response::kCrashed) {
    failure.kind = FailureKind::kCrash;
    if (response.message.starts_with("SIG") && response.message.find(' ') == std::string::npos)
      failure.cause += fmt::format(" on {}", occasion);
  }
  return failure;
}

std::optional<Failure> CompareGraphs(const StatedGraph& expected, const StatedGraph& actual) {
  constexpr size_t kMaxDifferences = 20;
  std::vector<Difference> differences = Diff(expected, actual).differences;
  if (differences.empty()) return std::nullopt;
  differences.resize(std::min(differences.size(), kMaxDifferences));
  const Difference& first = differences.front();
  return Failure{FailureKind::kWrong, CauseOf(first),
                 fmt::format("{}: {} should be {}, but is {}", first.place, first.field,
                             first.first, first.second),
                 differences};
}

}  // namespace tensorvet
