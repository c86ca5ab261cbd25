// The Arm NN decoder, on raw bytes.
#include "fuzz/harness.h"
#include "lib/wire/reader.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (!tensorvet::wire::Reader({data, size}).HasIdentifier("TOSA"))
    tensorvet::fuzz::RoundTrip({data, size});
  return 0;
}
