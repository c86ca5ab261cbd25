#include "conformance/cases/tflite/file.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "conformance/cases/tflite/spellings.h"
#include "lib/tflite/extra_kinds.h"
#include "tensorvet/wire/schema.h"

namespace tensorvet::frozen {
namespace {

namespace extra = tflite::extra;
namespace role = tflite::role;
namespace spelling = tflite::spelling;

template <typename T>
std::vector<T> NumbersIn(Extras extras, const ExtraKind& kind) {
  const Extra* found = FindExtra(extras, kind);
  std::vector<T> numbers(found != nullptr ? found->bytes.size() / sizeof(T) : 0);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = LoadAt<T>(found->bytes, i);
  return numbers;
}

template <typename T>
void Append(List<T>& list, T item) {
  if (!list) list.emplace();
  list->push_back(std::move(item));
}

class Lowering {
 public:
  Lowering(const Sample& sample, const TfliteSchema& schema)
      : graph_(sample.graph),
        style_(sample.style),
        schema_(schema),
        positions_(graph_.tensors.size(), -1) {
    file_.schema = &schema;
    file_.explicit_defaults = style_.Has(spelling::kExplicitDefaults);
    file_.unaligned = style_.Has(spelling::kUnalignedData);
    file_.buffers->emplace_back();
    if (style_.Has(spelling::kUnusedCode)) file_.codes->push_back(CodeOf("SOFTMAX"));
  }

  TfliteFile Run() && {
    for (const Block& block : graph_.blocks) {
      TfliteSubgraph& subgraph = file_.subgraphs->emplace_back();
      if (!block.name.empty()) subgraph.name = block.name;
      subgraph.tensors.emplace();
      if (!style_.Has(spelling::kNoEmptyVectors)) subgraph.operators.emplace();
    }
    AddTensors();
    for (const Node& node : graph_.nodes) AddNode(node);
    for (const Extra& each : graph_.extras) AddToModel(each);
    if (std::ranges::any_of(*file_.buffers, &TfliteBuffer::outside)) {
      Append(file_.metadata,
             {"buffer_location", AddBuffer({Copy(AsBytes(std::string_view("outside")))})});
    }
    if (file_.codes->empty() && style_.Has(spelling::kNoEmptyVectors)) file_.codes.reset();
    return std::move(file_);
  }

 private:
  void AddTensors() {
    std::vector<TensorId> order;
    for (TensorId id = 0; id < graph_.tensors.size(); ++id) {
      if (!graph_.tensors[id].omitted) order.push_back(id);
    }
    if (style_.Has(spelling::kReversedTensors)) std::ranges::reverse(order);
    std::vector<int32_t> counts(graph_.blocks.size());
    for (const TensorId id : order) positions_[id] = counts[graph_.tensors[id].block]++;
    for (const TensorId id : order) {
      const Tensor& tensor = graph_.tensors[id];
      (*file_.subgraphs)[tensor.block].tensors->push_back(Stored(tensor));
    }
  }

  uint32_t AddBuffer(TfliteBuffer buffer) {
    file_.buffers->push_back(std::move(buffer));
    return static_cast<uint32_t>(file_.buffers->size() - 1);
  }

  uint32_t BufferFor(const Tensor& tensor) {
    if (tensor.layout == WeightsLayout::kExternal) return 0;
    if (!tensor.data || tensor.data->empty())
      return style_.Has(spelling::kBufferZero) ? 0 : AddBuffer({});
    uint32_t& index = buffers_[AsText(*tensor.data)];
    if (index == 0 || !style_.Has(spelling::kSharedBuffers))
      index = AddBuffer({Copy(*tensor.data), style_.Has(spelling::kOutsideData)});
    return index;
  }

