#include "tools/diff/compare.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "tensorvet/element.h"
#include "tensorvet/fields.h"
#include "tools/diff/extras.h"
#include "tools/text.h"

namespace tensorvet::diff {
namespace {

constexpr std::string_view kPresence = "presence";

// The first value of `data` that `other`, of the same size, does not have.
std::string FirstOtherValue(Bytes data, Bytes other, std::optional<DataType> element_type) {
  const DataType type = element_type.value_or(DataType::kU8);
  const auto byte = static_cast<size_t>(std::ranges::mismatch(data, other).in1 - data.begin());
  const size_t index = byte / PackedSize(type, 1);
  const uint64_t bits = ElementAt(type, data, index);
  return fmt::format("{} ({:#x}) at {} {}", ShowElement(type, bits), bits,
                     element_type ? "element" : "byte", index);
}

// The type by which both tensors' data, of one size, can be shown element by element.
std::optional<DataType> SharedElementType(const Tensor& x, const Tensor& y) {
  if (!x.type || x.type != y.type || FactsOf(*x.type).bits % 8 != 0) return std::nullopt;
  if (!HasFixedSize(*x.type) || FactsOf(*x.type).type_class == TypeClass::kComplex)
    return std::nullopt;
  if (x.data->size() % PackedSize(*x.type, 1) != 0) return std::nullopt;
  return x.type;
}

// Where the data differs only in its values, says which value.
void ShowValuesOfData(const Tensor& x, const Tensor& y, Difference& difference) {
  if (!x.data || !y.data || x.data_misstated != y.data_misstated) return;
  if (x.data->size() != y.data->size()) {
    difference.first = Counted(x.data->size(), "byte");
    difference.second = Counted(y.data->size(), "byte");
    return;
  }
  const std::optional<DataType> type = SharedElementType(x, y);
  difference.first = FirstOtherValue(*x.data, *y.data, type);
  difference.second = FirstOtherValue(*y.data, *x.data, type);
}

// The first scale that differs, where both have as many.
void ShowValuesOfScales(const Tensor& x, const Tensor& y, Difference& difference) {
  const BlockScales* ours = x.quantization.blocks();
  const BlockScales* theirs = y.quantization.blocks();
  if (!ours || !theirs || ours->data.view.size() != theirs->data.view.size()) return;
  difference.first = FirstOtherValue(ours->data.view, theirs->data.view, {});
  difference.second = FirstOtherValue(theirs->data.view, ours->data.view, {});
}

// The text of each attribute, by its name.
std::map<std::string_view, std::string> TextsOf(const StatedGraph& graph, const Node& node) {
  std::map<std::string_view, std::string> texts;
  for (const Attribute& attribute : node.attributes.All()) {
    texts[attribute.name()] = attribute.ToString(graph.OperandType(node));
  }
  return texts;
}

// Of a long list, the part around the first place where `other` differs.
std::string Excerpt(std::string_view text, std::string_view other) {
  constexpr size_t kContext = 40;
  if (text.size() <= 3 * kContext) return std::string(text);
  const auto same = static_cast<size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  const size_t start = StartOfCharacter(text, same - std::min(same, kContext));
  const size_t end = StartOfCharacter(text, std::min(same + kContext, text.size() - 1));
  return fmt::format("{}{}...", start > 0 ? "..." : "", text.substr(start, end - start));
}

// The tensors that a caller knows by name.
std::vector<bool> InterfaceOf(const StatedGraph& graph) {
  std::vector<bool> is_bound(graph.tensors.size());
  for (const Node& node : graph.nodes) {
    if (node.block != 0 || (node.kind != NodeKind::kInput && node.kind != NodeKind::kOutput))
      continue;
    for (const Operand& operand :
         node.kind == NodeKind::kInput ? graph.OutputsOf(node) : graph.InputsOf(node)) {
      if (operand.tensor != kNoId) is_bound[operand.tensor] = true;
    }
  }
  return is_bound;
}

std::string ShowBlock(const StatedGraph& graph, size_t index) {
  if (index >= graph.blocks.size()) return "absent";
  const Block& block = graph.blocks[index];
  return fmt::format("{} {} region {}", Quoted(block.name), block.starts_region ? "starting" : "in",
                     Quoted(block.region));
}

std::string ShowTensor(const StatedGraph& graph, TensorId id) {
  if (id == kNoId) return "nothing";
  return graph.TensorPlace(id);
}

class Comparer {
 public:
  Comparer(const Side& first, const Side& second, const Partners& partners)
      : first_(first),
        second_(second),
        a_(first.graph),
        b_(second.graph),
        partners_(partners),
        tensor_partners_(a_.tensors.size(), kNoId),
        is_paired_in_second_(b_.tensors.size()),
        is_compared_(a_.tensors.size()),
        is_bound_(InterfaceOf(a_)) {}

