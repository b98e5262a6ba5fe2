// The adjoint of a Fourier transform is the transform the other way, with the same divisor.
#include "autodiff/rules.h"
#include "ops/create.h"
#include "ops/elementwise.h"

namespace tenon {
namespace {

// Half a spectrum, with `factor` on each term that also stands for its mirror image.
Tensor weigh_mirrored(const Tensor& half, const attr::Fft& fft, double factor) {
  Shape shape(half.rank() - fft.axis, 1);
  shape[0] = half.shape()[fft.axis];
  Tensor term = ops::iota(shape, 0);
  Tensor is_paired = ops::logical_and(ops::gt(term, 0), ops::lt(2 * term, dim_value(fft.length)));
  return half * ops::where(is_paired, ops::cast(factor, real_type(half.dtype())), 1);
}

}  // namespace

Tensors fft_rule(const Reverse& reverse) {
  auto adjoint = reverse.node.get<attr::Fft>();
  adjoint.is_inverse = !adjoint.is_inverse;
  auto transform = [&](const Tensor& x) { return record(Primitive::kFft, {x}, pack(adjoint)); };
  const Tensor& upstream = reverse.upstream();
  if (!adjoint.is_real) return {transform(upstream)};
  return {adjoint.is_inverse ? transform(weigh_mirrored(upstream, adjoint, 0.5))
                             : weigh_mirrored(transform(upstream), adjoint, 2)};
}

}  // namespace tenon
