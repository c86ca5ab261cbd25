#include "tools/reduce/reduce.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "tools/reduce/cut.h"
#include "tools/reduce/simplify.h"
#include "tools/rewrite.h"
#include "tools/strip/names.h"
#include "tools/strip/strip.h"
#include "tools/strip/weights.h"

namespace tensorvet {
namespace {

// `items` without the `length` that start at `first`.
template <typename T>
std::vector<T> Without(std::vector<T> items, size_t first, size_t length) {
  const size_t end = std::min(first + length, items.size());
  items.erase(items.begin() + static_cast<ptrdiff_t>(first),
              items.begin() + static_cast<ptrdiff_t>(end));
  return items;
}

class Search {
 public:
  Search(Reading original, const Trials& trials) : best_(std::move(original)), trials_(trials) {}

  Reading Run() && {
    // This comes first too, so that a search that is cut short gives away as little as it can.
    if (trials_.strips) StripAtOnce();
    EnterABlock();
    CutOperators();
    DropBlocks();
    // One size often holds another up, so these go round until neither gains.
    while (ShrinkSizes() || SimplifyAttributes()) {
    }
    if (trials_.strips && !StripAtOnce()) StripPartByPart();
    return std::move(best_);
  }

 private:
  using Make = std::function<StatedGraph(size_t number)>;

  const StatedGraph& graph() const { return best_.stated(); }

  // Tries the candidates from `first` up to `end`. The first that fails becomes the best, and its
  // number is returned.
  std::optional<size_t> TryEach(size_t first, size_t end, const Make& make) {
    while (first < end && !trials_.should_stop()) {
      std::vector<Reading> batch;
      std::vector<size_t> numbers;
      for (; first < end && batch.size() < trials_.at_once; ++first) {
        const StatedGraph changed = make(first);
        if (changed.nodes.empty()) continue;
        Result<Reading> candidate = WrittenLike(changed, best_);
        if (!candidate || !IsNew(*candidate)) continue;
        batch.push_back(std::move(*candidate));
        numbers.push_back(first);
      }
      if (batch.empty()) break;
      if (const std::optional<size_t> failing = trials_.first_failing(batch)) {
        best_ = std::move(batch[*failing]);
        return numbers[*failing];
      }
    }
    return std::nullopt;
  }

  bool IsNew(const Reading& candidate) {
    return tried_.insert(std::hash<std::string_view>()(AsText(candidate.stated().source))).second;
  }

  // Drops runs of items, first by halves and at last one by one. One culprit among N so takes about
  // 2 log N trials. `keeping` gives the graph with only some of the items that `list` gives.
  template <typename List, typename Keeping>
  void DropRuns(const List& list, const Keeping& keeping) {
    auto items = list();
    for (size_t length = std::bit_ceil(items.size()); length > 0; length /= 2) {
      size_t run = 0;
      while (const std::optional<size_t> dropped = TryEach(
                 run, (items.size() + length - 1) / length,
                 [&](size_t number) { return keeping(Without(items, number * length, length)); })) {
        run = *dropped;
        items = list();
      }
    }
  }

  void CutOperators() {
    // Inputs and constants that nothing uses go first.
    const std::vector<NodeId> all = reduce::CuttableNodes(graph());
    const StatedGraph trimmed = reduce::KeepingNodes(graph(), all);
    if (trimmed.nodes.size() < graph().nodes.size()) Try(trimmed);
    DropRuns([&] { return reduce::CuttableNodes(graph()); },
             [&](const std::vector<NodeId>& kept) { return reduce::KeepingNodes(graph(), kept); });
  }

  // The culprit may lie in the body of a loop or a branch, which then becomes the whole graph.
  void EnterABlock() {
    TryEach(1, graph().blocks.size(), [&](size_t block) {
      return reduce::KeepingBlocks(graph(), std::array{static_cast<uint32_t>(block)});
    });
  }

  void DropBlocks() {
    const auto later_blocks = [&] {
      std::vector<uint32_t> blocks(graph().blocks.size() - 1);
      std::iota(blocks.begin(), blocks.end(), 1);
      return blocks;
    };
    DropRuns(later_blocks, [&](std::vector<uint32_t> kept) {
      kept.insert(kept.begin(), 0);
      return reduce::KeepingBlocks(graph(), kept);
    });
  }

  bool ShrinkSizes() {
    bool has_gained = false;
    for (const uint32_t size : reduce::LargeSizes(graph())) {
      std::vector<uint32_t> smaller{1, 2, 3, 4, 5, 8, size / 4, size / 2, size - size / 4};
      std::erase_if(smaller, [size](uint32_t other) { return other == 0 || other >= size; });
      has_gained |= TryEach(0, smaller.size(), [&](size_t number) {
                      return reduce::WithSize(graph(), best_.generation(), size, smaller[number]);
                    }).has_value();
    }
    return has_gained;
  }

  bool SimplifyAttributes() {
    const std::vector<reduce::AttributeChange> changes = reduce::PlainerAttributes(graph());
    const Make changed = [&](size_t number) {
      return reduce::WithAttribute(graph(), best_.generation(), changes[number]);
    };
    return TryEach(0, changes.size(), changed).has_value();
  }

  std::vector<TensorId> Weights() const {
    return strip::ConstantsOf(graph(), best_.generation()).weights;
  }

  bool Try(const StatedGraph& candidate) {
    return TryEach(0, 1, [&](size_t) { return candidate; }).has_value();
  }

  // Whether nothing is left to strip.
  bool StripAtOnce() {
    if (!strip::HasNames(graph()) && !strip::HasDescriptions(graph()) && Weights().empty())
      return true;
    return Try(Stripped(graph(), best_.generation()));
  }

  void StripPartByPart() {
    if (strip::HasDescriptions(graph())) Try(strip::WithoutDescriptions(graph()));
    if (strip::HasNames(graph())) Try(strip::WithNumbersForNames(graph()));
    DropRuns([&] { return Weights(); },
             [&](const std::vector<TensorId>& kept) {
               std::vector<TensorId> others;
               std::ranges::set_difference(Weights(), kept, std::back_inserter(others));
               return strip::WithHarmlessValues(graph(), others);
             });
  }

  Reading best_;
  const Trials& trials_;
  std::set<size_t> tried_;  // Hashes of files.
};

}  // namespace

Reading Reduce(const Reading& original, const Trials& trials) {
  // The cuts rely on a graph whose tensors and connections can all be read.
  if (!WrittenLike(original.stated(), original)) return original;
  return Search(original, trials).Run();
}

}  // namespace tensorvet
