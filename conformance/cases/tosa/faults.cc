#include "conformance/cases/tosa/faults.h"

#include "conformance/cases/graphs.h"
#include "conformance/cases/subjects.h"
#include "conformance/cases/tosa/file.h"
#include "conformance/cases/tosa/spellings.h"

namespace tensorvet::tosa {
namespace {

using enum DataType;
using enum Rule;
using File = frozen::TosaFile;
using Stored = frozen::TosaTensor;
using Victim = std::function<StatedGraph(const Generation&)>;

Victim DivisionOf(DataType type) {
  return [type](const Generation& generation) {
    const TensorInfo info(type, {2, 3});
    return DivisionGraph(generation, info, info, info);
  };
}

Victim ConstantOf(DataType type) {
  return [type](const Generation&) {
    return ConstantGraph(Format::kTosa, {type, {20}}, SomeValues(type, 20, 0));
  };
}

StatedGraph Input(const Generation& generation) {
  return PassThroughGraph(generation.format, {kF32, {2, 3}});
}

class Catalog {
 public:
  explicit Catalog(std::vector<Fault>& faults) : faults_(faults) {}

  void AddAll() {
    Tables();
    Shapes();
    Data();
    Structure();
    Operands();
  }

 private:
  Fault& Add(Rule rule, std::string name, Victim victim, std::function<void(File&)> damage,
             std::optional<Feature> needs = {}) {
    return faults_.emplace_back(Fault{.name = std::move(name),
                                      .rule = rule,
                                      .format = Format::kTosa,
                                      .victim = std::move(victim),
                                      .needs = needs,
                                      .damage_file = DamageTo<File>(std::move(damage))});
  }

  // Damages an input and its copy alike, so that a mismatch between them is no second fault.
  Fault& AddToTensor(Rule rule, std::string name, void (*damage)(Stored&)) {
    return Add(rule, std::move(name), Input, [damage](File& f) {
      damage(f["x"]);
      damage(f["x_copy"]);
    });
  }

  void Tables() {
    Add(kBufferSound, "no-version", Input, [](File& f) { f.version.reset(); });
    Add(kVersionStamp, "major-2", Input, [](File& f) { f.version->major = 2; });
    Add(kVersionStamp, "before-0.23", Input, [](File& f) { f.version = {0, 21, 0, false}; });
    Add(kTablePresent, "no-regions", Input, [](File& f) { f.regions.reset(); }, Feature::kRegions);
    Add(
        kTablePresent, "no-region-name", Input, [](File& f) { f.regions->front().name.reset(); },
        Feature::kRegions);
    Add(kTablePresent, "no-block-name", Input, [](File& f) { f.FirstBlock().name.reset(); });
    Add(kTablePresent, "no-tensor-name", Input, [](File& f) {
      frozen::TosaTensor nameless = f["x"];
      nameless.name.reset();
      f.FirstBlock().tensors->push_back(nameless);
    });
    Add(
        kTablePresent, "no-attribute-table", division_,
        [](File& f) { f.ProducerOf("x").has_attribute = false; }, kAttributePerOperator);
    AddToTensor(kEnumKnown, "type-unknown", [](Stored& x) { x.type = 0; });
    AddToTensor(kEnumKnown, "type-200", [](Stored& x) { x.type = 200; });
    Add(kEnumKnown, "op-unknown", division_, [](File& f) { SetOperator(f, 0); });
    Add(kEnumKnown, "op-1000", division_, [](File& f) { SetOperator(f, 1000); });
    Add(kGraphAttribute, "of-another-operator", division_, [](File& f) { SetTag(f, 1); });
    Add(kGraphAttribute, "tag-250", division_, [](File& f) { SetTag(f, 250); });
  }

  static void SetOperator(File& file, uint32_t op) { file.ProducerOf("x").op = op; }

  static void SetTag(File& file, uint8_t tag) {
    file.ProducerOf("x").tag = tag;
    file.ProducerOf("x").has_attribute = true;
  }

  void Shapes() {
    AddToTensor(kShapeSizes, "zero", [](Stored& x) { x.shape = {2, 0}; });
    AddToTensor(kShapeSizes, "minus-2", [](Stored& x) { x.shape = {2, -2}; });
    AddToTensor(kShapeUnranked, "with-sizes", [](Stored& x) { x.unranked = true; }).needs =
        Feature::kUnranked;
    AddToTensor(kShapeRank, "rank33", [](Stored& x) { x.shape.emplace(33, 1); });
    AddToTensor(kShapeElementCount, "wraps-64-bits", [](Stored& x) { x.shape.emplace(4, 65536); });
  }

