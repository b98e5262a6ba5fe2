// What attention's kernels share: its operands as a matrix for each head, and the products of small
// blocks of those. A tile of scores is a strip of queries against a block of keys.
#pragma once

#include <optional>

#include "backend/cpu/kernel.h"
#include "graph/attention.h"
#include "kernels/cpu/attention.h"

namespace tenon::cpu {

// An operand [batch, heads, rows, columns], or [batch, heads, rows] with one column.
class Heads {
 public:
  explicit Heads(const Operand& operand);
  // From [batch, rows, heads, columns].
  static Heads swapped(const Operand& operand);

  // A head's rows from `row` on.
  Matrix read(const Launch& launch, int64_t batch, int64_t head, int64_t row) const {
    return {place_.in(launch) + offset(batch, head, row), dtype_, strides_[2], strides_[3]};
  }
  Sums write(const Launch& launch, int64_t batch, int64_t head, int64_t row) const {
    return {place_.in(launch) + offset(batch, head, row), strides_[2]};
  }
  // In bytes, from the first element.
  int64_t offset(int64_t batch, int64_t head, int64_t row) const {
    return batch * strides_[0] + head * strides_[1] + row * strides_[2];
  }

 private:
  Pointer place_;
  DType dtype_;
  std::array<int64_t, 4> strides_{};
};

// The right operand of a product, as panels of adjacent columns.
struct RightPanels {
  const std::byte* data;
  int64_t columns;  // Of each panel.
  int64_t row_stride;
  int64_t panel_stride;
};

// Some queries of one head, against some keys of which the last query sees all.
struct Meeting {
  int64_t batch;
  int64_t head;
  int64_t first_query;
  int64_t queries;
  int64_t first_key;
  int64_t keys;
};

class AttentionProblem {
 public:
  AttentionProblem(const AttentionInputs<Operand>& inputs, Simd level);

  int64_t heads_in_group() const { return heads / groups; }
  int64_t row_bytes(int64_t columns) const { return round_up(columns, matmul.lanes) * size; }
  int64_t tile_bytes() const { return block_bytes(strips.size); }
  // A block of keys, or of values, staged as rows.
  int64_t block_bytes(int64_t width) const { return blocks.size * row_bytes(width); }
  // Of all the forward products, in vector multiply-adds.
  double work() const;

  int64_t valid_keys(const Launch& launch, int64_t batch) const;
  // A strip against as much of a block as it sees, which may be no key.
  Meeting meeting(int64_t batch, int64_t head, int64_t strip, int64_t block, int64_t valid) const;
  // Stages the mask in `workspace`, for tiles with this `row_stride`.
  ScoreTerms terms(const Launch& launch, const Meeting& meeting, int64_t valid, int64_t row_stride,
                   std::byte* workspace) const;
  int64_t terms_bytes() const { return mask_ ? tile_bytes() + strips.size * bias_row_bytes() : 0; }

  // Copies in the result's type, whose rows lie close together whatever the operand's strides.
  Matrix stage_left(const Matrix& from, int64_t rows, int64_t depth, std::byte* to) const;
  RightPanels stage_right(const Matrix& from, int64_t depth, int64_t columns, std::byte* to) const;
  int64_t right_bytes(int64_t depth, int64_t columns) const {
    return depth * round_up(columns, panel_columns()) * size;
  }
  // Fills or adds to `product`. Its rows get whole vectors.
  void multiply(const Matrix& left, const RightPanels& right, int64_t depth,
                const RowBlock& product, bool accumulate = false) const;

  DType dtype;
  int64_t size;  // Of one element.
  const MatmulKernels& matmul;
  const AttentionKernels& kernels;
  Heads query;
  Heads key;
  Heads value;
  int64_t batches;
  int64_t heads;
  int64_t groups;
  int64_t key_width;
  int64_t value_width;
  Pieces strips;  // Of the queries.
  Pieces blocks;  // Of the keys.

 private:
  int64_t panel_columns() const { return matmul.panel_vectors * matmul.lanes; }
  int64_t bias_row_bytes() const { return row_bytes(blocks.size); }
  int64_t keys_seen(int64_t query_index, int64_t valid) const {
    return is_causal_ ? valid - (strips.items - 1 - query_index) : valid;
  }

  bool is_causal_;
  Pointer scale_;
  std::optional<Heads> mask_;
  std::optional<Heads> counts_;
};

// Calls `task(item, workspace)` for each item, in as many pieces as suit `work` multiply-adds.
template <class Task>
void for_each_item(const Launch& launch, int64_t items, double work, const Task& task) {
  Pieces pieces = Pieces::of_at_most(divide_up(items, product_pieces(work)), items);
  launch.for_each_item(
      pieces, [&](int64_t item, int thread) { task(item, launch.thread_workspace(thread)); });
}

}  // namespace tenon::cpu
