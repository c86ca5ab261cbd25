#include <cstdio>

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
  Session(*Load(Save(*Build(graph)))).Run({{"f32", {1}, kit::Blob(sizeof(float))}});
}

}  // namespace
}  // namespace tensorvet::armnn_peer

int main(int argc, char** argv) {
  using namespace tensorvet::armnn_peer;
  if (argc == 2 && argv[1] == std::string("--release"))
    return std::puts(Release().c_str()) < 0 ? 2 : 0;
  using tensorvet::kit::Request;
  tensorvet::kit::Adapter adapter{"Arm NN " + Release(), {{"armnn", Release()}}};
  adapter.read = [](const Request& request) { return Walk(*Load(request.file)); };
  adapter.prepare = [](const Request& request) { const Session session(*Load(request.file)); };
  adapter.write = [](const Request& request) { return Save(*Build(request.graph)); };
  adapter.roundtrip = [](const Request& request) { return Save(*Load(request.file)); };
  adapter.evaluate = [](const Request& request) {
    return Session(*Load(request.file)).Run(request.inputs);
  };
  WarmUp();
  adapter.forks = true;
  return tensorvet::kit::Serve(adapter);
}
