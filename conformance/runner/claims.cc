#include "conformance/runner/claims.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/cases/traits.h"
#include "conformance/runner/hidden_fields.h"

namespace tensorvet {
namespace {

Result<std::vector<const Generation*>> GenerationsIn(const kit::Claim& claim) {
  std::vector<const Generation*> listed;
  for (const std::string& name : claim.generations) {
    TV_LET(generation, FindGeneration(name));
    listed.push_back(generation);
  }
  std::ranges::sort(listed, {}, &Generation::order);
  if (!listed.empty()) return listed;

  TV_LET(newest, FindGeneration(claim.generation));
  const std::span<const Generation> all = GenerationsOf(newest->format);
  const Generation* oldest = &*std::ranges::find(all, newest->family, &Generation::family);
  if (!claim.oldest.empty()) {
    TV_LET(named, FindGeneration(claim.oldest));
    oldest = named;
  }
  if (oldest->format != newest->format || oldest->order > newest->order) {
    return Fail(ErrorKind::kUsage, "{} to {} is not a range of generations of the format {}",
                oldest->name, newest->name, Quoted(claim.format));
  }
  for (int order = oldest->order; order <= newest->order; ++order) listed.push_back(&all[order]);
  return listed;
}

// A misspelt word would silently narrow a claim.
Status RequireAmong(const std::vector<std::string>& words, std::span<const std::string_view> known,
                    std::string_view member) {
  for (const std::string& word : words) {
    if (std::ranges::count(known, word) > 0) continue;
    return Fail(ErrorKind::kUsage, "{} cannot have {}; it takes {}", member, Quoted(word),
                fmt::join(known, ", "));
  }
  return {};
}

Result<FormatClaim> CheckClaim(const kit::Claim& claim) {
  TV_LET(generations, GenerationsIn(claim));
  FormatClaim checked{generations.back(), generations};
  for (const Generation* generation : generations) {
    if (FindFormat(claim.format) == generation->format) continue;
    return Fail(ErrorKind::kUsage, "{} is not a generation of the format {}", generation->name,
                Quoted(claim.format));
  }
  for (const std::string& name : claim.types) {
    const auto type = FindType(name);
    if (!type) return Fail(ErrorKind::kUsage, "{} is not a type", Quoted(name));
    checked.types.push_back(*type);
  }
  if (claim.operators) checked.operators.emplace(claim.operators->begin(), claim.operators->end());
  if (claim.ranks) checked.ranks.emplace(claim.ranks->begin(), claim.ranks->end());
  if (claim.features) {
    TV_TRY(RequireAmong(*claim.features, FeatureNames(), "features"));
    checked.features.emplace(claim.features->begin(), claim.features->end());
  }
  TV_TRY(RequireAmong(claim.lacks, FeatureNames(), "lacks"));
  for (const std::string& feature : claim.lacks) {
    if (!checked.features) checked.features.emplace(FeatureNames().begin(), FeatureNames().end());
    checked.features->erase(feature);
  }
  TV_TRY(RequireAmong({claim.shows}, kShowsNames, "shows"));
  checked.shows =
      static_cast<Shows>(std::ranges::find(kShowsNames, claim.shows) - kShowsNames.begin());
  TV_TRY(RequireAmong(claim.hidden_fields, HideableFields(), "hidden_fields"));
  checked.hidden_fields.insert(claim.hidden_fields.begin(), claim.hidden_fields.end());
  checked.validates = claim.validates;
  checked.optimizes = claim.optimizes;
  return checked;
}

// "label: a, b", in a line of its own.
template <typename Range>
void AddList(std::string_view label, const Range& items, std::vector<std::string>& lines) {
  if (!items.empty())
    lines.push_back(Printable(fmt::format("{}: {}", label, fmt::join(items, ", "))));
}

void AddLinesOf(const FormatClaim& claim, std::vector<std::string>& lines) {
  std::vector<std::string_view> names;
  names.reserve(claim.generations.size());
  for (const Generation* generation : claim.generations) names.push_back(generation->name);
  AddList(NameOf(claim.newest->format), names, lines);
  names.clear();
  for (const DataType type : claim.types) names.push_back(NameOf(type));
  AddList("only the types", names, lines);
  if (!claim.operators) {
    lines.emplace_back("its operators are not stated");
  } else if (!claim.operators->contains("*")) {
    lines.push_back("only " + Counted(claim.operators->size(), "operator"));
  }
  if (claim.ranks) AddList("only the ranks", *claim.ranks, lines);
  names.clear();
  for (const std::string_view feature : FeatureNames()) {
    if (claim.features && !claim.features->contains(feature)) names.push_back(feature);
  }
  AddList("not the features", names, lines);
  if (claim.shows == Shows::kInterface) lines.emplace_back("it shows only inputs and outputs");
  if (claim.shows == Shows::kNothing) lines.emplace_back("it only accepts or refuses");
  AddList("it does not show", claim.hidden_fields, lines);
  if (!claim.validates) lines.emplace_back("it does not validate");
  if (claim.optimizes) lines.emplace_back("it may change the operators of what it saves");
}

}  // namespace

Result<Claims> Claims::From(const kit::Description& description) {
  Claims claims;
  claims.name = Printable(description.name.substr(0, 80));
  claims.tags.insert(description.tags.begin(), description.tags.end());
  claims.command = Printable(description.command);
  claims.unknown_members.insert_range(description.unknown_members);
  for (const kit::Claim& claim : description.claims) {
    TV_LET(checked, CheckClaim(claim));
    if (claims.Find(checked.newest->format)) {
      return Fail(ErrorKind::kUsage, "it lists the format {} twice",
                  NameOf(checked.newest->format));
    }
    claims.formats.push_back(std::move(checked));
  }
  // Other names may be operations of a later runner.
  for (size_t i = 0; i < kOperationNames.size(); ++i) {
    if (std::ranges::count(description.operations, kOperationNames[i]) > 0)
      claims.operations.push_back(static_cast<Operation>(i));
  }
  if (claims.formats.empty() || claims.operations.empty()) {
    return Fail(ErrorKind::kUsage, "it claims no format, or none of the operations {}",
                fmt::join(kOperationNames, ", "));
  }
  return claims;
}

const FormatClaim* Claims::Find(Format format) const {
  const auto found = std::ranges::find_if(
      formats, [format](const FormatClaim& each) { return each.newest->format == format; });
  return found == formats.end() ? nullptr : &*found;
}

bool Claims::Has(Operation operation) const {
  return std::ranges::count(operations, operation) > 0;
}

std::vector<std::string> Claims::Lines() const {
  std::vector<std::string_view> names;
  names.reserve(operations.size());
  for (const Operation operation : operations) names.push_back(NameOf(operation));
  std::vector<std::string> lines;
  AddList("operations", names, lines);
  for (const FormatClaim& claim : formats) AddLinesOf(claim, lines);
  AddList("IGNORED, since no member has such a name", unknown_members, lines);
  return lines;
}

}  // namespace tensorvet
