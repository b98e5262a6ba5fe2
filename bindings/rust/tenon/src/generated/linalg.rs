// Generated from bindings/api; do not edit.

//! Factorisations and solvers for f32, f64 and complex matrices, with PyTorch's conventions. The
//! last two axes of an operand are a matrix, and the others are a batch.

use crate::support::*;

/// A norm of matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum NormOrder {
    /// The root of the sum of the squared magnitudes.
    Frobenius = sys::TN_NORM_ORDER_FROBENIUS,
    /// The sum of the singular values.
    Nuclear = sys::TN_NORM_ORDER_NUCLEAR,
    /// The largest sum of a column's magnitudes.
    One = sys::TN_NORM_ORDER_ONE,
    /// The largest singular value.
    Two = sys::TN_NORM_ORDER_TWO,
    /// The largest sum of a row's magnitudes.
    Infinity = sys::TN_NORM_ORDER_INFINITY,
    /// The smallest sum of a column's magnitudes.
    MinusOne = sys::TN_NORM_ORDER_MINUS_ONE,
    /// The smallest singular value.
    MinusTwo = sys::TN_NORM_ORDER_MINUS_TWO,
    /// The smallest sum of a row's magnitudes.
    MinusInfinity = sys::TN_NORM_ORDER_MINUS_INFINITY,
}

impl Constant for NormOrder {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_NORM_ORDER_FROBENIUS => Some(Self::Frobenius),
            sys::TN_NORM_ORDER_NUCLEAR => Some(Self::Nuclear),
            sys::TN_NORM_ORDER_ONE => Some(Self::One),
            sys::TN_NORM_ORDER_TWO => Some(Self::Two),
            sys::TN_NORM_ORDER_INFINITY => Some(Self::Infinity),
            sys::TN_NORM_ORDER_MINUS_ONE => Some(Self::MinusOne),
            sys::TN_NORM_ORDER_MINUS_TWO => Some(Self::MinusTwo),
            sys::TN_NORM_ORDER_MINUS_INFINITY => Some(Self::MinusInfinity),
            _ => None,
        }
    }
}

impl Tensor {
    /// The lower triangle `l` for which `self` is `l` times its adjoint, or with `upper` that
    /// adjoint. Only the same triangle of `self` is read. Computing it fails unless `self` is
    /// positive definite.
    ///
    /// [`Tensor::cholesky_with`] overrides `upper = false`.
    pub fn cholesky(&self) -> Tensor {
        self.cholesky_with(false)
    }

