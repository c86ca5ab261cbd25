// Past bugs of TOSA's tools. Each id is the project (sl: Arm's serialization library, rm: its
// reference model) with the commit or pull request that fixed or reported the bug.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "tensorvet/element.h"
#include "tests/past_bugs/faulty_adapter.h"

namespace tensorvet::past {
namespace {

using enum DataType;
using enum FailureKind;
using enum Rule;

Hooks WritingData(const char* type, const std::function<void(kit::Blob&)>& edit) {
  return {.writes_file_as = Wherever("data", [type, edit](Json& tensor) {
            kit::Blob data = tensor["data"];
            // A TosaShape has no type.
            if (tensor.value("type", "SHAPE") == type && !data.empty()) edit(data);
            tensor["data"] = data;
          })};
}

Hooks WritingElements(const char* name, DataType type,
                      const std::function<uint64_t(uint64_t)>& edit) {
  return WritingData(name, [type, edit](kit::Blob& data) {
    const size_t width = FactsOf(type).bits / 8U;
    for (size_t i = 0; i < data.size() / width; ++i) {
      const uint64_t bits = edit(ElementAt(type, data, i));
      std::memcpy(&data[i * width], &bits, width);
    }
  });
}

// Calls `react` on each table that has the field `marker` and lacks `field`.
Hooks Needing(const char* marker, const char* field, void (*react)()) {
  return {.reads_file_as = Wherever(marker, [field, react](Json& table) {
            if (!table.contains(field)) react();
          })};
}

Hooks RefusingStamp(const std::function<bool(const Json& file)>& fit) {
  return {.reads_file_as = [fit](Json& file) {
    if (fit(file)) Refuse("the version does not match");
  }};
}

// Sees each graph that can be decoded, whatever rules it breaks.
Hooks AbortingOn(bool (*fits)(const StatedGraph& graph)) {
  return {.on_load = [fits](const kit::Request&, const Result<Reading>& reading) {
    if (reading && fits(reading->stated())) std::abort();
  }};
}

bool HasDataOffEightBytes(const StatedGraph& graph) {
  return std::ranges::any_of(graph.tensors, [&](const Tensor& tensor) {
    return tensor.data && tensor.type == kI48 &&
           (tensor.data->data() - graph.source.data()) % 8 != 0;
  });
}

bool DividesUnequalRanks(const StatedGraph& graph) {
  return std::ranges::any_of(graph.nodes, [&](const Node& node) {
    if (node.kind != NodeKind::kDivision) return false;
    const std::span<const Operand> operands = graph.InputsOf(node);
    return graph.tensors[operands[0].tensor].shape->rank() !=
           graph.tensors[operands[1].tensor].shape->rank();
  });
}

// Its memory starts as zeros.
void FillEmptyFloatConstants(Json& block) {
  for (const Json& op : block["operators"]) {
    for (Json& tensor : block["tensors"]) {
      const bool is_constant = op["op"] == "CONST" && op["outputs"][0] == tensor["name"];
      if (!is_constant || tensor["type"] != "FP32" || !tensor["data"].empty()) continue;
      tensor["data"] = std::vector<int>(4 * ProductIn(tensor, "shape"));
    }
  }
}

// Only its first element is ever looked at.
void TakeScalarShiftsAsLists(Json& block) {
  for (const Json& op : block["operators"]) {
    if (op["op"] != "MUL" || op["inputs"].size() != 3) continue;
    for (Json& tensor : block["tensors"]) {
      if (tensor["name"] == op["inputs"][2]) tensor["shape"] = Json::array({1});
    }
  }
}

void RefuseMissingField() { Refuse("a field is missing"); }

std::vector<Bug> DataBugs() {
  return {
      {"sl-8f9e284",
       "A rank-0 constant's value is dropped",
       kConstantPayloadLength,
       kWrong,
       {.writes_file_as = Wherever("shape",
                                   [](Json& t) {
                                     if (t["shape"].empty()) t.erase("data");
                                   })}},
      {"sl-6b078ca", "An INT32's top byte comes from the wrong shift", kConstantData, kWrong,
       WritingElements(
           "INT32", kI32,
           [](uint64_t bits) { return (bits & 0xffffff) | (bits >> 31) * 0xff000000; })},
      {"sl-c92710d", "Float constants are cut to integers", kConstantData, kWrong,
       WritingElements(
           "FP32", kF32,
           [](uint64_t bits) { return EncodeFloat(kF32, std::trunc(DecodeFloat(kF32, bits))); })},
      {"sl-4417b42", "BOOL is packed from the wrong byte", kConstantData, kWrong,
       WritingElements("BOOL", kBool, [](uint64_t) { return 0; })},
      {"sl-a0caf19",
       "INT4 padding is unpacked as elements",
       kConstantData,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (t.type == "i4" && t.data) t.data->resize((t.data->size() + 7) / 8 * 8);
        })}},
      {"sl-ec3839a", "Negative INT4 values cannot be packed", kConstantData, kRefused,
       WritingData("INT4",
                   [](kit::Blob& data) {
                     if (std::ranges::any_of(data, [](uint8_t pair) { return (pair & 0x88) != 0; }))
                       Refuse("out of bounds");
                   })},
      {"sl-a363295", "Negative INT48 values cannot be packed", kConstantData, kRefused,
       WritingElements("INT48", kI48,
                       [](uint64_t bits) {
                         if (IntegerOf(kI48, bits) < 0) Refuse("out of bounds");
                         return bits;
                       })},
      {"sl-7c22d77", "SHAPE values are packed in 6 bytes", kConstantPayloadLength, kWrong,
       WritingData("SHAPE",
                   [](kit::Blob& data) {
                     std::erase_if(
                         data, [&](const uint8_t& byte) { return (&byte - data.data()) % 8 >= 6; });
                   })},
      {"sl-352a720", "A BF16 array is repeated for each element", kConstantPadding, kWrong,
       WritingData("BF16",
                   [](kit::Blob& data) {
                     const kit::Blob once = data;
                     for (size_t i = 1; i < once.size() / 2; ++i)
                       data.insert(data.end(), once.begin(), once.end());
                   })},
      {"sl-ab84d66", "BF16 bits are converted as an integer", kConstantData, kWrong,
       WritingElements(
           "BF16", kBf16,
           [](uint64_t bits) { return EncodeFloat(kBf16, static_cast<double>(bits)); })},
      {"sl-a8a433e", "FP8E5M2 bits are converted as a number", kConstantData, kWrong,
       WritingElements(
           "FP8E5M2", kFp8E5M2,
           [](uint64_t bits) { return EncodeFloat(kF16, static_cast<double>(bits)) >> 8; })},
      {"vela-f7490be", "Data is read in place as int64", kConstantAlignment, kCrash,
       AbortingOn(HasDataOffEightBytes)},
      {"vela-46226ae",
       "Data is read from its length prefix on",
       kConstantData,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (!t.data) return;
          const auto size = static_cast<uint32_t>(t.data->size());
          t.data->insert(t.data->begin(),
                         {static_cast<uint8_t>(size), static_cast<uint8_t>(size >> 8), 0, 0});
          t.data->resize(size);
        })}},
      {"rm-452ba70",
       "A CONST without data is taken as valid",
       kConstantPayloadLength,
       kAccepted,
       {.reads_file_as = Wherever("operators", FillEmptyFloatConstants)}},
      {"rm-08b84af",
       "The empty shape value needs dummy data",
       kConstantData,
       kRefused,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (t.type == "shape" && t.data && t.data->empty()) RefuseMissingField();
        })}},
      {"executorch-15257",
       "A constant loses its INT48 type",
       kTypeKept,
       kWrong,
       {.writes_file_as = Wherever("type",
                                   [](Json& t) {
                                     if (t["type"] == "INT48") t["type"] = "INT32";
                                   })}},
  };
}

