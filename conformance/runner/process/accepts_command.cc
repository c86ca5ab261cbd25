// Judges any tool by its exit status.
#include <sys/utsname.h>

#include <cstdlib>

#include "conformance/runner/causes.h"
#include "conformance/runner/implementation.h"
#include "conformance/runner/process/endings.h"
#include "conformance/runner/process/janitor.h"
#include "conformance/runner/process/shell.h"
#include "tools/files.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// The shell's statuses for a command that it cannot run, and the base of those for a signal.
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;
constexpr int kSignalBase = 128;
// From here on the signals are real-time ones, so a status is more likely the program's own.
constexpr int kFirstRealTimeSignal = 32;

// The signal that `status` stands for, or 0. A shell adds its number to 128. A launcher in Python
// exits with its negative, which wraps at 256; that is taken so only of a status that the
// command's claims rule out as an error.
int SignalBehind(int status, bool is_ruled_out) {
  const int added = status - kSignalBase;
  if (added > 0 && added < kFirstRealTimeSignal) return added;
  const int negated = 256 - status;
  if (is_ruled_out && negated > 1 && negated < kFirstRealTimeSignal) return negated;
  return 0;
}

// The folder's name differs from run to run, and must not split one cause into many.
std::string WithoutPath(std::string log, const std::string& path) {
  for (size_t at = log.find(path); at != std::string::npos; at = log.find(path, at)) {
    log.replace(at, path.size(), "FILE");
  }
  return log;
}

class AcceptsCommand : public Implementation {
 public:
  AcceptsCommand(std::string command, kit::Description description, Seconds timeout)
      : command_(std::move(command)), description_(std::move(description)), timeout_(timeout) {
    std::error_code error;
    std::string pattern = std::filesystem::temp_directory_path(error) / "tensorvet-XXXXXX";
    if (error || mkdtemp(pattern.data()) == nullptr) return;
    folder_ = pattern;
    janitor::WatchFolder(folder_);
  }

  ~AcceptsCommand() override {
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  }

  Result<Claims> Describe() override {
    kit::Description description = description_;
    if (description.name.empty()) description.name = command_;
    if (description.command.empty()) description.command = command_;
    description.operations = {"read"};
    utsname system{};
    if (uname(&system) == 0) description.tags.emplace_back(system.machine);
    for (kit::Claim& claim : description.claims) {
      claim.shows = "nothing";
      if (!claim.operators) claim.operators = {"*"};
    }
    return Claims::From(description);
  }

  Response Call(Operation /*read*/, const kit::Request& request) override {
    if (folder_.empty()) return {Response::kAborted, "cannot make a temporary folder"};
    const Path file = folder_ / ("case." + request.format);
    std::error_code absent;
    std::filesystem::remove(file, absent);
    const Status written = WriteFile(file, request.file);
    if (!written) return {Response::kAborted, written.error().message};
    const auto started =
        Child::Start({"/bin/sh", "-c", CommandFor(command_, file.string())}, file.c_str());
    if (!started) return {Response::kAborted, started.error().message};
    Child& child = **started;
    const Child::Io io = child.Finish(After(timeout_));
    return Judge(child, io, file);
  }

 private:
  Response Judge(const Child& child, Child::Io io, const Path& file) const {
    if (io != Child::Io::kEnded || child.signal() != 0 || SanitizerReport(child.log())) {
      return Unanswered(child, io, timeout_);
    }
    const int status = child.exit_status();
    if (status == 0) return {Response::kOk};
    const std::vector<int>& errors = description_.error_statuses;
    const bool is_listed = std::ranges::count(errors, status) > 0;
    if (!is_listed && (status == kNotExecutable || status == kNotFound)) {
      return {Response::kAborted, "the command did not start: " + Printable(ErrorIn(child.log()))};
    }
    const bool is_ruled_out = !errors.empty() && !is_listed;
    if (is_ruled_out || (errors.empty() && status >= kSignalBase)) {
      const int signal = SignalBehind(status, is_ruled_out);
      return Crash(signal, status, WithoutPath(child.log(), file));
    }
    std::string message = ErrorIn(WithoutPath(child.log(), file));
    if (message.empty()) message = cause::ExitStatus(status);
    return {.status = Response::kRefused,
            .message = message,
            .exit_status = status,
            .printed = child.log()};
  }

  std::string command_;
  kit::Description description_;
  Seconds timeout_;
  Path folder_;  // Empty if it could not be made.
};

}  // namespace

std::unique_ptr<Implementation> MakeAcceptsCommand(std::string command,
                                                   kit::Description description, Seconds timeout) {
  return std::make_unique<AcceptsCommand>(std::move(command), std::move(description), timeout);
}

}  // namespace tensorvet
