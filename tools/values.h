// Stored values as users give and get them: inline lists, .npy files and JSON.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tensorvet/evaluator.h"
#include "tools/files.h"

namespace tensorvet {

struct GivenArray {
  Shape shape;
  SharedBytes data;
  std::optional<Path> file{};
};

// `source` is a list such as "1,2,3" or "[[1 2] [3 4]]", the path of a .npy file, or "-" for either
// on standard input. A flat list takes its shape from `stated`, of which at most one size may be
// unknown. Errors give both what was stated and what was given.
[[nodiscard]] Result<GivenArray> LoadArray(std::string_view source, DataType type,
                                           const Shape& stated);

// Sorts arguments of the form NAME=SOURCE, or #BINDING=SOURCE, by the graph's inputs or outputs, in
// the order of StatedGraph::Bound().
[[nodiscard]] Result<std::vector<std::optional<std::string>>> SourcesFor(
    const Graph& graph, NodeKind kind, std::span<const std::string> arguments);

// Fails for the types that the functions below cannot show.
[[nodiscard]] Status RequireWholeBytes(DataType type);

// "3 steps", for a Distance().
std::string ShowDistance(uint64_t distance);

// Shows up to `most` values.
std::string OutputAsText(const EvaluatedOutput& output, size_t most);
std::string OutputAsJson(const EvaluatedOutput& output);

// How `output` differs from `expected` by more than `tolerance` steps of its type, if it does.
// Undefined elements match anything.
std::optional<std::string> Mismatch(const EvaluatedOutput& output, const GivenArray& expected,
                                    uint64_t tolerance);

}  // namespace tensorvet
