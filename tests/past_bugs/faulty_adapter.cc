#include "tests/past_bugs/faulty_adapter.h"

#include <algorithm>

#include "conformance/adapters/core.h"
#include "tensorvet/element.h"
#include "tensorvet/format_module.h"
#include "tools/json/transcode.h"

namespace tensorvet::past {
namespace {

const Generation& GenerationOf(const kit::Request& request) {
  return *FindGeneration(request.generation).value();
}

// A file that JSON cannot hold stays as it is.
void Edit(kit::Blob& file, const Generation& generation, const FileEdit& edit) {
  if (!edit) return;
  const FormatModule& module = ModuleOf(generation.format);
  // Compiling would add the identifier, and so mend the file.
  if (!module.facts().writers_omit_identifier && !FormatIdentifiedIn(file)) return;
  const wire::Schema& schema = module.SchemaOf(generation);
  const Result<std::string> text = json::Print(file, schema);
  const SharedBytes shared = Share(file);
  if (!text || !Read(shared, &generation)) return;
  const Result<SharedBytes> whole = module.WithoutTrailer(shared);
  if (!whole || whole->owner != shared.owner) return;
  Json tree = Json::parse(*text);
  edit(tree);
  const std::string edited = tree.dump();
  const auto compiled = json::Compile(json::Document::Parse(edited).value(), schema);
  if (!compiled) throw std::runtime_error(compiled.error().message);
  file = Copy(compiled->buffer.view);
}

kit::Request AsLoaded(kit::Request request, const Hooks& hooks) {
  if (hooks.on_load) hooks.on_load(request, Read(Share(request.file), &GenerationOf(request)));
  if (hooks.reads_bytes_as) hooks.reads_bytes_as(request.file);
  Edit(request.file, GenerationOf(request), hooks.reads_file_as);
  return request;
}

}  // namespace

kit::Adapter FaultyAdapter(Format format, const Hooks& hooks) {
  const kit::Adapter core = CoreAdapter();
  kit::Adapter adapter{"faulty", {core.claims[static_cast<size_t>(format)]}};
  adapter.read = [=](const kit::Request& request) {
    kit::Graph graph = core.read(AsLoaded(request, hooks));
    if (hooks.after_read) hooks.after_read(graph);
    return graph;
  };
  adapter.write = [=](kit::Request request) {
    if (hooks.before_write) hooks.before_write(request.graph);
    kit::Blob file = core.write(request);
    Edit(file, GenerationOf(request), hooks.writes_file_as);
    if (hooks.writes_bytes_as) hooks.writes_bytes_as(file);
    return file;
  };
  adapter.roundtrip = [=](const kit::Request& request) {
    kit::Blob file = core.roundtrip(AsLoaded(request, hooks));
    Edit(file, GenerationOf(request), hooks.writes_file_as);
    return file;
  };
  adapter.evaluate = [=](const kit::Request& request) {
    Arrays outputs = core.evaluate(AsLoaded(request, hooks));
    if (hooks.after_evaluate)
      hooks.after_evaluate(request, Read(Share(request.file))->stated(), outputs);
    return outputs;
  };
  return adapter;
}

void Refuse(const char* why) { throw std::runtime_error(why); }

void ForEachHolding(Json& json, const char* key, const FileEdit& visit) {
  if (!json.is_structured()) return;
  for (Json& child : json) ForEachHolding(child, key, visit);
  if (json.contains(key)) visit(json);
}

FileEdit Wherever(const char* key, const FileEdit& edit) {
  return [key, edit](Json& file) { ForEachHolding(file, key, edit); };
}

GraphEdit EachTensor(const std::function<void(kit::Tensor&)>& edit) {
  return [edit](kit::Graph& graph) { std::ranges::for_each(graph.tensors, edit); };
}

GraphEdit EachOperator(const char* op, const std::function<void(kit::Node&)>& edit) {
  return [op, edit](kit::Graph& graph) {
    for (kit::Node& node : graph.nodes) {
      if (node.op == op) edit(node);
    }
  };
}

uint64_t ProductIn(const Json& table, const char* key) {
  uint64_t product = 1;
  for (const Json& size : table.value(key, Json::array())) product *= size.get<uint64_t>();
  return product;
}

Hooks Dividing(DataType type,
               const std::function<uint64_t(uint64_t, uint64_t, uint64_t)>& quotient) {
  return {.after_evaluate = [=](const kit::Request& request, const StatedGraph& graph,
                                Arrays& outputs) {
    const Arrays& inputs = request.inputs;
    if (graph.nodes.size() != 4 || inputs.size() != 2 || inputs[0].shape != inputs[1].shape ||
        outputs[0].type != NameOf(type))
      return;
    const size_t width = FactsOf(type).bits / 8U;
    for (size_t i = 0; i < outputs[0].data.size() / width; ++i) {
      const uint64_t bits =
          quotient(ElementAt(type, inputs[0].data, i), ElementAt(type, inputs[1].data, i),
                   ElementAt(type, outputs[0].data, i));
      std::memcpy(&outputs[0].data[i * width], &bits, width);
    }
  }};
}

Hooks OnOperands(NodeKind kind, const std::function<bool(const Tensor&, const Tensor&)>& fit,
                 void (*react)()) {
  return {.on_load = [=](const kit::Request&, const Result<Reading>& reading) {
    if (!reading || !reading->valid()) return;
    const StatedGraph& graph = reading->stated();
    for (const Node& node : graph.nodes) {
      if (node.kind == kind && fit(graph.tensors[graph.InputsOf(node)[0].seen()],
                                   graph.tensors[graph.InputsOf(node)[1].seen()]))
        react();
    }
  }};
}

}  // namespace tensorvet::past
