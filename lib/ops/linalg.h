// Linear algebra on stacks of matrices of f32, f64 or complex numbers, with PyTorch's conventions.
// An op whose name ends in _ex also gives an i32 for each matrix, and never fails when it runs.
#pragma once

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

Tensor cholesky(const Tensor& a, bool upper);
Tensors cholesky_ex(const Tensor& a, bool upper);
Tensors lu(const Tensor& a);
Tensors qr(const Tensor& a, bool complete);

Tensor solve(const Tensor& a, const Tensor& b);
Tensors solve_ex(const Tensor& a, const Tensor& b);
Tensor solve_triangular(const Tensor& a, const Tensor& b, bool upper, bool left,
                        bool unitriangular);
Tensor cholesky_solve(const Tensor& b, const Tensor& factor, bool upper);
Tensor inv(const Tensor& a);
Tensors inv_ex(const Tensor& a);
// A negative `rcond` or `rtol` asks for the default.
Tensors lstsq(const Tensor& a, const Tensor& b, double rcond);
Tensor pinv(const Tensor& a, double atol, double rtol);

Tensor det(const Tensor& a);
Tensors slogdet(const Tensor& a);

Tensors eigh(const Tensor& a, bool upper);
Tensor eigvalsh(const Tensor& a, bool upper);
Tensors eig(const Tensor& a);
Tensor eigvals(const Tensor& a);
Tensors svd(const Tensor& a, bool full_matrices);
Tensor svdvals(const Tensor& a);

Tensor matrix_exp(const Tensor& a);
Tensor matrix_norm(const Tensor& a, NormOrder order, bool keepdims);

}  // namespace tenon::ops
