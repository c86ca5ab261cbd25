// Each benchmark is named WORK/INPUT/SIDE, so that bench/compare.py can put the sides together.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "tensorvet/read.h"
#include "tools/files.h"

namespace tensorvet::bench {

// `prepare` runs once, untimed, and gives the work to time.
void Register(const std::string& name, std::function<std::function<void()>()> prepare);

// A chain of divisions with about `layers` layers. With `varied`, no two neighbours have the same
// tensor, so the writers can share nothing.
StatedGraph Chain(Format format, size_t layers, bool varied);

// Those on operators too.
void ReadWithAllRules(const SharedBytes& file);

void RegisterCodecs(const std::vector<Path>& models);
void RegisterTflite(const std::vector<Path>& models);
void RegisterDivisions();

}  // namespace tensorvet::bench
