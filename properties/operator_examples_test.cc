// Runs the hand-written examples in operator_examples/, whose README.md gives their form.
#include <fstream>

#include "conformance/cases/graphs.h"
#include "lib/testing.h"
#include "tensorvet/attribute_writer.h"
#include "tensorvet/format_module.h"
#include "tensorvet/graph_builder.h"
#include "tensorvet/operators.h"
#include "tensorvet/wire/schema.h"
#include "tensorvet/wording.h"
#include "tools/text.h"

namespace tensorvet::examples {
namespace {

// Removes the last `mark` and what follows it from `text`, and returns what followed.
std::optional<std::string_view> TakeSuffix(std::string_view& text, char mark) {
  const size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view suffix = text.substr(at + 1);
  text = text.substr(0, at);
  return suffix;
}

template <typename Number>
std::vector<Number> NumbersIn(std::string_view list) {
  std::vector<Number> numbers;
  for (const std::string_view word : WordsOf(list, ",")) {
    const std::string text(word);
    numbers.push_back(std::is_integral_v<Number> ? static_cast<Number>(std::stoll(text))
                                                 : static_cast<Number>(std::stof(text)));
  }
  return numbers;
}

Shape ShapeIn(std::string_view text) {
  if (text == "...]") return Shape::Unranked();
  const std::vector<std::string_view> sizes = WordsOf(text, ",]");
  return {sizes.size(), [&](size_t axis) {
            return sizes[axis] == "?" ? kUnknown : Dim(NumbersIn<uint32_t>(sizes[axis]).at(0));
          }};
}

Quantization TakeQuantization(std::string_view& text) {
  const std::optional<std::string_view> axis = TakeSuffix(text, '@');
  std::vector offsets = NumbersIn<int32_t>(TakeSuffix(text, '+').value_or("0"));
  const std::optional<std::string_view> scales = TakeSuffix(text, '*');
  if (!scales) return {};
  if (scales == "blocks") return Quantization::PerBlock({DataType::kFp8Ue8M0, 32});
  const std::vector numbers = NumbersIn<float>(*scales);
  if (!axis) return Quantization::PerTensor(numbers.at(0), offsets.at(0));
  offsets.resize(numbers.size(), offsets.at(0));
  return Quantization::PerAxis(numbers, NumbersIn<uint32_t>(*axis).at(0), offsets);
}

Tensor TensorIn(std::string_view text, StatedGraph& graph) {
  if (text == "omitted") return OmittedOperand();
  Tensor tensor;
  const std::optional<std::string_view> values = TakeSuffix(text, '=');
  const std::vector bits = NumbersIn<uint64_t>(values.value_or(""));
  tensor.quantization = TakeQuantization(text);
  const std::optional<std::string_view> sizes = TakeSuffix(text, '[');
  tensor.shape = sizes ? ShapeIn(*sizes) : Shape{static_cast<uint32_t>(bits.size())};
  tensor.type = FindType(text);
  if (!tensor.type) throw std::invalid_argument("there is no type " + Quoted(text));
  tensor.constant = values.has_value();
  if (values) tensor.data = graph.Keep(PackValues(*tensor.type, bits));
  return tensor;
}

AttributeValue ValueIn(std::string_view text, const wire::FieldLayout& field) {
  if (text.contains(';')) {
    std::vector<std::vector<int64_t>> lists;
    for (const std::string_view list : WordsOf(text, ";"))
      lists.push_back(NumbersIn<int64_t>(list));
    return lists;
  }
  if (field.is_vector) return NumbersIn<int64_t>(text);
  if (std::isalpha(static_cast<unsigned char>(text.at(0))) != 0) return std::string(text);
  return NumbersIn<int64_t>(text).at(0);
}

struct Example {
  int line = 0;
  std::string setting;  // The generation, and any profile.
  std::string op;
  // "name:tensor" and "name=value".
  std::vector<std::string> parts;
  // "rule: some of its message".
  std::vector<std::string> expected;

