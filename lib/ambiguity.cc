// Chooses among the readings of a file whose version stamp covers several layouts.
#include <algorithm>

#include "tensorvet/fields.h"
#include "tensorvet/read.h"
#include "tensorvet/wording.h"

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

// Only some generations have their attributes read. That alone is no disagreement.
StatedGraph WithoutAttributes(StatedGraph graph) {
  for (Node& node : graph.nodes) {
    node.attributes = {};
    node.unread_descriptor = 0;
  }
  return graph;
}

// How `graph` reads the first thing that `other` reads otherwise, or nothing if they agree.
std::optional<std::string> FirstDisagreement(const StatedGraph& graph, const StatedGraph& other) {
  if (graph.tensors.size() != other.tensors.size() || graph.nodes.size() != other.nodes.size()) {
    return "it has " + Counted(graph.tensors.size(), "tensor");
  }
  std::optional<FieldDifference> difference = FirstFieldDifference(graph, other);
  if (difference && graph.UnreadDescriptors() + other.UnreadDescriptors() > 0) {
    difference = FirstFieldDifference(WithoutAttributes(graph), WithoutAttributes(other));
  }
  if (!difference) return std::nullopt;
  if (!difference->is_of_tensor) return "it holds " + graph.NodePlace(difference->item);

  const std::string place = graph.TensorPlace(difference->item);
  const FieldValue value = difference->field->value_of(graph, difference->item);
  const std::string_view id = difference->field->id;
  if (id == "data") return place + " has its data at another width";
  if (id != "type") return fmt::format("the field {} of {} is {}", id, place, ShowValue(value));
  if (std::holds_alternative<field::Unreadable>(value)) return place + " is of no known type";
  return fmt::format("{} is {}", place, ShowValue(value));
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
