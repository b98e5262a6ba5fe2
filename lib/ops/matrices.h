// What linear algebra's ops, rules and decompositions are written in. Operands are stacks of
// matrices of one type, and have been checked.
#pragma once

#include "graph/linalg.h"
#include "graph/tensor.h"

namespace tenon::ops {

inline int64_t rows_of(const Tensor& a) { return a.shape()[a.rank() - 2]; }
inline int64_t columns_of(const Tensor& a) { return a.shape().back(); }
inline IntSpan stack_of(const Tensor& a) { return IntSpan(a.shape()).first(a.rank() - 2); }

// The conjugate transpose.
Tensor adjoint(const Tensor& a);
Tensor diagonal_of(const Tensor& a);
Tensor diagonal_matrix(const Tensor& diagonal);
// Square identities with a's stack, type and number of rows.
Tensor identity_like(const Tensor& a);
// A number for each matrix, shaped to broadcast with them.
Tensor for_each_matrix(const Tensor& numbers);
// The gap between 1 and the next number of a float or complex type, and its least normal number.
double epsilon_of(DType dtype);
double least_normal_of(DType dtype);

// Row i of the result is row rows[i] of `a`; or the reverse, for a permutation.
Tensor take_rows(const Tensor& a, const Tensor& rows);
Tensor put_rows(const Tensor& a, const Tensor& rows);

// kLu's outputs, with no gradient.
Tensors packed_lu(const Tensor& a, MatrixCheck check = MatrixCheck::kNone);

// Records a primitive whose inputs are `factors`, the first of which holds matrices, and then the
// right-hand sides `b`. The two stacks broadcast. Leading axes that only `b` has become more
// columns, so a matrix that they share is not repeated.
Tensor record_solve(Primitive primitive, Tensors factors, const Tensor& b,
                    const Attributes& attributes = {});
Tensor triangular_solve(const Tensor& a, const Tensor& b, attr::Triangular triangle);

// The decompositions of the fused primitives.
Tensor spell_lu_solve(TensorSpan inputs, attr::LuSolve solve);
Tensor spell_svd_solve(TensorSpan inputs);
Tensors spell_determinant(TensorSpan inputs, attr::Determinant determinant);
Tensor spell_matrix_exp(const Tensor& a);

}  // namespace tenon::ops
