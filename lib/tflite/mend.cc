#include "lib/tflite/mend.h"

#include <set>

#include "tensorvet/wire/reader.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

namespace fbs = fb::tflite;

struct AxisField {
  TensorId tensor;
  Bytes stored;
};

// Of each tensor that stores one.
std::vector<AxisField> AxisFieldsIn(wire::Reader& reader) {
  std::vector<AxisField> fields;
  TensorId id = 0;
  const wire::Offsets subgraphs = reader.Root().Children(fbs::Model::VT_SUBGRAPHS);
  for (uint32_t block = 0; block < subgraphs.size(); ++block) {
    const wire::Offsets tensors = subgraphs.TableAt(block).Children(fbs::SubGraph::VT_TENSORS);
    for (uint32_t i = 0; i < tensors.size(); ++i, ++id) {
      const wire::Table quantization = tensors.TableAt(i).Child(fbs::Tensor::VT_QUANTIZATION);
      if (const auto stored =
              quantization.Inline(fbs::QuantizationParameters::VT_QUANTIZED_DIMENSION, 4, 4))
        fields.push_back({id, *stored});
    }
  }
  return fields;
}

bool FitsOnlyAxisZero(const Tensor& tensor) {
  if (!tensor.shape || tensor.shape->rank() != 1 || !tensor.quantization.is_stated() ||
      tensor.quantization.blocks())
    return false;
  const size_t count = tensor.quantization.scales().size();
  return count == 1 || (*tensor.shape)[0] == count;
}

}  // namespace

Mended Mend(const Reading& reading) {
  const StatedGraph& graph = reading.stated();
  wire::Reader reader(graph.source);
  const std::vector<AxisField> fields = AxisFieldsIn(reader);
  // Tensors may share one table, and the axis may be right for some of them.
  std::set<const uint8_t*> must_stay;
  for (const AxisField& field : fields) {
    if (!FitsOnlyAxisZero(graph.tensors[field.tensor])) must_stay.insert(field.stored.data());
  }

  Buffer file = Copy(graph.source);
  std::vector<std::string> changes;
  for (const AxisField& field : fields) {
    const auto axis = LoadAt<int32_t>(field.stored, 0);
    // The scales of a tensor with a negative axis have not been read.
    if (axis <= 0 || must_stay.contains(field.stored.data())) continue;
    std::memset(&file[reader.PositionOf(field.stored.data())], 0, field.stored.size());
    changes.push_back(fmt::format("{}: quantized_dimension {} is now 0, its only axis",
                                  graph.TensorPlace(field.tensor), axis));
  }
  if (changes.empty()) return {};
  return {Share(std::move(file)), std::move(changes)};
}

}  // namespace tensorvet::tflite
