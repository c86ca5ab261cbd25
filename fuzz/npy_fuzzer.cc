// The .npy reader: an array that it reads is whole, and is the same when written and read again.
#include "fuzz/harness.h"
#include "tools/npy.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensorvet;
  using namespace tensorvet::fuzz;
  const Result<NpyArray> array = ParseNpy(Share({data, data + size}));
  if (!array) {
    RequirePrintable(array.error().message);
    return 0;
  }
  Require(array->data.view.size() == array->shape.KnownElements() * array->width,
          "the data fills the shape");
  const std::string written = NpyHeader(*array) + std::string(AsText(array->data.view));
  const NpyArray again =
      RequireOk(ParseNpy(Share(Copy(AsBytes(written)))), "a written array can be read");
  Require(again.TypeName() == array->TypeName() && again.shape == array->shape &&
              AsText(again.data.view) == AsText(array->data.view),
          "a written array is the same");
  return 0;
}
