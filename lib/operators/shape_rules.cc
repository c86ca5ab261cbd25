#include "lib/operators/shape_rules.h"

#include <algorithm>

#include "tensorvet/format.h"

namespace tensorvet::operators {
namespace {

size_t StoredRank(const Site& site, const Shape& shape) {
  if (!FactsOf(site.walk.graph.format).scalar_result_may_be_one) return shape.rank();
  return std::max<size_t>(shape.rank(), 1);
}

void BroadcastInputs(Site& site, bool pads_ranks) {
  const Port* previous = nullptr;
  Shape result;
  for (const Port& port : site.inputs()) {
    if (port.pattern->has_rank) continue;
    if (previous == nullptr) result = port.shape;
    if (previous == nullptr || result == port.shape) {
      previous = &port;
      continue;
    }
    const std::optional<Shape> joined = Broadcast(result, port.shape);
    const bool ranks_differ = result.ranked() && port.shape.ranked() &&
                              StoredRank(site, result) != StoredRank(site, port.shape);
    if (!joined || (ranks_differ && !pads_ranks)) {
      return site.Report(Rule::kOperatorShapes, "{} has shape {}, which {} {} of {}", port.name(),
                         port.shape.ToString(),
                         joined ? "must have the rank of" : "does not broadcast with",
                         result.ToString(), previous->name());
    }
    result = *joined;
    previous = &port;
  }
  site.Gives(result);
}

}  // namespace

bool RequireAtLeast(Site& site, std::string_view name, const Sizes& values, int64_t least) {
  if (std::ranges::none_of(values, [least](Size value) { return value < least; })) return true;
  site.Report(Rule::kOperatorAttributes, "{} is {}, but must be at least {}", name,
              values.size() == 1 ? values[0].ToString() : Show(values), least);
  return false;
}

std::optional<size_t> AxisOf(Site& site, const Port& port) {
  const Size axis = site.Number("axis");
  if (!RequireAtLeast(site, "axis", {axis}, 0) || !port.shape.ranked()) return std::nullopt;
  if (axis < port.shape.rank()) return *axis;
  site.Report(Rule::kOperatorAttributes, "axis is {}, but {} has shape {}", axis, port.name(),
              port.shape.ToString());
  return std::nullopt;
}

// Which releases pad is the core's to say.
void Broadcasts(Site& site) {
  BroadcastInputs(site, NewestOf(site.walk.graph.format).Has(Feature::kUnequalRanks));
}

void BroadcastsEqualRanks(Site& site) { BroadcastInputs(site, false); }

void ReducesAxis(Site& site) {
  const std::optional<size_t> axis = AxisOf(site, site.inputs()[0]);
  if (!axis) return;
  Sizes sizes = SizesOf(site.inputs()[0].shape);
  sizes[*axis] = 1;
  site.Gives(sizes);
}

void DropsAxis(Site& site) {
  const std::optional<size_t> axis = AxisOf(site, site.inputs()[0]);
  if (!axis) return;
  Sizes sizes = SizesOf(site.inputs()[0].shape);
  sizes.erase(sizes.begin() + static_cast<ptrdiff_t>(*axis));
  site.Gives(sizes);
}

void Concatenates(Site& site) {
  if (site.inputs().empty()) return site.Report(Rule::kOperatorOperands, "it has no operands");
  const auto first = std::ranges::find_if(site.inputs(), &Shape::ranked, &Port::shape);
  const std::optional<size_t> axis =
      AxisOf(site, first != site.inputs().end() ? *first : site.inputs()[0]);
  if (!axis) return;
  Sizes sizes = SizesOf(first->shape);
  Size total = 0;
  for (const Port& port : site.inputs()) {
    if (!port.shape.ranked()) {
      total = {};
      continue;
    }
    bool fits = port.shape.rank() == sizes.size();
    for (size_t i = 0; fits && i < sizes.size(); ++i) {
      fits = i == *axis || !Differ(port.shape[i], sizes[i]);
      if (!sizes[i].known()) sizes[i] = port.shape[i];
    }
    if (!fits) {
      return site.Report(Rule::kOperatorShapes,
                         "{} has shape {}, but may differ from {} only on axis {}", port.name(),
                         port.shape.ToString(), Show(sizes), *axis);
    }
    total = total + port.shape[*axis];
  }
  sizes[*axis] = total;
  site.Gives(sizes);
}

void Reshapes(Site& site, std::optional<Sizes> sizes) {
  const Port& input = site.inputs()[0];
  const Size elements = ElementsOf(input.shape);
  if (sizes) {
    const auto left_open = std::ranges::find_if(*sizes, [](Size size) { return Equal(size, -1); });
    if (left_open != sizes->end()) {
      *left_open = 1;
      *left_open = elements / Product(*sizes);
    }
    if (!RequireAtLeast(site, "the new shape", *sizes, 0)) return;
    site.Gives(*sizes);
  }
  // Where the sizes come at run time, the result may still state them.
  Size result_elements = sizes ? Product(*sizes) : Size();
  const bool goes_by_result = !result_elements.known();
  if (goes_by_result) result_elements = ElementsOf(site.outputs()[0].shape);
  if (!Differ(elements, result_elements)) return;
  site.Report(Rule::kOperatorShapes, "{} {} has {}, but the new shape {} has {}", input.name(),
              input.shape.ToString(), Counted(elements, "element"),
              goes_by_result ? site.outputs()[0].shape.ToString() : Show(*sizes), result_elements);
}

Size TravelOf(Site& site, const Window& window) {
  const Size padded = window.input + window.pad_before + window.pad_after;
  const Size extent = (window.kernel - 1) * window.dilation + 1;
  if (!(extent > padded)) return padded - extent;
  site.Report(Rule::kOperatorShapes, "the kernel covers {} in {}, but the padded input has only {}",
              extent, window.axis, padded);
  return {};
}

}  // namespace tensorvet::operators
