#include "tools/repair.h"

#include <algorithm>
#include <map>

#include "lib/armnn/numbers.h"
#include "lib/wire/writer.h"
#include "tensorvet/limits.h"
#include "tools/convert.h"
#include "tools/schema.h"

namespace tensorvet {
namespace {

namespace fbs = fb::armnn;
using schema::Field;
using schema::Layout;
using wire::Ref;
using wire::Table;

// Each Mend function gives a new table, or null if the old one can stay.
class ArmnnMender {
 public:
  explicit ArmnnMender(const Reading& reading)
      : graph_(reading.stated()),
        schema_(reading.generation()),
        reader_(graph_.source),
        out_(graph_.source, 4096) {}

  Result<SharedBytes> Run(std::vector<std::string>& changes) {
    const Ref root = MendRoot(reader_.Root());
    TV_TRY(reader_.status());
    changes = std::move(changes_);
    return root.IsNull() ? SharedBytes() : out_.Seal(root, schema_.identifier());
  }

 private:
  struct Edits {
    std::map<wire::Field, Ref> offsets;
    std::optional<uint8_t> tag;

    void Set(wire::Field field, Ref target) {
      if (!target.IsNull()) offsets[field] = target;
    }
  };

  // A copy of `table` with `edits`. Its other offsets lead back into the old buffer.
  Ref Edited(const Table& table, const Layout& layout, const Edits& edits) {
    if (edits.offsets.empty() && !edits.tag) return {};
    if (table.HasAnyFrom(wire::FieldOfSlot(layout.num_elems))) {
      reader_.Stop({ErrorKind::kUnsupported,
                    "a table that needs mending has newer fields, which would be lost"});
    }
    // Each table adds little, so this stops well short of the builder's own limit.
    if (out_.GetSize() > kMaxBufferBytes - 8 * kMaxGraphItems) {
      reader_.Stop({ErrorKind::kUnsupported, "the mended file would be past the limit of 2 GiB"});
    }
    if (!reader_.ok()) return {};
    const auto copy = out_.StartTable();
    for (size_t slot = 0; slot < layout.num_elems; ++slot) {
      const Field field(layout, slot);
      if (const auto edit = edits.offsets.find(field.offset()); edit != edits.offsets.end()) {
        out_.AddOffset(field.offset(), edit->second);
      } else if (field.type() == flatbuffers::ET_UTYPE && edits.tag) {
        out_.AddInline(field.offset(), {&*edits.tag, 1}, 1);
      } else if (field.is_vector() || !field.is_scalar()) {
        out_.AddOffset(field.offset(), out_.Old(table.Target(field.offset())));
      } else if (const auto bytes = table.Inline(field.offset(), field.width(), field.width())) {
        out_.AddInline(field.offset(), *bytes, field.width());
      }
    }
    return {out_.EndTable(copy)};
  }

  // Under the tag NONE, Arm NN's writer stores a constant's raw bytes as ByteData. For a one-byte
  // type that is the right payload. On any other type the tag NONE means that the type is false
  // too.
  Ref MendConstant(const Table& constant, TensorId id) {
    using Stored = fbs::ConstTensor;
    const Tensor& tensor = graph_.tensors[id];
    if (constant.Scalar<uint8_t>(Stored::VT_DATA_TYPE) != 0 || !tensor.type ||
        FactsOf(*tensor.type).bits != 8 || !tensor.shape || !tensor.shape->is_static()) {
      return {};
    }
    const auto data = constant.Child(Stored::VT_DATA).Vector(fbs::ByteData::VT_DATA, 1);
    const auto* own_type = armnn::TypeOfNumber(
        constant.Child(Stored::VT_INFO).Scalar<int8_t>(fbs::TensorInfo::VT_DATATYPE));
    if (!data || data->size() != tensor.shape->KnownElements() || !own_type ||
        own_type->type != tensor.type)
      return {};
    changes_.push_back(graph_.TensorPlace(id) + ": data_type was NONE, and is now ByteData");
    return Edited(constant, *fbs::ConstTensorTypeTable(), {{}, fbs::ConstTensorData_ByteData});
  }

  TensorId ConstantIn(NodeId id, std::string_view field) const {
    const Node& node = graph_.nodes[id];
    if (node.kind == NodeKind::kConstant)
      return node.outputs.count == 1 ? graph_.OutputsOf(node)[0].tensor : kNoId;
    const auto embedded = graph_.EmbeddedIn(node);
    const auto found = std::ranges::find(embedded, field, &Tensor::label);
    return found == embedded.end()
               ? kNoId
               : node.embedded.first + static_cast<TensorId>(found - embedded.begin());
  }

