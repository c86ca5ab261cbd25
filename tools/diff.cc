#include "tools/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tensorvet/element.h"
#include "tensorvet/translate.h"
#include "tools/match.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// Stands in Node::tag on a Constant that LiftWeights() made, and that has no name to compare.
constexpr uint8_t kLiftedTag = UINT8_MAX;

bool HoldsWeights(const Node& node) {
  return node.embedded.count > 0 &&
         (node.op == "Convolution2d" || node.op == "DepthwiseConvolution2d" ||
          node.op == "FullyConnected");
}

// Later Arm NN releases feed these layers' weights from Constant layers.
void LiftWeights(StatedGraph& graph) {
  for (NodeId id = 0, count = static_cast<NodeId>(graph.nodes.size()); id < count; ++id) {
    const Node node = graph.nodes[id];
    if (!HoldsWeights(node)) continue;
    std::vector<Operand> inputs(graph.InputsOf(node).begin(), graph.InputsOf(node).end());
    for (TensorId tensor = node.embedded.first; tensor < node.embedded.first + node.embedded.count;
         ++tensor) {
      inputs.push_back({.tensor = tensor});
      graph.nodes.push_back({.kind = NodeKind::kConstant,
                             .tag = kLiftedTag,
                             .outputs = graph.AppendOperands({inputs.back()})});
    }
    graph.nodes[id].inputs = graph.AppendOperands(inputs);
    graph.nodes[id].embedded.count = 0;
  }
}

std::string ShowData(const Tensor& tensor, const Tensor& other) {
  if (!tensor.data) return tensor.constant ? "unreadable" : "none";
  const Bytes data = *tensor.data;
  if (!other.data || other.data->size() != data.size()) return Counted(data.size(), "byte");
  const bool by_element = tensor.type && tensor.type == other.type &&
                          FactsOf(*tensor.type).bits % 8 == 0 &&
                          data.size() % (FactsOf(*tensor.type).bits / 8) == 0;
  const DataType type = by_element ? *tensor.type : DataType::kU8;
  const size_t index =
      static_cast<size_t>(std::ranges::mismatch(data, *other.data).in1 - data.begin()) /
      (FactsOf(type).bits / 8);
  const uint64_t bits = ElementAt(type, data, index);
  return fmt::format("{} ({:#x}) at {} {}", ShowElement(type, bits), bits,
                     by_element ? "element" : "byte", index);
}

class Differ {
 public:
  Differ(const StatedGraph& first, const StatedGraph& second)
      : a_(first),
        b_(second),
        producers_a_(first.Producers()),
        producers_b_(second.Producers()),
        partners_(MatchNodes(first, second)),
        compared_a_(first.tensors.size()),
        compared_b_(second.tensors.size()) {}

  std::vector<Difference> Run() {
    CompareBlocks();
    std::vector<bool> matched(b_.nodes.size());
    for (NodeId id = 0; id < a_.nodes.size(); ++id) {
      if (partners_[id] == kNoId) {
        Add(a_.NodePlace(id), "presence", "present", "absent");
      } else {
        matched[partners_[id]] = true;
        CompareNodes(id, partners_[id]);
      }
    }
    for (NodeId id = 0; id < b_.nodes.size(); ++id) {
      if (!matched[id]) Add(b_.NodePlace(id), "presence", "absent", "present");
    }
    CompareLooseTensors();
    return std::move(differences_);
  }

 private:
  void Add(std::string place, std::string field, std::string first, std::string second) {
    differences_.push_back(
        {std::move(place), std::move(field), std::move(first), std::move(second)});
  }

  void CompareBlocks() {
    const auto show = [](const StatedGraph& graph, size_t index) -> std::string {
      if (index >= graph.blocks.size()) return "absent";
      const Block& block = graph.blocks[index];
      return fmt::format("{} {} region {}", Quoted(block.name),
                         block.starts_region ? "starting" : "in", Quoted(block.region));
    };
    for (size_t index = 0; index < std::max(a_.blocks.size(), b_.blocks.size()); ++index) {
      if (show(a_, index) != show(b_, index))
        Add(fmt::format("block {}", index), "block", show(a_, index), show(b_, index));
    }
  }

