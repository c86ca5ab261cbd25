// Writers generated from TFLite's frozen schemas.
#include "conformance/cases/frozen_support.h"
#include "conformance/cases/tflite/file.h"
#include "tflite_t1_generated.h"
#include "tflite_t2_generated.h"
#include "tflite_t3_generated.h"
#include "tflite_t4_generated.h"
#include "tflite_t5_generated.h"
#include "tflite_t6_generated.h"
#include "tflite_t7_generated.h"

namespace tensorvet::frozen {
namespace {

constexpr size_t kDataAlignment = 16;

size_t Aligned(size_t size) {
  return (size + kDataAlignment - 1) / kDataAlignment * kDataAlignment;
}

template <typename Enum>
std::optional<int32_t> NumberOf(std::string_view name, auto name_of) {
  for (int32_t number = 0; number <= static_cast<int32_t>(Enum::MAX) && !name.empty(); ++number) {
    if (name_of(static_cast<Enum>(number)) == name) return number;
  }
  return std::nullopt;
}

template <typename Model>
class Schema {
 public:
  static TfliteSchema Named(std::string_view generation) {
    return {FindGeneration(generation).value(),
            [](std::string_view name) {
              return NumberOf<Type>(name, [](Type type) { return EnumNameTensorType(type); });
            },
            [](std::string_view name) {
              return NumberOf<Number>(name, [](Number op) { return EnumNameBuiltinOperator(op); });
            },
            [](std::string_view name) {
              return NumberOf<Tag>(name, [](Tag tag) { return EnumNameBuiltinOptions(tag); });
            },
            Pack};
  }

 private:
  using Code = TV_TABLE_OF(Model, operator_codes()->Get(0));
  using StoredBuffer = TV_TABLE_OF(Model, buffers()->Get(0));
  using Subgraph = TV_TABLE_OF(Model, subgraphs()->Get(0));
  using Operator = TV_TABLE_OF(Subgraph, operators()->Get(0));
  using StoredTensor = TV_TABLE_OF(Subgraph, tensors()->Get(0));
  using StoredQuantization = TV_TABLE_OF(StoredTensor, quantization());
  using Type = TV_TYPE_OF(StoredTensor, type());
  using Number = TV_TYPE_OF(Code, builtin_code());
  using Tag = TV_TYPE_OF(Operator, builtin_options_type());

  // Each generation is known by one field that came with it.
  static constexpr bool kFromT2 = requires(StoredTensor tensor) { tensor.is_variable(); };
  static constexpr bool kFromT3 = requires(StoredTensor tensor) { tensor.shape_signature(); };
  static constexpr bool kFromT4 = requires(Code code) { code.deprecated_builtin_code(); };
  static constexpr bool kFromT5 = requires(StoredTensor tensor) { tensor.has_rank(); };
  static constexpr bool kFromT6 = requires(StoredBuffer buffer) { buffer.offset(); };
  static constexpr bool kFromT7 = requires(StoredTensor tensor) { tensor.external_buffer(); };

  Schema(const TfliteFile& file, size_t outside_start)
      : file_(file), outside_start_(outside_start) {
    out_.ForceDefaults(file.explicit_defaults);
  }

  // Where outside data starts is known only once the FlatBuffer has been written, so that is done
  // twice.
  static Buffer Pack(const TfliteFile& file) {
    Schema first(file, kDataAlignment);
    Buffer bytes = first.Root();
    if (!first.outside_.empty()) {
      Schema second(file, Aligned(bytes.size()));
      bytes = second.Root();
      bytes.resize(Aligned(bytes.size()));
      bytes.append_range(second.outside_);
      // The converter ends with as many zeros.
      bytes.resize(bytes.size() + kDataAlignment);
    }
    bytes.append_range(file.archive);
    return bytes;
  }

  AnyOffset Table(const TfliteBuffer& buffer) {
    // A vector is always aligned to 4 bytes.
    const size_t skew = file_.unaligned ? 4 : 0;
    AnyOffset data;
    if (buffer.data && !(buffer.outside && kFromT6)) {
      out_.ForceVectorAlignment(buffer.data->size(), 1, kDataAlignment);
      data = out_.Raw(buffer.data, 1, skew);
    }
    typename StoredBuffer::Builder table(out_);
    table.add_data(data);
    if constexpr (kFromT6) {
      if (buffer.outside) {
        outside_.resize(Aligned(outside_.size()) + skew);
        table.add_offset(outside_start_ + outside_.size());
        table.add_size(buffer.data->size() + buffer.false_size);
        outside_.append_range(*buffer.data);
      }
    }
    return {table.Finish().o};
  }

