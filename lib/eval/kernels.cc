#include "lib/eval/kernels.h"

#include <algorithm>
#include <cstring>
#include <limits>

// Highway compiles this file once for each instruction set, less those that are never picked.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/eval/kernels.cc"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorvet::eval::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Bounds the stack buffers that hold the last, partial vector.
constexpr size_t kMaxLanes = 16;
using Floats = hn::CappedTag<float, kMaxLanes>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;

constexpr int32_t kFloat32Infinity = 0x7f800000;
constexpr int32_t kFloat32QuietNan = 0x7fc00000;

HWY_INLINE IntVector Int(int32_t value) { return hn::Set(Ints(), value); }
HWY_INLINE FloatVector Float(float value) { return hn::Set(Floats(), value); }
HWY_INLINE IntVector BitsOf(FloatVector value) { return hn::BitCast(Ints(), value); }
HWY_INLINE FloatVector FromBits(IntVector bits) { return hn::BitCast(Floats(), bits); }

template <typename T>
HWY_INLINE IntVector Widen(const T* from) {
  return hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<T, Ints>(), from));
}

// Saturates.
template <typename T>
HWY_INLINE void Narrow(IntVector values, T* to) {
  const hn::Rebind<T, Ints> narrow;
  hn::StoreU(hn::DemoteTo(narrow, values), narrow, to);
}

// A codec loads stored values as binary32, and stores them rounded to nearest, ties to even.
struct Float32 {
  using Stored = float;
  static HWY_INLINE FloatVector Load(const float* from) { return hn::LoadU(Floats(), from); }
  static HWY_INLINE void Store(FloatVector values, float* to) { hn::StoreU(values, Floats(), to); }
};

// Binary32 has over twice the precision of the 16-bit floats, so rounding twice changes nothing.
struct BFloat16 {
  using Stored = int16_t;
  static HWY_INLINE FloatVector Load(const int16_t* from) {
    return FromBits(hn::ShiftLeft<16>(Widen(from)));
  }
  static HWY_INLINE void Store(FloatVector values, int16_t* to) {
    const IntVector bits = BitsOf(values);
    // The upper half is kept. Adding just under half a step, and 1 more if that half is odd, makes
    // truncation round ties to even.
    const IntVector odd = hn::And(hn::ShiftRight<16>(bits), Int(1));
    const IntVector rounded = hn::Add(bits, hn::Add(odd, Int(0x7fff)));
    Narrow(hn::ShiftRight<16>(rounded), to);
  }
};

// Converts by hand: Highway's own conversion truncates where the processor has none.
struct Float16 {
  using Stored = int16_t;
  // How many more fraction bits binary32 has.
  static constexpr int kExtraBits = 13;
  // The difference of the two exponent biases, in binary32's exponent field.
  static constexpr int32_t kRebias = (127 - 15) << 23;
  static constexpr int32_t kMagnitudeMask = 0x7fff;
  static constexpr int32_t kSmallestNormal = 0x400;
  static constexpr int32_t kInfinity = 0x7c00;
  static constexpr int32_t kQuietNan = 0x7e00;

  static HWY_INLINE FloatVector Load(const int16_t* from) {
    const IntVector half = Widen(from);
    const IntVector magnitude = hn::And(half, Int(kMagnitudeMask));
    IntVector bits = hn::Add(hn::ShiftLeft<kExtraBits>(magnitude), Int(kRebias));
    // A second rebias takes the exponent of an infinity or a NaN to all ones.
    const auto is_not_finite = hn::Gt(magnitude, Int(kInfinity - 1));
    bits = hn::Add(bits, hn::IfThenElseZero(is_not_finite, Int(kRebias)));
    // A subnormal counts steps of 2^-24.
    const FloatVector subnormal = hn::Mul(hn::ConvertTo(Floats(), magnitude), Float(0x1p-24F));
    bits = hn::IfThenElse(hn::Lt(magnitude, Int(kSmallestNormal)), BitsOf(subnormal), bits);
    // Widening has copied the sign to the top bit.
    const IntVector sign = hn::And(half, Int(INT32_MIN));
    return FromBits(hn::Or(bits, sign));
  }