std::vector<Bug> StructureBugs() {
  return {
      {"sl-c6939a4",
       "Unranked and scalar are written alike",
       kShapeUnranked,
       kWrong,
       {.before_write = EachTensor([](kit::Tensor& t) {
          if (!t.shape) t.shape.emplace();
        })}},
      {"sl-b413a95", "A missing shape vector is dereferenced", kTableDefaults, kCrash,
       Needing("type", "shape", std::abort)},
      {"vela-284e7fc", "A missing shape vector is refused", kTableDefaults, kRefused,
       Needing("type", "shape", RefuseMissingField)},
      {"sl-5917fc7",
       "variable_name is never read back",
       kVariableKept,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) { t.variable_name.clear(); })}},
      {"sl-f08956b",
       "The version never reaches the file",
       kBufferSound,
       kWrong,
       {.writes_file_as = [](Json& file) { file["version"] = Json::object(); }}},
      {"sl-a336d54",
       "The stamp is one version behind the schema",
       kEnumKnown,
       kWrong,
       {.writes_file_as = [](Json& file) { file["version"]["_minor"] = 0; }}},
      {"sl-e659640",
       "The file identifier is left out",
       kBufferIdentifier,
       kWrong,
       {.writes_bytes_as = [](kit::Blob& file) { std::fill_n(&file[4], 4, 0); }}},
      {"sl-cfcb20d",
       "A second region goes astray",
       kGraphBlocks,
       kWrong,
       {.writes_file_as = [](Json& file) { file["regions"] = Json::array({file["regions"][0]}); }}},
      {"sl-7f05ba2",
       "Text-mode output turns 0x0A into two bytes",
       kBufferSound,
       kWrong,
       {.writes_bytes_as =
            [](kit::Blob& file) {
              for (auto at = file.begin(); (at = std::find(at, file.end(), '\n')) != file.end();)
                at = file.insert(at, '\r') + 2;
            }}},
      {"vela-f70b470",
       "The shapes vector is assumed to be present",
       kTableDefaults,
       kCrash,
       {.reads_file_as =
            [](Json& file) {
              if (file["version"].value("_major", 0) == 1 && !file["version"].value("_draft", true))
                Needing("tensors", "shapes", std::abort).reads_file_as(file);
            }}},
      {"vela-cea0885", "Every operator must have an inputs field", kTableDefaults, kRefused,
       Needing("op", "inputs", RefuseMissingField)},
      {"vela-9eacbf1",
       "Every graph must have inputs",
       kGraphConnection,
       kRefused,
       {.after_read =
            [](kit::Graph& graph) {
              if (std::ranges::count(graph.nodes, "input", &kit::Node::kind) == 0)
                RefuseMissingField();
            }}},
      {"vela-bc61cab",
       "A rank-0 MUL shift escapes validation",
       kDivisionOperands,
       kAccepted,
       {.reads_file_as = Wherever("operators", TakeScalarShiftsAsLists)}},
      {"vela-c068a89", "A newer minor version is refused", kVersionStamp, kRefused,
       RefusingStamp([](const Json& file) { return file["version"].value("_minor", 0) == 1; })},
      {"rm-a1d4985", "Unequal ranks read past a shape's end", kDivisionBroadcast, kCrash,
       AbortingOn(DividesUnequalRanks)},
      {"rm-cf84bc9",
       "variable and data have swapped slots",
       kVariableKept,
       kWrong,
       {.writes_file_as = Wherever("type",
                                   [](Json& t) {
                                     t["variable"] = true;
                                     t.erase("data");
                                   })}},
      {"executorch-20520", "A file from a newer library is refused", kVersionStamp, kRefused,
       RefusingStamp([](const Json& file) { return file.contains("software_version"); })},
      {"executorch-11852", "A reader for 0.80 refuses 1.0", kVersionStamp, kRefused,
       RefusingStamp([](const Json& file) { return file["version"].value("_major", 0) == 1; })},
      {"torch-mlir-4353",
       "A constant is emitted with a zero dimension",
       kShapeSizes,
       kWrong,
       {.writes_file_as = Wherever("shape",
                                   [](Json& t) {
                                     if (t["shape"].empty() && !t["data"].empty())
                                       t["shape"] = Json::array({0});
                                   })}},
      {"iree-12048",
       "Several unknown sizes give a garbage size",
       kShapeUnknownSize,
       kWrong,
       {.after_read = EachTensor([](kit::Tensor& t) {
          if (t.shape && std::ranges::count(*t.shape, kit::kUnknownSize) > 1)
            t.shape->back() = INT32_MAX;
        })}},
  };
}

