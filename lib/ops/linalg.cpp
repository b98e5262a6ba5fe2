#include "ops/linalg.h"

#include <cmath>

#include "graph/sizes.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

void require_factorable_type(const Tensor& x, std::string_view name) {
  if (is_differentiable(x.dtype()) && !is_half(x.dtype())) return;
  fail(Code::kTypeMismatch, name, " is ", x, ", but must be f32, f64 or complex");
}

const Tensor& checked_matrices(const Tensor& a, std::string_view name = "a") {
  require_factorable_type(a, name);
  if (a.rank() < 2) fail(Code::kShapeMismatch, name, " is ", a, ", but needs two axes or more");
  return a;
}

Tensor checked_squares(const Tensor& a, std::string_view name = "a") {
  checked_matrices(a, name);
  if (differ(rows_of(a), columns_of(a))) {
    fail(Code::kShapeMismatch, name, " is ", a, ", but its matrices must be square");
  }
  return require_size(a, a.rank() - 1, rows_of(a));
}

// The two sides of a x = b, or of x a = b, in one type.
struct System {
  System(const Tensor& matrices, const Tensor& sides, std::string_view name, bool left = true) {
    checked_matrices(sides, "b");
    size_t axis = sides.rank() - (left ? 2 : 1);
    if (differ(sides.shape()[axis], rows_of(matrices))) {
      fail(Code::kShapeMismatch, name, " is ", matrices, " and b is ", sides,
           ", but they need as many ", left ? "rows" : "columns");
    }
    if (!broadcast_shapes(stack_of(matrices), stack_of(sides))) {
      fail(Code::kShapeMismatch, "leading dimensions differ: ", name, " is ", matrices, ", b is ",
           sides);
    }
    DType dtype = promote(matrices.dtype(), sides.dtype());
    a = cast(matrices, dtype);
    b = cast(require_size(sides, axis, rows_of(matrices)), dtype);
  }

  Tensor a;
  Tensor b;
};

// Calls `solver` on a System, and gives what it gives. As in PyTorch, `b` holds vectors if it has
// one axis, or a's shape without the last, and so then does the first result.
template <class Solver>
Tensors with_vectors_or_matrices(const Tensor& a, const Tensor& b, const Solver& solver) {
  require_factorable_type(b, "b");
  bool is_vector = b.rank() == 1 || b.shape() == Shape(IntSpan(a.shape()).first(a.rank() - 1));
  if (is_vector && differ(b.shape().back(), rows_of(a))) {
    fail(Code::kShapeMismatch, "a is ", a, " and b is ", b, ", but they need as many rows");
  }
  Tensors results = solver(System(a, is_vector ? unsqueeze(b, -1) : b, "a"));
  if (is_vector) results[0] = squeeze(results[0], {-1});
  return results;
}

Tensor adjoint_if(bool condition, const Tensor& a) { return condition ? adjoint(a) : a; }

Tensors cholesky_with(MatrixCheck check, const Tensor& a, bool upper) {
  Tensors results = record_outputs(Primitive::kCholesky, {adjoint_if(upper, checked_squares(a))},
                                   pack(attr::Checked{check}));
  return {adjoint_if(upper, results[0]), results[1]};
}

Tensors solve_with(MatrixCheck check, const Tensor& a, const Tensor& b) {
  Tensors factors = packed_lu(a, check);
  return {
      record_solve(Primitive::kLuSolve, {factors[0], factors[1], a}, b, pack(attr::LuSolve{false})),
      factors[3]};
}

Tensors solve_system(MatrixCheck check, const Tensor& a, const Tensor& b) {
  return with_vectors_or_matrices(checked_squares(a), b, [&](const System& system) {
    return solve_with(check, system.a, system.b);
  });
}

Tensors invert(MatrixCheck check, const Tensor& a) {
  Tensor squares = checked_squares(a);
  return solve_with(check, squares, identity_like(squares));
}

Tensors determinant_of(const Tensor& a, attr::Determinant form) {
  Tensor squares = checked_squares(a);
  Tensors factors = packed_lu(squares);
  return record_outputs(Primitive::kDeterminant, {factors[0], factors[1], factors[2], squares},
                        pack(form));
}

Tensors factorize(Primitive primitive, const Tensor& a, Basis basis) {
  return record_outputs(primitive, {a}, pack(attr::Vectors{basis}));
}

// The kernel has only double precision, since these values can be very sensitive to rounding.
Tensors general_eigen(const Tensor& a, Basis basis) {
  Tensors results =
      factorize(Primitive::kEig, cast(checked_squares(a), promote(a.dtype(), DType::kF64)), basis);
  for (Tensor& result : results) result = cast(result, promote(a.dtype(), DType::kComplex64));
  return results;
}

// The least-squares solution of least norm, and a's rank.
Tensors least_squares(const Tensor& a, const Tensor& b, double absolute, double relative) {
  Tensors factors = factorize(Primitive::kSvd, a, Basis::kReduced);
  for (Tensor& factor : factors) factor = stop_gradient(factor);
  const Tensor& values = factors[0];
  Tensor share = relative >= 0 ? Tensor(relative)
                               : dim_value(dims::max(rows_of(a), columns_of(a))) *
                                     (absolute > 0 ? 0 : epsilon_of(a.dtype()));
  Tensor cutoff = maximum(reduce(values, Combiner::kMax, {-1}, kKeepDims) * share, absolute);
  Tensor inverses = where(le(values, cutoff), 0, 1 / values);
  return {record_solve(Primitive::kSvdSolve, {factors[1], inverses, factors[2], a}, b),
          sum(gt(values, cutoff), {-1})};
}

