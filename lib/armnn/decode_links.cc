// Turns stored layer indices into connections, and checks the binding lists against the layers.
#include <numeric>

#include "lib/armnn/decode_state.h"
#include "tensorvet/wording.h"

namespace tensorvet::armnn {
namespace {

// Finds nodes by a stored number.
class NodeIndex {
 public:
  using Entry = std::pair<uint32_t, NodeId>;

  explicit NodeIndex(std::vector<Entry> entries) : entries_(std::move(entries)) {
    if (!std::ranges::is_sorted(entries_)) std::ranges::sort(entries_);
  }

  std::span<const Entry> entries() const { return entries_; }

  // The position in entries() of the first node with `key`.
  std::optional<size_t> Find(uint32_t key) const {
    // Most files number their layers 0, 1, 2 and so on.
    if (key < entries_.size() && entries_[key].first == key &&
        (key == 0 || entries_[key - 1].first != key)) {
      return key;
    }
    const auto found = std::ranges::lower_bound(entries_, Entry{key, 0});
    if (found == entries_.end() || found->first != key) return std::nullopt;
    return static_cast<size_t>(found - entries_.begin());
  }

 private:
  std::vector<Entry> entries_;
};

NodeIndex IndexLayers(DecodeState& state, std::span<const uint32_t> indices) {
  std::vector<NodeIndex::Entry> entries;
  entries.reserve(indices.size());
  for (NodeId id = 0; id < indices.size(); ++id) {
    if (state.graph.nodes[id].tag != 0) entries.emplace_back(indices[id], id);
  }
  NodeIndex layers(std::move(entries));
  for (size_t i = 1; i < layers.entries().size(); ++i) {
    const auto [index, id] = layers.entries()[i];
    if (index != layers.entries()[i - 1].first) continue;
    state.findings.AtNode(Rule::kGraphLayerIndex, id, "index {} also belongs to {}", index,
                          state.graph.NodePlace(layers.entries()[i - 1].second));
  }
  return layers;
}

void Connect(DecodeState& state, const NodeIndex& layers, const StoredConnection& connection,
             bool all_layers_read) {
  StatedGraph& graph = state.graph;
  const uint32_t slot = connection.operand - graph.nodes[connection.consumer].inputs.first;
  const auto found = layers.Find(connection.layer_index);
  if (!found) {
    if (!all_layers_read) return;
    return state.findings.AtNode(Rule::kGraphConnection, connection.consumer,
                                 "input {} has sourceLayerIndex {}, which no layer has", slot,
                                 connection.layer_index);
  }
  const NodeId source = layers.entries()[*found].second;
  const auto outputs = graph.OutputsOf(graph.nodes[source]);
  if (connection.slot_index < outputs.size()) {
    graph.operands[connection.operand].tensor = outputs[connection.slot_index].tensor;
    return;
  }
  state.findings.AtNode(
      Rule::kGraphConnection, connection.consumer, "input {} has outputSlotIndex {}, but {} has {}",
      slot, connection.slot_index, graph.NodePlace(source), Counted(outputs.size(), "output"));
}

struct BindingList {
  NodeKind kind;
  wire::Field field;
  std::string_view name;
};

void CheckList(DecodeState& state, const wire::Table& root, const BindingList& list,
               std::span<const uint32_t> indices, bool by_binding_id) {
  const auto ids = root.Vector(list.field, 4);
  if (!ids)
    return state.findings.Add(Rule::kTablePresent, "graph", fmt::format("{} is absent", list.name));
  std::vector<NodeIndex::Entry> entries;
  entries.reserve(std::min(ids->size() / 4, indices.size()));
  for (NodeId id = 0; id < indices.size(); ++id) {
    const Node& node = state.graph.nodes[id];
    if (node.kind != list.kind) continue;
    entries.emplace_back(by_binding_id ? static_cast<uint32_t>(node.binding) : indices[id], id);
    if (by_binding_id && entries.back().first != indices[id]) state.Needs(k2002);
  }
  const NodeIndex bound(std::move(entries));
  const std::string_view key_name = by_binding_id ? "layerBindingId" : "index";
  std::vector<bool> listed(bound.entries().size());
  for (size_t i = 0; i < ids->size() / 4; ++i) {
    if (const auto found = bound.Find(LoadAt<uint32_t>(*ids, i))) {
      listed[*found] = true;
    } else if (state.reader.Spend(wire::kViolationCost)) {
      state.findings.Add(Rule::kBindingId, "graph",
                         fmt::format("{} lists {}, but no {} layer has that {}", list.name,
                                     LoadAt<int32_t>(*ids, i), NameOf(list.kind), key_name));
    }
  }
  for (const auto& [key, id] : bound.entries()) {
    if (listed[*bound.Find(key)]) continue;
    state.findings.AtNode(Rule::kBindingId, id, "its {} {} is not in {}", key_name,
                          static_cast<int32_t>(key), list.name);
  }
}

}  // namespace

void Link(DecodeState& state, const wire::Table& root, std::span<const uint32_t> indices,
          std::span<const StoredConnection> connections) {
  using Root = fbs::SerializedGraph;
  const NodeIndex layers = IndexLayers(state, indices);
  // A layer that could not be read may be the one that others name.
  const bool all_layers_read = layers.entries().size() == indices.size();
  for (const StoredConnection& connection : connections)
    Connect(state, layers, connection, all_layers_read);

  const bool by_binding_id =
      root.Child(Root::VT_FEATUREVERSIONS)
          .Scalar<uint32_t>(fbs::FeatureCompatibilityVersions::VT_BINDINGIDSSCHEME) != 0;
  if (!all_layers_read) return;
  CheckList(state, root, {NodeKind::kInput, Root::VT_INPUTIDS, "inputIds"}, indices, by_binding_id);
  CheckList(state, root, {NodeKind::kOutput, Root::VT_OUTPUTIDS, "outputIds"}, indices,
            by_binding_id);
}

}  // namespace tensorvet::armnn
