#include "lib/tflite/encode.h"

#include <map>

#include "lib/tflite/encode_buffers.h"
#include "lib/tflite/extra_kinds.h"
#include "lib/tflite/numbers.h"
#include "tensorvet/attribute_writer.h"
#include "tflite_generated.h"

namespace tensorvet::tflite {
namespace {

namespace fbs = fb::tflite;
using wire::Ref;

// The one number of the extra of that kind, or else `absent`.
template <typename T>
T NumberIn(Extras extras, const ExtraKind& kind, T absent = {}, size_t index = 0) {
  const Extra* extra = FindExtra(extras, kind);
  if (extra == nullptr || index >= extra->bytes.size() / sizeof(T)) return absent;
  return LoadAt<T>(extra->bytes, index);
}

class Encoder {
 public:
  Encoder(const StatedGraph& graph, const Generation& generation, wire::Writer& writer)
      : graph_(graph),
        generation_(generation),
        out_(writer),
        buffers_(writer, graph.has_outside_data() && generation.Has(kOutsideData)),
        positions_(graph.tensors.size(), kNoTensor),
        blocks_(graph.blocks.size()),
        no_fields_(out_.EmptyTable()) {}

  SharedBytes Run() {
    // Tensors keep their order, since metadata may refer to them by their positions.
    for (TensorId id = 0; id < graph_.tensors.size(); ++id) {
      if (!graph_.tensors[id].omitted)
        positions_[id] = blocks_[graph_.tensors[id].block].tensor_count++;
    }
    for (const Tensor& tensor : graph_.tensors) {
      if (!tensor.omitted) blocks_[tensor.block].tensors.push_back(StoredTensor(tensor));
    }
    for (const Node& node : graph_.nodes) AddNode(node);
    const Extra* archive = FindExtra(graph_.extras, extra::kArchive);
    return buffers_.WholeFile(out_.Seal(StoredModel(), fbs::ModelIdentifier()),
                              archive != nullptr ? archive->bytes : Bytes());
  }

 private:
  struct BlockParts {
    int32_t tensor_count = 0;
    std::vector<Ref> tensors, operators;
    std::vector<int32_t> inputs, outputs;
  };

  template <typename T>
  Ref Numbers(const std::vector<T>& numbers) {
    return out_.Data(AsBytes(numbers), sizeof(T), sizeof(T));
  }

  // These give null if there is no extra of that kind.
  Ref BytesOf(Extras extras, const ExtraKind& kind, size_t width, size_t alignment = 4) {
    const Extra* extra = FindExtra(extras, kind);
    return extra == nullptr ? Ref() : out_.Data(extra->bytes, width, alignment);
  }

  template <typename Write>
  Ref ListOf(Extras extras, const ExtraKind& kind, Write write) {
    std::vector<Ref> tables;
    for (const Extra& extra : extras) {
      if (extra.kind == &kind) tables.push_back(write(extra));
    }
    return tables.empty() ? Ref() : out_.List(tables);
  }

  Ref TablesOf(Extras extras, const ExtraKind& kind) {
    return ListOf(extras, kind,
                  [this](const Extra& extra) { return WriteAttributes(extra.table, out_); });
  }

  // The one place that writes TFLite's spelling of a shape. Gives `shape` and `shape_signature`.
  std::pair<Ref, Ref> Sizes(const Tensor& tensor) {
    const Shape& shape = *tensor.shape;
    if (last_shape_ != nullptr && *last_shape_ == shape && shape.is_static())
      return {last_sizes_, {}};
    const auto write = [&](const auto& unknown_size) {
      integers_.clear();
      for (size_t axis = 0; axis < shape.rank(); ++axis) {
        integers_.push_back(shape[axis] ? static_cast<int32_t>(*shape[axis]) : unknown_size(axis));
      }
      return Numbers(integers_);
    };
    last_shape_ = &shape;
    last_sizes_ =
        write([&](size_t axis) { return NumberIn(tensor.extras, extra::kStartShape, 1, axis); });
    if (!shape.ranked() || shape.is_static()) return {last_sizes_, {}};
    return {last_sizes_, write([](size_t /*axis*/) { return -1; })};
  }

  int32_t PositionOf(const Extra& extra, std::string_view wanted) const {
    const auto link = std::ranges::find(extra.links, wanted, &Link::role);
    return link == extra.links.end() ? kNoTensor : positions_[link->tensor];
  }