  static HWY_INLINE void Store(FloatVector values, int16_t* to) {
    const FloatVector magnitude = hn::Abs(values);
    const IntVector bits = BitsOf(magnitude);
    // Rounds as BFloat16 does, and changes the bias in the same addition.
    constexpr int32_t kUnderHalfAStep = (1 << (kExtraBits - 1)) - 1;
    const IntVector odd = hn::And(hn::ShiftRight<kExtraBits>(bits), Int(1));
    const IntVector rounded = hn::Add(hn::Add(bits, Int(kUnderHalfAStep - kRebias)), odd);
    IntVector half = hn::Min(hn::ShiftRight<kExtraBits>(rounded), Int(kInfinity));
    const auto is_nan = hn::Gt(bits, Int(kFloat32Infinity));
    half = hn::IfThenElse(is_nan, Int(kQuietNan), half);
    // Adding 0.5 rounds to a multiple of 2^-24, which is a subnormal's step.
    const IntVector subnormal =
        hn::Sub(BitsOf(hn::Add(magnitude, Float(0.5F))), BitsOf(Float(0.5F)));
    const auto is_subnormal = hn::Lt(bits, BitsOf(Float(0x1p-14F)));
    half = hn::IfThenElse(is_subnormal, subnormal, half);
    // The sign fills all the upper bits, so that Narrow() finds nothing to saturate.
    const IntVector sign = hn::And(hn::ShiftRight<31>(BitsOf(values)), Int(INT16_MIN));
    Narrow(hn::Or(half, sign), to);
  }
};

// Calls `step` on whole vectors; the last elements go through padded copies. `step` returns a mask
// of the lanes that have no defined value.
template <typename T, typename Tag, typename Step>
HWY_INLINE void ForEachVector(Tag tag, const Batch& batch, Step step) {
  const auto* a = static_cast<const T*>(batch.a);
  const auto* b = static_cast<const T*>(batch.b);
  auto* result = static_cast<T*>(batch.result);
  const size_t count = batch.count;
  const size_t lanes = hn::Lanes(tag);
  // Records the undefined lanes of the vector that starts at element `at`.
  const auto note = [&](auto mask, size_t at) HWY_ATTR {
    if (HWY_LIKELY(hn::AllFalse(tag, mask))) return;
    uint8_t bits[8];
    hn::StoreMaskBits(tag, mask, bits);
    for (size_t lane = 0; lane < lanes && at + lane < count; ++lane) {
      if ((bits[lane / 8] >> (lane % 8) & 1) != 0) {
        batch.undefined->push_back(batch.first_index + at + lane);
      }
    }
  };
  size_t at = 0;
  for (; at + lanes <= count; at += lanes) note(step(a + at, b + at, result + at), at);
  if (at == count) return;
  T last_a[kMaxLanes] = {};
  T last_b[kMaxLanes] = {};
  T last_result[kMaxLanes] = {};
  std::copy(a + at, a + count, last_a);
  std::copy(b + at, b + count, last_b);
  note(step(last_a, last_b, last_result), at);
  std::copy_n(last_result, count - at, result + at);
}

template <typename Codec, Arithmetic kArithmetic>
void FloatKernel(const Batch& batch) {
  using T = typename Codec::Stored;
  ForEachVector<T>(Floats(), batch, [](const T* a, const T* b, T* result) HWY_ATTR {
    FloatVector x = Float(1);
    if constexpr (kArithmetic != Arithmetic::kReciprocal) x = Codec::Load(a);
    const FloatVector y = Codec::Load(b);
    const FloatVector value = kArithmetic == Arithmetic::kMultiply ? hn::Mul(x, y) : hn::Div(x, y);
    // Processors differ in the sign and payload of a NaN.
    const auto is_number = hn::Eq(value, value);
    Codec::Store(hn::IfThenElse(is_number, value, FromBits(Int(kFloat32QuietNan))), result);
    // Every float result is defined.
    return hn::FirstN(Floats(), 0);
  });
}

template <typename Codec>
void FloatKernel(Arithmetic arithmetic, const Batch& batch) {
  if (arithmetic == Arithmetic::kDivide) return FloatKernel<Codec, Arithmetic::kDivide>(batch);
  if (arithmetic == Arithmetic::kMultiply) return FloatKernel<Codec, Arithmetic::kMultiply>(batch);
  FloatKernel<Codec, Arithmetic::kReciprocal>(batch);
}

template <typename T>
HWY_INLINE FloatVector Dequantize(const T* stored, Scale scale) {
  const IntVector steps = hn::Sub(Widen(stored), Int(scale.offset));
  return hn::Mul(hn::ConvertTo(Floats(), steps), Float(scale.scale));
}

// `kernel` is a copy, so that the compiler knows that no store changes it.
template <typename T, bool kZeroDivisorIsUndefined = false>
void QuantizedKernel(const Kernel kernel, const Batch& batch) {
  ForEachVector<T>(Floats(), batch, [&kernel](const T* a, const T* b, T* result) HWY_ATTR {
    const FloatVector quotient = hn::Div(Dequantize(a, kernel.a), Dequantize(b, kernel.b));
    const FloatVector steps = hn::Div(quotient, Float(kernel.result.scale));
    // Only a NaN differs from itself.
    auto undefined = hn::Not(hn::Eq(steps, steps));
    if constexpr (kZeroDivisorIsUndefined) {
      undefined =
          hn::Or(undefined, hn::RebindMask(Floats(), hn::Eq(Widen(b), Int(kernel.b.offset))));
    }
    // Past 2^24 the result saturates whatever the offset is.
    const FloatVector bounded =
        hn::Min(hn::Max(hn::IfThenZeroElse(undefined, steps), Float(-0x1p24F)), Float(0x1p24F));
    // Adding the float below 0.5, then truncating, rounds ties away from zero.
    const IntVector rounded =
        hn::ConvertTo(Ints(), hn::Add(bounded, hn::CopySignToAbs(Float(0x1.fffffep-2F), bounded)));
    const IntVector stored = hn::Add(rounded, Int(kernel.result.offset));
    const IntVector least = Int(std::numeric_limits<T>::min());
    const IntVector most = Int(std::numeric_limits<T>::max());
    Narrow(hn::Min(hn::Max(stored, least), most), result);
    return undefined;
  });
}

