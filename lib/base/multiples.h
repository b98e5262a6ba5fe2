// Rounding a count up to whole pieces of a size.
#pragma once

#include <cstdint>

namespace tenon {

constexpr int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }
constexpr int64_t round_up(int64_t count, int64_t size) { return divide_up(count, size) * size; }

}  // namespace tenon
