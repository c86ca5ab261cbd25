// Chooses among the readings of a file whose version stamp covers several layouts.
#include <algorithm>

#include "lib/check.h"
#include "tensorvet/read.h"

namespace tensorvet {
namespace {

// How much speaks against a reading: required violations first, then hints of a wrong numbering.
std::pair<size_t, size_t> Doubt(const Reading& reading) {
  std::pair<size_t, size_t> doubt;
  for (const Violation& violation : reading.violations()) {
    if (violation.required()) ++doubt.first;
    if (violation.rule == Rule::kGraphOperandTypes || violation.rule == Rule::kConstantPadding) {
      ++doubt.second;
    }
  }
  return doubt;
}

std::string_view TypeName(const Tensor& tensor) {
  return tensor.type ? NameOf(*tensor.type) : "of no known type";
}

// How `graph` reads the first thing that `other` reads otherwise, or nothing if they agree.
std::optional<std::string> FirstDisagreement(const StatedGraph& graph, const StatedGraph& other) {
  if (graph.tensors.size() != other.tensors.size() || graph.nodes.size() != other.nodes.size()) {
    return fmt::format("it has {} tensors", graph.tensors.size());
  }
  for (TensorId id = 0; id < graph.tensors.size(); ++id) {
    const Tensor& ours = graph.tensors[id];
    const Tensor& theirs = other.tensors[id];
    if (ours.type != theirs.type)
      return fmt::format("{} is {}", graph.TensorPlace(id), TypeName(ours));
    if (!std::ranges::equal(ours.data.value_or(Bytes()), theirs.data.value_or(Bytes()))) {
      return fmt::format("{} has its data at another width", graph.TensorPlace(id));
    }
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& ours = graph.nodes[id];
    if (ours.kind != other.nodes[id].kind || ours.op != other.nodes[id].op) {
      return "it holds " + graph.NodePlace(id);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Reading> MostPlausible(std::vector<Reading> readings) {
  if (readings.size() < 2) return readings;
  const auto least = Doubt(*std::ranges::min_element(readings, {}, Doubt));
  std::vector<Reading> kept;
  for (Reading& reading : readings) {
    if (Doubt(reading) != least) continue;
    std::erase_if(kept, [&](const Reading& older) {
      return !FirstDisagreement(older.stated(), reading.stated());
    });
    kept.push_back(std::move(reading));
  }
  return kept;
}

Result<Reading> Unambiguous(std::vector<Reading> readings) {
  if (readings.size() == 1) return std::move(readings.front());
  std::vector<std::string> lines;
  for (size_t i = 0; i < readings.size(); ++i) {
    const Generation& generation = readings[i].generation();
    const StatedGraph& other = readings[i == 0 ? 1 : 0].stated();
    lines.push_back(fmt::format("as {} (family {}), {}", generation.name, generation.family,
                                FirstDisagreement(readings[i].stated(), other).value_or("")));
  }
  return Fail(ErrorKind::kUnsupported,
              "the file is ambiguous; say which generation wrote it with --generation:{}",
              Listed(lines));
}

}  // namespace tensorvet