  void Data() {
    for (const DataType type : AllTypesOf(Format::kTosa)) {
      if (type == kU8 || type == kU16) continue;
      const auto add = [&](const char* what, void (*damage)(File&)) {
        Add(kConstantPayloadLength, fmt::format("{}-{}", ConstantWord(type), what),
            ConstantOf(type), damage);
      };
      add("short", [](File& f) { f["x"].data->resize(f["x"].data->size() - 1); });
      add("empty", [](File& f) { f["x"].data->clear(); });
    }
    Add(kConstantPayloadLength, "no-data", ConstantOf(kF32), [](File& f) { f["x"].data.reset(); });
    Add(kConstantPayloadLength, "unknown-size", ConstantOf(kF32),
        [](File& f) { f["x"].shape = {-1}; });
    Add(
        kConstantData, "bf16-with-low-bits", ConstantOf(kBf16),
        [](File& f) { f["x"].data->front() = 1; }, kWideFloats);
    Add(
        kBufferSound, "outside-data-past-the-end", ConstantOf(kF32),
        [](File& f) {
          f["x"].outside = true;
          f["x"].false_size = uint64_t{1} << 30;
        },
        kShapeTable);
  }

  void Structure() {
    Add(kGraphNames, "repeated", Input, [](File& f) { f.FirstBlock().tensors->push_back(f["x"]); });
    Add(kGraphConnection, "unknown-operand", division_,
        [](File& f) { f.ProducerOf("x").inputs->back() = "nowhere"; });
    Add(kGraphConnection, "unknown-output", division_,
        [](File& f) { f.FirstBlock().outputs->front() = "nowhere"; });
    Add(kGraphConnection, "never-produced", division_,
        [](File& f) { std::erase(*f.FirstBlock().inputs, "b"); });
    Add(kGraphConnection, "produced-twice", division_,
        [](File& f) { f.FirstBlock().operators->push_back(f.ProducerOf("x")); });
    Add(kGraphAcyclic, "self-loop", division_,
        [](File& f) { f.ProducerOf("x").inputs->back() = "x"; });
    Add(kGraphSlots, "one-input", division_, [](File& f) { f.ProducerOf("x").inputs->pop_back(); });
    Add(kGraphSlots, "three-inputs", division_,
        [](File& f) { f.ProducerOf("x").inputs->emplace_back("a"); });
  }

  void Operands() {
    const auto retype = [](const char* type, const std::vector<const char*>& names) {
      return [=](File& f) {
        for (const char* name : names) f[name].type = f.schema->type_number(type);
      };
    };
    Add(kDivisionOperands, "mixed-operands", division_, retype("INT16", {"b"}));
    Add(kDivisionOperands, "other-result", division_, retype("FP32", {"x"}));
    Add(kDivisionOperands, "intdiv-of-floats", division_, retype("FP32", {"a", "b", "x"}));
    Add(kDivisionOperands, "reciprocal-of-integers", DivisionOf(kF32), retype("INT32", {"b"}));
    Add(
        kDivisionOperands, "scalar-shift", DivisionOf(kF32),
        [](File& f) { f["x_shift"].shape->clear(); }, kAttributePerOperator);
    Add(
        kGraphSlots, "no-shift", DivisionOf(kF32),
        [](File& f) { f.ProducerOf("x").inputs->pop_back(); }, kAttributePerOperator);
    Add(kDivisionBroadcast, "sizes-clash", division_, [](File& f) { f["b"].shape = {2, 2}; });
    Add(kDivisionBroadcast, "unequal-ranks", division_, [](File& f) { f["b"].shape = {3}; });
    Add(kDivisionBroadcast, "scalar-operand", division_, [](File& f) { f["b"].shape->clear(); });
    Add(kDivisionBroadcast, "result-too-small", division_, [](File& f) { f["x"].shape = {1, 3}; });
    Add(kDivisionBroadcast, "result-too-large", division_, [](File& f) { f["x"].shape = {4, 3}; });
  }

  std::vector<Fault>& faults_;
  Victim division_ = DivisionOf(kI32);
};

}  // namespace

void AddFaults(std::vector<Fault>& faults) {
  Catalog(faults).AddAll();
  Excuse(faults, "TOSA calls this unpredictable, and demands no error",
         {"zero", "minus-2", "rank33", "wraps-64-bits", "unknown-size"});
  Excuse(faults, "the file has one plain meaning in spite of its fault",
         {"no-version", "no-regions", "no-region-name", "no-block-name", "no-tensor-name",
          "no-attribute-table", "of-another-operator", "tag-250", "with-sizes",
          "bf16-with-low-bits", "repeated", "produced-twice"});
}

}  // namespace tensorvet::tosa
