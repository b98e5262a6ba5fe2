// Generated from bindings/api; do not edit.

//! Ops that rearrange or choose elements, and copy nothing. Sizes and bounds may be symbolic.

use crate::*;

extern "C" {
    /// The elements of `x`, in row-major order, in another shape. One size may be -1, and is then
    /// worked out from the rest.
    pub fn tn_reshape(scope: tn_scope, x: tn_tensor, shape: *const i64, rank: usize) -> tn_tensor;

    /// Merges the axes from `first_axis` to `last_axis`, both included.
    pub fn tn_flatten(scope: tn_scope, x: tn_tensor, first_axis: i64, last_axis: i64) -> tn_tensor;

    /// Splits `axis` into axes of the given sizes, of which one may be -1.
    pub fn tn_unflatten(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        sizes: *const i64,
        count: usize,
    ) -> tn_tensor;

    /// Drops `axes`, each of which must have size 1. No axes drop nothing, whatever the sizes.
    pub fn tn_squeeze(scope: tn_scope, x: tn_tensor, axes: *const i64, count: usize) -> tn_tensor;

    /// Inserts an axis of size 1, which is the result's `axis`.
    pub fn tn_unsqueeze(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// Reorders the axes: the result's axis `i` is axis `axes[i]` of `x`.
    pub fn tn_permute(scope: tn_scope, x: tn_tensor, axes: *const i64, count: usize) -> tn_tensor;

    /// Swaps `axis_a` and `axis_b`.
    pub fn tn_transpose(scope: tn_scope, x: tn_tensor, axis_a: i64, axis_b: i64) -> tn_tensor;

    /// Moves one axis, and keeps the others in their order.
    pub fn tn_move_axis(scope: tn_scope, x: tn_tensor, source: i64, destination: i64) -> tn_tensor;

    /// Stretches `x` to `shape`, by NumPy's rules.
    pub fn tn_broadcast_to(
        scope: tn_scope,
        x: tn_tensor,
        shape: *const i64,
        rank: usize,
    ) -> tn_tensor;

    /// Stretches `x` to `shape`. Its axis `i` becomes the result's axis `axes[i]`, and has that
    /// size or size 1.
    pub fn tn_broadcast_in_dim(
        scope: tn_scope,
        x: tn_tensor,
        shape: *const i64,
        rank: usize,
        axes: *const i64,
        axis_count: usize,
    ) -> tn_tensor;

    /// Python's `start:stop:step` on each leading axis. A negative bound counts from the end,
    /// bounds are clamped, and a step may be negative. No steps means steps of 1. A symbolic bound
    /// must not be negative.
    pub fn tn_slice(
        scope: tn_scope,
        x: tn_tensor,
        starts: *const i64,
        start_count: usize,
        stops: *const i64,
        stop_count: usize,
        steps: *const i64,
        step_count: usize,
    ) -> tn_tensor;

    /// The same as `slice`, along one axis.
    pub fn tn_slice_axis(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        start: i64,
        stop: i64,
        step: i64,
    ) -> tn_tensor;

    /// Exactly `length` elements along `axis`, from `start`, which counts from the end if it is
    /// negative. It is an error if they do not all exist.
    pub fn tn_narrow(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        start: i64,
        length: i64,
    ) -> tn_tensor;

    /// The elements at `index` along `axis`, which the result lacks. A negative index counts from
    /// the end.
    pub fn tn_select(scope: tn_scope, x: tn_tensor, axis: i64, index: i64) -> tn_tensor;

    /// Cuts `x` along `axis` into consecutive parts of the given sizes. One size may be -1, for the
    /// rest. `parts` receives `count` handles.
    pub fn tn_split(
        scope: tn_scope,
        x: tn_tensor,
        sizes: *const i64,
        count: usize,
        axis: i64,
        parts: *mut tn_tensor,
    ) -> tn_error;

    /// Reverses the order of the elements along each of `axes`.
    pub fn tn_reverse(scope: tn_scope, x: tn_tensor, axes: *const i64, count: usize) -> tn_tensor;

    /// The diagonal of `axis_a` and `axis_b`, which have one size. It stays at `axis_a`, and
    /// `axis_b` is dropped.
    pub fn tn_extract_diag(scope: tn_scope, x: tn_tensor, axis_a: i64, axis_b: i64) -> tn_tensor;

    /// The size of `axis`, as a weak integer scalar.
    pub fn tn_shape_of(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;
}