  void SetShape(const Tensor& tensor, TfliteTensor& stored) const {
    const Shape& shape = *tensor.shape;
    const std::vector<int32_t> start = NumbersIn<int32_t>(tensor.extras, extra::kStartShape);
    std::vector<int32_t> sizes;
    std::vector<int32_t> signature;
    for (const Dim dim : shape.dims()) {
      sizes.push_back(static_cast<int32_t>(
          dim.value_or(sizes.size() < start.size() ? start[sizes.size()] : 1)));
      signature.push_back(dim ? sizes.back() : -1);
    }
    stored.has_rank = shape.ranked();
    if (!sizes.empty() || !style_.Has(spelling::kNoShape)) stored.shape = sizes;
    if (signature != sizes || (!sizes.empty() && style_.Has(spelling::kStaticSignature)))
      stored.signature = signature;
  }

  std::optional<TfliteQuantization> QuantizationOf(const Tensor& tensor) const {
    const Quantization& quantization = tensor.quantization;
    TfliteQuantization stored;
    if (const Extra* blockwise = FindExtra(tensor.extras, extra::kBlockwise);
        blockwise != nullptr && quantization.blocks()) {
      const std::vector<int32_t> linked = PositionsOf(blockwise->links);
      stored.blockwise = {linked.front(), linked.size() > 1 ? linked[1] : -1,
                          static_cast<int32_t>(quantization.blocks()->size)};
    } else if (quantization.is_stated()) {
      stored.scale.emplace(quantization.scales().begin(), quantization.scales().end());
      stored.zero_point.emplace(stored.scale->size(), quantization.offset());
      std::ranges::copy(quantization.offsets(), stored.zero_point->begin());
      stored.axis = static_cast<int32_t>(quantization.axis().value_or(0));
    } else if (style_.Has(spelling::kNoQuantizationTable)) {
      return std::nullopt;
    }
    return stored;
  }

  TfliteTensor Stored(const Tensor& tensor) {
    TfliteTensor stored;
    if (!tensor.name.empty()) stored.name = tensor.name;
    SetShape(tensor, stored);
    stored.type = schema_.type_number(TfliteTypeName(*tensor.type)).value_or(-1);
    stored.buffer = BufferFor(tensor);
    stored.quantization = QuantizationOf(tensor);
    stored.variable = tensor.variable;
    if (const Extra* sparsity = FindExtra(tensor.extras, extra::kSparsity))
      stored.sparsity = sparsity->table;
    for (const uint32_t id : NumbersIn<uint32_t>(tensor.extras, extra::kExternalId))
      stored.external_buffer = id;
    return stored;
  }

  // Of operands, or of links.
  template <typename Reference>
  std::vector<int32_t> PositionsOf(std::span<const Reference> references) const {
    std::vector<int32_t> positions;
    positions.reserve(references.size());
    for (const Reference& each : references) positions.push_back(positions_[each.tensor]);
    return positions;
  }

  void AddNode(const Node& node) {
    TfliteSubgraph& subgraph = (*file_.subgraphs)[node.block];
    if (node.kind == NodeKind::kConstant) return;
    if (node.kind != NodeKind::kInput && node.kind != NodeKind::kOutput)
      return Append(subgraph.operators, Stored(node));
    const bool is_input = node.kind == NodeKind::kInput;
    std::vector<int32_t>& list = is_input ? subgraph.inputs : subgraph.outputs;
    list.resize(std::max<size_t>(list.size(), node.binding + 1));
    list[node.binding] =
        PositionsOf(is_input ? graph_.OutputsOf(node) : graph_.InputsOf(node)).front();
  }

  TfliteCode CodeOf(std::string_view name) const {
    const int32_t number = schema_.operator_number(name).value_or(-1);
    TfliteCode code{std::min(number, INT8_MAX), number};
    if (style_.Has(spelling::kOldCodeOnly) && number < INT8_MAX) {
      code.new_code = 0;
    } else if (style_.Has(spelling::kNewCodeOnly)) {
      code.old_code = 0;
    }
    return code;
  }

