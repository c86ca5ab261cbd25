// Pins how faults are judged, and not only those that someone thought of.
#include <fmt/format.h>

#include <algorithm>

#include "golden/golden.h"
#include "tensorvet/read.h"
#include "tensorvet/write.h"

namespace tensorvet::golden {
namespace {

std::string VerdictOn(const Reading& reading) {
  std::map<std::string_view, size_t> broken;
  for (const Violation& violation : reading.violations()) ++broken[NameOf(violation.rule)];
  std::string rules;
  for (const auto& [rule, count] : broken) rules += fmt::format(", {} {}", count, rule);
  if (!reading.valid()) return "invalid" + rules;
  const auto holds = [&](const Generation& generation) {
    return Losses(reading.stated(), generation).empty();
  };
  return fmt::format("valid as {}, read from {}, fits {} of the generations{}",
                     reading.generation().name, reading.oldest_reader().name,
                     std::ranges::count_if(GenerationsOf(reading.stated().format), holds), rules);
}

std::string VerdictOn(const Buffer& file) {
  const Result<std::vector<Reading>> readings = ReadAll(Share(file));
  if (!readings)
    return readings.error().kind == ErrorKind::kMalformed ? "malformed" : "unsupported";
  std::vector<std::string> verdicts;
  for (const Reading& reading : *readings) verdicts.push_back(VerdictOn(reading));
  return fmt::format("{}", fmt::join(verdicts, "; or "));
}

void CountDamages(Buffer file, std::map<std::string, size_t>& counts) {
  for (uint8_t& byte : file) {
    const uint8_t sound = byte;
    // Absent, far out of range, the neighbouring numbers, and the next aligned offset.
    for (const int value : {0, 0xff, sound - 1, sound + 1, sound + 4}) {
      if (value == sound || value < 0 || value > UINT8_MAX) continue;
      byte = static_cast<uint8_t>(value);
      ++counts[VerdictOn(file)];
    }
    byte = sound;
  }
}

}  // namespace

std::string VerdictsOnDamage(const std::set<Buffer>& files) {
  std::map<std::string, size_t> counts;
  for (const Buffer& file : files) CountDamages(file, counts);
  std::string text;
  for (const auto& [verdict, count] : counts) text += fmt::format("{:5} {}\n", count, verdict);
  return text;
}

}  // namespace tensorvet::golden