  AnyOffset Table(const TfliteQuantization& quantization) {
    const AnyOffset scale = out_.Scalars(quantization.scale);
    const AnyOffset zero_point = out_.Scalars(quantization.zero_point);
    [[maybe_unused]] AnyOffset details;
    if constexpr (kFromT6) {
      if (const auto& blockwise = quantization.blockwise) {
        typename TV_TABLE_OF(StoredQuantization,
                             details_as_BlockwiseQuantization())::Builder table(out_);
        table.add_scales(blockwise->scales);
        table.add_zero_points(blockwise->zero_points);
        table.add_block_size(blockwise->block_size);
        details = {table.Finish().o};
      }
    }
    typename StoredQuantization::Builder table(out_);
    table.add_scale(scale);
    table.add_zero_point(zero_point);
    if constexpr (kFromT2) table.add_quantized_dimension(quantization.axis);
    if constexpr (kFromT6) {
      using Details = TV_TYPE_OF(StoredQuantization, details_type());
      table.add_details(details);
      table.add_details_type(quantization.blockwise ? Details::BlockwiseQuantization
                                                    : Details::NONE);
    }
    return {table.Finish().o};
  }

  AnyOffset Table(const TfliteTensor& tensor) {
    const AnyOffset shape = out_.Scalars(tensor.shape);
    const AnyOffset name = out_.Text(tensor.name);
    const AnyOffset quantization = tensor.quantization ? Table(*tensor.quantization) : AnyOffset();
    [[maybe_unused]] const AnyOffset signature =
        kFromT3 ? out_.Scalars(tensor.signature) : AnyOffset();
    [[maybe_unused]] const AnyOffset sparsity =
        kFromT3 && tensor.sparsity.is_stored() ? out_.Table(tensor.sparsity) : AnyOffset();
    typename StoredTensor::Builder table(out_);
    table.add_shape(shape);
    table.add_type(static_cast<Type>(tensor.type));
    table.add_buffer(tensor.buffer);
    table.add_name(name);
    table.add_quantization(quantization);
    if constexpr (kFromT2) table.add_is_variable(tensor.variable);
    if constexpr (kFromT3) {
      table.add_sparsity(sparsity);
      table.add_shape_signature(signature);
    }
    if constexpr (kFromT5) table.add_has_rank(tensor.has_rank);
    if constexpr (kFromT7) table.add_external_buffer(tensor.external_buffer);
    return {table.Finish().o};
  }

  AnyOffset Table(const TfliteCode& code) {
    const AnyOffset custom_code = out_.Text(code.custom_code);
    typename Code::Builder table(out_);
    table.add_custom_code(custom_code);
    table.add_version(code.version);
    // The old field had the name that the new one has now.
    table.add_builtin_code(static_cast<Number>(kFromT4 ? code.new_code : code.old_code));
    if constexpr (kFromT4) table.add_deprecated_builtin_code(static_cast<int8_t>(code.old_code));
    return {table.Finish().o};
  }

  AnyOffset Table(const TfliteOperator& op) {
    const AnyOffset inputs{out_.CreateVector(op.inputs).o};
    const AnyOffset outputs{out_.CreateVector(op.outputs).o};
    const AnyOffset options = op.tag != 0 ? out_.Table(op.options) : AnyOffset();
    const AnyOffset custom =
        op.custom_options.empty() ? AnyOffset() : out_.Raw(op.custom_options, 1);
    [[maybe_unused]] const AnyOffset intermediates{
        kFromT2 && !op.intermediates.empty() ? out_.CreateVector(op.intermediates).o : 0};
    typename Operator::Builder table(out_);
    table.add_opcode_index(op.code);
    table.add_inputs(inputs);
    table.add_outputs(outputs);
    table.add_builtin_options_type(static_cast<Tag>(op.tag));
    table.add_builtin_options(options);
    table.add_custom_options(custom);
    if constexpr (kFromT2) table.add_intermediates(intermediates);
    return {table.Finish().o};
  }

