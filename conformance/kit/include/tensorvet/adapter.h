// All that an adapter in C++ needs: fill in an Adapter, and return Serve(adapter) from main().
//
// An operation refuses its input by throwing any std::exception. It should report what the library
// does, and repair nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace tensorvet::kit {

using Blob = std::vector<uint8_t>;
inline constexpr int64_t kUnknownSize = -1;

// One scale for each run of `size` elements along the last axis.
struct BlockScales {
  std::string type;
  uint32_t size = 0;
  Blob data;  // Empty unless the tensor is a constant.
};

struct Tensor {
  std::string name;                           // Only in a format that names its tensors.
  std::string type;                           // "f32", "qasymm_u8" and so on.
  std::optional<std::vector<int64_t>> shape;  // No value if unranked; empty for a scalar.
  std::vector<float> scales{1};               // One, unless there is an axis.
  int32_t offset = 0;
  std::optional<uint32_t> axis;
  std::optional<BlockScales> block_scales;
  bool constant = false;
  bool variable = false;
  std::string variable_name;
  uint32_t block = 0;
  std::optional<Blob> data;  // Little-endian, at the type's own width, without padding.
  // Any other fields that are set, by the names and with the values that `tensorvet diff` shows.
  std::map<std::string, std::string> fields;
  // In a format whose types do not say so: it has scales, even if those are just 1.
  bool quantized = false;
  std::vector<int32_t> offsets{};  // One for each scale, in place of `offset`, where they differ.
};

// A flag or an integer; a float; an enum's name or a string; a list; or a list of tables, each
// given as its one list.
using AttributeValue = std::variant<int64_t, float, std::string, std::vector<int64_t>,
                                    std::vector<std::vector<int64_t>>>;

struct Node {
  // input, output, constant, division, reciprocal, multiply, identity, or opaque.
  std::string kind;
  std::string op;    // The format's name for an opaque node, such as "Switch".
  std::string name;  // Only in a format that names its layers.
  int32_t binding = 0;
  uint32_t block = 0;
  // Positions in Graph::tensors.
  std::vector<uint32_t> inputs;
  std::vector<uint32_t> outputs;
  std::map<uint32_t, uint32_t> overrides;  // From an input's slot to the tensor that it sees.
  // The constants that a layer holds, from a field's name such as "weights" to the tensor.
  std::map<std::string, uint32_t> embedded{};
  // By the schema's names; one that is left out has its default. They are not judged if the claim
  // hides them, or if it does not state its operators and no node of the graph has any.
  std::map<std::string, AttributeValue> attributes{};
};

struct Block {
  std::string region = "main";
  std::string name = "main";
  bool starts_region = true;
};

struct Graph {
  std::vector<Tensor> tensors;
  std::vector<Node> nodes;
  std::vector<Block> blocks;  // May be left empty for the one block "main".
};

struct Array {
  std::string type;
  std::vector<int64_t> shape;
  Blob data;
};

struct Request {
  std::string format;
  std::string generation;     // That wrote `file`, or that is to be written.
  Blob file;                  // For all operations but write.
  Graph graph;                // For write. Producers come before their consumers.
  std::vector<Array> inputs;  // For evaluate, in the order of their binding ids.
};

// What the implementation claims of one format. Other cases are skipped and counted.
struct Claim {
  std::string format;                // As its files' extension, without the dot.
  std::string generation;            // The newest that it reads, and the one that it writes.
  std::string oldest{};              // Default: the oldest that has the same numbers.
  std::vector<std::string> types{};  // Default: all.
  // Those that it has beyond division, or "*" for all. By default it is given all, and gets only a
  // note if it refuses a valid one or takes a faulty one.
  std::optional<std::vector<std::string>> operators{};
  // All the generations that it reads, where those are no plain range from `oldest`.
  std::vector<std::string> generations{};
  // It may refuse other ranks and features than these, but not crash on them or misread them.
  // docs/protocol.md lists the features. Default: all.
  std::optional<std::vector<int64_t>> ranks{};
  std::optional<std::vector<std::string>> features{};
  std::vector<std::string> lacks{};  // Features, for a claim of all but these.
  // What `read` reports: the "graph", only its inputs and outputs as "interface", or "nothing".
  std::string shows = "graph";
  std::vector<std::string> hidden_fields{};  // That it does not report, such as "name".
  bool validates = true;                     // A viewer, say, may take faulty files.
  // Its `roundtrip` may change the operators, as a compiler does. Only the inputs, the outputs and
  // what describes the whole model must then be kept.
  bool optimizes = false;
};

// Thrown for a request that the adapter, not the library, cannot carry out. The case is skipped.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Every operation is optional.
struct Adapter {
  std::string name;
  std::vector<Claim> claims;
  // Loads a file, and says what the library now holds.
  std::function<Graph(const Request&)> read{};
  // Loads a file and readies it to run. An error this late still counts as refusing a faulty file.
  std::function<void(const Request&)> prepare{};
  // Builds the graph through the library's API, and saves it.
  std::function<Blob(const Request&)> write{};
  // Loads a file and saves it again.
  std::function<Blob(const Request&)> roundtrip{};
  // Gives the outputs in the order of their binding ids.
  std::function<std::vector<Array>(const Request&)> evaluate{};

  // Serve from a fork, and fork again after each crash, which spares loading the library anew.
  // Leave this off if the library has started threads or opened a device by then.
  bool forks = false;

  // Words for what sets this build apart, such as its backend. An entry of a known-failure file may
  // hold for one tag only. The kit adds the machine's, such as "aarch64".
  std::vector<std::string> tags{};
  // A shell command that gives the file {} to the library alone, for reports to its makers.
  std::string command{};
};

// Answers requests until the runner closes standard input, and returns main()'s exit status.
// Whatever else the process prints goes to standard error.
int Serve(const Adapter& adapter);

}  // namespace tensorvet::kit
