#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <new>

#include "cli/command.h"
#include "tensorvet/format.h"
#include "tools/text.h"

namespace tensorvet::cli {

namespace {

bool is_stdout_taken = false;

// An empty value mostly comes from a shell variable that is not set, and must not pass for no
// value.
std::string RefuseEmpty(const std::string& value) {
  if (value.empty()) return "its value is empty";
  return "";
}

}  // namespace

void Options::Flag(const char* names, bool& value, const std::string& help) {
  app_.add_flag(names, value, help);
}

void Options::Value(const char* names, const char* type, std::string& value,
                    const std::string& help, bool required) {
  app_.add_option(names, value, help)->type_name(type)->required(required)->check(RefuseEmpty);
}

void Options::Value(const char* names, const char* type, uint64_t& value, const std::string& help) {
  app_.add_option(names, value, help)
      ->type_name(type)
      ->check(CLI::NonNegativeNumber.description(""));
}

void Options::Value(const char* names, const char* type, double& value, const std::string& help) {
  app_.add_option(names, value, help)
      ->type_name(type)
      ->check(CLI::Range(0.001, 1e7).description(""));
}

void Options::Values(const char* names, const char* type, std::vector<std::string>& values,
                     const std::string& help, bool required) {
  CLI::Option* option = app_.add_option(names, values, help)->type_name(type)->required(required);
  if (names[0] == '-') option->allow_extra_args(false)->check(RefuseEmpty);
}

void Options::Generation(std::string& name) {
  Value("--generation", "NAME", name,
        "Which generation wrote an ambiguous file, such as G5 or 1.0");
}

Result<const Generation*> OptionalGeneration(const std::string& name) {
  return name.empty() ? nullptr : FindGeneration(name);
}

Status ProtectInput(const Path& input, const Path& output, bool overwrite) {
  if (overwrite || !IsSameFile(input == kStandardStream ? "/dev/stdin" : input, output)) return {};
  return Fail(ErrorKind::kUsage, "{} is an input; give --overwrite to replace it",
              Quoted(output.string()));
}

Status RequireSaneJobs(uint64_t jobs) {
  constexpr uint64_t kMaxJobs = 256;
  if (jobs >= 1 && jobs <= kMaxJobs) return {};
  return Fail(ErrorKind::kUsage, "--jobs takes 1 to {}", kMaxJobs);
}

void MakeRoomFor(const Path& output) {
  if (IsStandardOutput(output)) is_stdout_taken = true;
}

void Print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), is_stdout_taken ? stderr : stdout);
}

namespace {

struct Entry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

constexpr Entry kCommands[] = {
    {"conform", "Run the suite against an implementation", MakeConform},
    {"report", "Put several runs' reports into one table and one page", MakeReport},
    {"matrix", "Run each implementation's writer against each one's reader", MakeMatrix},
    {"export", "Write every case as files, with a manifest", MakeExport},
    {"serve", "Act as the adapter for the built-in core", MakeServe},
    {"check", "Give the verdict on model files, with every violation", MakeCheck},
    {"inspect", "List a model's tensors", MakeInspect},
    {"diff", "Compare what two models mean", MakeDiff},
    {"convert", "Convert between binary and JSON, generations and formats", MakeConvert},
    {"repair", "Mend the faults that have exactly one right fix", MakeRepair},
    {"reduce", "Find the smallest model on which a command still fails", MakeReduce},
    {"strip", "Take the weights, names and descriptions out of a model", MakeStrip},
    {"eval", "Evaluate a graph of divisions", MakeEval},
    {"rules", "Explain the rules", MakeRules},
};

int ShowError(const Error& error) {
  std::fflush(stdout);
  std::fputs(fmt::format("tensorvet: {}\n", error.message).c_str(), stderr);
  return error.kind == ErrorKind::kMalformed || error.kind == ErrorKind::kInvalid ? kFinding
                                                                                  : kNotDone;
}

// Input files are mapped, so one that is cut short while it is read raises SIGBUS.
void ReportCutFile(int /*signal*/) {
  constexpr std::string_view kMessage =
      "tensorvet: an input file was cut short, or its disk failed, while it was being read\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kNotDone);
}

bool EndsInBareSeparator(std::span<char*> arguments) {
  const auto separator = std::ranges::find(arguments, std::string_view("--"));
  return arguments.end() - separator == 1;
}

// The arguments as CLI11 takes them: last first, and with --models before each of its paths. If it
// collected those itself, it would swallow a "--" after them.
std::vector<std::string> ArgumentsForParser(std::span<char*> given) {
  std::vector<std::string> arguments;
  bool is_in_paths = false;
  bool is_past_options = false;
  for (const std::string_view argument : given.subspan(1)) {
    is_past_options = is_past_options || argument == "--";
    if (argument.starts_with('-')) {
      is_in_paths = argument == "--models" && !is_past_options;
    } else if (is_in_paths && arguments.back() != "--models") {
      arguments.emplace_back("--models");
    }
    arguments.emplace_back(argument);
  }
  std::ranges::reverse(arguments);
  return arguments;
}

int Main(int argc, char** argv) {
  std::signal(SIGBUS, ReportCutFile);
  // A write past the size limit then fails like any other, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  if (EndsInBareSeparator({argv, static_cast<size_t>(argc)})) {
    return ShowError({ErrorKind::kUsage, "nothing follows --; is a variable empty?"});
  }
  CLI::App app(fmt::format("Conformance suite for tensor metadata in {} models",
                           tensorvet::FormatTitles(" and ")),
               "tensorvet");
  app.set_version_flag("--version", "tensorvet " TENSORVET_VERSION);
  app.footer("Exit status: 0 all is well, 1 a finding, 2 the job could not be done.");
  app.require_subcommand(0, 1);
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
  // Declaring the options of all commands would take a fifth of the time of a small job.
  const std::string_view first = argc > 1 ? argv[1] : "";
  const bool names_a_command = std::ranges::contains(kCommands, first, &Entry::name);
  if (!names_a_command && !first.empty() && !first.starts_with('-'))
    return ShowError({ErrorKind::kUsage, "there is no command " + Quoted(first) + "; see --help"});
  for (const Entry& entry : kCommands) {
    if (names_a_command && first != entry.name) continue;
    auto& [parser, command] =
        commands.emplace_back(app.add_subcommand(entry.name, entry.summary), entry.make());
    Options options(*parser);
    command->Declare(options);
  }
  try {
    app.parse(ArgumentsForParser({argv, static_cast<size_t>(argc)}));
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    // The value of an unknown option passes for another argument, which the parser would blame.
    for (const std::string& argument : app.remaining(true)) {
      if (!argument.starts_with('-') || argument == "--") continue;
      const char* hint = first == "conform" ? "; an adapter's command line goes after --" : "";
      return ShowError({ErrorKind::kUsage,
                        fmt::format("unknown option {}{}; see --help", Quoted(argument), hint)});
    }
    return ShowError({ErrorKind::kUsage, Printable(error.what()) + "; see --help"});
  }
  for (const auto& [parser, command] : commands) {
    if (!parser->parsed()) continue;
    const Result<ExitStatus> status = command->Run();
    if (!status) return ShowError(status.error());
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      return ShowError({ErrorKind::kIo, "cannot write to standard output"});
    return *status;
  }
  std::fputs(app.help().c_str(), stderr);
  return kNotDone;
}

}  // namespace
}  // namespace tensorvet::cli

int main(int argc, char** argv) {
  try {
    return tensorvet::cli::Main(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("tensorvet: out of memory\n", stderr);
    return tensorvet::cli::kNotDone;
  }
}