  AnyOffset Table(const TfliteSubgraph& subgraph) {
    const AnyOffset tensors = Tables(subgraph.tensors);
    const AnyOffset inputs{out_.CreateVector(subgraph.inputs).o};
    const AnyOffset outputs{out_.CreateVector(subgraph.outputs).o};
    const AnyOffset operators = Tables(subgraph.operators);
    const AnyOffset name = out_.Text(subgraph.name);
    typename Subgraph::Builder table(out_);
    table.add_tensors(tensors);
    table.add_inputs(inputs);
    table.add_outputs(outputs);
    table.add_operators(operators);
    table.add_name(name);
    return {table.Finish().o};
  }

  // These three are called only for a schema that has their tables.
  AnyOffset Metadata()
    requires kFromT2
  {
    return out_.Each(file_.metadata, [this](const TfliteEntry& entry) {
      const AnyOffset name = out_.Text(entry.name);
      typename TV_TABLE_OF(Model, metadata()->Get(0))::Builder table(out_);
      table.add_name(name);
      table.add_buffer(entry.index);
      return AnyOffset{table.Finish().o};
    });
  }

  AnyOffset Signatures()
    requires kFromT4
  {
    using Signature = TV_TABLE_OF(Model, signature_defs()->Get(0));
    const auto map = [this](const TfliteEntry& entry) {
      const AnyOffset name = out_.Text(entry.name);
      typename TV_TABLE_OF(Signature, inputs()->Get(0))::Builder table(out_);
      table.add_name(name);
      table.add_tensor_index(entry.index);
      return AnyOffset{table.Finish().o};
    };
    return out_.Each(file_.signatures, [&](const TfliteSignature& signature) {
      const AnyOffset inputs = out_.Each(signature.inputs, map);
      const AnyOffset outputs = out_.Each(signature.outputs, map);
      const AnyOffset key = out_.Text(signature.key);
      typename Signature::Builder table(out_);
      table.add_inputs(inputs);
      table.add_outputs(outputs);
      table.add_signature_key(key);
      table.add_subgraph_index(signature.subgraph);
      return AnyOffset{table.Finish().o};
    });
  }

  AnyOffset ExternalFiles()
    requires kFromT7
  {
    return out_.Each(file_.external_files, [this](const std::string& path) {
      const AnyOffset name = out_.Text(path);
      typename TV_TABLE_OF(Model, external_buffer_groups()->Get(0))::Builder table(out_);
      table.add_name(name);
      return AnyOffset{table.Finish().o};
    });
  }

  AnyOffset Table(const Attributes& attributes) { return out_.Table(attributes); }

  template <typename Item>
  AnyOffset Tables(const List<Item>& items) {
    return out_.Each(items, [this](const Item& item) { return this->Table(item); });
  }

  Buffer Root() {
    const AnyOffset codes = Tables(file_.codes);
    const AnyOffset subgraphs = Tables(file_.subgraphs);
    const AnyOffset buffers = Tables(file_.buffers);
    [[maybe_unused]] AnyOffset metadata;
    [[maybe_unused]] AnyOffset signatures;
    [[maybe_unused]] AnyOffset external_files;
    [[maybe_unused]] AnyOffset external_buffers;
    if constexpr (kFromT2) metadata = Metadata();
    if constexpr (kFromT4) signatures = Signatures();
    if constexpr (kFromT7) {
      external_files = ExternalFiles();
      external_buffers = Tables(file_.external_buffers);
    }
    typename Model::Builder root(out_);
    root.add_version(file_.version);
    root.add_operator_codes(codes);
    root.add_subgraphs(subgraphs);
    root.add_buffers(buffers);
    if constexpr (kFromT2) root.add_metadata(metadata);
    if constexpr (kFromT4) root.add_signature_defs(signatures);
    if constexpr (kFromT7) {
      root.add_external_buffer_groups(external_files);
      root.add_external_buffers(external_buffers);
    }
    return out_.Seal({root.Finish().o}, file_.identifier ? "TFL3" : nullptr);
  }

  const TfliteFile& file_;
  size_t outside_start_;
  Packer out_;
  Buffer outside_;
};

}  // namespace

std::span<const TfliteSchema> TfliteSchemas() {
  static const TfliteSchema schemas[] = {
      Schema<tflite_t1::Model>::Named("T1"), Schema<tflite_t2::Model>::Named("T2"),
      Schema<tflite_t3::Model>::Named("T3"), Schema<tflite_t4::Model>::Named("T4"),
      Schema<tflite_t5::Model>::Named("T5"), Schema<tflite_t6::Model>::Named("T6"),
      Schema<tflite_t7::Model>::Named("T7")};
  return schemas;
}

}  // namespace tensorvet::frozen
