#include "tools/verdict.h"

#include <fmt/format.h>

#include <map>

#include "tensorvet/format.h"
#include "tools/inspect.h"
#include "tools/json/stamps.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// Which releases can read a file that does not say which one wrote it.
std::string Readers(const Model& model) {
  const Reading& reading = model.readings.back();
  const std::string_view oldest = reading.oldest_reader().name;
  const std::string_view noun = FactsOf(reading.stated().format).generation_noun;
  // What an unchecked layer asks of its reader is not known in full.
  std::string text = fmt::format("needs {} {} or later", noun, oldest);
  if (model.operators.unchecked.empty() && reading.stated().UnreadDescriptors() == 0) {
    text = fmt::format("same meaning from {} {} on", noun, oldest);
  }
  if (const Generation* newest = reading.newest_reader()) {
    text += fmt::format("; {}s after {} fail on it", noun, newest->name);
  }
  return text;
}

std::string GenerationLine(const Model& model) {
  const Reading& reading = model.readings.back();
  const Generation& generation = reading.generation();
  const std::string_view format = NameOf(generation.format);
  if (!FactsOf(generation.format).records_generation) {
    return fmt::format("{}, generation {}; {}", format, generation.name, Readers(model));
  }
  if (!model.possible_generations.empty()) {
    return fmt::format("{}, a draft that fits generation {}", format,
                       NamesOf(model.possible_generations));
  }
  return fmt::format("{}, generation {}, family {}", format, generation.name, generation.family);
}

std::vector<std::string_view> GenerationNames(const Model& model) {
  std::vector<std::string_view> names;
  names.reserve(model.possible_generations.size());
  for (const Generation* each : model.possible_generations) names.push_back(each->name);
  if (!names.empty()) return names;
  for (const Reading& each : model.readings) names.push_back(each.generation().name);
  return names;
}

bool HasDynamicShapes(const StatedGraph& graph) {
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.shape && !tensor.shape->is_static()) return true;
  }
  return false;
}

// What an implementation must have to run the model. Empty if there is nothing to say.
std::string NeedsLine(const Model& model) {
  const OperatorReport& report = model.operators;
  const StatedGraph& graph = model.readings.back().stated();
  std::vector<std::string> parts;
  if (report.has_profiles) {
    parts.push_back(fmt::to_string(fmt::join(report.needs, "+")));
    if (report.needs.empty()) parts.back() = "any profile";
    parts.push_back(fmt::format("level {}", report.level));
  }
  if (HasDynamicShapes(graph)) parts.emplace_back("dynamic shapes");
  if (graph.has_outside_data()) parts.emplace_back("data outside the buffer");
  if (parts.empty()) return "";
  return fmt::format("  needs: {}\n", fmt::join(parts, ", "));
}

std::string UncheckedLine(const OperatorReport& report) {
  if (report.unchecked.empty()) return "";
  std::vector<std::string> kinds;
  kinds.reserve(report.unchecked.size());
  for (const auto& [name, count] : report.unchecked)
    kinds.push_back(fmt::format("{} {}", count, name));
  return fmt::format("  not checked: {} ({})\n", Counted(report.UncheckedCount(), "operator"),
                     fmt::join(kinds, ", "));
}

Json SummaryAsJson(const Model& model) {
  const Reading& reading = model.readings.back();
  const std::vector<std::string_view> generations = GenerationNames(model);
  const bool is_ambiguous = generations.size() > 1;
  Json json{{"format", NameOf(reading.stated().format)},
            {"generation", nullptr},
            {"ambiguous", is_ambiguous},
            {"readings", generations},
            {"oldest_reader", nullptr},
            {"newest_reader", nullptr},
            {"stamps", StampsAsJson(reading)},
            {"opaque_layers", reading.stated().OpaqueNodes()},
            {"opaque_descriptors", reading.stated().UnreadDescriptors()},
            {"unchecked_operators", model.operators.UncheckedCount()},
            {"needs", nullptr},
            {"level", nullptr},
            {"dynamic_shapes", HasDynamicShapes(reading.stated())},
            {"outside_data", reading.stated().has_outside_data()}};
  if (model.operators.has_profiles) {
    json["needs"] = model.operators.needs;
    json["level"] = model.operators.level;
  }
  if (!is_ambiguous) {
    json["generation"] = generations[0];
    json["oldest_reader"] = reading.oldest_reader().name;
  }
  if (reading.newest_reader()) json["newest_reader"] = reading.newest_reader()->name;
  return json;
}

