// Generated from bindings/api; do not edit.

//! Factorisations and solvers for f32, f64 and complex matrices, with PyTorch's conventions. The
//! last two axes of an operand are a matrix, and the others are a batch.

use crate::*;

/// A norm of matrices.
pub type tn_norm_order = i32;
/// The root of the sum of the squared magnitudes.
pub const TN_NORM_ORDER_FROBENIUS: tn_norm_order = 0;
/// The sum of the singular values.
pub const TN_NORM_ORDER_NUCLEAR: tn_norm_order = 1;
/// The largest sum of a column's magnitudes.
pub const TN_NORM_ORDER_ONE: tn_norm_order = 2;
/// The largest singular value.
pub const TN_NORM_ORDER_TWO: tn_norm_order = 3;
/// The largest sum of a row's magnitudes.
pub const TN_NORM_ORDER_INFINITY: tn_norm_order = 4;
/// The smallest sum of a column's magnitudes.
pub const TN_NORM_ORDER_MINUS_ONE: tn_norm_order = 5;
/// The smallest singular value.
pub const TN_NORM_ORDER_MINUS_TWO: tn_norm_order = 6;
/// The smallest sum of a row's magnitudes.
pub const TN_NORM_ORDER_MINUS_INFINITY: tn_norm_order = 7;

