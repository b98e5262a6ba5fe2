#include "ops/norm.h"

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/shape.h"
#include "ops/statistics.h"

namespace tenon::ops {
namespace {

// A weight or a bias, as one entry for each element of a row.
Tensor per_column(const Tensor& parameter, std::string_view name, const Tensor& x,
                  int64_t first_axis) {
  require_real(parameter, name);
  Shape normalized(IntSpan(x.shape()).subspan(first_axis));
  Tensor checked = require_shape(parameter, normalized);
  if (!checked) {
    fail(Code::kShapeMismatch, name, " is ", parameter, ", but must have the shape ", normalized,
         " of the axes of x that are normalised: x is ", x, " and first_axis is ", first_axis);
  }
  return flatten(checked);
}

Tensor norm(Primitive primitive, const Tensor& x, const Tensor& weight, const Tensor& bias,
            int64_t first_axis, double epsilon) {
  require_real(x, "x");
  first_axis = normalize_axis(first_axis, x.rank());
  require_epsilon(epsilon);
  DType dtype = floating(x.dtype(), false);
  auto widen = [&](const Tensor& operand) { return convert(operand, compute_type(dtype), false); };
  Tensor rows = flatten(x, first_axis);
  if (primitive == Primitive::kLayerNorm) rows = with_exact_differences(rows, {-1});
  Tensors inputs = {widen(rows), epsilon};
  if (weight) inputs.push_back(widen(per_column(weight, "weight", x, first_axis)));
  if (bias) inputs.push_back(widen(per_column(bias, "bias", x, first_axis)));
  Tensor y = record(primitive, std::move(inputs),
                    pack(attr::Affine{static_cast<bool>(weight), static_cast<bool>(bias)}));
  return reshape(convert(y, dtype, false), x.shape());
}

}  // namespace

Tensor layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, int64_t first_axis,
                  double epsilon) {
  return norm(Primitive::kLayerNorm, x, weight, bias, first_axis, epsilon);
}

Tensor rms_norm(const Tensor& x, const Tensor& weight, int64_t first_axis, double epsilon) {
  return norm(Primitive::kRmsNorm, x, weight, {}, first_axis, epsilon);
}

Tensor normalize(const Tensor& x, const Axes& axes, double order, double epsilon) {
  require_epsilon(epsilon);
  auto formula = [&](const Tensor& wide) {
    auto [length, unit] = length_of(wide, axes, order);
    Tensor is_short = lt(length * unit, epsilon);
    return wide / where(is_short, 1, unit) / where(is_short, epsilon, length);
  };
  return in_full_precision(formula, x);
}

}  // namespace tenon::ops
