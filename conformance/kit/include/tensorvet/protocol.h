// The adapter protocol, version 1, for both of its ends. docs/protocol.md specifies it.
//
// An adapter first prints kGreeting; anything before that is ignored. Then each request gets one
// reply. A message is a 32-bit little-endian length, a JSON header of that length, and the raw
// blobs whose sizes the header lists under "blobs".
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tensorvet/adapter.h"

namespace tensorvet::kit {

inline constexpr std::string_view kGreeting = "tensorvet-adapter 1\n";

// Far above any case. They stop garbage from being taken for a size.
inline constexpr size_t kMaxHeaderBytes = size_t{1} << 27;
inline constexpr size_t kMaxBlobBytes = size_t{1} << 28;

struct Description {
  std::string name;
  std::vector<Claim> claims;
  std::vector<std::string> operations;
  std::vector<std::string> tags{};
  std::string command{};
  // For a command: the exit statuses with which it refuses a file.
  std::vector<int> error_statuses{};
  // Set by the decoder: the members that it passed over, here and in the claims.
  std::set<std::string> unknown_members{};
};

struct Reply {
  std::string status = "ok";  // Or "refused", "unsupported" or "crashed".
  std::string message{};
  std::optional<Description> description{};
  std::optional<Graph> graph{};
  std::optional<Blob> file{};
  std::optional<std::vector<Array>> outputs{};
  // With "crashed": how the adapter's worker ended.
  int signal = 0;
  int exit_status = 0;
  // With "unsupported": a bug in the adapter itself kept it from answering.
  bool adapter_error = false;
};

struct Call {
  std::string operation;
  Request request;
};

class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Fills the buffer whole, or throws.
using Source = std::function<void(uint8_t* buffer, size_t size)>;

Blob Encode(std::string_view operation, const Request& request);
Blob Encode(const Reply& reply);

// These throw ProtocolError, or whatever `source` throws.
Call DecodeCall(const Source& source);
Reply DecodeReply(const Source& source);

// The same for a description alone, as JSON text.
Description DecodeDescription(std::string_view json);

// What `adapter` replies to `call`.
Reply Answer(const Adapter& adapter, const Call& call);

}  // namespace tensorvet::kit
