// The rules of linear algebra. A solve, a determinant and an exponential pass their gradients
// straight to the matrix, which is cheaper and better conditioned than going through its factors.
#include <cmath>

#include "autodiff/rules.h"
#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {
namespace {

using namespace ops;

Tensor plus(const Tensor& a, const Tensor& b) { return a && b ? a + b : a ? a : b; }

Tensor upstream_or_zeros(const Reverse& reverse, uint32_t output) {
  return reverse.upstream(output) ? reverse.upstream(output) : zeros_like(reverse.output(output));
}

// The rows or the columns from `first` to before `last`.
Tensor row_range(const Tensor& a, int64_t first, int64_t last) {
  return window(a, static_cast<int64_t>(a.rank()) - 2, first, dims::sub(last, first));
}
Tensor column_range(const Tensor& a, int64_t first, int64_t last) {
  return window(a, static_cast<int64_t>(a.rank()) - 1, first, dims::sub(last, first));
}

// The Hermitian matrix with a's lower triangle.
Tensor mirror_lower(const Tensor& a) {
  Tensor below = tril(a, -1);
  return below + adjoint(below) + diagonal_matrix(real(diagonal_of(a)));
}

// b times the inverse of the adjoint of an upper triangle.
Tensor over_adjoint(const Tensor& b, const Tensor& upper) {
  return adjoint(triangular_solve(upper, adjoint(b), {.upper = true}));
}

// The solution of adjoint(a) x = b, from kLu's first two outputs.
Tensor adjoint_solve(const Tensor& factors, const Tensor& rows, const Tensor& a, const Tensor& b) {
  return record(Primitive::kLuSolve, {factors, rows, a, b}, pack(attr::LuSolve{true}));
}

// All the outputs of a factorisation, which may have been recorded for its values alone.
Tensors with_vectors(const Reverse& reverse) {
  if (reverse.node.output_count() == 1) {
    return record_outputs(reverse.node.primitive, {reverse.input(0)},
                          pack(attr::Vectors{Basis::kReduced}));
  }
  Tensors outputs;
  while (outputs.size() < reverse.node.output_count()) {
    outputs.push_back(reverse.output(outputs.size()));
  }
  return outputs;
}

bool has_upstream(const Reverse& reverse, size_t output) {
  return output < reverse.upstreams.size() && reverse.upstream(output);
}

// A quotient that is 0 where the divisor is, if `matters` is false there.
Tensor quotient(const Tensor& x, const Tensor& divisor, const Tensor& matters) {
  Tensor is_dropped = logical_and(eq(divisor, 0), logical_not(matters));
  return where(is_dropped, 0, x / where(is_dropped, 1, divisor));
}

// x[i, j] / (values[j] - values[i]) off the diagonal. The vectors of equal values are not unique,
// so that is not finite for them, unless `is_used` says that the loss reads neither.
Tensor over_gaps(const Tensor& x, const Tensor& values, const Tensor& is_used) {
  int64_t count = values.shape().back();
  Tensor matters = logical_and(logical_or(is_used, transpose(is_used)),
                               ne(iota({count, 1}, 0), iota({count}, 0)));
  return quotient(x, unsqueeze(values, -2) - unsqueeze(values, -1), matters);
}

// The part of a singular basis's gradient that lies outside its span, over the singular values.
Tensor outside_span(const Tensor& basis, const Tensor& upstream, const Tensor& inside,
                    const Tensor& values) {
  Tensor outside = upstream - matmul(basis, inside);
  return quotient(outside, unsqueeze(values, -2), ne(outside, 0));
}

// Whether a pivot is no more than the rounding errors of the elimination above it.
Tensor has_lost_pivot(const Tensor& factors) {
  Tensor above = sum(abs(triu(factors, 1)), {-2});
  return any(le(abs(diagonal_of(factors)), epsilon_of(factors.dtype()) * above), {-1});
}

// The cofactors of a singular matrix are those of one that is a rounding error away. A lone 0 must
// stay small beside every other pivot. Several could then overflow the inverse, so those move by
// the rounding error of the whole matrix.
Tensor without_zero_pivots(const Tensor& factors, const Tensor& a) {
  Tensor sizes = abs(diagonal_of(factors));
  Tensor is_zero = eq(sizes, 0);
  Tensor peak = reduce(abs(a), Combiner::kMax, {-2, -1});
  Tensor least = reduce(where(is_zero, unsqueeze(peak, -1), sizes), Combiner::kMin, {-1});
  Tensor scale = where(eq(sum(is_zero, {-1}), 1), least, peak);
  Tensor nudge = maximum(epsilon_of(a.dtype()) * scale, least_normal_of(a.dtype()));
  return where(diagonal_matrix(is_zero), for_each_matrix(nudge), factors);
}

}  // namespace

