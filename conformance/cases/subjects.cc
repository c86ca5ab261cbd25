#include "conformance/cases/subjects.h"

#include <algorithm>

#include "conformance/cases/graphs.h"
#include "tensorvet/element.h"

namespace tensorvet {

void SubjectList::Add(Rule rule, std::string name,
                      std::function<Sample(const Generation&)> sample) {
  const auto routed = [plain = std::move(sample)](const Generation& generation) {
    Sample made = plain(generation);
    made.graph = WithOperatorsBeforeOutputs(std::move(made.graph), generation);
    return made;
  };
  subjects_.push_back({rule, std::move(name), routed});
}

void SubjectList::AddDirect(Rule rule, std::string name, const StatedGraph& graph) {
  subjects_.push_back({rule, std::move(name), [graph](const Generation& generation) {
                         return Sample{&generation, graph};
                       }});
}

void SubjectList::AddPrepared(Rule rule, std::string name,
                              std::function<Sample(const Generation&)> sample) {
  Add(rule, std::move(name), std::move(sample));
  subjects_.back().is_prepared = true;
}

void SubjectList::Fixed(Rule rule, std::string name, StatedGraph graph) {
  // Each case copies this function, so the graph is shared.
  const auto shared = std::make_shared<const StatedGraph>(std::move(graph));
  Add(rule, std::move(name),
      [shared](const Generation& generation) { return Sample{&generation, *shared}; });
}

void SubjectList::Built(Rule rule, std::string name, const Build& build) {
  GraphBuilder builder(format_);
  build(builder);
  Fixed(rule, std::move(name), builder.Finish());
}

void SubjectList::Input(Rule rule, std::string name, const TensorInfo& info,
                        std::string_view layer) {
  Fixed(rule, std::move(name), PassThroughGraph(format_, info, layer));
}

void SubjectList::Constant(Rule rule, std::string name, const TensorInfo& info,
                           std::optional<Buffer> data) {
  if (!data) data = SomeValues(info.type(), info.shape().KnownElements(), 0);
  Fixed(rule, std::move(name), ConstantGraph(format_, info, *data));
}

void SubjectList::Evaluated(Rule rule, std::string name, const Build& build, const Style& style) {
  GraphBuilder builder(format_);
  build(builder);
  Add(rule, std::move(name), [graph = builder.Finish(), style](const Generation& generation) {
    Sample sample = WithPlainInputs(generation, graph);
    sample.style = style;
    return sample;
  });
}

void SubjectList::Shaped(Rule rule, DataType type, const Shape& a, const Shape& b,
                         const std::optional<Shape>& stated) {
  const Shape result = stated.value_or(*Broadcast(a, b));
  std::string name = fmt::format("{}-{}-by-{}", NameOf(type), ShapeWord(a), ShapeWord(b));
  if (stated) name += "-as-" + ShapeWord(result);
  Add(rule, std::move(name), [=](const Generation& generation) {
    return WithPlainInputs(generation,
                           DivisionGraph(generation, DivisibleInfo(type, a), DivisibleInfo(type, b),
                                         DivisibleInfo(type, result)));
  });
}
Sample WithPlainInputs(const Generation& generation, StatedGraph graph) {
  Sample sample{&generation, std::move(graph)};
  for (const NodeId id : sample.graph.Bound(NodeKind::kInput)) {
    const Tensor& tensor =
        sample.graph.tensors[sample.graph.OutputsOf(sample.graph.nodes[id])[0].tensor];
    std::vector<uint64_t> values(tensor.shape->KnownElements());
    for (uint64_t i = 0; i < values.size(); ++i) {
      // Integers are spread out, so that their truncated quotients still differ.
      const uint64_t large = DividesByScales(*tensor.type) ? 127 - i % 64 : 997 * (i % 60 + 5);
      const uint64_t value = sample.inputs.empty() ? large : i % 61 + 2;
      values[i] =
          IsFloat(*tensor.type) ? EncodeFloat(*tensor.type, static_cast<double>(value)) : value;
    }
    sample.inputs.push_back(PackValues(*tensor.type, values));
  }
  return sample;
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
    if (HasFixedSize(facts.type) &&
        std::ranges::any_of(GenerationsOf(format),
                            [&](const Generation& each) { return each.Has(facts.type); }))
      types.push_back(facts.type);
  }
  return types;
}

Rule ArithmeticRuleOf(DataType type) {
  if (IsFloat(type)) return Rule::kDivisionFloat;
  return DividesByScales(type) ? Rule::kDivisionQuantized : Rule::kDivisionInteger;
}

}  // namespace tensorvet