    /// [`Tensor::cholesky`] without its defaults.
    pub fn cholesky_with(&self, upper: bool) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_cholesky(owner.raw(), self.raw(), upper as i32) })
    }

    /// `cholesky` that never fails. The i32 `info` is 0, or else the order of the first leading
    /// minor that is not positive definite, and that matrix's factor is then NaN.
    ///
    /// [`Tensor::cholesky_ex_with`] overrides `upper = false`.
    pub fn cholesky_ex(&self) -> Result<(Tensor, Tensor)> {
        self.cholesky_ex_with(false)
    }

    /// [`Tensor::cholesky_ex`] without its defaults.
    pub fn cholesky_ex_with(&self, upper: bool) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut factor = owner.adopt::<Handle>(0);
        let mut info = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_cholesky_ex(
                owner.raw(),
                self.raw(),
                upper as i32,
                factor.as_mut_ptr(),
                info.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((factor.into_object(), info.into_object()))
    }

    /// The solution of `a x = self` for matrices `self`, given the `factor` that `cholesky` made of
    /// `a`.
    ///
    /// [`Tensor::cholesky_solve_with`] overrides `upper = false`.
    pub fn cholesky_solve(&self, factor: impl Operand) -> Tensor {
        self.cholesky_solve_with(factor, false)
    }

    /// [`Tensor::cholesky_solve`] without its defaults.
    pub fn cholesky_solve_with(&self, factor: impl Operand, upper: bool) -> Tensor {
        let factor = factor.operand();
        let owner = Owner::among([self.owner(), factor.owner()]);
        let raw =
            unsafe { sys::tn_cholesky_solve(owner.raw(), self.raw(), factor.raw(), upper as i32) };
        owner.adopt(raw)
    }

    /// The solution of `self x = b`, or without `left` of `x self = b`, for matrices `b`. Only one
    /// triangle of `self` is read, and with `unitriangular` its diagonal counts as ones. Computing
    /// it fails if that diagonal holds a 0.
    ///
    /// [`Tensor::solve_triangular_with`] overrides `left = true`, `unitriangular = false`.
    pub fn solve_triangular(&self, b: impl Operand, upper: bool) -> Tensor {
        self.solve_triangular_with(b, upper, true, false)
    }

    /// [`Tensor::solve_triangular`] without its defaults.
    pub fn solve_triangular_with(
        &self,
        b: impl Operand,
        upper: bool,
        left: bool,
        unitriangular: bool,
    ) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        let raw = unsafe {
            sys::tn_solve_triangular(
                owner.raw(),
                self.raw(),
                b.raw(),
                upper as i32,
                left as i32,
                unitriangular as i32,
            )
        };
        owner.adopt(raw)
    }

    /// A permutation matrix, a lower triangle with a diagonal of ones, and an upper triangle, whose
    /// product is `self`. That may be rectangular or singular.
    pub fn lu(&self) -> Result<(Tensor, Tensor, Tensor)> {
        let owner = self.owner();
        let mut permutation = owner.adopt::<Handle>(0);
        let mut lower = owner.adopt::<Handle>(0);
        let mut upper = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_lu(
                owner.raw(),
                self.raw(),
                permutation.as_mut_ptr(),
                lower.as_mut_ptr(),
                upper.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((permutation.into_object(), lower.into_object(), upper.into_object()))
    }

    /// The solution of `self x = b`. `b` holds vectors if it has one axis, or the shape of `self`
    /// without its last, and otherwise matrices. Batches broadcast. Computing it fails if `self` is
    /// singular.
    pub fn solve(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_solve(owner.raw(), self.raw(), b.raw()) })
    }

    /// `solve` that never fails. The i32 `info` is 0, or else counts from 1 to the first pivot that
    /// is 0, and that matrix's solution is then not finite.
    pub fn solve_ex(&self, b: impl Operand) -> Result<(Tensor, Tensor)> {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        let mut solution = owner.adopt::<Handle>(0);
        let mut info = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_solve_ex(
                owner.raw(),
                self.raw(),
                b.raw(),
                solution.as_mut_ptr(),
                info.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((solution.into_object(), info.into_object()))
    }

    /// The inverse of `self`. Computing it fails if `self` is singular.
    pub fn inv(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_inv(owner.raw(), self.raw()) })
    }

    /// `inv` that never fails, with the `info` of `solve_ex`.
    pub fn inv_ex(&self) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut inverse = owner.adopt::<Handle>(0);
        let mut info = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_inv_ex(owner.raw(), self.raw(), inverse.as_mut_ptr(), info.as_mut_ptr())
        };
        status(raw)?;
        Ok((inverse.into_object(), info.into_object()))
    }

    /// The determinant of `self`.
    pub fn det(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_det(owner.raw(), self.raw()) })
    }

    /// The sign of the determinant, and the logarithm of its magnitude. They are 0 and `-inf` for a
    /// singular matrix.
    pub fn slogdet(&self) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut sign = owner.adopt::<Handle>(0);
        let mut logabsdet = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_slogdet(owner.raw(), self.raw(), sign.as_mut_ptr(), logabsdet.as_mut_ptr())
        };
        status(raw)?;
        Ok((sign.into_object(), logabsdet.into_object()))
    }

    /// Orthonormal columns `q` and an upper triangle `r`, whose product is `self`. With `complete`,
    /// `q` is square even if `self` is tall.
    ///
    /// [`Tensor::qr_with`] overrides `complete = false`.
    pub fn qr(&self) -> Result<(Tensor, Tensor)> {
        self.qr_with(false)
    }

    /// [`Tensor::qr`] without its defaults.
    pub fn qr_with(&self, complete: bool) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut q = owner.adopt::<Handle>(0);
        let mut r = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_qr(owner.raw(), self.raw(), complete as i32, q.as_mut_ptr(), r.as_mut_ptr())
        };
        status(raw)?;
        Ok((q.into_object(), r.into_object()))
    }

    /// The shortest `x` that minimises the length of `self x - b`, and the i64 rank of `self`. `b`
    /// is as in `solve`. Singular values up to `rcond` times the largest count as 0. A negative
    /// `rcond` means the type's epsilon times the longer side of `self`.
    ///
    /// [`Tensor::lstsq_with`] overrides `rcond = -1.0`.
    pub fn lstsq(&self, b: impl Operand) -> Result<(Tensor, Tensor)> {
        self.lstsq_with(b, -1.0)
    }

    /// [`Tensor::lstsq`] without its defaults.
    pub fn lstsq_with(&self, b: impl Operand, rcond: f64) -> Result<(Tensor, Tensor)> {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        let mut solution = owner.adopt::<Handle>(0);
        let mut rank = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_lstsq(
                owner.raw(),
                self.raw(),
                b.raw(),
                rcond,
                solution.as_mut_ptr(),
                rank.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((solution.into_object(), rank.into_object()))
    }

    /// The pseudoinverse of `self`. Singular values up to `atol`, or up to `rtol` times the
    /// largest, count as 0. A negative `rtol` means the default of `lstsq`, or 0 if `atol` is
    /// positive.
    ///
    /// [`Tensor::pinv_with`] overrides `atol = 0.0`, `rtol = -1.0`.
    pub fn pinv(&self) -> Tensor {
        self.pinv_with(0.0, -1.0)
    }

    /// [`Tensor::pinv`] without its defaults.
    pub fn pinv_with(&self, atol: f64, rtol: f64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_pinv(owner.raw(), self.raw(), atol, rtol) })
    }

    /// The real, ascending eigenvalues of a Hermitian matrix, and orthonormal eigenvectors as
    /// columns. Only the lower triangle is read, or with `upper` the upper.
    ///
    /// [`Tensor::eigh_with`] overrides `upper = false`.
    pub fn eigh(&self) -> Result<(Tensor, Tensor)> {
        self.eigh_with(false)
    }

    /// [`Tensor::eigh`] without its defaults.
    pub fn eigh_with(&self, upper: bool) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut vectors = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_eigh(
                owner.raw(),
                self.raw(),
                upper as i32,
                values.as_mut_ptr(),
                vectors.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((values.into_object(), vectors.into_object()))
    }

    /// The values of `eigh`, for less work.
    ///
    /// [`Tensor::eigvalsh_with`] overrides `upper = false`.
    pub fn eigvalsh(&self) -> Tensor {
        self.eigvalsh_with(false)
    }

    /// [`Tensor::eigvalsh`] without its defaults.
    pub fn eigvalsh_with(&self, upper: bool) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_eigvalsh(owner.raw(), self.raw(), upper as i32) })
    }

    /// The eigenvalues of any square matrix, in no particular order, and eigenvectors of length 1
    /// as columns. Both are complex.
    pub fn eig(&self) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut vectors = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_eig(owner.raw(), self.raw(), values.as_mut_ptr(), vectors.as_mut_ptr())
        };
        status(raw)?;
        Ok((values.into_object(), vectors.into_object()))
    }

    /// The values of `eig`, for less work.
    pub fn eigvals(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_eigvals(owner.raw(), self.raw()) })
    }

    /// Orthonormal columns `u`, real, descending singular values `s` and orthonormal rows `vh`, for
    /// which `self` is `u diag(s) vh`. With `full_matrices`, more vectors make `u` and `vh` square.
    ///
    /// [`Tensor::svd_with`] overrides `full_matrices = true`.
    pub fn svd(&self) -> Result<(Tensor, Tensor, Tensor)> {
        self.svd_with(true)
    }

    /// [`Tensor::svd`] without its defaults.
    pub fn svd_with(&self, full_matrices: bool) -> Result<(Tensor, Tensor, Tensor)> {
        let owner = self.owner();
        let mut u = owner.adopt::<Handle>(0);
        let mut s = owner.adopt::<Handle>(0);
        let mut vh = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_svd(
                owner.raw(),
                self.raw(),
                full_matrices as i32,
                u.as_mut_ptr(),
                s.as_mut_ptr(),
                vh.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((u.into_object(), s.into_object(), vh.into_object()))
    }

    /// The values of `svd`, for less work.
    pub fn svdvals(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_svdvals(owner.raw(), self.raw()) })
    }

    /// The exponential of a square matrix.
    pub fn matrix_exp(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_matrix_exp(owner.raw(), self.raw()) })
    }

    /// A norm of each matrix.
    ///
    /// [`Tensor::matrix_norm_with`] overrides `order = NormOrder::Frobenius`, `keepdims = false`.
    pub fn matrix_norm(&self) -> Tensor {
        self.matrix_norm_with(NormOrder::Frobenius, false)
    }

    /// [`Tensor::matrix_norm`] without its defaults.
    pub fn matrix_norm_with(&self, order: NormOrder, keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw =
            unsafe { sys::tn_matrix_norm(owner.raw(), self.raw(), order as i32, keepdims as i32) };
        owner.adopt(raw)
    }
}
