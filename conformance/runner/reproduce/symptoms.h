// Gives a user's model to a program, and says how that fails.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/runner/implementation.h"
#include "tools/model.h"

namespace tensorvet {

struct Symptom {
  // Equal for two runs that fail in the same way. It holds no names and no sizes.
  std::string way;
  std::string shown;    // One line, safe to print.
  std::string printed;  // All that the program said, as it came.
};

// Runs the program once. Gives nothing if all went well, and fails if the run could not be made.
// One serves one thread at a time.
using Observer = std::function<Result<std::vector<Symptom>>(const Reading& model)>;

// `command` is for the shell, with {} for the file, which it gets in `encoding`.
Observer ObserveCommand(const std::string& command, Encoding encoding,
                        std::chrono::duration<double> timeout);

// The adapter reads, prepares and round-trips the model, as far as it claims to and until it fails.
[[nodiscard]] Result<Observer> ObserveAdapter(const std::vector<std::string>& command,
                                              std::chrono::duration<double> timeout,
                                              std::string_view name);

}  // namespace tensorvet
