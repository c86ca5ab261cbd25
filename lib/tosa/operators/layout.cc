// The operators that move elements about, and those that compute with shapes.
#include "lib/tosa/numbers.h"
#include "lib/tosa/operators/rules.h"

namespace tensorvet::tosa {
namespace {

using operators::RequireAtLeast;

// The sizes of the first input, which must not be a scalar. If it is unranked, they are as many
// unknown ones as the result has. Empty if that too is unranked.
std::optional<Sizes> InputSizes(Site& site) {
  const Port& input = site.inputs()[0];
  if (input.shape.is_scalar()) {
    site.Report(Rule::kOperatorShapes, "{} is a scalar, but must have rank 1 or more",
                input.name());
    return std::nullopt;
  }
  if (input.shape.ranked()) return operators::SizesOf(input.shape);
  if (site.outputs()[0].shape.rank() == 0) return std::nullopt;
  return Sizes(site.outputs()[0].shape.rank());
}

bool IsBlockScaled(const Site& site) { return site.inputs()[0].element_type().is_block_scaled; }

}  // namespace

void Pad(Site& site) {
  std::optional<Sizes> sizes = InputSizes(site);
  if (!sizes) return;
  const Sizes padding = site.FixedList("padding", 2 * sizes->size());
  if (!RequireAtLeast(site, "padding", padding, 0)) return;
  for (size_t axis = 0; axis < sizes->size(); ++axis) {
    (*sizes)[axis] = padding[2 * axis] + (*sizes)[axis] + padding[2 * axis + 1];
  }
  site.Gives(*sizes);
}

void Reshape(Site& site) { operators::Reshapes(site, site.List("shape", {})); }

void Reverse(Site& site) { operators::AxisOf(site, site.inputs()[0]); }

void Slice(Site& site) {
  const std::optional<Sizes> sizes = InputSizes(site);
  if (!sizes) return;
  const Sizes start = site.FixedList("start", sizes->size());
  Sizes size = site.FixedList("size", sizes->size());
  // Writers put -1 for a size that is unknown in the input too.
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (Equal(size[axis], -1) && !(*sizes)[axis].known()) size[axis] = {};
  }
  RequireAtLeast(site, "start", start, 0);
  if (!RequireAtLeast(site, "size", size, 1)) return;
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (!(start[axis] + size[axis] > (*sizes)[axis])) continue;
    site.Report(Rule::kOperatorAttributes,
                "start {} and size {} end at {} on axis {}, but input1 has shape {}", Show(start),
                Show(size), start[axis] + size[axis], axis, Show(*sizes));
  }
  if (IsBlockScaled(site) && Differ(start.back() % kBlockSize, 0)) {
    site.Report(Rule::kOperatorAttributes,
                "start is {}, but its last entry must be a multiple of {}", Show(start),
                kBlockSize);
  }
  site.Gives(size);
}

void Tile(Site& site) {
  std::optional<Sizes> sizes = InputSizes(site);
  if (!sizes) return;
  const Sizes multiples = site.FixedList("multiples", sizes->size());
  if (!RequireAtLeast(site, "multiples", multiples, 1)) return;
  for (size_t axis = 0; axis < sizes->size(); ++axis) {
    (*sizes)[axis] = (*sizes)[axis] * multiples[axis];
  }
  site.Gives(*sizes);
}

void Transpose(Site& site) {
  const std::optional<Sizes> sizes = InputSizes(site);
  if (!sizes) return;
  const std::optional<Sizes> perms = site.List("perms", sizes->size());
  if (!perms) return;
  Sizes result;
  std::vector<bool> used(sizes->size());
  for (const Size axis : *perms) {
    if (axis < 0 || axis >= used.size() || used[*axis]) {
      return site.Report(Rule::kOperatorAttributes,
                         "perms is {}, but must have each of 0 to {} once", Show(*perms),
                         used.size() - 1);
    }
    used[*axis] = true;
    result.push_back((*sizes)[*axis]);
  }
  if (IsBlockScaled(site) && Differ(perms->back(), perms->size() - 1)) {
    site.Report(Rule::kOperatorAttributes, "perms is {}, but must keep the axis of the blocks last",
                Show(*perms));
  }
  site.Gives(result);
}

void RowGather(Site& site) {
  const Size count = site.Number("row_count");
  if (RequireAtLeast(site, "row_count", {count}, 1)) site.Define("ROWS", site.Symbol("W") * count);
}

void SizeOfAxis(Site& site) { operators::AxisOf(site, site.inputs()[0]); }

void ConcatShapes(Site& site) {
  if (site.inputs().empty()) return site.Report(Rule::kOperatorOperands, "it has no operands");
  Size length = 0;
  for (const Port& port : site.inputs()) {
    const Size own = operators::ElementsOf(port.shape);
    if (Equal(own, 0))
      site.Report(Rule::kOperatorShapes, "{} is empty, but must have a size", port.name());
    length = length + own;
  }
  site.Define("L", length);
}

void SliceShape(Site& site) {
  const Size start = site.Number("start");
  const Size size = site.Number("size");
  RequireAtLeast(site, "start", {start}, 0);
  if (!RequireAtLeast(site, "size", {size}, 1)) return;
  if (start + size > site.Symbol("L")) {
    site.Report(Rule::kOperatorAttributes, "start {} and size {} end past the {} of input", start,
                size, Counted(site.Symbol("L"), "entry"));
  }
  site.Define("SIZE", size);
}

void AssertEqualShapes(Site& site) {
  const std::optional<Sizes> first = site.List("input1", {});
  const std::optional<Sizes> second = site.List("input2", {});
  if (!first || !second || first->size() != second->size()) return;
  for (size_t i = 0; i < first->size(); ++i) {
    const Size a = (*first)[i];
    const Size b = (*second)[i];
    if (!Differ(a, b) || (site.Flag("allow_broadcast") && (Equal(a, 1) || Equal(b, 1)))) continue;
    return site.Report(Rule::kOperatorShapes, "input2 is {}, but is asserted to be input1, {}",
                       Show(*second), Show(*first));
  }
}

}  // namespace tensorvet::tosa
