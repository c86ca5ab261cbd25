#include "tools/rule_text.h"

#include "tools/text.h"

namespace tensorvet {
namespace {

std::string FormatsOf(const RuleFacts& rule) {
  return rule.only_in ? std::string(NameOf(*rule.only_in)) : "both";
}

}  // namespace

std::string RulesAsTable() {
  std::vector<std::vector<std::string>> rows{{"rule", "level", "format", "sentence"}};
  for (const RuleFacts& rule : AllRules()) {
    rows.push_back({std::string(rule.id), std::string(NameOf(rule.level)), FormatsOf(rule),
                    std::string(rule.sentence)});
  }
  return Columns(rows);
}

std::string RuleAsText(const RuleFacts& rule) {
  std::string text = fmt::format("{} ({}, format: {})\n  {}\n  Why: {}\n", rule.id,
                                 NameOf(rule.level), FormatsOf(rule), rule.sentence, rule.evidence);
  if (!rule.remedy.empty()) text += fmt::format("  What to do: {}\n", rule.remedy);
  return text;
}

std::string RulesAsMarkdown() {
  std::string text =
      "# Rules\n\n"
      "<!-- Generated from lib/include/tensorvet/rules.def by `tensorvet rules --markdown`. -->\n\n"
      "Breaking a *required* rule changes a file's meaning, loses data or crashes. A *recommended* "
      "rule\n"
      "never makes a file invalid. A rule with no remedy can be broken only by an "
      "implementation.\n\n"
      "| Rule | Level | Format | What it says | Evidence | Remedy for a file "
      "|\n|---|---|---|---|---|---|\n";
  for (const RuleFacts& rule : AllRules()) {
    text += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", rule.id, NameOf(rule.level),
                        FormatsOf(rule), rule.sentence, rule.evidence, rule.remedy);
  }
  return text;
}

}  // namespace tensorvet