  // Gives the tag and the table.
  std::pair<uint8_t, Ref> Details(const Tensor& tensor) {
    if (const Ref custom = BytesOf(tensor.extras, extra::kCustomQuantization, 1, 16);
        !custom.IsNull()) {
      return {fbs::QuantizationDetails_CustomQuantization,
              out_.Table({{fbs::CustomQuantization::VT_CUSTOM, custom}})};
    }
    const Extra* blockwise = FindExtra(tensor.extras, extra::kBlockwise);
    const Extra* links =
        blockwise != nullptr ? blockwise : FindExtra(tensor.extras, extra::kMultiAxis);
    if (links == nullptr) return {};
    auto block_size = NumberIn<uint32_t>(tensor.extras, extra::kBlockSize);
    if (const BlockScales* blocks = tensor.quantization.blocks()) block_size = blocks->size;
    // Both kinds have the same four slots.
    using Stored = fbs::BlockwiseQuantization;
    const Ref axes =
        BytesOf(tensor.extras, blockwise != nullptr ? extra::kBlockShape : extra::kScaledAxes, 4);
    return {blockwise != nullptr ? fbs::QuantizationDetails_BlockwiseQuantization
                                 : fbs::QuantizationDetails_MultiAxisQuantization,
            out_.Table({{Stored::VT_SCALES, PositionOf(*links, role::kScales)},
                        {Stored::VT_ZERO_POINTS, PositionOf(*links, role::kZeroPoints)},
                        {Stored::VT_BLOCK_SIZE, block_size},
                        {Stored::VT_BLOCK_SHAPE, axes}})};
  }

  // The converter gives every tensor this table, and some readers count on that.
  Ref StoredQuantization(const Tensor& tensor) {
    const Quantization& quantization = tensor.quantization;
    if (!quantization.is_stated() && tensor.extras.empty()) return no_fields_;
    Ref scales;
    Ref zero_points;
    if (quantization.is_stated() && !quantization.blocks()) {
      scales = out_.Data(AsBytes(quantization.scales()), 4, 4);
      std::vector<int64_t> wide(quantization.scales().size());
      for (size_t i = 0; i < wide.size(); ++i) wide[i] = quantization.OffsetAt(i);
      zero_points = Numbers(wide);
    }
    const Ref min = BytesOf(tensor.extras, extra::kMin, 4);
    const Ref max = BytesOf(tensor.extras, extra::kMax, 4);
    const auto [tag, details] = Details(tensor);
    using Stored = fbs::QuantizationParameters;
    return out_.Table(
        {{Stored::VT_MIN, min},
         {Stored::VT_MAX, max},
         {Stored::VT_SCALE, scales},
         {Stored::VT_ZERO_POINT, zero_points},
         {Stored::VT_DETAILS, details},
         {Stored::VT_QUANTIZED_DIMENSION,
          quantization.axis().value_or(NumberIn<uint32_t>(tensor.extras, extra::kBlockAxis))},
         {Stored::VT_DETAILS_TYPE, tag}});
  }

  Ref StoredTensor(const Tensor& tensor) {
    const uint32_t buffer =
        tensor.data && !tensor.data->empty() ? buffers_.AddConstant(*tensor.data) : 0;
    const auto [sizes, signature] = Sizes(tensor);
    const Ref name = out_.Text(tensor.name);
    const Ref quantization = StoredQuantization(tensor);
    Ref sparsity;
    if (const Extra* extra = FindExtra(tensor.extras, extra::kSparsity))
      sparsity = WriteAttributes(extra->table, out_);
    const Ref variants = TablesOf(tensor.extras, extra::kVariantTensor);
    using Stored = fbs::Tensor;
    return out_.Table(
        {{Stored::VT_SHAPE, sizes},
         {Stored::VT_BUFFER, buffer},
         {Stored::VT_NAME, name},
         {Stored::VT_QUANTIZATION, quantization},
         {Stored::VT_SPARSITY, sparsity},
         {Stored::VT_SHAPE_SIGNATURE, signature},
         {Stored::VT_VARIANT_TENSORS, variants},
         {Stored::VT_EXTERNAL_BUFFER, NumberIn<uint32_t>(tensor.extras, extra::kExternalId)},
         {Stored::VT_TYPE, NumberOfType(*tensor.type)},
         {Stored::VT_IS_VARIABLE, tensor.variable},
         {Stored::VT_HAS_RANK, tensor.shape->ranked() && generation_.Has(Feature::kUnranked)}});
  }

  void AddNode(const Node& node) {
    BlockParts& block = blocks_[node.block];
    if (node.kind == NodeKind::kInput) {
      Bind(node.binding, graph_.OutputsOf(node)[0], block.inputs);
    } else if (node.kind == NodeKind::kOutput) {
      Bind(node.binding, graph_.InputsOf(node)[0], block.outputs);
    } else if (node.kind != NodeKind::kConstant) {
      block.operators.push_back(StoredOperator(node));
    }
  }

