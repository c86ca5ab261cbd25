#include "conformance/runner/known_failures.h"

#include "lib/testing.h"

namespace tensorvet {
namespace {

using enum FailureKind;
using testing::ElementsAre;
using testing::HasSubstr;

Result<KnownFailures> Parsed(std::string_view text) { return KnownFailures::Parse(AsBytes(text)); }

const std::vector<CaseResult> kResults{
    {"armnn/read/shape.rank/19.08/bad-rank6", {{kCrash, "SIGSEGV"}}},
    {"armnn/read/shape.rank/20.02/bad-rank6", {{kCrash, "SIGSEGV"}}},
    {"armnn/read/shape.rank/20.02/bad-rank0"},
    {"armnn/generated/1/4", {{kCrash, "SIGSEGV"}}}};

TEST(KnownFailures, AnEntryIsStaleOnceItsOwnFailureGoesEvenIfAnotherStays) {
  const KnownFailures known = Ok(Parsed("wrong \"a\" x/* # one\nwrong \"b\" x/* # two\n"));
  EXPECT_THAT(known.Stale({{"x/y", {{kWrong, "a"}, {kWrong, "b"}}}}, true), testing::IsEmpty());
  EXPECT_THAT(known.Stale({{"x/y", {{kWrong, "b"}}}}, true),
              ElementsAre(HasSubstr("did not fail so")));
}

TEST(KnownFailures, AWithdrawnCaseIsNotStaleAndLeavesOnAnUpdate) {
  KnownFailures known = Ok(Parsed("refused tosa/*/type.kept/shape tosa/x # why\n"));
  const std::vector<CaseResult> results{{"tosa/x", {{kRefused, "no"}}},
                                        {"tosa/y", {{kWrong, "a", true}}}};
  EXPECT_THAT(known.Stale(results, true), testing::IsEmpty());
  known.Update(results);
  EXPECT_EQ(known.ToString(), "refused  # why\n  tosa/x\n");
}

TEST(KnownFailures, AGarbledCauseOfTheFirstReleaseStillCoversItsCases) {
  const KnownFailures known =
      Ok(Parsed("garbled \"the message does not start with a length and\" x/y # why"));
  EXPECT_TRUE(known.Find("x/y", kGarbled, "the reply breaks the protocol"));
}

TEST(KnownFailures, AreReadAsPeopleSaveThem) {
  const KnownFailures clean = Ok(Parsed("crash \"SIG*\" a/b c/d # why\n"));
  for (const char* text : {"\xef\xbb\xbf"
                           "crash \"SIG*\" a/b c/d # why",
                           "CRASH\t\"SIG*\"  # why\r\n\r\n  a/b,\r\n  c/d,\r\n",
                           "Crash \"SIG*\" a/b // why\r c/d\r"}) {
    EXPECT_EQ(Ok(Parsed(text)), clean) << text;
  }
}

TEST(KnownFailures, ErrorsGiveTheLineAndColumn) {
  const std::pair<const char*, const char*> rows[] = {
      {"\n  crush a/b # why", "line 2, column 3: \"crush\" is neither"},
      {"crash a/b", "column 10: the entry needs a reason"},
      {"crash \"SIG a/b # why", "column 7: the cause lacks"},
      {"a/b crash # why", "must follow a kind"},
      {"crash word # why", "column 7: \"word\" is not a case pattern"},
      {"\ncrash # why\n", "line 2, column 1: the entry has no case"}};
  for (const auto& [text, message] : rows)
    EXPECT_THAT(Parsed(text), FailsWith(ErrorKind::kUsage, message));
}

TEST(KnownFailures, ExpectOnlyTheStatedKindAndCauseOnTheCoveredCases) {
  const KnownFailures known = Ok(Parsed("crash \"SIGSEGV\" */bad-rank6 # why\nhang x/* # slow\n"));
  EXPECT_TRUE(known.Find(kResults[0].name, kCrash, "SIGSEGV"));
  EXPECT_FALSE(known.Find(kResults[0].name, kAccepted, "SIGSEGV"));
  EXPECT_FALSE(known.Find(kResults[0].name, kCrash, "SIGABRT"));
  EXPECT_FALSE(known.Find(kResults[2].name, kCrash, "SIGSEGV"));
}

TEST(KnownFailures, ExcuseAGeneratedCaseOnlyByACauseThatNamesOneBug) {
  const KnownFailures known =
      Ok(Parsed("crash \"SIGSEGV on a valid file\" a/b # why\ncrash \"SIGABRT: i < N\" a/c # "
                "why\nrefused a/d # why\n"));
  EXPECT_TRUE(known.Find("armnn/generated/9/9", kCrash, "SIGABRT: i < N"));
  EXPECT_FALSE(known.Find("armnn/generated/9/9", kCrash, "SIGSEGV on a valid file"));
  EXPECT_FALSE(known.Find("armnn/generated/9/9", kRefused, "unknown attribute"));
}

TEST(KnownFailures, TellExitStatusesApartUnlessTheEntryIsFromTheFirstRelease) {
  const KnownFailures known =
      Ok(Parsed("crash \"exit status 3\" a/new # why\ncrash \"exit status N\" a/old # why\n"));
  EXPECT_TRUE(known.Find("a/new", kCrash, "exit status 3"));
  EXPECT_FALSE(known.Find("a/new", kCrash, "exit status 4"));
  EXPECT_TRUE(known.Find("a/old", kCrash, "exit status 4"));
}

TEST(KnownFailures, AnUnstableEntryTakesAnyOutcomeButOnlyOfItsOwnCases) {
  const KnownFailures known = Ok(Parsed("unstable \"SIGSEGV\" */bad-rank6 # reads a null table\n"));
  EXPECT_TRUE(known.Find(kResults[0].name, kCrash, "SIGSEGV"));
  EXPECT_TRUE(known.Find(kResults[0].name, kRefused, "unknown attribute"));
  EXPECT_FALSE(known.Find(kResults[2].name, kCrash, "SIGSEGV"));
  EXPECT_FALSE(known.Find("armnn/generated/9/9", kCrash, "SIGSEGV"));
  EXPECT_FALSE(known.Find("armnn/generated/9/9", kRefused, "unknown attribute"));
}

TEST(KnownFailures, AreStaleWhereACoveredCasePassesOrNoneIsCovered) {
  const KnownFailures known = Ok(Parsed("crash armnn/read/* armnn/gone/* tosa/read/* # why\n"));
  EXPECT_THAT(known.Stale(kResults, false),
              ElementsAre(HasSubstr("armnn/read/* covers 1 case that passed")));
  EXPECT_THAT(known.Stale(kResults, true),
              ElementsAre(HasSubstr("passed"), "armnn/gone/* covers no case that ran"));
}

TEST(KnownFailures, AnUnstableCaseThatPassesMakesNoOtherEntryStale) {
  const std::string crashes = "crash armnn/read/* # why\n";
  const std::vector<CaseResult> results{{"armnn/read/a", {{kCrash, "SIGSEGV"}}}, {"armnn/read/b"}};
  EXPECT_THAT(Ok(Parsed(crashes + "unstable */b # why\n")).Stale(results, true),
              testing::IsEmpty());
  EXPECT_THAT(Ok(Parsed(crashes + "unstable */a # why\n")).Stale(results, true),
              ElementsAre(HasSubstr("such as armnn/read/b")));
}

TEST(KnownFailures, AnUpdateKeepsAPatternWhenOnlyAnUnstableCaseUnderItPasses) {
  const KnownFailures before =
      Ok(Parsed("# top\n\ncrash armnn/read/* # why\nunstable */b # why\n"));
  KnownFailures known = before;
  known.Update({{"armnn/read/a", {{kCrash, "SIGSEGV"}}}, {"armnn/read/b"}});
  EXPECT_EQ(known.ToString(), before.ToString());
}

TEST(KnownFailures, AnUpdateWidensPatternsAndKeepsReasonsAndComments) {
  KnownFailures known = Ok(Parsed(
      "# top\n\n# see the tracker\ncrash armnn/read/* # our reason\nhang armnn/gone/x # fixed\n"));
  known.Update(kResults);
  EXPECT_EQ(
      known.ToString(),
      "# top\n\n# see the tracker\ncrash  # our reason\n  armnn/read/shape.rank/*/bad-rank6\n\n"
      "crash \"SIGSEGV\"  # not yet explained\n  armnn/generated/1/4\n");
}

}  // namespace
}  // namespace tensorvet
