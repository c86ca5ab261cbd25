#include "tools/rewrite.h"

#include <fmt/format.h>

#include <set>

#include "tensorvet/format.h"
#include "tensorvet/operators.h"
#include "tensorvet/write.h"

namespace tensorvet {
namespace {

std::set<std::string_view> BrokenRules(const Reading& reading) {
  std::set<std::string_view> rules;
  for (const Violation& violation : reading.violations()) {
    if (violation.required()) rules.insert(NameOf(violation.rule));
  }
  return rules;
}

}  // namespace

Result<Reading> WrittenLike(const StatedGraph& graph, const Reading& like) {
  // A file that records no generation may need a later one than its fields show.
  const bool needs_later = !FactsOf(graph.format).records_generation &&
                           like.oldest_reader().order > like.generation().order;
  TV_LET(file, WriteAsStated(graph, needs_later ? like.oldest_reader() : like.generation()));
  TV_LET(reading, Read(file, &like.generation()));
  CheckOperators(reading);
  const std::set<std::string_view> before = BrokenRules(like);
  const std::set<std::string_view> after = BrokenRules(reading);
  if (after == before) return reading;
  return Fail(ErrorKind::kUnsupported, "it breaks the rules [{}], but a new file would break [{}]",
              fmt::join(before, ", "), fmt::join(after, ", "));
}

}  // namespace tensorvet
