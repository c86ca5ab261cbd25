// The checked graph: it exists only if every required rule holds. Immutable, and cheap to copy.
#pragma once

#include <memory>
#include <vector>

#include "tensorvet/rules.h"
#include "tensorvet/stated_graph.h"

namespace tensorvet {

// Applies the rules that do not depend on how a file spells its graph.
std::vector<Violation> Check(const StatedGraph& graph);

class Graph {
 public:
  // Fails, naming the violations, if `stated` breaks a required rule.
  [[nodiscard]] static Result<Graph> Make(StatedGraph stated);

  // Every operand is connected, and every tensor has its type and shape.
  const StatedGraph& stated() const { return *stated_; }

  TensorInfo InfoOf(TensorId id) const;

 private:
  friend class Reading;
  explicit Graph(std::shared_ptr<const StatedGraph> stated) : stated_(std::move(stated)) {}

  std::shared_ptr<const StatedGraph> stated_;
};

}  // namespace tensorvet
