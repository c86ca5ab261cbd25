#include <algorithm>
#include <cmath>
#include <random>

#include "conformance/cases/graphs.h"
#include "tensorvet/element.h"

namespace tensorvet {
namespace {

uint64_t MaskOf(DataType type) {
  return UINT64_MAX >> (64 - std::min<int>(FactsOf(type).bits, 64));
}

// Brings any bits to a value that every generation can store.
uint64_t Storable(DataType type, uint64_t bits) {
  bits &= MaskOf(type);
  if (type == DataType::kBool) return bits & 1;
  // TOSA's INT4 has no -8, so that becomes -7.
  constexpr uint64_t kMinusEight = 0b1000;
  constexpr uint64_t kMinusSeven = 0b1001;
  if (type == DataType::kI4 && bits == kMinusEight) return kMinusSeven;
  if (type == DataType::kShape) {
    // TOSA 0.80 keeps 48 bits of a shape value, and extends their sign.
    constexpr int kLostBits = 64 - 48;
    return static_cast<uint64_t>(static_cast<int64_t>(bits << kLostBits) >> kLostBits);
  }
  return bits;
}

// The stored value for the whole number `number`, as near as `type` comes.
uint64_t StoredNumber(DataType type, uint64_t number) {
  if (IsIeeeFloat(type)) return EncodeFloat(type, static_cast<double>(number));
  return Storable(type, number);
}

// The engine gives 31 bits at a time, so three overlapping draws fill the word.
uint64_t RandomBits(std::minstd_rand& random) {
  constexpr int kDraws = 3;
  constexpr int kShift = 24;
  uint64_t bits = 0;
  for (int draw = 0; draw < kDraws; ++draw) bits = (bits << kShift) ^ random();
  return bits;
}

}  // namespace

std::vector<uint64_t> EdgeValues(DataType type) {
  const uint64_t sign = MaskOf(type) / 2 + 1;
  std::vector<uint64_t> values;
  if (IsIeeeFloat(type)) {
    const uint64_t one = EncodeFloat(type, 1);
    const uint64_t infinity = EncodeFloat(type, INFINITY);
    // 2 and 1 differ by one in the exponent field, and that alone is the smallest normal number.
    const uint64_t min_normal = EncodeFloat(type, 2) - one;
    const uint64_t quiet_nan = infinity + min_normal / 2;
    // Neighbouring bit patterns are neighbouring floats.
    values = {0,          1,        2,   3,       min_normal - 1,
              min_normal, one - 1,  one, one + 1, infinity - 1,
              infinity,   quiet_nan};
    for (const double value : {2.0, 3.0, 5.0, 0.1, 41.0}) {
      values.push_back(EncodeFloat(type, value));
    }
    const size_t positives = values.size();
    for (size_t i = 0; i < positives; ++i) values.push_back(values[i] | sign);
    return values;
  }
  // 2^24 + 1 is the first integer that binary32 lacks.
  for (const uint64_t magnitude :
       {uint64_t{0}, uint64_t{1}, uint64_t{2}, uint64_t{3}, uint64_t{7}, uint64_t{10},
        uint64_t{200}, uint64_t{0x1000001}, uint64_t{1} << 32, sign - 1, sign}) {
    for (const uint64_t bits : {Storable(type, magnitude), Storable(type, -magnitude)}) {
      if (std::ranges::count(values, bits) == 0) values.push_back(bits);
    }
  }
  return values;
}

Buffer PackValues(DataType type, std::span<const uint64_t> values) {
  const size_t bits = FactsOf(type).bits;
  Buffer packed((values.size() * bits + 7) / 8);
  for (size_t i = 0; i < values.size(); ++i) {
    if (bits % 8 == 0) {
      // The second half of the widest type gets the complement of the first.
      const uint64_t halves[] = {values[i], ~values[i]};
      std::memcpy(&packed[i * bits / 8], halves, bits / 8);
      continue;
    }
    for (size_t bit = 0; bit < bits; ++bit) {
      const size_t at = i * bits + bit;
      const uint64_t value_bit = (values[i] >> bit) & 1;
      packed[at / 8] |= static_cast<uint8_t>(value_bit << (at % 8));
    }
  }
  return packed;
}

Buffer SomeValues(DataType type, uint64_t count, uint32_t seed) {
  std::vector<uint64_t> values(count);
  if (seed == 0) {
    for (uint64_t i = 0; i < count; ++i) values[i] = StoredNumber(type, i + 1);
    return PackValues(type, values);
  }
  const std::vector<uint64_t> edges = EdgeValues(type);
  // Knuth's multiplicative hash. Close seeds would otherwise start with close numbers.
  constexpr uint32_t kSeedSpreader = 2654435761U;
  constexpr unsigned kOneEdgeIn = 4;
  // Unlike the distributions, this engine gives the same numbers with every standard library.
  std::minstd_rand random(seed * kSeedSpreader);
  for (uint64_t& value : values) {
    const uint64_t bits = RandomBits(random);
    if (random() % kOneEdgeIn == 0) {
      value = edges[bits % edges.size()];
    } else {
      value = Storable(type, bits);
    }
  }
  return PackValues(type, values);
}

}  // namespace tensorvet
