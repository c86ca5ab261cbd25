#include "lib/wire/writer.h"

namespace tensorvet::wire {
namespace {

// The widest alignment that either format asks for.
constexpr size_t kAlignment = 8;

}  // namespace

Writer::Writer(Bytes old, size_t expected_new_bytes)
    : flatbuffers::FlatBufferBuilder(old.size() + expected_new_bytes), old_(old) {
  if (old.empty()) return;
  PreAlign(old.size(), kAlignment);
  PushBytes(old.data(), old.size());
  old_start_ = GetSize();
}

Ref Writer::Data(Bytes data, size_t element_size, size_t alignment) {
  const size_t count = data.size() / element_size;
  const uintptr_t position =
      reinterpret_cast<uintptr_t>(data.data()) - reinterpret_cast<uintptr_t>(old_.data());
  if (position > 4 && position < old_.size() && position % 4 == 0 &&
      data.size() <= old_.size() - position && LoadAt<uint32_t>(old_, position / 4 - 1) == count) {
    return Old(static_cast<uint32_t>(position - 4));
  }
  PreAlign(data.size(), std::max<size_t>(alignment, 4));
  if (!data.empty()) PushBytes(data.data(), data.size());
  return {PushElement(static_cast<uint32_t>(count))};
}

SharedBytes Writer::Seal(Ref root, const char* identifier) {
  Finish(root, identifier);
  auto owner = std::make_shared<const flatbuffers::DetachedBuffer>(Release());
  return {{owner->data(), owner->size()}, owner};
}

}  // namespace tensorvet::wire
