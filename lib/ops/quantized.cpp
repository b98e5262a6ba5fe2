#include "ops/quantized.h"

#include <algorithm>

#include "base/block_formats.h"
#include "graph/sizes.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

Tensor rows_of(const Tensor& tiles, attr::Blocks matrix, const Tensor& rows) {
  matrix.transposed = false;
  return record(Primitive::kDequantize, {tiles, rows}, pack(matrix));
}

Tensor rounded_in_parts(const Tensor& x) {
  Tensor parts = unflatten(x, -1, {x.shape().back() / blocks::kPartSize, blocks::kPartSize});
  Tensor peaks = maximum(amax(abs(parts), {-1}, kKeepDims), blocks::kLeastPeak);
  return reshape(round(parts * (127 / peaks)) * (peaks / 127), x.shape());
}

}  // namespace

Tensor quantized_from_tiles(const Tensor& tiles, BlockFormat format, const Shape& shape) {
  int64_t rows = element_count(IntSpan(shape).first(shape.size() - 1));
  return record(Primitive::kQuantized, {tiles},
                pack(attr::Blocks{format, rows, shape.back()}, shape));
}

Tensor transposed_quantized(const Quantized& x) {
  auto [format, rows, columns, transposed] = x.matrix;
  return record(Primitive::kQuantized, {x.tiles},
                pack(attr::Blocks{format, rows, columns, !transposed},
                     transposed ? Shape{rows, columns} : Shape{columns, rows}));
}

// It needs no lock, since the node stays pending.
std::optional<Quantized> as_quantized(const Tensor& x) {
  if (x.node().primitive != Primitive::kQuantized) return std::nullopt;
  return Quantized{x.node().inputs[0], x.node().get<attr::Blocks>()};
}

std::optional<Quantized> as_quantized_matrix(const Tensor& x) {
  std::optional<Quantized> own = as_quantized(x);
  return own && x.rank() == 2 && element_count(x.shape()) > 0 ? own : std::nullopt;
}

BlockFormat block_format_of(const Tensor& x) {
  std::optional<Quantized> own = as_quantized(x);
  return own ? own->matrix.format : BlockFormat::kNone;
}

Tensor dequantize(const Tensor& x) {
  std::optional<Quantized> own = as_quantized(x);
  return own ? spell_quantized(own->tiles, {own->matrix, x.shape()}) : x;
}

// Looking the indices up among zeros checks them, and takes no memory.
Tensor dequantize_rows(const Quantized& x, const Tensor& indices, IndexLabel label) {
  Tensor nothing = index_select(zeros({x.matrix.rows}, DType::kI64), indices, 0, label);
  return rows_of(x.tiles, x.matrix, as_indices(indices) + nothing);
}

Tensor block_product(const Tensor& x, const Quantized& weight, Math math) {
  const attr::Blocks& matrix = weight.matrix;
  Tensor fitted = require_size(x, x.rank() - 1, matrix.transposed ? matrix.columns : matrix.rows);
  return record(Primitive::kBlockProduct, {cast(fitted, DType::kF32), weight.tiles},
                pack(attr::BlockProduct{matrix, matrix.transposed, math}));
}

Tensor spell_quantized(const Tensor& tiles, const attr::WithSizes<attr::Blocks>& attributes) {
  Tensor all = rows_of(tiles, attributes.own, arange(0, attributes.own.rows));
  return attributes.own.transposed ? transpose(all) : reshape(all, attributes.sizes);
}

// The barriers keep rows from being dequantised early, or once for the whole of a training step.
Tensor spell_block_product(Tensor x, const Tensor& tiles, const attr::BlockProduct& attributes) {
  constexpr int64_t kMostElements = 1 << 22;
  const auto& [matrix, rounds, math] = attributes;
  if (rounds) x = rounded_in_parts(x);
  int64_t step =
      std::max<int64_t>(kMostElements / matrix.columns / blocks::kTileRows, 1) * blocks::kTileRows;
  Tensors results;
  for (int64_t first = 0; first < matrix.rows; first += step) {
    int64_t count = std::min(step, matrix.rows - first);
    Tensor gated = record(Primitive::kBarrier, {tiles, results.empty() ? x : results.back()});
    Tensor rows = rows_of(gated, matrix, arange(first, first + count));
    Tensor part = matrix.transposed ? matmul(x, transpose(rows), {math})
                                    : matmul(narrow(x, -1, first, count), rows, {math});
    results.push_back(matrix.transposed || results.empty() ? part : results.back() + part);
  }
  return matrix.transposed ? concatenate(results, -1) : results.back();
}

}  // namespace tenon::ops
