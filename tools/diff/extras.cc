#include "tools/diff/extras.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace tensorvet::diff {
namespace {

std::string Shown(const StatedGraph& graph, const Extra* extra) {
  if (extra == nullptr) return std::string(kAbsentExtra);
  const std::string text = ShowExtra(graph, *extra);
  return text.empty() ? "present" : text;
}

}  // namespace

std::vector<Difference> CompareExtras(const StatedGraph& first, Extras of_first,
                                      const StatedGraph& second, Extras of_second) {
  std::map<std::string, std::array<std::vector<const Extra*>, 2>> by_title;
  for (const size_t side : {0U, 1U}) {
    for (const Extra& extra : side == 0 ? of_first : of_second) {
      if (!extra.kind->is_incidental) by_title[TitleOf(extra)][side].push_back(&extra);
    }
  }

  std::vector<Difference> differences;
  for (auto& [title, sides] : by_title) {
    auto& [ours, theirs] = sides;
    ours.resize(std::max(ours.size(), theirs.size()));
    theirs.resize(ours.size());
    for (size_t i = 0; i < ours.size(); ++i) {
      const ExtraKind* kind = (ours[i] != nullptr ? ours[i] : theirs[i])->kind;
      Difference difference{.place = {},
                            .field = title,
                            .first = Shown(first, ours[i]),
                            .second = Shown(second, theirs[i]),
                            .aspect = kind->name,
                            .extra = kind};
      if (difference.first == difference.second) {
        const auto [x, y] = std::ranges::mismatch(ours[i]->bytes, theirs[i]->bytes);
        if (x == ours[i]->bytes.end() || y == theirs[i]->bytes.end()) continue;
        difference.first = fmt::format("{:#04x} at byte {}", *x, x - ours[i]->bytes.begin());
        difference.second = fmt::format("{:#04x} at byte {}", *y, y - theirs[i]->bytes.begin());
      }
      differences.push_back(std::move(difference));
    }
  }
  return differences;
}

}  // namespace tensorvet::diff
