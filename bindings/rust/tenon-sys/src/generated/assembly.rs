// Generated from bindings/api; do not edit.

//! Ops that build a tensor out of others and padding. Sizes and widths may be symbolic.

use crate::*;

extern "C" {
    /// Joins `parts` along an axis that they have, promoting them to one type.
    pub fn tn_concatenate(
        scope: tn_scope,
        parts: *const tn_tensor,
        count: usize,
        axis: i64,
    ) -> tn_tensor;

    /// Joins `parts`, which have one shape, along a new axis.
    pub fn tn_stack(scope: tn_scope, parts: *const tn_tensor, count: usize, axis: i64)
        -> tn_tensor;

    /// Repeats the whole of `x` along each axis. The shorter of `repeats` and the shape gains
    /// leading ones.
    pub fn tn_tile(scope: tn_scope, x: tn_tensor, repeats: *const i64, count: usize) -> tn_tensor;

    /// Repeats each element along `axis` where it stands.
    pub fn tn_repeat_interleave(
        scope: tn_scope,
        x: tn_tensor,
        repeats: i64,
        axis: i64,
    ) -> tn_tensor;

    /// Rotates each of `axes` by its shift, towards higher indices.
    pub fn tn_roll(
        scope: tn_scope,
        x: tn_tensor,
        shifts: *const i64,
        shift_count: usize,
        axes: *const i64,
        axis_count: usize,
    ) -> tn_tensor;

    /// Puts `value`, of rank 0, before, after and between the elements along each axis, as
    /// StableHLO's `pad` does. Without a value it puts zeros. Each list has a width for every axis,
    /// or is empty for none, and a negative `low` or `high` crops. `value` may be 0, for none.
    pub fn tn_pad(
        scope: tn_scope,
        x: tn_tensor,
        value: tn_tensor,
        low: *const i64,
        low_count: usize,
        high: *const i64,
        high_count: usize,
        interior: *const i64,
        interior_count: usize,
    ) -> tn_tensor;

    /// Pads each axis with its mirror image about the edge element, which is not repeated. A width
    /// must be less than the axis's size.
    pub fn tn_pad_reflect(
        scope: tn_scope,
        x: tn_tensor,
        low: *const i64,
        low_count: usize,
        high: *const i64,
        high_count: usize,
    ) -> tn_tensor;

    /// Pads each axis with copies of its edge elements.
    pub fn tn_pad_edge(
        scope: tn_scope,
        x: tn_tensor,
        low: *const i64,
        low_count: usize,
        high: *const i64,
        high_count: usize,
    ) -> tn_tensor;

    /// Appends zeros along `axis` until it is as long as that of `reference`. It never shrinks.
    pub fn tn_pad_to_match(
        scope: tn_scope,
        x: tn_tensor,
        reference: tn_tensor,
        axis: i64,
    ) -> tn_tensor;

    /// Zeroes what lies above a diagonal of the last two axes. A positive `offset` is above the
    /// main one.
    pub fn tn_tril(scope: tn_scope, x: tn_tensor, offset: i64) -> tn_tensor;

    /// Zeroes what lies below a diagonal of the last two axes. A positive `offset` is above the
    /// main one.
    pub fn tn_triu(scope: tn_scope, x: tn_tensor, offset: i64) -> tn_tensor;

    /// The adjoint of `extract_diag`: inserts a new axis at `axis_b`, and lays `x` along the
    /// diagonal of `axis_a` and `axis_b`, with zeros elsewhere. Both count the result's axes.
    pub fn tn_embed_diag(scope: tn_scope, x: tn_tensor, axis_a: i64, axis_b: i64) -> tn_tensor;
}