  // Walks from a layer's table down to its base and its constants.
  Ref MendLayerPart(const Table& table, const Layout& layout, NodeId id) {
    Edits edits;
    if (&layout == fbs::LayerBaseTypeTable()) {
      if (table.Has(fbs::LayerBase::VT_LAYERNAME)) return {};
      changes_.push_back(graph_.NodePlace(id) + ": layerName was absent, and is now empty");
      edits.Set(fbs::LayerBase::VT_LAYERNAME, out_.Text(""));
      return Edited(table, layout, edits);
    }
    for (size_t slot = 0; slot < layout.num_elems; ++slot) {
      const Field field(layout, slot);
      if (field.is_scalar() || !table.Has(field.offset())) continue;
      const Table child = table.Child(field.offset());
      if (field.referent() != fbs::ConstTensorTypeTable()) {
        edits.Set(field.offset(), MendLayerPart(child, *field.referent(), id));
      } else if (const TensorId tensor = ConstantIn(id, field.name()); tensor != kNoId) {
        edits.Set(field.offset(), MendConstant(child, tensor));
      }
    }
    return Edited(table, layout, edits);
  }

  Ref MendLayers(const wire::Offsets& layers) {
    std::vector<Ref> mended;
    bool any = false;
    for (NodeId id = 0; id < layers.size(); ++id) {
      const Table layer = layers.TableAt(id);
      Edits edits;
      if (const armnn::LayerFacts* facts = armnn::LayerOfTag(graph_.nodes[id].tag)) {
        edits.Set(fbs::AnyLayer::VT_LAYER,
                  MendLayerPart(layer.Child(fbs::AnyLayer::VT_LAYER), *facts->table, id));
      }
      const Ref copy = Edited(layer, *fbs::AnyLayerTypeTable(), edits);
      any = any || !copy.IsNull();
      mended.push_back(copy.IsNull() ? out_.Old(layer.position()) : copy);
    }
    return any && reader_.ok() ? out_.CreateVector(mended).Union() : Ref();
  }

  Ref MendRoot(const Table& root) {
    using Root = fbs::SerializedGraph;
    Edits edits;
    edits.Set(Root::VT_LAYERS, MendLayers(root.Children(Root::VT_LAYERS)));
    for (const auto& [kind, field] : {std::pair{NodeKind::kInput, Root::VT_INPUTIDS},
                                      {NodeKind::kOutput, Root::VT_OUTPUTIDS}}) {
      const auto may_be_listed = [listed = kind](const Node& node) {
        return node.kind == listed || node.tag == 0;
      };
      if (root.Has(field) || graph_.nodes.empty() ||
          std::ranges::any_of(graph_.nodes, may_be_listed))
        continue;
      changes_.push_back(fmt::format("graph: {}Ids was absent, and is now empty", NameOf(kind)));
      edits.Set(field, out_.Data({}, 4, 4));
    }
    return Edited(root, schema_.root(), edits);
  }

  const StatedGraph& graph_;
  schema::Schema schema_;
  wire::Reader reader_;
  wire::Writer out_;
  std::vector<std::string> changes_;
};

std::vector<Violation> RequiredOf(const Reading& reading) {
  std::vector<Violation> required;
  std::ranges::copy_if(reading.violations(), std::back_inserter(required), &Violation::required);
  return required;
}

}  // namespace

Result<Repaired> Repair(const Model& model) {
  TV_LET(reading, model.OnlyReading());
  Repaired result{model.file, {}, RequiredOf(reading)};
  // No fault of a TOSA file has just one right fix.
  if (result.left.empty() || reading.stated().format != Format::kArmnn) return result;
  if (reading.stated().source.size() > kMaxBufferBytes - 8 * kMaxGraphItems) {
    return Fail(ErrorKind::kUnsupported, "the mended file would be past the limit of 2 GiB");
  }
  TV_LET(mended, ArmnnMender(reading).Run(result.changes));
  if (result.changes.empty()) return result;
  TV_TRY(RequireWholeModel(model));
  TV_LET(after, Read(mended));
  TV_LET(file, Encode(mended, reading.generation(), model.encoding));
  result.file = file;
  result.left = RequiredOf(after);
  return result;
}

}  // namespace tensorvet
