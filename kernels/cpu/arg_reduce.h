// Finds where the first largest or smallest element is, among i32, i64, u64, f32 or f64. The first
// NaN beats them all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"
#include "base/opcode.h"

namespace tenon::cpu {

// What is searched has at least one element.
struct ArgReducer {
  // to[r] is an index in row r, of `length` elements. The rows lie one after another.
  void (*rows)(int64_t* to, const std::byte* from, int64_t rows, int64_t length);
  // to[c] is an index in column c.
  void (*columns)(int64_t* to, const std::byte* from, int64_t rows, int64_t row_stride,
                  int64_t columns);
};

// The combiner is kMax or kMin.
ArgReducer find_arg_reducer(Simd level, Combiner combiner, DType dtype);

}  // namespace tenon::cpu