std::vector<Bug> TosaDivisionBugs() {
  const auto is_zero = [](const Tensor& t) {
    return t.data && std::ranges::count(*t.data, 0) == std::ssize(*t.data);
  };
  return {
      {"torch-mlir-2200",
       "Float division is emitted as INTDIV",
       kDivisionOperands,
       kWrong,
       {.writes_file_as = Wherever("op",
                                   [](Json& op) {
                                     if (op["op"] == "MUL")
                                       op = {{"op", "INTDIV"},
                                             {"inputs",
                                              Json::array({op["inputs"][0], op["inputs"][1]})},
                                             {"outputs", op["outputs"]}};
                                   })}},
      {"tensorflow-89988", "Flooring and truncating are mixed up", kDivisionInteger, kWrong,
       Dividing(kI32,
                [](uint64_t a, uint64_t b, uint64_t right) {
                  return b != 0 && IntegerOf(kI32, a) % IntegerOf(kI32, b) * IntegerOf(kI32, b) < 0
                             ? right - 1
                             : right;
                })},
      {"torch-mlir-4720", "INT64 operands are narrowed first", kDivisionInteger, kWrong,
       Dividing(kI64,
                [](uint64_t a, uint64_t b, uint64_t) {
                  const int64_t divisor = static_cast<int32_t>(b);
                  return static_cast<uint64_t>(divisor == 0 ? 0
                                                            : static_cast<int32_t>(a) / divisor);
                })},
      {"llvm-128682", "Folding crashes on a zero divisor", kDivisionUndefined, kCrash,
       OnOperands(
           NodeKind::kDivision,
           [=](const Tensor& a, const Tensor& b) { return a.data && is_zero(b); }, std::abort)},
      {"executorch-20536",
       "Integer division gives floats",
       kDivisionInteger,
       kWrong,
       {.after_evaluate =
            [](const kit::Request&, const StatedGraph&, Arrays& outputs) {
              if (outputs[0].type == "i32") outputs[0].type = "f32";
            }}},
      {"llvm-153420", "Folding a product with zero crashes on an unknown size", kConstantData,
       kCrash,
       OnOperands(
           NodeKind::kMultiply,
           [=](const Tensor& a, const Tensor& b) { return is_zero(a) && !b.shape->is_static(); },
           std::abort),
       "division.broadcast"},
  };
}

std::vector<Bug> AttributeBugs() {
  return {
      {"sl-9fccf93",
       "Float attributes are not decoded in a build without assertions",
       kOperatorAttributes,
       kWrong,
       {.after_read = EachOperator("CLAMP",
                                   [](kit::Node& node) {
                                     node.attributes["min_val"] = node.attributes["max_val"] =
                                         std::vector<int64_t>(8);
                                   })}},
      {"sl-80905bb",
       "A float attribute is expected with the other writer's padding",
       kOperatorAttributes,
       kRefused,
       {.reads_file_as = Wherever("max_val",
                                  [](Json& clamp) {
                                    if (clamp["max_val"].size() % 8 != 0)
                                      Refuse("the attribute has the wrong size");
                                  })}},
  };
}

}  // namespace

std::vector<Bug> TosaBugs() {
  std::vector<Bug> bugs = DataBugs();
  std::ranges::move(StructureBugs(), std::back_inserter(bugs));
  std::ranges::move(TosaDivisionBugs(), std::back_inserter(bugs));
  std::ranges::move(AttributeBugs(), std::back_inserter(bugs));
  return bugs;
}

}  // namespace tensorvet::past
