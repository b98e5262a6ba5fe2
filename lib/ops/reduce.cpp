#include "ops/reduce.h"

#include <algorithm>
#include <numeric>

#include "graph/sizes.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/operation.h"
#include "ops/shape.h"
#include "ops/statistics.h"

namespace tenon::ops {
namespace {

Axes sorted_axes(const Tensor& x, const Axes& axes) {
  Axes sorted = normalize_axes(axes, x.rank());
  std::ranges::sort(sorted);
  return sorted;
}

// A reshape that only adds or drops axes of size 1, and so needs no check.
Tensor restate(const Tensor& x, const Shape& shape) {
  return x.shape() == shape ? x : record(Primitive::kReshape, {x}, pack(attr::None{}, shape));
}

Shape kept_shape(Shape shape, const Axes& axes) {
  for (int64_t axis : axes) shape[axis] = 1;
  return shape;
}

Tensor count(const Tensor& x, const Axes& axes) {
  Shape sizes;
  for (int64_t axis : normalize_axes(axes, x.rank())) sizes.push_back(x.shape()[axis]);
  return dim_value(element_count(sizes));
}

// Weak scalars have no axes to reduce, and stay weak.
Tensor as(const Tensor& x, DType dtype) {
  return convert(x, dtype, x.is_weak() && (dtype == DType::kF64 || dtype == DType::kI64));
}

Tensor comparable(const Tensor& x) {
  return as(x, x.dtype() == DType::kBool ? DType::kI32 : compute_type(x.dtype()));
}

Tensor reduce_run(const Tensor& x, Combiner combiner, int64_t first, int64_t last) {
  return record(Primitive::kReduce, {x}, pack(attr::Reduce{combiner, first, last}));
}

// The innermost run goes first, where the elements lie closest together.
Tensor reduce_by_runs(Tensor x, Combiner combiner, const Axes& sorted) {
  for (size_t end = sorted.size(); end > 0;) {
    size_t start = end - 1;
    while (start > 0 && sorted[start - 1] + 1 == sorted[start]) --start;
    x = reduce_run(x, combiner, sorted[start], sorted[end - 1] + 1);
    end = start;
  }
  return x;
}

// One node for all the axes, so that tied extremes share their gradient evenly.
Tensor reduce_at_once(const Tensor& x, Combiner combiner, const Axes& sorted) {
  Axes order;
  int64_t last = sorted.back() + 1;
  for (int64_t axis : all_axes(x)) {
    if (axis == sorted.back()) order.append(sorted);
    if (!std::ranges::binary_search(sorted, axis)) order.push_back(axis);
  }
  return reduce_run(permute(x, order), combiner, last - std::ssize(sorted), last);
}

Tensor arg_reduce(const Tensor& x, Combiner combiner, int64_t axis, bool keepdims) {
  axis = normalize_axis(axis, x.rank());
  Tensor indices = record(Primitive::kArgReduce, {comparable(require_elements(x, {axis}))},
                          pack(attr::ArgReduce{combiner, axis}));
  return keepdims ? restate(indices, kept_shape(x.shape(), {axis})) : indices;
}

// Lengths multiply and angles add. A zero has no angle, so a lone one, which has a gradient, is
// multiplied in afterwards.
Tensor complex_prod(const Tensor& x, const Axes& axes, bool keepdims) {
  Tensor zero = eq(x, 0);
  Tensor rest = where(zero, 1, x);
  Tensor length = prod(abs(rest), axes, keepdims);
  Tensor turn = sum(angle(rest), axes, keepdims);
  Tensor zeros = sum(zero, axes, keepdims);
  Tensor lone_zero = where(eq(zeros, 1), sum(where(zero, x, 0), axes, keepdims), 0);
  return complex(length * cos(turn), length * sin(turn)) * where(eq(zeros, 0), 1, lone_zero);
}

// Calls `formula` as `in_full_precision` does, for a result that is real even if `x` is not.
template <class Formula>
Tensor statistic(const Tensor& x, Formula formula) {
  DType dtype = floating(x.dtype(), x.is_weak());
  return as(formula(as(x, compute_type(dtype))), real_type(dtype));
}

// A result that has kept its reduced axes, in the shape that `keepdims` asks for.
Tensor dropped_unless(bool keepdims, const Tensor& result, const Axes& axes) {
  if (keepdims) return result;
  Shape shape = result.shape();
  Axes sorted = sorted_axes(result, axes);
  for (size_t i = sorted.size(); i-- > 0;) shape.erase(sorted[i]);
  return restate(result, shape);
}

// `measure` is the variance or the deviation, and `join` combines those of a complex number's
// parts.
Tensor spread(Tensor (Moments::*measure)(const Tensor&) const,
              Tensor (*join)(const Tensor&, const Tensor&), const Tensor& x, const Axes& axes,
              double correction, bool keepdims) {
  return statistic(with_exact_differences(x, axes), [&](const Tensor& wide) {
    Tensor factor = count(wide, axes) / maximum(count(wide, axes) - correction, 0);
    auto of = [&](const Tensor& part) {
      return (Moments(part, axes, 0, kKeepDims).*measure)(factor);
    };
    Tensor result = is_complex(wide.dtype()) ? join(of(real(wide)), of(imag(wide))) : of(wide);
    return dropped_unless(keepdims, result, axes);
  });
}

}  // namespace

Axes all_axes(const Tensor& x) {
  Axes axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Tensor require_elements(Tensor x, const Axes& axes) {
  require_real(x, "x");
  for (int64_t axis : normalize_axes(axes, x.rank())) {
    if (x.shape()[axis] == 0) {
      fail(Code::kShapeMismatch, "axis ", axis, " of ", x, " has no elements to choose from");
    }
    x = require_at_most(x, 1, x.shape()[axis]);
  }
  return x;
}

Tensor reduce(const Tensor& x, Combiner combiner, const Axes& axes, bool keepdims) {
  Axes sorted = sorted_axes(x, axes);
  if (sorted.empty()) return x;
  Tensor result = combiner == Combiner::kSum ? reduce_by_runs(comparable(x), combiner, sorted)
                                             : reduce_at_once(comparable(x), combiner, sorted);
  result = cast(result, x.dtype());
  return keepdims ? restate(result, kept_shape(x.shape(), sorted)) : result;
}

Tensor sum(const Tensor& x, const Axes& axes, bool keepdims) {
  if (is_complex(x.dtype())) {
    return complex(sum(real(x), axes, keepdims), sum(imag(x), axes, keepdims));
  }
  return reduce(is_float(x.dtype()) ? x : as(x, accumulator_type(x.dtype())), Combiner::kSum, axes,
                keepdims);
}

// Floats are multiplied in f64. Near 1 the roundings of f32 all lean one way, and add up.
Tensor prod(const Tensor& x, const Axes& axes, bool keepdims) {
  if (!is_differentiable(x.dtype())) {
    return reduce(as(x, accumulator_type(x.dtype())), Combiner::kProd, axes, keepdims);
  }
  if (axes.empty()) return x;
  Tensor wide = cast(x, promote(x.dtype(), DType::kF64));
  return cast(is_complex(x.dtype()) ? complex_prod(wide, axes, keepdims)
                                    : reduce(wide, Combiner::kProd, axes, keepdims),
              x.dtype());
}

Tensor amax(const Tensor& x, const Axes& axes, bool keepdims) {
  return reduce(require_elements(x, axes), Combiner::kMax, axes, keepdims);
}

Tensor amin(const Tensor& x, const Axes& axes, bool keepdims) {
  return reduce(require_elements(x, axes), Combiner::kMin, axes, keepdims);
}

// Comparing with 0 also turns the identities, the ends of i32's range, into false and true.
Tensor any(const Tensor& x, const Axes& axes, bool keepdims) {
  return gt(reduce(comparable(cast(x, DType::kBool)), Combiner::kMax, axes, keepdims), 0);
}

Tensor all(const Tensor& x, const Axes& axes, bool keepdims) {
  return gt(reduce(comparable(cast(x, DType::kBool)), Combiner::kMin, axes, keepdims), 0);
}

Tensor mean(const Tensor& x, const Axes& axes, bool keepdims) {
  if (is_wide_integer(x)) return cast(mean(cast(x, DType::kF64), axes, keepdims), DType::kF32);
  return in_full_precision(
      [&](const Tensor& wide) { return sum(wide, axes, keepdims) / count(wide, axes); }, x);
}

// An infinite maximum would give NaN when subtracted from itself, and needs no shift.
Tensor logsumexp(const Tensor& x, const Axes& axes, bool keepdims) {
  return real_function(x, [&](const Tensor& wide) {
    Tensor highest = stop_gradient(reduce(wide, Combiner::kMax, axes, kKeepDims));
    Tensor shift = where(isinf(highest), 0, highest);
    Tensor total = sum(exp(wide - shift), axes, keepdims);
    return log(total) + restate(shift, total.shape());
  });
}

Tensor var(const Tensor& x, const Axes& axes, double correction, bool keepdims) {
  return spread(&Moments::variance, add, x, axes, correction, keepdims);
}

Tensor std_dev(const Tensor& x, const Axes& axes, double correction, bool keepdims) {
  return spread(&Moments::deviation, hypot, x, axes, correction, keepdims);
}

Tensor vector_norm(const Tensor& x, const Axes& axes, double order, bool keepdims) {
  return statistic(x, [&](const Tensor& wide) {
    if (order == 1) return sum(abs(wide), axes, keepdims);
    auto [value, unit] = length_of(wide, axes, order);
    return dropped_unless(keepdims, value * unit, axes);
  });
}

Tensor sum_all(const Tensor& x) { return sum(x, all_axes(x)); }
Tensor prod_all(const Tensor& x) { return prod(x, all_axes(x)); }
Tensor amax_all(const Tensor& x) { return amax(x, all_axes(x)); }
Tensor amin_all(const Tensor& x) { return amin(x, all_axes(x)); }
Tensor any_all(const Tensor& x) { return any(x, all_axes(x)); }
Tensor all_all(const Tensor& x) { return all(x, all_axes(x)); }
Tensor mean_all(const Tensor& x) { return mean(x, all_axes(x)); }

Tensor argmax(const Tensor& x, int64_t axis, bool keepdims) {
  return arg_reduce(x, Combiner::kMax, axis, keepdims);
}

Tensor argmin(const Tensor& x, int64_t axis, bool keepdims) {
  return arg_reduce(x, Combiner::kMin, axis, keepdims);
}

Tensor sum_to_shape(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  if (x.rank() < shape.size()) {
    fail(Code::kInternal, "the shape ", shape, " does not broadcast to that of ", x);
  }
  size_t leading = x.rank() - shape.size();
  Axes stretched;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    bool had_one = axis < leading || shape[axis - leading] == 1;
    if (had_one && x.shape()[axis] != 1) stretched.push_back(static_cast<int64_t>(axis));
  }
  return restate(stretched.empty() ? x : sum(x, stretched), shape);
}

}  // namespace tenon::ops
