// Between Arm NN's TensorInfo and the protocol's tensor.
#include <memory>

#include "conformance/adapters/armnn/peer.h"

namespace tensorvet::armnn_peer {
namespace {

constexpr std::pair<armnn::DataType, const char*> kTypes[] = {
    {armnn::DataType::Float16, "f16"},        {armnn::DataType::Float32, "f32"},
    {armnn::DataType::BFloat16, "bf16"},      {armnn::DataType::Signed32, "i32"},
    {armnn::DataType::Boolean, "bool"},       {armnn::DataType::QAsymmU8, "qasymm_u8"},
    {armnn::DataType::QAsymmS8, "qasymm_s8"}, {armnn::DataType::QSymmS8, "qsymm_s8"},
    {armnn::DataType::QSymmS16, "qsymm_s16"},
#if TV_ARMNN_FROM_21_05
    {armnn::DataType::Signed64, "i64"},
#endif
};

armnn::DataType TypeNamed(const std::string& name) {
  for (const auto& [type, type_name] : kTypes) {
    if (name == type_name) return type;
  }
  throw kit::Unsupported("no type " + name);
}

armnn::TensorShape ShapeOf(const kit::Tensor& tensor) {
  if (!tensor.shape) return armnn::TensorShape(armnn::Dimensionality::NotSpecified);
  if (tensor.shape->empty()) return armnn::TensorShape(armnn::Dimensionality::Scalar);
  const auto known = std::make_unique<bool[]>(tensor.shape->size());
  std::vector<unsigned> sizes;
  for (const int64_t size : *tensor.shape) {
    known[sizes.size()] = size != kit::kUnknownSize;
    sizes.push_back(size == kit::kUnknownSize ? 0 : static_cast<unsigned>(size));
  }
  return {static_cast<unsigned>(sizes.size()), sizes.data(), known.get()};
}

}  // namespace

kit::Tensor Describe(const armnn::TensorInfo& info) {
  kit::Tensor tensor;
  for (const auto& [type, name] : kTypes) {
    if (info.GetDataType() == type) tensor.type = name;
  }
  const armnn::TensorShape& shape = info.GetShape();
  if (shape.GetDimensionality() != armnn::Dimensionality::NotSpecified) tensor.shape.emplace();
  if (shape.GetDimensionality() == armnn::Dimensionality::Specified) {
    // Asking a shape with no dimensions for its rank throws, which would pass for a refusal.
    const unsigned rank = shape == armnn::TensorShape() ? 0 : shape.GetNumDimensions();
    for (unsigned axis = 0; axis < rank; ++axis) {
      tensor.shape->push_back(shape.GetDimensionSpecificity(axis) ? int64_t{shape[axis]}
                                                                  : kit::kUnknownSize);
    }
  }
  if (info.GetQuantizationDim().has_value()) tensor.axis = info.GetQuantizationDim().value();
  tensor.scales =
      tensor.axis ? info.GetQuantizationScales() : std::vector{info.GetQuantizationScale()};
  tensor.offset = info.GetQuantizationOffset();
#if TV_ARMNN_FROM_21_08
  tensor.constant = info.IsConstant();
#endif
  return tensor;
}

armnn::TensorInfo InfoOf(const kit::Tensor& tensor) {
  armnn::TensorInfo info(ShapeOf(tensor), TypeNamed(tensor.type), tensor.scales.at(0),
                         tensor.offset);
  if (tensor.axis) {
    info.SetQuantizationScales(tensor.scales);
    info.SetQuantizationDim(armnn::Optional<unsigned>(*tensor.axis));
  }
#if TV_ARMNN_FROM_21_08
  info.SetConstant(tensor.constant);
#endif
  return info;
}

}  // namespace tensorvet::armnn_peer
