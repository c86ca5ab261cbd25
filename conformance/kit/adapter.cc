#include "tensorvet/adapter.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "tensorvet/protocol.h"

namespace tensorvet::kit {
namespace {

struct InputEnded {};

Description Describe(const Adapter& adapter) {
  Description description{adapter.name, adapter.claims, {}};
  if (adapter.read) description.operations.emplace_back("read");
  if (adapter.prepare) description.operations.emplace_back("prepare");
  if (adapter.write) description.operations.emplace_back("write");
  if (adapter.roundtrip) description.operations.emplace_back("roundtrip");
  if (adapter.evaluate) description.operations.emplace_back("evaluate");
  return description;
}

// Takes a standard stream for the protocol alone, and puts `replacement` in its place.
std::FILE* TakeOver(int standard, int replacement, const char* mode) {
  std::FILE* stream = fdopen(fcntl(standard, F_DUPFD_CLOEXEC, 3), mode);
  dup2(replacement, standard);
  return stream;
}

}  // namespace

Reply Answer(const Adapter& adapter, const Call& call) {
  Reply reply;
  try {
    if (call.operation == "describe") {
      reply.description = Describe(adapter);
    } else if (call.operation == "read" && adapter.read) {
      reply.graph = adapter.read(call.request);
    } else if (call.operation == "prepare" && adapter.prepare) {
      adapter.prepare(call.request);
    } else if (call.operation == "write" && adapter.write) {
      reply.file = adapter.write(call.request);
    } else if (call.operation == "roundtrip" && adapter.roundtrip) {
      reply.file = adapter.roundtrip(call.request);
    } else if (call.operation == "evaluate" && adapter.evaluate) {
      reply.outputs = adapter.evaluate(call.request);
    } else {
      throw Unsupported("no such operation");
    }
  } catch (const Unsupported& error) {
    return {"unsupported", error.what()};
  } catch (const std::exception& error) {
    return {"refused", error.what()};
  }
  return reply;
}

int Serve(const Adapter& adapter) {
  if (isatty(STDIN_FILENO) != 0) {
    std::fputs("This is an adapter. Run it as: tensorvet conform -- THIS-PROGRAM\n", stderr);
    return 2;
  }
  std::FILE* in = TakeOver(STDIN_FILENO, open("/dev/null", O_RDONLY | O_CLOEXEC), "rb");
  std::FILE* out = TakeOver(STDOUT_FILENO, STDERR_FILENO, "wb");
  const auto send = [out](const auto& bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), out) == bytes.size() && std::fflush(out) == 0;
  };
  const Source source = [in](uint8_t* buffer, size_t size) {
    if (std::fread(buffer, 1, size, in) != size) throw InputEnded();
  };
  try {
    bool sent = in != nullptr && out != nullptr && send(kGreeting);
    while (sent) sent = send(Encode(Answer(adapter, DecodeCall(source))));
  } catch (const InputEnded&) {
    return 0;
  } catch (const ProtocolError& error) {
    std::fprintf(stderr, "adapter: %s\n", error.what());
  }
  return 2;
}

}  // namespace tensorvet::kit
