// The oracle's walk over a graph.
#include "conformance/cases/oracle/oracle.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "conformance/cases/format_cases.h"
#include "conformance/cases/oracle/kernels.h"
#include "conformance/cases/oracle/numbers.h"

namespace tensorvet::oracle {
namespace {

std::vector<uint32_t> SizesOf(const Shape& shape) {
  std::vector<uint32_t> sizes;
  for (const Dim dim : shape.dims()) sizes.push_back(dim.value());
  return sizes;
}

Array Unpack(const Tensor& tensor, Bytes data) {
  Array array{*tensor.type, SizesOf(*tensor.shape), {}};
  // The last byte of a narrow type may have bits to spare.
  array.elements.resize(FactsOf(array.type).bits < 8 ? tensor.shape->KnownElements()
                                                     : data.size() * 8 / FactsOf(array.type).bits);
  for (size_t i = 0; i < array.elements.size(); ++i)
    array.elements[i].bits = ElementAt(array.type, data, i);
  return array;
}

// The element of `operand` that goes into element `index` of a result with `sizes`.
const Element& Broadcasted(const Array& operand, const std::vector<uint32_t>& sizes, size_t index) {
  size_t at = 0;
  size_t stride = 1;
  for (size_t back = 1; back <= operand.sizes.size(); ++back) {
    const uint32_t own = operand.sizes[operand.sizes.size() - back];
    const uint32_t size = sizes[sizes.size() - back];
    if (own != 1) at += index % size * stride;
    index /= size;
    stride *= own;
  }
  return operand.elements[at];
}

Allowed AllowedFor(DataType type, const Element& element) {
  if (element.allowed) return *element.allowed;
  return AllowedInput(type, *element.bits);
}

// TOSA bounds each operator, so whatever one may give, the next may take.
Element Bounded(NodeKind kind, DataType type, const Element& a, const Element& b) {
  const double y = DecodeFloat(type, *b.bits);
  if (kind == NodeKind::kReciprocal) {
    return {EncodeFloat(type, 1 / y), EncodeFloat(type, 1), *b.bits,
            AllowedReciprocal(type, AllowedFor(type, b))};
  }
  return {EncodeFloat(type, DecodeFloat(type, *a.bits) * y), *a.bits, *b.bits,
          AllowedProduct(type, AllowedFor(type, a), AllowedFor(type, b))};
}

void ClampInfinities(Array& array) {
  for (Element& element : array.elements) {
    // The largest finite value has the bits just below those of infinity.
    if (std::isinf(DecodeFloat(array.type, *element.bits))) --*element.bits;
  }
}

class Walk {
 public:
  Walk(const StatedGraph& graph, std::span<const Buffer> inputs, Float16Overflow overflow)
      : graph_(graph), overflow_(overflow) {
    size_t next = 0;
    for (const auto& [binding, node] : Bound(NodeKind::kInput)) {
      const TensorId id = graph.OutputsOf(*node)[0].tensor;
      values_.emplace(id, Unpack(graph.tensors[id], inputs[next++]));
    }
  }

  std::vector<Array> Outputs() {
    std::vector<Array*> seen;
    for (const auto& [binding, node] : Bound(NodeKind::kOutput))
      seen.push_back(&Seen(graph_.InputsOf(*node)[0]));
    std::vector<Array> outputs;
    for (auto array = seen.begin(); array != seen.end(); ++array) {
      const bool is_needed_again = std::find(array + 1, seen.end(), *array) != seen.end();
      outputs.push_back(is_needed_again ? Array(**array) : std::move(**array));
    }
    return outputs;
  }

 private:
  std::map<int32_t, const Node*> Bound(NodeKind kind) const {
    std::map<int32_t, const Node*> bound;
    for (const Node& node : graph_.nodes) {
      if (node.kind == kind && node.block == 0) bound[node.binding] = &node;
    }
    return bound;
  }

  Array& Seen(const Operand& operand) {
    Array& produced = ValueOf(operand.tensor);
    if (operand.override == kNoId) return produced;
    const Tensor& view = graph_.tensors[operand.override];
    return values_
        .try_emplace(operand.override, Array{*view.type, SizesOf(*view.shape), produced.elements})
        .first->second;
  }

