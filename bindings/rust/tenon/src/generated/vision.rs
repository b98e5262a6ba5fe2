// Generated from bindings/api; do not edit.

//! Ops that read images between their elements, and that work on boxes. A box is `(x1, y1, x2,
//! y2)`, where `x` runs along the last axis of an image.

use crate::support::*;

/// How a value is read between elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Interpolation {
    /// The nearest element. A tie goes to the even index.
    Nearest = sys::TN_INTERPOLATION_NEAREST,
    /// Linear along each axis: bilinear for images.
    Linear = sys::TN_INTERPOLATION_LINEAR,
    /// Cubic convolution along each axis, with coefficient -0.75.
    Cubic = sys::TN_INTERPOLATION_CUBIC,
}

impl Constant for Interpolation {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_INTERPOLATION_NEAREST => Some(Self::Nearest),
            sys::TN_INTERPOLATION_LINEAR => Some(Self::Linear),
            sys::TN_INTERPOLATION_CUBIC => Some(Self::Cubic),
            _ => None,
        }
    }
}

/// What lies outside an image that is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum GridPadding {
    Zeros = sys::TN_GRID_PADDING_ZEROS,
    /// The nearest element of the edge.
    Border = sys::TN_GRID_PADDING_BORDER,
    /// The image, mirrored at -1 and 1.
    Reflection = sys::TN_GRID_PADDING_REFLECTION,
}

impl Constant for GridPadding {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_GRID_PADDING_ZEROS => Some(Self::Zeros),
            sys::TN_GRID_PADDING_BORDER => Some(Self::Border),
            sys::TN_GRID_PADDING_REFLECTION => Some(Self::Reflection),
            _ => None,
        }
    }
}

/// What [`Tensor::grid_sample_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct GridSampleOptions {
    /// `Interpolation::Linear` by default.
    pub mode: Interpolation,
    /// `GridPadding::Zeros` by default.
    pub padding: GridPadding,
    /// `false` by default.
    pub align_corners: bool,
}

impl GridSampleOptions {
    /// Changes `mode`.
    pub fn mode(self, mode: Interpolation) -> Self {
        Self { mode, ..self }
    }

    /// Changes `padding`.
    pub fn padding(self, padding: GridPadding) -> Self {
        Self { padding, ..self }
    }

    /// Changes `align_corners`.
    pub fn align_corners(self, align_corners: bool) -> Self {
        Self { align_corners, ..self }
    }
}

impl Default for GridSampleOptions {
    fn default() -> Self {
        Self { mode: Interpolation::Linear, padding: GridPadding::Zeros, align_corners: false }
    }
}

/// What [`Tensor::roi_align_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct RoiAlignOptions {
    /// `1.0` by default.
    pub spatial_scale: f64,
    /// `-1` by default.
    pub sampling_ratio: i64,
    /// `false` by default.
    pub aligned: bool,
}

impl RoiAlignOptions {
    /// Changes `spatial_scale`.
    pub fn spatial_scale(self, spatial_scale: f64) -> Self {
        Self { spatial_scale, ..self }
    }

    /// Changes `sampling_ratio`.
    pub fn sampling_ratio(self, sampling_ratio: i64) -> Self {
        Self { sampling_ratio, ..self }
    }

    /// Changes `aligned`.
    pub fn aligned(self, aligned: bool) -> Self {
        Self { aligned, ..self }
    }
}

impl Default for RoiAlignOptions {
    fn default() -> Self {
        Self { spatial_scale: 1.0, sampling_ratio: -1, aligned: false }
    }
}

impl Tensor {
    /// Reads `self[batch, channels, spatial...]` at the points of `grid[batch, sizes...,
    /// coordinates]`, and gives `[batch, channels, sizes...]` in the type of `self`. A point has a
    /// coordinate for each spatial axis, the last axis first. -1 and 1 are the outer edges of the
    /// end elements, or with `align_corners` their centres. `self` is a float, unless the mode is
    /// `nearest`. A coordinate that is NaN gives NaN, or 0 in a type that has none, and so does an
    /// infinite one under reflection.
    ///
    /// [`Tensor::grid_sample_with`] overrides `mode = Interpolation::Linear`, `padding =
    /// GridPadding::Zeros`, `align_corners = false`.
    pub fn grid_sample(&self, grid: impl Operand) -> Tensor {
        self.grid_sample_with(grid, GridSampleOptions::default())
    }

    /// [`Tensor::grid_sample`] without its defaults.
    pub fn grid_sample_with(&self, grid: impl Operand, options: GridSampleOptions) -> Tensor {
        let grid = grid.operand();
        let owner = Owner::among([self.owner(), grid.owner()]);
        let raw = unsafe {
            sys::tn_grid_sample(
                owner.raw(),
                self.raw(),
                grid.raw(),
                options.mode as i32,
                options.padding as i32,
                options.align_corners as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Divides each box into `sizes` bins, and gives the means of bilinear samples of `self[batch,
    /// channels, height, width]` in each, as `[boxes, channels, sizes...]`. A row of `boxes` is an
    /// index into the batch and then a box, which is multiplied by `spatial_scale`. With `aligned`
    /// it then moves back half an element; without, it is at least one element wide and high. A bin
    /// has `sampling_ratio` samples along each axis. If that is 0 or -1 it has as many as the
    /// elements that it spans, rounded up, and the amount of work is a size from data, as in
    /// `dynamic_truncate`. A box that is not finite gives NaN. Only `self` has a gradient.
    ///
    /// [`Tensor::roi_align_with`] overrides `spatial_scale = 1.0`, `sampling_ratio = -1`, `aligned
    /// = false`.
    pub fn roi_align(&self, boxes: impl Operand, sizes: &(impl Dims + ?Sized)) -> Tensor {
        self.roi_align_with(boxes, sizes, RoiAlignOptions::default())
    }

    /// [`Tensor::roi_align`] without its defaults.
    pub fn roi_align_with(
        &self,
        boxes: impl Operand,
        sizes: &(impl Dims + ?Sized),
        options: RoiAlignOptions,
    ) -> Tensor {
        let boxes = boxes.operand();
        let sizes = sizes.raw_dims();
        let owner = Owner::among([self.owner(), boxes.owner()]);
        let raw = unsafe {
            sys::tn_roi_align(
                owner.raw(),
                self.raw(),
                boxes.raw(),
                sizes.as_ptr(),
                sizes.len(),
                options.spatial_scale,
                options.sampling_ratio,
                options.aligned as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Non-maximum suppression. Goes through `self[count, 4]` by descending `scores`, and keeps
    /// each whose intersection over union with every box kept so far is at most `iou_threshold`. It
    /// stops at `limit` boxes, unless that is -1. The result has their i64 indices in that order,
    /// and its size comes from data, as in `dynamic_truncate`. Of equal scores the first leads, and
    /// NaN is the highest.
    ///
    /// [`Tensor::nms_with`] overrides `limit = -1`.
    pub fn nms(&self, scores: impl Operand, iou_threshold: f64) -> Tensor {
        self.nms_with(scores, iou_threshold, -1)
    }

    /// [`Tensor::nms`] without its defaults.
    pub fn nms_with(&self, scores: impl Operand, iou_threshold: f64, limit: i64) -> Tensor {
        let scores = scores.operand();
        let owner = Owner::among([self.owner(), scores.owner()]);
        let raw =
            unsafe { sys::tn_nms(owner.raw(), self.raw(), scores.raw(), iou_threshold, limit) };
        owner.adopt(raw)
    }
}
