// Softmax and the norms, over rows of f32 or f64. Each row is read from memory once, and its
// further passes find it in the cache.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"

namespace tenon::cpu {

// Rows that lie one after another. `to` may be `from`.
struct Rows {
  std::byte* to;
  const std::byte* from;
  int64_t count;
  int64_t length;
};

// The result is (x - mean) * scale * weight + bias, where scale is 1 / sqrt(variance + epsilon).
struct Norm {
  double epsilon;
  const std::byte* weight;  // For each column, or null.
  const std::byte* bias;    // Likewise.
  std::byte* scales;        // Receives each row's.
  std::byte* means;         // Likewise. If null, means are taken to be 0.
};

struct Normalizers {
  void (*softmax)(const Rows& rows);
  void (*log_softmax)(const Rows& rows);
  void (*norm)(const Rows& rows, const Norm& norm);
};

const Normalizers& normalizers(Simd level, DType dtype);

}  // namespace tenon::cpu
