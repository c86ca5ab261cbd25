// Past bugs of TFLite's tools. Each id is the project with the commit, pull request or report.
#include <algorithm>
#include <cstdlib>

#include "tensorvet/element.h"
#include "tests/past_bugs/faulty_adapter.h"

namespace tensorvet::past {
namespace {

using enum DataType;
using enum FailureKind;
using enum Rule;

void Crash() { std::abort(); }
void RefuseIt() { Refuse("it cannot take this model"); }

// Applies `edit` to each element of each list called `key`.
FileEdit InEach(const char* key, const FileEdit& edit) {
  return Wherever(key, [key, edit](Json& table) { std::ranges::for_each(table[key], edit); });
}

FileEdit Dropping(const char* key) {
  return Wherever(key, [key](Json& table) { table.erase(key); });
}

// Calls `react` on each element of a list called `key` that lacks `field`.
Hooks NeedingInEach(const char* key, const char* field, void (*react)()) {
  return {.reads_file_as = InEach(key, [field, react](Json& table) {
            if (!table.contains(field)) react();
          })};
}

// Calls `react` on loading a valid file with a tensor that `fits`.
Hooks OnTensor(bool (*fits)(const StatedGraph& graph, const Tensor& tensor), void (*react)()) {
  return {.on_load = [=](const kit::Request&, const Result<Reading>& reading) {
    if (!reading || !reading->valid()) return;
    for (const Tensor& tensor : reading->stated().tensors) {
      if (fits(reading->stated(), tensor)) react();
    }
  }};
}

template <DataType kType>
bool IsConstantOf(const StatedGraph& /*graph*/, const Tensor& tensor) {
  return tensor.constant && tensor.type == kType;
}

bool LiesOutside(const StatedGraph& graph, const Tensor& tensor) {
  return tensor.constant && graph.has_outside_data();
}

// The memory that it takes for the data holds zeros.
void BlankOutsideData(kit::Blob& file) {
  const Result<Reading> reading = Read(Share(file));
  if (!reading || !reading->stated().has_outside_data()) return;
  std::ranges::fill(std::span(file).subspan(reading->stated().outside_data_start), 0);
}

void LoseScalesOfResults(kit::Graph& graph, size_t first) {
  for (const kit::Node& node : graph.nodes) {
    for (size_t i = first; node.outputs.size() > 1 && i < node.outputs.size(); ++i) {
      kit::Tensor& result = graph.tensors[node.outputs[i]];
      result.scales = {1};
      result.offset = 0;
      result.quantized = false;
    }
  }
}

void PadToRankFour(Json& tensor) {
  if (!tensor.contains("shape") || tensor.contains("shape_signature")) return;
  while (tensor["shape"].size() < 4) tensor["shape"].insert(tensor["shape"].begin(), 1);
}

void MakeResultsOfConvolutionsUnknown(kit::Graph& graph) {
  for (const kit::Node& node : graph.nodes) {
    if (node.op != "CONV_2D") continue;
    std::optional<std::vector<int64_t>>& shape = graph.tensors[node.outputs[0]].shape;
    if (shape && std::ranges::contains(*shape, kit::kUnknownSize))
      std::ranges::fill(*shape, kit::kUnknownSize);
  }
}

// An operator then reads as ADD, whose options are not those of a division.
void ReadOnlyTheCode(Json& file, const char* field, const char* other) {
  for (Json& code : file["operator_codes"]) {
    if (code.contains(field)) continue;
    code.erase(other);
    Dropping("builtin_options")(file["subgraphs"]);
    Dropping("builtin_options_type")(file["subgraphs"]);
  }
}

Hooks ReadingOnlyTheCode(const char* field, const char* other) {
  return {.reads_file_as = [=](Json& file) {
    if (file.contains("operator_codes") && file.contains("subgraphs"))
      ReadOnlyTheCode(file, field, other);
  }};
}

// Its divisor is the second of two inputs.
bool HasStoredZeroDivisor(const kit::Request& request, DataType type) {
  if (request.inputs.size() != 2 || request.inputs[1].type != NameOf(type)) return false;
  const kit::Blob& divisor = request.inputs[1].data;
  for (size_t i = 0; i < divisor.size() / PackedSize(type, 1); ++i) {
    if (ElementAt(type, divisor, i) == 0) return true;
  }
  return false;
}

Hooks OnStoredZeroDivisor(DataType type, void (*react)()) {
  return {.on_load = [=](const kit::Request& request, const Result<Reading>&) {
    if (HasStoredZeroDivisor(request, type)) react();
  }};
}

std::vector<Bug> ShapeBugs() {
  return {
      {"tensorflow-38039", "A null pointer is followed for a scalar without a shape", kShapeScalar,
       kCrash, NeedingInEach("tensors", "shape", Crash)},
      {"ONE-1313", "A tensor without a shape cannot be converted", kShapeScalar, kRefused,
       NeedingInEach("tensors", "shape", RefuseIt)},
      {"opencv-27211", "A constant scalar without a shape is refused", kShapeScalar, kRefused,
       NeedingInEach("tensors", "shape", RefuseIt), "constant"},
      {"ONE-3834",
       "shape_signature is not written",
       kShapeUnknownSize,
       kWrong,
       {.writes_file_as = Dropping("shape_signature")}},
      {"armnn-b49ed18a",
       "shape_signature is not read",
       kShapeUnknownSize,
       kWrong,
       {.reads_file_as = Dropping("shape_signature")}},
      {"tensorflow-47057",
       "One unknown size makes all of a convolution's result unknown",
       kShapeUnknownSize,
       kWrong,
       {.after_read = MakeResultsOfConvolutionsUnknown},
       "*/conv_2d-unknown-batch"},
      {"vela-b9f8159a",
       "An internal shape of rank 4 is written",
       kShapeSizes,
       kWrong,
       {.writes_file_as = InEach("tensors", PadToRankFour)}},
      {"vela-0f98b361", "Rank 5 crashes", kShapeRank, kCrash,
       OnTensor([](const StatedGraph&, const Tensor& tensor) { return tensor.shape->rank() == 5; },
                Crash),
       "shape.sizes"},
  };
}

std::vector<Bug> QuantizationBugs() {
  const FileEdit axis_3_on_lists = InEach("tensors", [](Json& tensor) {
    if (tensor["shape"].size() == 1 && tensor["quantization"].contains("scale"))
      tensor["quantization"]["quantized_dimension"] = 3;
  });
  const FileEdit scales_along_axis_0 = Wherever("scale", [](Json& table) {
    if (table["scale"].size() > 1) table["quantized_dimension"] = 0;
  });
  const GraphEdit first_scale_for_all = EachTensor([](kit::Tensor& tensor) {
    if (tensor.constant) std::ranges::fill(tensor.scales, float{tensor.scales[0]});
  });
  const GraphEdit one_for_zero = EachTensor([](kit::Tensor& tensor) {
    if (tensor.axis) std::ranges::replace(tensor.scales, 0.0F, 1.0F);
  });
  const GraphEdit symmetric = EachTensor([](kit::Tensor& tensor) {
    if (tensor.type == "i8") tensor.offset = 0;
  });
  return {
      {"tflite-micro-2286",
       "A tensor of rank 1 is written with axis 3",
       kQuantizationAxis,
       kWrong,
       {.writes_file_as = axis_3_on_lists},
       "*/i32-rank1-axis0"},
      {"ONE-5543",
       "quantized_dimension is dropped",
       kQuantizationPerAxis,
       kWrong,
       {.writes_file_as = Dropping("quantized_dimension")}},
      {"tflite-micro-2602",
       "Per-axis weights take their first scale for all",
       kQuantizationPerAxis,
       kWrong,
       {.after_read = first_scale_for_all},
       "*/fully_connected-per-axis"},
      {"litert-torch-336",
       "Scales are written along an axis of another size",
       kQuantizationScaleCount,
       kWrong,
       {.writes_file_as = scales_along_axis_0},
       "*/i8-rank2-axis1"},
      {"glow-5904",
       "A per-axis scale of 0 is mishandled",
       kQuantizationPerAxis,
       kWrong,
       {.after_read = one_for_zero},
       "*/per-axis-scale-of-0"},
      {"armnn-03181ff7",
       "Every INT8 tensor is read as symmetric",
       kQuantizationPerTensor,
       kWrong,
       {.after_read = symmetric}},
      {"armnn-2c52646b",
       "UNPACK's results lose their quantization",
       kQuantizationPerTensor,
       kWrong,
       {.after_read = [](kit::Graph& graph) { LoseScalesOfResults(graph, 0); }}},
      {"armnn-98d6b3d7",
       "An operator's further results have no quantization",
       kQuantizationPerTensor,
       kWrong,
       {.after_read = [](kit::Graph& graph) { LoseScalesOfResults(graph, 1); }}},
      {"vela-7519d50c", "A tensor without a table of quantization crashes", kTableDefaults, kCrash,
       NeedingInEach("tensors", "quantization", Crash), "*/no-quantization-table-*constant"},
  };
}

std::vector<Bug> ConstantBugs() {
  const auto is_misaligned = [](const StatedGraph& graph, const Tensor& tensor) {
    return tensor.data && tensor.type == kI64 &&
           (tensor.data->data() - graph.source.data()) % 8 != 0;
  };
  const auto is_sparse = [](const StatedGraph&, const Tensor& tensor) {
    return tensor.layout == WeightsLayout::kSparse;
  };
  const FileEdit empty_vectors = [](Json& file) {
    file["buffers"].push_back({{"data", Json::array()}});
    const size_t index = file["buffers"].size() - 1;
    InEach("tensors", [index](Json& tensor) { tensor.emplace("buffer", index); })(file);
  };
  const GraphEdit big_endian = EachTensor([](kit::Tensor& tensor) {
    for (size_t i = 0; tensor.type == "i16" && tensor.data && i < tensor.data->size(); i += 2)
      std::swap((*tensor.data)[i], (*tensor.data)[i + 1]);
  });
  const FileEdit other_indices = Wherever("array_indices", [](Json& level) {
    std::ranges::reverse(level["array_indices"]["values"].get_ref<Json::array_t&>());
  });
  return {
      {"tflite-micro-3196",
       "Outside data is taken from unset memory",
       kConstantData,
       kWrong,
       {.reads_bytes_as = BlankOutsideData},
       "evaluate"},
      {"react-native-fast-tflite-83", "A model with outside data is refused", kConstantData,
       kRefused, OnTensor(LiesOutside, RefuseIt), "*/outside-data-*"},
      {"ONE-13673", "Outside data cannot be converted", kConstantData, kRefused,
       OnTensor(LiesOutside, RefuseIt), "*/outside-data-in-division-*"},
      {"vela-8b69a3f4",
       "Outside data is not read",
       kConstantData,
       kWrong,
       {.reads_bytes_as = BlankOutsideData},
       "*/outside-data-in-*"},
      {"vela-2f18e172",
       "A data vector of length 0 is written where there should be none",
       kConstantBuffer,
       kWrong,
       {.writes_file_as = empty_vectors},
       "*/type.kept/*"},
      {"vela-ba253e61", "Data that is not aligned to its type crashes", kConstantAlignment, kCrash,
       OnTensor(is_misaligned, Crash)},
      {"netron-55202985",
       "INT16 data is read as big-endian",
       kConstantData,
       kWrong,
       {.after_read = big_endian},
       "*/i16-*"},
      {"netron-17e4b2d7", "BOOL data cannot be decoded", kConstantData, kRefused,
       OnTensor(IsConstantOf<kBool>, RefuseIt), "*/bool-*"},
      {"vela-e05de456", "STRING data is taken for plain elements", kConstantData, kRefused,
       OnTensor(IsConstantOf<kString>, RefuseIt), "*string*"},
      {"ONE-4236",
       "The indices of a sparse tensor are converted wrongly",
       kConstantSparse,
       kWrong,
       {.reads_file_as = other_indices}},
      {"openvino-24707", "A sparse constant cannot be read", kConstantSparse, kRefused,
       OnTensor(is_sparse, RefuseIt)},
      {"netron-5725b368",
       "is_variable is not read",
       kVariableKept,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& tensor) { tensor.variable = false; })}},
  };
}

