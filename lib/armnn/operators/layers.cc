// The layers without weights whose shapes follow from their descriptors.
#include <algorithm>

#include "lib/armnn/operators/rules.h"

namespace tensorvet::armnn {
namespace {

// Where one input of a Concat lies in the result.
struct View {
  Sizes origin;
  Sizes sizes;
};

bool Overlap(const View& a, const View& b) {
  for (size_t axis = 0; axis < a.sizes.size(); ++axis) {
    const bool meet = a.origin[axis] < b.origin[axis] + b.sizes[axis] &&
                      b.origin[axis] < a.origin[axis] + a.sizes[axis];
    if (!meet) return false;
  }
  return true;
}

// Empty if some do not fit the descriptor, which is then reported.
std::vector<View> ViewsOf(Site& site) {
  const Attribute origins = *site.node.attributes.Find("viewOrigins");
  const Size rank = site.Number("numDimensions");
  if (site.inputs().empty() || Differ(site.Number("numViews"), site.inputs().size()) ||
      origins.size() < site.inputs().size()) {
    site.Report(Rule::kOperatorOperands, "it has {}, but numViews is {} and viewOrigins has {}",
                Counted(site.inputs().size(), "input"), site.Number("numViews"), origins.size());
    return {};
  }
  std::vector<View> views;
  for (const Port& input : site.inputs()) {
    const Attribute origin = *origins.Table(views.size()).Find("data");
    if (!input.shape.ranked()) return {};
    Sizes sizes = operators::SizesOf(input.shape);
    if (sizes.empty()) sizes = {1};
    if (Differ(sizes.size(), rank) || origin.size() < sizes.size()) {
      site.Report(Rule::kOperatorShapes,
                  "{} has shape {} and an origin of {}, but numDimensions is {}", input.name(),
                  input.shape.ToString(), Counted(origin.size(), "number"), rank);
      return {};
    }
    View& view = views.emplace_back(View{{}, std::move(sizes)});
    for (size_t axis = 0; axis < view.sizes.size(); ++axis)
      view.origin.emplace_back(origin.Integer(axis));
  }
  return views;
}

// Returns whether no two overlap. Views that follow each other along `axis` are spared the search.
bool RequireApart(Site& site, const std::vector<View>& views, Size axis) {
  bool are_in_a_row = axis < views[0].sizes.size();
  for (size_t i = 1; i < views.size() && are_in_a_row; ++i) {
    are_in_a_row = views[i].origin[*axis] >= views[i - 1].origin[*axis] + views[i - 1].sizes[*axis];
  }
  if (are_in_a_row || !site.Spend(views.size() * views.size())) return true;
  for (size_t later = 0; later < views.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      if (!Overlap(views[earlier], views[later])) continue;
      site.Report(Rule::kOperatorAttributes,
                  "viewOrigins puts input[{}] at {}, where it overlaps input[{}]", later,
                  Show(views[later].origin), earlier);
      return false;
    }
  }
  return true;
}

}  // namespace

void Pooling(Site& site) {
  // Two strides of 0 ask for one window over the whole image.
  const bool is_global = Equal(site.Number("strideX") + site.Number("strideY"), 0);
  for (const SpatialAxis& axis : kPlane) {
    if (is_global) {
      site.Define(axis.output, 1);
      continue;
    }
    const Size input = site.Symbol(axis.input);
    const Size stride = Positive(site, axis.stride);
    const Size before = site.Number(axis.pad_before);
    Size travel = TravelOf(site, {axis.name, input, Positive(site, axis.pool_size), stride, 1,
                                  before, site.Number(axis.pad_after)});
    if (site.Word("outputShapeRounding") == "Ceiling") travel = travel + stride - 1;
    Size steps = travel / stride;
    // A last window that would start in the padding is left out.
    if (steps * stride >= input + before) steps = steps - 1;
    site.Define(axis.output, steps + 1);
  }
}

// A negative axis counts from the end.
void Softmax(Site& site) {
  const Shape& shape = site.inputs()[0].shape;
  if (!shape.ranked()) return;
  const Size axis = site.Number("axis");
  const Size rank = std::max<size_t>(shape.rank(), 1);
  if (axis >= rank || axis + rank < 0) {
    site.Report(Rule::kOperatorAttributes, "axis is {}, but input has shape {}", axis,
                shape.ToString());
  }
}

void Reshape(Site& site) {
  std::optional<Sizes> sizes = site.List("targetShape", {});
  if (!sizes) return;
  if (sizes->empty())
    return site.Report(Rule::kOperatorAttributes, "targetShape is empty, but must have a size");
  // The list is unsigned, but readers take its largest value as -1.
  for (Size& size : *sizes) {
    if (Equal(size, UINT32_MAX)) size = -1;
  }
  // A scalar is stored as [1].
  if (site.outputs()[0].shape.is_scalar() && sizes->size() == 1 && Equal(sizes->front(), 1))
    sizes->clear();
  operators::Reshapes(site, sizes);
}

// The inputs must tile the result, in any arrangement.
void Concat(Site& site) {
  const std::vector<View> views = ViewsOf(site);
  if (views.empty()) return;
  const Size axis = site.Number("concatAxis");
  if (axis > views[0].sizes.size()) {
    site.Report(Rule::kOperatorAttributes, "concatAxis is {}, but numDimensions is {}", axis,
                views[0].sizes.size());
  }
  if (!RequireApart(site, views, axis)) return;
  Sizes extent(views[0].sizes.size(), 0);
  Size covered = 0;
  for (const View& view : views) {
    covered = covered + Product(view.sizes);
    for (size_t i = 0; i < extent.size(); ++i) {
      const Size end = view.origin[i] + view.sizes[i];
      if (!end.known() || end > extent[i]) extent[i] = end;
    }
  }
  if (Differ(covered, Product(extent))) {
    return site.Report(
        Rule::kOperatorShapes,
        "its inputs have {}, which leaves gaps in the shape {} that viewOrigins gives",
        Counted(covered, "element"), Show(extent));
  }
  site.Gives(extent);
}

void Dequantize(Site& site) {
  if (site.inputs()[0].tensor->quantization.axis()) {
    site.Report(Rule::kOperatorPortable,
                "input has per-axis scales, which the reference backend refuses");
  }
}

}  // namespace tensorvet::armnn
