#include "conformance/cases/tflite/faults.h"

#include <algorithm>

#include "conformance/cases/subjects.h"
#include "conformance/cases/tflite/file.h"
#include "conformance/cases/tflite/graphs.h"
#include "conformance/cases/tflite/operators.h"
#include "lib/tflite/generations.h"

namespace tensorvet::tflite {
namespace {

using enum DataType;
using enum Rule;
using File = frozen::TfliteFile;
using Stored = frozen::TfliteTensor;

StatedGraph DivisionOf(DataType type) {
  const TensorInfo info = DivisibleInfo(type, {2, 3});
  return DivisionGraph(NewestOf(Format::kTflite), info, info, info);
}

StatedGraph ConstantOf(const TensorInfo& info) {
  return ConstantGraph(Format::kTflite, info,
                       SomeValues(info.type(), info.shape().KnownElements(), 0));
}

class Catalog {
 public:
  explicit Catalog(std::vector<Fault>& faults) : faults_(faults) {}

  void AddAll() {
    Tables();
    Codes();
    Shapes();
    Scales();
    Data();
    OtherData();
    Structure();
    Operands();
    ModelParts();
  }

 private:
  void Add(Rule rule, std::string name, StatedGraph victim, std::function<void(File&)> damage,
           std::optional<Feature> needs = {}) {
    faults_.push_back({.name = std::move(name),
                       .rule = rule,
                       .format = Format::kTflite,
                       .victim = [graph = std::move(victim)](const Generation&) { return graph; },
                       .needs = needs,
                       .damage_file = DamageTo<File>(std::move(damage))});
  }

  // Damages the tensor "x".
  void AddToTensor(Rule rule, std::string name, StatedGraph victim, void (*damage)(Stored&),
                   std::optional<Feature> needs = {}) {
    Add(rule, std::move(name), std::move(victim), [damage](File& f) { damage(f["x"]); }, needs);
  }

  void Tables() {
    Add(kVersionStamp, "version-2", division_, [](File& f) { f.version = 2; });
    Add(kVersionStamp, "version-4", division_, [](File& f) { f.version = 4; });
    Add(kVersionStamp, "no-identifier", division_, [](File& f) { f.identifier = false; });
    Add(kTablePresent, "no-subgraphs", division_, [](File& f) { f.subgraphs.reset(); });
    Add(kTablePresent, "empty-subgraphs", division_, [](File& f) { f.subgraphs->clear(); });
    Add(kTablePresent, "no-tensors", division_, [](File& f) { f.Main() = {}; });
    Add(kTablePresent, "no-buffers", division_, [](File& f) {
      f.buffers.reset();
      f.Main().operators->resize(1);
      f.Main().tensors->resize(3);
      f.Main().inputs.resize(2);
      f.Main().outputs.resize(1);
      for (Stored& tensor : *f.Main().tensors) tensor.buffer = 0;
    });
    AddToTensor(kEnumKnown, "type-100", division_, [](Stored& x) { x.type = 100; });
    AddToTensor(kEnumKnown, "type-minus-1", division_, [](Stored& x) { x.type = -1; });
  }

  void Codes() {
    Add(kEnumKnown, "code-127", division_, [](File& f) { f.CodeOf("x") = {INT8_MAX, 0}; });
    Add(
        kEnumKnown, "code-5000", division_, [](File& f) { f.CodeOf("x") = {INT8_MAX, 5000}; },
        kWideCodes);
    Add(kEnumKnown, "options-tag-250", division_, [](File& f) { f.ProducerOf("x").tag = 250; });
    Add(kOperatorCode, "index-past-the-end", division_,
        [](File& f) { f.ProducerOf("x").code = 1000; });
    Add(kOperatorCode, "no-codes", division_, [](File& f) { f.codes.reset(); });
    Add(kOperatorCode, "version-0", division_, [](File& f) { f.CodeOf("x").version = 0; });
    Add(kOperatorCode, "no-custom-code", CustomGraph(),
        [](File& f) { f.CodeOf("x").custom_code.reset(); });
    Add(kGraphAttribute, "of-another-operator", division_, [](File& f) {
      f.ProducerOf("x").tag = static_cast<uint8_t>(*f.schema->options_tag("MulOptions"));
    });
    Add(kOperatorAttributes, "branch-past-the-end", BranchGraph(),
        [](File& f) { f.subgraphs->pop_back(); });
  }

