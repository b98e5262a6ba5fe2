// Generated from bindings/api; do not edit.

//! Products that sum over shared axes. Types promote, and halves accumulate in f32.

use crate::*;

extern "C" {
    /// The matrix product. A vector is a row on the left and a column on the right, and leading
    /// axes broadcast.
    pub fn tn_matmul(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// The matrix product of `a - a_zero` and `b - b_zero`, for operands of i8 or u8, summed
    /// exactly in i32. A zero point has its operand's type, and may differ from row to row of `a`,
    /// or from column to column of `b`. `a_zero` and `b_zero` may be 0, for none.
    pub fn tn_integer_matmul(
        scope: tn_scope,
        a: tn_tensor,
        b: tn_tensor,
        a_zero: tn_tensor,
        b_zero: tn_tensor,
    ) -> tn_tensor;

    /// `x`, of shape `[..., in]`, times the transpose of `weight`, of shape `[out, in]`, plus any
    /// `bias`, of shape `[out]`. `bias` may be 0, for none.
    pub fn tn_linear(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
    ) -> tn_tensor;

    /// StableHLO's general product. The result has the batch axes, then the other axes of `a`, then
    /// those of `b`. Either side can be conjugated, with no copy.
    pub fn tn_dot_general(
        scope: tn_scope,
        a: tn_tensor,
        b: tn_tensor,
        a_contracting: *const i64,
        a_contracting_count: usize,
        b_contracting: *const i64,
        b_contracting_count: usize,
        a_batch: *const i64,
        a_batch_count: usize,
        b_batch: *const i64,
        b_batch_count: usize,
        conjugate_a: i32,
        conjugate_b: i32,
    ) -> tn_tensor;

    /// The sum of products that `equation` describes in NumPy's notation, such as `bij,bjk->bik`.
    /// Operands are contracted in pairs, in an order that keeps what lies between small.
    pub fn tn_einsum(
        scope: tn_scope,
        operands: *const tn_tensor,
        count: usize,
        equation: *const c_char,
    ) -> tn_tensor;
}