// The rule, up to `shown` of its violations, and its remedy.
std::string RuleLines(const RuleFacts& rule, const std::vector<const Violation*>& violations,
                      size_t shown) {
  std::string text = fmt::format("  {} ({})", rule.id, NameOf(rule.level));
  if (violations.size() > 1) text += fmt::format(", {} times", violations.size());
  text += fmt::format(": {}\n", rule.sentence);
  const size_t count = std::min(violations.size(), shown);
  for (const Violation* violation : std::span(violations).first(count)) {
    text += fmt::format("    {}: {}\n", violation->place, violation->detail);
  }
  if (count < violations.size())
    text += fmt::format("    and {} more\n", violations.size() - count);
  return text + fmt::format("    What to do: {}\n", rule.remedy);
}

std::string ViolationLines(const Reading& reading, size_t shown) {
  std::map<std::pair<Level, Rule>, std::vector<const Violation*>> by_rule;
  for (const Violation& violation : reading.violations()) {
    by_rule[{FactsOf(violation.rule).level, violation.rule}].push_back(&violation);
  }
  std::string text;
  std::vector<std::string_view> harmless;
  for (const auto& [key, violations] : by_rule) {
    const RuleFacts& rule = FactsOf(key.second);
    if (rule.level == Level::kRequired || shown == SIZE_MAX) {
      text += RuleLines(rule, violations, shown);
    } else if (rule.remedy == kNoActionNeeded) {
      harmless.push_back(rule.id);
    } else {
      // Real writers break a recommended rule on most tensors; one place shows how.
      text += RuleLines(rule, violations, 1);
    }
  }
  if (harmless.empty()) return text;
  return text + fmt::format("  harmless: {} (--all explains)\n", fmt::join(harmless, ", "));
}

}  // namespace

std::string_view NameOf(Verdict verdict) {
  constexpr std::string_view kNames[] = {"valid", "malformed", "invalid", "unsupported"};
  return kNames[static_cast<size_t>(verdict)];
}

Verdict VerdictOn(const Result<Model>& model) {
  // The readings that remain have equally many required violations.
  if (model) return model->readings.front().valid() ? Verdict::kValid : Verdict::kInvalid;
  return model.error().kind == ErrorKind::kMalformed ? Verdict::kMalformed : Verdict::kUnsupported;
}

std::string VerdictAsText(const Path& path, const Result<Model>& model, size_t shown) {
  std::string text = fmt::format("{}: {}", Printable(path.string()), NameOf(VerdictOn(model)));
  if (!model) return fmt::format("{}: {}\n", text, model.error().message);
  const Reading& reading = model->readings.back();
  if (const auto only = model->OnlyReading(); !only) {
    text += fmt::format(" under each of {} readings, but {}\n", model->readings.size(),
                        only.error().message);
  } else {
    text += fmt::format(" ({})\n", GenerationLine(*model));
  }
  if (const std::string stamps = StampsAsText(reading); !stamps.empty()) {
    text += fmt::format("  {}\n", stamps);
  }
  text += NeedsLine(*model) + ViolationLines(reading, shown) + UncheckedLine(model->operators);
  if (const size_t count = reading.stated().UnreadDescriptors()) {
    text += fmt::format("  not looked into: {}\n", Counted(count, "opaque descriptor"));
  }
  for (const std::string& part : std::span(reading.stated().unmodelled)
                                     .first(std::min(shown, reading.stated().unmodelled.size()))) {
    text += fmt::format("  not looked into: {}\n", part);
  }
  return text;
}

std::string VerdictAsJson(const Path& path, const Result<Model>& model) {
  JsonPrinter printer;
  printer.AddMembers({{"path", path.string()}, {"verdict", NameOf(VerdictOn(model))}});
  if (!model) {
    printer.AddMembers({{"error", model.error().message}, {"violations", Json::array()}});
    return printer.Finish();
  }
  printer.AddMembers(SummaryAsJson(*model));
  printer.StartList("violations");
  for (const Violation& violation : model->readings.back().violations()) {
    const RuleFacts& rule = FactsOf(violation.rule);
    printer.AddElement({{"rule", rule.id},
                        {"level", NameOf(rule.level)},
                        {"place", violation.place},
                        {"detail", violation.detail},
                        {"remedy", rule.remedy}});
  }
  return printer.Finish();
}

}  // namespace tensorvet
