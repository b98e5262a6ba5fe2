// How a matrix product is cut up: into pieces for the threads, and blocks for the caches.
#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/cpu/kernel.h"
#include "kernels/cpu/matmul.h"

namespace tenon::cpu {

// A kDot group as a batch of [rows, depth] x [depth, columns].
struct DotProblem {
  // Its matrices' `data` is null: `locate` fills that in.
  struct Factor {
    Pointer start = Operand();
    Matrix matrix;
    Strides batch_strides;  // In bytes.
  };

  explicit DotProblem(const Group& group);

  DType dtype;
  Shape batch;
  int64_t items = 1;
  int64_t rows = 1;
  int64_t depth = 1;
  int64_t columns = 1;
  Factor a;
  Factor b;
  // A matrix times one column is computed as one row times the transposed matrix.
  bool swapped = false;
  // `b` is likely to lie in the panels of its transpose.
  bool b_may_be_turned = false;
};

struct DotSchedule {
  DotSchedule(const DotProblem& problem, const MatmulKernels& kernels);

  int64_t pieces() const { return items.count * splits.count * columns.count * rows.count; }

  // Each thread takes a run of positions in the order of pieces. Within a band, that order goes
  // down the rows and then across the columns. So with a band each, threads keep to the rows that
  // they made in the step before, and need nothing from another core's cache. No bit depends on the
  // number of bands.
  int64_t bands(int threads, bool b_is_packed) const;
  int64_t piece_at(int64_t position, int64_t bands) const;
  // How many runs the positions are dealt out in.
  int64_t runs(int threads) const {
    return is_brief ? std::min<int64_t>(pieces(), threads) : pieces();
  }

  // These three alone fix the order of summation. A split of the depth is summed by pieces of its
  // own, and the splits are then added in order. So are the blocks within a split.
  bool inner_products = false;
  Pieces splits;
  int64_t block_depth = 0;

  // A piece takes one part of each. It has several items only if it has each one whole.
  Pieces items;
  Pieces columns;
  Pieces rows;
  bool is_brief = false;

  int64_t panel_columns = 0;
  // How deep a piece goes in one panel before it turns to the next. A multiple of block_depth.
  int64_t slab_depth = 0;
  // A piece's columns of `b` stay in the second-level cache for the pieces below it.
  bool b_stays = false;
  // `a` is packed whole before the pieces start, since each block of columns would do so again.
  bool prepacks_a = false;
  // Unless it is cached, `b` is packed whole before the pieces start, since each would do so again.
  bool prepacks_b = false;
  bool packs_a = false;
  bool packs_b = false;  // Otherwise only a panel that ends within a vector is packed.
  // If set, this reads the whole panels of a packed `b` in their half precision.
  MatmulKernels::Multiply multiply_halves = nullptr;
};

}  // namespace tenon::cpu
