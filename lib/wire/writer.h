// A FlatBuffers builder that can point into an older buffer.
//
// Offsets point forward, and a builder works from the end of its buffer to the start. So if the
// old buffer goes in first, new tables can refer to parts of it that nothing here understands.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstdint>

#include "tensorvet/bytes.h"

namespace tensorvet::wire {

using Ref = flatbuffers::Offset<void>;

struct OffsetField {
  flatbuffers::voffset_t field;
  Ref target;
};

class Writer : public flatbuffers::FlatBufferBuilder {
 public:
  // `old` may be empty. Its bytes keep their alignment.
  Writer(Bytes old, size_t expected_new_bytes);

  // The object at `position` in the old buffer. Position 0 gives null.
  Ref Old(uint32_t position) const { return {position == 0 ? 0 : old_start_ - position}; }

  // A vector of `data.size() / element_size` elements. One that the old buffer already holds is
  // not written again.
  Ref Data(Bytes data, size_t element_size, size_t alignment);

  Ref Text(std::string_view text) {
    return CreateString(text.empty() ? "" : text.data(), text.size()).Union();
  }

  // Adds a scalar or a struct as its bytes. The builder's own calls would drop a value that equals
  // the default, and -0.0 with it.
  void AddInline(flatbuffers::voffset_t field, Bytes bytes, size_t alignment) {
    Align(alignment);
    PushBytes(bytes.data(), bytes.size());
    TrackField(field, GetSize());
  }

  // A table whose fields are all offsets. Null ones are left out.
  Ref OffsetTable(std::span<const OffsetField> fields) {
    const auto table = StartTable();
    for (const OffsetField& field : fields) AddOffset(field.field, field.target);
    return {EndTable(table)};
  }
  Ref OffsetTable(std::initializer_list<OffsetField> fields) {
    return OffsetTable(std::span(fields.begin(), fields.size()));
  }

  // `identifier` may be null.
  SharedBytes Seal(Ref root, const char* identifier);

 private:
  Bytes old_;
  uint32_t old_start_ = 0;
};

}  // namespace tensorvet::wire
