#include "tools/convert.h"

#include "tensorvet/format_module.h"
#include "tensorvet/translate.h"
#include "tensorvet/write.h"
#include "tools/json/transcode.h"
#include "tools/text.h"

namespace tensorvet {
namespace {

// Whether the buffer tells its generation without help. A draft's stamp may not.
bool ShowsItsGeneration(const Reading& reading) {
  if (!FactsOf(reading.stated().format).records_generation) return true;
  const Result<Reading> unaided = Read(BufferOf(reading));
  return unaided && &unaided->generation() == &reading.generation();
}

// A generation may have an operator, and yet lack the types or the scales that it is given here.
Status RequireOperatorsOf(const Generation& target, const Graph& graph) {
  std::vector<std::string> lines;
  for (const Violation& violation : CheckOperators(graph.stated(), target).violations) {
    if (violation.required()) lines.push_back(violation.ToString());
  }
  if (lines.empty()) return {};
  return Fail(ErrorKind::kUnsupported, "{} {} cannot hold all of this graph:{}",
              NameOf(target.format), target.name, Listed(lines));
}

Result<SharedBytes> Rewrite(const Reading& reading, const Graph& graph, const Generation& target) {
  const Generation& source = reading.generation();
  const Generation* newest_reader = reading.newest_reader();
  const bool is_readable_as_is = source.format == target.format &&
                                 reading.oldest_reader().order <= target.order &&
                                 (newest_reader == nullptr || target.order <= newest_reader->order);
  if (&source == &target && is_readable_as_is) return BufferOf(reading);
  TV_LET(translated, Translate(graph, target));
  TV_TRY(RequireOperatorsOf(target, translated));
  TV_LET(bytes, Write(translated, target));
  // Where files record no generation, a later one need not spell this graph any differently.
  if (is_readable_as_is && !FactsOf(source.format).records_generation &&
      source.order < target.order) {
    TV_LET(rewritten, Read(bytes));
    if (rewritten.generation().order <= source.order) return BufferOf(reading);
  }
  return bytes;
}

Status RequireOneGeneration(const Model& model) {
  if (model.possible_generations.empty()) return {};
  return Fail(ErrorKind::kUnsupported,
              "the JSON is stamped as a draft, and fits {}, which number their types differently; "
              "say which generation wrote it with --generation, or which to write with --to",
              NamesOf(model.possible_generations));
}

}  // namespace

Status RequireWholeModel(const Model& model) {
  if (model.dropped_descriptors == 0) return {};
  const StatedGraph& graph = model.readings.front().stated();
  std::vector<std::string> lines;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (graph.nodes[id].unread_descriptor != 0) lines.push_back(graph.NodePlace(id));
  }
  return Fail(
      ErrorKind::kUnsupported,
      "{} in this JSON would be lost; compile it with flatc and the library's own schema:{}",
      Counted(model.dropped_descriptors, "opaque descriptor"), Listed(lines));
}

SharedBytes BufferOf(const Reading& reading) {
  return {reading.stated().source, reading.stated().storage.front()};
}

Result<SharedBytes> Encode(SharedBytes buffer, const Generation& generation, Encoding encoding) {
  if (encoding == Encoding::kBinary) return buffer;
  const FormatModule& module = ModuleOf(generation.format);
  TV_LET(whole, module.WithoutTrailer(buffer));
  TV_LET(text, json::Print(whole.view, module.SchemaOf(generation)));
  auto owner = std::make_shared<const std::string>(std::move(text));
  return SharedBytes{AsBytes(*owner), owner};
}

Encoding EncodingFor(const Path& path) {
  return ExtensionOf(path) == ".json" ? Encoding::kJson : Encoding::kBinary;
}

Status Save(const Reading& reading, const Path& path) {
  TV_LET(file, Encode(BufferOf(reading), reading.generation(), EncodingFor(path)));
  return WriteFile(path, file.view);
}

Result<SharedBytes> Convert(const Model& model, const Generation* target, Encoding encoding) {
  TV_LET(reading, model.OnlyReading());
  TV_LET(graph, reading.graph());
  TV_TRY(RequireWholeModel(model));
  const bool target_is_given = target != nullptr;
  const bool to_binary = encoding == Encoding::kBinary;
  if (!target_is_given && to_binary) TV_TRY(RequireOneGeneration(model));
  if (!target_is_given) target = &reading.generation();
  const bool stays = target == &reading.generation();
  // A file that is new, or is asked for by generation, must not need --generation to be read.
  const bool must_show_generation = target_is_given || (to_binary && model.encoding != encoding);
  const bool needs_stamp =
      stays && must_show_generation && target->writable && !ShowsItsGeneration(reading);
  // JSON has no place after the buffer, so such data moves inside.
  const bool needs_inlining = stays && !to_binary && reading.stated().has_outside_data();
  if (needs_stamp || needs_inlining) {
    TV_LET(written, Write(graph, *target));
    return Encode(written, *target, encoding);
  }
  // Another encoding of the same file needs no reader of any particular release.
  SharedBytes buffer = BufferOf(reading);
  if (target_is_given) {
    TV_LET(rewritten, Rewrite(reading, graph, *target));
    buffer = rewritten;
  }
  if (encoding == model.encoding && buffer.view.data() == reading.stated().source.data())
    return model.file;
  return Encode(buffer, *target, encoding);
}

}  // namespace tensorvet