std::vector<Bug> ModelBugs() {
  const FileEdit outputs_by_position = InEach("subgraphs", [](Json& subgraph) {
    std::ranges::sort(subgraph["outputs"].get_ref<Json::array_t&>());
  });
  const FileEdit outputs_reversed = InEach("subgraphs", [](Json& subgraph) {
    std::ranges::reverse(subgraph["outputs"].get_ref<Json::array_t&>());
  });
  const Hooks needing_activation{.reads_file_as = Wherever("builtin_options", [](Json& op) {
                                   if (op["builtin_options_type"] == "DivOptions" &&
                                       op["builtin_options"].empty())
                                     Crash();
                                 })};
  return {
      {"tensorflow-46663", "Only the new field of an operator's code is read", kOperatorCode,
       kWrong, ReadingOnlyTheCode("builtin_code", "deprecated_builtin_code"), "evaluate"},
      {"armnn-483", "Every operator of a model from 2018 reads as ADD", kGraphConnection, kWrong,
       ReadingOnlyTheCode("builtin_code", "deprecated_builtin_code"), "*/T1/*division*"},
      {"openvino-29743", "Only the old field of an operator's code is read", kOperatorCode, kWrong,
       ReadingOnlyTheCode("deprecated_builtin_code", "builtin_code")},
      {"netron-8582850c", "An operator without options is mishandled", kGraphAttribute, kRefused,
       NeedingInEach("operators", "builtin_options", RefuseIt)},
      {"vela-7ec09e73", "An absent fused activation crashes", kDivisionOperands, kCrash,
       needing_activation, "roundtrip"},
      {"tensorflow-62620",
       "A rewrite erases the signatures",
       kBindingSignature,
       kWrong,
       {.reads_file_as = Dropping("signature_defs")}},
      {"tensorflow-47927",
       "Outputs are put in the order of their tensors",
       kBindingId,
       kWrong,
       {.writes_file_as = outputs_by_position}},
      {"tensorflow-55242",
       "The order of the outputs changes",
       kBindingId,
       kWrong,
       {.writes_file_as = outputs_reversed}},
      {"vela-22f74e1c",
       "A rewrite drops the metadata",
       kModelMetadata,
       kWrong,
       {.reads_file_as = Dropping("metadata")}},
      {"vela-5cf0c66b",
       "A rewrite drops the names of subgraphs",
       kGraphBlocks,
       kWrong,
       {.writes_file_as = InEach("subgraphs", [](Json& subgraph) { subgraph.erase("name"); })}},
      {"LiteRT-f4588d2fe", "A stored 0 is taken for a zero divisor, whatever the zero point",
       kDivisionQuantized, kRefused, OnStoredZeroDivisor(kI8, RefuseIt), "*/i8-all-pairs-halves"},
      {"LiteRT-570a8ddf3", "Integer division goes ahead with a zero divisor", kDivisionUndefined,
       kCrash, OnStoredZeroDivisor(kI32, Crash)},
  };
}

}  // namespace

std::vector<Bug> TfliteBugs() {
  std::vector<Bug> bugs;
  for (const auto part : {ShapeBugs, QuantizationBugs, ConstantBugs, ModelBugs})
    bugs.append_range(part());
  return bugs;
}

}  // namespace tensorvet::past