  void Shapes() {
    const auto add_to_all = [this](Rule rule, std::string name, void (*damage)(Stored&),
                                   std::optional<Feature> needs = {}) {
      Add(
          rule, std::move(name), division_,
          [damage](File& f) {
            for (const char* each : {"a", "b", "x"}) damage(f[each]);
          },
          needs);
    };
    add_to_all(kShapeSizes, "minus-1", [](Stored& x) { x.shape = {-1, 3}; });
    add_to_all(kShapeElementCount, "wraps-64-bits", [](Stored& x) { x.shape.emplace(4, 65536); });
    add_to_all(
        kShapeSignature, "short", [](Stored& x) { x.signature = {-1}; }, Feature::kUnknownSize);
    add_to_all(
        kShapeSignature, "long", [](Stored& x) { x.signature = {-1, 2, 3}; },
        Feature::kUnknownSize);
    add_to_all(
        kShapeSignature, "other-size", [](Stored& x) { x.signature = {-1, 4}; },
        Feature::kUnknownSize);
    add_to_all(
        kShapeSignature, "minus-2", [](Stored& x) { x.signature = {-2, 3}; },
        Feature::kUnknownSize);
  }

  void Scales() {
    const StatedGraph one =
        ConstantOf(QuantizedInfo(kU8, {3, 2}, Quantization::PerTensor(0.5F, 1)));
    const StatedGraph several =
        ConstantOf(QuantizedInfo(kI8, {3, 2}, Quantization::PerAxis({0.5F, 1, 2}, 0)));
    const StatedGraph bias =
        ConstantOf(QuantizedInfo(kI32, {3}, Quantization::PerAxis({0.5F, 1, 2}, 0)));
    AddToTensor(kQuantizationAxis, "past-the-rank", several,
                [](Stored& x) { x.quantization->axis = 2; });
    AddToTensor(kQuantizationAxis, "negative", several,
                [](Stored& x) { x.quantization->axis = -1; });
    AddToTensor(kQuantizationAxis, "3-on-a-bias", bias,
                [](Stored& x) { x.quantization->axis = 3; });
    AddToTensor(
        kQuantizationAxis, "beside-one-scale", one, [](Stored& x) { x.quantization->axis = 2; },
        Feature::kPerAxis);
    AddToTensor(kQuantizationScaleCount, "too-many", several,
                [](Stored& x) { x.quantization->axis = 1; });
    AddToTensor(kQuantizationScaleCount, "too-few", several, [](Stored& x) {
      x.quantization->scale->pop_back();
      x.quantization->zero_point->pop_back();
    });
    AddToTensor(kQuantizationZeroPoints, "absent", one,
                [](Stored& x) { x.quantization->zero_point.reset(); });
    AddToTensor(kQuantizationZeroPoints, "one-for-all", several,
                [](Stored& x) { x.quantization->zero_point = {0}; });
    AddToTensor(kQuantizationZeroPoints, "2-to-the-32", one,
                [](Stored& x) { x.quantization->zero_point = {int64_t{1} << 32}; });
    Add(kQuantizationBlocks, "scales-past-the-end", BlockwiseGraph(),
        [](File& f) { f["w"].quantization->blockwise->scales = 1000; });
    Add(kQuantizationBlocks, "block-size-0", BlockwiseGraph(),
        [](File& f) { f["w"].quantization->blockwise->block_size = 0; });
    Add(kQuantizationBlocks, "too-few-scales", BlockwiseGraph(),
        [](File& f) { f["w"].quantization->blockwise->block_size = 16; });
  }

  void Data() {
    for (const DataType type : AllTypesOf(Format::kTflite)) {
      Add(kConstantPayloadLength, fmt::format("{}-short", NameOf(type)), ConstantOf({type, {20}}),
          [](File& f) { f.BufferOf("x").data->pop_back(); });
    }
    const StatedGraph floats = ConstantOf({kF32, {20}});
    Add(kConstantPayloadLength, "surplus", floats,
        [](File& f) { f.BufferOf("x").data->resize(84); });
    Add(kConstantBuffer, "past-the-end", floats, [](File& f) { f["x"].buffer = 1000; });
    Add(kConstantBuffer, "empty-vector", division_,
        [](File& f) { f.BufferOf("a").data.emplace(); });
    Add(
        kBufferSound, "outside-data-past-the-end", floats,
        [](File& f) {
          f.BufferOf("x").outside = true;
          f.BufferOf("x").false_size = uint64_t{1} << 30;
        },
        kOutsideData);
  }

  void OtherData() {
    const StatedGraph strings =
        ConstantGraph(Format::kTflite, {kString, {2}}, PackStrings({"one", "two"}));
    // The low byte of the count, and that of the offset of the second string.
    Add(kConstantData, "too-many-strings", strings,
        [](File& f) { f.BufferOf("x").data->at(0) = 200; });
    Add(kConstantData, "string-past-the-end-of-its-data", strings,
        [](File& f) { f.BufferOf("x").data->at(8) = 200; });
    const StatedGraph sparse = SparseGraph(kI32, /*in_blocks=*/false);
    Add(kConstantSparse, "too-few-values", sparse,
        [](File& f) { f.BufferOf("c").data->resize(12); });
    Add(kConstantSparse, "index-past-the-end", sparse, [](File& f) { f["c"].shape = {2, 3}; });
    Add(kConstantSparse, "other-rank", sparse, [](File& f) { f["c"].shape = {2, 4, 1}; });
    Add(kConstantBuffer, "unknown-external-id", ExternalGraph(),
        [](File& f) { ++f["b"].external_buffer; });
    Add(kConstantBuffer, "no-external-file", ExternalGraph(),
        [](File& f) { f.external_files.reset(); });
    Add(kVariableState, "with-data", VariableGraph(),
        [](File& f) { f.BufferOf("state").data.emplace(24); });
  }

