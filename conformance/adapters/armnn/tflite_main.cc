// Arm NN's TFLite parser under test, with its default options.
#include <armnnTfLiteParser/ITfLiteParser.hpp>

#include "conformance/adapters/armnn/peer.h"

namespace tensorvet::armnn_peer {
namespace {

// TFLite names a type by its storage. Null unless `type` is quantized.
const char* StorageOf(const std::string& type) {
  if (type == "qasymm_u8") return "u8";
  if (type == "qasymm_s8" || type == "qsymm_s8") return "i8";
  return type == "qsymm_s16" ? "i16" : nullptr;
}

// A parsed file. The parser lists the first subgraph's inputs and outputs by name, and binds them
// so.
class Parsed {
 public:
  explicit Parsed(const kit::Blob& file) : network_(parser_->CreateNetworkFromBinary(file)) {
    for (const std::string& name : parser_->GetSubgraphInputTensorNames(0)) {
      Add(name, parser_->GetNetworkInputBindingInfo(0, name), input_ids_);
    }
    for (const std::string& name : parser_->GetSubgraphOutputTensorNames(0)) {
      Add(name, parser_->GetNetworkOutputBindingInfo(0, name), output_ids_);
    }
  }

  const kit::Graph& interface() const { return interface_; }

  void Prepare() const { const Session session(*network_); }

  std::vector<kit::Array> Run(const std::vector<kit::Array>& inputs) const {
    Session session(*network_);
    session.Bind(input_ids_, output_ids_);
    std::vector<kit::Array> outputs = session.Run(inputs);
    for (kit::Array& output : outputs) {
      if (const char* storage = StorageOf(output.type)) output.type = storage;
    }
    return outputs;
  }

 private:
  void Add(const std::string& name, const armnn::BindingPointInfo& binding,
           std::vector<armnn::LayerBindingId>& ids) {
    kit::Tensor tensor = Describe(binding.second);
    tensor.name = name;
    if (const char* storage = StorageOf(tensor.type)) tensor.type = storage;

    const bool is_input = &ids == &input_ids_;
    kit::Node node;
    node.kind = is_input ? "input" : "output";
    node.binding = static_cast<int32_t>(ids.size());
    (is_input ? node.outputs : node.inputs)
        .push_back(static_cast<uint32_t>(interface_.tensors.size()));
    interface_.tensors.push_back(std::move(tensor));
    interface_.nodes.push_back(std::move(node));
    ids.push_back(binding.first);
  }

  armnnTfLiteParser::ITfLiteParserPtr parser_ = armnnTfLiteParser::ITfLiteParser::Create();
  armnn::INetworkPtr network_;
  kit::Graph interface_;
  std::vector<armnn::LayerBindingId> input_ids_;
  std::vector<armnn::LayerBindingId> output_ids_;
};

kit::Claim TfliteClaim() {
  kit::Claim claim{"tflite", "T7"};
  claim.types = {"f32", "i32", "u8", "i8", "i16"};
  if (TV_ARMNN_FROM_23_08) claim.types.insert(claim.types.end(), {"f16", "bool", "i64"});
  claim.ranks = std::vector<int64_t>{1, 2, 3, 4, 5};
  claim.lacks = {"several-blocks",  "variable",     "sparse",
                 "external-data",   "block-scales", "input-as-output",
                 "constant-output", "huge-graph",   "huge-interface"};
  claim.shows = "interface";
  // The parser has no way to say that a tensor has no scale, so the results of divisions show the
  // scales.
  claim.hidden_fields = {"variable", "quantization"};
  return claim;
}

}  // namespace
}  // namespace tensorvet::armnn_peer

int main(int argc, char** argv) {
  using namespace tensorvet;
  using namespace tensorvet::armnn_peer;
  if (const std::optional<int> status = TakeOptions(argc, argv)) return *status;

  kit::Adapter adapter{"Arm NN " + Release() + " TFLite parser", {TfliteClaim()}};
  adapter.read = [](const kit::Request& request) { return Parsed(request.file).interface(); };
  adapter.prepare = [](const kit::Request& request) { Parsed(request.file).Prepare(); };
  adapter.evaluate = [](const kit::Request& request) {
    return Parsed(request.file).Run(request.inputs);
  };
  adapter.tags = {Settings().backend};
  adapter.forks = true;
  return kit::Serve(adapter);
}
