// A read-only adapter: it tells the suite what the library made of a file.
#include <tensorvet/adapter.h>

#include "my_reader.h"

namespace kit = tensorvet::kit;

// An exception from the library is a refusal.
kit::Graph Read(const kit::Request& request) {
  const my_reader::Model model = my_reader::Load(request.file);
  kit::Graph graph;
  for (const my_reader::Layer& layer : model.layers) {
    kit::Node& node = graph.nodes.emplace_back();
    node.kind = layer.kind;
    node.name = layer.name;
    node.binding = layer.binding;
    node.inputs = layer.inputs;
    node.outputs = layer.outputs;
  }
  for (const my_reader::Tensor& tensor : model.tensors) {
    kit::Tensor& described = graph.tensors.emplace_back();
    described.type = tensor.is_float ? "f32" : "i32";
    described.shape.emplace(tensor.sizes.begin(), tensor.sizes.end());
  }
  return graph;
}

int main() {
  // Cases of later generations and of other types are skipped.
  kit::Adapter adapter{"my reader", {{"armnn", "20.08", "19.08", {"f32", "i32"}}}};
  adapter.read = Read;
  return kit::Serve(adapter);
}
