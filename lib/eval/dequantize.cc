#include "lib/eval/dequantize.h"

#include "tensorvet/element.h"

namespace tensorvet::eval {

bool CanDequantize(const Tensor& tensor) {
  if (tensor.type == DataType::kF16) return true;
  const TypeFacts& facts = FactsOf(*tensor.type);
  return facts.type_class == TypeClass::kInteger && facts.bits <= 16 &&
         facts.type != DataType::kBool && tensor.quantization.is_stated() &&
         !tensor.quantization.blocks();
}

void Dequantize(const Tensor& tensor, const Shape& shape, Bytes stored, float* results) {
  const DataType type = *tensor.type;
  const uint64_t count = shape.KnownElements();
  if (type == DataType::kF16) {
    for (uint64_t i = 0; i < count; ++i) {
      results[i] = static_cast<float>(DecodeFloat(type, ElementAt(type, stored, i)));
    }
    return;
  }

  const Quantization& quantization = tensor.quantization;
  const std::span<const float> scales = quantization.scales();
  // So many neighbours share a scale.
  uint64_t run = count;
  if (quantization.axis())
    run = Shape(shape.dims().subspan(*quantization.axis() + 1)).KnownElements();
  for (uint64_t first = 0; first < count; first += run) {
    const size_t index = first / run % scales.size();
    const int64_t offset = quantization.OffsetAt(index);
    for (uint64_t i = first; i < first + run; ++i) {
      const auto steps = static_cast<double>(IntegerOf(type, ElementAt(type, stored, i)) - offset);
      results[i] = static_cast<float>(steps * scales[index]);
    }
  }
}

}  // namespace tensorvet::eval
