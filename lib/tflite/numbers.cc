#include "lib/tflite/numbers.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "tensorvet/wording.h"
#include "tflite_bfbs_generated.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;

// Each stands at the position of its number.
constexpr auto kTypes =
    std::to_array<DataType>({kF32,       kF16, kI32,  kU8,         kI64, kString,   kBool,    kI16,
                             kComplex64, kI8,  kF64,  kComplex128, kU64, kResource, kVariant, kU32,
                             kU16,       kI4,  kBf16, kI2,         kU4,  kFp8E4M3,  kFp8E5M2});

constexpr auto kTypeNumbers = [] {
  std::array<TypeNumber, kTypes.size()> numbers{};
  for (size_t i = 0; i < kTypes.size(); ++i) {
    numbers[i].type = kTypes[i];
    while (!kGenerations[numbers[i].since].types.Has(kTypes[i])) ++numbers[i].since;
  }
  return numbers;
}();

// Other operators have the options of their own name, if there are any.
constexpr std::pair<std::string_view, std::string_view> kSharedOptions[] = {
    {"Pool2DOptions", "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D"},
    {"L2NormOptions", "L2_NORMALIZATION"},
    {"ReducerOptions", "MEAN SUM REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL"},
    {"SequenceRNNOptions", "UNIDIRECTIONAL_SEQUENCE_RNN"},
    {"MaximumMinimumOptions", "MAXIMUM MINIMUM"},
    {"RandomOptions", "RANDOM_STANDARD_NORMAL RANDOM_UNIFORM MULTINOMIAL"},
    {"Conv3DOptions", "CONV_3D_TRANSPOSE"}};

struct Operators {
  Operators() {
    // By the operator's name, in lower case and without its underscores.
    std::unordered_map<std::string, const wire::Layout*> options;
    const auto key_of = [](std::string_view name) {
      std::string key = Lowered(name);
      std::erase(key, '_');
      return key;
    };
    for (const OptionsUnion& each : OptionsUnions()) {
      for (const wire::Enumeration::Member& member : each.members->members) {
        if (member.table == nullptr) continue;
        options[key_of(member.name.substr(0, member.name.rfind("Options")))] = member.table;
        tags[member.table] = {&each, static_cast<uint8_t>(member.number)};
      }
    }
    for (const auto& [table, names] : kSharedOptions) {
      for (const std::string_view name : WordsOf(names))
        options[key_of(name)] = &Schema().LayoutNamed(table);
    }

    for (const wire::Enumeration::Member& member : Schema().UnionNamed("BuiltinOperator").members) {
      const wire::Layout* own = options[key_of(member.name)];
      const bool runs_subgraphs = own != nullptr && std::ranges::any_of(own->fields, NamesSubgraphs,
                                                                        &wire::FieldLayout::name);
      numbers[member.name] = by_number.size();
      by_number.push_back(
          {member.name, static_cast<int32_t>(member.number), member.since, own, runs_subgraphs});
    }
  }

  std::vector<OperatorFacts> by_number;
  std::unordered_map<std::string_view, size_t> numbers;
  std::unordered_map<const wire::Layout*, OptionsTag> tags;
};

const Operators& AllOperators() {
  static const Operators operators;
  return operators;
}

}  // namespace

const wire::Schema& Schema() {
  static const wire::Schema schema(fb::tflite::ModelBinarySchema::data(), kGenerations);
  return schema;
}

const TypeNumber* TypeOfNumber(int8_t number) {
  if (number < 0 || number >= std::ssize(kTypeNumbers)) return nullptr;
  return &kTypeNumbers[static_cast<uint8_t>(number)];
}

int8_t NumberOfType(DataType type) {
  return static_cast<int8_t>(std::ranges::find(kTypes, type) - kTypes.begin());
}

const OperatorFacts* OperatorOfNumber(int32_t number) {
  const std::vector<OperatorFacts>& all = AllOperators().by_number;
  const bool is_placeholder =
      number == fb::tflite::BuiltinOperator_PLACEHOLDER_FOR_GREATER_OP_CODES;
  if (number < 0 || number >= std::ssize(all) || is_placeholder) return nullptr;
  return &all[number];
}

const OperatorFacts* OperatorOfName(std::string_view name) {
  const auto found = AllOperators().numbers.find(name);
  if (found == AllOperators().numbers.end()) return nullptr;
  return OperatorOfNumber(static_cast<int32_t>(found->second));
}

std::string_view OperatorNameOf(const Node& node) {
  return node.kind == NodeKind::kDivision ? "DIV" : node.op;
}

bool NamesSubgraphs(std::string_view option) {
  return option.contains("subgraph") || option == "called_computations";
}

std::span<const OptionsUnion, 2> OptionsUnions() {
  using Stored = fb::tflite::Operator;
  static const OptionsUnion unions[] = {
      {Stored::VT_BUILTIN_OPTIONS_TYPE, Stored::VT_BUILTIN_OPTIONS,
       &Schema().UnionNamed("BuiltinOptions")},
      {Stored::VT_BUILTIN_OPTIONS_2_TYPE, Stored::VT_BUILTIN_OPTIONS_2,
       &Schema().UnionNamed("BuiltinOptions2")}};
  return unions;
}

std::optional<OptionsTag> TagOf(const wire::Layout& options) {
  const auto found = AllOperators().tags.find(&options);
  if (found == AllOperators().tags.end()) return std::nullopt;
  return found->second;
}

}  // namespace tensorvet::tflite
