#include "ops/activation.h"

#include <numbers>

#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/statistics.h"

namespace tenon::ops {
namespace {

// The branch not taken is fed 0, or its overflow would make the gradient NaN.
Tensor exponential_linear(const Tensor& x, double scale, double alpha, double input_scale) {
  return real_function(x, [&](const Tensor& wide) {
    auto times = [](const Tensor& tensor, double factor) {
      return factor == 1 ? tensor : tensor * factor;
    };
    Tensor positive = gt(wide, 0);
    Tensor curve = expm1(times(where(positive, 0, wide), input_scale));
    return where(positive, times(wide, scale), times(curve, alpha * scale));
  });
}

Tensor normalize_along(Primitive primitive, const Tensor& x, int64_t axis) {
  attr::Along along{normalize_axis(axis, x.rank())};
  return real_function(with_exact_differences(x, {along.axis}),
                       [&](const Tensor& wide) { return record(primitive, {wide}, pack(along)); });
}

}  // namespace

Tensor relu(const Tensor& x) {
  require_real(x, "x");
  return info(x.dtype()).is_signed ? unary(Opcode::kRelu, x, x.dtype()) : x;
}

Tensor relu6(const Tensor& x) { return hardtanh(x, 0, 6); }

Tensor leaky_relu(const Tensor& x, double negative_slope) {
  return real_function(
      x, [&](const Tensor& wide) { return where(gt(wide, 0), wide, wide * negative_slope); });
}

Tensor elu(const Tensor& x, double alpha) { return exponential_linear(x, 1, alpha, 1); }

Tensor selu(const Tensor& x) {
  return exponential_linear(x, 1.0507009873554805, 1.6732632423543772, 1);
}

Tensor celu(const Tensor& x, double alpha) {
  if (alpha == 0) fail(Code::kInvalidArgument, "alpha must not be 0");
  return exponential_linear(x, 1, alpha, 1 / alpha);
}

Tensor gelu(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) {
    return wide * (0.5 + 0.5 * erf(wide * (std::numbers::sqrt2 / 2)));
  });
}

// (1 + tanh u) / 2 is sigmoid 2u, which takes fewer operations and does not cancel.
Tensor gelu_tanh(const Tensor& x) {
  constexpr double kSlope = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return real_function(x, [](const Tensor& wide) {
    return wide * sigmoid(wide * (square(wide) * (kSlope * 0.044715) + kSlope));
  });
}

Tensor sigmoid(const Tensor& x) {
  if (!is_complex(x.dtype())) return unary(Opcode::kSigmoid, x, floating(x.dtype(), x.is_weak()));
  // Of exp(x) and exp(-x), this takes the one that cannot overflow.
  Tensor is_left = lt(real(x), 0);
  Tensor small = exp(where(is_left, x, -x));
  return where(is_left, small, 1) / (1 + small);
}

Tensor log_sigmoid(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) {
    Tensor negative = lt(wide, 0);
    return where(negative, wide, 0) - log1p(exp(where(negative, wide, -wide)));
  });
}

Tensor silu(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) { return wide * sigmoid(wide); });
}

Tensor mish(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) { return wide * tanh(-log_sigmoid(-wide)); });
}

Tensor softplus(const Tensor& x, double beta, double threshold) {
  if (beta == 0) fail(Code::kInvalidArgument, "beta must not be 0");
  return real_function(x, [&](const Tensor& wide) {
    Tensor scaled = wide * beta;
    return where(gt(scaled, threshold), wide, log_sigmoid(-scaled) * (-1 / beta));
  });
}

Tensor softsign(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) { return wide / (1 + abs(wide)); });
}

// Unlike `clamp`, this has no gradient at the bounds.
Tensor hardtanh(const Tensor& x, double min, double max) {
  if (!(min <= max)) fail(Code::kInvalidArgument, "min ", min, " must be at most max ", max);
  return real_function(x, [&](const Tensor& wide) {
    return where(le(wide, min), min, where(ge(wide, max), max, wide));
  });
}

Tensor hardsigmoid(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) { return relu6(wide + 3) / 6; });
}

Tensor hardswish(const Tensor& x) {
  return real_function(x, [](const Tensor& wide) { return wide * hardsigmoid(wide); });
}

Tensor softmax(const Tensor& x, int64_t axis) {
  return normalize_along(Primitive::kSoftmax, x, axis);
}

Tensor log_softmax(const Tensor& x, int64_t axis) {
  return normalize_along(Primitive::kLogSoftmax, x, axis);
}

}  // namespace tenon::ops
