// Conversion is exact or refused, and repair is idempotent and keeps the old bytes.
#include <algorithm>

#include "fuzz/harness.h"
#include "tensorvet/dims_state.h"
#include "tools/convert.h"
#include "tools/diff/diff.h"
#include "tools/inspect.h"
#include "tools/repair.h"

namespace tensorvet::fuzz {
namespace {

void CheckRepair(const Model& model, const Reading& reading) {
  const Result<Repaired> first = Repair(model);
  if (!first) return RequirePrintable(first.error().message);
  Require(first->left.size() + first->changes.size() >= (reading.valid() ? 0U : 1U),
          "repair accounts for each fault");
  // A file that is mended in place keeps its size. Otherwise new tables go in front of it.
  if (model.encoding == Encoding::kBinary && first->file.view.size() != model.file.view.size()) {
    Require(AsText(first->file.view).find(AsText(model.file.view)) != std::string_view::npos,
            "repair keeps the old bytes");
  }
  const Repaired second =
      RequireOk(LoadModel(first->file).and_then(Repair), "a repaired file can be repaired");
  Require(second.changes.empty() && AsText(second.file.view) == AsText(first->file.view),
          "repair is idempotent");
}

void CheckConversion(const Model& model, const Reading& reading, const Generation* target,
                     Encoding encoding) {
  const Result<SharedBytes> converted = Convert(model, target, encoding);
  if (!converted) return RequirePrintable(converted.error().message);
  const Model again = RequireOk(LoadModel(*converted, target ? target : &reading.generation()),
                                "a converted file loads");
  std::string detail;
  const bool kept = std::ranges::any_of(again.readings, [&](const Reading& other) {
    const Comparison comparison = Diff(reading.stated(), other.stated());
    if (!comparison.differences.empty()) detail = comparison.differences[0].ToString();
    return other.valid() && comparison.differences.empty();
  });
  Require(kept, "a conversion keeps the meaning", detail);
}

void CheckDimsState(const Shape& shape) {
  if (shape.is_scalar()) return;
  if (const auto dims = acl::ToDimsState(shape))
    Require(acl::FromDimsState(*dims) == shape, "a dims state keeps the shape");
}

}  // namespace
}  // namespace tensorvet::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensorvet;
  using namespace tensorvet::fuzz;
  const Result<Model> model = LoadModel(Share({data, data + size}));
  if (!model || model->readings.size() != 1) return 0;
  const Reading& reading = model->readings[0];
  RequirePrintable(InspectAsTable(reading, {.dims_state = true}));
  RequirePrintable(InspectAsJson(reading, {.dims_state = true, .data = true}));
  Require(Diff(reading.stated(), reading.stated()).differences.empty(),
          "a file does not differ from itself");
  for (const Tensor& tensor : reading.stated().tensors)
    CheckDimsState(tensor.shape.value_or(Shape()));
  CheckRepair(*model, reading);
  if (!reading.valid()) return 0;
  CheckConversion(*model, reading, nullptr, Encoding::kJson);
  for (const Format format : kAllFormats) {
    const auto generations = GenerationsOf(format);
    CheckConversion(*model, reading, &generations.back(), Encoding::kBinary);
    CheckConversion(*model, reading, &generations[size / 4 % generations.size()],
                    Encoding::kBinary);
  }
  return 0;
}
