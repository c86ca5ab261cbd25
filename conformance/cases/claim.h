// What a case asks an implementation to do, and what the implementation says that it can do.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tensorvet/generation.h"

namespace tensorvet {

enum class Operation : uint8_t { kRead, kPrepare, kWrite, kRoundTrip, kEvaluate };

// In the order of Operation. They are part of the protocol and of case names, so they never change.
inline constexpr auto kOperationNames =
    std::to_array<std::string_view>({"read", "prepare", "write", "roundtrip", "evaluate"});

inline std::string_view NameOf(Operation operation) {
  return kOperationNames[static_cast<size_t>(operation)];
}

using NameSet = std::set<std::string, std::less<>>;

// How much of a graph an implementation reports when it reads a file.
enum class Shows : uint8_t { kGraph, kInterface, kNothing };
inline constexpr auto kShowsNames =
    std::to_array<std::string_view>({"graph", "interface", "nothing"});

// The part of one format that an implementation supports.
struct FormatClaim {
  const Generation* newest;                    // The one that it writes.
  std::vector<const Generation*> generations;  // Those that it reads, oldest first.

  // It is not given other types or operators. If it does not list its operators it is given them
  // all, but need neither take nor check them.
  std::vector<DataType> types{};       // Empty for all.
  std::optional<NameSet> operators{};  // Or "*" for all.
  // It is given other ranks and features too, and may refuse them. Without a list it claims all.
  std::optional<std::set<size_t>> ranks{};
  std::optional<NameSet> features{};

  Shows shows = Shows::kGraph;
  NameSet hidden_fields{};  // It does not report these.
  bool validates = true;    // If not, it may take a faulty file.
  bool optimizes = false;   // It may save other operators than it has loaded.

  bool Reads(const Generation& generation) const {
    return std::ranges::count(generations, &generation) > 0;
  }
};

}  // namespace tensorvet