// As in PyTorch, the gradient of a Hermitian input is Hermitian, though one triangle is read.
Tensors cholesky_rule(const Reverse& reverse) {
  Tensor lower = reverse.output();
  auto by_adjoint = [&](const Tensor& b) { return triangular_solve(lower, b, {.adjoint = true}); };
  Tensor middle = 0.5 * mirror_lower(matmul(adjoint(lower), reverse.upstream()));
  return {by_adjoint(adjoint(by_adjoint(middle)))};
}

// What lies right of the leading square, or below it, is a triangular solve with that square.
Tensors lu_rule(const Reverse& reverse) {
  // The packed form gets only zeros, from a loop or a branch that captures it.
  if (!reverse.node.get<attr::Lu>().separate) return {};
  Tensor lower = reverse.output(0);
  Tensor upper = reverse.output(2);
  int64_t rows = rows_of(lower);
  int64_t steps = columns_of(lower);
  int64_t columns = columns_of(upper);
  Tensor top = row_range(lower, 0, steps);
  Tensor left = column_range(upper, 0, steps);
  auto by_lower = [&](const Tensor& b) {
    return triangular_solve(top, b, {.adjoint = true, .unit = true});
  };

  Tensor of_lower = upstream_or_zeros(reverse, 0);
  Tensor of_upper = upstream_or_zeros(reverse, 2);
  Tensor of_top = row_range(of_lower, 0, steps);
  Tensor of_left = column_range(of_upper, 0, steps);
  Tensor of_right = by_lower(column_range(of_upper, steps, columns));
  Tensor of_below = over_adjoint(row_range(of_lower, steps, rows), left);
  if (columns != steps) {
    of_top = of_top - matmul(of_right, adjoint(column_range(upper, steps, columns)));
  }
  if (rows != steps) of_left = of_left - matmul(adjoint(row_range(lower, steps, rows)), of_below);
  Tensor middle = tril(matmul(adjoint(top), of_top), -1) + triu(matmul(of_left, adjoint(left)));
  Tensor gradient = by_lower(over_adjoint(middle, left));
  if (columns != steps) gradient = concatenate(Tensors{gradient, of_right}, -1);
  if (rows != steps) {
    gradient = concatenate(Tensors{gradient, pad_to_match(of_below, gradient, -1)}, -2);
  }
  return {put_rows(require_shape(gradient, reverse.input(0).shape()), reverse.output(1))};
}

// The columns of a wide matrix beyond its leading square are only multiplied by adjoint(q).
Tensors qr_rule(const Reverse& reverse) {
  const Tensor& a = reverse.input(0);
  int64_t columns = columns_of(a);
  Tensor q = reverse.output(0);
  int64_t steps = columns_of(q);
  if (evidently_above(steps, columns)) {
    fail(Code::kUnsupported, "qr of ", a, " has no gradient with complete, since the last columns ",
         "of q are not unique");
  }
  if (reverse.node.get<attr::Vectors>().basis == Basis::kComplete) {
    q = require_at_most(q, steps, columns);
  }
  Tensor of_q = upstream_or_zeros(reverse, 0);
  Tensor of_r = upstream_or_zeros(reverse, 1);
  Tensor of_rest = column_range(of_r, steps, columns);
  if (columns != steps) of_q = of_q + matmul(column_range(a, steps, columns), adjoint(of_rest));
  Tensor r = column_range(reverse.output(1), 0, steps);
  Tensor middle = matmul(r, adjoint(column_range(of_r, 0, steps))) - matmul(adjoint(of_q), q);
  Tensor gradient = over_adjoint(of_q + matmul(q, mirror_lower(middle)), r);
  if (columns != steps) gradient = concatenate(Tensors{gradient, matmul(q, of_rest)}, -1);
  return {require_shape(gradient, a.shape())};
}

