// Runs a harness on saved inputs where there is no fuzzing engine, as with GCC.
#include <cstdio>

#include "fuzz/harness.h"
#include "tools/files.h"

int main(int argc, char** argv) {
  size_t count = 0;
  for (const char* argument : std::span(argv, static_cast<size_t>(argc)).subspan(1)) {
    if (argument[0] == '-') continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(argument)) {
      if (!entry.is_regular_file()) continue;
      const tensorvet::SharedBytes input = tensorvet::ReadFile(entry.path()).value();
      LLVMFuzzerTestOneInput(input.view.data(), input.view.size());
      ++count;
    }
  }
  std::printf("replayed %zu inputs\n", count);
  return count > 0 ? 0 : 1;
}
