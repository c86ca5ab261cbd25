#include "tensorvet/tensor_info.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/check.h"
#include "tensorvet/bytes.h"

namespace tensorvet {

Quantization Quantization::PerTensor(float scale, int32_t offset) {
  Quantization result;
  result.scale_ = scale;
  result.offset_ = offset;
  return result;
}

Quantization Quantization::PerAxis(std::vector<float> scales, uint32_t axis, int32_t offset) {
  Quantization result;
  result.lists_ = std::make_shared<const Lists>(Lists{std::move(scales), axis});
  result.offset_ = offset;
  return result;
}

Quantization Quantization::PerAxis(std::vector<float> scales, uint32_t axis,
                                   std::vector<int32_t> offsets) {
  const int32_t first = offsets.empty() ? 0 : offsets.front();
  if (std::ranges::count(offsets, first) == std::ssize(offsets)) offsets.clear();
  Quantization result;
  result.lists_ =
      std::make_shared<const Lists>(Lists{std::move(scales), axis, {}, std::move(offsets)});
  result.offset_ = first;
  return result;
}

Quantization Quantization::PerBlock(BlockScales blocks) {
  Quantization result;
  result.lists_ = std::make_shared<const Lists>(Lists{.blocks = std::move(blocks)});
  return result;
}

std::string Quantization::ToString() const {
  if (const BlockScales* each = blocks()) {
    return fmt::format("{} scales for blocks of {}", NameOf(each->type), each->size);
  }
  if (!axis()) return fmt::format("scale {} offset {}", scale_, offset_);
  if (!offsets().empty()) {
    return fmt::format("scales [{}] axis {} offsets [{}]", fmt::join(scales(), ","), *axis(),
                       fmt::join(offsets(), ","));
  }
  return fmt::format("scales [{}] axis {} offset {}", fmt::join(scales(), ","), *axis(), offset_);
}

bool Quantization::operator==(const Quantization& other) const {
  if (blocks() || other.blocks()) {
    return blocks() && other.blocks() && blocks()->type == other.blocks()->type &&
           blocks()->size == other.blocks()->size &&
           AsText(blocks()->data.view) == AsText(other.blocks()->data.view);
  }
  // Scales are compared by their bits, so that a NaN equals itself and -0 differs from 0.
  return offset_ == other.offset_ && axis() == other.axis() && is_stated() == other.is_stated() &&
         std::ranges::equal(offsets(), other.offsets()) &&
         AsText(AsBytes(scales())) == AsText(AsBytes(other.scales()));
}

Result<TensorInfo> TensorInfo::Make(DataType type, Shape shape, Quantization quantization) {
  if (const auto misfit = CheckAxis(shape, quantization)) {
    return Fail(ErrorKind::kInvalid, "{}", misfit->detail);
  }
  TensorInfo info(type, std::move(shape));
  info.quantization_ = std::move(quantization);
  return info;
}

bool TensorInfo::IsTypeSpaceMatch(const TensorInfo& other) const {
  const bool has_scales =
      IsQuantized(type_) || quantization_.blocks() || other.quantization_.blocks() ||
      (DividesByScales(type_) && (quantization_.is_stated() || other.quantization_.is_stated()));
  return type_ == other.type_ && (!has_scales || quantization_ == other.quantization_);
}

}  // namespace tensorvet