Tensors eigh_rule(const Reverse& reverse) {
  Tensors outputs = with_vectors(reverse);
  const Tensor& vectors = outputs[1];
  Tensor left;
  if (has_upstream(reverse, 0)) left = vectors * unsqueeze(reverse.upstream(0), -2);
  if (has_upstream(reverse, 1)) {
    Tensor turn = matmul(adjoint(vectors), reverse.upstream(1));
    Tensor middle = over_gaps(0.5 * (turn - adjoint(turn)), outputs[0], ne(turn, 0));
    left = plus(left, matmul(vectors, middle));
  }
  return {matmul(left, adjoint(vectors))};
}

Tensors eig_rule(const Reverse& reverse) {
  Tensors outputs = with_vectors(reverse);
  const Tensor& vectors = outputs[1];
  Tensor middle;
  if (has_upstream(reverse, 0)) middle = diagonal_matrix(reverse.upstream(0));
  if (has_upstream(reverse, 1)) {
    Tensor turn = matmul(adjoint(vectors), reverse.upstream(1));
    // A vector keeps its length.
    turn = turn - matmul(adjoint(vectors), vectors * unsqueeze(real(diagonal_of(turn)), -2));
    middle = plus(middle, over_gaps(turn, conj(outputs[0]), ne(turn, 0)));
  }
  Tensors factors = packed_lu(vectors);
  return {adjoint_solve(factors[0], factors[1], vectors, matmul(middle, adjoint(vectors)))};
}

// As in PyTorch, the vectors that only complete a basis pass no gradient.
Tensors svd_rule(const Reverse& reverse) {
  Tensors outputs = with_vectors(reverse);
  const Tensor& values = outputs[0];
  int64_t steps = values.shape().back();
  Tensor u = column_range(outputs[1], 0, steps);
  Tensor vh = row_range(outputs[2], 0, steps);
  Tensor left;
  if (has_upstream(reverse, 0)) left = u * unsqueeze(reverse.upstream(0), -2);
  if (!has_upstream(reverse, 1) && !has_upstream(reverse, 2)) return {matmul(left, vh)};

  Tensor of_u = column_range(upstream_or_zeros(reverse, 1), 0, steps);
  Tensor of_v = adjoint(row_range(upstream_or_zeros(reverse, 2), 0, steps));
  Tensor u_turn = matmul(adjoint(u), of_u);
  Tensor v_turn = matmul(vh, of_v);
  auto skew = [](const Tensor& x) { return 0.5 * (x - adjoint(x)); };
  Tensor apart = skew(u_turn - v_turn);
  Tensor middle =
      over_gaps(skew(u_turn + v_turn), values, logical_or(ne(u_turn, 0), ne(v_turn, 0))) +
      quotient(apart, unsqueeze(values, -2) + unsqueeze(values, -1), ne(apart, 0));
  left = plus(left, matmul(u, middle));
  if (rows_of(u) != steps) left = left + outside_span(u, of_u, u_turn, values);
  Tensor gradient = matmul(left, vh);
  if (columns_of(vh) == steps) return {gradient};
  return {gradient + matmul(u, adjoint(outside_span(adjoint(vh), of_v, v_turn, values)))};
}

Tensors triangular_solve_rule(const Reverse& reverse) {
  auto [check, upper, is_adjoint, unit] = reverse.node.get<attr::Triangular>();
  Tensor of_b =
      triangular_solve(reverse.input(0), reverse.upstream(), {check, upper, !is_adjoint, unit});
  if (!reverse.needs(0)) return {Tensor(), of_b};
  Tensor x = reverse.output();
  Tensor whole = is_adjoint ? -matmul(x, adjoint(of_b)) : -matmul(of_b, adjoint(x));
  return {upper ? triu(whole, unit ? 1 : 0) : tril(whole, unit ? -1 : 0), of_b};
}

