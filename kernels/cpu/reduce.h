// Combines the rows or the columns of a matrix of i32, i64, u64, f32 or f64.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"
#include "base/opcode.h"

namespace tenon::cpu {

// The order of combination depends only on the number of elements combined. None gives the
// combiner's identity.
struct Reducer {
  // to[r] combines row r, of `length` elements. The rows lie one after another.
  void (*rows)(std::byte* to, const std::byte* from, int64_t rows, int64_t length);
  // to[c] combines column c from top to bottom, after its own value if `resumes`.
  void (*columns)(std::byte* to, const std::byte* from, int64_t rows, int64_t row_stride,
                  int64_t columns, bool resumes);
};

Reducer find_reducer(Simd level, Combiner combiner, DType dtype);

}  // namespace tenon::cpu
