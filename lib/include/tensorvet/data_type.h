// The element types of all formats.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tensorvet {

// These numbers are not stored anywhere; each codec has its own.
enum class DataType : uint8_t {
  kBool,
  kI4,
  kI8,
  kI16,
  kI32,
  kI48,
  kI64,
  kU8,
  kU16,
  kShape,
  kF16,
  kBf16,
  kF32,
  kFp8E4M3,
  kFp8E5M2,
  kFp6E2M3,
  kFp6E3M2,
  kFp4E2M1,
  kFp8Ue8M0,
  kMxInt8,
  kQAsymmU8,
  kQAsymmS8,
  kQSymmS8,
  kQSymmS16,
  kI2,
  kU4,
  kU32,
  kU64,
  kF64,
  kComplex64,
  kComplex128,
  kString,
  kResource,
  kVariant,
};

enum class TypeClass : uint8_t {
  kInteger,
  kFloat,
  kQuantized,
  kComplex,
  kUnsized,  // Its elements have no one size. Limits count each as a byte.
};

struct TypeFacts {
  DataType type;
  std::string_view name;
  uint8_t bits;
  TypeClass type_class;
  bool is_signed;
};

std::span<const TypeFacts> AllTypes();
const TypeFacts& FactsOf(DataType type);
std::optional<DataType> FindType(std::string_view name);

inline std::string_view NameOf(DataType type) { return FactsOf(type).name; }
inline bool IsFloat(DataType type) { return FactsOf(type).type_class == TypeClass::kFloat; }
inline bool IsQuantized(DataType type) { return FactsOf(type).type_class == TypeClass::kQuantized; }

inline bool HasFixedSize(DataType type) { return FactsOf(type).type_class != TypeClass::kUnsized; }

// The plain integer type that holds the values of a quantized one. Any other type gives itself.
DataType StorageOf(DataType type);
// Whether a division of this type goes by its tensors' scales. No format divides integers of 8 or
// 16 bits in another way.
bool DividesByScales(DataType type);

// The size of `count` densely packed elements, saturating at UINT64_MAX.
uint64_t PackedSize(DataType type, uint64_t count);

// The stored values of a type that is not a float. Those of u64 are cut off at INT64_MAX.
struct IntegerRange {
  int64_t min;
  int64_t max;
};
IntegerRange RangeOf(DataType type);

}  // namespace tensorvet
