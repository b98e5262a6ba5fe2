#include "nn/clip.h"

#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "ops/statistics.h"

namespace tenon::nn {
namespace {

DType computed_as(const Tensor& tensor) {
  return compute_type(ops::floating(tensor.dtype(), /*weak=*/false));
}

// As an f64, since the norm of finite f32 tensors may be past the largest f32.
Tensor wide_global_norm(TensorSpan tensors, double order) {
  if (tensors.empty()) fail(Code::kInvalidArgument, "there are no tensors");
  if (!(order > 0)) fail(Code::kInvalidArgument, "order must be above 0, but is ", order);
  Tensors norms;
  for (const Tensor& tensor : tensors) {
    auto [value, unit] =
        ops::length_of(ops::cast(tensor, computed_as(tensor)), ops::all_axes(tensor), order);
    norms.push_back(ops::reshape(ops::cast(value, DType::kF64) * unit, {}));
  }
  return ops::vector_norm(ops::stack(norms), {0}, order);
}

}  // namespace

Tensor global_norm(TensorSpan tensors, double order) {
  DType dtype = DType::kF32;
  for (const Tensor& tensor : tensors) dtype = ops::promote(dtype, real_type(computed_as(tensor)));
  return ops::cast(wide_global_norm(tensors, order), dtype);
}

Tensors clip_by_global_norm(TensorSpan tensors, double max_norm, double order) {
  if (!(max_norm >= 0)) {
    fail(Code::kInvalidArgument, "max_norm must be at least 0, but is ", max_norm);
  }
  constexpr double kGuard = 1e-6;  // PyTorch's, against a norm of 0.
  Tensor factor = ops::minimum(max_norm / (wide_global_norm(tensors, order) + kGuard), 1);
  Tensors clipped;
  for (const Tensor& tensor : tensors) {
    if (!is_differentiable(tensor.dtype())) {
      fail(Code::kTypeMismatch, "tensor ", clipped.size(), " must be a float or complex, but is ",
           tensor);
    }
    Tensor wide = ops::cast(tensor, compute_type(tensor.dtype()));
    clipped.push_back(ops::cast(wide * factor, tensor.dtype()));
  }
  return clipped;
}

}  // namespace tenon::nn
