// What an operator's code and options mean.
#include "lib/tflite/decode_state.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using StoredOperator = fbs::Operator;

Code CodeOf(DecodeState& state, const wire::Table& table, uint32_t position) {
  using Entry = fbs::OperatorCode;
  const auto report = [&](Rule rule, std::string detail) {
    state.findings.Add(rule, fmt::format("operator code {}", position), std::move(detail));
  };
  const auto old_code = table.Scalar<int8_t>(Entry::VT_DEPRECATED_BUILTIN_CODE);
  const auto new_code = table.Scalar<int32_t>(Entry::VT_BUILTIN_CODE);
  if (new_code != 0) state.Stores(kT4);
  if (new_code > old_code) state.Needs(kT4);
  const OperatorFacts* facts = OperatorOfNumber(std::max<int32_t>(old_code, new_code));
  if (facts == nullptr) {
    report(Rule::kEnumKnown, fmt::format("its code is {}, which is no operator",
                                         std::max<int32_t>(old_code, new_code)));
  } else {
    state.Needs(facts->since);
  }

  const auto version = table.Scalar<int32_t>(Entry::VT_VERSION, 1);
  if (version < 1)
    report(Rule::kOperatorCode, fmt::format("its version is {}, but versions start at 1", version));
  state.AddNumber(extra::kVersion, DataType::kI32, table, Entry::VT_VERSION, 1);
  // Runtimes pass over it on any other operator.
  const std::optional<std::string_view> custom_code = table.String(Entry::VT_CUSTOM_CODE);
  if (facts != nullptr && facts->number == fbs::BuiltinOperator_CUSTOM) {
    if (!custom_code) report(Rule::kOperatorCode, "it is CUSTOM, but has no custom_code");
    state.AddExtra({.kind = &extra::kCustomCode, .key = custom_code.value_or("")});
  }
  state.NoteOtherFields(table, Entry::VT_BUILTIN_CODE);
  return {facts, state.TakeExtras()};
}

void CheckSubgraphs(DecodeState& state, NodeId id) {
  for (const Attribute& option : state.graph.nodes[id].attributes.All()) {
    for (size_t i = 0; NamesSubgraphs(option.name()) && i < option.size(); ++i) {
      if (option.Bits(i) < state.subgraphs.size()) continue;
      return state.findings.AtNode(Rule::kOperatorAttributes, id, "{} is {}, but the model has {}",
                                   option.name(), option.Integer(i),
                                   Counted(state.subgraphs.size(), "subgraph"));
    }
  }
}

void ReadOptions(DecodeState& state, const OperatorFacts& facts, const wire::Table& table,
                 const wire::Layout& layout, NodeId id) {
  Node& node = state.graph.nodes[id];
  if (node.attributes.is_stored())
    state.graph.unmodelled.push_back(state.graph.NodePlace(id) + " has two tables of options");
  Attributes::Survey survey;
  node.attributes = Attributes::Read(table, layout, survey);
  state.has_other_fields = state.has_other_fields || survey.has_later_fields;
  state.Needs(survey.since);
  if (survey.unknown_field != nullptr) {
    state.findings.AtNode(Rule::kEnumKnown, id, "{} is {}, which TFLite does not define",
                          survey.unknown_field->name, survey.unknown_value);
  }
  if (&layout == facts.options) {
    if (facts.runs_subgraphs && state.reader.ok()) CheckSubgraphs(state, id);
  } else if (facts.options != nullptr && !facts.options->fields.empty()) {
    // Runtimes pass over such a table, and take 0 for each option.
    state.findings.AtNode(Rule::kGraphAttribute, id, "it has {}, but {} takes {}", layout.name,
                          facts.name, facts.options->name);
  }
}

void ReadOptions(DecodeState& state, const OperatorFacts& facts, const wire::Table& table,
                 NodeId id) {
  if (facts.options != nullptr) state.graph.nodes[id].attributes = Attributes(*facts.options);
  for (const OptionsUnion& each : OptionsUnions()) {
    const auto tag = table.Scalar<uint8_t>(each.tag);
    // Verifiers check this offset whatever the tag is.
    const wire::Table options = table.Child(each.table);
    if (tag == 0) continue;
    if (each.tag == StoredOperator::VT_BUILTIN_OPTIONS_2_TYPE) state.Needs(kT6);
    const wire::Layout* layout = each.members->TableOf(tag);
    if (layout == nullptr) {
      state.findings.AtNode(Rule::kEnumKnown, id,
                            "its options have the tag {}, which TFLite does not define", tag);
    } else if (options) {
      ReadOptions(state, facts, options, *layout, id);
    }
  }
}

