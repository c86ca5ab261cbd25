#include "conformance/cases/traits.h"

#include <algorithm>
#include <set>

#include "conformance/cases/faults.h"
#include "conformance/cases/graphs.h"
#include "conformance/cases/oracle/oracle.h"
#include "conformance/cases/subjects.h"
#include "tensorvet/format.h"
#include "tensorvet/graph_edits.h"

namespace tensorvet {
namespace {

using enum Rule;

constexpr std::string_view kFeatures[] = {
    "scalar",          "unranked",        "unknown-size",  "zero-size",       "per-axis",
    "block-scales",    "constant-flag",   "variable",      "override",        "several-blocks",
    "outside-data",    "division",        "no-inputs",     "several-outputs", "input-as-output",
    "constant-output", "repeated-output", "unused-tensor", "huge-tensor",     "huge-graph",
    "huge-interface",  "sparse",          "external-data"};

class Survey {
 public:
  explicit Survey(const StatedGraph& graph)
      : graph_(graph), producers_(graph.Producers()), uses_(UseCounts(graph)) {}

  Traits All() && {
    for (TensorId id = 0; id < graph_.tensors.size(); ++id) LookAtTensor(id);
    for (const Node& node : graph_.nodes) LookAtNode(node);
    LookAtExtras(graph_.extras);
    LookAtInterface();
    LookAtCount(graph_.nodes.size(), "nodes", kGraphConnection);
    if (graph_.nodes.size() > UINT16_MAX || graph_.blocks.size() > UINT16_MAX) Add("huge-graph");
    if (graph_.blocks.size() > 1) Add("several-blocks", kGraphBlocks);
    std::set<uint32_t> busy_blocks;
    for (const Node& node : graph_.nodes) {
      if (node.kind != NodeKind::kInput && node.kind != NodeKind::kOutput)
        busy_blocks.insert(node.block);
    }
    if (busy_blocks.size() < graph_.blocks.size()) Add("block without operators", kGraphBlocks);
    if (graph_.has_outside_data()) Add("outside-data", kConstantData);
    return std::move(traits_);
  }

 private:
  void Add(std::string name, std::optional<Rule> rule = {}) {
    traits_.emplace(std::move(name), rule);
  }

  void LookAtCount(uint64_t count, std::string_view what, Rule rule) {
    for (const uint64_t rung : {16, 256, 65536}) {
      if (count >= rung) Add(fmt::format("{} or more {}", rung, what), rule);
    }
  }

  void LookAtName(std::string_view name) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (!std::ranges::all_of(name, is_plain)) Add("odd name", kGraphNames);
    if (name.find('\0') != std::string_view::npos) Add("NUL in a name", kGraphNames);
    if (name.size() >= 256) Add("long name", kGraphNames);
  }

  void LookAtShape(const Shape& shape) {
    if (!shape.ranked()) return Add("unranked", kShapeUnranked);
    if (shape.is_scalar()) return Add("scalar", kShapeScalar);
    Add(fmt::format("rank {}", shape.rank()), kShapeRank);
    if (!shape.is_static()) Add("unknown-size", kShapeUnknownSize);
    if (shape.KnownElements() == 0) Add("zero-size", kShapeSizes);
    if (shape.KnownElements() > UINT16_MAX) Add("huge-tensor", kShapeSizes);
  }

  void LookAtExtras(Extras extras) {
    for (const Extra& extra : extras) Add(std::string(extra.kind->name), extra.kind->rule);
  }

  void LookAtTensor(TensorId id) {
    const Tensor& tensor = graph_.tensors[id];
    if (tensor.omitted) return Add("omitted operand", kOperatorOperands);
    LookAtExtras(tensor.extras);
    if (tensor.layout == WeightsLayout::kSparse) Add("sparse", kConstantSparse);
    if (tensor.layout == WeightsLayout::kExternal) Add("external-data", kConstantBuffer);
    if (!tensor.quantization.offsets().empty()) Add("offsets that differ", kQuantizationPerAxis);
    if (tensor.owner == kNoId && !names_.emplace(tensor.block, tensor.name).second)
      Add("equal names", kGraphNames);
    const std::string_view type = NameOf(*tensor.type);
    Add(fmt::format("type {}", type), kTypeKept);
    LookAtName(tensor.name);
    // A shape value is a list of sizes, and the empty one is that of a scalar.
    if (tensor.type != DataType::kShape) LookAtShape(*tensor.shape);
    if (tensor.data) {
      Add("constant", kConstantData);
      Add(fmt::format("constant of {}", type), kConstantData);
    }
    if (tensor.constant && !tensor.data) Add("constant-flag", kConstantFlag);
    if (tensor.variable) Add("variable", kVariableKept);
    if (tensor.role == TensorRole::kOverride) Add("override", kGraphOverride);
    if (tensor.role == TensorRole::kValue && uses_[id] == 0) Add("unused-tensor", kGraphConnection);
    if (tensor.quantization.blocks()) Add("block-scales", kQuantizationBlocks);
    if (tensor.quantization.axis()) Add("per-axis", kQuantizationPerAxis);
    LookAtCount(tensor.quantization.scales().size(), "scales", kQuantizationPerAxis);
  }

