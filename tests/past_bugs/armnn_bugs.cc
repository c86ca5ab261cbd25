// Arm NN's past bugs. Each id is the upstream commit that fixed the bug or, with a "+", that
// brought it in; where neither is known, it is the first release seen to have it.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "armnn_generated.h"
#include "tensorvet/element.h"
#include "tests/past_bugs/faulty_adapter.h"

namespace tensorvet::past {
namespace {

using enum DataType;
using enum FailureKind;
using enum Rule;

void EachBase(Json& file, const std::function<void(Json& base, size_t position)>& visit) {
  size_t position = 0;
  ForEachHolding(file, "layerName", [&](Json& base) { visit(base, position++); });
}

void EachOutputsConnection(Json& file,
                           const std::function<void(Json& connection, size_t ordinal)>& visit) {
  size_t ordinal = 0;
  ForEachHolding(file, "layer_type", [&](Json& any) {
    if (any["layer_type"] != "OutputLayer") return;
    ForEachHolding(any, "sourceLayerIndex", [&](Json& connection) { visit(connection, ordinal); });
    ++ordinal;
  });
}

void IndicesAsPositions(Json& file) {
  EachBase(file, [](Json& base, size_t position) { base["index"] = position; });
}

// As a writer that has no number for `type` does.
Hooks LabellingFloat16(const char* type) {
  return {.writes_file_as = Wherever("dataType", [type](Json& info) {
            if (info["dataType"] == type) info["dataType"] = "Float16";
          })};
}

// JSON cannot hold data under the tag NONE, so this changes the bytes.
Hooks TaggingNone(fb::armnn::DataType type) {
  return {.writes_bytes_as = [type](kit::Blob& file) {
    for (const auto* any : *fb::armnn::GetSerializedGraph(file.data())->layers()) {
      const auto* layer = any->layer_as_ConstantLayer();
      if (layer == nullptr || layer->input()->info()->dataType() != type) continue;
      const auto* constant = reinterpret_cast<const flatbuffers::Table*>(layer->input());
      file[constant->GetAddressOf(fb::armnn::ConstTensor::VT_DATA_TYPE) - file.data()] = 0;
    }
  }};
}

Hooks RefusingToWrite(bool (*fit)(const kit::Tensor&)) {
  return {.before_write = EachTensor([fit](kit::Tensor& tensor) {
            if (fit(tensor)) Refuse("invalid action on this shape");
          })};
}

void ReadAsManyAsTheShapeHas(Json& constant) {
  if (!constant.contains("info") || !constant["data"].contains("data")) return;
  const uint64_t count = ProductIn(constant["info"], "dimensions");
  constant["data"]["data"].get_ref<Json::array_t&>().resize(count, 0);
}

// What lies past the rank happens to fit the scales.
void ReadPastTheRank(Json& info) {
  Json& sizes = info["dimensions"];
  if (info["quantizationDim"] < sizes.size() || sizes.empty()) return;
  info["quantizationDim"] = 0;
  sizes[0] = info["quantizationScales"].size();
}

// It finds as many elements as it expects, whatever their width.
void TakeThePayloadsBytes(Json& constant) {
  static const std::map<std::string, const char*> kTags{{"Float16", "ShortData"},
                                                        {"QSymmS16", "ShortData"},
                                                        {"Float32", "IntData"},
                                                        {"Signed32", "IntData"},
                                                        {"Signed64", "LongData"}};
  if (!constant.contains("info") || !constant["data"].contains("data")) return;
  const auto tag = kTags.find(constant["info"].value("dataType", "Float16"));
  if (tag == kTags.end() || constant["data_type"] == tag->second) return;
  constant["data_type"] = tag->second;
  constant["data"]["data"] = std::vector<int>(ProductIn(constant["info"], "dimensions"));
}

void CountIn32Bits(Json& info) {
  const uint64_t count = ProductIn(info, "dimensions");
  if (count > UINT32_MAX) info["dimensions"] = Json::array({static_cast<uint32_t>(count)});
}

bool HasUnknownSize(const kit::Tensor& tensor) {
  return tensor.shape && std::ranges::count(*tensor.shape, kit::kUnknownSize) > 0;
}
bool RanksDiffer(const Tensor& a, const Tensor& b) {
  return a.shape->rank() != b.shape->rank() && a.shape->rank() * b.shape->rank() > 0;
}
void Throw() { Refuse("not supported"); }

// Rounds the exact quotient's magnitude to a Float16 in some other way than to even.
Hooks RoundingFloat16(bool (*goes_up)(double above_lower, double below_upper)) {
  return Dividing(kF16, [goes_up](uint64_t a, uint64_t b, uint64_t right) {
    const double exact = std::fabs(DecodeFloat(kF16, a) / DecodeFloat(kF16, b));
    if (!(exact < 65504)) return right;
    const uint64_t lower = (right & 0x7fff) - (DecodeFloat(kF16, right & 0x7fff) > exact ? 1 : 0);
    return (right & 0x8000) |
           (lower + (goes_up(exact - DecodeFloat(kF16, lower), DecodeFloat(kF16, lower + 1) - exact)
                         ? 1
                         : 0));
  });
}

std::vector<Bug> GraphBugs() {
  return {
      {"cb8a3219",
       "Process-wide layer GUIDs are written as ids",
       kBindingId,
       kWrong,
       {.before_write =
            [](kit::Graph& graph) {
              static int32_t guid = 0;
              for (kit::Node& node : graph.nodes) node.binding = guid++;
            }}},
      {"30211047",
       "A numbered layer gets the newest id",
       kGraphConnection,
       kWrong,
       {.writes_file_as =
            [](Json& file) {
              EachBase(file, [](Json& base, size_t position) {
                ForEachHolding(base, "sourceLayerIndex",
                               [&](Json& to) { to["sourceLayerIndex"] = position - 1; });
              });
            }}},
      {"db059fd5",
       "A layer is numbered after its sources, but stored before them",
       kGraphLayerIndex,
       kRefused,
       {.reads_file_as = IndicesAsPositions,
        .writes_file_as =
            [](Json& file) { std::reverse(file["layers"].begin(), file["layers"].end()); }}},
      {"3fcef20f",
       "The layer index is used as the binding id",
       kBindingId,
       kWrong,
       {.after_read =
            [](kit::Graph& graph) {
              for (size_t i = 0; i < graph.nodes.size(); ++i)
                graph.nodes[i].binding =
                    graph.nodes[i].kind.ends_with("put") ? static_cast<int32_t>(i) : 0;
            }}},
      {"af000a90",
       "Position and index are mixed up",
       kGraphLayerIndex,
       kRefused,
       {.reads_file_as = IndicesAsPositions}},
      {"d469faf8",
       "Connections ignore outputSlotIndex",
       kGraphConnection,
       kWrong,
       {.reads_file_as = Wherever("outputSlotIndex", [](Json& to) { to["outputSlotIndex"] = 0; })}},
      {"4c10dfc2",
       "Every output takes its producer's slot 0",
       kGraphConnection,
       kWrong,
       {.reads_file_as =
            [](Json& file) {
              EachOutputsConnection(file, [](Json& to, size_t) { to["outputSlotIndex"] = 0; });
            }}},
      {"4441d94f",
       "An output's ordinal is used as the slot",
       kGraphConnection,
       kRefused,
       {.reads_file_as =
            [](Json& file) {
              EachOutputsConnection(
                  file, [](Json& to, size_t ordinal) { to["outputSlotIndex"] = ordinal; });
            }}},
      {"aa920c56",
       "The id lists are always taken as layer indices",
       kBindingId,
       kRefused,
       {.reads_file_as = [](Json& file) { file.erase("featureVersions"); }}},
      {"633f8590",
       "Stored layer names are dropped",
       kGraphNames,
       kWrong,
       {.after_read =
            [](kit::Graph& graph) {
              for (kit::Node& node : graph.nodes)
                node.name = node.kind.ends_with("put") ? node.name : "";
            }}},
      {"43e7864c",
       "A stream is read without verification",
       kBufferSound,
       kCrash,
       {.on_load =
            [](const kit::Request&, const Result<Reading>& reading) {
              if (!reading) std::abort();
            }}},
      {"5d7b0a31",
       "layerType contradicts the union tag",
       kGraphLayerType,
       kWrong,
       {.writes_file_as = Wherever("layerType",
                                   [](Json& base) {
                                     if (base["layerType"] == "Division")
                                       base["layerType"] = "Convolution2d";
                                   })}},
      {"+76277881",
       "Members inserted in the union renumber the layers",
       kDivisionOperands,
       kRefused,
       {.reads_file_as = Wherever("layer_type",
                                  [](Json& any) {
                                    if (any["layer_type"] == "DivisionLayer")
                                      any["layer_type"] = "ReshapeLayer";
                                  })}},
      {"+5b01a899",
       "A union insertion moves Switch and its neighbours",
       kGraphConnection,
       kWrong,
       {.reads_file_as = Wherever("layer_type",
                                  [](Json& any) {
                                    if (any["layer_type"] != "SwitchLayer") return;
                                    any["layer_type"] = "MergeLayer";
                                    any["layer"]["base"]["layerType"] = "Merge";
                                  })}},
      {"+8c1701a2",
       "The file identifier is never written",
       kBufferIdentifier,
       kWrong,
       {.writes_bytes_as = [](kit::Blob& file) { std::fill_n(&file[4], 4, 0); }}},
      {"+30aa3713",
       "An output's slot is looked up as a layer index",
       kGraphLayerIndex,
       kRefused,
       {.reads_file_as =
            [](Json& file) {
              std::map<Json, size_t> positions;
              EachBase(file, [&](Json& base, size_t position) {
                positions[base.value("index", 0)] = position;
              });
              EachOutputsConnection(file, [&](Json& to, size_t) {
                to["outputSlotIndex"] = positions.at(to["outputSlotIndex"]);
              });
            }}},
      {"21.08-inputs",
       "Counting inputs uses sourceLayerIndex as a position",
       kGraphLayerIndex,
       kCrash,
       {.reads_file_as =
            [](Json& file) {
              ForEachHolding(file, "sourceLayerIndex", [&](Json& to) {
                if (to["sourceLayerIndex"] >= file["layers"].size()) std::abort();
              });
            }}},
  };
}

std::vector<Bug> TensorBugs() {
  return {
      {"f11bab5c",
       "A payload's length is not compared with its shape",
       kConstantPayloadLength,
       kAccepted,
       {.reads_file_as = Wherever("data_type", ReadAsManyAsTheShapeHas)}},
      {"c34e53b4", "QSymmS16 is labelled Float16", kTypeKept, kWrong, LabellingFloat16("QSymmS16")},
      {"ddb1d06d", "QAsymmS8 is labelled Float16", kTypeKept, kWrong, LabellingFloat16("QAsymmS8")},
      {"8e0d6080", "QAsymmS8 constants get the payload tag NONE", kConstantPayloadTag, kWrong,
       TaggingNone(fb::armnn::DataType_QAsymmS8)},
      {"1a84fe3b-axis",
       "Per-axis scales and the axis are lost",
       kQuantizationPerAxis,
       kWrong,
       {.before_write = EachTensor([](kit::Tensor& t) {
          t.scales.resize(1);
          t.axis.reset();
        })}},
      {"1a84fe3b-type", "QSymmS8 has no payload tag", kConstantPayloadTag, kWrong,
       TaggingNone(fb::armnn::DataType_QSymmS8)},
      {"1f140f72", "Signed64 is labelled Float16", kTypeKept, kWrong, LabellingFloat16("Signed64")},
      {"2605b236",
       "A scalar comes back as [1]",
       kShapeScalar,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (t.shape && t.shape->empty()) t.shape->push_back(1);
        })}},
      {"800b281e-mask",
       "Every dimension reads as known",
       kShapeUnknownSize,
       kWrong,
       {.reads_file_as = Wherever("dimensionSpecificity",
                                  [](Json& info) {
                                    for (Json& known : info["dimensionSpecificity"]) known = true;
                                  })}},
      {"800b281e-rank",
       "Dimensionality 0 is taken as Specified",
       kShapeUnranked,
       kRefused,
       {.reads_file_as = Wherever("dimensionality",
                                  [](Json& info) {
                                    if (info["dimensionality"] == 0) info["dimensionality"] = 1;
                                  })}},
      {"df25859f", "An unknown size cannot be written", kShapeUnknownSize, kRefused,
       RefusingToWrite(HasUnknownSize)},
      {"3ec3077b",
       "A Constant's output slot is not marked constant",
       kConstantFlag,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) { t.constant = t.constant && !t.data; })}},
      {"06e25c41",
       "A shape can be indexed beyond its rank",
       kQuantizationAxis,
       kAccepted,
       {.reads_file_as = Wherever("quantizationDim", ReadPastTheRank)}},
      {"e4112637",
       "The element count skips sizes of 0",
       kShapeSizes,
       kRefused,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (t.data && t.data->empty()) Refuse("the payload is too short");
        })}},
      {"+81beae3a",
       "isConstant is neither written nor read",
       kConstantFlag,
       kWrong,
       {.reads_file_as = Wherever("isConstant", [](Json& info) { info.erase("isConstant"); })}},
      {"+1a84fe3b",
       "A per-axis tensor's offset is dropped",
       kQuantizationPerAxis,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) { t.offset = t.axis ? 0 : t.offset; })}},
      {"+11f6ace7", "An unranked tensor cannot be written", kShapeUnranked, kRefused,
       RefusingToWrite([](const kit::Tensor& t) { return !t.shape; })},
      {"+800b281e",
       "The mask's length replaces the rank",
       kShapeMaskLength,
       kAccepted,
       {.reads_file_as = Wherever("dimensionSpecificity",
                                  [](Json& info) {
                                    if (info.contains("dimensions"))
                                      info["dimensions"].get_ref<Json::array_t&>().resize(
                                          info["dimensionSpecificity"].size(), 1);
                                  })}},
      {"21.08-tag",
       "The payload tag is not compared with dataType",
       kConstantPayloadTag,
       kAccepted,
       {.reads_file_as = Wherever("data_type", TakeThePayloadsBytes)}},
      {"+0690265d",
       "Old files' constants are permuted as depthwise weights",
       kShapeSizes,
       kWrong,
       {.reads_file_as =
            [](Json& file) {
              if (file.value("featureVersions", Json::object()).contains("weightsLayoutScheme"))
                return;
              ForEachHolding(file, "input", [](Json& layer) {
                ForEachHolding(layer, "dimensions", [](Json& info) {
                  Json& sizes = info["dimensions"];
                  if (sizes.size() != 4) Refuse("the shape does not match the permutation");
                  sizes = {1, sizes[2], sizes[3], sizes[0].get<int>() * sizes[1].get<int>()};
                });
              });
            }}},
      {"21.08-count",
       "The element count wraps at 32 bits",
       kShapeElementCount,
       kAccepted,
       {.reads_file_as = Wherever("dimensions", CountIn32Bits)}},
      {"before-IsConstant",
       "No tensor has a constant flag",
       kConstantFlag,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) { t.constant = false; })}},
      {"before-dims-state",
       "One flag makes the whole tensor dynamic",
       kShapeUnknownSize,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (HasUnknownSize(t)) std::ranges::fill(*t.shape, kit::kUnknownSize);
        })}},
  };
}