  void Structure() {
    Add(kGraphConnection, "operand-past-the-end", division_,
        [](File& f) { f.ProducerOf("x").inputs.back() = 100000; });
    Add(kGraphConnection, "operand-minus-2", division_,
        [](File& f) { f.ProducerOf("x").inputs.back() = -2; });
    Add(kGraphConnection, "output-past-the-end", division_,
        [](File& f) { f.Main().outputs.front() = 100000; });
    Add(kGraphConnection, "never-produced", division_,
        [](File& f) { std::erase(f.Main().inputs, f.PositionOf("b")); });
    Add(kGraphConnection, "produced-twice", division_,
        [](File& f) { f.Main().operators->push_back(f.ProducerOf("x")); });
    Add(kGraphAcyclic, "self-loop", division_,
        [](File& f) { f.ProducerOf("x").inputs.back() = f.PositionOf("x"); });
    Add(kGraphSlots, "one-input", division_, [](File& f) { f.ProducerOf("x").inputs.pop_back(); });
    Add(kGraphSlots, "three-inputs", division_,
        [](File& f) { f.ProducerOf("x").inputs.push_back(f.PositionOf("a")); });

    GraphBuilder g(Format::kTflite);
    const TensorInfo info(kF32, {2, 3});
    const TensorId a = g.Input("a", info);
    g.Output("", g.Division("x", g.Division("first", a, a, info), a, info));
    Add(kGraphRunningOrder, "swapped", g.Finish(),
        [](File& f) { std::swap(f.ProducerOf("first"), f.ProducerOf("x")); });
  }

  void Operands() {
    const auto retype = [](const char* type, const std::vector<const char*>& names) {
      return [=](File& f) {
        for (const char* name : names) f[name].type = *f.schema->type_number(type);
      };
    };
    Add(kDivisionOperands, "mixed-operands", division_, retype("INT32", {"b"}));
    Add(kDivisionOperands, "result-of-wrong-type", division_, retype("INT32", {"x"}));
    Add(kDivisionOperands, "int64", division_, retype("INT64", {"a", "b", "x"}));
    Add(kOperatorQuantization, "div-without-a-scale", DivisionOf(kU8),
        [](File& f) { f["b"].quantization.reset(); });
    Add(kOperatorOperands, "omitted-divisor", division_,
        [](File& f) { f.ProducerOf("x").inputs.back() = -1; });
    Add(kDivisionBroadcast, "sizes-clash", division_, [](File& f) { f["b"].shape = {2, 2}; });
    AddToTensor(kDivisionBroadcast, "result-too-small", division_,
                [](Stored& x) { x.shape = {1, 3}; });
    AddToTensor(kDivisionBroadcast, "result-too-large", division_,
                [](Stored& x) { x.shape = {4, 3}; });
  }

  void ModelParts() {
    Add(kBindingSignature, "no-key", WithSignature(),
        [](File& f) { f.signatures->front().key.reset(); });
    Add(kBindingSignature, "subgraph-past-the-end", WithSignature(),
        [](File& f) { f.signatures->front().subgraph = 1; });
    Add(kBindingSignature, "tensor-past-the-end", WithSignature(),
        [](File& f) { f.signatures->front().outputs->front().index = 100000; });
    Add(kModelMetadata, "buffer-past-the-end", WithMetadata(),
        [](File& f) { f.metadata->front().index = 100000; });
  }

  std::vector<Fault>& faults_;
  StatedGraph division_ = FloatDivision();
};

}  // namespace

void AddFaults(std::vector<Fault>& faults) {
  Catalog(faults).AddAll();
  AddOwnOperatorFaults(faults);
  Excuse(faults, "the file has one plain meaning in spite of its fault",
         {"no-identifier", "no-buffers", "version-0", "surplus", "empty-vector", "beside-one-scale",
          "absent", "one-for-all", "3-on-a-bias", "produced-twice", "of-another-operator",
          "options-tag-250", "with-data", "int64"});
  Excuse(faults, "a runtime can run the model without the faulty part",
         {"short", "long", "other-size", "minus-2", "no-key", "subgraph-past-the-end",
          "tensor-past-the-end", "buffer-past-the-end"});
  Excuse(faults, "a runtime may leave external buffers to its caller",
         {"no-external-file", "unknown-external-id"});
  for (Fault& fault : faults) {
    if (fault.name.contains("result-"))
      fault.excuse = "LiteRT's kernels replace the stated shape and type of a result";
  }
}

}  // namespace tensorvet::tflite
