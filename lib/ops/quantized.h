// Quantised tensors: f32 tensors that are stored in blocks. Products and lookups of rows read the
// blocks, and any other op sees the values.
#pragma once

#include <optional>

#include "graph/index_label.h"
#include "graph/tensor.h"

namespace tenon::ops {

struct Quantized {
  Tensor tiles;
  attr::Blocks matrix;  // Its rows are all the axes but the last.
};

// `tiles` is computed, and the last of `shape` is a whole number of blocks.
Tensor quantized_from_tiles(const Tensor& tiles, BlockFormat format, const Shape& shape);
// The same, as the transpose of its matrix.
Tensor transposed_quantized(const Quantized& x);
// Nothing unless `x` is quantised.
std::optional<Quantized> as_quantized(const Tensor& x);
// The same, for a matrix that has elements.
std::optional<Quantized> as_quantized_matrix(const Tensor& x);

BlockFormat block_format_of(const Tensor& x);
// The same values, as a plain tensor.
Tensor dequantize(const Tensor& x);
// Rows of a matrix that is not transposed. The indices are checked as `label`'s.
Tensor dequantize_rows(const Quantized& x, const Tensor& indices, IndexLabel label);

// x[..., k] times the matrix [k, n]. It rounds x if k runs along the blocks.
Tensor block_product(const Tensor& x, const Quantized& weight, Math math);

// The decompositions of kQuantized and kBlockProduct. The second holds few rows as f32 at once.
Tensor spell_quantized(const Tensor& tiles, const attr::WithSizes<attr::Blocks>& attributes);
Tensor spell_block_product(Tensor x, const Tensor& tiles, const attr::BlockProduct& attributes);

}  // namespace tenon::ops
