#include <cstdio>

#include "conformance/adapters/armnn/peer.h"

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
  // Loaded here, the backends outlive each crash.
  Runtime();
  adapter.forks = true;
  return tensorvet::kit::Serve(adapter);
}
