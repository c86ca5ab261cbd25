#pragma once

#include "lib/tflite/generations.h"
#include "tensorvet/stated_graph.h"
#include "tensorvet/wire/writer.h"

namespace tensorvet::tflite {

SharedBytes Encode(const StatedGraph& graph, const Generation& generation, wire::Writer& writer);

void FindLosses(const StatedGraph& graph, const Generation& generation,
                std::vector<std::string>& losses);

}  // namespace tensorvet::tflite
