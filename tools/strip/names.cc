#include "tools/strip/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "tensorvet/attribute_writer.h"
#include "tensorvet/format.h"
#include "tensorvet/wire/schema.h"

namespace tensorvet::strip {
namespace {

// Gives the name to use in place of another.
using Rename = std::function<std::string_view(std::string_view)>;

// Readers look for the block "main".
bool SaysNothing(std::string_view name) { return name.empty() || name == "main"; }

// A tensor may go by its layer's name and a slot, as in "n17:0".
bool IsNumbered(std::string_view name) {
  return name.starts_with('n') && name.find_first_not_of("0123456789:", 1) == name.npos;
}

// Calls `visit` with the extras of the model, of each tensor and of each node.
template <typename Graph, typename Visit>
void ForAllExtras(Graph& graph, const Visit& visit) {
  visit(graph.extras);
  for (auto& tensor : graph.tensors) visit(tensor.extras);
  for (auto& node : graph.nodes) visit(node.extras);
}

Extras Renamed(Extras extras, const Rename& rename, StatedGraph& graph) {
  std::vector<Extra> renamed(std::from_range, extras);
  for (Extra& extra : renamed) {
    if (extra.kind->reveals != Reveals::kNames) continue;
    extra.key = rename(extra.key);
    std::vector<Link> links(std::from_range, extra.links);
    for (Link& link : links) link.name = rename(link.name);
    extra.links = graph.KeepList(std::move(links));
  }
  return graph.KeepList(std::move(renamed));
}

Attributes Renamed(const Attributes& attributes, const Rename& rename, StatedGraph& graph) {
  AttributeValues changes;
  for (const Attribute& attribute : attributes.All()) {
    if (attribute.field().holds != wire::Holds::kName || attribute.has_default()) continue;
    changes[attribute.name()] = std::string(rename(AsText(attribute.bytes())));
  }
  return changes.empty() ? attributes : ChangedAttributes(attributes, changes, graph);
}

void RenameAll(StatedGraph& graph, const Rename& rename) {
  const bool names_tensors = FactsOf(graph.format).names_tensors;
  for (Block& block : graph.blocks) {
    block.region = rename(block.region);
    block.name = rename(block.name);
  }
  for (Tensor& tensor : graph.tensors) {
    tensor.name = rename(tensor.name);
    // The label of an embedded constant is a field of the schema.
    if (tensor.role != TensorRole::kEmbedded) tensor.label = rename(tensor.label);
  }
  for (Node& node : graph.nodes) {
    if (!names_tensors) node.name = rename(node.name);
    node.attributes = Renamed(node.attributes, rename, graph);
  }
  ForAllExtras(graph, [&](Extras& extras) { extras = Renamed(extras, rename, graph); });
}

bool IsDescription(const Extra& extra) { return extra.kind->reveals == Reveals::kDescription; }

}  // namespace

bool HasNames(StatedGraph graph) {
  bool has_names = false;
  RenameAll(graph, [&](std::string_view name) {
    has_names = has_names || !(SaysNothing(name) || IsNumbered(name));
    return name;
  });
  return has_names;
}

StatedGraph WithNumbersForNames(StatedGraph graph) {
  std::unordered_map<std::string_view, std::string_view> numbers;
  RenameAll(graph, [&](std::string_view name) {
    if (SaysNothing(name)) return name;
    const auto [entry, is_new] = numbers.try_emplace(name);
    if (is_new) entry->second = graph.Keep(fmt::format("n{}", numbers.size()));
    return entry->second;
  });
  return graph;
}

bool HasDescriptions(const StatedGraph& graph) {
  const auto has_location = [](const Node& node) { return !node.name.empty(); };
  bool has_any =
      FactsOf(graph.format).names_tensors && std::ranges::any_of(graph.nodes, has_location);
  ForAllExtras(graph, [&](Extras extras) {
    has_any = has_any || std::ranges::any_of(extras, IsDescription);
  });
  return has_any;
}

StatedGraph WithoutDescriptions(StatedGraph graph) {
  if (FactsOf(graph.format).names_tensors) {
    for (Node& node : graph.nodes) node.name = {};
  }
  ForAllExtras(graph, [&](Extras& extras) {
    std::vector<Extra> others(std::from_range, extras);
    std::erase_if(others, IsDescription);
    extras = graph.KeepList(std::move(others));
  });
  return graph;
}

}  // namespace tensorvet::strip
