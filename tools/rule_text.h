// The rules, as the manual and `tensorvet rules` give them.
#pragma once

#include <string>

#include "tensorvet/rules.h"

namespace tensorvet {

std::string RulesAsTable();
std::string RuleAsText(const RuleFacts& rule);
// The whole of docs/rules.md.
std::string RulesAsMarkdown();

}  // namespace tensorvet
