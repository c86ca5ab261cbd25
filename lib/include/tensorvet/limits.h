// Past these limits a job is refused as unsupported. Each is far above what real models need.
#pragma once

#include <cstdint>

namespace tensorvet {

// FlatBuffers offsets are signed 32-bit numbers. TOSA's outside data may follow the buffer.
inline constexpr uint64_t kMaxBufferBytes = INT32_MAX;

// Layers, and tensors, in one file. Keeps a decoded graph within about 1.2 GiB.
inline constexpr uint32_t kMaxGraphItems = 1U << 22;

// Offsets may be shared, so a small file can stand for gigabytes. A reader may visit this many
// bytes for each byte of the file, plus an allowance that lets small files share freely.
inline constexpr uint64_t kMaxExpansion = 16;
inline constexpr uint64_t kExpansionAllowance = 4U << 20;

// The results that an evaluation holds at once. Broadcasting can ask for terabytes.
inline constexpr uint64_t kMaxEvaluationBytes = uint64_t{1} << 31;

// Quantization offsets up to this are exact in binary32, also when added to a stored value.
inline constexpr int32_t kMaxEvaluationOffset = 1 << 23;

}  // namespace tensorvet
