// Copies between strided elements and the dense rows that the elementwise machine works on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"

namespace tenon::cpu {

// Element (r, c) is number first + r * row_stride + c * column_stride.
struct Lattice {
  int64_t first;
  int64_t rows;
  int64_t row_stride;
  int64_t columns;
  int64_t column_stride;
};

// Writes the lattice's elements of `from` in row-major order, and may write this much past them.
using Gatherer = void (*)(std::byte* to, const std::byte* from, const Lattice& lattice);
inline constexpr int64_t kGatherOverrunBytes = 64;

Gatherer element_gatherer(Simd level, int64_t element_bytes);
// Writes each element's number instead, as an i64.
Gatherer index_gatherer(Simd level);

// The reverse of a gatherer, which touches only the lattice's elements.
void scatter_elements(std::byte* to, const std::byte* from, const Lattice& lattice,
                      int64_t element_bytes);

}  // namespace tenon::cpu
