#include "tools/match.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace tensorvet {
namespace {

// What can be known of a node, each as a hash.
enum Trait : uint8_t {
  kName,
  kKind,
  kContent,     // Its tensors and their data.
  kUpstream,    // The kinds and bindings of all that feeds it, and how.
  kDownstream,  // Likewise for all that it feeds.
  kTraits,
};
using Traits = std::array<uint64_t, kTraits>;

uint64_t Mix(uint64_t seed, uint64_t value) {
  const uint64_t mixed = (std::rotl(seed, 23) ^ (value + 0x9e3779b97f4a7c15)) * 0xbf58476d1ce4e5b9;
  return mixed ^ mixed >> 31;
}

uint64_t Hash(std::string_view text) { return std::hash<std::string_view>()(text); }

uint64_t ContentOf(const Tensor& tensor) {
  uint64_t hash = Mix(tensor.type ? static_cast<uint64_t>(*tensor.type) : 255,
                      Hash(AsText(tensor.data.value_or(Bytes()))));
  if (!tensor.shape) return hash;
  for (const Dim dim : tensor.shape->dims()) hash = Mix(hash, dim.value_or(UINT32_MAX));
  return hash;
}

std::vector<Traits> TraitsOf(const StatedGraph& graph) {
  std::vector<Traits> traits(graph.nodes.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    Traits& own = traits[id];
    own[kName] = Mix(node.block, Hash(graph.NodeName(node)));
    own[kKind] = Mix(Mix(node.block, static_cast<uint64_t>(node.kind)), Hash(node.op));
    own[kUpstream] = own[kDownstream] = Mix(own[kKind], static_cast<uint32_t>(node.binding));
    for (const Operand& output : graph.OutputsOf(node)) {
      if (output.tensor != kNoId)
        own[kContent] = Mix(own[kContent], ContentOf(graph.tensors[output.tensor]));
    }
  }
  const std::vector<NodeId> producers = graph.Producers();
  const auto for_each_source = [&](NodeId id, auto visit) {
    uint64_t slot = 0;
    for (const Operand& input : graph.InputsOf(graph.nodes[id])) {
      const bool has_source = input.tensor != kNoId && producers[input.tensor] != kNoId &&
                              !graph.tensors[input.tensor].variable;
      if (has_source) visit(traits[producers[input.tensor]], slot);
      ++slot;
    }
  };
  const std::vector<NodeId> order = graph.TopologicalOrder();
  for (const NodeId id : order) {
    for_each_source(id, [&](const Traits& source, uint64_t) {
      traits[id][kUpstream] = Mix(traits[id][kUpstream], source[kUpstream]);
    });
  }
  for (auto id = order.rbegin(); id != order.rend(); ++id) {
    // A sum, since consumers have no order.
    for_each_source(*id, [&](Traits& source, uint64_t slot) {
      source[kDownstream] += Mix(traits[*id][kDownstream], slot);
    });
  }
  return traits;
}

}  // namespace

std::vector<NodeId> MatchNodes(const StatedGraph& a, const StatedGraph& b) {
  // From the strongest evidence to the weakest. Nodes that tie pair up in their stored order.
  const std::vector<std::vector<Trait>> passes{{kName, kContent, kUpstream, kDownstream},
                                               {kName, kUpstream, kDownstream},
                                               {kName, kContent, kUpstream},
                                               {kName, kDownstream},
                                               {kName, kUpstream},
                                               {kName, kKind},
                                               {kUpstream, kDownstream},
                                               {kDownstream},
                                               {kContent, kUpstream},
                                               {kName}};
  const std::vector<Traits> left = TraitsOf(a);
  const std::vector<Traits> right = TraitsOf(b);
  std::vector<NodeId> partners(left.size(), kNoId);
  std::vector<bool> taken(right.size());
  std::vector<NodeId> next_alike(right.size());
  for (const std::vector<Trait>& pass : passes) {
    const auto key = [&](const Traits& traits) {
      uint64_t hash = 0;
      for (const Trait trait : pass) hash = Mix(hash, traits[trait]);
      return hash;
    };
    std::unordered_map<uint64_t, NodeId> first_alike(
        static_cast<size_t>(std::count(taken.begin(), taken.end(), false)));
    for (auto id = static_cast<NodeId>(right.size()); id-- > 0;) {
      if (!taken[id])
        next_alike[id] =
            std::exchange(first_alike.try_emplace(key(right[id]), kNoId).first->second, id);
    }
    if (first_alike.empty()) break;
    for (NodeId id = 0; id < left.size(); ++id) {
      // An empty name, alone, is no evidence.
      if (partners[id] != kNoId ||
          (pass.size() == 1 && pass[0] == kName && a.NodeName(a.nodes[id]).empty()))
        continue;
      const auto found = first_alike.find(key(left[id]));
      if (found == first_alike.end() || found->second == kNoId) continue;
      partners[id] = std::exchange(found->second, next_alike[found->second]);
      taken[partners[id]] = true;
    }
  }
  return partners;
}

}  // namespace tensorvet
