// The command line that both adapters have.
#include <cstdio>

#include "conformance/adapters/armnn/peer.h"

namespace tensorvet::armnn_peer {

std::optional<int> TakeOptions(int argc, char** argv) {
  constexpr int kCannotServe = 2;
  for (int i = 1; i < argc; i += 2) {
    const std::string option = argv[i];
    if (option == "--release") return std::puts(Release().c_str()) < 0 ? kCannotServe : 0;
    if (option == "--backend" && i + 1 < argc) {
      Settings().backend = argv[i + 1];
    } else if (option == "--backends-in" && i + 1 < argc) {
      Settings().folder_of_backends = argv[i + 1];
    } else {
      std::fputs("The options are --backend NAME, --backends-in FOLDER and --release\n", stderr);
      return kCannotServe;
    }
  }
  const std::string backend = Settings().backend;
  if (Runtime().GetDeviceSpec().GetSupportedBackends().count(backend) == 0) {
    std::fprintf(stderr, "this Arm NN has no backend %s\n", backend.c_str());
    return kCannotServe;
  }
  return std::nullopt;
}

}  // namespace tensorvet::armnn_peer
