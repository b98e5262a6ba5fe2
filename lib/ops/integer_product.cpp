#include "ops/integer_product.h"

#include "base/multiples.h"
#include "graph/sizes.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

void check_bytes(const Tensor& x, const Tensor& zero, std::string_view name,
                 int64_t inner_from_end) {
  if (!is_integer(x.dtype()) || size_of(x.dtype()) != 1)
    fail(Code::kTypeMismatch, name, " is ", x, ", but must hold i8 or u8");
  if (x.rank() == 0) fail(Code::kShapeMismatch, name, " is ", x, ", but must have an axis");
  if (!zero) return;
  if (zero.dtype() != x.dtype() && !zero.is_weak())
    fail(Code::kTypeMismatch, name, "_zero is ", zero, ", but ", name, " is ", x);
  int64_t inner = std::ssize(zero.shape()) - std::min(inner_from_end, std::ssize(x.shape()));
  std::optional<Shape> shape = broadcast_shapes(zero.shape(), x.shape());
  if (zero.rank() > x.rank() || !shape ||
      !std::ranges::equal(*shape, x.shape(), std::not_fn(differ)) ||
      (inner >= 0 && zero.shape()[inner] != 1)) {
    fail(Code::kShapeMismatch, name, "_zero is ", zero, ", but must broadcast to ", name, ", ", x,
         ", and be the same along its inner axis");
  }
}

// Float products of runs of the inner axis. The right operand takes two bytes for each element.
Tensor product_in_floats(const Tensor& a, const Tensor& b, const Tensor& a_zero,
                         const Tensor& b_zero) {
  constexpr int64_t kExactTerms = 256;  // In f32, whatever the zero points.
  constexpr int64_t kMostRuns = 256;
  auto centered = [](const Tensor& x, const Tensor& zero, DType dtype) {
    return zero ? cast(x, dtype) - cast(zero, dtype) : cast(x, dtype);
  };
  int64_t inner = a.shape().back();
  bool is_cut = inner > 0 && inner <= kMostRuns * kExactTerms;
  Tensor left = centered(a, a_zero, is_cut ? DType::kF32 : DType::kF64);
  Tensor right = centered(b, b_zero, is_cut ? DType::kF16 : DType::kF64);
  if (!is_cut) return cast(cast(matmul(left, right), DType::kI64), DType::kI32);
  Ints runs(inner / kExactTerms, kExactTerms);
  if (inner % kExactTerms != 0) runs.push_back(inner % kExactTerms);
  Tensors lefts = split(left, runs, -1);
  Tensors rights = split(right, runs, b.rank() == 1 ? 0 : -2);
  Tensor total;
  for (size_t i = 0; i < runs.size(); ++i) {
    Tensor part = cast(matmul(lefts[i], rights[i]), DType::kI32);
    total = total ? total + part : part;
  }
  return total;
}

// Bytes of `dtype` and their zero point, in i32, whose differences are those of the given ones.
std::pair<Tensor, Tensor> with_byte_type(const Tensor& x, const Tensor& zero, DType dtype) {
  Tensor wide = zero ? cast(zero, DType::kI32) : Tensor();
  if (x.dtype() == dtype) return {x, wide};
  int shift = dtype == DType::kU8 ? 128 : -128;
  return {cast(cast(x, DType::kI32) + shift, dtype), wide ? wide + shift : Tensor(shift)};
}

Tensor padded_to(const Tensor& x, const Ints& multiples) {
  Ints high(x.rank(), 0);
  for (size_t i = 0; i < multiples.size(); ++i) {
    size_t axis = x.rank() - multiples.size() + i;
    high[axis] = round_up(x.shape()[axis], multiples[i]) - x.shape()[axis];
  }
  return high == Ints(x.rank(), 0) ? x : pad(x, {}, {}, high);
}

// The last op makes it no view, so a program computes a constant's tiles once.
Tensor byte_tiles_of(const Tensor& matrix) {
  constexpr int64_t kColumns = attr::ByteTiles::kTileColumns;
  Tensor whole = padded_to(matrix, {4, kColumns});
  Tensor tiles = reshape(whole, {whole.shape()[0] / 4, 4, whole.shape()[1] / kColumns, kColumns});
  return bitwise_xor(permute(tiles, {2, 0, 3, 1}), 0);
}

}  // namespace

// The zero points come off afterwards: (a - x)(b - y) is a b - x (b - y) - a y.
Tensor integer_matmul(const Tensor& a, const Tensor& b, const Tensor& a_zero,
                      const Tensor& b_zero) {
  check_bytes(a, a_zero, "a", 1);
  check_bytes(b, b_zero, "b", 2);
  int64_t inner = b.shape()[b.rank() == 1 ? 0 : b.rank() - 2];
  if (differ(a.shape().back(), inner))
    fail(Code::kShapeMismatch, "the inner sizes differ: a is ", a, ", b is ", b);
  Tensor fitted = require_size(a, a.rank() - 1, inner);
  if (b.rank() != 2 || inner <= 0 || b.shape()[1] <= 0)
    return product_in_floats(fitted, b, a_zero, b_zero);

  auto [rows, row_zero] = with_byte_type(fitted, a_zero, DType::kU8);
  auto [matrix, column_zero] = with_byte_type(b, b_zero, DType::kI8);
  Tensor sums = record(Primitive::kByteProduct, {padded_to(rows, {4}), byte_tiles_of(matrix)},
                       pack(attr::ByteTiles{b.shape()[1]}));
  auto total = [](const Tensor& x, int64_t axis, bool keepdims) {
    return reduce(x, Combiner::kSum, {axis}, keepdims);
  };
  Tensor wide = cast(matrix, DType::kI32);
  if (row_zero) sums = sums - row_zero * total(column_zero ? wide - column_zero : wide, 0, false);
  if (!column_zero) return sums;
  if (column_zero.rank() == 2) column_zero = select(column_zero, 0, 0);
  return sums - total(cast(rows, DType::kI32), -1, kKeepDims) * column_zero;
}

Tensor spell_byte_product(const Tensor& x, const Tensor& tiles, attr::ByteTiles matrix) {
  Tensor whole = reshape(permute(tiles, {1, 3, 0, 2}), {x.shape().back(), -1});
  return product_in_floats(x, narrow(whole, 1, 0, matrix.columns), {}, {});
}

}  // namespace tenon::ops