  void Bind(int32_t binding, const Operand& operand, std::vector<int32_t>& list) const {
    const auto position = static_cast<size_t>(binding);
    if (list.size() <= position) list.resize(position + 1);
    list[position] = positions_[operand.tensor];
  }

  // Of operands, or of links.
  template <typename Reference>
  Ref Positions(std::span<const Reference> references) {
    integers_.clear();
    for (const Reference& each : references) integers_.push_back(positions_[each.tensor]);
    return Numbers(integers_);
  }

  // The position of the node's entry in operator_codes.
  uint32_t CodeOf(const Node& node, const OperatorFacts& facts) {
    const int32_t version = NumberIn(node.extras, extra::kVersion, 1);
    const Extra* custom = FindExtra(node.extras, extra::kCustomCode);
    const auto [entry, is_new] = code_positions_.try_emplace(
        {facts.number, version, custom != nullptr ? custom->key : ""}, codes_.size());
    if (!is_new) return entry->second;
    using Stored = fbs::OperatorCode;
    const Ref custom_code = custom != nullptr ? out_.Text(custom->key) : Ref();
    codes_.push_back(
        out_.Table({{Stored::VT_CUSTOM_CODE, custom_code},
                    {Stored::VT_VERSION, version, 1},
                    {Stored::VT_BUILTIN_CODE, generation_.Has(kWideCodes) ? facts.number : 0},
                    {Stored::VT_DEPRECATED_BUILTIN_CODE,
                     static_cast<int8_t>(std::min<int32_t>(facts.number, INT8_MAX))}}));
    return entry->second;
  }

  Ref StoredOperator(const Node& node) {
    // Neighbours are often of one kind, and finding a kind by its name is a search.
    const std::string_view name = OperatorNameOf(node);
    if (last_operator_ == nullptr || last_operator_->name != name)
      last_operator_ = OperatorOfName(name);

    // Options that a file leaves out stay out, since runtimes then take 0 and not their defaults. A
    // node that was never given any gets an empty table, which some readers count on.
    const wire::Layout* layout =
        node.attributes.layout() != nullptr ? node.attributes.layout() : last_operator_->options;
    OptionsTag tag{OptionsUnions().data(), 0};
    Ref options;
    if (layout != nullptr && (node.attributes.is_stored() || node.attributes.layout() == nullptr)) {
      tag = *TagOf(*layout);
      options = node.attributes.is_stored() ? WriteAttributes(node.attributes, out_) : no_fields_;
    }

    const uint32_t code = CodeOf(node, *last_operator_);
    const Ref inputs = Positions(graph_.InputsOf(node));
    const Ref outputs = Positions(graph_.OutputsOf(node));
    const Ref custom = BytesOf(node.extras, extra::kCustomOptions, 1, 16);
    const Ref mutating = BytesOf(node.extras, extra::kMutatingInputs, 1);
    Ref intermediates;
    if (const Extra* extra = FindExtra(node.extras, extra::kIntermediates))
      intermediates = Positions(extra->links);
    using Stored = fbs::Operator;
    return out_.Table(
        {{Stored::VT_OPCODE_INDEX, code},
         {Stored::VT_INPUTS, inputs},
         {Stored::VT_OUTPUTS, outputs},
         {tag.in->table, options},
         {Stored::VT_CUSTOM_OPTIONS, custom},
         {Stored::VT_MUTATING_VARIABLE_INPUTS, mutating},
         {Stored::VT_INTERMEDIATES, intermediates},
         {Stored::VT_DEBUG_METADATA_INDEX, NumberIn(node.extras, extra::kDebugIndex, -1), -1},
         {Stored::VT_CUSTOM_OPTIONS_FORMAT, NumberIn<uint8_t>(node.extras, extra::kCustomFormat)},
         {tag.in->tag, tag.tag}});
  }

  Ref Subgraphs() {
    using Stored = fbs::SubGraph;
    std::vector<Ref> subgraphs;
    for (size_t index = 0; index < blocks_.size(); ++index) {
      const BlockParts& parts = blocks_[index];
      subgraphs.push_back(
          out_.Table({{Stored::VT_TENSORS, out_.List(parts.tensors)},
                      {Stored::VT_INPUTS, Numbers(parts.inputs)},
                      {Stored::VT_OUTPUTS, Numbers(parts.outputs)},
                      {Stored::VT_OPERATORS, out_.List(parts.operators)},
                      {Stored::VT_NAME, out_.Text(graph_.blocks[index].name)},
                      {Stored::VT_DEBUG_METADATA_INDEX,
                       NumberIn(graph_.extras, extra::kDebugIndex, -1, index), -1}}));
    }
    return out_.List(subgraphs);
  }

