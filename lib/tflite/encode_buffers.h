// A model's list of buffers, and whatever follows its FlatBuffer.
#pragma once

#include <map>
#include <vector>

#include "tensorvet/stated_graph.h"
#include "tensorvet/wire/writer.h"

namespace tensorvet::tflite {

class BufferList {
 public:
  // With `outside`, the data of constants goes after the FlatBuffer.
  BufferList(wire::Writer& writer, bool outside);

  // Each gives the buffer's position. Constants that view the same bytes share one.
  uint32_t AddConstant(Bytes data);
  uint32_t AddInside(Bytes data);

  bool has_outside_data() const { return !outside_.empty(); }
  wire::Ref Finish() { return out_.List(tables_); }

  // The sealed `buffer`, followed by any data and by `archive`, which may be empty.
  SharedBytes WholeFile(const SharedBytes& buffer, Bytes archive) const;

 private:
  uint32_t Add(wire::Ref table);

  wire::Writer& out_;
  bool puts_outside_;
  std::vector<wire::Ref> tables_;
  std::map<std::pair<const uint8_t*, size_t>, uint32_t> constants_;
  std::vector<std::pair<uint32_t, Bytes>> outside_;  // Each with the position of its buffer.
};

}  // namespace tensorvet::tflite
