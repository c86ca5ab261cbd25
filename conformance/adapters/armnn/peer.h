// The real Arm NN, through its public API alone. Nothing here repairs what the library does.
// A refusal is an exception: the library's own, or std::runtime_error where it returns a status.
#pragma once

#include <armnn/ArmNN.hpp>
#include <string>
#include <vector>

#include "tensorvet/adapter.h"

// The library's version numbers of the releases that added what the adapter uses.
#define TV_ARMNN_AT_LEAST(major, minor) \
  (ARMNN_MAJOR_VERSION * 100 + ARMNN_MINOR_VERSION >= (major) * 100 + (minor))
#define TV_ARMNN_FROM_21_05 TV_ARMNN_AT_LEAST(25, 0)
#define TV_ARMNN_FROM_21_08 TV_ARMNN_AT_LEAST(26, 0)
#define TV_ARMNN_FROM_23_05 TV_ARMNN_AT_LEAST(32, 1)
#define TV_ARMNN_FROM_23_08 TV_ARMNN_AT_LEAST(33, 0)

namespace tensorvet::armnn_peer {

// "20.08". Releases after 23.08 share its major number, and give that.
std::string Release();

struct RuntimeSettings {
  std::string backend = "CpuRef";  // It runs the networks.
  std::string folder_of_backends;  // If it is empty, the library looks in its own.
};
// They must not change once Runtime() has been called.
RuntimeSettings& Settings();

// Sets them from main()'s arguments. Gives an exit status if the program is to end.
std::optional<int> TakeOptions(int argc, char** argv);
// The first call loads the backends.
armnn::IRuntime& Runtime();

// The tensor has no data. A type that the protocol lacks is left at its default.
kit::Tensor Describe(const armnn::TensorInfo& info);
// Throws kit::Unsupported for a type that this release lacks.
armnn::TensorInfo InfoOf(const kit::Tensor& tensor);

// The layers, in the order in which the library visits them. The graph owns all that it holds.
kit::Graph Walk(const armnn::INetwork& network);
// Producers must come before their consumers. Throws kit::Unsupported for a node that has no layer.
armnn::INetworkPtr Build(const kit::Graph& graph);

armnn::INetworkPtr Load(const kit::Blob& file);
// The library saves to a stream, so SaveToText() spares the copy that Save() makes.
std::string SaveToText(const armnn::INetwork& network);
kit::Blob Save(const armnn::INetwork& network);

// A network, optimized for the chosen backend and loaded into the runtime.
class Session {
 public:
  explicit Session(const armnn::INetwork& network);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Makes Run() take and give these, in place of all binding ids in their order.
  void Bind(std::vector<armnn::LayerBindingId> inputs, std::vector<armnn::LayerBindingId> outputs) {
    input_ids_ = std::move(inputs);
    output_ids_ = std::move(outputs);
  }

  // Both lists are in the order of the binding ids. The outputs hold until the next call.
  const std::vector<kit::Array>& Run(const std::vector<kit::Array>& inputs);

 private:
  armnn::NetworkId id_ = 0;
  std::vector<armnn::LayerBindingId> input_ids_;
  std::vector<armnn::LayerBindingId> output_ids_;
  std::vector<kit::Array> outputs_;
};

}  // namespace tensorvet::armnn_peer
