// Finds a block's tensors by name, without an allocation for each.
#pragma once

#include <bit>
#include <functional>
#include <string_view>
#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet::tosa {

class NameTable {
 public:
  // Holds up to `capacity` of `tensors`, which must outlive it.
  NameTable(const std::vector<Tensor>& tensors, size_t capacity)
      : tensors_(tensors), slots_(std::bit_ceil(2 * capacity + 1)) {}

  // Returns false, and keeps the earlier tensor, if the name is taken.
  bool Add(TensorId id) {
    const std::string_view name = tensors_[id].name;
    const uint32_t hash = Hash(name);
    Slot& slot = slots_[Probe(name, hash)];
    if (slot.id != kNoId) return false;
    slot = {hash, id};
    return true;
  }

  // kNoId if no tensor has that name.
  TensorId Find(std::string_view name) const { return slots_[Probe(name, Hash(name))].id; }

 private:
  struct Slot {
    uint32_t hash = 0;
    TensorId id = kNoId;
  };

  static uint32_t Hash(std::string_view name) {
    return static_cast<uint32_t>(std::hash<std::string_view>()(name));
  }

  size_t Probe(std::string_view name, uint32_t hash) const {
    const size_t mask = slots_.size() - 1;
    size_t at = hash & mask;
    while (slots_[at].id != kNoId &&
           (slots_[at].hash != hash || tensors_[slots_[at].id].name != name)) {
      at = (at + 1) & mask;
    }
    return at;
  }

  const std::vector<Tensor>& tensors_;
  std::vector<Slot> slots_;
};

}  // namespace tensorvet::tosa
