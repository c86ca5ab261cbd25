// Known-failure files: a list survives being written, and an update makes it fit the run.
#include "conformance/known_failures.h"
#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensorvet;
  using namespace tensorvet::fuzz;
  Result<KnownFailures> known = KnownFailures::Parse({data, size});
  if (!known) {
    RequirePrintable(known.error().message);
    return 0;
  }
  const std::string text = known->ToString();
  Require(RequireOk(KnownFailures::Parse(AsBytes(text)), "a written list parses") == *known,
          "a written list is the same", text);

  const std::vector<CaseResult> results{
      {"armnn/read/shape.rank/19.08/bad-rank6", FailureKind::kCrash, "SIGSEGV"},
      {"armnn/read/shape.rank/20.02/bad-rank6", FailureKind::kCrash, "SIGSEGV"},
      {"armnn/read/shape.rank/20.02/bad-rank0", FailureKind::kAccepted, "a file"},
      {"armnn/read/shape.rank/20.02/good-rank0", std::nullopt, ""},
      {"tosa/generated/1/7", FailureKind::kWrong, "data is not kept"}};
  known->Update(results);
  const KnownFailures updated =
      RequireOk(KnownFailures::Parse(AsBytes(known->ToString())), "an updated list parses");
  Require(updated.Stale(results, true).empty(), "an updated list has nothing stale",
          known->ToString());
  for (const CaseResult& result : results) {
    Require(!result.kind || updated.Find(result.name, *result.kind, result.cause),
            "an updated list knows each failure", known->ToString());
  }
  return 0;
}
