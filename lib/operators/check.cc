// Goes through a graph's operators, and picks the signature of each.
#include <fmt/ranges.h>

#include <algorithm>

#include "lib/operators/site.h"
#include "tensorvet/format_module.h"
#include "tensorvet/limits.h"

namespace tensorvet::operators {
namespace {

// A location may be a whole stack trace.
constexpr size_t kMaxShownLocation = 160;

struct CountRange {
  size_t least;
  size_t most;

  bool Has(size_t count) const { return count >= least && count <= most; }
};

CountRange CountsOf(const std::vector<OperandPattern>& patterns) {
  const size_t count = patterns.size();
  if (count > 0 && patterns.back().is_list) return {count - 1, SIZE_MAX};
  if (count > 0 && patterns.back().is_optional) return {count - 1, count};
  return {count, count};
}

bool CountsFit(const Signature& signature, const Node& node) {
  return CountsOf(signature.inputs).Has(size_t{node.inputs.count} + node.embedded.count) &&
         CountsOf(signature.outputs).Has(node.outputs.count);
}

// "(input, weight, [bias])".
std::string NamesOf(const std::vector<OperandPattern>& patterns) {
  std::vector<std::string> names;
  for (const OperandPattern& pattern : patterns) {
    std::string name(pattern.name);
    if (pattern.is_optional) name = fmt::format("[{}]", name);
    if (pattern.is_list) name += "...";
    names.push_back(std::move(name));
  }
  return fmt::format("({})", fmt::join(names, ", "));
}

// The first condition that `node` does not meet, or null.
const auto* UnmetCondition(const Signature& signature, const Node& node) {
  const std::pair<std::string_view, std::string_view>* unmet = nullptr;
  for (const auto& condition : signature.conditions) {
    const std::optional<Attribute> attribute = node.attributes.Find(condition.first);
    if (!unmet && (!attribute || attribute->ToString() != condition.second)) unmet = &condition;
  }
  return unmet;
}

// Says why none of `forms` fits `node`.
Violation Misfit(const std::vector<const Signature*>& forms, const Node& node) {
  std::set<std::string> takes;
  for (const Signature* form : forms) {
    if (UnmetCondition(*form, node)) continue;
    takes.insert(fmt::format("{} and gives {}", NamesOf(form->inputs), NamesOf(form->outputs)));
  }
  if (!takes.empty()) {
    return {Rule::kOperatorOperands, "",
            fmt::format("it has {} and {}, but takes {}",
                        Counted(size_t{node.inputs.count} + node.embedded.count, "operand"),
                        Counted(node.outputs.count, "result"), fmt::join(takes, ", or "))};
  }
  const std::string_view name = UnmetCondition(*forms.front(), node)->first;
  std::set<std::string_view> values;
  for (const Signature* form : forms) {
    for (const auto& [attribute, value] : form->conditions) {
      if (attribute == name) values.insert(value);
    }
  }
  const std::optional<Attribute> attribute = node.attributes.Find(name);
  return {Rule::kOperatorAttributes, "",
          fmt::format("{} is {}, but must be {}", name,
                      attribute ? attribute->ToString() : "absent", fmt::join(values, " or "))};
}

bool ConcernsAnOperator(const Violation& violation) {
  using enum Rule;
  constexpr EnumSet<Rule> kRules{kGraphSlots, kGraphAttribute,   kTablePresent,
                                 kEnumKnown,  kDivisionOperands, kDivisionBroadcast};
  return kRules.Has(violation.rule);
}

}  // namespace

Walk::Walk(const StatedGraph& stated, const Generation& judged_by, const OperatorOptions& options)
    : graph(stated),
      generation(judged_by),
      table(TableOf(stated.format)),
      producers_(stated.Producers()),
      allowance_(kExpansionAllowance + kMaxExpansion * stated.source.size()) {
  report_.has_profiles = table.has_profiles.Covers(generation);
  if (report_.has_profiles) {
    report_.level = table.level;
    if (options.profile && options.profile->format == graph.format) profile_ = options.profile;
  }
  for (const Violation& violation : options.known) {
    if (ConcernsAnOperator(violation)) faulted_places_.insert(violation.place);
  }
}

OperatorReport Walk::Run() {
  const FormatModule& module = ModuleOf(graph.format);
  std::vector<bool> is_checked(graph.nodes.size());
  for (const NodeId id : graph.TopologicalOrder()) {
    const Node& node = graph.nodes[id];
    if (node.kind == NodeKind::kInput || node.kind == NodeKind::kOutput) continue;
    is_checked[id] = Check(id, module.OperatorName(graph, node, generation), nullptr);
  }
  // The core has checked the kinds that it knows.
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (is_checked[id] || node.kind != NodeKind::kOpaque) continue;
    ++report_.unchecked[node.op.empty() ? "unknown" : node.op];
  }
  if (table.graph_rule) table.graph_rule(*this);
  for (const std::string_view capability : table.capabilities) {
    if (report_.has_profiles && needs_.contains(capability)) report_.needs.push_back(capability);
  }
  return std::move(report_);
}

std::vector<Shape> Walk::Infer(NodeId id) {
  std::vector<Shape> shapes;
  Check(id, ModuleOf(graph.format).OperatorName(graph, graph.nodes[id], generation), &shapes);
  return shapes;
}

