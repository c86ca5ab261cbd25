#include "tools/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "tensorvet/limits.h"
#include "tools/file_handle.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

std::unexpected<Error> SystemError(std::string_view action, const Path& path, int number = errno) {
  return Fail(ErrorKind::kIo, "cannot {} {}: {}", action, Quoted(path.string()),
              std::generic_category().message(number));
}

Result<SharedBytes> ReadStream(int descriptor, const Path& path) {
  // A device such as /dev/zero never ends.
  constexpr auto kMaxStreamBytes = kMaxBufferBytes / 8;
  Buffer bytes;
  uint8_t chunk[1 << 16];
  while (const ssize_t count = read(descriptor, chunk, sizeof(chunk))) {
    if (count < 0) return SystemError("read", path);
    if (bytes.size() + count > kMaxStreamBytes) {
      return Fail(ErrorKind::kUnsupported,
                  "{} is not a regular file, and is past the limit of {} bytes for a stream",
                  Quoted(path.string()), kMaxStreamBytes);
    }
    bytes.insert(bytes.end(), chunk, chunk + count);
  }
  return Share(std::move(bytes));
}

bool WriteAll(int descriptor, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

// Holds back the signals that ask a program to end, so that none leaves a temporary file behind.
class SignalsDeferred {
 public:
  SignalsDeferred() {
    sigset_t deferred;
    sigemptyset(&deferred);
    for (const int number :
         {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU}) {
      sigaddset(&deferred, number);
    }
    pthread_sigmask(SIG_BLOCK, &deferred, &before_);
  }
  SignalsDeferred(const SignalsDeferred&) = delete;
  SignalsDeferred& operator=(const SignalsDeferred&) = delete;
  ~SignalsDeferred() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// Where a path leads.
struct Destination {
  Path path;
  // Set if it names one of this process's open files, as /dev/stdout does.
  std::optional<int> open_file{};
};

// Follows one link at a time, since the last link of /dev/stdout leads on to a file that the shell
// may have opened for appending.
Result<Destination> DestinationOf(const Path& given) {
  if (given == kStandardStream) return Destination{"/dev/stdout", STDOUT_FILENO};
  namespace fs = std::filesystem;
  constexpr int kMaxLinks = 40;  // Linux's own limit.
  std::error_code error;
  const Path own_files = fs::canonical("/proc/self/fd", error);
  Path path = fs::absolute(given, error);
  for (int links = 0; links < kMaxLinks; ++links) {
    const Path folder = fs::canonical(path.parent_path(), error);
    if (error) return SystemError("write", given, error.value());
    path = folder / path.filename();
    if (!fs::is_symlink(path, error)) return Destination{path};
    if (folder == own_files) return Destination{path, std::stoi(path.filename())};
    path = folder / fs::read_symlink(path, error);
  }
  return SystemError("write", given, ELOOP);
}

// Writes a temporary file beside `target` and renames it, so that no reader sees half a file.
// `old` describes the file at `target`, and is null if there is none. Returns 0 or an errno.
int Replace(const Path& target, const struct stat* old, Bytes bytes, Bytes rest) {
  static std::atomic<int> serial;
  const Path temporary =
      target.parent_path() / fmt::format(".tensorvet-{}-{}.tmp", getpid(), serial++);
  const SignalsDeferred deferred;
  const FileHandle file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) return errno;
  bool done = WriteAll(file.get(), bytes) && WriteAll(file.get(), rest);
  // Only where it replaces a file is there something that a power cut could lose.
  if (done && old != nullptr) {
    done = fchmod(file.get(), old->st_mode & 0777) == 0 && fsync(file.get()) == 0;
  }
  if (done && std::rename(temporary.c_str(), target.c_str()) == 0) return 0;
  const int number = errno;
  unlink(temporary.c_str());
  return number;
}

// Opens a destination that is written to and not replaced. On failure errno says why.
FileHandle OpenStream(const Destination& destination) {
  if (destination.open_file) return FileHandle(fcntl(*destination.open_file, F_DUPFD_CLOEXEC, 0));
  return FileHandle(open(destination.path.c_str(), O_WRONLY | O_CLOEXEC));
}

}  // namespace

Result<SharedBytes> ReadFile(const Path& path) {
  const FileHandle file(path == kStandardStream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return SystemError("read", path);
  // An empty file cannot be mapped, and those in /proc only claim to be empty.
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return ReadStream(file.get(), path);
  const auto size = static_cast<size_t>(status.st_size);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return SystemError("map", path);
  std::shared_ptr<void> mapping(start, [size](void* mapped) { munmap(mapped, size); });
  return SharedBytes{{static_cast<const uint8_t*>(start), size}, std::move(mapping)};
}

Status WriteFile(const Path& path, Bytes bytes, Bytes rest) {
  TV_LET(destination, DestinationOf(path));
  struct stat old{};
  const bool exists = stat(destination.path.c_str(), &old) == 0;
  if (!destination.open_file && (!exists || S_ISREG(old.st_mode))) {
    const int error = Replace(destination.path, exists ? &old : nullptr, bytes, rest);
    if (error != 0) return SystemError("write", path, error);
    return {};
  }
  // What has been printed so far comes first.
  std::fflush(stdout);
  const FileHandle stream = OpenStream(destination);
  if (stream && WriteAll(stream.get(), bytes) && WriteAll(stream.get(), rest)) return {};
  return SystemError("write", path);
}

bool IsStandardOutput(const Path& path) {
  const Result<Destination> destination = DestinationOf(path);
  return destination && destination->open_file == STDOUT_FILENO;
}

Status RequireWritable(const Path& path) {
  TV_LET(destination, DestinationOf(path));
  if (destination.open_file) return {};
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(destination.path, absent);
  if (is_directory(status)) return SystemError("write", path, EISDIR);
  // A pipe or a device is written itself. Replacing a file writes to its folder.
  Path changed = destination.path;
  if (!is_other(status)) {
    changed = destination.path.parent_path();
    if (!std::filesystem::is_directory(changed, absent)) return SystemError("write", path, ENOTDIR);
  }
  if (access(changed.c_str(), W_OK) != 0) return SystemError("write", path);
  return {};
}

Status MakeFolder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return SystemError("create", path, error.value());
  return {};
}

bool IsSameFile(const Path& a, const Path& b) {
  std::error_code missing;
  if (std::filesystem::exists(a, missing)) {
    return std::filesystem::is_regular_file(a, missing) &&
           std::filesystem::equivalent(a, b, missing);
  }
  const Result<Destination> first = DestinationOf(a);
  const Result<Destination> second = DestinationOf(b);
  return first && second && first->path == second->path;
}

std::string ExtensionOf(const Path& path) { return Lowered(path.extension().string()); }

std::string SafeFileName(std::string_view name) {
  // File systems allow 255 bytes, and callers add suffixes.
  constexpr size_t kMaxLength = 150;
  std::string safe(name.substr(0, kMaxLength));
  for (char& c : safe) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.' && c != '-') c = '_';
  }
  // A leading dot would hide the file, and a leading dash would look like an option.
  if (safe.empty() || safe[0] == '.' || safe[0] == '-') safe.insert(0, "_");
  return safe;
}

}  // namespace tensorvet