  void CompareTensors(TensorId first, TensorId second) {
    if (first == kNoId || second == kNoId || compared_a_[first]) return;
    compared_a_[first] = true;
    compared_b_[second] = true;
    const Tensor& x = a_.tensors[first];
    const Tensor& y = b_.tensors[second];
    const auto compare = [&](const char* field, bool same, auto show) {
      if (!same) Add(a_.TensorPlace(first), field, std::string(show(x)), std::string(show(y)));
    };
    if (a_.format == Format::kTosa)
      compare("name", x.name == y.name, [](const Tensor& t) { return Quoted(t.name); });
    compare("type", x.type == y.type,
            [](const Tensor& t) { return t.type ? NameOf(*t.type) : "unreadable"; });
    compare("shape", x.shape == y.shape,
            [](const Tensor& t) { return t.shape ? t.shape->ToString() : "unreadable"; });
    const auto matters = [](const Tensor& t) {
      return !t.type || t.quantization.MattersFor(*t.type);
    };
    if (matters(x) || matters(y)) {
      const Quantization& p = x.quantization;
      const Quantization& q = y.quantization;
      compare("axis", p.axis() == q.axis(), [](const Tensor& t) {
        return t.quantization.axis() ? std::to_string(*t.quantization.axis()) : "none";
      });
      compare("scales", std::ranges::equal(AsBytes(p.scales()), AsBytes(q.scales())),
              [](const Tensor& t) {
                return fmt::format("[{}]", fmt::join(t.quantization.scales(), ","));
              });
      compare("offset", p.offset() == q.offset(),
              [](const Tensor& t) { return std::to_string(t.quantization.offset()); });
    }
    compare("constant", x.constant == y.constant,
            [](const Tensor& t) { return t.constant ? "true" : "false"; });
    compare("variable", x.variable == y.variable,
            [](const Tensor& t) { return t.variable ? "true" : "false"; });
    if (x.role == TensorRole::kValue && y.role == TensorRole::kValue) {
      compare("variable_name", x.label == y.label, [](const Tensor& t) { return Quoted(t.label); });
    }
    const bool same_data =
        x.data && y.data ? AsText(*x.data) == AsText(*y.data) : !x.data && !y.data;
    compare("data", same_data, [&](const Tensor& t) { return ShowData(t, &t == &x ? y : x); });
  }

  bool SameSource(TensorId first, TensorId second) const {
    if (first == kNoId || second == kNoId) return first == second;
    const NodeId x = producers_a_[first];
    const NodeId y = producers_b_[second];
    if (x == kNoId || y == kNoId || a_.tensors[first].variable)
      return a_.tensors[first].name == b_.tensors[second].name;
    if (partners_[x] != y) return false;
    if (a_.nodes[x].outputs.count == 1 && b_.nodes[y].outputs.count == 1) return true;
    if (a_.format == Format::kArmnn) return a_.tensors[first].slot == b_.tensors[second].slot;
    return a_.tensors[first].name == b_.tensors[second].name;
  }

  void CompareInputs(NodeId first, std::span<const Operand> x, std::span<const Operand> y) {
    const auto show = [](const StatedGraph& graph, TensorId id) {
      return id == kNoId ? "nothing" : graph.TensorPlace(id);
    };
    for (size_t slot = 0; slot < std::min(x.size(), y.size()); ++slot) {
      const auto place = [&] { return fmt::format("{}, input {}", a_.NodePlace(first), slot); };
      if (!SameSource(x[slot].tensor, y[slot].tensor))
        Add(place(), "source", show(a_, x[slot].tensor), show(b_, y[slot].tensor));
      if ((x[slot].override == kNoId) != (y[slot].override == kNoId)) {
        Add(place(), "override", show(a_, x[slot].override), show(b_, y[slot].override));
      }
      CompareTensors(x[slot].override, y[slot].override);
    }
  }

  void CompareEmbedded(NodeId first, const Node& x, const Node& y) {
    std::map<std::string_view, std::pair<TensorId, TensorId>> fields;
    const auto entry = [&](std::string_view field) -> auto& {
      return fields.try_emplace(field, kNoId, kNoId).first->second;
    };
    for (TensorId id = x.embedded.first; id < x.embedded.first + x.embedded.count; ++id)
      entry(a_.tensors[id].label).first = id;
    for (TensorId id = y.embedded.first; id < y.embedded.first + y.embedded.count; ++id)
      entry(b_.tensors[id].label).second = id;
    for (const auto& [field, ids] : fields) {
      const auto presence = [](TensorId id) { return id == kNoId ? "absent" : "present"; };
      if (ids.first == kNoId || ids.second == kNoId)
        Add(a_.NodePlace(first), std::string(field), presence(ids.first), presence(ids.second));
      CompareTensors(ids.first, ids.second);
    }
  }

