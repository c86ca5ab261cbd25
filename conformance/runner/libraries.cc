#include "conformance/runner/libraries.h"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tensorvet/wording.h"

namespace tensorvet {
namespace {

using Words = std::vector<std::string>;

// The start of a command that runs a Python program with the kit on its path.
Words PythonCommand(const Path& programs, const Path& kit) {
  std::string search_path = kit;
  if (const char* others = std::getenv("PYTHONPATH")) search_path += fmt::format(":{}", others);
  std::error_code absent;
  const Path own = programs / "python3";
  return {"env", "PYTHONPATH=" + search_path, exists(own, absent) ? own.string() : "python3"};
}

}  // namespace

Result<Library> FindLibrary(std::string_view name) {
  std::error_code unknown;
  const Path programs = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
  const Path data = programs.parent_path() / "share/tensorvet/conformance";
  TV_LET(file, ReadFile(data / "adapters/libraries.json"));
  const auto libraries = nlohmann::json::parse(file.view);
  Words names;
  for (const auto& [key, entry] : libraries.items()) {
    names.push_back(key);
    if (!SameIgnoringCase(key, name)) continue;
    Words command = PythonCommand(programs, data / "kit/python");
    command.push_back(data / "adapters" / entry.at("adapter").get<std::string>());
    command.append_range(entry.value("arguments", Words()));
    return Library{command, data / "known-failures" / (entry.value("list", key) + ".txt"),
                   entry.value("tolerances", Words())};
  }
  return Fail(ErrorKind::kUsage, "there is no adapter for {}; name one of {}", Quoted(name),
              fmt::join(names, ", "));
}

}  // namespace tensorvet
