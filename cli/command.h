// What the commands share. Each parses its options, calls a library and prints.
#pragma once

#include <functional>
#include <string>

#include "tensorvet/generation.h"
#include "tensorvet/result.h"
#include "tools/files.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own name.
class App;
}

namespace tensorvet::cli {

enum ExitStatus : int {
  kAllWell = 0,
  kFinding = 1,  // A malformed or invalid file, a failed case, a difference.
  kNotDone = 2,
};

// Declares options without CLI11's headers, which are slow to compile.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  void Flag(const char* names, bool& value, const std::string& help);
  // A name without dashes is a positional argument, and is required.
  void Value(const char* names, const char* type, std::string& value, const std::string& help,
             bool required = false);
  void Value(const char* names, const char* type, uint64_t& value, const std::string& help);
  void Value(const char* names, const char* type, double& value, const std::string& help);
  // An option that may be repeated, or any number of positional arguments.
  void Values(const char* names, const char* type, std::vector<std::string>& values,
              const std::string& help, bool required = false);
  void Generation(std::string& name);

 private:
  CLI::App& app_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Options& options) = 0;
  virtual Result<ExitStatus> Run() = 0;
};

std::unique_ptr<Command> MakeCheck();
std::unique_ptr<Command> MakeConform();
std::unique_ptr<Command> MakeConvert();
std::unique_ptr<Command> MakeDiff();
std::unique_ptr<Command> MakeEval();
std::unique_ptr<Command> MakeExport();
std::unique_ptr<Command> MakeInspect();
std::unique_ptr<Command> MakeMatrix();
std::unique_ptr<Command> MakeReduce();
std::unique_ptr<Command> MakeRepair();
std::unique_ptr<Command> MakeReport();
std::unique_ptr<Command> MakeRules();
std::unique_ptr<Command> MakeServe();
std::unique_ptr<Command> MakeStrip();

// Null for an empty name.
[[nodiscard]] Result<const Generation*> OptionalGeneration(const std::string& name);

// Fails if writing `output` would replace `input`, unless the user asked for that.
[[nodiscard]] Status ProtectInput(const Path& input, const Path& output, bool overwrite);

[[nodiscard]] Status RequireSaneJobs(uint64_t jobs);

// If the file `output` is standard output, Print() goes to standard error from now on.
void MakeRoomFor(const Path& output);

// To standard output. main() reports a failed write.
void Print(std::string_view text);

}  // namespace tensorvet::cli
