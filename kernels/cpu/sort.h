// Stable sorting of one strided line of any real type. NaN is the largest value, and -0 equals 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace tenon::cpu {

struct SortShape {
  DType dtype;
  bool descending;
  int64_t length;
  int64_t kept;    // How many of the first results are written.
  int64_t stride;  // Of the line and of both results.
};

int64_t sort_scratch_bytes(const SortShape& shape);

// `scratch` is aligned to 8 bytes.
void sort_line(const SortShape& shape, const std::byte* from, std::byte* values, int64_t* indices,
               std::byte* scratch);

}  // namespace tenon::cpu
