#include "nn/rotary.h"

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::nn {

using namespace ops;

Tensor rotary_angles(const Tensor& positions, int64_t size, double base, DType dtype) {
  require_real(positions, "positions");
  require_between(size, 0, kMaxTensorBytes, "size");
  if (size % 2 != 0) fail(Code::kInvalidArgument, "size is ", size, ", but must be even");
  if (!(base > 0)) fail(Code::kInvalidArgument, "base is ", base, ", but must be positive");
  require_float_type(dtype);
  Tensor frequencies = pow(base, arange(0, size, 2, DType::kF64) / -size);
  return cast(unsqueeze(cast(positions, DType::kF64), -1) * frequencies, dtype);
}

// (a, b) becomes (a, b) cos + (b, a) (-sin, sin), which is one loop over views of x.
Tensor rotary_embedding(const Tensor& x, const Tensor& angles, bool interleaved) {
  require_float(x, "x");
  require_float(angles, "angles");
  Shape halved = x.shape();
  if (!halved.empty()) halved.back() = dims::floor_divide(halved.back(), 2);
  if (x.rank() == 0 || angles.rank() == 0 || broadcast_shapes(halved, angles.shape()) != halved ||
      differ(x.shape().back(), dims::mul(angles.shape().back(), 2))) {
    fail(Code::kShapeMismatch, "x is ", x, " and angles is ", angles,
         ", but angles must broadcast to x with its last axis halved");
  }
  int64_t count = angles.shape().back();
  int64_t pair_axis = interleaved ? -1 : -2;
  DType dtype = compute_type(x.dtype());
  Tensor pairs = unflatten(cast(x, dtype), -1, interleaved ? Ints{count, 2} : Ints{2, count});
  Tensor turn = unsqueeze(cast(angles, promote(dtype, angles.dtype())), pair_axis);
  Tensor signs = reshape(arange(-1, 2, 2, dtype), interleaved ? Ints{2} : Ints{2, 1});
  Tensor turned = pairs * cast(cos(turn), dtype) +
                  reverse(pairs, {pair_axis}) * (signs * cast(sin(turn), dtype));
  return cast(reshape(turned, x.shape()), x.dtype());
}

}  // namespace tenon::nn
