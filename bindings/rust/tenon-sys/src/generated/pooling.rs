// Generated from bindings/api; do not edit.

//! Ops on `x[batch, channels, spatial...]`. A list has one entry, or one for each spatial axis.
//! Pooling takes floats with 1 to 3 spatial axes; its `padding` may instead have a (low, high) pair
//! for each, of at most half a window, and no `stride` means the window's sizes.

use crate::*;

extern "C" {
    /// The largest element of each window, or NaN. The gradient goes to the first of those that
    /// tie. With `ceil_mode`, the last window may hang over the end.
    pub fn tn_max_pool(
        scope: tn_scope,
        x: tn_tensor,
        window: *const i64,
        window_count: usize,
        stride: *const i64,
        stride_count: usize,
        padding: *const i64,
        padding_count: usize,
        dilation: *const i64,
        dilation_count: usize,
        ceil_mode: i32,
    ) -> tn_tensor;

    /// The mean of each window, in which padding counts as zeros if `count_include_pad` is set. A
    /// `divisor` other than 0 replaces the count.
    pub fn tn_avg_pool(
        scope: tn_scope,
        x: tn_tensor,
        window: *const i64,
        window_count: usize,
        stride: *const i64,
        stride_count: usize,
        padding: *const i64,
        padding_count: usize,
        ceil_mode: i32,
        count_include_pad: i32,
        divisor: i64,
    ) -> tn_tensor;

    /// `max_pool`, with windows chosen so that the spatial axes come out with `sizes`.
    pub fn tn_adaptive_max_pool(
        scope: tn_scope,
        x: tn_tensor,
        sizes: *const i64,
        count: usize,
    ) -> tn_tensor;

    /// `avg_pool`, with windows chosen so that the spatial axes come out with `sizes`.
    pub fn tn_adaptive_avg_pool(
        scope: tn_scope,
        x: tn_tensor,
        sizes: *const i64,
        count: usize,
    ) -> tn_tensor;

    /// Resamples the spatial axes to `sizes`. Element `i` comes from `floor(i * scale)`, or with
    /// `centered` from `floor((i + 0.5) * scale)`, which is PyTorch's `nearest-exact`.
    pub fn tn_resize_nearest(
        scope: tn_scope,
        x: tn_tensor,
        sizes: *const i64,
        count: usize,
        centered: i32,
    ) -> tn_tensor;

    /// Resamples the spatial axes to `sizes`, linearly along each: bilinearly for images. With
    /// `align_corners`, the first and last elements keep their places. With `antialias` instead,
    /// shrinking averages over the whole distance between results, so that no element is skipped.
    pub fn tn_resize_linear(
        scope: tn_scope,
        x: tn_tensor,
        sizes: *const i64,
        count: usize,
        align_corners: i32,
        antialias: i32,
    ) -> tn_tensor;

    /// Resamples the spatial axes to `sizes` by cubic convolution along each: bicubically for
    /// images. Results may overshoot the range of `x`. The flags are those of `resize_linear`. As
    /// in PyTorch, the cubic's coefficient is -0.75, or with `antialias` Pillow's -0.5.
    pub fn tn_resize_cubic(
        scope: tn_scope,
        x: tn_tensor,
        sizes: *const i64,
        count: usize,
        align_corners: i32,
        antialias: i32,
    ) -> tn_tensor;
}