// The core has reported whatever cannot be read.
bool Walk::CanBeRead(const Node& node) const {
  const size_t max_rank = FactsOf(graph.format).limits.max_rank;
  const auto is_readable = [max_rank](const Tensor& tensor) {
    return tensor.type && tensor.shape && tensor.shape->rank() <= max_rank;
  };
  for (const std::span<const Operand> operands : {graph.InputsOf(node), graph.OutputsOf(node)}) {
    for (const Operand& operand : operands) {
      if (operand.tensor == kNoId || !is_readable(graph.tensors[operand.seen()])) return false;
    }
  }
  const bool is_opaque = node.unread_descriptor != 0 && node.attributes.layout() == nullptr;
  return !is_opaque && std::ranges::all_of(graph.EmbeddedIn(node), is_readable);
}

const std::vector<const Signature*>& Walk::FormsOf(std::string_view name) {
  // Neighbours are often of one kind.
  if (name == last_name_) return last_forms_;
  last_name_ = name;
  last_forms_.clear();
  for (const Signature* form : SignaturesNamed(graph.format, name)) {
    if (form->lifetime.Covers(generation)) last_forms_.push_back(form);
  }
  return last_forms_;
}

bool Walk::Check(NodeId id, std::string_view name, std::vector<Shape>* inferred) {
  const Node& node = graph.nodes[id];
  const std::vector<const Signature*>& forms = FormsOf(name);
  if (forms.empty() || !CanBeRead(node)) return false;
  if (!faulted_places_.empty() && faulted_places_.contains(graph.NodePlace(id))) return true;

  for (const Signature* form : forms) {
    if (!CountsFit(*form, node) || UnmetCondition(*form, node)) continue;
    Site site(*this, id, *form);
    site.Check();
    if (inferred) *inferred = site.ResultShapes();
    return site.was_checked_in_full();
  }
  Violation misfit = Misfit(forms, node);
  Add(misfit.rule, PlaceOf(id), std::move(misfit.detail));
  return true;
}

const Shape& Walk::ShapeOf(TensorId id) const {
  const auto refined = refined_.find(id);
  return refined != refined_.end() ? refined->second : *graph.tensors[id].shape;
}

std::optional<NodeKind> Walk::SourceOf(TensorId id) const {
  if (producers_[id] == kNoId) return std::nullopt;
  return graph.nodes[producers_[id]].kind;
}

const BlockInterface* Walk::FindBlock(std::string_view name) {
  if (interfaces_.empty()) {
    interfaces_.resize(graph.blocks.size());
    for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
      interfaces_[block].block = block;
      blocks_by_name_.emplace(graph.blocks[block].region, block);
    }
    for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
      blocks_by_name_.emplace(graph.blocks[block].name, block);
    }
    // A decoder lists these nodes in the order of their bindings.
    for (const Node& node : graph.nodes) {
      BlockInterface& interface = interfaces_[node.block];
      if (node.kind == NodeKind::kInput)
        interface.inputs.push_back(graph.OutputsOf(node)[0].tensor);
      if (node.kind == NodeKind::kOutput)
        interface.outputs.push_back(graph.InputsOf(node)[0].tensor);
    }
  }
  const auto found = blocks_by_name_.find(name);
  if (found == blocks_by_name_.end()) return nullptr;
  return &interfaces_[found->second];
}

bool Walk::Spend(uint64_t steps) {
  if (steps > allowance_) return false;
  allowance_ -= steps;
  return true;
}

std::string Walk::PlaceOf(NodeId id) const {
  const Node& node = graph.nodes[id];
  const FormatFacts& facts = FactsOf(graph.format);
  const std::string place = graph.NodePlace(id);
  if (!facts.names_tensors) {
    return fmt::format("{} ({})", place,
                       ModuleOf(graph.format).OperatorName(graph, node, generation));
  }
  if (node.name.empty() || node.name == facts.no_location) return place;
  return fmt::format("{} at {}{}", place, Printable(node.name.substr(0, kMaxShownLocation)),
                     node.name.size() > kMaxShownLocation ? "..." : "");
}

void Walk::Add(Rule rule, std::string place, std::string detail) {
  report_.violations.push_back({rule, std::move(place), std::move(detail)});
}

bool Walk::NeedIsUnmet(std::string_view capability) {
  needs_.insert(capability);
  return profile_ != nullptr && std::ranges::count(profile_->parts, capability) == 0;
}

bool Walk::LevelIsExceeded() {
  if (report_.has_profiles) report_.level = table.no_level;
  return profile_ != nullptr && profile_->has_level;
}

void Walk::NeedsGeneration(int order) {
  report_.oldest_order = std::max(report_.oldest_order, order);
}

}  // namespace tensorvet::operators

namespace tensorvet {

size_t OperatorReport::UncheckedCount() const {
  size_t total = 0;
  for (const auto& [name, count] : unchecked) total += count;
  return total;
}

OperatorReport CheckOperators(const StatedGraph& graph, const Generation& generation,
                              const OperatorOptions& options) {
  return operators::Walk(graph, generation, options).Run();
}

OperatorReport CheckOperators(Reading& reading, const Profile* profile) {
  const Format format = reading.stated().format;
  const Generation& generation =
      FactsOf(format).records_generation ? reading.generation() : NewestOf(format);
  OperatorReport report =
      CheckOperators(reading.stated(), generation, {reading.violations(), profile});
  reading.Add(report.violations, GenerationsOf(format)[report.oldest_order]);
  return report;
}

std::vector<Shape> InferShapes(const StatedGraph& graph, NodeId id, const Generation& generation) {
  return operators::Walk(graph, generation, {}).Infer(id);
}

}  // namespace tensorvet
