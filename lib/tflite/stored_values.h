// Checks the constants whose data is not one value for each element.
#pragma once

#include <optional>
#include <string>

#include "tensorvet/stated_graph.h"

namespace tensorvet::tflite {

// Each says what is wrong with `tensor`, if anything is. It has a type, data and a static shape.
std::optional<std::string> FaultInStrings(const Tensor& tensor);
std::optional<std::string> FaultInSparsity(const Tensor& tensor, const Attributes& sparsity);

}  // namespace tensorvet::tflite
