#include "tools/strip/strip.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tensorvet/wire/schema.h"
#include "tensorvet/wording.h"
#include "tensorvet/write.h"
#include "tools/rewrite.h"
#include "tools/strip/names.h"
#include "tools/strip/weights.h"

namespace tensorvet::strip {
namespace {

// A string or a list of bytes that the schema gives no meaning.
bool IsOpaque(const Attribute& attribute) {
  const wire::FieldLayout& field = attribute.field();
  const bool is_bytes = field.is_vector && field.width == 1 && !field.enumeration &&
                        field.type == wire::ValueType::kUnsigned;
  return (is_bytes || field.type == wire::ValueType::kString) &&
         field.holds == wire::Holds::kBytes && !attribute.has_default();
}

std::vector<std::string> OpaqueParts(const StatedGraph& graph) {
  std::vector<std::string> parts = graph.unmodelled;
  const auto add_extras = [&](Extras extras, const auto& place) {
    for (const Extra& extra : extras) {
      if (extra.kind->reveals == Reveals::kAnything && !extra.bytes.empty())
        parts.push_back(fmt::format("{} has {}", place(), extra.kind->name));
    }
  };
  for (TensorId id = 0; id < graph.tensors.size(); ++id)
    add_extras(graph.tensors[id].extras, [&] { return graph.TensorPlace(id); });
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    add_extras(node.extras, [&] { return graph.NodePlace(id); });
    if (node.unread_descriptor != 0) {
      parts.push_back(graph.NodePlace(id) +
                      " has unknown attributes, which bring all of the old file along");
    }
    for (const Attribute& attribute : node.attributes.All()) {
      if (IsOpaque(attribute))
        parts.push_back(fmt::format("{} has {}", graph.NodePlace(id), attribute.name()));
    }
  }
  return parts;
}

// Of the operators that a user has defined.
std::vector<std::string> OperatorNames(const StatedGraph& graph) {
  std::set<std::string> names;
  for (const Node& node : graph.nodes) {
    for (const Extra& extra : node.extras) {
      if (!extra.key.empty()) names.insert(Quoted(extra.key));
    }
    for (const Attribute& attribute : node.attributes.All()) {
      if (attribute.field().holds == wire::Holds::kOperatorName && !attribute.has_default())
        names.insert(attribute.ToString());
    }
  }
  return {std::from_range, names};
}

std::vector<std::string> LinesOf(const StatedGraph& graph, std::span<const TensorId> ids) {
  std::vector<std::string> lines;
  for (const TensorId id : ids) {
    const Tensor& tensor = graph.tensors[id];
    lines.push_back(fmt::format("{}: {} {}", graph.TensorPlace(id), NameOf(*tensor.type),
                                tensor.shape->ToString()));
  }
  return lines;
}

}  // namespace
}  // namespace tensorvet::strip

namespace tensorvet {

StatedGraph Stripped(const StatedGraph& graph, const Generation& generation) {
  const std::vector<TensorId> weights = strip::ConstantsOf(graph, generation).weights;
  return strip::WithNumbersForNames(
      strip::WithoutDescriptions(strip::WithHarmlessValues(graph, weights)));
}

Result<Reading> Strip(const Reading& original) {
  const StatedGraph& graph = original.stated();
  if (const std::vector<std::string> parts = strip::OpaqueParts(graph); !parts.empty()) {
    return Fail(ErrorKind::kUnsupported,
                "it cannot be stripped, since these parts must stay and may hold anything:{}",
                Listed(parts));
  }
  TV_TRY(RequireWhole(graph));
  return WrittenLike(Stripped(graph, original.generation()), original);
}

std::vector<std::string> WhatIsLeft(const Reading& reading) {
  const StatedGraph& graph = reading.stated();
  std::vector<std::string> left;
  const auto add = [&](std::string_view noun, std::span<const std::string> lines) {
    if (!lines.empty())
      left.push_back(fmt::format("{} ({}):{}", noun, lines.size(), Listed(lines)));
  };
  const strip::Constants constants = strip::ConstantsOf(graph, reading.generation());
  add("parts that may hold anything", strip::OpaqueParts(graph));
  add("weights", strip::LinesOf(graph, constants.weights));
  if (strip::HasNames(graph)) left.emplace_back("the names");
  if (strip::HasDescriptions(graph)) left.emplace_back("the locations, descriptions and metadata");
  add("constants that operators need, such as shapes and shifts",
      strip::LinesOf(graph, constants.needed));
  add("names of custom operators", strip::OperatorNames(graph));
  const auto count_tensors = [&](std::string_view what, const auto& has_it) {
    if (const auto count = std::ranges::count_if(graph.tensors, has_it); count > 0)
      left.push_back(fmt::format("{} of {}", what, Counted(count, "tensor")));
  };
  count_tensors("the scales and zero points", [](const Tensor& tensor) {
    return tensor.quantization.is_stated() && !tensor.quantization.blocks();
  });
  count_tensors("the sparse indices",
                [](const Tensor& tensor) { return tensor.layout == WeightsLayout::kSparse; });
  return left;
}

}  // namespace tensorvet
