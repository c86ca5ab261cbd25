#include "tensorvet/data_type.h"

#include <array>

namespace tensorvet {
namespace {

using enum DataType;
using enum TypeClass;

// In the order of DataType.
constexpr auto kTypes = std::to_array<TypeFacts>({
    {kBool, "bool", 8, kInteger, false},
    {kI4, "i4", 4, kInteger, true},
    {kI8, "i8", 8, kInteger, true},
    {kI16, "i16", 16, kInteger, true},
    {kI32, "i32", 32, kInteger, true},
    {kI48, "i48", 48, kInteger, true},
    {kI64, "i64", 64, kInteger, true},
    {kU8, "u8", 8, kInteger, false},
    {kU16, "u16", 16, kInteger, false},
    {kShape, "shape", 64, kInteger, true},
    {kF16, "f16", 16, kFloat, true},
    {kBf16, "bf16", 16, kFloat, true},
    {kF32, "f32", 32, kFloat, true},
    {kFp8E4M3, "fp8_e4m3", 8, kFloat, true},
    {kFp8E5M2, "fp8_e5m2", 8, kFloat, true},
    {kFp6E2M3, "fp6_e2m3", 6, kFloat, true},
    {kFp6E3M2, "fp6_e3m2", 6, kFloat, true},
    {kFp4E2M1, "fp4_e2m1", 4, kFloat, true},
    {kFp8Ue8M0, "fp8_ue8m0", 8, kFloat, false},
    {kMxInt8, "mx_i8", 8, kInteger, true},
    {kQAsymmU8, "qasymm_u8", 8, kQuantized, false},
    {kQAsymmS8, "qasymm_s8", 8, kQuantized, true},
    {kQSymmS8, "qsymm_s8", 8, kQuantized, true},
    {kQSymmS16, "qsymm_s16", 16, kQuantized, true},
    {kI2, "i2", 2, kInteger, true},
    {kU4, "u4", 4, kInteger, false},
    {kU32, "u32", 32, kInteger, false},
    {kU64, "u64", 64, kInteger, false},
    {kF64, "f64", 64, kFloat, true},
    {kComplex64, "complex64", 64, kComplex, false},
    {kComplex128, "complex128", 128, kComplex, false},
    {kString, "string", 8, kUnsized, false},
    {kResource, "resource", 8, kUnsized, false},
    {kVariant, "variant", 8, kUnsized, false},
});

}  // namespace

std::span<const TypeFacts> AllTypes() { return kTypes; }

const TypeFacts& FactsOf(DataType type) { return kTypes[static_cast<size_t>(type)]; }

std::optional<DataType> FindType(std::string_view name) {
  for (const TypeFacts& facts : kTypes) {
    if (facts.name == name) return facts.type;
  }
  return std::nullopt;
}

DataType StorageOf(DataType type) {
  if (type == kQAsymmU8) return kU8;
  if (type == kQAsymmS8 || type == kQSymmS8) return kI8;
  if (type == kQSymmS16) return kI16;
  return type;
}

bool DividesByScales(DataType type) {
  const DataType storage = StorageOf(type);
  return storage == kU8 || storage == kI8 || storage == kI16;
}

uint64_t PackedSize(DataType type, uint64_t count) {
  const uint64_t bits = FactsOf(type).bits;
  // Eight elements take `bits` whole bytes. Counting in eights avoids count * bits, which may
  // overflow when the size does not.
  const uint64_t bytes_of_rest = (count % 8 * bits + 7) / 8;
  uint64_t size = 0;
  if (__builtin_mul_overflow(count / 8, bits, &size) ||
      __builtin_add_overflow(size, bytes_of_rest, &size)) {
    return UINT64_MAX;
  }
  return size;
}

IntegerRange RangeOf(DataType type) {
  if (type == kBool) return {0, 1};
  const TypeFacts& facts = FactsOf(type);
  if (!facts.is_signed && facts.bits >= 64) return {0, INT64_MAX};
  const int64_t signed_max = INT64_MAX >> (64 - facts.bits);
  if (facts.is_signed) return {-signed_max - 1, signed_max};
  return {0, 2 * signed_max + 1};
}

}  // namespace tensorvet