  bool HoldsAZero(const Tensor& tensor) const {
    if (!tensor.data || !tensor.is_dense()) return false;
    for (uint64_t i = 0; i < tensor.shape->KnownElements(); ++i) {
      if (ElementAt(*tensor.type, *tensor.data, i) == 0) return true;
    }
    return false;
  }

  void LookAtNode(const Node& node) {
    if (!FactsOf(graph_.format).names_tensors) LookAtName(node.name);
    LookAtExtras(node.extras);
    if (node.outputs.count > 1) Add("several results", kGraphSlots);
    LookAtCount(node.inputs.count, "operands", kOperatorOperands);
    if (node.kind == NodeKind::kDivision || node.kind == NodeKind::kReciprocal) {
      Add("division", kDivisionOperands);
      if (HoldsAZero(graph_.tensors[graph_.InputsOf(node).back().tensor])) {
        Add("constant divisor with a zero", kDivisionUndefined);
      }
    }
    if (!IsRealOperator(node)) return;
    // A sparse constant comes with the one operator that unpacks it.
    const bool unpacks =
        node.inputs.count == 1 &&
        graph_.tensors[graph_.InputsOf(node)[0].tensor].layout == WeightsLayout::kSparse;
    Add(fmt::format("operator {}", node.op), unpacks ? kConstantSparse : kOperatorTypes);
    for (const Attribute& attribute : node.attributes.All()) {
      if (attribute.size() != 1 || attribute.Word().empty()) continue;
      Add(fmt::format("{} with {} {}", node.op, attribute.name(), attribute.Word()),
          kOperatorAttributes);
    }
  }

  void LookAtInterface() {
    const size_t inputs = graph_.Bound(NodeKind::kInput).size();
    if (inputs == 0) Add("no-inputs", kGraphConnection);
    LookAtCount(inputs, "inputs", kBindingId);
    if (inputs > UINT16_MAX) Add("huge-interface", kBindingId);
    const std::vector<NodeId> outputs = graph_.Bound(NodeKind::kOutput);
    std::vector<bool> is_output(graph_.tensors.size());
    for (const NodeId id : outputs) {
      const TensorId source = graph_.InputsOf(graph_.nodes[id])[0].tensor;
      if (is_output[source]) Add("repeated-output", kGraphConnection);
      is_output[source] = true;
      if (producers_[source] == kNoId) continue;
      const Node& producer = graph_.nodes[producers_[source]];
      if (producer.kind == NodeKind::kInput) Add("input-as-output", kGraphConnection);
      if (producer.kind == NodeKind::kConstant) Add("constant-output", kGraphConnection);
      // The results of one operator count as one.
      if (outputs.size() > producer.outputs.count) Add("several-outputs", kGraphConnection);
    }
  }

  const StatedGraph& graph_;
  std::vector<NodeId> producers_;
  std::vector<uint32_t> uses_;
  std::set<std::pair<uint32_t, std::string_view>> names_;
  Traits traits_;
};

bool HasUndefinedQuotient(const Case& test, const Sample& sample) {
  if (test.operation != Operation::kEvaluate) return false;
  // The enumerated cases say so by their rule, which spares evaluating the large ones.
  if (!test.draw) return test.rule == kDivisionUndefined;
  return oracle::HasUndefinedElement(oracle::Evaluate(sample.graph, sample.inputs));
}

}  // namespace

Traits TraitsOf(const Case& test, const Sample& sample) {
  Traits traits = Survey(sample.graph).All();
  traits[fmt::format("operation {}", NameOf(test.operation))];
  traits[fmt::format("generation {}", sample.generation->name)];
  for (const Spelling* spelling : sample.style.spellings()) {
    traits.emplace(spelling->name, spelling->rule);
  }
  if (sample.fault) traits["fault " + sample.fault->name] = sample.fault->rule;
  if (HasUndefinedQuotient(test, sample)) traits["undefined quotient"] = kDivisionUndefined;
  return traits;
}

std::span<const std::string_view> FeatureNames() { return kFeatures; }

bool ClaimsAllOf(const FormatClaim& claim, const Case& test, const Sample& sample) {
  for (const Tensor& tensor : sample.graph.tensors) {
    const bool has_rank = tensor.shape->rank() > 0 && tensor.type != DataType::kShape;
    if (claim.ranks && has_rank && !claim.ranks->contains(tensor.shape->rank())) return false;
  }
  if (!claim.features) return true;
  const Traits traits = TraitsOf(test, sample);
  for (const std::string_view feature : kFeatures) {
    if (traits.contains(feature) && !claim.features->contains(feature)) return false;
  }
  return true;
}

}  // namespace tensorvet
