// The runner's end of the adapter protocol.
#include "conformance/runner/causes.h"
#include "conformance/runner/implementation.h"
#include "conformance/runner/process/endings.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// A library may print while it loads, before the kit can redirect it.
constexpr size_t kMaxBytesBeforeGreeting = 1 << 20;
// How much of an adapter's text goes into an error, so that the error stays short.
constexpr size_t kShownMessageBytes = 300;
constexpr size_t kShownOutputBytes = 60;
constexpr size_t kShownVersionBytes = 20;

// For any reply but a crash.
Response::Status StatusOf(const kit::Reply& reply) {
  if (reply.status == "ok") return Response::kOk;
  if (reply.status == "refused") return Response::kRefused;
  return Response::kUnsupported;
}

class AdapterProcess : public Implementation {
 public:
  AdapterProcess(std::vector<std::string> command, Seconds timeout, std::string_view name)
      : command_(std::move(command)),
        quoted_name_(Quoted(name.empty() ? command_[0] : name)),
        timeout_(timeout) {}

  // An adapter that is well gets to end by itself, so that it can write its coverage, say.
  ~AdapterProcess() override {
    if (child_) child_->Finish(After(Seconds(1)));
  }

  Result<Claims> Describe() override {
    const Response response = Exchange(kit::Encode("describe", {}));
    if (response.status == Response::kAborted) return Fail(ErrorKind::kIo, "{}", response.message);
    if (!response.reply.description) {
      std::string why = "its reply lists no formats";
      if (!response.message.empty()) {
        why = Printable(response.message.substr(0, kShownMessageBytes));
      }
      return Fail(ErrorKind::kIo, "the adapter {} did not describe itself: {}", quoted_name_, why);
    }
    Result<Claims> claims = Claims::From(*response.reply.description);
    if (!claims) {
      return Fail(claims.error().kind, "the adapter {} describes itself wrongly: {}", quoted_name_,
                  claims.error().message);
    }
    return claims;
  }

  Response Call(Operation operation, const kit::Request& request) override {
    return Exchange(kit::Encode(NameOf(operation), request));
  }

  void Reset() override { child_.reset(); }

 private:
  // The error for an adapter whose output stopped with `io`, after `seen` and before any greeting.
  std::unexpected<Error> NoGreeting(Child::Io io, const std::string& seen) const {
    std::string_view what = "it sent no greeting";
    if (io == Child::Io::kEnded) what = "it ended before its greeting";
    const std::string ending = Unanswered(*child_, io, timeout_).message;
    std::string printed;
    if (!seen.empty()) printed = "; it printed " + Quoted(seen.substr(0, kShownOutputBytes));
    return Fail(ErrorKind::kIo, "{} ({}){}", what, Printable(ending.substr(0, kShownMessageBytes)),
                printed);
  }

  // Reads a byte at a time, so that it takes nothing that follows the greeting.
  Status AwaitGreeting() {
    // The greeting without its version.
    const std::string_view prefix = kit::kGreeting.substr(0, kit::kGreeting.find(' ') + 1);
    const Deadline deadline = After(timeout_);
    std::string seen;
    size_t line_start = 0;
    while (seen.size() < kMaxBytesBeforeGreeting) {
      uint8_t byte = 0;
      const Child::Io io = child_->Receive({&byte, 1}, deadline);
      if (io != Child::Io::kDone) return NoGreeting(io, seen);
      seen += static_cast<char>(byte);
      if (byte != '\n') continue;
      if (seen.ends_with(kit::kGreeting)) return {};
      const size_t at = seen.find(prefix, line_start);
      if (at != std::string::npos) {
        const std::string version = seen.substr(at + prefix.size(), kShownVersionBytes);
        return Fail(ErrorKind::kIo, "it speaks protocol version {}, but this runner speaks {}",
                    Printable(Trimmed(version)), Trimmed(kit::kGreeting.substr(prefix.size())));
      }
      line_start = seen.size();
    }
    return Fail(ErrorKind::kIo, "it printed over 1 MiB and no greeting, starting with {}",
                Quoted(seen.substr(0, kShownOutputBytes)));
  }

  Status Start() {
    TV_LET(child, Child::Start(command_));
    child_ = std::move(child);
    const Status greeted = AwaitGreeting();
    if (greeted) return {};
    return Fail(greeted.error().kind, "the adapter {} did not start: {}", quoted_name_,
                greeted.error().message);
  }

  // Sends one request and reads its reply. Starts the adapter if none is running.
  Response Converse(const kit::Blob& message) {
    if (!child_) {
      if (const Status started = Start(); !started) {
        return {Response::kAborted, started.error().message};
      }
    }
    child_->ClearLog();
    const Deadline deadline = After(timeout_);
    if (const Child::Io io = child_->Send(message, deadline); io != Child::Io::kDone) {
      return Unanswered(*child_, io, timeout_);
    }
    size_t received = 0;
    try {
      kit::Reply reply = kit::DecodeReply([&](uint8_t* buffer, size_t size) {
        if (const Child::Io io = child_->Receive({buffer, size}, deadline);
            io != Child::Io::kDone) {
          throw Stopped{io};
        }
        received += size;
      });
      replied_ = true;
      if (reply.status == "crashed") return Crash(reply.signal, reply.exit_status, child_->log());
      if (reply.adapter_error) return {Response::kAdapterFailed, reply.message, child_->log()};
      return {StatusOf(reply), reply.message, "", std::move(reply)};
    } catch (const Stopped& stopped) {
      Response response = Unanswered(*child_, stopped.io, timeout_);
      if (received > 0 && response.status != Response::kAborted) {
        response.message = std::string(cause::kAfterHalfAReply) + response.message;
      }
      return response;
    } catch (const kit::ProtocolError& error) {
      return {Response::kGarbled, error.what(), child_->log()};
    }
  }

  // As Converse(), but ends an adapter whose streams are left in an unknown state.
  Response Exchange(const kit::Blob& message) {
    replied_ = false;
    Response response = Converse(message);
    if (!replied_) child_.reset();
    return response;
  }

  // Thrown through the decoder when the reply's bytes stop coming.
  struct Stopped {
    Child::Io io;
  };

  std::vector<std::string> command_;
  std::string quoted_name_;
  Seconds timeout_;
  std::unique_ptr<Child> child_;
  bool replied_ = false;  // The last request got a whole reply, so the child can take another.
};

}  // namespace

std::unique_ptr<Implementation> MakeAdapterProcess(std::vector<std::string> command,
                                                   Seconds timeout, std::string_view name) {
  return std::make_unique<AdapterProcess>(std::move(command), timeout, name);
}

}  // namespace tensorvet
