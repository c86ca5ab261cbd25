#include "tools/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tensorvet/element.h"
#include "tools/json/output.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

std::string ListOfNames(const StatedGraph& graph, std::span<const NodeId> bound) {
  constexpr size_t kMaxShown = 50;
  std::vector<std::string> names;
  for (const NodeId id : bound.first(std::min(bound.size(), kMaxShown))) {
    const Node& node = graph.nodes[id];
    names.push_back(fmt::format("{} (#{})", Quoted(graph.NodeName(node)), node.binding));
  }
  if (bound.size() > kMaxShown)
    names.push_back(fmt::format("and {} more", bound.size() - kMaxShown));
  return fmt::to_string(fmt::join(names, ", "));
}

// Calls `visit` with each of the first `most` elements' bits, or with nothing for an undefined one.
template <typename Visit>
void ForEachElement(const EvaluatedOutput& output, size_t most, Visit visit) {
  auto undefined = output.undefined.begin();
  for (size_t i = 0; i < std::min<uint64_t>(most, output.array.shape.KnownElements()); ++i) {
    const bool skip = undefined != output.undefined.end() && *undefined == i;
    if (skip) ++undefined;
    visit(i,
          skip ? std::nullopt : std::optional(ElementAt(output.array.type, output.array.data, i)));
  }
}

}  // namespace

Status RequireWholeBytes(DataType type) {
  if (FactsOf(type).bits % 8 == 0) return {};
  return Fail(ErrorKind::kUnsupported,
              "values of {} take part of a byte, and cannot be given or shown", NameOf(type));
}

Result<std::vector<std::optional<std::string>>> SourcesFor(const Graph& graph, NodeKind kind,
                                                           std::span<const std::string> arguments) {
  const StatedGraph& stated = graph.stated();
  const std::vector<NodeId> bound = graph.stated().Bound(kind);
  std::vector<std::optional<std::string>> sources(bound.size());
  // Positions in `bound`, by each way to name them.
  std::map<std::string, std::vector<size_t>, std::less<>> positions;
  for (size_t i = 0; i < bound.size(); ++i) {
    const Node& node = stated.nodes[bound[i]];
    const std::string by_id = fmt::format("#{}", node.binding);
    positions[by_id].push_back(i);
    if (stated.NodeName(node) != by_id) positions[std::string(stated.NodeName(node))].push_back(i);
  }
  for (const std::string_view argument : arguments) {
    // A name may hold '=', so the longest one that fits wins.
    std::string_view name = argument.substr(0, argument.find('='));
    std::span<const size_t> matches;
    for (size_t end = 0; (end = argument.find('=', end)) != std::string_view::npos; ++end) {
      const auto found = positions.find(argument.substr(0, end));
      if (found == positions.end()) continue;
      name = found->first;
      matches = found->second;
    }
    if (matches.size() != 1) {
      return Fail(ErrorKind::kUsage,
                  "{} names {} of the model's {}s, which are {}; write NAME=VALUES or #ID=VALUES",
                  Quoted(name), matches.empty() ? "none" : "several", NameOf(kind),
                  ListOfNames(stated, bound));
    }
    if (sources[matches[0]]) {
      return Fail(ErrorKind::kUsage, "{} {} is given twice", NameOf(kind), Quoted(name));
    }
    sources[matches[0]] = argument.substr(name.size() + 1);
  }
  return sources;
}

std::string OutputAsText(const EvaluatedOutput& output, size_t most) {
  const ArrayView& array = output.array;
  std::string text = fmt::format("{}: {} {} =", Printable(output.name), NameOf(array.type),
                                 array.shape.ToString());
  ForEachElement(output, most, [&](size_t i, std::optional<uint64_t> bits) {
    text.append(i == 0 ? " " : ", ").append(bits ? ShowElement(array.type, *bits) : "undefined");
  });
  if (array.shape.KnownElements() > most)
    text += fmt::format(", and {} more", array.shape.KnownElements() - most);
  if (const size_t count = output.undefined.size()) {
    text += fmt::format("\n  no defined value at {}: {}{}", Counted(count, "element"),
                        fmt::join(output.undefined.first(std::min(count, most)), ", "),
                        count > most ? ", ..." : "");
  }
  return text + "\n";
}

std::string OutputAsJson(const EvaluatedOutput& output) {
  const ArrayView& array = output.array;
  Json values = Json::array();
  ForEachElement(output, SIZE_MAX, [&](size_t /*index*/, std::optional<uint64_t> bits) {
    if (!bits) {
      values.push_back(nullptr);
    } else if (IsIeeeFloat(array.type)) {
      values.push_back(NumberAsJson(DecodeFloat(array.type, *bits)));
    } else {
      values.push_back(IntegerOf(array.type, *bits));
    }
  });
  Json json{
      {"name", output.name}, {"type", NameOf(array.type)}, {"shape", ShapeAsJson(array.shape)}};
  json["undefined"] = output.undefined;
  json["values"] = std::move(values);
  return JsonText(json);
}

std::optional<std::string> Mismatch(const EvaluatedOutput& output, const GivenArray& expected,
                                    uint64_t tolerance) {
  const DataType type = output.array.type;
  size_t count = 0;
  uint64_t largest = 0;
  std::string first;
  ForEachElement(output, SIZE_MAX, [&](size_t i, std::optional<uint64_t> bits) {
    const uint64_t wanted = ElementAt(type, expected.data.view, i);
    if (!bits || *bits == wanted) return;
    const uint64_t error = Distance(type, *bits, wanted);
    if (error <= tolerance) return;
    largest = std::max(largest, error);
    if (count++ == 0)
      first = fmt::format("element {} is {}, but {} was expected", i, ShowElement(type, *bits),
                          ShowElement(type, wanted));
  });
  if (count == 0) return std::nullopt;
  return fmt::format("{} of {} differ, by up to {}; {}", count,
                     Counted(output.array.shape.KnownElements(), "element"), ShowDistance(largest),
                     first);
}

std::string ShowDistance(uint64_t distance) {
  return distance == UINT64_MAX ? "a NaN or an infinity" : Counted(distance, "step");
}

}  // namespace tensorvet
