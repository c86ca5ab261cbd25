// Mends the faults that have exactly one right fix.
#pragma once

#include <string>
#include <vector>

#include "tools/model.h"

namespace tensorvet {

struct Repaired {
  // In the model's own encoding. A binary file ends with all of the old file's bytes: the mended
  // tables are built in front of them. With no changes, it is the old file.
  SharedBytes file;
  std::vector<std::string> changes;
  std::vector<Violation> left;  // The required violations that remain.
};

[[nodiscard]] Result<Repaired> Repair(const Model& model);

}  // namespace tensorvet