  TfliteOperator Stored(const Node& node) {
    const bool is_division = node.kind == NodeKind::kDivision;
    TfliteCode code = CodeOf(is_division ? "DIV" : node.op);
    if (const Extra* custom = FindExtra(node.extras, extra::kCustomCode))
      code.custom_code = custom->key;
    for (const int32_t version : NumbersIn<int32_t>(node.extras, extra::kVersion))
      code.version = version;
    if (!std::ranges::contains(*file_.codes, code)) file_.codes->push_back(code);

    TfliteOperator stored;
    stored.code =
        static_cast<uint32_t>(std::ranges::find(*file_.codes, code) - file_.codes->begin());
    stored.inputs = PositionsOf(graph_.InputsOf(node));
    stored.outputs = PositionsOf(graph_.OutputsOf(node));
    stored.options = node.attributes;
    // Without its table, each option is 0. That is not the default of all of them.
    const auto is_zero = [](const Attribute& option) {
      return option.has_default() && option.field().default_bits == 0;
    };
    if (!style_.Has(spelling::kNoOptions) || !std::ranges::all_of(node.attributes.All(), is_zero)) {
      const wire::Layout* layout = node.attributes.layout();
      const std::string_view table = layout != nullptr ? layout->name : "";
      stored.tag =
          static_cast<uint8_t>(schema_.options_tag(is_division ? "DivOptions" : table).value_or(0));
    }
    if (const Extra* custom = FindExtra(node.extras, extra::kCustomOptions))
      stored.custom_options = Copy(custom->bytes);
    if (const Extra* intermediates = FindExtra(node.extras, extra::kIntermediates))
      stored.intermediates = PositionsOf(intermediates->links);
    return stored;
  }

  void AddToModel(const Extra& each) {
    if (each.kind == &extra::kMetadata)
      Append(file_.metadata, {std::string(each.key), AddBuffer({Copy(each.bytes)})});
    if (each.kind == &extra::kArchive) file_.archive = Copy(each.bytes);
    if (each.kind == &extra::kExternalFile) Append(file_.external_files, std::string(each.key));
    if (each.kind == &extra::kExternalBuffer) Append(file_.external_buffers, each.table);
    if (each.kind != &extra::kSignature) return;
    TfliteSignature signature{std::string(each.key), LoadAt<uint32_t>(each.bytes, 0)};
    for (const Link& link : each.links) {
      Append(link.role == role::kInput ? signature.inputs : signature.outputs,
             {std::string(link.name), static_cast<uint32_t>(positions_[link.tensor])});
    }
    Append(file_.signatures, std::move(signature));
  }

  const StatedGraph& graph_;
  const Style& style_;
  const TfliteSchema& schema_;
  TfliteFile file_;
  std::vector<int32_t> positions_;                // Of each tensor in its subgraph.
  std::map<std::string_view, uint32_t> buffers_;  // By their data.
};

}  // namespace

int32_t TfliteFile::PositionOf(std::string_view name) {
  const std::vector<TfliteTensor>& tensors = *Main().tensors;
  return static_cast<int32_t>(
      std::ranges::find(tensors, std::optional(std::string(name)), &TfliteTensor::name) -
      tensors.begin());
}

TfliteOperator& TfliteFile::ProducerOf(std::string_view name) {
  const int32_t position = PositionOf(name);
  return *std::ranges::find_if(*Main().operators, [position](const TfliteOperator& each) {
    return std::ranges::contains(each.outputs, position);
  });
}

std::string TfliteTypeName(DataType type) {
  using enum DataType;
  static const std::map<DataType, std::string_view> kOddNames{
      {kBool, "BOOL"},           {kBf16, "BFLOAT16"}, {kFp8E4M3, "FLOAT8_E4M3FN"},
      {kFp8E5M2, "FLOAT8_E5M2"}, {kString, "STRING"}, {kResource, "RESOURCE"},
      {kVariant, "VARIANT"}};
  if (const auto odd = kOddNames.find(type); odd != kOddNames.end())
    return std::string(odd->second);
  const TypeFacts& facts = FactsOf(type);
  std::string_view stem = facts.is_signed ? "INT" : "UINT";
  if (facts.type_class == TypeClass::kFloat) stem = "FLOAT";
  if (facts.type_class == TypeClass::kComplex) stem = "COMPLEX";
  return fmt::format("{}{}", stem, facts.bits);
}

TfliteFile Lower(const Sample& sample, const TfliteSchema& schema) {
  return Lowering(sample, schema).Run();
}

}  // namespace tensorvet::frozen
