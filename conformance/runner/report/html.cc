// The page is built as a tree, so that no text from a file or an adapter can become markup.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "conformance/runner/report/report.h"
#include "tensorvet/rules.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

using pugi::xml_node;

// The filter is made of checkboxes and :has(), so that the page needs no script.
// A grid with many columns scrolls sideways, and its rules stay in view.
constexpr const char* kStyle = R"(
:root { color-scheme: light dark; --line: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 110rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: .3rem .5rem; border-bottom: 1px solid var(--line); vertical-align: top; overflow-wrap: anywhere; }
thead th { position: sticky; top: 0; background: Canvas; }
.grid { table-layout: fixed; }
.grid thead th { width: 7.5rem; z-index: 1; }
.grid tr > :first-child { width: 13rem; position: sticky; left: 0; background: Canvas; }
.grid tbody th, pre { font: 13px/1.5 ui-monospace, monospace; }
.grid a { color: inherit; display: block; font-size: 12px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.rate-0 { background: #e5534b88; } .rate-1 { background: #e5834b66; } .rate-2 { background: #d4a72c55; }
.rate-3 { background: #a4c42c44; } .rate-4 { background: #2da44e2b; }
.valid { --mark: #d1242f; } .robustness { --mark: #8250df; } .lax { --mark: #bf8700; } .note { --mark: #54aeff; }
.grid a, summary, .kinds label { border-left: 4px solid var(--mark, transparent); padding-left: .4rem; }
.legend span, .kinds label { display: inline-block; padding: .2rem .6rem; margin: .1rem .4rem .1rem 0; }
.unlisted { font-weight: bold; }
.none, small { color: GrayText; }
details { border: 1px solid var(--line); margin: .5rem 0; }
summary { padding: .4rem .6rem; cursor: pointer; overflow-wrap: anywhere; }
details div { padding: 0 .8rem; scroll-margin-top: 4rem; overflow-wrap: anywhere; }
pre { background: #8882; padding: .5rem; white-space: pre-wrap; }
.issue { user-select: all; }
body:has(#show-valid:not(:checked)) :is(a, details).valid, body:has(#show-robustness:not(:checked)) :is(a, details).robustness,
body:has(#show-lax:not(:checked)) :is(a, details).lax, body:has(#show-note:not(:checked)) :is(a, details).note,
body:has(#show-clean:not(:checked)) .grid tbody tr:not(:has(a)) { display: none; }
)";

struct Group {
  const char* id;
  const char* title;
};
// In the order in which their findings are shown.
constexpr Group kGroups[] = {{"valid", "Faults on valid files"},
                             {"robustness", "Crashes and hangs on faulty files"},
                             {"lax", "Faulty files that are taken"},
                             {"note", "Notes"}};

const Group& GroupOf(const Finding& finding) {
  if (finding.note) return kGroups[3];
  if (finding.kind == "accepted") return kGroups[2];
  return kGroups[finding.is_of_faulty_file ? 1 : 0];
}

// A cell's shade says which of these its pass rate reaches. A note counts as a pass.
constexpr int kPercents[] = {0, 50, 75, 90, 100};

// Appends an element, and gives it.
xml_node Add(xml_node parent, const char* tag, std::string_view text = "",
             const char* css_class = nullptr) {
  xml_node node = parent.append_child(tag);
  if (!text.empty()) node.text() = std::string(text).c_str();
  if (css_class) node.append_attribute("class") = css_class;
  return node;
}

std::string ShadeOf(const Tally& tally) {
  const uint64_t passes = tally.passed + tally.notes;
  size_t shade = std::size(kPercents) - 1;
  while (100 * passes < kPercents[shade] * tally.ran()) --shade;
  return fmt::format("rate-{}", shade);
}

std::string ClassOf(const Finding& finding) {
  return fmt::format("{}{}", GroupOf(finding).id,
                     finding.outcome() == Outcome::kFailed ? " unlisted" : "");
}

void AddCheckbox(xml_node parent, const char* id, const char* title) {
  xml_node label = Add(parent, "label", "", id);
  xml_node box = Add(label, "input");
  box.append_attribute("type") = "checkbox";
  box.append_attribute("id") = fmt::format("show-{}", id).c_str();
  box.append_attribute("checked") = "checked";
  Add(label, "span", title);
}

void AddLegendAndFilter(xml_node body) {
  xml_node legend = Add(body, "p", "Cases that pass, or give only a note: ", "legend");
  for (size_t shade = 0; shade < std::size(kPercents); ++shade) {
    const std::string text =
        kPercents[shade] == 100 ? "all" : fmt::format("from {}%", kPercents[shade]);
    Add(legend, "span", text, fmt::format("rate-{}", shade).c_str());
  }
  Add(legend, "span", "Bold: not among the known failures", "unlisted");
  xml_node filter = Add(body, "p", "Show: ", "kinds");
  for (const Group& group : kGroups) AddCheckbox(filter, group.id, group.title);
  AddCheckbox(filter, "clean", "Rules without findings");
}

std::string_view HeadingOf(const Finding& finding) {
  if (finding.note) return "Note";
  if (finding.known) return "Known";
  return "New";
}

std::string AnchorOf(size_t report, size_t finding) {
  return fmt::format("finding-{}-{}", report, finding);
}

void AddCell(xml_node row, const Report& report, size_t report_index, const std::string& rule) {
  const auto found = report.rules.find(rule);
  Tally tally;
  if (found != report.rules.end()) tally = found->second;
  if (tally.ran() == 0) {
    std::string text = "no cases";
    if (tally.skipped > 0) text = fmt::format("{} skipped", tally.skipped);
    Add(row, "td", text, "none");
    return;
  }
  xml_node cell =
      Add(row, "td", fmt::format("{} of {}", tally.passed, tally.ran()), ShadeOf(tally).c_str());
  if (tally.skipped > 0) Add(cell, "small", fmt::format(" ({} skipped)", tally.skipped));
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& finding = report.findings[i];
    if (!finding.cases_by_rule.contains(rule)) continue;
    const std::string text = fmt::format("{}: {}", finding.kind, finding.cause);
    xml_node link = Add(cell, "a", text, ClassOf(finding).c_str());
    link.append_attribute("href") = ("#" + AnchorOf(report_index, i)).c_str();
    link.append_attribute("title") = text.c_str();
  }
}

bool AnyHasRule(std::span<const Report> reports, const std::string& rule) {
  for (const Report& report : reports) {
    if (report.rules.contains(rule)) return true;
  }
  return false;
}

void AddGrid(xml_node body, std::span<const Report> reports) {
  xml_node table = Add(body, "table", "", "grid");
  xml_node head = Add(Add(table, "thead"), "tr");
  Add(head, "th", "Rule");
  for (const Report& report : reports) Add(head, "th", TitleOf(report, reports));
  xml_node rows = Add(table, "tbody");
  for (const RuleFacts& rule : AllRules()) {
    const std::string id(rule.id);
    if (!AnyHasRule(reports, id)) continue;
    xml_node row = Add(rows, "tr");
    Add(row, "th", id).append_attribute("title") = std::string(rule.sentence).c_str();
    for (size_t i = 0; i < reports.size(); ++i) AddCell(row, reports[i], i, id);
  }
}

void AddDifferences(xml_node parent, const std::vector<Difference>& differences) {
  xml_node table = Add(parent, "table");
  xml_node head = Add(table, "tr");
  for (const char* title : {"Place", "Field", "Expected", "Actual"}) Add(head, "th", title);
  for (const Difference& difference : differences) {
    xml_node row = Add(table, "tr");
    Add(row, "td", difference.place);
    Add(row, "td", difference.field);
    Add(row, "td", difference.first);
    Add(row, "td", difference.second);
  }
}

// A URL that holds the file itself, so that the page needs nothing beside it.
std::string DataUrlOf(const Buffer& file) {
  std::string url = "data:application/octet-stream,";
  for (const uint8_t byte : file) url += fmt::format("%{:02x}", byte);
  return url;
}

void AddFinding(xml_node body, const Finding& finding, const Report& report,
                const std::string& anchor) {
  xml_node details = Add(body, "details", "", GroupOf(finding).id);
  Add(details, "summary",
      fmt::format("{} {}: {} ({})", HeadingOf(finding), finding.kind, finding.cause,
                  Counted(finding.Count(), "case")),
      ClassOf(finding).c_str());
  // A link to what is inside a closed <details> opens it.
  xml_node inside = Add(details, "div");
  inside.append_attribute("id") = anchor.c_str();
  if (const RuleFacts* rule = FindRule(finding.rule)) {
    Add(inside, "p",
        fmt::format("Rule {} ({}): {} {}", rule->id, NameOf(rule->level), rule->sentence,
                    rule->evidence));
  }
  if (!finding.demand.empty()) {
    Add(inside, "p", fmt::format("Demand: {}. Source: {}.", finding.demand, finding.source));
  }
  if (!finding.reason.empty()) Add(inside, "p", "Known because: " + finding.reason);
  Add(inside, "p", fmt::format("In {}: {}", finding.example, finding.detail));
  if (!finding.differences.empty()) AddDifferences(inside, finding.differences);
  xml_node link =
      Add(Add(inside, "p"), "a",
          fmt::format("Download the smallest file ({})", Counted(finding.file.size(), "byte")));
  link.append_attribute("download") = finding.file_name.c_str();
  link.append_attribute("href") = DataUrlOf(finding.file).c_str();
  Add(inside, "p", "A report for the implementation's makers. A click selects it:");
  Add(inside, "pre", FindingAsIssue(finding, report), "issue");
}

void AddSection(xml_node body, std::span<const Report> reports, size_t index,
                std::span<const Report> earlier) {
  const Report& report = reports[index];
  Add(body, "h2", TitleOf(report, reports));
  if (!report.claims.empty())
    Add(body, "p", fmt::format("It claims {}.", fmt::join(report.claims, "; ")));
  if (const auto changes = ChangesSince(report, earlier)) {
    Add(body, "p", Counted(changes->size(), "change") + " since the earlier report.");
    xml_node list = Add(body, "ul", "", "changes");
    for (const std::string& line : *changes) Add(list, "li", line);
  }
  for (const std::string& line : report.stale)
    Add(body, "p", "Stale known failure: " + line, "unlisted");
  for (const Group& group : kGroups) {
    for (size_t k = 0; k < report.findings.size(); ++k) {
      if (&GroupOf(report.findings[k]) != &group) continue;
      AddFinding(body, report.findings[k], report, AnchorOf(index, k));
    }
  }
}

}  // namespace

std::string ReportsAsHtml(std::span<const Report> reports, std::span<const Report> earlier) {
  pugi::xml_document document;
  xml_node body = Add(document, "body");
  Add(body, "h1", "tensorvet conformance report");
  xml_node totals = Add(body, "ul");
  for (const Report& report : reports) Add(totals, "li", SummaryOf(report, reports));
  AddLegendAndFilter(body);
  AddGrid(body, reports);
  for (size_t i = 0; i < reports.size(); ++i) AddSection(body, reports, i, earlier);
  std::ostringstream text;
  document.save(
      text, "",
      pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>tensorvet conformance report</title><style>{}</style></head>
{}</html>
)",
                     kStyle, text.str());
}

}  // namespace tensorvet
