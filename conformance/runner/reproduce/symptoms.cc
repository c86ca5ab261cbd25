#include "conformance/runner/reproduce/symptoms.h"

#include <fmt/format.h>

#include "conformance/runner/causes.h"
#include "conformance/runner/judge.h"
#include "conformance/runner/model_cases.h"
#include "tensorvet/wording.h"
#include "tools/convert.h"

namespace tensorvet {
namespace {

using Symptoms = std::vector<Symptom>;

// An ending by a signal goes by the signal alone: the last words before it are often chance.
std::string WayOfEnding(std::string_view message) {
  if (message.starts_with("SIG")) return std::string(message.substr(0, message.find(':')));
  return cause::OfEnding(message);
}

Result<Symptoms> SymptomsOf(const Response& response) {
  if (response.status == Response::kOk) return {};
  if (response.status == Response::kAborted) return Fail(ErrorKind::kIo, "{}", response.message);
  std::string ending = response.message;
  if (response.status != Response::kRefused)
    return Symptoms{{WayOfEnding(ending), Printable(ending), response.log}};
  const std::string status = cause::ExitStatus(response.exit_status);
  if (ending != status) ending = fmt::format("{}: {}", status, ending);
  return Symptoms{{fmt::format("{}: {}", status, cause::InLibraryMessage(response.message)),
                   Printable(ending), response.printed}};
}

Result<Symptoms> AskAdapter(Implementation& adapter, const Claims& claims, const Reading& model) {
  const Sample sample{
      .generation = &model.generation(), .graph = model.stated(), .file = BufferOf(model)};
  if (claims.Find(sample.graph.format) == nullptr)
    return Fail(ErrorKind::kUsage, "the adapter does not read {}", NameOf(sample.graph.format));
  Judge judge(adapter, claims, {});
  Symptoms symptoms;
  for (const Operation operation : {Operation::kRead, Operation::kPrepare, Operation::kRoundTrip}) {
    if (!claims.Has(operation)) continue;
    const Judgement judgement = judge.Run(CaseOfModel(sample, operation, ""), sample);
    if (judgement.status == Judgement::kAborted)
      return Fail(ErrorKind::kIo, "{}", judgement.abort_reason);
    for (const Failure& failure : judgement.failures) {
      const std::string start = fmt::format("{} in {}: ", NameOf(failure.kind), NameOf(operation));
      symptoms.push_back({start + failure.cause, start + failure.detail, failure.log});
    }
    if (!symptoms.empty()) break;
  }
  return symptoms;
}

}  // namespace

Observer ObserveCommand(const std::string& command, Encoding encoding,
                        std::chrono::duration<double> timeout) {
  const std::shared_ptr<Implementation> program = MakeAcceptsCommand(command, {}, timeout);
  return [program, encoding](const Reading& model) -> Result<Symptoms> {
    TV_LET(file, Encode(BufferOf(model), model.generation(), encoding));
    kit::Request request;
    // This becomes the file's extension.
    request.format = encoding == Encoding::kJson ? "json" : NameOf(model.stated().format);
    request.file = Copy(file.view);
    return SymptomsOf(program->Call(Operation::kRead, request));
  };
}

Result<Observer> ObserveAdapter(const std::vector<std::string>& command,
                                std::chrono::duration<double> timeout, std::string_view name) {
  const std::shared_ptr<Implementation> adapter = MakeAdapterProcess(command, timeout, name);
  TV_LET(claims, adapter->Describe());
  return [adapter, claims = claims](const Reading& model) {
    return AskAdapter(*adapter, claims, model);
  };
}

}  // namespace tensorvet
