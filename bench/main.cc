// tensorvet_bench [--benchmark_...] [MODEL...]           runs the benchmarks
// tensorvet_bench --chain LAYERS OUT.armnn               saves a chain, to time the commands on
// tensorvet_bench --constant MIB OUT.armnn               likewise, one large constant
#include "bench/bench.h"
#include "conformance/adapters/armnn/peer.h"
#include "conformance/cases/graphs.h"
#include "tensorvet/operators.h"
#include "tensorvet/write.h"

namespace tensorvet::bench {

namespace {

constexpr int kRepetitions = 3;
constexpr double kLeastSeconds = 0.05;

// The library calls a benchmark several times, so the latest preparation is kept.
std::pair<std::string, std::function<void()>> prepared;

}  // namespace

void Register(const std::string& name, std::function<std::function<void()>()> prepare) {
  const auto run = [name, prepare = std::move(prepare)](benchmark::State& state) {
    try {
      if (prepared.first != name) {
        prepared = {};
        prepared.second = prepare();
        prepared.second();
        prepared.first = name;
      }
    } catch (const std::exception& refusal) {
      return state.SkipWithError(refusal.what());
    }
    for ([[maybe_unused]] auto iteration : state) prepared.second();
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->MinTime(kLeastSeconds)
      ->Repetitions(kRepetitions)
      ->UseRealTime();
}

void ReadWithAllRules(const SharedBytes& file) {
  Reading reading = Read(file).value();
  CheckOperators(reading);
  benchmark::DoNotOptimize(reading.valid());
}

}  // namespace tensorvet::bench

int main(int argc, char** argv) {
  using namespace tensorvet;
  const std::string_view mode = argc == 4 ? argv[1] : "";
  if (mode == "--chain" || mode == "--constant") {
    const auto count = static_cast<uint32_t>(std::stoul(argv[2]));
    const Graph graph =
        Graph::Make(mode == "--chain"
                        ? bench::Chain(Format::kArmnn, count, true)
                        : ConstantGraph(Format::kArmnn, {DataType::kF32, {count, 1 << 18}},
                                        Buffer(size_t{count} << 20)))
            .value();
    return WriteFile(argv[3], Write(graph, *FindGeneration("20.08").value())->view) ? 0 : 2;
  }
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("peer", "Arm NN " + armnn_peer::Release());
  // compare.py times NumPy in the same way.
  benchmark::AddCustomContext("repetitions", std::to_string(bench::kRepetitions));
  benchmark::AddCustomContext("least_seconds", std::to_string(bench::kLeastSeconds));
  std::vector<Path> armnn_models;
  std::vector<Path> tflite_models;
  for (const Path model : std::span(argv + 1, argv + argc)) {
    (ExtensionOf(model) == ".tflite" ? tflite_models : armnn_models).push_back(model);
  }
  bench::RegisterCodecs(armnn_models);
  bench::RegisterTflite(tflite_models);
  bench::RegisterDivisions();
  benchmark::RunSpecifiedBenchmarks();
  // It may hold a network, which must go before Arm NN's runtime does.
  bench::prepared = {};
}
