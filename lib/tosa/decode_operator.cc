// What a TosaOperator's number and attribute mean.
#include <algorithm>

#include "lib/tosa/decode_state.h"
#include "lib/tosa/respell.h"
#include "lib/tosa/schema.h"
#include "tensorvet/wording.h"

namespace tensorvet::tosa {
namespace {

using StoredOperator = fbs::TosaOperator;

bool TagFits(const OperatorFacts& facts, uint8_t tag, const Generation& generation) {
  if (tag == 0) return true;
  const std::string_view attribute = AttributeOfTag(tag, generation);
  if (attribute.empty()) return false;
  if (!generation.Has(kAttributePerOperator)) return attribute == facts.old_attribute;
  // Arm's examples read and write variables with IDENTITY.
  return attribute == facts.new_attribute ||
         (facts.name == "IDENTITY" &&
          (attribute == "VariableReadAttribute" || attribute == "VariableWriteAttribute"));
}

const Tensor* FirstOutput(const StatedGraph& graph, const Node& node) {
  const auto outputs = graph.OutputsOf(node);
  if (outputs.empty() || outputs[0].tensor == kNoId) return nullptr;
  return &graph.tensors[outputs[0].tensor];
}

// Integer MUL rounds and shifts, which is no part of a division.
bool IsPlainFloatMultiply(const StatedGraph& graph, const Node& node,
                          const wire::Table& attribute) {
  const Tensor* result = FirstOutput(graph, node);
  return result && result->type && IsFloat(*result->type) &&
         attribute.Scalar<int32_t>(fbs::MulAttribute::VT_SHIFT) == 0 &&
         !attribute.HasAnyAfter(fbs::MulAttribute::VT_SHIFT);
}

NodeKind KindOf(const DecodeState& state, const OperatorFacts& facts, const Node& node,
                const wire::Table& attribute) {
  if (facts.name == "MUL") {
    if (IsPlainFloatMultiply(state.graph, node, attribute)) return NodeKind::kMultiply;
    return NodeKind::kOpaque;
  }
  if (attribute.HasAny()) return NodeKind::kOpaque;
  if (facts.name == "INTDIV") return NodeKind::kDivision;
  if (facts.name == "RECIPROCAL") return NodeKind::kReciprocal;
  if (facts.name == "CONST" || facts.name == "CONST_SHAPE") return NodeKind::kConstant;
  if (facts.name != "IDENTITY") return NodeKind::kOpaque;
  // Under another tag it reads or writes a variable.
  const bool has_own_tag = node.tag == 0 || node.tag == TagOfOperator(facts, state.generation);
  return has_own_tag ? NodeKind::kIdentity : NodeKind::kOpaque;
}

// During G4 the shift became an operand, first of rank 0 and then of shape [1].
void CheckShift(DecodeState& state, NodeId id) {
  const auto inputs = state.graph.InputsOf(state.graph.nodes[id]);
  if (state.generation.family == "G4" || inputs.size() < 2 || inputs.size() > 3) return;
  if ((inputs.size() == 3) != state.generation.Has(kShiftOperand)) {
    state.findings.AtNode(Rule::kGraphSlots, id, "it has {}, which MUL does not in {}",
                          Counted(inputs.size(), "input"), state.generation.name);
  } else if (inputs.size() == 3 && inputs[2].tensor != kNoId &&
             !IsShift(state.graph.tensors[inputs[2].tensor])) {
    state.findings.AtNode(Rule::kDivisionOperands, id, "its shift is not i8 [1]");
  }
}

void CheckElementwise(DecodeState& state, const OperatorFacts& facts, NodeId id) {
  const Node& node = state.graph.nodes[id];
  if (node.inputs.count != facts.elementwise_inputs || node.outputs.count != 1) {
    state.findings.AtNode(Rule::kGraphSlots, id, "it has {} and {}, but takes {} and 1",
                          Counted(node.inputs.count, "input"),
                          Counted(node.outputs.count, "output"), facts.elementwise_inputs);
    return;
  }
  const TensorId operand = state.graph.InputsOf(node)[0].tensor;
  if (operand == kNoId) return;
  using enum DataType;
  const auto type = state.graph.tensors[operand].type;
  if (type == kI4 || type == kI48 || type == kU8 || type == kU16) {
    state.findings.AtNode(Rule::kGraphOperandTypes, id, "its operand is {}", NameOf(*type));
  }
}

// `table` may be absent. Under a tag that is not the operator's own, its fields could be any.
void ReadAttributes(DecodeState& state, const OperatorFacts& facts, const wire::Table& table,
                    NodeId id) {
  Node& node = state.graph.nodes[id];
  const uint8_t own_tag = TagOfOperator(facts, state.generation);
  const wire::Layout* layout = nullptr;
  if (node.tag == own_tag || !table) layout = AttributeLayout(own_tag, state.generation);
  if (layout == nullptr) {
    if (table.HasAny()) node.unread_descriptor = table.position();
    return;
  }
  Attributes::Survey survey;
  node.attributes = Attributes::Read(table, *layout, survey);
  if (survey.has_later_fields) node.unread_descriptor = table.position();
  if (survey.unknown_field != nullptr) {
    state.findings.AtNode(Rule::kEnumKnown, id, "{} is {}, which {} does not define",
                          survey.unknown_field->name, survey.unknown_value, state.generation.name);
  }
  if (survey.since > state.generation.order) {
    state.findings.AtNode(Rule::kOperatorAttributes, id, "it sets {}, which came in {}",
                          survey.newest_field->name, kGenerations[survey.since].name);
  }
}

}  // namespace

void DecodeOperator(DecodeState& state, const wire::Table& table, NodeId id) {
  Node& node = state.graph.nodes[id];
  const Generation& generation = state.generation;
  const auto number = table.Scalar<uint32_t>(StoredOperator::VT_OP);
  node.tag = table.Scalar<uint8_t>(StoredOperator::VT_ATTRIBUTE_TYPE);
  const wire::Table attribute = table.Child(StoredOperator::VT_ATTRIBUTE);
  if (generation.Has(Feature::kLocation)) {
    const wire::Table location = table.Child(StoredOperator::VT_LOCATION);
    node.name = location.String(fbs::OpLocation::VT_TEXT).value_or("");
    state.NoteOtherFields(location, fbs::OpLocation::VT_TEXT);
  }
  // Up to 0.30 the slots after outputs held zero points.
  wire::Field last_field = StoredOperator::VT_OUTPUTS;
  if (generation.Has(Feature::kLocation)) last_field = StoredOperator::VT_LOCATION;
  state.NoteOtherFields(table, last_field);

  const OperatorFacts* facts = OperatorOfNumber(number, generation);
  if (!facts) {
    return state.findings.AtNode(Rule::kEnumKnown, id, "op is {}, which is no operator in {}",
                                 number, generation.name);
  }
  // From 1.0 the operators of a division have no attributes, so any field is of a later schema.
  const bool has_own_table = generation.Has(kAttributePerOperator) && generation.writable &&
                             node.tag == TagOfOperator(*facts, generation);
  node.kind = KindOf(state, *facts, node, has_own_table ? wire::Table() : attribute);
  if (node.kind != NodeKind::kOpaque && has_own_table && attribute.HasAny()) {
    state.NoteOtherFields(attribute, wire::FieldOfSlot(0) - 2);
  }
  if (node.kind == NodeKind::kMultiply) CheckShift(state, id);
  if (node.kind == NodeKind::kOpaque) {
    node.op = facts->name;
    ReadAttributes(state, *facts, attribute, id);
    if (facts->elementwise_inputs != 0) CheckElementwise(state, *facts, id);
  }
  if (!TagFits(*facts, node.tag, generation)) {
    state.findings.AtNode(Rule::kGraphAttribute, id, "attribute_type is {}, but {} has {} in {}",
                          node.tag, facts->name, TagOfOperator(*facts, generation),
                          generation.name);
  } else if (node.tag != 0 && !attribute) {
    state.findings.AtNode(Rule::kTablePresent, id,
                          "attribute_type is {}, but the attribute is absent", node.tag);
  }
}

}  // namespace tensorvet::tosa
