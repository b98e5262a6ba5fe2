// Generated from bindings/api; do not edit.

//! Products that sum over shared axes. Types promote, and halves accumulate in f32.

use crate::support::*;

/// What [`Tensor::dot_general_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct DotGeneralOptions<'a> {
    /// `&[]` by default.
    pub a_batch: &'a [i64],
    /// `&[]` by default.
    pub b_batch: &'a [i64],
    /// `false` by default.
    pub conjugate_a: bool,
    /// `false` by default.
    pub conjugate_b: bool,
}

impl<'a> DotGeneralOptions<'a> {
    /// Changes `a_batch`.
    pub fn a_batch(self, a_batch: &'a [i64]) -> Self {
        Self { a_batch, ..self }
    }

    /// Changes `b_batch`.
    pub fn b_batch(self, b_batch: &'a [i64]) -> Self {
        Self { b_batch, ..self }
    }

    /// Changes `conjugate_a`.
    pub fn conjugate_a(self, conjugate_a: bool) -> Self {
        Self { conjugate_a, ..self }
    }

    /// Changes `conjugate_b`.
    pub fn conjugate_b(self, conjugate_b: bool) -> Self {
        Self { conjugate_b, ..self }
    }
}

impl Default for DotGeneralOptions<'_> {
    fn default() -> Self {
        Self { a_batch: &[], b_batch: &[], conjugate_a: false, conjugate_b: false }
    }
}

/// The sum of products that `equation` describes in NumPy's notation, such as `bij,bjk->bik`.
/// Operands are contracted in pairs, in an order that keeps what lies between small.
pub fn einsum(operands: &[impl AsRef<Tensor>], equation: &str) -> Tensor {
    let operands = List::tensors(operands);
    let equation = match c_string("equation", equation) {
        Ok(equation) => equation,
        Err(error) => return error.into_tensor(),
    };
    let owner = operands.owner();
    let raw = unsafe {
        sys::tn_einsum(owner.raw(), operands.as_ptr(), operands.len(), equation.as_ptr())
    };
    owner.adopt(raw)
}

impl Tensor {
    /// The matrix product. A vector is a row on the left and a column on the right, and leading
    /// axes broadcast.
    pub fn matmul(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_matmul(owner.raw(), self.raw(), b.raw()) })
    }

    /// The matrix product of `self - a_zero` and `b - b_zero`, for operands of i8 or u8, summed
    /// exactly in i32. A zero point has its operand's type, and may differ from row to row of
    /// `self`, or from column to column of `b`.
    pub fn integer_matmul(
        &self,
        b: impl Operand,
        a_zero: impl OptionalOperand,
        b_zero: impl OptionalOperand,
    ) -> Tensor {
        let b = b.operand();
        let a_zero = a_zero.optional_operand();
        let b_zero = b_zero.optional_operand();
        let owner = Owner::among([self.owner(), b.owner(), a_zero.owner(), b_zero.owner()]);
        let raw = unsafe {
            sys::tn_integer_matmul(owner.raw(), self.raw(), b.raw(), a_zero.raw(), b_zero.raw())
        };
        owner.adopt(raw)
    }

    /// `self`, of shape `[..., in]`, times the transpose of `weight`, of shape `[out, in]`, plus
    /// any `bias`, of shape `[out]`.
    pub fn linear(&self, weight: impl Operand, bias: impl OptionalOperand) -> Tensor {
        let weight = weight.operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([self.owner(), weight.owner(), bias.owner()]);
        owner.adopt(unsafe { sys::tn_linear(owner.raw(), self.raw(), weight.raw(), bias.raw()) })
    }

    /// StableHLO's general product. The result has the batch axes, then the other axes of `self`,
    /// then those of `b`. Either side can be conjugated, with no copy.
    ///
    /// [`Tensor::dot_general_with`] overrides `a_batch = &[]`, `b_batch = &[]`, `conjugate_a =
    /// false`, `conjugate_b = false`.
    pub fn dot_general(
        &self,
        b: impl Operand,
        a_contracting: &[i64],
        b_contracting: &[i64],
    ) -> Tensor {
        self.dot_general_with(b, a_contracting, b_contracting, DotGeneralOptions::default())
    }

    /// [`Tensor::dot_general`] without its defaults.
    pub fn dot_general_with(
        &self,
        b: impl Operand,
        a_contracting: &[i64],
        b_contracting: &[i64],
        options: DotGeneralOptions<'_>,
    ) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        let raw = unsafe {
            sys::tn_dot_general(
                owner.raw(),
                self.raw(),
                b.raw(),
                a_contracting.as_ptr(),
                a_contracting.len(),
                b_contracting.as_ptr(),
                b_contracting.len(),
                options.a_batch.as_ptr(),
                options.a_batch.len(),
                options.b_batch.as_ptr(),
                options.b_batch.len(),
                options.conjugate_a as i32,
                options.conjugate_b as i32,
            )
        };
        owner.adopt(raw)
    }
}
