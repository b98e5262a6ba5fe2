// What attention needs beyond matmul.h: the softmax of a tile of scores at a time, and its
// gradient. Every stride here is in bytes, and every row and list has room for whole vectors unless
// it is called exact.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cpu/matmul.h"

namespace tenon::cpu {

// A row for each key and a lane for each query, so that a softmax never works across lanes. It
// starts as the products of the two.
struct ScoreTile {
  std::byte* data;
  int64_t row_stride;
  int64_t keys;
  int64_t queries;
};

// A score is the scale times a product, plus a bias. A bias of -inf hides any product.
struct ScoreTerms {
  double scale;
  const std::byte* bias;  // Null, laid out like the tile, or one element for each key.
  bool is_bias_by_key;
  // How many keys the tile's first query sees. Each later query sees one more.
  int64_t first_sees;
};

// For each query, the largest score so far and the total of exp(score - peak). A total of 0 says
// that it has seen no key yet.
struct Softmax {
  std::byte* peaks;
  std::byte* totals;
};

// Some rows in a workspace.
struct RowBlock {
  std::byte* data;
  int64_t row_stride;
  int64_t rows;
  int64_t columns;
};

struct AttentionKernels {
  // How many of a tile's keys are left without those at its end that a bias hides from every query.
  // One near the lowest float hides a key from a query that sees another.
  int64_t (*keys_in_sight)(const ScoreTile& tile, const ScoreTerms& terms, const Softmax& softmax);
  // Turns a tile into exp(score - peak) and adds it to `softmax`. `sums` has a row for each query,
  // or none, and is scaled as the totals are when the peaks rise.
  void (*weigh_tile)(const ScoreTile& tile, const ScoreTerms& terms, const Softmax& softmax,
                     const RowBlock& sums);
  // The same for one query's row of `keys` products, starting a new and exact softmax. Its peak is
  // -inf if all are hidden.
  void (*weigh_row)(std::byte* products, int64_t keys, const ScoreTerms& terms,
                    const Softmax& softmax);
  // Writes each row of `sums`, divided by its total, to an exact row. A query that saw no key gets
  // zeros, a peak of 0 and a total of 1. `softmax` may be exact.
  void (*to_means)(const RowBlock& sums, const Softmax& softmax, const Sums& to);

  // Turns a tile into the weights of a finished softmax, and the weights' gradients, which lie in
  // the same way, into those of the products.
  void (*differentiate)(const ScoreTile& tile, const ScoreTerms& terms, const Softmax& softmax,
                        const std::byte* taken, std::byte* gradients);

  // Copies or adds exact rows to exact rows.
  void (*deliver)(const RowBlock& from, const Sums& to);
  // Writes 0 for true and -inf for false.
  void (*bias_from_bools)(const Matrix& from, const RowBlock& to);
};

// `dtype` is f32 or f64.
const AttentionKernels& attention_kernels(DType dtype, Simd level);

}  // namespace tenon::cpu
