// Looks for the smallest model on which something still fails.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "tensorvet/read.h"

namespace tensorvet {

struct Trials {
  // The position of the first of `candidates` that fails as the original did, if any does. Each is
  // a whole file. The search goes on from that one.
  std::function<std::optional<size_t>(std::span<const Reading> candidates)> first_failing;
  std::function<bool()> should_stop;
  size_t at_once = 1;   // The most candidates in one call.
  bool strips = false;  // Weights, names and descriptions go too, as far as the failure allows.
};

// Drops blocks, cuts operators, and then shrinks sizes and attributes. Every candidate breaks
// exactly the required rules that `original` breaks, those on operators included.
Reading Reduce(const Reading& original, const Trials& trials);

}  // namespace tensorvet
