// The SIMD levels: which of them this processor has, and their names.
#pragma once

#include <array>
#include <string_view>

#include "base/enums.h"

namespace tenon::cpu {

// From the slowest to the fastest.
inline constexpr std::array<Simd, 4> kLevels = {Simd::kPortable, Simd::kNeon, Simd::kAvx2,
                                                Simd::kAvx512};

bool is_supported(Simd level);
Simd best_level();
std::string_view name(Simd level);

}  // namespace tenon::cpu
