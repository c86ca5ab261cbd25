// Tells the user that a long job is alive.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

#include "conformance/runner/process/child.h"

namespace tensorvet::cli {

// One line that a terminal overwrites, or an occasional line in a log. It goes to standard error.
class ProgressLine {
 public:
  bool IsDue() const { return std::chrono::steady_clock::now() >= next_; }

  void Show(std::string line) {
    next_ = After(Pause());
    line += is_terminal_ ? std::string(kEraseLine) + '\r' : "\n";
    std::fputs(line.c_str(), stderr);
  }

  void Erase() const {
    if (is_terminal_) std::fputs(kEraseLine, stderr);
  }

 private:
  // The terminal's code to erase the rest of the line.
  static constexpr const char* kEraseLine = "\x1b[K";

  Seconds Pause() const {
    constexpr Seconds kOnTerminal(0.1);
    constexpr Seconds kInLog(10);
    return is_terminal_ ? kOnTerminal : kInLog;
  }

  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  Deadline next_ = After(Pause());
};

}  // namespace tensorvet::cli
