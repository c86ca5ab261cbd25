// Reading TFLite with all rules, beside LiteRT's C API. Every side includes freeing what it made.
#include <dlfcn.h>

#include <cstdlib>

#include "bench/bench.h"
#include "tensorvet/write.h"

namespace tensorvet::bench {
namespace {

// The library in LiteRT's wheel, which has no headers. $LITERT_LIBRARY gives its path.
class LiteRt {
 public:
  static const LiteRt& Loaded() {
    static const LiteRt library;
    return library;
  }

  void Load(Bytes file) const {
    void* model = nullptr;
    if (create_(environment_, file.data(), file.size(), &model) != 0)
      throw std::runtime_error("LiteRT refuses the file");
    destroy_(model);
  }

 private:
  LiteRt() {
    const char* path =
        std::getenv("LITERT_LIBRARY");  // NOLINT(concurrency-mt-unsafe): there is one thread.
    void* library = path != nullptr ? dlopen(path, RTLD_NOW) : nullptr;
    if (library == nullptr) throw std::runtime_error("LITERT_LIBRARY does not name libLiteRt.so");
    create_ = reinterpret_cast<decltype(create_)>(dlsym(library, "LiteRtCreateModelFromBuffer"));
    destroy_ = reinterpret_cast<decltype(destroy_)>(dlsym(library, "LiteRtDestroyModel"));
    const auto create_environment = reinterpret_cast<int (*)(int, const void*, void**)>(
        dlsym(library, "LiteRtCreateEnvironment"));
    if (create_environment(0, nullptr, &environment_) != 0)
      throw std::runtime_error("LiteRT has no environment");
  }

  int (*create_)(void* environment, const void* file, size_t size, void** model) = nullptr;
  void (*destroy_)(void* model) = nullptr;
  void* environment_ = nullptr;
};

void RegisterCheck(const std::string& input, const std::function<SharedBytes()>& file) {
  Register("check/" + input + "/tensorvet",
           [file] { return [bytes = file()] { ReadWithAllRules(bytes); }; });
  Register("check/" + input + "/litert", [file] {
    return [bytes = file(), &litert = LiteRt::Loaded()] { litert.Load(bytes.view); };
  });
}

}  // namespace

void RegisterTflite(const std::vector<Path>& models) {
  for (const size_t operators : {1U, 10U, 100U, 1000U, 10000U, 100000U}) {
    RegisterCheck(fmt::format("tflite-chain-{}", operators), [operators] {
      const Graph chain = Graph::Make(Chain(Format::kTflite, operators, /*varied=*/false)).value();
      return Write(chain, NewestOf(Format::kTflite)).value();
    });
  }
  for (const Path& model : models) {
    RegisterCheck(model.stem(), [model] { return Share(Copy(ReadFile(model).value().view)); });
  }
}

}  // namespace tensorvet::bench
