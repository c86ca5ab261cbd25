#include "tools/diff/interface.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tensorvet/format.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/wording.h"

namespace tensorvet {

namespace {

class InterfaceComparer {
 public:
  InterfaceComparer(const StatedGraph& first, const StatedGraph& second)
      : a_(InterfaceOf(first)), b_(InterfaceOf(second)) {
    // Where one format has the storage in its types and another the scales too, they meet at the
    // storage.
    for (StatedGraph* graph : {&a_, &b_}) {
      for (Tensor& tensor : graph->tensors) {
        if (tensor.type && IsQuantized(*tensor.type))
          tensor.quantization = tensor.quantization.Explicit();
        tensor.type = tensor.type.transform(StorageOf);
      }
    }
  }

  Comparison Run() {
    result_.not_compared.emplace_back(
        "the operators, the constants and the names; only the inputs and outputs are compared");
    CompareLists(NodeKind::kInput);
    CompareLists(NodeKind::kOutput);
    if (unstorable_ > 0) {
      result_.not_compared.push_back(
          fmt::format("the scales and zero points of {}, since one of the formats stores none",
                      Counted(unstorable_, "tensor")));
    }
    return std::move(result_);
  }

 private:
  void Add(std::string place, std::string_view aspect, std::string first, std::string second) {
    if (first == second) return;
    result_.differences.push_back(
        {std::move(place), std::string(aspect), std::move(first), std::move(second), aspect});
  }

  void CompareLists(NodeKind kind) {
    const std::vector<NodeId> ours = a_.Bound(kind);
    const std::vector<NodeId> theirs = b_.Bound(kind);
    Add(fmt::format("{}s", NameOf(kind)), "count", fmt::to_string(ours.size()),
        fmt::to_string(theirs.size()));

    // Converters often rename. A name that both have once still shows where its tensor went.
    std::map<std::string_view, std::array<std::vector<size_t>, 2>> positions;
    for (size_t i = 0; i < ours.size(); ++i)
      positions[a_.NodeName(a_.nodes[ours[i]])][0].push_back(i);
    for (size_t i = 0; i < theirs.size(); ++i)
      positions[b_.NodeName(b_.nodes[theirs[i]])][1].push_back(i);
    for (size_t i = 0; i < ours.size(); ++i) {
      const std::string_view name = a_.NodeName(a_.nodes[ours[i]]);
      const auto& [in_first, in_second] = positions[name];
      const size_t partner =
          !name.empty() && in_first.size() == 1 && in_second.size() == 1 ? in_second[0] : i;
      if (partner >= theirs.size()) continue;
      constexpr size_t kMaxShown = 200;
      const std::string place =
          fmt::format("{} {} {}", NameOf(kind), i, Quoted(name.substr(0, kMaxShown)));
      Add(place, "position", fmt::to_string(i), fmt::to_string(partner));
      // Each node of an interface has the tensor of its own number.
      CompareTensors(place, a_.tensors[ours[i]], b_.tensors[theirs[partner]]);
    }
  }

  void CompareTensors(const std::string& place, const Tensor& x, const Tensor& y) {
    const auto type = [](const Tensor& tensor) {
      return std::string(tensor.type ? NameOf(*tensor.type) : "unreadable");
    };
    const auto shape = [](const Tensor& tensor) {
      return tensor.shape ? tensor.shape->ToString() : "unreadable";
    };
    const auto scales = [](const Tensor& tensor) {
      return tensor.quantization.is_stated() ? tensor.quantization.ToString() : "none";
    };
    Add(place, "type", type(x), type(y));
    Add(place, "shape", shape(x), shape(y));
    if (NewestOf(a_.format).Has(Feature::kQuantization) ==
        NewestOf(b_.format).Has(Feature::kQuantization)) {
      Add(place, "quantization", scales(x), scales(y));
    } else if (scales(x) != scales(y)) {
      ++unstorable_;
    }
  }

  StatedGraph a_;
  StatedGraph b_;
  size_t unstorable_ = 0;
  Comparison result_;
};

}  // namespace

StatedGraph InterfaceOf(const StatedGraph& graph) {
  StatedGraph bare;
  bare.format = graph.format;
  bare.blocks.emplace_back();
  bare.storage = graph.storage;
  std::vector<TensorId> copies(graph.tensors.size(), kNoId);
  for (const NodeKind kind : {NodeKind::kInput, NodeKind::kOutput}) {
    for (const NodeId id : graph.Bound(kind)) {
      const Node& bound = graph.nodes[id];
      const bool is_input = kind == NodeKind::kInput;
      const TensorId source = OnlyTensor(is_input ? graph.OutputsOf(bound) : graph.InputsOf(bound));
      Tensor tensor;
      if (source != kNoId) tensor = graph.tensors[source];
      if (tensor.owner != kNoId) tensor.owner = static_cast<NodeId>(bare.nodes.size());
      tensor.slot = 0;
      tensor.constant = false;
      tensor.data.reset();
      tensor.layout = WeightsLayout::kUsual;
      tensor.extras = {};
      if (source != kNoId) copies[source] = static_cast<TensorId>(bare.tensors.size());
      Node node{.kind = kind, .binding = bound.binding, .name = bound.name};
      (is_input ? node.outputs : node.inputs) = bare.AppendOperands({{AppendTensor(bare, tensor)}});
      bare.nodes.push_back(node);
    }
  }
  bare.extras = Relinked(graph.extras, [&](TensorId id) { return copies[id]; }, bare);
  return bare;
}

Comparison DiffInterfaces(const StatedGraph& first, const StatedGraph& second) {
  return InterfaceComparer(first, second).Run();
}

}  // namespace tensorvet
