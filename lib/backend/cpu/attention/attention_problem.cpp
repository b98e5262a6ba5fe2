#include "backend/cpu/attention/attention_problem.h"

#include <algorithm>
#include <cstring>

namespace tenon::cpu {
namespace {

// Causality wastes half of each strip's last square, so strips are short. But a strip is also the
// inner axis of two of the gradient's products, whose tiles must repay their start.
constexpr int64_t kShortestStrip = 32;
// Half of the first-level cache.
constexpr int64_t kTileBytes = int64_t{16} << 10;

Pieces cut_every(int64_t size, int64_t items) {
  return {items, std::min(size, items), divide_up(items, size)};
}

}  // namespace

Heads::Heads(const Operand& operand) : place_(operand), dtype_(operand.dtype) {
  strides_.fill(size_of(dtype_));
  for (size_t axis = 0; axis < operand.shape.size(); ++axis) {
    if (operand.shape[axis] > 1) strides_[axis] *= operand.strides[axis];
  }
}

Heads Heads::swapped(const Operand& operand) {
  Heads heads(operand);
  std::swap(heads.strides_[1], heads.strides_[2]);
  return heads;
}

AttentionProblem::AttentionProblem(const AttentionInputs<Operand>& inputs, Simd level)
    : dtype(inputs.query().dtype),
      size(size_of(dtype)),
      matmul(matmul_kernels(dtype, level)),
      kernels(attention_kernels(dtype, level)),
      query(inputs.query()),
      key(inputs.key()),
      value(inputs.value()),
      batches(inputs.query().shape[0]),
      heads(inputs.query().shape[1]),
      groups(inputs.key().shape[1]),
      key_width(inputs.key().shape[3]),
      value_width(inputs.value().shape[3]),
      strips(cut_every(std::max(kShortestStrip, panel_columns()), inputs.query().shape[2])),
      blocks(cut_every(kTileBytes / row_bytes(std::max(kShortestStrip, strips.size)),
                       inputs.key().shape[2])),
      is_causal_(inputs.attributes().causal),
      scale_(inputs.scale()) {
  if (inputs.mask() != nullptr) mask_.emplace(*inputs.mask());
  if (inputs.counts() != nullptr) counts_.emplace(*inputs.counts());
}

double AttentionProblem::work() const {
  return static_cast<double>(batches * heads * strips.items) * static_cast<double>(blocks.items) *
         static_cast<double>(divide_up(key_width + value_width, matmul.lanes));
}

int64_t AttentionProblem::valid_keys(const Launch& launch, int64_t batch) const {
  int64_t count = blocks.items;
  if (counts_) std::memcpy(&count, counts_->read(launch, batch, 0, 0).data, sizeof(count));
  return std::clamp<int64_t>(count, 0, blocks.items);
}

Meeting AttentionProblem::meeting(int64_t batch, int64_t head, int64_t strip, int64_t block,
                                  int64_t valid) const {
  int64_t seen = keys_seen(strips.first(strip) + strips.size_of(strip) - 1, valid);
  return {.batch = batch,
          .head = head,
          .first_query = strips.first(strip),
          .queries = strips.size_of(strip),
          .first_key = blocks.first(block),
          .keys = std::clamp<int64_t>(seen - blocks.first(block), 0, blocks.size)};
}

ScoreTerms AttentionProblem::terms(const Launch& launch, const Meeting& meeting, int64_t valid,
                                   int64_t row_stride, std::byte* workspace) const {
  ScoreTerms terms{0, nullptr, false, keys_seen(meeting.first_query, valid) - meeting.first_key};
  std::memcpy(&terms.scale, scale_.in(launch), sizeof(terms.scale));
  if (!mask_) return terms;
  Matrix bias = mask_->read(launch, meeting.batch, meeting.head, meeting.first_query)
                    .from(0, meeting.first_key);
  terms.bias = workspace;
  terms.is_bias_by_key = meeting.queries == 1 || bias.row_stride == 0;
  if (bias.dtype == DType::kBool) {
    std::byte* rows = workspace + tile_bytes();
    kernels.bias_from_bools(
        bias, {rows, bias_row_bytes(), terms.is_bias_by_key ? 1 : meeting.queries, meeting.keys});
    bias = {rows, dtype, bias_row_bytes(), size};
  }
  if (terms.is_bias_by_key) {
    stage_left(bias, 1, meeting.keys, workspace);
  } else {
    matmul.pack(bias.transposed(), meeting.keys, meeting.queries, workspace, row_stride);
  }
  return terms;
}

Matrix AttentionProblem::stage_left(const Matrix& from, int64_t rows, int64_t depth,
                                    std::byte* to) const {
  matmul.pack(from, rows, depth, to, row_bytes(depth));
  return {to, dtype, row_bytes(depth), size};
}

RightPanels AttentionProblem::stage_right(const Matrix& from, int64_t depth, int64_t columns,
                                          std::byte* to) const {
  int64_t width = std::min(panel_columns(), round_up(columns, matmul.lanes));
  for (int64_t column = 0; column < columns; column += width) {
    matmul.pack(from.from(0, column), depth, std::min(width, columns - column),
                to + column * depth * size, width * size);
  }
  return {to, width, width * size, depth * width * size};
}

void AttentionProblem::multiply(const Matrix& left, const RightPanels& right, int64_t depth,
                                const RowBlock& product, bool accumulate) const {
  constexpr int64_t kMostRows = 128;
  int64_t row_offsets[kMostRows];
  for (int64_t row = 0; row < std::min(product.rows, kMostRows); ++row) {
    row_offsets[row] = row * left.row_stride;
  }
  for (int64_t row = 0; row < product.rows; row += kMostRows) {
    const std::byte* panel = right.data;
    for (int64_t column = 0; column < product.columns;
         column += right.columns, panel += right.panel_stride) {
      std::byte* sums = product.data + row * product.row_stride + column * size;
      matmul.multiply(
          {.a = left.at(row, 0),
           .row_offsets = row_offsets,
           .rows = std::min(kMostRows, product.rows - row),
           .a_step = left.column_stride,
           .depth = depth,
           .b = panel,
           .b_step = right.row_stride,
           .vectors = divide_up(std::min(right.columns, product.columns - column), matmul.lanes),
           .sums = {sums, product.row_stride, accumulate},
           .lookahead = {}});
    }
  }
}

}  // namespace tenon::cpu
