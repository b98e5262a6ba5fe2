// Philox 4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2,
// 3".
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"

namespace tenon::cpu {

inline constexpr int64_t kPhiloxBlockBytes = 16;

// Writes `bytes` bytes of consecutive blocks. The 128-bit counter has `stream` as its high half,
// and counts up from `first_block` in its low half.
using Philox = void (*)(uint64_t key, uint64_t stream, uint64_t first_block, std::byte* to,
                        int64_t bytes);

Philox philox_kernel(Simd level);

}  // namespace tenon::cpu
