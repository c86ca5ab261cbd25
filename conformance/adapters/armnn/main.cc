
#include "conformance/adapters/armnn/peer.h"

namespace tensorvet::armnn_peer {
namespace {

// Loads the backends and binds the library's symbols once, or each fork after a crash would.
void WarmUp() {
  kit::Graph graph;
  graph.tensors.resize(2);
  for (kit::Tensor& tensor : graph.tensors) {
    tensor.type = "f32";
    tensor.shape.emplace(1, 1);
  }
  graph.nodes = {{"input", "", "a", 0, 0, {}, {0}, {}},
                 {"division", "", "x", 0, 0, {0, 0}, {1}, {}},
                 {"output", "", "out", 0, 0, {1}, {}, {}}};
  const kit::Blob file = Save(*Build(graph));
  const kit::Array zero{"f32", {1}, kit::Blob(sizeof(float))};
  Session(*Load(file)).Run({zero});
}

kit::Graph Read(const kit::Request& request) { return Walk(*Load(request.file)); }

// Making a session optimizes the network and loads it, which is all that is asked.
void Prepare(const kit::Request& request) { const Session session(*Load(request.file)); }

kit::Blob Write(const kit::Request& request) { return Save(*Build(request.graph)); }

kit::Blob RoundTrip(const kit::Request& request) { return Save(*Load(request.file)); }

std::vector<kit::Array> Evaluate(const kit::Request& request) {
  return Session(*Load(request.file)).Run(request.inputs);
}

}  // namespace
}  // namespace tensorvet::armnn_peer

int main(int argc, char** argv) {
  using namespace tensorvet::armnn_peer;
  if (const std::optional<int> status = TakeOptions(argc, argv)) return *status;
  const std::string backend = Settings().backend;

  tensorvet::kit::Adapter adapter{"Arm NN " + Release(), {{"armnn", Release()}}};
  adapter.claims[0].operators = std::vector<std::string>{"*"};
  // Its reader takes time quadratic in the number of inputs.
  adapter.claims[0].lacks = {"huge-interface"};
  adapter.read = Read;
  adapter.prepare = Prepare;
  adapter.write = Write;
  adapter.roundtrip = RoundTrip;
  adapter.evaluate = Evaluate;
  adapter.tags = {backend};
  // Other backends start threads when they first run, which a fork would lose.
  if (backend == "CpuRef") {
    WarmUp();
  } else {
    adapter.name += " " + backend;
  }
  adapter.forks = true;
  return tensorvet::kit::Serve(adapter);
}
