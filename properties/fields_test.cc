// Whatever says that two graphs are the same must notice a change in any one field.
#include "tensorvet/fields.h"

#include <climits>
#include <functional>
#include <map>

#include "conformance/cases/sampling.h"
#include "conformance/runner/description.h"
#include "conformance/runner/judge.h"
#include "properties/testing.h"
#include "tensorvet/attribute_writer.h"
#include "tensorvet/format.h"
#include "tools/diff/diff.h"
#include "tools/inspect.h"

namespace tensorvet {
namespace {

// Changes one field of a tensor or a node. It may also leave the field as it is.
using Change = std::function<void(StatedGraph&, uint32_t)>;

Change OfTensor(void (*change)(Tensor&)) {
  return [change](StatedGraph& graph, TensorId id) { change(graph.tensors[id]); };
}

Change OfNode(void (*change)(Node&)) {
  return [change](StatedGraph& graph, NodeId id) { change(graph.nodes[id]); };
}

void ChangeQuantization(Tensor& tensor, float by_scale, int32_t by_offset, uint32_t by_axis) {
  const Quantization& old = tensor.quantization;
  std::vector<float> scales(old.scales().begin(), old.scales().end());
  if (by_scale != 0) scales.back() = scales.back() == by_scale ? 2 * by_scale : by_scale;
  if (old.axis() || by_axis != 0) {
    const uint32_t axis = old.axis().value_or(0) + by_axis;
    tensor.quantization = Quantization::PerAxis(scales, axis, old.offset() + by_offset);
  } else {
    tensor.quantization = Quantization::PerTensor(scales[0], old.offset() + by_offset);
  }
}

void ChangeOffsets(Tensor& tensor) {
  const Quantization& old = tensor.quantization;
  if (!old.axis() || old.scales().size() < 2) return;
  std::vector<int32_t> offsets(old.scales().size());
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = old.OffsetAt(i);
  offsets.back() ^= 1;
  tensor.quantization =
      Quantization::PerAxis({old.scales().begin(), old.scales().end()}, *old.axis(), offsets);
}

void ChangeData(StatedGraph& graph, TensorId id) {
  std::optional<Bytes>& data = graph.tensors[id].data;
  if (!data || data->empty()) return;
  Buffer changed = Copy(*data);
  changed.back() ^= 1;
  data = graph.Keep(std::move(changed));
}

// Each gives a tensor block scales, or changes those that it has.
void ChangeBlocks(Tensor& tensor, void (*change)(BlockScales&)) {
  const BlockScales* old = tensor.quantization.blocks();
  BlockScales blocks = old != nullptr ? *old : BlockScales{DataType::kFp8Ue8M0, 32};
  change(blocks);
  tensor.quantization = Quantization::PerBlock(blocks);
}

void ChangeAttribute(StatedGraph& graph, NodeId id) {
  Attributes& attributes = graph.nodes[id].attributes;
  for (const std::string_view name : {"axis", "strideX"}) {
    const std::optional<Attribute> old = attributes.Find(name);
    if (old) attributes = ChangedAttributes(attributes, {{name, old->Integer() + 1}}, graph);
  }
}

void ChangeKind(Node& node) {
  if (node.kind == NodeKind::kDivision) node.kind = NodeKind::kMultiply;
}

void ChangeBinding(Node& node) {
  if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput) node.binding ^= 64;
}

const std::map<std::string_view, Change> kTensorChanges{
    {"name", OfTensor([](Tensor& t) { t.name = "changed"; })},
    {"type", OfTensor([](Tensor& t) { t.type = DataType::kBool; })},
    {"shape", OfTensor([](Tensor& t) { t.shape = Shape{9, kUnknown}; })},
    {"axis", OfTensor([](Tensor& t) { ChangeQuantization(t, 0, 0, 1); })},
    {"scales", OfTensor([](Tensor& t) { ChangeQuantization(t, 3, 0, 0); })},
    {"offset", OfTensor([](Tensor& t) { ChangeQuantization(t, 0, 1, 0); })},
    {"offsets", OfTensor(ChangeOffsets)},
    {"omitted", OfTensor([](Tensor& t) { t.omitted = !t.omitted; })},
    {"scale_type",
     OfTensor([](Tensor& t) { ChangeBlocks(t, [](BlockScales& b) { b.type = DataType::kF16; }); })},
    {"block_size", OfTensor([](Tensor& t) { ChangeBlocks(t, [](BlockScales& b) { ++b.size; }); })},
    {"scale_data",
     OfTensor([](Tensor& t) { ChangeBlocks(t, [](BlockScales& b) { b.data = Share({7}); }); })},
    {"constant", OfTensor([](Tensor& t) { t.constant = !t.constant; })},
    {"variable", OfTensor([](Tensor& t) { t.variable = !t.variable; })},
    {"variable_name", OfTensor([](Tensor& t) { t.label = "changed"; })},
    {"layout", OfTensor([](Tensor& t) { t.layout = WeightsLayout::kOldDepthwise; })},
    {"block", OfTensor([](Tensor& t) { t.block = 0; })},
    {"data", ChangeData},
};

const std::map<std::string_view, Change> kNodeChanges{
    {"kind", OfNode(ChangeKind)},
    {"attributes", ChangeAttribute},
    {"name", OfNode([](Node& n) { n.name = "changed"; })},
    {"location", OfNode([](Node& n) { n.name = "changed"; })},
    {"binding", OfNode(ChangeBinding)},
    {"block", OfNode([](Node& n) { n.block = 0; })},
    {"inputs", OfNode([](Node& n) { n.inputs.count = 0; })},
    {"outputs", OfNode([](Node& n) { n.outputs.count = std::min(n.outputs.count, 1U); })},
};

bool AmbiguityNotices(const StatedGraph& a, const StatedGraph& b) {
  const Generation& generation = NewestOf(a.format);
  std::vector<Reading> readings;
  for (StatedGraph graph : {a, b}) {
    graph.source_generation = &generation;
    readings.emplace_back(std::move(graph), std::vector<Violation>(), generation);
  }
  // Of two readings that agree, the newer stays. So either both stay, or the sounder first one.
  const std::vector<Reading> kept = MostPlausible(readings);
  return kept.size() == 2 || &kept[0].stated() == &readings[0].stated();
}

bool JudgeNotices(const Sample& expected, const StatedGraph& reported) {
  const kit::Blob message = kit::Encode(kit::Reply{.graph = Describe(reported)});
  Bytes unread = message;
  const kit::Reply reply = kit::DecodeReply([&](uint8_t* buffer, size_t size) {
    std::copy_n(unread.begin(), size, buffer);
    unread = unread.subspan(size);
  });
  return !JudgeReading(expected, reply, {expected.generation, {}, {}, NameSet{"*"}}).empty();
}

// Those that miss the difference between two graphs.
std::vector<std::string> WhoMisses(std::string_view id, const Sample& sample,
                                   const StatedGraph& b) {
  const StatedGraph& a = sample.graph;
  std::vector<std::string> missing;
  if (!FirstFieldDifference(a, b)) missing.emplace_back("equality");
  if (Diff(a, b).differences.empty()) missing.emplace_back("diff");
  if (GraphAsJson(a, {.data = true}) == GraphAsJson(b, {.data = true}))
    missing.emplace_back("inspect");
  if (!AmbiguityNotices(a, b)) missing.emplace_back("ambiguity");
  if (Meaning(a) == Meaning(b)) missing.emplace_back("the tests' own meaning");
  // An adapter reports no source locations, so only a saved file can be judged on them.
  if (id == "location") {
    if (CompareGraphs(a, b).empty()) missing.emplace_back("the judge of saved files");
  } else if (!JudgeNotices(sample, b)) {
    missing.emplace_back("the judge");
  }
  return missing;
}

struct Tally {
  std::map<std::string, int> changes;
  std::vector<std::string> misses;
  int enough = INT_MAX;  // A field that has been changed so often is left alone.
};

void TryEachField(const Sample& sample, bool of_tensors, uint32_t item, Tally& tally) {
  const StatedGraph& graph = sample.graph;
  for (const FieldFacts& field : of_tensors ? TensorFields() : NodeFields()) {
    const std::string title = fmt::format("{} {}", of_tensors ? "tensor" : "node", field.id);
    if (tally.changes[title] >= tally.enough) continue;
    StatedGraph changed = graph;
    // A field that has no entry in these tables fails the test here.
    (of_tensors ? kTensorChanges : kNodeChanges).at(field.id)(changed, item);

    if (SameValue(field.value_of(graph, item), field.value_of(changed, item))) continue;
    ++tally.changes[title];
    for (const std::string& who : WhoMisses(field.id, sample, changed)) {
      tally.misses.push_back(fmt::format("{} misses the {}", who, title));
    }
  }
}

RC_GTEST_PROP(Fields, AChangeInAnyOneIsNoticedByAll, ()) {
  const Generation& generation = **gen::Among(Frozen());
  const StatedGraph graph =
      *rc::gen::oneOf(gen::Graphs(generation), gen::OperatorGraphs(generation));
  const Sample sample{&generation, graph};
  RC_ASSERT(Diff(graph, graph).differences.empty() && !JudgeNotices(sample, graph));
  RC_ASSERT(!AmbiguityNotices(graph, graph));
  Tally tally;
  TryEachField(sample, true,
               *rc::gen::inRange<TensorId>(0, static_cast<TensorId>(graph.tensors.size())), tally);
  TryEachField(sample, false, *rc::gen::inRange<NodeId>(0, static_cast<NodeId>(graph.nodes.size())),
               tally);
  RC_ASSERT(tally.misses == std::vector<std::string>());
}

TEST(Fields, EachIsReallyChangedInSomeGeneratedGraph) {
  Tally tally{.changes = {}, .misses = {}, .enough = 0};
  for (const Format format : kAllFormats) {
    tally.enough += 20;
    for (uint64_t index = 0; index < 30; ++index) {
      const Purpose purpose = index < 25 ? Purpose::kValid : Purpose::kOperators;
      const Sample sample = SampleOf({&NewestOf(format), purpose, 1, index});
      const StatedGraph& graph = sample.graph;
      for (TensorId id = 0; id < graph.tensors.size(); ++id) TryEachField(sample, true, id, tally);
      for (NodeId id = 0; id < graph.nodes.size(); ++id) TryEachField(sample, false, id, tally);
    }
  }
  EXPECT_THAT(tally.misses, testing::IsEmpty());
  for (const auto& [title, count] : tally.changes) EXPECT_GT(count, 0) << title;
}

}  // namespace
}  // namespace tensorvet
