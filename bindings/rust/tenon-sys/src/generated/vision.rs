// Generated from bindings/api; do not edit.

//! Ops that read images between their elements, and that work on boxes. A box is `(x1, y1, x2,
//! y2)`, where `x` runs along the last axis of an image.

use crate::*;

/// How a value is read between elements.
pub type tn_interpolation = i32;
/// The nearest element. A tie goes to the even index.
pub const TN_INTERPOLATION_NEAREST: tn_interpolation = 0;
/// Linear along each axis: bilinear for images.
pub const TN_INTERPOLATION_LINEAR: tn_interpolation = 1;
/// Cubic convolution along each axis, with coefficient -0.75.
pub const TN_INTERPOLATION_CUBIC: tn_interpolation = 2;

/// What lies outside an image that is sampled.
pub type tn_grid_padding = i32;
pub const TN_GRID_PADDING_ZEROS: tn_grid_padding = 0;
/// The nearest element of the edge.
pub const TN_GRID_PADDING_BORDER: tn_grid_padding = 1;
/// The image, mirrored at -1 and 1.
pub const TN_GRID_PADDING_REFLECTION: tn_grid_padding = 2;

extern "C" {
    /// Reads `x[batch, channels, spatial...]` at the points of `grid[batch, sizes...,
    /// coordinates]`, and gives `[batch, channels, sizes...]` in the type of `x`. A point has a
    /// coordinate for each spatial axis, the last axis first. -1 and 1 are the outer edges of the
    /// end elements, or with `align_corners` their centres. `x` is a float, unless the mode is
    /// `nearest`. A coordinate that is NaN gives NaN, or 0 in a type that has none, and so does an
    /// infinite one under reflection.
    pub fn tn_grid_sample(
        scope: tn_scope,
        x: tn_tensor,
        grid: tn_tensor,
        mode: tn_interpolation,
        padding: tn_grid_padding,
        align_corners: i32,
    ) -> tn_tensor;

    /// Divides each box into `sizes` bins, and gives the means of bilinear samples of `x[batch,
    /// channels, height, width]` in each, as `[boxes, channels, sizes...]`. A row of `boxes` is an
    /// index into the batch and then a box, which is multiplied by `spatial_scale`. With `aligned`
    /// it then moves back half an element; without, it is at least one element wide and high. A bin
    /// has `sampling_ratio` samples along each axis. If that is 0 or -1 it has as many as the
    /// elements that it spans, rounded up, and the amount of work is a size from data, as in
    /// `dynamic_truncate`. A box that is not finite gives NaN. Only `x` has a gradient. Blocking.
    pub fn tn_roi_align(
        scope: tn_scope,
        x: tn_tensor,
        boxes: tn_tensor,
        sizes: *const i64,
        count: usize,
        spatial_scale: f64,
        sampling_ratio: i64,
        aligned: i32,
    ) -> tn_tensor;

    /// Non-maximum suppression. Goes through `boxes[count, 4]` by descending `scores`, and keeps
    /// each whose intersection over union with every box kept so far is at most `iou_threshold`. It
    /// stops at `limit` boxes, unless that is -1. The result has their i64 indices in that order,
    /// and its size comes from data, as in `dynamic_truncate`. Of equal scores the first leads, and
    /// NaN is the highest. Blocking.
    pub fn tn_nms(
        scope: tn_scope,
        boxes: tn_tensor,
        scores: tn_tensor,
        iou_threshold: f64,
        limit: i64,
    ) -> tn_tensor;
}
