#include "ops/matrices.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "graph/sizes.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// `x`, with all but its last `kept` axes stretched to `stack`.
Tensor in_stack(const Tensor& x, Shape stack, size_t kept) {
  stack.append(IntSpan(x.shape()).last(kept));
  return broadcast_to(conform(x, stack), stack);
}

// How often each matrix must be halved before its powers stop growing. By Al-Mohy and Higham's
// bound, the fourth and fifth decide that for every power from the twelfth on. They ask for far
// fewer halvings than the norm does where units differ, and each squaring doubles the error. Powers
// of magnitudes cannot cancel, and the sums of their columns take only products with a vector.
Tensor halvings_for(const Tensor& a) {
  auto peak = [](const Tensor& sums) { return reduce(sums, Combiner::kMax, {-1}, kKeepDims); };
  Tensor sums = sum(abs(a), {-2}, kKeepDims);
  Tensor unit = maximum(peak(sums), 1);
  Tensor shrunk = abs(a) / unit;
  Tensor fourth = matmul(matmul(matmul(sums / unit, shrunk), shrunk), shrunk);
  auto exponent = [&](const Tensor& x) {
    return log2(maximum(peak(x), least_normal_of(a.dtype())));
  };
  Tensor growth = log2(unit) + maximum(exponent(fourth) / 4, exponent(matmul(fourth, shrunk)) / 5);
  return where(isfinite(unit), ceil(maximum(growth, 0)), 0);
}

// Taylor's series to the last place after those halvings, in Paterson and Stockmeyer's order.
Tensor taylor_exp(const Tensor& x) {
  constexpr int kStep = 4;
  int terms = real_type(x.dtype()) == DType::kF32 ? 12 : 20;
  Tensors powers = {identity_like(x), x};
  while (powers.size() <= kStep) powers.push_back(matmul(powers.back(), x));
  std::vector<double> coefficients = {1};
  for (int i = 1; i < terms; ++i) coefficients.push_back(coefficients.back() / i);
  Tensor total;
  for (int i = terms - 1; i >= 0; --i) {
    if (total && i % kStep == kStep - 1) total = matmul(total, powers[kStep]);
    Tensor term = powers[i % kStep] * coefficients[i];
    total = total ? total + term : term;
  }
  return total;
}

}  // namespace

Tensor adjoint(const Tensor& a) { return transpose(conj(a)); }

Tensor diagonal_of(const Tensor& a) { return extract_diag(a, -2, -1); }

Tensor diagonal_matrix(const Tensor& diagonal) { return embed_diag(diagonal, -2, -1); }

Tensor identity_like(const Tensor& a) {
  return in_stack(eye(rows_of(a), rows_of(a), a.dtype()), stack_of(a), 2);
}

Tensor for_each_matrix(const Tensor& numbers) { return unsqueeze(unsqueeze(numbers, -1), -1); }

double epsilon_of(DType dtype) {
  return real_type(dtype) == DType::kF32 ? std::numeric_limits<float>::epsilon()
                                         : std::numeric_limits<double>::epsilon();
}

double least_normal_of(DType dtype) {
  return real_type(dtype) == DType::kF32 ? std::numeric_limits<float>::min()
                                         : std::numeric_limits<double>::min();
}

Tensor take_rows(const Tensor& a, const Tensor& rows) {
  Axes stack(a.rank() - 2);
  std::iota(stack.begin(), stack.end(), 0);
  int64_t row = std::ssize(stack);
  attr::Gather windows{{row + 1}, {row}, stack, stack, {row}, Shape(a.rank(), 1)};
  windows.slice_sizes.back() = columns_of(a);
  return gather_windows(a, unsqueeze(rows, -1), windows, IndexLabel::kGather);
}

Tensor put_rows(const Tensor& a, const Tensor& rows) { return take_rows(a, argsort(rows)); }

Tensors packed_lu(const Tensor& a, MatrixCheck check) {
  return record_outputs(Primitive::kLu, {a}, pack(attr::Lu{check}));
}

Tensor record_solve(Primitive primitive, Tensors factors, const Tensor& b,
                    const Attributes& attributes) {
  size_t own = factors[0].rank() - 2;
  Shape stack = broadcast_shapes(stack_of(factors[0]), stack_of(b)).value();
  for (Tensor& x : factors) x = in_stack(x, IntSpan(stack).last(own), x.rank() - own);
  auto solved = [&](const Tensor& sides) {
    factors.push_back(sides);
    return record(primitive, std::move(factors), attributes);
  };
  Tensor sides = in_stack(b, stack, 2);
  size_t shared = stack.size() - own;
  if (shared == 0) return solved(sides);

  Axes order = all_axes(sides);
  std::rotate(order.begin(), order.begin() + shared, order.end() - 1);
  sides = permute(sides, order);
  auto first_column = static_cast<int64_t>(own) + 1;
  Tensor x = solved(flatten(sides, first_column));
  return permute(unflatten(x, -1, IntSpan(sides.shape()).subspan(first_column)), inverse(order));
}

Tensor triangular_solve(const Tensor& a, const Tensor& b, attr::Triangular triangle) {
  return record_solve(Primitive::kTriangularSolve, {a}, b, pack(triangle));
}

Tensor spell_lu_solve(TensorSpan inputs, attr::LuSolve solve) {
  const Tensor& factors = inputs[0];
  const Tensor& rows = inputs[1];
  const Tensor& b = inputs.back();
  auto by_lower = [&](const Tensor& x) {
    return triangular_solve(factors, x, {.adjoint = solve.adjoint, .unit = true});
  };
  auto by_upper = [&](const Tensor& x) {
    return triangular_solve(factors, x, {.upper = true, .adjoint = solve.adjoint});
  };
  if (solve.adjoint) return put_rows(by_lower(by_upper(b)), rows);
  return by_upper(by_lower(take_rows(b, rows)));
}

Tensor spell_svd_solve(TensorSpan inputs) {
  Tensor weights = matmul(adjoint(inputs[0]), inputs.back()) * unsqueeze(inputs[1], -1);
  return matmul(adjoint(inputs[2]), weights);
}

Tensors spell_determinant(TensorSpan inputs, attr::Determinant determinant) {
  Tensor pivots = diagonal_of(inputs[0]);
  const Tensor& parity = inputs[2];
  if (!determinant.logarithmic) return {prod(pivots, {-1}) * parity};
  return {prod(sign(pivots), {-1}) * parity, sum(log(abs(pivots)), {-1})};
}

// Scaling and squaring. Each matrix is squared only as often as it was halved.
Tensor spell_matrix_exp(const Tensor& a) {
  Tensor halvings = halvings_for(a);
  // In two steps, since the whole factor could be subnormal.
  Tensor first = floor(halvings / 2);
  return while_loop(
      Tensors{taylor_exp(a * exp2(-first) * exp2(first - halvings)), halvings},
      [](TensorSpan state) { return Tensors{any_all(gt(state[1], 0))}; },
      [](TensorSpan state) {
        return Tensors{where(gt(state[1], 0), matmul(state[0], state[0]), state[0]), state[1] - 1};
      })[0];
}

}  // namespace tenon::ops