  Array& ValueOf(TensorId id) {
    if (const auto known = values_.find(id); known != values_.end()) return known->second;
    const Node& node = *std::ranges::find_if(graph_.nodes, [&](const Node& each) {
      return each.outputs.count == 1 && graph_.OutputsOf(each)[0].tensor == id;
    });
    const Tensor& tensor = graph_.tensors[id];
    if (node.kind == NodeKind::kConstant)
      return values_.emplace(id, Unpack(tensor, *tensor.data)).first->second;
    if (node.kind == NodeKind::kIdentity) return Seen(graph_.InputsOf(node)[0]);
    if (node.kind == NodeKind::kOpaque)
      return values_.emplace(id, Dequantize(graph_.InputsOf(node)[0])).first->second;
    return values_.emplace(id, Compute(node, tensor)).first->second;
  }

  // That is the only other operator that is evaluated.
  Array Dequantize(const Operand& operand) {
    Array result = Seen(operand);
    result.type = DataType::kF32;
    for (size_t i = 0; i < result.elements.size(); ++i) {
      result.elements[i] =
          Dequantized(graph_.tensors[operand.tensor], result.sizes, i, result.elements[i]);
    }
    return result;
  }

  Array Compute(const Node& node, const Tensor& tensor) {
    const Operand& left = graph_.InputsOf(node)[0];
    const Operand& right = graph_.InputsOf(node)[node.kind == NodeKind::kReciprocal ? 0 : 1];
    const Array& a = Seen(left);
    const Array& b = Seen(right);
    Array result{
        *tensor.type, std::vector<uint32_t>(std::max(a.sizes.size(), b.sizes.size()), 1), {}};
    for (const Array* operand : {&a, &b}) {
      auto size = result.sizes.rbegin();
      for (auto own = operand->sizes.rbegin(); own != operand->sizes.rend(); ++own, ++size) {
        if (*own != 1) *size = *own;
      }
    }
    size_t count = 1;
    for (const uint32_t size : result.sizes) count *= size;
    result.elements.resize(count);
    const FormatCases& cases = CasesOf(graph_.format);
    const KernelDivision division{graph_.tensors[left.seen()], graph_.tensors[right.seen()], tensor,
                                  cases.ClampOf(node)};
    for (size_t i = 0; i < count; ++i) {
      const Element& x = Broadcasted(a, result.sizes, i);
      const Element& y = Broadcasted(b, result.sizes, i);
      if (!x.bits || !y.bits) continue;
      if (node.kind != NodeKind::kDivision) {
        result.elements[i] = Bounded(node.kind, result.type, x, y);
      } else if (cases.facts().kernels_differ) {
        result.elements[i] = division(x, y);
      } else {
        result.elements[i] = {Divide(division.a, *x.bits, division.b, *y.bits, tensor), *x.bits,
                              *y.bits};
      }
    }
    if (result.type == DataType::kF16 && overflow_ == Float16Overflow::kLargestFinite) {
      ClampInfinities(result);
    }
    return result;
  }

  const StatedGraph& graph_;
  Float16Overflow overflow_;
  std::map<TensorId, Array> values_;
};

}  // namespace

std::vector<Array> Evaluate(const StatedGraph& graph, std::span<const Buffer> inputs,
                            Float16Overflow overflow) {
  return Walk(graph, inputs, overflow).Outputs();
}

bool HasUndefinedElement(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    for (const Element& element : array.elements) {
      if (!element.bits) return true;
    }
  }
  return false;
}

std::vector<Array> Demanded(const StatedGraph& graph, std::span<const Buffer> inputs) {
  std::vector<Array> outputs = Evaluate(graph, inputs);
  if (!CasesOf(graph.format).facts().undefined_spoils_all || !HasUndefinedElement(outputs))
    return outputs;
  for (Array& output : outputs) std::ranges::fill(output.elements, Element());
  return outputs;
}

}  // namespace tensorvet::oracle
