// Generated from bindings/api; do not edit.

//! Reading and writing at positions that tensors give. Indices have any integer type. One that is
//! out of range, as every negative one is, fails the evaluation with `TN_INDEX_OUT_OF_RANGE`.
//! Writes to one element apply in the indices' row-major order, and what is written is cast to the
//! type of `x`.

use crate::*;

/// What a scatter does with an element and its update.
pub type tn_scatter_mode = i32;
/// Replaces the element. Only the last update gets a gradient.
pub const TN_SCATTER_SET: tn_scatter_mode = 0;
pub const TN_SCATTER_ADD: tn_scatter_mode = 1;
/// Keeps the larger, or NaN. Ties share the gradient evenly.
pub const TN_SCATTER_MAX: tn_scatter_mode = 2;
/// Keeps the smaller, or NaN. Ties share the gradient evenly.
pub const TN_SCATTER_MIN: tn_scatter_mode = 3;

extern "C" {
    /// The slices of `x` at `indices` along `axis`, which is replaced by all the axes of `indices`.
    pub fn tn_index_select(
        scope: tn_scope,
        x: tn_tensor,
        indices: tn_tensor,
        axis: i64,
    ) -> tn_tensor;

    /// `x` with `source` added to the slices that `index_select` would choose. `source` broadcasts
    /// to their shape.
    pub fn tn_index_add(
        scope: tn_scope,
        x: tn_tensor,
        indices: tn_tensor,
        source: tn_tensor,
        axis: i64,
    ) -> tn_tensor;

    /// The rows of `weight` at `indices`. The row `padding_index` gets no gradient; -1 means none.
    pub fn tn_embedding(
        scope: tn_scope,
        weight: tn_tensor,
        indices: tn_tensor,
        padding_index: i64,
    ) -> tn_tensor;

    /// One element along `axis` for each index. `indices` has the rank of `x`, and the two
    /// broadcast on the other axes.
    pub fn tn_take_along_axis(
        scope: tn_scope,
        x: tn_tensor,
        indices: tn_tensor,
        axis: i64,
    ) -> tn_tensor;

    /// `x` with `values` written where `take_along_axis` would read. `values` broadcasts to the
    /// indices.
    pub fn tn_put_along_axis(
        scope: tn_scope,
        x: tn_tensor,
        indices: tn_tensor,
        values: tn_tensor,
        axis: i64,
        mode: tn_scatter_mode,
    ) -> tn_tensor;

    /// Adds a last axis of `classes` elements, which are 1 at each index and 0 elsewhere.
    pub fn tn_one_hot(
        scope: tn_scope,
        indices: tn_tensor,
        classes: i64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// The block of the given sizes that begins at `starts`, a vector with an entry for each axis.
    /// Other starts use the same plan.
    pub fn tn_dynamic_slice(
        scope: tn_scope,
        x: tn_tensor,
        starts: tn_tensor,
        sizes: *const i64,
        count: usize,
    ) -> tn_tensor;

    /// `x` with `update` written into the block that begins at `starts`.
    pub fn tn_dynamic_update_slice(
        scope: tn_scope,
        x: tn_tensor,
        update: tn_tensor,
        starts: tn_tensor,
    ) -> tn_tensor;

    /// StableHLO's `gather`: a window of `slice_sizes` at each index vector. The lists are its
    /// `offset_dims`, `collapsed_slice_dims`, `operand_batching_dims`,
    /// `start_indices_batching_dims` and `start_index_map`.
    pub fn tn_gather(
        scope: tn_scope,
        x: tn_tensor,
        indices: tn_tensor,
        offset_axes: *const i64,
        offset_axis_count: usize,
        collapsed_axes: *const i64,
        collapsed_axis_count: usize,
        operand_batch_axes: *const i64,
        operand_batch_axis_count: usize,
        index_batch_axes: *const i64,
        index_batch_axis_count: usize,
        index_map: *const i64,
        index_map_count: usize,
        index_vector_axis: i64,
        slice_sizes: *const i64,
        slice_size_count: usize,
    ) -> tn_tensor;

    /// StableHLO's `scatter`: `x` with a window of `updates` written at each index vector. The
    /// lists are its `update_window_dims`, `inserted_window_dims`, `input_batching_dims`,
    /// `scatter_indices_batching_dims` and `scatter_dims_to_operand_dims`.
    pub fn tn_scatter(
        scope: tn_scope,
        x: tn_tensor,
        indices: tn_tensor,
        updates: tn_tensor,
        window_axes: *const i64,
        window_axis_count: usize,
        inserted_axes: *const i64,
        inserted_axis_count: usize,
        operand_batch_axes: *const i64,
        operand_batch_axis_count: usize,
        index_batch_axes: *const i64,
        index_batch_axis_count: usize,
        index_map: *const i64,
        index_map_count: usize,
        index_vector_axis: i64,
        mode: tn_scatter_mode,
    ) -> tn_tensor;
}
