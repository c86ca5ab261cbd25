// Turns each format's rows into signatures. The rows are ours, so they are taken to be well formed.
#include "tensorvet/signature.h"

#include <array>
#include <mutex>
#include <unordered_map>

#include "lib/operators/table.h"

namespace tensorvet::operators {
namespace {

// The text between `open` and `close`. Empty if `text` has no `open`.
std::string_view Between(std::string_view text, char open, char close) {
  const size_t start = text.find(open);
  if (start == std::string_view::npos) return {};
  return text.substr(start + 1, text.find(close) - start - 1);
}

void AddTypes(std::string_view word, const OperatorTable& table, EnumSet<DataType>& types) {
  for (auto name = TakeWord(word, "|"); !name.empty(); name = TakeWord(word, "|")) {
    if (const std::optional<DataType> type = FindType(name)) types.Add(*type);
    for (const auto& [group, members] : table.type_groups) {
      if (group == name) AddTypes(members, table, types);
    }
  }
}

TypeCombination ParseCombination(const TypeRow& row, const OperatorTable& table) {
  TypeCombination combination{{}, WordsOf(row.needs), row.lifetime, row.is_portable};
  for (const std::string_view word : WordsOf(row.types)) {
    TypeSet& set = combination.columns.emplace_back();
    AddTypes(word, table, set.plain);
    if (word.ends_with("scaled")) AddTypes("scalable", table, set.block_scaled);
  }
  return combination;
}

std::vector<OperandPattern> ParseOperands(std::string_view text) {
  std::vector<OperandPattern> operands;
  for (const std::string_view word : WordsOf(text)) operands.push_back(ParseOperand(word));
  return operands;
}

Signature ParseRow(const Row& row, const OperatorTable& table) {
  Signature signature{.names = WordsOf(row.names),
                      .lifetime = row.lifetime,
                      .conditions = {},
                      .inputs = ParseOperands(row.inputs),
                      .outputs = ParseOperands(row.outputs),
                      .columns = {},
                      .combinations = {},
                      .needs = WordsOf(row.needs),
                      .rule = row.rule};
  if (!row.types.empty()) signature.columns = WordsOf(row.columns);
  for (std::string_view condition : WordsOf(row.when)) {
    const std::string_view attribute = TakeWord(condition, "=");
    signature.conditions.emplace_back(attribute, TakeWord(condition, "="));
  }
  for (const TypeRow& types : row.types) {
    signature.combinations.push_back(ParseCombination(types, table));
  }
  return signature;
}

struct Parsed {
  std::once_flag once;
  OperatorTable table;
  std::vector<Signature> signatures;
  std::unordered_map<std::string_view, std::vector<const Signature*>> by_name;
};

void Parse(Format format, Parsed& parsed) {
  constexpr OperatorTable (*kTables[])() = {
#define TV_FORMAT(enumerator, name) name::OperatorRows,
#include "tensorvet/formats.def"
#undef TV_FORMAT
  };
  parsed.table = kTables[static_cast<size_t>(format)]();
  for (const Row& row : parsed.table.rows) parsed.signatures.push_back(ParseRow(row, parsed.table));
  for (const Signature& signature : parsed.signatures) {
    for (const std::string_view name : signature.names) parsed.by_name[name].push_back(&signature);
  }
}

const Parsed& ParsedOf(Format format) {
  static std::array<Parsed, std::size(kAllFormats)> all;
  Parsed& parsed = all[static_cast<size_t>(format)];
  std::call_once(parsed.once, Parse, format, std::ref(parsed));
  return parsed;
}

}  // namespace

OperandPattern ParseOperand(std::string_view text) {
  const auto has = [text](char mark) { return text.find(mark) != std::string_view::npos; };
  std::string_view rest = text;
  const std::string_view name = TakeWord(rest, ":");
  return {.name = name,
          .type = TakeWord(rest, ":[(?*!#~"),
          .dims = WordsOf(Between(text, '[', ']'), ","),
          .has_rank = has('['),
          .shape_symbol = Between(text, '(', ')'),
          .is_optional = has('?'),
          .is_list = has('*'),
          .is_known_early = has('!'),
          .is_constant = has('#'),
          .is_unscaled = has('~')};
}

const OperatorTable& TableOf(Format format) { return ParsedOf(format).table; }

std::span<const Signature* const> SignaturesNamed(Format format, std::string_view name) {
  const auto& by_name = ParsedOf(format).by_name;
  const auto found = by_name.find(name);
  if (found == by_name.end()) return {};
  return found->second;
}

}  // namespace tensorvet::operators

namespace tensorvet {

std::span<const Signature> SignaturesOf(Format format) {
  return operators::ParsedOf(format).signatures;
}

}  // namespace tensorvet