// Binary64 holds both operands exactly, and its quotient never rounds across an integer.
void Int32Kernel(const Batch& batch) {
  using Doubles = hn::CappedTag<double, kMaxLanes / 2>;
  using Halves = hn::Rebind<int32_t, Doubles>;
  ForEachVector<int32_t>(
      Doubles(), batch, [](const int32_t* a, const int32_t* b, int32_t* result) HWY_ATTR {
        const auto quotient = hn::Div(hn::PromoteTo(Doubles(), hn::LoadU(Halves(), a)),
                                      hn::PromoteTo(Doubles(), hn::LoadU(Halves(), b)));
        // Division by zero gives an infinity or a NaN, and INT32_MIN / -1 gives 2^31.
        const auto defined = hn::And(hn::Lt(quotient, hn::Set(Doubles(), 0x1p31)),
                                     hn::Ge(quotient, hn::Set(Doubles(), -0x1p31)));
        hn::StoreU(hn::DemoteTo(Halves(), hn::IfThenElseZero(defined, quotient)), Halves(), result);
        return hn::Not(defined);
      });
}

void Int64Kernel(const Batch& batch) {
  for (size_t i = 0; i < batch.count; ++i) {
    const int64_t a = static_cast<const int64_t*>(batch.a)[i];
    const int64_t b = static_cast<const int64_t*>(batch.b)[i];
    const bool undefined = b == 0 || (a == INT64_MIN && b == -1);
    if (undefined) batch.undefined->push_back(batch.first_index + i);
    static_cast<int64_t*>(batch.result)[i] = undefined ? 0 : a / b;
  }
}

}  // namespace

void Dispatch(const Kernel& kernel, const Batch& batch) {
  switch (kernel.type) {
    case DataType::kF32:
      return FloatKernel<Float32>(kernel.arithmetic, batch);
    case DataType::kF16:
      return FloatKernel<Float16>(kernel.arithmetic, batch);
    case DataType::kBf16:
      return FloatKernel<BFloat16>(kernel.arithmetic, batch);
    case DataType::kQAsymmU8:
      return QuantizedKernel<uint8_t>(kernel, batch);
    case DataType::kQAsymmS8:
      return QuantizedKernel<int8_t>(kernel, batch);
    case DataType::kQSymmS16:
      return QuantizedKernel<int16_t>(kernel, batch);
    // The runtimes of a format with storage types refuse a divisor of zero.
    case DataType::kU8:
      return QuantizedKernel<uint8_t, true>(kernel, batch);
    case DataType::kI8:
      return QuantizedKernel<int8_t, true>(kernel, batch);
    case DataType::kI16:
      return QuantizedKernel<int16_t, true>(kernel, batch);
    case DataType::kI32:
      return Int32Kernel(batch);
    default:
      return Int64Kernel(batch);
  }
}

}  // namespace tensorvet::eval::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorvet::eval {
namespace {

// Highway's own dispatch needs its shared library, whose release 1.0 calibrates a timer as it
// loads. That takes three times as long as the rest of a short command.
std::vector<InstructionSet> DetectInstructionSets() {
  std::vector<InstructionSet> all;
#if HWY_ARCH_X86
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    all.push_back({"AVX-512", HWY_CHOOSE_AVX3(Dispatch)});
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("fma")) {
    all.push_back({"AVX2", HWY_CHOOSE_AVX2(Dispatch)});
  }
  if (__builtin_cpu_supports("sse4.2")) all.push_back({"SSE4", HWY_CHOOSE_SSE4(Dispatch)});
#endif
  all.push_back({"baseline", &HWY_STATIC_DISPATCH(Dispatch)});
  // HWY_CHOOSE gives null for a set that was not compiled.
  std::erase_if(all, [](const InstructionSet& set) { return set.run == nullptr; });
  return all;
}

}  // namespace

const std::vector<InstructionSet>& InstructionSets() {
  static const std::vector<InstructionSet> sets = DetectInstructionSets();
  return sets;
}

}  // namespace tensorvet::eval
#endif