std::vector<Bug> ArmnnDivisionBugs() {
  const auto any = [](const Tensor&, const Tensor&) { return true; };
  return {
      {"5888589e", "Division cannot be loaded", kDivisionOperands, kRefused,
       OnOperands(NodeKind::kDivision, any, Throw)},
      {"0d0a78eb", "Quantizing does not saturate an infinity", kDivisionQuantized, kWrong,
       Dividing(kQAsymmU8,
                [](uint64_t, uint64_t b, uint64_t right) { return b == 0 ? 0 : right; })},
      {"ecb6b8e2", "Signed32 is not supported", kDivisionOperands, kRefused,
       OnOperands(
           NodeKind::kDivision, [](const Tensor& a, const Tensor&) { return a.type == kI32; },
           Throw),
       "*/division.*"},
      {"cbd2c230", "Signed32 goes through binary32", kDivisionInteger, kWrong,
       Dividing(kI32,
                [](uint64_t a, uint64_t b, uint64_t right) {
                  return b == 0 ? right
                                : static_cast<uint64_t>(
                                      static_cast<int64_t>(static_cast<float>(IntegerOf(kI32, a)) /
                                                           static_cast<float>(IntegerOf(kI32, b))));
                })},
      {"b6cce4f9", "Conversion to Float16 truncates", kDivisionFloat, kWrong,
       RoundingFloat16([](double, double) { return false; })},
      {"164bf4f2", "Float16 ties round away from zero", kDivisionFloat, kWrong,
       RoundingFloat16([](double above, double below) { return above >= below; })},
      {"16f82f98", "Unequal ranks fail an assertion", kDivisionBroadcast, kCrash,
       OnOperands(NodeKind::kDivision, RanksDiffer, std::abort)},
      {"c5789ca2",
       "The reshaped operand lands on slot 0",
       kDivisionBroadcast,
       kWrong,
       {.after_evaluate =
            [](const kit::Request& request, const StatedGraph&, Arrays& outputs) {
              if (request.inputs.size() != 2 ||
                  request.inputs[0].shape.size() <= request.inputs[1].shape.size() ||
                  outputs[0].type != "f32")
                return;
              for (size_t i = 0; i < outputs[0].data.size() / 4; ++i) {
                const float swapped = 1 / LoadAt<float>(outputs[0].data, i);
                std::memcpy(&outputs[0].data[4 * i], &swapped, 4);
              }
            }}},
      {"4df97eb2",
       "Broadcasting rewrites a shared constant's shape",
       kDivisionBroadcast,
       kWrong,
       {.after_evaluate =
            [](const kit::Request&, const StatedGraph& graph, Arrays& outputs) {
              if (outputs.size() < 2 || std::ranges::none_of(graph.tensors, &Tensor::constant))
                return;
              while (outputs[1].shape.size() < outputs[0].shape.size())
                outputs[1].shape.insert(outputs[1].shape.begin(), 1);
            }}},
      {"d218d980", "Shapes are validated before ranks are made equal", kDivisionBroadcast, kRefused,
       OnOperands(NodeKind::kDivision, RanksDiffer, Throw)},
      {"23.11-scale",
       "A zero scale is refused when quantizing",
       kQuantizationRange,
       kRefused,
       {.after_evaluate =
            [](const kit::Request&, const StatedGraph& graph, Arrays&) {
              if (std::ranges::any_of(graph.tensors, [](const Tensor& t) {
                    return t.quantization.scales()[0] == 0;
                  }))
                Refuse("the scale is zero");
            }}},
      {"+16f82f98", "Inference throws on a scalar operand", kShapeScalar, kRefused,
       OnOperands(
           NodeKind::kDivision,
           [](const Tensor& a, const Tensor& b) {
             return a.shape->is_scalar() || b.shape->is_scalar();
           },
           Throw),
       "division.broadcast"},
  };
}

