// The checked tensor model that all formats share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tensorvet/bytes.h"
#include "tensorvet/data_type.h"
#include "tensorvet/result.h"
#include "tensorvet/shape.h"

namespace tensorvet {

// One scale for each run of `size` elements along a tensor's last axis.
struct BlockScales {
  DataType type;  // Of the scales.
  uint32_t size;
  SharedBytes data{};  // Empty where the scales, like the tensor's values, come at run time.
};

// real = scale * (stored - offset), with one scale, one for each index along an axis, or one for
// each block. Arm NN stores a scale for every type, so it is kept for every type.
class Quantization {
 public:
  Quantization() = default;
  static Quantization PerTensor(float scale, int32_t offset = 0);
  static Quantization PerAxis(std::vector<float> scales, uint32_t axis, int32_t offset = 0);

  // `offsets` has one for each scale.
  static Quantization PerAxis(std::vector<float> scales, uint32_t axis,
                              std::vector<int32_t> offsets);
  static Quantization PerBlock(BlockScales blocks);
  // For a format whose types do not say whether a tensor is quantized. There the scale 1 with the
  // offset 0 is a scale like any other, once it is marked by this.
  Quantization Explicit() const {
    Quantization marked = *this;
    marked.is_explicit_ = true;
    return marked;
  }

  // Null unless the scales are per block. The members below then have their defaults.
  const BlockScales* blocks() const {
    return lists_ && lists_->blocks ? &*lists_->blocks : nullptr;
  }

  std::span<const float> scales() const {
    if (axis()) return lists_->scales;
    return {&scale_, 1};
  }
  // That of all indices, or else that of the first.
  int32_t offset() const { return offset_; }
  // One for each scale. Empty unless they differ.
  std::span<const int32_t> offsets() const {
    if (!lists_) return {};
    return lists_->offsets;
  }
  int32_t OffsetAt(size_t index) const { return offsets().empty() ? offset_ : offsets()[index]; }
  std::optional<uint32_t> axis() const {
    if (!lists_) return std::nullopt;
    return lists_->axis;
  }

  // Whether this says anything about a tensor of `type`. On a type that is not quantized, writers
  // spell "no scale" as 0 or as 1.
  bool MattersFor(DataType type) const { return is_stated() || IsQuantized(type); }
  bool is_stated() const {
    return is_explicit_ || lists_ || offset_ != 0 || (scale_ != 0 && scale_ != 1);
  }

  // "scale 0.5 offset 3" or "scales [0.5,0.25] axis 0 offset 0". Scales read back to the same bits.
  std::string ToString() const;

  // Scales are compared by bits.
  bool operator==(const Quantization& other) const;

 private:
  // What few tensors have. It never changes, so copies share it.
  struct Lists {
    std::vector<float> scales{};
    std::optional<uint32_t> axis{};
    std::optional<BlockScales> blocks{};
    std::vector<int32_t> offsets{};
  };

  std::shared_ptr<const Lists> lists_;
  float scale_ = 1;
  int32_t offset_ = 0;
  bool is_explicit_ = false;
};

// A tensor's metadata. Its quantization fits its shape: there is a scale for each index along the
// axis or, for weights in WeightsLayout::kOldDepthwise, for each along the first two.
class TensorInfo {
 public:
  TensorInfo(DataType type, Shape shape) : shape_(std::move(shape)), type_(type) {}

  // Fails if per-axis scales do not fit `shape`.
  [[nodiscard]] static Result<TensorInfo> Make(DataType type, Shape shape,
                                               Quantization quantization);

  DataType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  const Quantization& quantization() const { return quantization_; }
  bool constant() const { return constant_; }
  void set_constant(bool constant) { constant_ = constant; }

  // Whether a stored value means the same in both. Shape and constness do not count.
  bool IsTypeSpaceMatch(const TensorInfo& other) const;

  bool operator==(const TensorInfo&) const = default;

 private:
  friend class Graph;

  Shape shape_;
  Quantization quantization_;
  DataType type_;
  bool constant_ = false;
};

}  // namespace tensorvet
