#include "lib/tflite/stored_values.h"

#include <algorithm>
#include <numeric>

#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using Integers = std::vector<int64_t>;

Integers IntegersOf(const Attribute& list) {
  Integers integers(list.size());
  for (size_t i = 0; i < integers.size(); ++i) integers[i] = list.Integer(i);
  return integers;
}

// Of a union of index vectors. Empty if it holds none.
Integers IndicesOf(const Attributes& level, std::string_view name) {
  const std::optional<Attribute> values = level.Find(name)->Table().Find("values");
  return values ? IntegersOf(*values) : Integers();
}

// Whether `axes` has each of the numbers from `first` on once.
bool IsPermutation(std::span<const int64_t> axes, int64_t first) {
  Integers all(axes.size());
  std::iota(all.begin(), all.end(), first);
  return std::ranges::is_permutation(axes, all);
}

// A sparse tensor is a tree with a level for each axis, and then for each axis of a block. This
// goes down those levels, and counts the values at the bottom.
class SparseWalk {
 public:
  SparseWalk(const Shape& shape, const Attributes& sparsity)
      : order_(IntegersOf(*sparsity.Find("traversal_order"))),
        block_map_(IntegersOf(*sparsity.Find("block_map"))),
        levels_(*sparsity.Find("dim_metadata")),
        rank_(shape.rank()) {
    for (const Dim dim : shape.dims()) sizes_.push_back(*dim);
  }

  std::expected<uint64_t, std::string> Count() {
    TV_TRY(CheckOrder());
    TV_TRY(DivideIntoBlocks());
    for (size_t level = 0; level < order_.size(); ++level) TV_TRY(Descend(level));
    return count_;
  }

 private:
  using Outcome = std::expected<void, std::string>;

  Outcome CheckOrder() const {
    if (order_.size() != rank_ + block_map_.size() || levels_.size() != order_.size() ||
        block_map_.size() > rank_) {
      return std::unexpected(
          fmt::format("traversal_order has {} and dim_metadata {}, for rank {} and {} in block_map",
                      Counted(order_.size(), "entry"), levels_.size(), rank_, block_map_.size()));
    }
    const std::span order(order_);
    if (IsPermutation(order.first(rank_), 0) &&
        IsPermutation(order.subspan(rank_), static_cast<int64_t>(rank_)))
      return {};
    return std::unexpected(
        "traversal_order does not list each axis once, and then each of a block");
  }

  Outcome DivideIntoBlocks() {
    sizes_.resize(order_.size());
    for (size_t i = 0; i < block_map_.size(); ++i) {
      const int64_t size = levels_.Table(rank_ + i).Find("dense_size")->Integer();
      const int64_t axis = block_map_[i];
      if (size <= 0 || axis < 0 || std::cmp_greater_equal(axis, rank_)) {
        return std::unexpected(fmt::format("a block has the size {} on axis {}", size, axis));
      }
      sizes_[order_[rank_ + i]] = size;
      sizes_[axis] /= size;
    }
    return {};
  }

  Outcome Descend(size_t number) {
    const Attributes level = levels_.Table(number);
    const int64_t size = sizes_[order_[number]];
    if (level.Find("format")->Word() == "DENSE") {
      const int64_t stated = level.Find("dense_size")->Integer();
      if (stated != size)
        return std::unexpected(fmt::format("level {} has the dense_size {}, but the shape gives {}",
                                           number, stated, size));
      if (__builtin_mul_overflow(count_, size, &count_)) count_ = UINT64_MAX;
      return {};
    }
    const Integers segments = IndicesOf(level, "array_segments");
    const Integers indices = IndicesOf(level, "array_indices");
    if (segments.empty() || segments.size() - 1 != count_ || segments.front() < 0 ||
        !std::ranges::is_sorted(segments) || segments.back() != std::ssize(indices)) {
      return std::unexpected(
          fmt::format("the array_segments of level {} do not divide its {} indices among {}",
                      number, indices.size(), Counted(count_, "row")));
    }
    for (const int64_t index : indices) {
      if (index < 0 || index >= size)
        return std::unexpected(
            fmt::format("level {} has the index {}, but the size {}", number, index, size));
    }
    count_ = indices.size();
    return {};
  }

  Integers order_;
  Integers block_map_;
  Attribute levels_;
  size_t rank_;
  Integers sizes_;
  uint64_t count_ = 1;
};

}  // namespace

// The data is a count, an offset for each string and for the end, and then the characters.
std::optional<std::string> FaultInStrings(const Tensor& tensor) {
  const Bytes data = *tensor.data;
  const uint64_t words = data.size() / 4;
  if (words < 2 || LoadAt<uint32_t>(data, 0) > words - 2) {
    return fmt::format("its {} cannot hold a count of strings and their offsets",
                       Counted(data.size(), "byte"));
  }
  const uint64_t count = LoadAt<uint32_t>(data, 0);
  if (count < tensor.shape->KnownElements()) {
    return fmt::format("it holds {}, but its shape is {}", Counted(count, "string"),
                       tensor.shape->ToString());
  }
  uint64_t previous = 4 * (count + 2);
  for (uint64_t i = 0; i <= count; ++i) {
    const auto offset = LoadAt<uint32_t>(data, i + 1);
    const uint64_t least = i == count ? data.size() : previous;
    const uint64_t most = i == 0 ? previous : data.size();
    if (offset < least || offset > most)
      return fmt::format("string offset {} is {}, which does not fit its {} bytes", i, offset,
                         data.size());
    previous = offset;
  }
  return std::nullopt;
}

std::optional<std::string> FaultInSparsity(const Tensor& tensor, const Attributes& sparsity) {
  const std::expected<uint64_t, std::string> count = SparseWalk(*tensor.shape, sparsity).Count();
  if (!count) return count.error();
  if (!HasFixedSize(*tensor.type) || PackedSize(*tensor.type, *count) == tensor.data->size())
    return std::nullopt;
  return fmt::format("its indices ask for {} of {}, but data has {}", Counted(*count, "value"),
                     NameOf(*tensor.type), Counted(tensor.data->size(), "byte"));
}

}  // namespace tensorvet::tflite