  Comparison Run() {
    PairTensors();
    CompareBlocks();
    AddExtras([] { return "the model"; }, a_.extras, b_.extras);
    std::vector<bool> has_partner(b_.nodes.size());
    for (NodeId id = 0; id < a_.nodes.size(); ++id) {
      if (partners_[id] == kNoId) {
        OnlyInFirst(a_.NodePlace(id), kPresence);
        continue;
      }
      has_partner[partners_[id]] = true;
      CompareNodes(id, partners_[id]);
    }
    for (NodeId id = 0; id < b_.nodes.size(); ++id) {
      if (!has_partner[id]) OnlyInSecond(b_.NodePlace(id), kPresence);
    }
    CompareLooseTensors();
    return std::move(result_);
  }

 private:
  Difference& Add(std::string place, std::string_view aspect, std::string first,
                  std::string second) {
    return result_.differences.emplace_back(Difference{
        std::move(place), std::string(aspect), std::move(first), std::move(second), aspect});
  }

  void OnlyInFirst(std::string place, std::string_view what) {
    Add(std::move(place), aspect::kOnlyInFirst, "present", "absent").field = what;
  }

  void OnlyInSecond(std::string place, std::string_view what) {
    Add(std::move(place), aspect::kOnlyInSecond, "absent", "present").field = what;
  }

  void Pair(TensorId x, TensorId y) {
    if (x == kNoId || y == kNoId || tensor_partners_[x] != kNoId || is_paired_in_second_[y]) return;
    tensor_partners_[x] = y;
    is_paired_in_second_[y] = true;
  }

  // Pairs the free tensors that have names of their own, or only the variables whose names tell
  // them apart.
  void PairByName(bool only_variables) {
    using Key = std::pair<uint32_t, std::string_view>;
    std::multimap<Key, TensorId> free_tensors;
    std::map<Key, size_t> uses;
    for (TensorId id = 0; only_variables && id < b_.tensors.size(); ++id)
      ++uses[{b_.tensors[id].block, b_.tensors[id].name}];
    for (TensorId id = 0; id < b_.tensors.size(); ++id) {
      const Tensor& tensor = b_.tensors[id];
      if (is_paired_in_second_[id] || tensor.owner != kNoId) continue;
      if (!only_variables || (tensor.variable && uses[{tensor.block, tensor.name}] == 1))
        free_tensors.insert({{tensor.block, tensor.name}, id});
    }
    for (TensorId id = 0; id < a_.tensors.size() && !free_tensors.empty(); ++id) {
      const Tensor& tensor = a_.tensors[id];
      if (tensor_partners_[id] != kNoId || tensor.owner != kNoId) continue;
      const Key key{tensor.block, tensor.name};
      const auto found = free_tensors.lower_bound(key);
      if (found == free_tensors.end() || found->first != key) continue;
      Pair(id, found->second);
      free_tensors.erase(found);
    }
  }

  void PairTensors() {
    // A variable is the same one whichever node writes it.
    if (std::ranges::any_of(b_.tensors, &Tensor::variable)) PairByName(true);
    for (NodeId id = 0; id < a_.nodes.size(); ++id) {
      if (partners_[id] == kNoId) continue;
      const auto x = a_.OutputsOf(a_.nodes[id]);
      const auto y = b_.OutputsOf(b_.nodes[partners_[id]]);
      for (size_t slot = 0; slot < std::min(x.size(), y.size()); ++slot) {
        Pair(x[slot].tensor, y[slot].tensor);
      }
    }
    // An operand that nothing produces, such as an omitted one, need not have a name to go by.
    for (NodeId id = 0; id < a_.nodes.size(); ++id) {
      if (partners_[id] == kNoId) continue;
      for (const auto& [x, y] :
           std::views::zip(a_.InputsOf(a_.nodes[id]), b_.InputsOf(b_.nodes[partners_[id]]))) {
        const bool are_loose = x.tensor != kNoId && y.tensor != kNoId &&
                               first_.producers[x.tensor] == kNoId &&
                               second_.producers[y.tensor] == kNoId;
        if (are_loose && a_.tensors[x.tensor].name == b_.tensors[y.tensor].name)
          Pair(x.tensor, y.tensor);
      }
    }
    PairByName(false);
  }

