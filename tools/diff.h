// Compares what two graphs mean, across generations and formats.
#pragma once

#include <string>
#include <vector>

#include "tensorvet/stated_graph.h"

namespace tensorvet {

// Every member is safe to print.
struct Difference {
  std::string place;
  std::string field;
  std::string first;
  std::string second;

  std::string ToString() const;
};

struct Comparison {
  std::vector<Difference> differences;
  std::vector<std::string> not_compared;
};

// Order, numbering and spelling do not count. The graphs need not be valid.
Comparison Diff(const StatedGraph& first, const StatedGraph& second);

}  // namespace tensorvet
