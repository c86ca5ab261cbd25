#include "tools/model.h"

#include "lib/tosa/decode.h"
#include "lib/tosa/numbers.h"
#include "tools/foreign.h"
#include "tools/json/transcode.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// A binary file starts with a multiple of 4, so that only white space is ambiguous; and such an
// offset is followed by a zero byte.
bool StartsLikeJson(std::string_view text) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) return false;
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos &&
         (text[first] == '{' || text[first] == '/' || text[first] == '[');
}

Result<std::vector<const Generation*>> TosaCandidates(const json::Document& document) {
  const auto generations = GenerationsOf(Format::kTosa);
  if (document.Find(document.root(), "blocks")) return std::vector{&generations[tosa::k050]};
  const json::Value* version = document.Find(document.root(), "version");
  if (!version || document.IsNull(*version)) return std::vector{&generations[tosa::k060]};
  const schema::Schema schema(generations.back());
  const schema::Layout& layout = *schema::FindField(schema.root(), "version")->referent();
  TV_LET(compiled, json::CompilePart(document, schema, *version, layout));
  wire::Reader reader(compiled.buffer.view);
  const tosa::Version stamp = tosa::VersionIn(reader.Root());
  if (stamp.major == -1 && stamp.minor == -1) return std::vector{&generations[tosa::k060]};
  return tosa::GenerationsStamped(stamp);
}

// JSON names its types and operators, so each candidate gets a buffer with its own numbers.
Status LoadTosaJson(const json::Document& document, const Generation* family, Model& model) {
  Error error{ErrorKind::kUnsupported,
              "the TOSA version is not one of 0.23 to 0.100 or 1.x, or does not fit the generation "
              "asked for"};
  TV_LET(candidates, TosaCandidates(document));
  for (const Generation* generation : tosa::InFamily(candidates, family)) {
    auto reading = json::Compile(document, schema::Schema(*generation))
                       .and_then([&](const json::Compiled& compiled) {
                         model.dropped_descriptors = compiled.dropped_descriptors;
                         return tosa::DecodeAs(compiled.buffer, *generation);
                       });
    if (reading) {
      model.readings.push_back(std::move(*reading));
    } else {
      error = reading.error();
    }
  }
  if (model.readings.empty()) return tl::unexpected(error);
  model.readings = MostPlausible(std::move(model.readings));
  return {};
}

Status LoadJson(std::string_view text, const Generation* generation, Model& model) {
  model.encoding = Encoding::kJson;
  TV_LET(document, json::Document::Parse(text));
  const auto has = [&](std::string_view key) {
    return document.Find(document.root(), key) != nullptr;
  };
  if (has("regions") || has("blocks")) return LoadTosaJson(document, generation, model);
  if (!has("layers") && !has("inputIds")) {
    return Fail(ErrorKind::kMalformed,
                "the file is JSON, but no model: it has neither Arm NN's \"layers\" nor TOSA's "
                "\"regions\"");
  }
  TV_LET(compiled, json::Compile(document, schema::Schema(NewestOf(Format::kArmnn))));
  TV_LET(reading, Read(compiled.buffer));
  model.readings.push_back(std::move(reading));
  model.dropped_descriptors = compiled.dropped_descriptors;
  return {};
}

}  // namespace

Result<Model> LoadModel(const SharedBytes& file, const Generation* generation) {
  Model model{.file = file, .readings = {}};
  TV_LET(text, TextOf(file.view));
  if (StartsLikeJson(text)) {
    TV_TRY(LoadJson(text, generation, model));
    return model;
  }
  auto readings = ReadAll(file, generation);
  if (!readings || !readings->front().valid()) {
    if (auto foreign = IdentifyForeign(file.view)) return tl::unexpected(std::move(*foreign));
  }
  if (!readings) return tl::unexpected(readings.error());
  model.readings = std::move(*readings);
  return model;
}

Result<Model> LoadModel(const Path& path, const Generation* generation) {
  TV_LET(file, ReadFile(path));
  return LoadModel(file, generation).map_error([&](Error error) {
    return InFile(path, std::move(error));
  });
}

bool LooksLikeModel(const SharedBytes& file) {
  const std::string_view text = TextOf(file.view).value_or("");
  const auto mentions = [text](std::string_view word) {
    return text.find(word) != std::string_view::npos;
  };
  if (StartsLikeJson(text))
    return (mentions("layer_type") && mentions("layerName")) ||
           (mentions("operators") && mentions("blocks"));
  if (text.size() >= 8 && (text.substr(4, 4) == "ARMN" || text.substr(4, 4) == "TOSA")) return true;
  const auto readings = ReadAll(file);
  return readings && !readings->front().stated().tensors.empty();
}

Error InFile(const Path& path, Error error) {
  error.message = fmt::format("{}: {}", Printable(path.string()), error.message);
  return error;
}

}  // namespace tensorvet
