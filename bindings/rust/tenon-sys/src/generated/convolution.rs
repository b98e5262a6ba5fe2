// Generated from bindings/api; do not edit.

//! Ops on floats `x[batch, channels, spatial...]` with 1 to 3 spatial axes; the batch axis may be
//! left out. A list has one entry, or one for each spatial axis, and `padding` may instead have a
//! (low, high) pair for each.

use crate::*;

extern "C" {
    /// The cross-correlation of `x`, padded with zeros, and `weight[outputs, channels / groups,
    /// taps...]`, plus `bias[outputs]`. With as many `groups` as channels it is depthwise. `bias`
    /// may be 0, for none.
    pub fn tn_conv(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        stride: *const i64,
        stride_count: usize,
        padding: *const i64,
        padding_count: usize,
        dilation: *const i64,
        dilation_count: usize,
        groups: i64,
    ) -> tn_tensor;

    /// The adjoint of `conv` with `weight[channels, outputs / groups, taps...]`, plus
    /// `bias[outputs]`. `padding` crops the result, and `output_padding` lengthens its high ends.
    /// `bias` may be 0, for none.
    pub fn tn_conv_transpose(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        stride: *const i64,
        stride_count: usize,
        padding: *const i64,
        padding_count: usize,
        dilation: *const i64,
        dilation_count: usize,
        groups: i64,
        output_padding: *const i64,
        output_padding_count: usize,
    ) -> tn_tensor;
}
