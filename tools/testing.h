// Models written as JSON, for the tools' tests.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "lib/testing.h"
#include "tools/model.h"

namespace tensorvet {

inline Result<Model> FromText(std::string_view text) {
  return LoadModel(Share(Copy(AsBytes(text))));
}

// An Arm NN layer with the given index, one f32 output, inputs from the layers `sources`, and the
// further members `rest`.
inline std::string LayerText(std::string_view type, int index, const std::vector<int>& sources = {},
                             std::string_view rest = "",
                             std::string_view info = "dimensions: [1], dataType: Float32") {
  std::vector<std::string> slots;
  slots.reserve(sources.size());
  for (const int source : sources)
    slots.push_back(
        fmt::format("{{index: {}, connection: {{sourceLayerIndex: {}, outputSlotIndex: 0}}}}",
                    slots.size(), source));
  return fmt::format(
      "{{layer_type: {0}Layer, layer: {{base: {{index: {1}, layerName: 'n{1}', layerType: {0}, "
      "inputSlots: [{2}], "
      "outputSlots: [{{tensorInfo: {{{3}}}}}]}}, {4}}}}}",
      type, index, fmt::join(slots, ","), info, rest);
}

inline std::string ArmnnText(const std::vector<std::string>& layers, std::string_view rest = "") {
  return fmt::format("{{layers: [{}], inputIds: [], outputIds: [], {}}}", fmt::join(layers, ",\n"),
                     rest);
}

inline std::string ConstantText(std::string_view field, int value = 1) {
  return fmt::format(
      "{}: {{info: {{dimensions: [1], dataType: Float32}}, data_type: IntData, data: {{data: "
      "[{}]}}}},",
      field, value);
}

// A TOSA block with the f32 input "x", the f32 tensor "y", and the given operators.
inline std::string TosaText(std::string_view version, std::string_view operators,
                            std::string_view more_tensors = "", std::string_view rest = "") {
  return fmt::format(
      "{{version: {{{}}}, {} regions: [{{name: 'main', blocks: [{{name: 'main', operators: [{}], "
      "inputs: ['x'], tensors: ["
      "{{name: 'x', shape: [1], type: FP32}}, {{name: 'y', shape: [1], type: FP32}}, {}]}}]}}]}}",
      version, rest, operators, more_tensors);
}

}  // namespace tensorvet
