// TFLite files that no writer gives.
#include <flatbuffers/flatbuffers.h>

#include "lib/testing.h"
#include "tensorvet/limits.h"
#include "tensorvet/read.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

// A model whose list in `field` has one empty table `count` times.
SharedBytes ModelWithList(flatbuffers::voffset_t field, size_t count) {
  flatbuffers::FlatBufferBuilder builder;
  const flatbuffers::Offset<void> empty(builder.EndTable(builder.StartTable()));
  const auto list = builder.CreateVector(std::vector(count, empty));
  const flatbuffers::uoffset_t model = builder.StartTable();
  builder.AddOffset(field, list);
  builder.AddElement<uint32_t>(fb::tflite::Model::VT_VERSION, 3, 0);
  builder.Finish(flatbuffers::Offset<void>(builder.EndTable(model)), "TFL3");
  return Share(Copy(Bytes(builder.GetBufferPointer(), builder.GetSize())));
}

TEST(TfliteLimits, AListThatIsTooLongIsRefusedByName) {
  for (const auto& [field, name] : {std::pair{fb::tflite::Model::VT_BUFFERS, "buffers"},
                                    {fb::tflite::Model::VT_SUBGRAPHS, "subgraphs"},
                                    {fb::tflite::Model::VT_OPERATOR_CODES, "operator codes"}}) {
    EXPECT_THAT(Read(ModelWithList(field, kMaxGraphItems + 1)),
                FailsWith(ErrorKind::kUnsupported, name));
  }
}

}  // namespace
}  // namespace tensorvet::tflite
