// What a TFLite file says beyond the fields that all formats share. Each comment says which members
// of the Extra are used.
#pragma once

#include "lib/tflite/generations.h"
#include "tensorvet/extras.h"

namespace tensorvet::tflite {
namespace extra {

// Of the model.

// key: the text.
inline constexpr ExtraKind kDescription{.name = "description",
                                        .rule = Rule::kModelMetadata,
                                        .since = kT1,
                                        .is_incidental = true,
                                        .reveals = Reveals::kDescription};
// key: its name. bytes: its content. The second kind is for those that name the converter.
inline constexpr ExtraKind kMetadata{.name = "metadata",
                                     .rule = Rule::kModelMetadata,
                                     .since = kT2,
                                     .reveals = Reveals::kDescription};
inline constexpr ExtraKind kWriterMetadata{.name = "writer's metadata",
                                           .rule = Rule::kModelMetadata,
                                           .since = kT2,
                                           .is_incidental = true,
                                           .reveals = Reveals::kDescription};
// bytes: the content of one entry of the older list, which has no names.
inline constexpr ExtraKind kMetadataBuffer{
    .name = "metadata_buffer", .rule = Rule::kModelMetadata, .reveals = Reveals::kDescription};
// bytes: a ZIP file of its own, whose offsets count from its first byte.
inline constexpr ExtraKind kArchive{
    .name = "archive", .rule = Rule::kModelMetadata, .reveals = Reveals::kDescription};
// key. bytes: the subgraph, as u32. links: its inputs and outputs.
inline constexpr ExtraKind kSignature{
    .name = "signature", .rule = Rule::kBindingSignature, .since = kT4, .reveals = Reveals::kNames};
// key: the file's name.
inline constexpr ExtraKind kExternalFile{.name = "external_buffer_group",
                                         .rule = Rule::kConstantBuffer,
                                         .since = kT7,
                                         .reveals = Reveals::kNames};
// table: an ExternalBuffer.
inline constexpr ExtraKind kExternalBuffer{"external_buffer", Rule::kConstantBuffer, kT7};
// bytes: an i32 for each subgraph or, on an operator, one for that.
inline constexpr ExtraKind kDebugIndex{.name = "debug_metadata_index",
                                       .rule = Rule::kModelMetadata,
                                       .since = kT6,
                                       .reveals = Reveals::kDescription};

// Of a tensor. The first eight hold numbers in their bytes.

// The sizes to start with, where an unknown one does not start as 1.
inline constexpr ExtraKind kStartShape{"start_shape", Rule::kShapeSignature, kT3};
inline constexpr ExtraKind kMin{
    .name = "min", .rule = Rule::kQuantizationPerTensor, .reveals = Reveals::kDescription};
inline constexpr ExtraKind kMax{
    .name = "max", .rule = Rule::kQuantizationPerTensor, .reveals = Reveals::kDescription};
inline constexpr ExtraKind kExternalId{"external_buffer_id", Rule::kConstantBuffer, kT7};
// Only where the tensor's Quantization cannot hold it.
inline constexpr ExtraKind kBlockSize{"block_size", Rule::kQuantizationBlocks, kT6};
inline constexpr ExtraKind kBlockAxis{"quantized_dimension", Rule::kQuantizationBlocks, kT6};
inline constexpr ExtraKind kBlockShape{"block_shape", Rule::kQuantizationBlocks, kT7};
inline constexpr ExtraKind kScaledAxes{"quantized_dimensions", Rule::kQuantizationBlocks, kT7};
// links: the tensors that hold its scales and any zero points.
inline constexpr ExtraKind kBlockwise{"blockwise", Rule::kQuantizationBlocks, kT6};
inline constexpr ExtraKind kMultiAxis{"multi_axis", Rule::kQuantizationBlocks, kT7};
// bytes.
inline constexpr ExtraKind kCustomQuantization{.name = "custom_quantization",
                                               .rule = Rule::kQuantizationPerTensor,
                                               .since = kT2,
                                               .reveals = Reveals::kAnything};
// table: SparsityParameters.
inline constexpr ExtraKind kSparsity{"sparsity", Rule::kConstantSparse, kT3};
// table: one VariantSubType.
inline constexpr ExtraKind kVariantTensor{"variant_tensor", Rule::kTypeKept, kT5};

// Of an operator.

// bytes: an i32 other than 1.
inline constexpr ExtraKind kVersion{"version", Rule::kOperatorCode};
// key.
inline constexpr ExtraKind kCustomCode{"custom_code", Rule::kOperatorCode};
// bytes.
inline constexpr ExtraKind kCustomOptions{
    .name = "custom_options", .rule = Rule::kOperatorAttributes, .reveals = Reveals::kAnything};
// bytes: a u8 other than 0.
inline constexpr ExtraKind kCustomFormat{"custom_options_format", Rule::kOperatorAttributes};
// bytes: a bool for each operand.
inline constexpr ExtraKind kMutatingInputs{"mutating_variable_inputs", Rule::kVariableKept, kT2};
// links.
inline constexpr ExtraKind kIntermediates{"intermediates", Rule::kOperatorOperands, kT2};

}  // namespace extra

// The roles of links.
namespace role {
inline constexpr std::string_view kInput = "input";
inline constexpr std::string_view kOutput = "output";
inline constexpr std::string_view kScales = "scales";
inline constexpr std::string_view kZeroPoints = "zero_points";
inline constexpr std::string_view kIntermediate = "intermediate";
}  // namespace role

}  // namespace tensorvet::tflite