extern "C" {
    /// The lower triangle `l` for which `a` is `l` times its adjoint, or with `upper` that adjoint.
    /// Only the same triangle of `a` is read. Computing it fails unless `a` is positive definite.
    pub fn tn_cholesky(scope: tn_scope, a: tn_tensor, upper: i32) -> tn_tensor;

    /// `cholesky` that never fails. The i32 `info` is 0, or else the order of the first leading
    /// minor that is not positive definite, and that matrix's factor is then NaN.
    pub fn tn_cholesky_ex(
        scope: tn_scope,
        a: tn_tensor,
        upper: i32,
        factor: *mut tn_tensor,
        info: *mut tn_tensor,
    ) -> tn_error;

    /// The solution of `a x = b` for matrices `b`, given the `factor` that `cholesky` made of `a`.
    pub fn tn_cholesky_solve(
        scope: tn_scope,
        b: tn_tensor,
        factor: tn_tensor,
        upper: i32,
    ) -> tn_tensor;

    /// The solution of `a x = b`, or without `left` of `x a = b`, for matrices `b`. Only one
    /// triangle of `a` is read, and with `unitriangular` its diagonal counts as ones. Computing it
    /// fails if that diagonal holds a 0.
    pub fn tn_solve_triangular(
        scope: tn_scope,
        a: tn_tensor,
        b: tn_tensor,
        upper: i32,
        left: i32,
        unitriangular: i32,
    ) -> tn_tensor;

    /// A permutation matrix, a lower triangle with a diagonal of ones, and an upper triangle, whose
    /// product is `a`. That may be rectangular or singular.
    pub fn tn_lu(
        scope: tn_scope,
        a: tn_tensor,
        permutation: *mut tn_tensor,
        lower: *mut tn_tensor,
        upper: *mut tn_tensor,
    ) -> tn_error;

    /// The solution of `a x = b`. `b` holds vectors if it has one axis, or the shape of `a` without
    /// its last, and otherwise matrices. Batches broadcast. Computing it fails if `a` is singular.
    pub fn tn_solve(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `solve` that never fails. The i32 `info` is 0, or else counts from 1 to the first pivot that
    /// is 0, and that matrix's solution is then not finite.
    pub fn tn_solve_ex(
        scope: tn_scope,
        a: tn_tensor,
        b: tn_tensor,
        solution: *mut tn_tensor,
        info: *mut tn_tensor,
    ) -> tn_error;

    /// The inverse of `a`. Computing it fails if `a` is singular.
    pub fn tn_inv(scope: tn_scope, a: tn_tensor) -> tn_tensor;

    /// `inv` that never fails, with the `info` of `solve_ex`.
    pub fn tn_inv_ex(
        scope: tn_scope,
        a: tn_tensor,
        inverse: *mut tn_tensor,
        info: *mut tn_tensor,
    ) -> tn_error;

    /// The determinant of `a`.
    pub fn tn_det(scope: tn_scope, a: tn_tensor) -> tn_tensor;

    /// The sign of the determinant, and the logarithm of its magnitude. They are 0 and `-inf` for a
    /// singular matrix.
    pub fn tn_slogdet(
        scope: tn_scope,
        a: tn_tensor,
        sign: *mut tn_tensor,
        logabsdet: *mut tn_tensor,
    ) -> tn_error;

    /// Orthonormal columns `q` and an upper triangle `r`, whose product is `a`. With `complete`,
    /// `q` is square even if `a` is tall.
    pub fn tn_qr(
        scope: tn_scope,
        a: tn_tensor,
        complete: i32,
        q: *mut tn_tensor,
        r: *mut tn_tensor,
    ) -> tn_error;

    /// The shortest `x` that minimises the length of `a x - b`, and the i64 rank of `a`. `b` is as
    /// in `solve`. Singular values up to `rcond` times the largest count as 0. A negative `rcond`
    /// means the type's epsilon times the longer side of `a`.
    pub fn tn_lstsq(
        scope: tn_scope,
        a: tn_tensor,
        b: tn_tensor,
        rcond: f64,
        solution: *mut tn_tensor,
        rank: *mut tn_tensor,
    ) -> tn_error;

    /// The pseudoinverse of `a`. Singular values up to `atol`, or up to `rtol` times the largest,
    /// count as 0. A negative `rtol` means the default of `lstsq`, or 0 if `atol` is positive.
    pub fn tn_pinv(scope: tn_scope, a: tn_tensor, atol: f64, rtol: f64) -> tn_tensor;

    /// The real, ascending eigenvalues of a Hermitian matrix, and orthonormal eigenvectors as
    /// columns. Only the lower triangle is read, or with `upper` the upper.
    pub fn tn_eigh(
        scope: tn_scope,
        a: tn_tensor,
        upper: i32,
        values: *mut tn_tensor,
        vectors: *mut tn_tensor,
    ) -> tn_error;

    /// The values of `eigh`, for less work.
    pub fn tn_eigvalsh(scope: tn_scope, a: tn_tensor, upper: i32) -> tn_tensor;

    /// The eigenvalues of any square matrix, in no particular order, and eigenvectors of length 1
    /// as columns. Both are complex.
    pub fn tn_eig(
        scope: tn_scope,
        a: tn_tensor,
        values: *mut tn_tensor,
        vectors: *mut tn_tensor,
    ) -> tn_error;

    /// The values of `eig`, for less work.
    pub fn tn_eigvals(scope: tn_scope, a: tn_tensor) -> tn_tensor;

    /// Orthonormal columns `u`, real, descending singular values `s` and orthonormal rows `vh`, for
    /// which `a` is `u diag(s) vh`. With `full_matrices`, more vectors make `u` and `vh` square.
    pub fn tn_svd(
        scope: tn_scope,
        a: tn_tensor,
        full_matrices: i32,
        u: *mut tn_tensor,
        s: *mut tn_tensor,
        vh: *mut tn_tensor,
    ) -> tn_error;

    /// The values of `svd`, for less work.
    pub fn tn_svdvals(scope: tn_scope, a: tn_tensor) -> tn_tensor;

    /// The exponential of a square matrix.
    pub fn tn_matrix_exp(scope: tn_scope, a: tn_tensor) -> tn_tensor;

    /// A norm of each matrix.
    pub fn tn_matrix_norm(
        scope: tn_scope,
        a: tn_tensor,
        order: tn_norm_order,
        keepdims: i32,
    ) -> tn_tensor;
}
