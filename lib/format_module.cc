// What a format does unless it says otherwise.
#include "tensorvet/format_module.h"

namespace tensorvet {

const Generation* FormatModule::FindGeneration(std::string_view name) const {
  for (const Generation& generation : facts_.generations) {
    if (SameIgnoringCase(name, generation.name)) return &generation;
  }
  return nullptr;
}

bool FormatModule::IsEvidentlyOwn(Bytes /*file*/,
                                  const Result<std::vector<Reading>>& decoded) const {
  return decoded && !decoded->front().stated().tensors.empty();
}

Result<JsonReadings> FormatModule::DecodeJson(JsonModel& json, const Generation* hint) const {
  TV_LET(buffer, json.Compile(SchemaOf(facts_.generations.back())));
  TV_LET(readings, Decode(buffer, hint));
  return JsonReadings{std::move(readings)};
}

std::string_view FormatModule::OperatorName(const StatedGraph& /*graph*/, const Node& node,
                                            const Generation& /*generation*/) const {
  return node.op.empty() ? NameOf(node.kind) : node.op;
}

const wire::Layout* FormatModule::AttributesOf(std::string_view /*name*/,
                                               const Generation& /*generation*/) const {
  return nullptr;
}

std::vector<Stamp> FormatModule::StampsIn(Bytes /*file*/) const { return {}; }

uint64_t FormatModule::NewDataBytes(const Tensor& tensor, const Generation& /*generation*/,
                                    Bytes /*old*/) const {
  return tensor.data->size();
}

Bounds FormatModule::BoundsOf(const Node& /*node*/) const { return {}; }

Result<SharedBytes> FormatModule::WithoutTrailer(const SharedBytes& file) const { return file; }

void FormatModule::Depart(StatedGraph& /*graph*/) const {}

void FormatModule::Respell(StatedGraph& /*graph*/, const Generation& /*target*/) const {}

std::optional<StatedGraph> FormatModule::SpeltLike(const StatedGraph& /*graph*/,
                                                   const StatedGraph& /*other*/) const {
  return std::nullopt;
}

Result<Mended> FormatModule::Mend(const Reading& /*reading*/) const { return Mended(); }

}  // namespace tensorvet
