// Puts a past bug of a real library back, around the core's adapter. The core has no switch for it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "conformance/runner/failure.h"
#include "tensorvet/adapter.h"
#include "tensorvet/read.h"

namespace tensorvet::past {

using Json = nlohmann::json;
using FileEdit = std::function<void(Json& file)>;
using GraphEdit = std::function<void(kit::Graph& graph)>;
using Arrays = std::vector<kit::Array>;

// A file is given to these as flatc's JSON. A reader that misreads a field is one that is given the
// file with that field changed, and one that overlooks a fault is given the file without it.
struct Hooks {
  FileEdit reads_file_as{};
  GraphEdit after_read{};
  GraphEdit before_write{};
  FileEdit writes_file_as{};
  std::function<void(kit::Blob& file)> writes_bytes_as{};
  std::function<void(kit::Blob& file)> reads_bytes_as{};
  // Sees each file that is loaded, and may throw or abort.
  std::function<void(const kit::Request& request, const Result<Reading>& reading)> on_load{};
  // Changes the results of evaluating a file.
  std::function<void(const kit::Request& request, const StatedGraph& graph, Arrays& outputs)>
      after_evaluate{};
};

struct Bug {
  std::string id;
  std::string fault;
  // What a run must report.
  Rule rule;
  FailureKind kind;
  Hooks hooks;
  // A filter for the cases that meet it, where those are not its rule's.
  std::string met_by{};
};

std::vector<Bug> ArmnnBugs();
std::vector<Bug> TosaBugs();
std::vector<Bug> TfliteBugs();

kit::Adapter FaultyAdapter(Format format, const Hooks& hooks);

// What the lists of bugs are written with.
[[noreturn]] void Refuse(const char* why);
void ForEachHolding(Json& json, const char* key, const FileEdit& visit);
FileEdit Wherever(const char* key, const FileEdit& edit);
GraphEdit EachTensor(const std::function<void(kit::Tensor&)>& edit);
GraphEdit EachOperator(const char* op, const std::function<void(kit::Node&)>& edit);
// The product of the numbers in the member `key`, which may be absent.
uint64_t ProductIn(const Json& table, const char* key);

// Replaces each quotient of a single division of `type` whose operands have one shape.
Hooks Dividing(DataType type,
               const std::function<uint64_t(uint64_t a, uint64_t b, uint64_t right)>& quotient);

// Calls `react` on loading a valid graph with a node of `kind` whose first two inputs fit.
Hooks OnOperands(NodeKind kind, const std::function<bool(const Tensor& a, const Tensor& b)>& fit,
                 void (*react)());

}  // namespace tensorvet::past