  bool ArePartners(TensorId x, TensorId y) const {
    if (x == kNoId || y == kNoId) return x == y;
    return tensor_partners_[x] == y;
  }

  void CompareBlocks() {
    for (size_t index = 0; index < std::max(a_.blocks.size(), b_.blocks.size()); ++index) {
      std::string x = ShowBlock(a_, index);
      std::string y = ShowBlock(b_, index);
      if (x != y) Add(fmt::format("block {}", index), aspect::kBlock, std::move(x), std::move(y));
    }
  }

  // Returns the difference, if the field has one.
  template <typename Place>
  Difference* CompareField(const FieldFacts& field, uint32_t first, uint32_t second, Place place) {
    const FieldValue x = field.value_of(a_, first);
    const FieldValue y = field.value_of(b_, second);
    if (!SameValue(x, y)) return &Add(place(), field.id, ShowValue(x), ShowValue(y));
    if (std::holds_alternative<field::Unreadable>(x)) {
      result_.not_compared.push_back(
          fmt::format("the {} of {}, which is unreadable in both files", field.id, place()));
    }
    return nullptr;
  }

  template <typename Place>
  void AddExtras(Place place, Extras first, Extras second) {
    if (first.empty() && second.empty()) return;
    for (Difference& difference : CompareExtras(a_, first, b_, second)) {
      difference.place = place();
      result_.differences.push_back(std::move(difference));
    }
  }

  // Takes the last difference, of two names, for a renaming if only their numbers differ.
  void SetApartIfRenumbered(std::string_view first, std::string_view second) {
    if (first_.StemOf(first) != second_.StemOf(second)) return;
    result_.renamings.push_back(std::move(result_.differences.back()));
    result_.differences.pop_back();
  }

  void CompareTensors(TensorId first, TensorId second) {
    if (first == kNoId || second == kNoId || is_compared_[first]) return;
    is_compared_[first] = true;
    const auto place = [&] { return a_.TensorPlace(first); };
    for (const FieldFacts& field : TensorFields()) {
      Difference* difference = CompareField(field, first, second, place);
      if (difference == nullptr) continue;
      difference->first_shape = a_.tensors[first].shape;
      difference->first_quantization = a_.tensors[first].quantization;
      if (field.id == "data") ShowValuesOfData(a_.tensors[first], b_.tensors[second], *difference);
      if (field.id == "scale_data")
        ShowValuesOfScales(a_.tensors[first], b_.tensors[second], *difference);
      if (field.id == "name" && !is_bound_[first])
        SetApartIfRenumbered(a_.tensors[first].name, b_.tensors[second].name);
    }
    AddExtras(place, a_.tensors[first].extras, b_.tensors[second].extras);
  }

  // `x` and `y` are positions in each graph's operands. `slot` is "input 0", say.
  void CompareOperands(NodeId node, std::string_view direction, uint32_t slot, uint32_t x,
                       uint32_t y) {
    const auto place = [&] {
      return fmt::format("{}, {} {}", a_.NodePlace(node), direction, slot);
    };
    const Operand& ours = a_.operands[x];
    const Operand& theirs = b_.operands[y];
    if (!ArePartners(ours.tensor, theirs.tensor)) {
      Add(place(), aspect::kSource, ShowTensor(a_, ours.tensor), ShowTensor(b_, theirs.tensor));
    } else if (first_.writes_before[x] != second_.writes_before[y]) {
      Add(place(), aspect::kOrder, "after " + Counted(first_.writes_before[x], "write"),
          "after " + Counted(second_.writes_before[y], "write"));
    }
    if ((ours.override == kNoId) != (theirs.override == kNoId)) {
      Add(place(), aspect::kOverride, ShowTensor(a_, ours.override),
          ShowTensor(b_, theirs.override));
    }
    CompareTensors(ours.override, theirs.override);
  }

