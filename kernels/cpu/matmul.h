// The inner loops of matrix products and convolutions. Every stride and offset here is in bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"
#include "kernels/cpu/prefetcher.h"

namespace tenon::cpu {

// Longer inner sums are added up in blocks. This is deep enough that starting and storing a tile
// costs little, and shallow enough to keep rounding small.
inline constexpr int64_t kBlockDepth = 1024;

// A matrix in any layout.
struct Matrix {
  const std::byte* at(int64_t row, int64_t column) const {
    return data + row * row_stride + column * column_stride;
  }
  Matrix from(int64_t row, int64_t column) const {
    return {at(row, column), dtype, row_stride, column_stride};
  }
  Matrix transposed() const { return {data, dtype, column_stride, row_stride}; }

  const std::byte* data = nullptr;
  DType dtype = DType::kF32;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
};

// Where a product's rows go: over what is there, or added to it.
struct Sums {
  std::byte* data = nullptr;
  int64_t row_stride = 0;
  bool accumulate = false;
};

// Memory that the next product needs, to be fetched while this one computes. With a stride, it is
// `bytes` from each of as many rows as this product is deep.
struct Lookahead {
  const std::byte* data = nullptr;
  int64_t bytes = 0;
  int64_t stride = 0;
};

// Some rows of the left operand times one panel of the right: a few vectors of adjacent columns.
// The inner index counts through `runs` runs of `depth` steps, so that a convolution's windows are
// read where they lie. The left element for (row, run, step) is at
// a + row_offsets[row] + run_offsets[run] + step * a_step.
struct PanelProduct {
  static constexpr int64_t kOneRun = 0;

  const std::byte* a = nullptr;
  const int64_t* row_offsets = nullptr;
  int64_t rows = 0;
  int64_t a_step = 0;
  const int64_t* run_offsets = &kOneRun;
  int64_t runs = 1;
  int64_t depth = 0;
  const std::byte* b = nullptr;  // A row of the panel for each inner index.
  int64_t b_step = 0;            // Not 0.
  int64_t vectors = 0;
  Sums sums;
  Lookahead lookahead;
  Prefetcher* prefetcher = nullptr;  // For what is needed after that. Only some tiles use it.
};

// The kernels for one result type at one SIMD level.
struct MatmulKernels {
  using Multiply = void (*)(const PanelProduct& product);

  static constexpr int64_t kWidestPanel = 4;
  static constexpr int64_t kMostInnerProductRows = 2;

  int64_t lanes;
  // The panel width, in vectors, and the tile height that make best use of the registers.
  int64_t panel_vectors;
  int64_t tile_rows;

  // Each element is summed in order of the inner index, so its bits depend on neither the number of
  // rows nor the width of the panel.
  Multiply multiply;
  // The same bits from a packed panel of halves, which is `panel_vectors` or kWidestPanel wide, and
  // contiguous rows of `a`. Null if the level or the type has none. In bf16, each two vectors of a
  // row are interleaved, so that a shift and a mask widen them.
  Multiply multiply_f16;
  Multiply multiply_bf16;

  // For a few rows, when both operands are contiguous along the inner index. `a` has the result's
  // type. Writes exactly `columns` sums in each row.
  void (*inner_products)(const Matrix& a, const Matrix& b, int64_t rows, int64_t depth,
                         int64_t columns, const Sums& sums);

  // Copies a block into contiguous rows of the result's type, each padded with zeros to a whole
  // number of vectors. Rows of less than a vector may be closer than that, and lose their padding.
  void (*pack)(const Matrix& from, int64_t rows, int64_t columns, std::byte* to, int64_t to_stride);

  // Adds one block of whole vectors to another, or copies it.
  void (*add)(const std::byte* from, int64_t from_stride, int64_t rows, int64_t vectors,
              const Sums& sums);
};

// `dtype` is f32, f64 or i64.
const MatmulKernels& matmul_kernels(DType dtype, Simd level);

}  // namespace tenon::cpu
