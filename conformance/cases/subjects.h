// The valid graphs that the enumerated cases are made of.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/cases/sample.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet {

struct Subject {
  Rule rule;
  std::string name;
  std::function<Sample(const Generation&)> sample;
  bool is_prepared = false;  // An implementation is also asked to ready it to run.
};

// Collects the subjects of one format.
class SubjectList {
 public:
  using Build = std::function<void(GraphBuilder&)>;

  explicit SubjectList(Format format) : format_(format) {}

  Format format() const { return format_; }
  std::vector<Subject> Take() { return std::move(subjects_); }

  void Add(Rule rule, std::string name, std::function<Sample(const Generation&)> sample);
  // The others get WithOperatorsBeforeOutputs(). This one is left as it is.
  void AddDirect(Rule rule, std::string name, const StatedGraph& graph);
  void AddPrepared(Rule rule, std::string name, std::function<Sample(const Generation&)> sample);
  // The graph is the same in every generation. `build` is called at once.
  void Fixed(Rule rule, std::string name, StatedGraph graph);
  void Built(Rule rule, std::string name, const Build& build);
  // One tensor, called `layer`, that goes from an input to an output.
  void Input(Rule rule, std::string name, const TensorInfo& info, std::string_view layer = "x");
  // Without `data`, the values are 1, 2, 3 and so on.
  void Constant(Rule rule, std::string name, const TensorInfo& info,
                std::optional<Buffer> data = {});

  // Like Built(), with values for the inputs.
  void Evaluated(Rule rule, std::string name, const Build& build, const Style& style = {});
  // a / b, with values. The result has the shape `stated`, or else that of the broadcast.
  void Shaped(Rule rule, DataType type, const Shape& a, const Shape& b,
              const std::optional<Shape>& stated = {});

 private:
  Format format_;
  std::vector<Subject> subjects_;
};

// What all formats have: graphs to read, write and round-trip, and graphs to evaluate.
void AddTensorSubjects(SubjectList& list);
void AddStructureSubjects(SubjectList& list);
void AddNameSubjects(SubjectList& list);
void AddSiblingSubjects(SubjectList& list);
// Constants that are equal, all zero, or of odd lengths, in one graph.
void AddSeveralConstants(SubjectList& list, Rule rule);
void AddSharedDivisionSubjects(SubjectList& list);

// Gives the inputs distinct, non-zero values, the first input's being the larger.
Sample WithPlainInputs(const Generation& generation, StatedGraph graph);

// "2x1x3", with "u" for an unknown size; or "scalar", or "unranked".
std::string ShapeWord(const Shape& shape);

// Every type of a fixed size that some generation of `format` has.
std::vector<DataType> AllTypesOf(Format format);

Rule ArithmeticRuleOf(DataType type);

}  // namespace tensorvet