void ReadIntermediates(DecodeState& state, Bytes positions, NodeId id) {
  if (positions.empty() || !state.reader.Spend(positions.size() / 4 * sizeof(Link))) return;
  const Subgraph& subgraph = state.subgraphs[state.graph.nodes[id].block];
  std::vector<Link> links;
  for (size_t i = 0; i < positions.size() / 4; ++i) {
    const auto position = LoadAt<int32_t>(positions, i);
    links.push_back({.role = role::kIntermediate, .tensor = subgraph.IdOf(position)});
    if (links.back().tensor != kNoId) continue;
    return state.findings.AtNode(Rule::kGraphConnection, id,
                                 "an intermediate is tensor {}, but the subgraph has {}", position,
                                 Counted(subgraph.count, "tensor"));
  }
  state.AddExtra({.kind = &extra::kIntermediates, .links = state.graph.KeepList(std::move(links))});
}

// What few operators have.
void ReadRareFields(DecodeState& state, const wire::Table& table, NodeId id) {
  std::optional<Bytes> custom = table.Vector(StoredOperator::VT_CUSTOM_OPTIONS, 1);
  const std::optional<Bytes> outside =
      state.Outside(table, StoredOperator::VT_LARGE_CUSTOM_OPTIONS_OFFSET,
                    StoredOperator::VT_LARGE_CUSTOM_OPTIONS_SIZE);
  if (!custom) custom = outside;
  if (custom && !custom->empty())
    state.AddExtra({.kind = &extra::kCustomOptions, .bytes = *custom});
  state.AddNumber(extra::kCustomFormat, DataType::kU8, table,
                  StoredOperator::VT_CUSTOM_OPTIONS_FORMAT);
  state.AddNumbers(extra::kMutatingInputs, DataType::kBool,
                   table.Vector(StoredOperator::VT_MUTATING_VARIABLE_INPUTS, 1).value_or(Bytes()));
  ReadIntermediates(state, table.Vector(StoredOperator::VT_INTERMEDIATES, 4).value_or(Bytes()), id);
  state.AddNumber(extra::kDebugIndex, DataType::kI32, table,
                  StoredOperator::VT_DEBUG_METADATA_INDEX, -1);
  state.NoteOtherFields(table, StoredOperator::VT_DEBUG_METADATA_INDEX);
}

}  // namespace

void DecodeCodes(DecodeState& state, const wire::Table& root) {
  const wire::Offsets codes = root.Children(fbs::Model::VT_OPERATOR_CODES);
  if (!state.Admit(state.codes, codes.size(), "operator codes")) return;
  for (uint32_t i = 0; i < codes.size(); ++i)
    state.codes.push_back(CodeOf(state, codes.TableAt(i), i));
}

void DecodeOperator(DecodeState& state, const wire::Table& table, NodeId id) {
  Node& node = state.graph.nodes[id];
  const auto index = table.Scalar<uint32_t>(StoredOperator::VT_OPCODE_INDEX);
  if (index >= state.codes.size()) {
    return state.findings.AtNode(Rule::kOperatorCode, id,
                                 "opcode_index is {}, but the model has {}", index,
                                 Counted(state.codes.size(), "operator code"));
  }
  const Code& code = state.codes[index];
  if (code.facts == nullptr) return;
  if (code.facts->number == fbs::BuiltinOperator_DIV) {
    node.kind = NodeKind::kDivision;
  } else {
    node.op = code.facts->name;
  }
  ReadOptions(state, *code.facts, table, id);

  node.extras = code.extras;
  // Many operators may share one long name.
  if (!code.extras.empty()) state.reader.Spend(code.extras.back().key.size());
  if (!table.HasAnyAfter(StoredOperator::VT_BUILTIN_OPTIONS)) return;
  for (const Extra& extra : code.extras) state.AddExtra(extra);
  ReadRareFields(state, table, id);
  node.extras = state.TakeExtras();
}

}  // namespace tensorvet::tflite
