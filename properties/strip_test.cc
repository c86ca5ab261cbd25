// Nothing that strip takes out is in the bytes that it writes.
#include "tools/strip/strip.h"

#include <random>

#include "properties/testing.h"
#include "tensorvet/format.h"
#include "tools/model.h"
#include "tools/strip/weights.h"

namespace tensorvet {
namespace {

constexpr std::string_view kSecret = "SECRET";
// Fewer random bytes than this may turn up in a file by chance.
constexpr size_t kTellingBytes = 8;

// Every name and location gets a mark. Equal names stay equal.
void MarkNames(StatedGraph& graph) {
  const auto mark = [&](std::string_view& name) {
    if (!name.empty() && name != "main") name = graph.Keep(fmt::format("{}{}", kSecret, name));
  };
  for (Tensor& tensor : graph.tensors) {
    mark(tensor.name);
    if (tensor.variable) mark(tensor.label);
  }
  for (Node& node : graph.nodes) mark(node.name);
  for (Block& block : graph.blocks) {
    mark(block.name);
    mark(block.region);
  }
}

// Gives random bytes to the data of each tensor whose every bit pattern is a value, and returns the
// start of each. It goes by types alone, so that it does not rest on what strip takes for a weight.
std::vector<Bytes> MarkWeights(StatedGraph& graph, std::mt19937& random) {
  std::vector<Bytes> marks;
  for (Tensor& tensor : graph.tensors) {
    if (!tensor.data || tensor.data->size() < kTellingBytes || !tensor.is_dense()) continue;
    const bool is_real = IsFloat(*tensor.type) || tensor.quantization.MattersFor(*tensor.type);
    if (!is_real || tensor.type == DataType::kBool || FactsOf(*tensor.type).bits % 8 != 0) continue;
    Buffer bytes(tensor.data->size());
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    tensor.data = graph.Keep(std::move(bytes));
    marks.push_back(tensor.data->first(kTellingBytes));
  }
  return marks;
}

Reading Checked(const StatedGraph& graph, const Generation& generation) {
  return Ok(Ok(LoadModel(Written(graph, generation), &generation)).OnlyReading());
}

RC_GTEST_PROP(Stripping, LeavesNoNameAndNoWeightInTheBytes, (uint32_t seed)) {
  const Generation& generation = **gen::Among(Writable());
  StatedGraph graph = *rc::gen::oneOf(gen::Graphs(generation), gen::OperatorGraphs(generation));
  // An attribute may name a block.  tests/test_strip.py has such a graph.
  RC_PRE(graph.blocks.size() == 1 || graph.OpaqueNodes() == 0);
  std::mt19937 random(seed);
  MarkNames(graph);
  const std::vector<Bytes> marks = MarkWeights(graph, random);
  const Reading original = Checked(graph, generation);
  const Result<Reading> stripped = Strip(original);
  if (!stripped) {
    RC_ASSERT(stripped.error().message.contains("may hold anything"));
    RC_DISCARD("it has an opaque part");
  }
  RC_TAG(!marks.empty());
  const std::string_view before = AsText(original.stated().source);
  const std::string_view after = AsText(stripped->stated().source);
  RC_ASSERT(!after.contains(kSecret));
  for (const Bytes mark : marks) {
    // Old TOSA stores some floats in a wider type.
    RC_PRE(before.contains(AsText(mark)));
    RC_ASSERT(!after.contains(AsText(mark)));
  }
}

RC_GTEST_PROP(Stripping, KeepsTheStructureAndChangesNothingTheSecondTime, ()) {
  const Generation& generation = **gen::Among(Writable());
  const Reading original = Checked(
      *rc::gen::oneOf(gen::Graphs(generation), gen::OperatorGraphs(generation)), generation);
  const Result<Reading> once = Strip(original);
  const bool has_opaque_part = !once && once.error().message.contains("may hold anything");
  RC_PRE(!has_opaque_part);
  const StatedGraph stripped = Ok(once).stated();
  RC_ASSERT(once->valid() == original.valid());
  RC_ASSERT(stripped.nodes.size() == original.stated().nodes.size());
  RC_ASSERT(strip::ConstantsOf(stripped, generation).weights.empty());
  RC_ASSERT(Meaning(Ok(Strip(*once)).stated()) == Meaning(stripped));
}

}  // namespace
}  // namespace tensorvet