std::vector<Bug> OperatorBugs() {
  return {
      {"b20d1d48",
       "Weights that a layer holds come out as not constant",
       kConstantFlag,
       kWrong,
       {.after_read =
            [](kit::Graph& graph) {
              for (const kit::Node& node : graph.nodes) {
                for (const auto& [label, tensor] : node.embedded)
                  graph.tensors[tensor].constant = false;
              }
            }},
       "operator.types"},
      {"+b4dd5cc8",
       "In a file of 21.08, a convolution's weights are looked for among its inputs",
       kOperatorTypes,
       kRefused,
       {.reads_file_as =
            [](Json& file) {
              if (!file.value("featureVersions", Json::object())
                       .contains("constantTensorsAsInputs"))
                return;
              ForEachHolding(file, "layer_type", [](Json& any) {
                if (any["layer_type"] == "Convolution2dLayer") any["layer"].erase("weights");
              });
            }}},
      {"+acad04e3",
       "Inserted fields make biasEnabled read as dilationX",
       kOperatorAttributes,
       kWrong,
       {.after_read = EachOperator("Convolution2d",
                                   [](kit::Node& node) {
                                     node.attributes["dilationX"] =
                                         static_cast<int64_t>(node.attributes.erase("biasEnabled"));
                                   })}},
  };
}

}  // namespace

std::vector<Bug> ArmnnBugs() {
  std::vector<Bug> bugs = GraphBugs();
  std::ranges::move(TensorBugs(), std::back_inserter(bugs));
  std::ranges::move(ArmnnDivisionBugs(), std::back_inserter(bugs));
  std::ranges::move(OperatorBugs(), std::back_inserter(bugs));
  return bugs;
}

}  // namespace tensorvet::past