  void CompareEmbedded(NodeId first, const Node& x, const Node& y) {
    for (TensorId id = x.embedded.first; id < x.embedded.first + x.embedded.count; ++id) {
      const TensorId theirs = b_.FindEmbedded(y, a_.tensors[id].label);
      if (theirs == kNoId) OnlyInFirst(a_.NodePlace(first), a_.tensors[id].label);
      CompareTensors(id, theirs);
    }
    for (const Tensor& theirs : b_.EmbeddedIn(y)) {
      if (a_.FindEmbedded(x, theirs.label) == kNoId) {
        OnlyInSecond(a_.NodePlace(first), theirs.label);
      }
    }
  }

  // Gives a difference for each attribute. Those that cannot be read are noted for the whole graph.
  void CompareAttributes(const FieldFacts& field, NodeId first, NodeId second) {
    const FieldValue x = field.value_of(a_, first);
    const FieldValue y = field.value_of(b_, second);
    if (std::holds_alternative<field::Unreadable>(x) ||
        std::holds_alternative<field::Unreadable>(y))
      return;
    // Operators of two kinds differ in that already.
    if (SameValue(x, y) || a_.nodes[first].op != b_.nodes[second].op) return;
    auto ours = TextsOf(a_, a_.nodes[first]);
    auto theirs = TextsOf(b_, b_.nodes[second]);
    for (const auto& [name, text] : ours) theirs.try_emplace(name, "absent");
    for (const auto& [name, text] : theirs) {
      const std::string& own = ours.try_emplace(name, "absent").first->second;
      if (own != text)
        Add(a_.NodePlace(first), field.id, Excerpt(own, text), Excerpt(text, own)).field = name;
    }
  }

  void CompareNodes(NodeId first, NodeId second) {
    const Node& x = a_.nodes[first];
    const Node& y = b_.nodes[second];
    const bool both_have_names = first_.HasName(first) && second_.HasName(second);
    const bool is_bound = x.kind == NodeKind::kInput || x.kind == NodeKind::kOutput;
    const auto place = [&] { return a_.NodePlace(first); };
    for (const FieldFacts& field : NodeFields()) {
      if (field.id == "attributes") {
        CompareAttributes(field, first, second);
      } else if (field.id != "name") {
        CompareField(field, first, second, place);
      } else if (both_have_names && CompareField(field, first, second, place) && !is_bound) {
        SetApartIfRenumbered(x.name, y.name);
      }
    }
    for (uint32_t slot = 0; slot < std::min(x.inputs.count, y.inputs.count); ++slot) {
      CompareOperands(first, "input", slot, x.inputs.first + slot, y.inputs.first + slot);
    }
    for (uint32_t slot = 0; slot < std::min(x.outputs.count, y.outputs.count); ++slot) {
      CompareOperands(first, "output", slot, x.outputs.first + slot, y.outputs.first + slot);
      const TensorId output = a_.OutputsOf(x)[slot].tensor;
      if (output != kNoId) CompareTensors(output, tensor_partners_[output]);
    }
    CompareEmbedded(first, x, y);
    AddExtras(place, x.extras, y.extras);
  }

  // The tensors that no paired node gives. One with a producer has been reported through that node.
  void CompareLooseTensors() {
    for (TensorId id = 0; id < a_.tensors.size(); ++id) {
      CompareTensors(id, tensor_partners_[id]);
      const bool is_loose = a_.tensors[id].owner == kNoId && first_.producers[id] == kNoId;
      if (is_loose && tensor_partners_[id] == kNoId) OnlyInFirst(a_.TensorPlace(id), kPresence);
    }
    for (TensorId id = 0; id < b_.tensors.size(); ++id) {
      const bool is_loose = b_.tensors[id].owner == kNoId && second_.producers[id] == kNoId;
      if (is_loose && !is_paired_in_second_[id]) OnlyInSecond(b_.TensorPlace(id), kPresence);
    }
  }

  const Side& first_;
  const Side& second_;
  const StatedGraph& a_;
  const StatedGraph& b_;
  const Partners& partners_;
  std::vector<TensorId> tensor_partners_;
  std::vector<bool> is_paired_in_second_;
  std::vector<bool> is_compared_;  // For each tensor of the first graph.
  std::vector<bool> is_bound_;     // Likewise.
  Comparison result_;
};

}  // namespace

Comparison Compare(const Side& first, const Side& second, const Partners& partners) {
  return Comparer(first, second, partners).Run();
}

}  // namespace tensorvet::diff
