// Reading and writing, beside Arm NN. Every side includes freeing what it made.
#include "armnn_generated.h"
#include "bench/bench.h"
#include "conformance/adapters/armnn/peer.h"
#include "conformance/runner/description.h"
#include "tensorvet/read.h"
#include "tensorvet/write.h"

namespace tensorvet::bench {
namespace {

using FileMaker = std::function<Buffer()>;

const Generation& PeerGeneration() { return *FindGeneration(armnn_peer::Release()).value(); }

void RegisterRead(const std::string& name, const FileMaker& file) {
  Register(name, [file] {
    return [bytes = Share(file())] { benchmark::DoNotOptimize(Read(bytes).value().valid()); };
  });
}

void RegisterWrite(const std::string& name, const FileMaker& file, const Generation* generation) {
  Register(name, [=] {
    const Reading reading = Read(Share(file())).value();
    return [graph = reading.graph().value(),
            target = generation ? generation : &reading.generation()] {
      benchmark::DoNotOptimize(Write(graph, *target).value().view.size());
    };
  });
}

// `file` is one that the peer saved, so both sides read the same bytes and write the same graph.
void RegisterArmnn(const std::string& input, const FileMaker& file, const Generation* generation) {
  RegisterRead("read/" + input + "/tensorvet", file);
  Register("read/" + input + "/all-rules",
           [file] { return [bytes = Share(file())] { ReadWithAllRules(bytes); }; });
  Register("read/" + input + "/armnn", [file] {
    return [bytes = file()] { benchmark::DoNotOptimize(armnn_peer::Load(bytes)); };
  });
  Register("read/" + input + "/verifier", [file] {
    return [bytes = file()] {
      flatbuffers::Verifier verifier(bytes.data(), bytes.size(), 64, UINT32_MAX);
      if (!verifier.VerifyBuffer<fb::armnn::SerializedGraph>(nullptr))
        throw std::runtime_error("the file is malformed");
    };
  });
  RegisterWrite("write/" + input + "/tensorvet", file, generation);
  Register("write/" + input + "/armnn", [file] {
    return [network = std::shared_ptr(armnn_peer::Load(file()))] {
      benchmark::DoNotOptimize(armnn_peer::SaveToText(*network));
    };
  });
}

}  // namespace

void RegisterCodecs(const std::vector<Path>& models) {
  for (const bool varied : {false, true}) {
    for (const size_t layers : {1U, 10U, 100U, 1000U, 10000U, 100000U, 1000000U}) {
      const std::string input = fmt::format("{}-chain-{}", varied ? "varied" : "uniform", layers);
      const auto ours = [=](const Generation& generation) {
        return [=, &generation] {
          return Copy(
              Write(Graph::Make(Chain(generation.format, layers, varied)).value(), generation)
                  ->view);
        };
      };

      const FileMaker theirs = [=] {
        return armnn_peer::Save(
            *armnn_peer::Build(Describe(Chain(Format::kArmnn, layers, varied))));
      };
      if (layers <= 100000) {
        RegisterArmnn(input, theirs, &PeerGeneration());
      } else {
        RegisterRead("read/" + input + "/tensorvet", ours(PeerGeneration()));
        RegisterWrite("write/" + input + "/tensorvet", ours(PeerGeneration()), &PeerGeneration());
      }
      for (const Format other : {Format::kTosa, Format::kTflite}) {
        RegisterRead(fmt::format("read/{}/{}", input, NameOf(other)), ours(NewestOf(other)));
        RegisterWrite(fmt::format("write/{}/{}", input, NameOf(other)), ours(NewestOf(other)),
                      nullptr);
      }
    }
  }
  for (const Path& model : models) {
    RegisterArmnn(model.stem(), [model] { return Copy(ReadFile(model).value().view); }, nullptr);
  }
}

}  // namespace tensorvet::bench
