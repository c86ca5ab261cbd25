#pragma once

#include "conformance/cases/faults.h"

namespace tensorvet::tflite {

void AddFaults(std::vector<Fault>& faults);

}  // namespace tensorvet::tflite
