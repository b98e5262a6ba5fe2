// The two products of attention for one query of each head in a group. Each reads a block of the
// cache once, where it lies, and meanwhile fetches the block that is read next.
#pragma once

#include "kernels/cpu/attention.h"

namespace tenon::cpu {

// Rows of keys or of values.
struct CacheBlock {
  Matrix rows;
  int64_t count = 0;
  int64_t width = 0;
};

// The rows that they multiply are contiguous, and a whole number of vectors wide. A row of scores
// has room for a multiple of four.
struct CacheKernels {
  // scores[head, key] is the product of those rows of `queries` and `keys`.
  void (*match)(const Matrix& queries, const CacheBlock& keys, const RowBlock& scores,
                const CacheBlock& next);
  // sums[head] is the sum of the rows of `values`, each times weights[head, key].
  void (*mix)(const RowBlock& weights, const CacheBlock& values, const RowBlock& sums,
              const CacheBlock& next);
};

// For results of `dtype`, from rows of that type or, for f32, of halves. Otherwise null.
const CacheKernels* cache_kernels(DType dtype, DType stored, Simd level);

}  // namespace tenon::cpu
