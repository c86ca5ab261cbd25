// Puts the structure-aware mutator behind libFuzzer's hooks. Their names are libFuzzer's own.
// NOLINTBEGIN(readability-identifier-naming)
#include <algorithm>

#include "fuzz/mutator.h"

namespace {

// 0 if it does not fit.
size_t Place(const tensorvet::Buffer& bytes, uint8_t* out, size_t max_size) {
  if (bytes.size() > max_size) return 0;
  std::ranges::copy(bytes, out);
  return bytes.size();
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  // Byte edits are far cheaper, and reach what no graph can say: opaque layers and broken offsets.
  // They keep the size, since moving bytes breaks every offset.
  if (size > 0 && seed % 3 != 0) {
    LLVMFuzzerMutate(data, size, size);
    return size;
  }
  const size_t placed = Place(tensorvet::fuzz::Mutate({data, size}, seed), data, max_size);
  return placed > 0 ? placed : LLVMFuzzerMutate(data, size, max_size);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size,
                                            const uint8_t* second, size_t second_size, uint8_t* out,
                                            size_t max_size, unsigned seed) {
  // libFuzzer would give crossover half of all turns.
  if (seed % 8 != 0) return 0;
  return Place(tensorvet::fuzz::CrossOver({first, first_size}, {second, second_size}, seed), out,
               max_size);
}
// NOLINTEND(readability-identifier-naming)
