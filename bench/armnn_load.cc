// Loads a model with Arm NN's deserializer, and does nothing else.
#include <armnnDeserializer/IDeserializer.hpp>
#include <filesystem>
#include <fstream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::vector<uint8_t> bytes(std::filesystem::file_size(argv[1]));
  std::ifstream(argv[1], std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  return armnnDeserializer::IDeserializer::Create()->CreateNetworkFromBinary(bytes) ? 0 : 1;
}