  Ref TensorMaps(const Extra& signature, std::string_view direction) {
    std::vector<Ref> maps;
    for (const Link& link : signature.links) {
      if (link.role != direction) continue;
      maps.push_back(out_.Table({{fbs::TensorMap::VT_NAME, out_.Text(link.name)},
                                 {fbs::TensorMap::VT_TENSOR_INDEX, positions_[link.tensor]}}));
    }
    return out_.List(maps);
  }

  Ref Signature(const Extra& signature) {
    using Stored = fbs::SignatureDef;
    // Its tensors know their subgraph also after others have been dropped.
    auto block = NumberIn<uint32_t>({&signature, 1}, extra::kSignature);
    if (!signature.links.empty()) block = graph_.tensors[signature.links[0].tensor].block;
    return out_.Table({{Stored::VT_INPUTS, TensorMaps(signature, role::kInput)},
                       {Stored::VT_OUTPUTS, TensorMaps(signature, role::kOutput)},
                       {Stored::VT_SIGNATURE_KEY, out_.Text(signature.key)},
                       {Stored::VT_SUBGRAPH_INDEX, block}});
  }

  Ref Metadata() {
    std::vector<Ref> entries;
    const auto add = [&](std::string_view name, Bytes content) {
      entries.push_back(out_.Table({{fbs::Metadata::VT_NAME, out_.Text(name)},
                                    {fbs::Metadata::VT_BUFFER, buffers_.AddInside(content)}}));
    };
    for (const Extra& extra : graph_.extras) {
      const bool is_metadata =
          extra.kind == &extra::kMetadata || extra.kind == &extra::kWriterMetadata;
      // Only what names the writer may be too new; it stays behind.
      if (is_metadata && extra.kind->since <= generation_.order) add(extra.key, extra.bytes);
    }
    if (buffers_.has_outside_data())
      add(kOutsideDataMark, AsBytes(std::string_view("outside flatbuffers")));
    return entries.empty() ? Ref() : out_.List(entries);
  }

  Ref UnnamedMetadata() {
    std::vector<uint32_t> indices;
    for (const Extra& extra : graph_.extras) {
      if (extra.kind == &extra::kMetadataBuffer) indices.push_back(buffers_.AddInside(extra.bytes));
    }
    return indices.empty() ? Ref() : Numbers(indices);
  }

  Ref StoredModel() {
    using Stored = fbs::Model;
    const Extra* description = FindExtra(graph_.extras, extra::kDescription);
    const auto external_file = [this](const Extra& file) {
      return out_.Table({{fbs::ExternalBufferGroup::VT_NAME, out_.Text(file.key)}});
    };
    // The entries are made in this order, so the buffers come after the metadata, which adds to
    // them.
    return out_.Table(
        {{Stored::VT_VERSION, kSchemaVersion},
         {Stored::VT_OPERATOR_CODES, out_.List(codes_)},
         {Stored::VT_SUBGRAPHS, Subgraphs()},
         {Stored::VT_DESCRIPTION, description != nullptr ? out_.Text(description->key) : Ref()},
         {Stored::VT_METADATA_BUFFER, UnnamedMetadata()},
         {Stored::VT_METADATA, Metadata()},
         {Stored::VT_BUFFERS, buffers_.Finish()},
         {Stored::VT_SIGNATURE_DEFS, ListOf(graph_.extras, extra::kSignature,
                                            [this](const Extra& each) { return Signature(each); })},
         {Stored::VT_EXTERNAL_BUFFER_GROUPS,
          ListOf(graph_.extras, extra::kExternalFile, external_file)},
         {Stored::VT_EXTERNAL_BUFFERS, TablesOf(graph_.extras, extra::kExternalBuffer)}});
  }

  const StatedGraph& graph_;
  const Generation& generation_;
  wire::Writer& out_;
  BufferList buffers_;
  std::vector<int32_t> positions_;  // Of each tensor in its subgraph.
  std::vector<BlockParts> blocks_;
  std::vector<Ref> codes_;
  // By the operator's number, its version and any custom code.
  std::map<std::tuple<int32_t, int32_t, std::string_view>, uint32_t> code_positions_;
  std::vector<int32_t> integers_;  // Scratch.
  Ref no_fields_;
  const Shape* last_shape_ = nullptr;
  Ref last_sizes_;
  const OperatorFacts* last_operator_ = nullptr;
};

}  // namespace

SharedBytes Encode(const StatedGraph& graph, const Generation& generation, wire::Writer& writer) {
  return Encoder(graph, generation, writer).Run();
}

}  // namespace tensorvet::tflite
