// The ways in which a TFLite file can say the same. Without any, a file is as the converter writes
// it.
#pragma once

#include "conformance/cases/spelling.h"
#include "lib/tflite/generations.h"

namespace tensorvet::tflite {
namespace spelling {

inline constexpr Spelling kExplicitDefaults{"explicit-defaults", Rule::kTableDefaults};
inline constexpr Spelling kNoQuantizationTable{"no-quantization-table", Rule::kTableDefaults};
// LiteRT's loader takes absent lists of operators, but its verifier does not.
inline constexpr Spelling kNoEmptyVectors{"no-empty-vectors", Rule::kTableDefaults, {}, true};
inline constexpr Spelling kNoShape{"no-shape", Rule::kShapeScalar};
inline constexpr Spelling kStaticSignature{"static-signature", Rule::kShapeSignature,
                                           Feature::kUnknownSize};
inline constexpr Spelling kReversedTensors{"reversed-tensors", Rule::kGraphOrder};
inline constexpr Spelling kBufferZero{"buffer-0", Rule::kConstantBuffer};
inline constexpr Spelling kSharedBuffers{"shared-buffers", Rule::kConstantBuffer};
// Most real files have such data, so readers must take it.
inline constexpr Spelling kUnalignedData{"unaligned-data", Rule::kConstantAlignment};
inline constexpr Spelling kOutsideData{"outside-data", Rule::kConstantData, tflite::kOutsideData};
inline constexpr Spelling kOldCodeOnly{"old-code-only", Rule::kOperatorCode, kWideCodes};
inline constexpr Spelling kNewCodeOnly{"new-code-only", Rule::kOperatorCode, kWideCodes};
inline constexpr Spelling kUnusedCode{"unused-code", Rule::kOperatorCode};
inline constexpr Spelling kNoOptions{"no-options", Rule::kGraphAttribute};

inline constexpr const Spelling* kAll[] = {
    &kExplicitDefaults, &kNoQuantizationTable, &kNoEmptyVectors, &kNoShape,       &kStaticSignature,
    &kReversedTensors,  &kBufferZero,          &kSharedBuffers,  &kUnalignedData, &kOutsideData,
    &kOldCodeOnly,      &kNewCodeOnly,         &kUnusedCode,     &kNoOptions};

}  // namespace spelling

}  // namespace tensorvet::tflite