  // `part` takes the place of the one with its name, or else comes last.
  void Set(std::string_view part) {
    const std::string_view name = part.substr(0, part.find_first_of(":=") + 1);
    const auto starts_with_name = [name](const std::string& old) { return old.starts_with(name); };
    const auto old = std::ranges::find_if(parts, starts_with_name);
    if (old == parts.end()) {
      parts.emplace_back(part);
    } else if (part.ends_with(":none")) {
      parts.erase(old);
    } else {
      *old = part;
    }
  }
};

std::vector<Example> ExamplesOf(Format format) {
  std::ifstream file(
      fmt::format("{}/properties/operator_examples/{}.txt", TENSORVET_SOURCE_DIR, NameOf(format)));
  std::vector<Example> examples;
  Example base;
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    std::string_view rest = line;
    const std::string_view first = TakeWord(rest);
    if (first.empty() || first == "#") continue;
    if (first == "in") {
      base.setting = rest;
    } else if (first == "!") {
      examples.back().expected.emplace_back(Trimmed(rest));
    } else {
      if (first != "but")
        base = {.setting = base.setting, .op = std::string(first), .parts{}, .expected{}};
      Example& example = examples.emplace_back(base);
      example.line = number;
      for (const std::string_view part : WordsOf(rest)) example.Set(part);
      if (first != "but") base.parts = example.parts;
    }
  }
  return examples;
}

// `text` is "{INPUT;INPUT>OUTPUT;OUTPUT}".
void AddBlock(std::string_view name, std::string_view text, GraphBuilder& builder) {
  builder.StartBlock({name, name});
  const std::string_view outputs = TakeSuffix(text, '>').value();
  for (const std::string_view input : WordsOf(text, "{;"))
    builder.Source("input", TensorIn(input, builder.graph()));
  for (const std::string_view output : WordsOf(outputs, ";}"))
    builder.Output("", builder.AddTensor(TensorIn(output, builder.graph())));
}

StatedGraph GraphOf(const Example& example, const Generation& generation) {
  GraphBuilder builder(generation.format);
  StatedGraph& graph = builder.graph();
  Node node{.op = example.op};
  if (const wire::Layout* layout = ModuleOf(graph.format).AttributesOf(node.op, generation))
    node.attributes = Attributes(*layout);
  std::vector<TensorId> inputs;
  std::vector<Tensor> results;
  std::map<std::string_view, std::string_view> blocks;
  for (const std::string_view part : example.parts) {
    const std::string_view name = part.substr(0, part.find_first_of(":="));
    const std::string_view value = part.substr(name.size() + 1);
    if (part[name.size()] == '=') {
      const Attribute old = node.attributes.Find(name).value();
      node.attributes =
          ChangedAttributes(node.attributes, {{name, ValueIn(value, old.field())}}, graph);
    } else if (value.starts_with('{')) {
      blocks[name] = value;
    } else if (name.starts_with("out")) {
      results.push_back(TensorIn(value, graph));
    } else {
      inputs.push_back(builder.Source(name, TensorIn(value, graph)));
    }
  }
  builder.Operator(node, "op", inputs, std::move(results));
  for (const auto& [name, text] : blocks) AddBlock(name, text, builder);
  return builder.Finish();
}

std::vector<std::string> FaultsOf(const Example& example) {
  std::string_view setting = example.setting;
  const Generation& generation = *Ok(FindGeneration(TakeWord(setting)));
  std::optional<Profile> profile;
  if (!setting.empty()) profile = Ok(ParseProfile(setting));
  const StatedGraph graph = GraphOf(example, generation);
  const OperatorReport report =
      CheckOperators(graph, generation, {.profile = profile ? &*profile : nullptr});
  std::vector<std::string> faults;
  faults.reserve(report.violations.size());
  for (const Violation& violation : report.violations)
    faults.push_back(fmt::format("{}: {}", NameOf(violation.rule), violation.detail));
  if (report.unchecked.contains(example.op)) faults.emplace_back("operator.unchecked: at all");
  return faults;
}

TEST(OperatorExamples, EachHasExactlyTheFaultsListedUnderIt) {
  for (const Format format : kAllFormats) {
    const std::vector<Example> examples = ExamplesOf(format);
    EXPECT_FALSE(examples.empty()) << NameOf(format);
    for (const Example& example : examples) {
      SCOPED_TRACE(fmt::format("{}.txt:{}", NameOf(format), example.line));
      std::vector<testing::Matcher<std::string>> faults;
      for (std::string_view words : example.expected) {
        const std::string rule = fmt::format("operator.{}", TakeWord(words));
        faults.emplace_back(AllOf(testing::StartsWith(rule), testing::HasSubstr(Trimmed(words))));
      }
      EXPECT_NO_THROW(EXPECT_THAT(FaultsOf(example), ElementsAreArray(faults)));
    }
  }
}

}  // namespace
}  // namespace tensorvet::examples
