#include "conformance/cases/subjects.h"

#include <algorithm>

namespace tensorvet {

Subject FixedSubject(Rule rule, std::string name, StatedGraph graph) {
  return {rule, std::move(name),
          [shared = std::make_shared<const StatedGraph>(std::move(graph))](
              const Generation& generation) {
            return Sample{&generation, *shared};
          }};
}

std::string ShapeWord(const Shape& shape) {
  if (shape.rank() == 0) return shape.ranked() ? "scalar" : "unranked";
  std::string word;
  for (const Dim dim : shape.dims())
    word += (word.empty() ? "" : "x") + (dim ? std::to_string(*dim) : "u");
  return word;
}

std::vector<DataType> AllTypesOf(Format format) {
  std::vector<DataType> types;
  for (const TypeFacts& facts : AllTypes()) {
    if (std::ranges::any_of(GenerationsOf(format),
                            [&](const Generation& each) { return each.Has(facts.type); }))
      types.push_back(facts.type);
  }
  return types;
}

Rule ArithmeticRuleOf(DataType type) {
  if (IsFloat(type)) return Rule::kDivisionFloat;
  return IsQuantized(type) ? Rule::kDivisionQuantized : Rule::kDivisionInteger;
}

}  // namespace tensorvet
