// Turns each format's rows into signatures. The rows are ours, so they are taken to be well formed.
#include "tensorvet/signature.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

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

std::vector<OperandPattern> ParseOperands(std::string_view text,
                                          std::span<const std::string_view> columns) {
  std::vector<OperandPattern> operands;
  for (const std::string_view word : WordsOf(text)) {
    OperandPattern& operand = operands.emplace_back(ParseOperand(word));
    if (const auto column = std::ranges::find(columns, operand.type); column != columns.end()) {
      operand.column = column - columns.begin();
    } else {
      operand.fixed_type = FindType(operand.type);
    }
  }
  return operands;
}

// Fills in all of `signature` but its names.
void ParseRow(const Row& row, const OperatorTable& table, Signature& signature) {
  signature.lifetime = row.lifetime;
  signature.needs = WordsOf(row.needs);
  signature.rule = row.rule;
  if (!row.types.empty()) signature.columns = WordsOf(row.columns);
  signature.inputs = ParseOperands(row.inputs, signature.columns);
  signature.outputs = ParseOperands(row.outputs, signature.columns);
  for (std::string_view condition : WordsOf(row.when)) {
    const std::string_view attribute = TakeWord(condition, "=");
    signature.conditions.emplace_back(attribute, TakeWord(condition, "="));
  }
  for (const TypeRow& types : row.types) {
    signature.combinations.push_back(ParseCombination(types, table));
  }
}

// A row is parsed when it is first asked for. A model uses few, and parsing them all would take a
// third of the time that checking a small file does.
class Signatures {
 public:
  explicit Signatures(OperatorTable rows)
      : table(std::move(rows)), all_(table.rows.size()), parsed_(all_.size()) {
    for (size_t row = 0; row < all_.size(); ++row) {
      all_[row].names = WordsOf(table.rows[row].names);
      for (const std::string_view name : all_[row].names) by_name_[name].push_back(&all_[row]);
    }
  }

  std::span<const Signature> All() {
    for (size_t row = 0; row < all_.size(); ++row) Parse(row);
    return all_;
  }

  std::span<const Signature* const> Named(std::string_view name) {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return {};
    for (const Signature* signature : found->second) Parse(signature - all_.data());
    return found->second;
  }

  const OperatorTable table;

 private:
  void Parse(size_t row) {
    std::call_once(parsed_[row], [&] { ParseRow(table.rows[row], table, all_[row]); });
  }

  std::vector<Signature> all_;
  std::vector<std::once_flag> parsed_;
  std::unordered_map<std::string_view, std::vector<const Signature*>> by_name_;
};

Signatures& SignaturesFor(Format format) {
  switch (format) {
#define TV_FORMAT(enumerator, name)                     \
  case Format::enumerator: {                            \
    static Signatures signatures(name::OperatorRows()); \
    return signatures;                                  \
  }
#include "tensorvet/formats.def"
#undef TV_FORMAT
  }
  std::unreachable();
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

const OperatorTable& TableOf(Format format) { return SignaturesFor(format).table; }

}  // namespace tensorvet::operators

namespace tensorvet {

std::span<const Signature> SignaturesOf(Format format) {
  return operators::SignaturesFor(format).All();
}

std::span<const Signature* const> SignaturesNamed(Format format, std::string_view name) {
  return operators::SignaturesFor(format).Named(name);
}

}  // namespace tensorvet
