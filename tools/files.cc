#include "tools/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "tensorvet/limits.h"
#include "tools/descriptor.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

tl::unexpected<Error> SystemError(std::string_view action, const Path& path, int number = errno) {
  return Fail(ErrorKind::kIo, "cannot {} {}: {}", action, Quoted(path.string()),
              std::generic_category().message(number));
}

Result<SharedBytes> ReadStream(int descriptor, const Path& path) {
  Buffer bytes;
  uint8_t chunk[1 << 16];
  while (const ssize_t count = read(descriptor, chunk, sizeof(chunk))) {
    if (count < 0) return SystemError("read", path);
    // A device such as /dev/zero never ends.
    if (bytes.size() + count > kMaxBufferBytes / 8) {
      return Fail(ErrorKind::kUnsupported,
                  "{} is not a regular file, and is past the limit of {} bytes for a stream",
                  Quoted(path.string()), kMaxBufferBytes / 8);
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

}  // namespace

Result<SharedBytes> ReadFile(const Path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return SystemError("read", path);
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return ReadStream(file.get(), path);
  const auto size = static_cast<size_t>(status.st_size);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return SystemError("map", path);
  return SharedBytes{{static_cast<const uint8_t*>(start), size},
                     std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); })};
}

Status WriteFile(const Path& path, Bytes bytes, Bytes rest) {
  const auto fill = [&](const Descriptor& to) {
    return WriteAll(to.get(), bytes) && WriteAll(to.get(), rest);
  };
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    // Renaming onto /dev/stdout or a pipe would replace it.
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream || !fill(stream)) return SystemError("write", path);
    return {};
  }
  std::error_code error;
  const Path target = exists ? std::filesystem::canonical(path, error) : path;
  if (error) return SystemError("write", path, error.value());
  static std::atomic<int> serial;
  const Path temporary =
      target.parent_path() / fmt::format(".tensorvet-{}-{}.tmp", getpid(), serial++);
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) return SystemError("write", path);
  // Only where it replaces a file is there something that a power cut could lose.
  if (fill(file) &&
      (!exists || (fchmod(file.get(), old.st_mode & 0777) == 0 && fsync(file.get()) == 0)) &&
      std::rename(temporary.c_str(), target.c_str()) == 0) {
    return {};
  }
  const int number = errno;
  unlink(temporary.c_str());
  return SystemError("write", path, number);
}

Status MakeFolder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return SystemError("create", path, error.value());
  return {};
}

bool IsSameFile(const Path& a, const Path& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

std::string ExtensionOf(const Path& path) { return Lowered(path.extension().string()); }

std::string SafeFileName(std::string_view name) {
  constexpr size_t kMaxLength = 150;
  std::string safe(name.substr(0, kMaxLength));
  for (char& c : safe) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.' && c != '-') c = '_';
  }
  if (safe.empty() || safe[0] == '.' || safe[0] == '-') safe.insert(0, "_");
  return safe;
}

}  // namespace tensorvet
