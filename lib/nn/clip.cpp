#include "nn/clip.h"

#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace tenon::nn {

Tensor global_norm(TensorSpan tensors, double order) {
  if (tensors.empty()) fail(Code::kInvalidArgument, "there are no tensors");
  if (!(order > 0)) fail(Code::kInvalidArgument, "order must be above 0, but is ", order);
  Tensors norms;
  for (const Tensor& tensor : tensors) {
    Tensor wide = ops::cast(tensor, compute_type(tensor.dtype()));
    norms.push_back(ops::vector_norm(wide, ops::all_axes(wide), order));
  }
  return ops::vector_norm(ops::stack(norms), {0}, order);
}

Tensors clip_by_global_norm(TensorSpan tensors, double max_norm, double order) {
  if (!(max_norm >= 0)) {
    fail(Code::kInvalidArgument, "max_norm must be at least 0, but is ", max_norm);
  }
  constexpr double kGuard = 1e-6;  // PyTorch's, against a norm of 0.
  Tensor factor = ops::minimum(max_norm / (global_norm(tensors, order) + kGuard), 1);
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
