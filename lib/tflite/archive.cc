#include "lib/tflite/archive.h"

#include <algorithm>

namespace tensorvet::tflite {
namespace {

// The record that ends an archive, and where its fields lie.
constexpr std::string_view kEndMark = "PK\5\6";
constexpr size_t kDirectorySizeAt = 12;
constexpr size_t kDirectoryOffsetAt = 16;
constexpr size_t kCommentSizeAt = 20;
constexpr size_t kEndSize = 22;

// The same for an entry of the directory. Three parts follow it, whose lengths it has side by side.
constexpr std::string_view kEntryMark = "PK\1\2";
constexpr size_t kLengthsAt = 28;
constexpr size_t kMemberOffsetAt = 42;
constexpr size_t kEntrySize = 46;

template <typename T>
T At(Bytes bytes, size_t position) {
  return LoadAt<T>(bytes.subspan(position), 0);
}

struct Directory {
  std::vector<size_t> offset_fields;  // Where each stored offset lies.
  uint32_t least_offset;              // It stands for `start`.
  size_t start;                       // Of the archive.
};

std::optional<Directory> ReadDirectory(Bytes bytes) {
  if (bytes.size() < kEndSize) return std::nullopt;
  const size_t end = AsText(bytes).rfind(kEndMark, bytes.size() - kEndSize);
  if (end == std::string_view::npos) return std::nullopt;
  const auto size = At<uint32_t>(bytes, end + kDirectorySizeAt);
  if (size > end || end + kEndSize + At<uint16_t>(bytes, end + kCommentSizeAt) != bytes.size())
    return std::nullopt;

  const auto directory_offset = At<uint32_t>(bytes, end + kDirectoryOffsetAt);
  Directory directory{{end + kDirectoryOffsetAt}, directory_offset, 0};
  for (size_t entry = end - size; entry < end;) {
    if (entry + kEntrySize > end || !AsText(bytes).substr(entry).starts_with(kEntryMark))
      return std::nullopt;
    directory.offset_fields.push_back(entry + kMemberOffsetAt);
    directory.least_offset =
        std::min(directory.least_offset, At<uint32_t>(bytes, entry + kMemberOffsetAt));
    const auto lengths = At<std::array<uint16_t, 3>>(bytes, entry + kLengthsAt);
    entry += kEntrySize + lengths[0] + lengths[1] + lengths[2];
  }
  const size_t members_size = directory_offset - directory.least_offset;
  if (members_size > end - size) return std::nullopt;
  directory.start = end - size - members_size;
  return directory;
}

}  // namespace

std::optional<Bytes> FindArchive(Bytes trailer) {
  return ReadDirectory(trailer).transform(
      [&](const Directory& directory) { return trailer.subspan(directory.start); });
}

Buffer ArchiveAt(Bytes archive, uint32_t position) {
  Buffer moved = Copy(archive);
  const std::optional<Directory> directory = ReadDirectory(archive);
  if (!directory) return moved;
  for (const size_t field : directory->offset_fields) {
    const uint32_t offset = At<uint32_t>(archive, field) - directory->least_offset + position;
    std::memcpy(&moved[field], &offset, sizeof(offset));
  }
  return moved;
}

}  // namespace tensorvet::tflite
