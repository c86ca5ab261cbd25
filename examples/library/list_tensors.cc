// Lists the tensors of a valid model in either format.
#include <tensorvet/read.h>

#include <fstream>
#include <iostream>
#include <iterator>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ifstream file(argv[1], std::ios::binary);
  const tensorvet::Buffer bytes(std::istreambuf_iterator<char>(file), {});
  const auto graph = tensorvet::Read(tensorvet::Share(bytes)).and_then(&tensorvet::Reading::graph);
  if (!graph) {
    std::cerr << graph.error().message << "\n";
    return 1;
  }
  for (tensorvet::TensorId id = 0; id < graph->stated().tensors.size(); ++id) {
    const tensorvet::TensorInfo info = graph->InfoOf(id);
    std::cout << tensorvet::Quoted(graph->stated().TensorName(id)) << ": " << NameOf(info.type())
              << " " << info.shape().ToString() << "\n";
  }
}