void require_number(double value, std::string_view name) {
  if (std::isnan(value)) fail(Code::kInvalidArgument, name, " must be a number, but is ", value);
}

// The sizes of which a norm of that order is the largest or the smallest.
Tensor norm_candidates(const Tensor& a, NormOrder order) {
  using enum NormOrder;
  if (order == kTwo || order == kMinusTwo) return svdvals(a);
  return sum(abs(a), {order == kOne || order == kMinusOne ? -2 : -1});
}

Tensor norm_of_each(const Tensor& a, NormOrder order) {
  using enum NormOrder;
  if (order == kFrobenius) return vector_norm(a, {-2, -1}, 2);
  if (order == kNuclear) return sum(svdvals(a), {-1});
  Tensor sizes = norm_candidates(a, order);
  if (order == kOne || order == kTwo || order == kInfinity) {
    Tensor peak = reduce(sizes, Combiner::kMax, {-1});
    return where(lt(peak, 0), 0, peak);  // It is -inf if there are none.
  }
  if (sizes.shape().back() == 0) {
    fail(Code::kShapeMismatch, "a is ", a, ", and has no elements for a negative order");
  }
  return amin(sizes, {-1});
}

}  // namespace

Tensor cholesky(const Tensor& a, bool upper) {
  return cholesky_with(MatrixCheck::kCholesky, a, upper)[0];
}

Tensors cholesky_ex(const Tensor& a, bool upper) {
  return cholesky_with(MatrixCheck::kNone, a, upper);
}

Tensors lu(const Tensor& a) {
  Tensors factors =
      record_outputs(Primitive::kLu, {checked_matrices(a)}, pack(attr::Lu{.separate = true}));
  return {factors[3], factors[0], factors[2]};
}

Tensors qr(const Tensor& a, bool complete) {
  return factorize(Primitive::kQr, checked_matrices(a),
                   complete ? Basis::kComplete : Basis::kReduced);
}

Tensor solve(const Tensor& a, const Tensor& b) {
  return solve_system(MatrixCheck::kSolve, a, b)[0];
}

Tensors solve_ex(const Tensor& a, const Tensor& b) {
  return solve_system(MatrixCheck::kNone, a, b);
}

// x a = b is adjoint(a) adjoint(x) = adjoint(b).
Tensor solve_triangular(const Tensor& a, const Tensor& b, bool upper, bool left,
                        bool unitriangular) {
  System system(checked_squares(a), b, "a", left);
  attr::Triangular triangle{MatrixCheck::kSolveTriangular, upper, !left, unitriangular};
  return adjoint_if(!left, triangular_solve(system.a, adjoint_if(!left, system.b), triangle));
}

Tensor cholesky_solve(const Tensor& b, const Tensor& factor, bool upper) {
  System system(checked_squares(factor, "factor"), b, "factor");
  Tensor half = triangular_solve(system.a, system.b, {MatrixCheck::kCholeskySolve, upper, upper});
  return triangular_solve(system.a, half, {.upper = upper, .adjoint = !upper});
}

Tensor inv(const Tensor& a) { return invert(MatrixCheck::kInv, a)[0]; }

Tensors inv_ex(const Tensor& a) { return invert(MatrixCheck::kNone, a); }

Tensors lstsq(const Tensor& a, const Tensor& b, double rcond) {
  require_number(rcond, "rcond");
  return with_vectors_or_matrices(checked_matrices(a), b, [&](const System& system) {
    return least_squares(system.a, system.b, 0, rcond);
  });
}

// The right-hand side is the smaller of the two identities.
Tensor pinv(const Tensor& a, double atol, double rtol) {
  checked_matrices(a);
  require_number(rtol, "rtol");
  if (!(atol >= 0)) fail(Code::kInvalidArgument, "atol must be at least 0, but is ", atol);
  bool is_tall = dims::is_symbolic(rows_of(a)) ||
                 (!dims::is_symbolic(columns_of(a)) && rows_of(a) > columns_of(a));
  Tensor wide = adjoint_if(is_tall, a);
  return adjoint_if(is_tall, least_squares(wide, identity_like(wide), atol, rtol)[0]);
}

Tensor det(const Tensor& a) { return determinant_of(a, {.logarithmic = false})[0]; }

Tensors slogdet(const Tensor& a) { return determinant_of(a, {.logarithmic = true}); }

Tensors eigh(const Tensor& a, bool upper) {
  return factorize(Primitive::kEigh, adjoint_if(upper, checked_squares(a)), Basis::kReduced);
}

Tensor eigvalsh(const Tensor& a, bool upper) {
  return factorize(Primitive::kEigh, adjoint_if(upper, checked_squares(a)), Basis::kNone)[0];
}

Tensors eig(const Tensor& a) { return general_eigen(a, Basis::kReduced); }

Tensor eigvals(const Tensor& a) { return general_eigen(a, Basis::kNone)[0]; }

Tensors svd(const Tensor& a, bool full_matrices) {
  Tensors factors = factorize(Primitive::kSvd, checked_matrices(a),
                              full_matrices ? Basis::kComplete : Basis::kReduced);
  return {factors[1], factors[0], factors[2]};
}

Tensor svdvals(const Tensor& a) {
  return factorize(Primitive::kSvd, checked_matrices(a), Basis::kNone)[0];
}

Tensor matrix_exp(const Tensor& a) { return record(Primitive::kMatrixExp, {checked_squares(a)}); }

Tensor matrix_norm(const Tensor& a, NormOrder order, bool keepdims) {
  Tensor norms = norm_of_each(checked_matrices(a), order);
  return keepdims ? for_each_matrix(norms) : norms;
}

}  // namespace tenon::ops
