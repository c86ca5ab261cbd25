// Single faults, each of which breaks exactly one required rule.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "properties/armnn_file.h"
#include "properties/sample.h"
#include "properties/tosa_file.h"

namespace tensorvet {

// A fault brings its own victim: a small valid graph that it knows how to damage.
struct Fault {
  std::string name;
  Rule rule;
  Format format;
  std::function<StatedGraph(const Generation&)> victim;
  std::optional<Feature> needs{};

  Style style{};
  // One of these is set.
  std::function<void(frozen::ArmnnFile&)> damage_armnn{};
  std::function<void(frozen::TosaFile&)> damage_tosa{};
  std::function<void(Buffer&)> damage_bytes{};

  bool AppliesTo(const Generation& generation) const;
};

std::span<const Fault> AllFaults();

// The victim with `fault` in it, beside the undamaged `bystanders`.
Sample FaultySample(const Fault& fault, const Generation& generation,
                    std::span<const StatedGraph> bystanders = {});

// The parts of AllFaults().
void AddArmnnFaults(std::vector<Fault>& faults);
void AddTosaFaults(std::vector<Fault>& faults);

}  // namespace tensorvet
