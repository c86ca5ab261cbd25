// Both decoders, behind the structure-aware mutator.
#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorvet::fuzz::RoundTrip({data, size});
  return 0;
}
