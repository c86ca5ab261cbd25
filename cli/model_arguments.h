// The arguments that the commands on one model share.
#pragma once

#include <string>

#include "cli/command.h"
#include "tools/model.h"

namespace tensorvet::cli {

// FILE and --generation.
class InputModel {
 public:
  void Declare(Options& options) {
    options.Value("file", "FILE", path_, "A model, binary or JSON", true);
    options.Generation(generation_);
  }

  const std::string& path() const { return path_; }

  Result<Model> Load() const {
    TV_LET(generation, OptionalGeneration(generation_));
    return LoadModel(Path(path_), generation);
  }

  // Puts the file's name in front of an error that concerns its content.
  template <typename T>
  Result<T> Blamed(Result<T> result) const {
    if (result) return result;
    return std::unexpected(InFile(path_, std::move(result.error())));
  }

 private:
  std::string path_;
  std::string generation_;
};

// --output and --overwrite.
class OutputModel {
 public:
  static constexpr const char* kEncodedByName = "Where to write; JSON if the name ends in .json";

  void Declare(Options& options, const char* help = kEncodedByName) {
    options.Value("-o,--output", "OUT", path_, help, true);
    options.Flag("--overwrite", overwrite_, "Allow OUT to be the input");
  }

  const std::string& path() const { return path_; }

  Status Protect(const InputModel& input) const {
    return ProtectInput(input.path(), path_, overwrite_);
  }

 private:
  std::string path_;
  bool overwrite_ = false;
};

}  // namespace tensorvet::cli