  void CompareNodes(NodeId first, NodeId second) {
    const Node& x = a_.nodes[first];
    const Node& y = b_.nodes[second];
    const auto compare = [&](const char* field, auto value_of) {
      if (value_of(x) == value_of(y)) return;
      Add(a_.NodePlace(first), field, Printable(fmt::to_string(value_of(x))),
          Printable(fmt::to_string(value_of(y))));
    };
    compare("kind", [](const Node& node) { return node.op.empty() ? NameOf(node.kind) : node.op; });
    if (x.name != y.name && x.tag != kLiftedTag && y.tag != kLiftedTag) {
      Add(a_.NodePlace(first), a_.format == Format::kArmnn ? "name" : "location", Quoted(x.name),
          Quoted(y.name));
    }
    compare("binding", [](const Node& node) { return node.binding; });
    compare("inputs", [](const Node& node) { return node.inputs.count; });
    compare("outputs", [](const Node& node) { return node.outputs.count; });
    CompareInputs(first, a_.InputsOf(x), b_.InputsOf(y));
    for (uint32_t slot = 0; slot < std::min(x.outputs.count, y.outputs.count); ++slot) {
      CompareTensors(a_.OutputsOf(x)[slot].tensor, b_.OutputsOf(y)[slot].tensor);
    }
    CompareEmbedded(first, x, y);
  }

  // The TOSA tensors that no operator gives, such as variables.
  void CompareLooseTensors() {
    std::multimap<std::pair<uint32_t, std::string_view>, TensorId> loose;
    for (TensorId id = 0; id < b_.tensors.size(); ++id) {
      if (!compared_b_[id] && b_.tensors[id].owner == kNoId)
        loose.insert({{b_.tensors[id].block, b_.tensors[id].name}, id});
    }
    for (TensorId id = 0; id < a_.tensors.size(); ++id) {
      if (compared_a_[id] || a_.tensors[id].owner != kNoId) continue;
      const std::pair key{a_.tensors[id].block, a_.tensors[id].name};
      if (const auto found = loose.lower_bound(key); found != loose.end() && found->first == key) {
        CompareTensors(id, loose.extract(found).mapped());
      } else if (producers_a_[id] == kNoId) {
        Add(a_.TensorPlace(id), "presence", "present", "absent");
      }
    }
    for (const auto& [key, id] : loose) {
      if (producers_b_[id] == kNoId) Add(b_.TensorPlace(id), "presence", "absent", "present");
    }
  }

  const StatedGraph& a_;
  const StatedGraph& b_;
  std::vector<NodeId> producers_a_;
  std::vector<NodeId> producers_b_;
  std::vector<NodeId> partners_;
  std::vector<bool> compared_a_;
  std::vector<bool> compared_b_;
  std::vector<Difference> differences_;
};

// `graph` respelt to be like `other`, if it needs that.
std::optional<StatedGraph> MadeAlike(const StatedGraph& graph, const StatedGraph& other) {
  const auto has = [](const StatedGraph& in, auto predicate) {
    return std::ranges::any_of(in.nodes, predicate);
  };
  const auto has_shift = [](const Node& node) {
    return node.kind == NodeKind::kMultiply && node.inputs.count == 3;
  };
  if (graph.format == Format::kTosa) {
    if (other.format == Format::kArmnn) return Respell(graph, NewestOf(Format::kArmnn));
    if (has(graph, has_shift) && !has(other, has_shift))
      return Respell(graph, GenerationsOf(Format::kTosa).front());
  } else if (has(graph, HoldsWeights) && !has(other, HoldsWeights)) {
    StatedGraph lifted = graph;
    LiftWeights(lifted);
    return lifted;
  }
  return std::nullopt;
}

void NoteUnread(const StatedGraph& graph, std::string_view which, std::vector<std::string>& notes) {
  if (const size_t count = graph.UnreadDescriptors())
    notes.push_back(fmt::format("{} in the {} file", Counted(count, "opaque descriptor"), which));
  for (const std::string& part : graph.unmodelled)
    notes.push_back(fmt::format("in the {} file, {}", which, part));
}

}  // namespace

std::string Difference::ToString() const {
  return fmt::format("{}: {}: {} -> {}", place, field, first, second);
}

Comparison Diff(const StatedGraph& first, const StatedGraph& second) {
  const std::optional<StatedGraph> alike_first = MadeAlike(first, second);
  const std::optional<StatedGraph> alike_second = MadeAlike(second, first);
  const StatedGraph& a = alike_first ? *alike_first : first;
  const StatedGraph& b = alike_second ? *alike_second : second;
  Comparison comparison{Differ(a, b).Run(), {}};
  NoteUnread(a, "first", comparison.not_compared);
  NoteUnread(b, "second", comparison.not_compared);
  return comparison;
}

}  // namespace tensorvet
