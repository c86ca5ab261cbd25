#include "lib/tflite/encode_buffers.h"

#include "lib/tflite/archive.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

using StoredBuffer = fb::tflite::Buffer;

constexpr size_t kDataAlignment = 16;
// It keeps the field's place until the size of the FlatBuffer is known.
constexpr uint64_t kUnsetOffset = 1;

void Align(Buffer& file) {
  file.resize(file.size() + flatbuffers::PaddingBytes(file.size(), kDataAlignment));
}

}  // namespace

BufferList::BufferList(wire::Writer& writer, bool outside) : out_(writer), puts_outside_(outside) {
  // For all tensors that have no data.
  Add(out_.EmptyTable());
}

uint32_t BufferList::Add(wire::Ref table) {
  tables_.push_back(table);
  return static_cast<uint32_t>(tables_.size() - 1);
}

uint32_t BufferList::AddInside(Bytes data) {
  return Add(out_.Table({{StoredBuffer::VT_DATA, out_.Data(data, 1, kDataAlignment)}}));
}

uint32_t BufferList::AddConstant(Bytes data) {
  const auto [entry, is_new] = constants_.try_emplace({data.data(), data.size()});
  if (!is_new) return entry->second;
  if (!puts_outside_) return entry->second = AddInside(data);
  entry->second = Add(out_.Table(
      {{StoredBuffer::VT_OFFSET, kUnsetOffset}, {StoredBuffer::VT_SIZE, uint64_t{data.size()}}}));
  outside_.emplace_back(entry->second, data);
  return entry->second;
}

SharedBytes BufferList::WholeFile(const SharedBytes& buffer, Bytes archive) const {
  if (outside_.empty() && archive.empty()) return buffer;
  Buffer file = Copy(buffer.view);
  wire::Reader reader(buffer.view);
  const wire::Offsets tables = reader.Root().Children(fb::tflite::Model::VT_BUFFERS);
  for (const auto& [index, data] : outside_) {
    Align(file);
    const uint64_t offset = file.size();
    const Bytes field =
        *tables.TableAt(index).Inline(StoredBuffer::VT_OFFSET, sizeof(offset), sizeof(offset));
    std::memcpy(&file[reader.PositionOf(field.data())], &offset, sizeof(offset));
    file.insert(file.end(), data.begin(), data.end());
  }
  // As the converter does, since vector kernels read a little past the end of their data.
  if (!outside_.empty()) file.resize(file.size() + kDataAlignment);
  const Buffer moved = ArchiveAt(archive, static_cast<uint32_t>(file.size()));
  file.insert(file.end(), moved.begin(), moved.end());
  return Share(std::move(file));
}

}  // namespace tensorvet::tflite
