#include "tools/reduce/reduce.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/model_arguments.h"
#include "cli/progress.h"
#include "conformance/runner/libraries.h"
#include "conformance/runner/process/supervisor.h"
#include "conformance/runner/reproduce/reproducer.h"
#include "tensorvet/wording.h"
#include "tools/convert.h"
#include "tools/rewrite.h"
#include "tools/strip/strip.h"

namespace tensorvet::cli {
namespace {

// "3 operators, 812 bytes".
std::string SizeOf(const Reading& model) {
  const auto computes = [](const Node& node) {
    return node.inputs.count > 0 && node.kind != NodeKind::kOutput;
  };
  const StatedGraph& graph = model.stated();
  return fmt::format("{}, {}", Counted(std::ranges::count_if(graph.nodes, computes), "operator"),
                     Counted(graph.source.size(), "byte"));
}

class ReduceCommand : public Command {
 public:
  void Declare(Options& options) override {
    input_.Declare(options);
    options.Values("adapter", "ARG", adapter_,
                   "After --: an adapter's command line, in place of --fails");
    options.Value("--fails", "COMMAND", command_, "A shell command that fails; {} is the file");
    options.Value("--library", "NAME", library_,
                  "An installed Python library, in place of --fails");
    options.Value("-o,--output", "OUT", output_, OutputModel::kEncodedByName, true);
    options.Value("--matching", "TEXT", matching_, "Count only a failure that prints this");
    options.Value("-j,--jobs", "N", jobs_, "Programs to run at once (default: 1)");
    options.Value("--time", "SECONDS", seconds_, "Then write the smallest model so far");
    options.Value("--timeout", "SECONDS", timeout_, "A longer run is a hang (default: 300)");
    options.Value("--tries", "N", tries_,
                  "Runs that a model must pass (default: as many as the failure's rate needs)");
  }

  Result<ExitStatus> Run() override {
    if (seconds_ > 0) deadline_ = After(Seconds(seconds_));
    TV_TRY(CheckOptions());
    TV_LET(model, input_.Load());
    TV_LET(original, Reducible(model).transform_error([this](const Error& error) {
      return InFile(input_.path(),
                    {ErrorKind::kUnsupported, "it cannot be reduced: " + error.message});
    }));

    const Supervisor supervisor;
    TV_LET(observers, Observers(model.encoding));
    Reproducer reproducer(std::move(observers), matching_, std::max<uint64_t>(tries_, 1));
    TV_TRY(reproducer.Learn(original).transform_error([this](Error error) {
      if (error.kind == ErrorKind::kUsage && !command_.empty() && !command_.contains("{}"))
        error.message +=
            ". The command has no {} for the file, so it got the model only as standard input";
      return error;
    }));
    MakeRoomFor(output_);
    Print(fmt::format("the original ({}) fails with {}\n", SizeOf(original),
                      reproducer.symptom().shown));
    std::fflush(stdout);

    const Reading smallest = Search(original, reproducer);
    TV_TRY(Save(smallest, output_));
    Describe(original, smallest, reproducer);
    if (reproducer.error()) return std::unexpected(*reproducer.error());
    if (Interrupted()) return Fail(ErrorKind::kIo, "interrupted");
    return kAllWell;
  }

 private:
  Status CheckOptions() const {
    if (std::ranges::count(std::array{command_.empty(), library_.empty(), adapter_.empty()},
                           false) != 1)
      return Fail(ErrorKind::kUsage, "give one of --fails COMMAND, --library NAME and -- ADAPTER");
    TV_TRY(RequireSaneJobs(jobs_));
    if (!ProtectInput(input_.path(), output_, false))
      return Fail(ErrorKind::kUsage, "{} is the input, which is never changed", Quoted(output_));
    return RequireWritable(output_);
  }

  static Result<Reading> Reducible(const Model& model) {
    TV_LET(reading, model.OnlyReading());
    TV_TRY(RequireWholeModel(model));
    TV_TRY(WrittenLike(reading.stated(), reading));
    return reading;
  }

  Result<std::vector<Observer>> Observers(Encoding encoding) {
    if (!library_.empty()) {
      TV_LET(library, FindLibrary(library_));
      adapter_ = library.command;
    }
    const Seconds timeout(timeout_);
    std::vector<Observer> observers;
    while (observers.size() < jobs_) {
      TV_LET(observer, adapter_.empty() ? ObserveCommand(command_, encoding, timeout)
                                        : ObserveAdapter(adapter_, timeout, library_));
      observers.push_back(std::move(observer));
    }
    return observers;
  }

  bool IsOutOfTime() const { return std::chrono::steady_clock::now() > deadline_; }

  Reading Search(Reading best, Reproducer& reproducer) const {
    ProgressLine progress;
    std::string size = SizeOf(best);
    const auto first_failing = [&](std::span<const Reading> candidates) {
      const std::optional<size_t> failing = reproducer.FirstFailing(candidates);
      if (failing) size = SizeOf(candidates[*failing]);
      if (progress.IsDue()) progress.Show(fmt::format("{} after {} runs", size, reproducer.runs()));
      return failing;
    };
    const auto should_stop = [&] { return Interrupted() || IsOutOfTime() || reproducer.error(); };
    // A failure that comes only now and then shows on the second look. The search then goes on with
    // more tries for each model.
    do {
      best = Reduce(best, {first_failing, should_stop, reproducer.at_once(), /*strips=*/true});
    } while (reproducer.RaiseTriesFor(best, should_stop));
    progress.Erase();
    return best;
  }

  void Describe(const Reading& original, const Reading& smallest,
                const Reproducer& reproducer) const {
    if (IsOutOfTime() || Interrupted() || reproducer.error()) Print("the search stopped early\n");
    if (reproducer.tries() > 1)
      Print(fmt::format("each model had up to {} runs to fail in\n", reproducer.tries()));
    Print(fmt::format("wrote {}: {}, after {}\n", Printable(output_), SizeOf(smallest),
                      Counted(reproducer.runs(), "run")));
    if (smallest.stated().source.data() == original.stated().source.data())
      Print("left: all of the original, since no other file failed in the same way\n");
    for (const std::string& part : WhatIsLeft(smallest)) Print(fmt::format("left: {}\n", part));
  }

  InputModel input_;
  std::string output_;
  std::string command_;
  std::string library_;
  std::vector<std::string> adapter_;
  std::string matching_;
  uint64_t jobs_ = 1;
  uint64_t tries_ = 1;
  double seconds_ = 0;
  double timeout_ = 300;
  Deadline deadline_ = Deadline::max();
};

}  // namespace

std::unique_ptr<Command> MakeReduce() { return std::make_unique<ReduceCommand>(); }

}  // namespace tensorvet::cli
