// The Python libraries that we have adapters for, by name.
#pragma once

#include <string>
#include <vector>

#include "tools/files.h"

namespace tensorvet {

struct Library {
  std::vector<std::string> command;  // Starts its adapter.
  Path known_failures;
  std::vector<std::string> tolerances;
};

// Looks in adapters/libraries.json, which is installed beside this program. The adapter runs on the
// Python in this program's folder, as in a virtual environment, or else on the PATH's python3.
[[nodiscard]] Result<Library> FindLibrary(std::string_view name);

}  // namespace tensorvet