Tensors lu_solve_rule(const Reverse& reverse) {
  bool is_adjoint = reverse.node.get<attr::LuSolve>().adjoint;
  Tensors inputs = reverse.inputs;
  inputs.back() = reverse.upstream();
  Tensor of_b = record(Primitive::kLuSolve, inputs, pack(attr::LuSolve{!is_adjoint}));
  Tensor x = reverse.output();
  return {Tensor(), Tensor(), is_adjoint ? -matmul(x, adjoint(of_b)) : -matmul(of_b, adjoint(x)),
          of_b};
}

// Golub and Pereyra's derivative, which holds while the rank stays the same.
Tensors svd_solve_rule(const Reverse& reverse) {
  const Tensor& u = reverse.input(0);
  const Tensor& inverses = reverse.input(1);
  const Tensor& vh = reverse.input(2);
  const Tensor& a = reverse.input(3);
  auto by_adjoint = [&](const Tensor& b) {
    return record(Primitive::kSvdSolve, {adjoint(vh), inverses, adjoint(u), adjoint(a), b});
  };
  const Tensor& upstream = reverse.upstream();
  Tensor x = reverse.output();
  Tensor of_b = by_adjoint(upstream);

  // At full rank these are only rounding errors, which would be magnified.
  Tensor rank = for_each_matrix(sum(ne(inverses, 0), {-1}));
  Tensor residual = where(lt(rank, dim_value(rows_of(a))), reverse.input(4) - matmul(a, x), 0);
  Tensor unreached =
      where(lt(rank, dim_value(columns_of(a))), upstream - matmul(adjoint(a), of_b), 0);
  Tensor again = record(Primitive::kSvdSolve, {u, inverses, vh, a, of_b});
  Tensor of_a = matmul(residual, adjoint(again)) + matmul(by_adjoint(x), adjoint(unreached)) -
                matmul(of_b, adjoint(x));
  return {Tensor(), Tensor(), Tensor(), of_a, of_b};
}

Tensors determinant_rule(const Reverse& reverse) {
  Tensors inputs = reverse.inputs;
  Tensor& factors = inputs[0];
  Tensor a = inputs[3];
  Tensor weight;
  if (reverse.node.get<attr::Determinant>().logarithmic) {
    weight = reverse.upstream(1);
    if (reverse.upstream(0) && is_complex(a.dtype())) {
      Tensor turn = imag(conj(reverse.output(0)) * reverse.upstream(0));
      weight = complex(upstream_or_zeros(reverse, 1), turn);
    }
    if (!weight) return {};
  } else {
    Tensor is_singular = has_lost_pivot(factors);
    factors = without_zero_pivots(factors, a);
    weight = reverse.upstream() * conj(record_again(reverse.node, inputs)[0]);
    // The next derivative would cancel to noise there. The solve has `a` only for its gradient.
    a = a * for_each_matrix(where(is_singular, NAN, 1));
  }
  Tensor inverse = adjoint_solve(factors, inputs[1], a, identity_like(a));
  return {Tensor(), Tensor(), Tensor(), for_each_matrix(weight) * inverse};
}

// The derivative in a direction g is the upper right of exp([[a, g], [0, a]]). That is linear in g,
// which is scaled so that it adds no squarings.
Tensors matrix_exp_rule(const Reverse& reverse) {
  Tensor a = adjoint(reverse.input(0));
  int64_t size = rows_of(a);
  Tensor total = sum(abs(stop_gradient(reverse.upstream())), {-2, -1}, kKeepDims);
  Tensor unit = where(gt(total, 0), total, 1);
  Tensor top = concatenate(Tensors{a, reverse.upstream() / unit}, -1);
  Tensor bottom = concatenate(Tensors{zeros_like(a), a}, -1);
  Tensor whole = record(Primitive::kMatrixExp, {concatenate(Tensors{top, bottom}, -2)});
  return {column_range(row_range(whole, 0, size), size, columns_of(whole)) * unit};
}

Tensors batch_matrices(const Batch& batch) { return record_again(batch.node, batch.all_batched()); }

Tensors batch_solve(const Batch& batch) {
  size_t last = batch.inputs.size() - 1;
  for (size_t i = 0; i < last; ++i) {
    if (batch.is_batched(i)) return batch_matrices(batch);
  }
  return {record_solve(batch.node.primitive, batch.inputs.first(last), batch.inputs[last],
                       batch.node.attributes)};
}

}  // namespace tenon
