// What is under test, behind an interface small enough to fake.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "conformance/runner/claims.h"
#include "tensorvet/protocol.h"

namespace tensorvet {

struct Response {
  enum Status : uint8_t {
    kOk,
    kRefused,
    kUnsupported,
    kCrashed,
    kHung,
    kGarbled,
    kAdapterFailed,  // By a bug of its own, which says nothing about the library.
    kAborted,        // The run cannot go on: it was interrupted, or the program no longer starts.
  };
  Status status;
  std::string message{};  // One line, as it came.
  std::string log{};      // What the program printed before it crashed or hung.
  kit::Reply reply{};
  // Of a command that refused: its exit status, and all that it printed.
  int exit_status = 0;
  std::string printed{};
};

// One object serves one thread at a time.
class Implementation {
 public:
  virtual ~Implementation() = default;
  [[nodiscard]] virtual Result<Claims> Describe() = 0;
  virtual Response Call(Operation operation, const kit::Request& request) = 0;
  // Makes the next call start from a clean state.
  virtual void Reset() {}
};

using ImplementationFactory = std::function<std::unique_ptr<Implementation>()>;

// A long-lived adapter. It is started when needed, and again after a crash or a hang. Errors
// call it `name`, or else by the first word of its command.
std::unique_ptr<Implementation> MakeAdapterProcess(std::vector<std::string> command,
                                                   std::chrono::duration<double> timeout,
                                                   std::string_view name = {});

// A shell command, run once for each file, and judged by its exit status. `{}` stands for the file,
// which is also its standard input. `description` says what it claims.
std::unique_ptr<Implementation> MakeAcceptsCommand(std::string command,
                                                   kit::Description description,
                                                   std::chrono::duration<double> timeout);

}  // namespace tensorvet
