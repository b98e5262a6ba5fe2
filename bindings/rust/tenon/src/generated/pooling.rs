// Generated from bindings/api; do not edit.

//! Ops on `x[batch, channels, spatial...]`. A list has one entry, or one for each spatial axis.
//! Pooling takes floats with 1 to 3 spatial axes; its `padding` may instead have a (low, high) pair
//! for each, of at most half a window, and no `stride` means the window's sizes.

use crate::support::*;

/// What [`Tensor::max_pool_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct MaxPoolOptions<'a> {
    /// `&[]` by default.
    pub stride: &'a [i64],
    /// `&[0]` by default.
    pub padding: &'a [i64],
    /// `&[1]` by default.
    pub dilation: &'a [i64],
    /// `false` by default.
    pub ceil_mode: bool,
}

impl<'a> MaxPoolOptions<'a> {
    /// Changes `stride`.
    pub fn stride(self, stride: &'a [i64]) -> Self {
        Self { stride, ..self }
    }

    /// Changes `padding`.
    pub fn padding(self, padding: &'a [i64]) -> Self {
        Self { padding, ..self }
    }

    /// Changes `dilation`.
    pub fn dilation(self, dilation: &'a [i64]) -> Self {
        Self { dilation, ..self }
    }

    /// Changes `ceil_mode`.
    pub fn ceil_mode(self, ceil_mode: bool) -> Self {
        Self { ceil_mode, ..self }
    }
}

impl Default for MaxPoolOptions<'_> {
    fn default() -> Self {
        Self { stride: &[], padding: &[0], dilation: &[1], ceil_mode: false }
    }
}

/// What [`Tensor::avg_pool_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct AvgPoolOptions<'a> {
    /// `&[]` by default.
    pub stride: &'a [i64],
    /// `&[0]` by default.
    pub padding: &'a [i64],
    /// `false` by default.
    pub ceil_mode: bool,
    /// `true` by default.
    pub count_include_pad: bool,
    /// `0` by default.
    pub divisor: i64,
}

impl<'a> AvgPoolOptions<'a> {
    /// Changes `stride`.
    pub fn stride(self, stride: &'a [i64]) -> Self {
        Self { stride, ..self }
    }

    /// Changes `padding`.
    pub fn padding(self, padding: &'a [i64]) -> Self {
        Self { padding, ..self }
    }

    /// Changes `ceil_mode`.
    pub fn ceil_mode(self, ceil_mode: bool) -> Self {
        Self { ceil_mode, ..self }
    }

    /// Changes `count_include_pad`.
    pub fn count_include_pad(self, count_include_pad: bool) -> Self {
        Self { count_include_pad, ..self }
    }

    /// Changes `divisor`.
    pub fn divisor(self, divisor: i64) -> Self {
        Self { divisor, ..self }
    }
}

impl Default for AvgPoolOptions<'_> {
    fn default() -> Self {
        Self { stride: &[], padding: &[0], ceil_mode: false, count_include_pad: true, divisor: 0 }
    }
}

impl Tensor {
    /// The largest element of each window, or NaN. The gradient goes to the first of those that
    /// tie. With `ceil_mode`, the last window may hang over the end.
    ///
    /// [`Tensor::max_pool_with`] overrides `stride = &[]`, `padding = &[0]`, `dilation = &[1]`,
    /// `ceil_mode = false`.
    pub fn max_pool(&self, window: &[i64]) -> Tensor {
        self.max_pool_with(window, MaxPoolOptions::default())
    }

    /// [`Tensor::max_pool`] without its defaults.
    pub fn max_pool_with(&self, window: &[i64], options: MaxPoolOptions<'_>) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_max_pool(
                owner.raw(),
                self.raw(),
                window.as_ptr(),
                window.len(),
                options.stride.as_ptr(),
                options.stride.len(),
                options.padding.as_ptr(),
                options.padding.len(),
                options.dilation.as_ptr(),
                options.dilation.len(),
                options.ceil_mode as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The mean of each window, in which padding counts as zeros if `count_include_pad` is set. A
    /// `divisor` other than 0 replaces the count.
    ///
    /// [`Tensor::avg_pool_with`] overrides `stride = &[]`, `padding = &[0]`, `ceil_mode = false`,
    /// `count_include_pad = true`, `divisor = 0`.
    pub fn avg_pool(&self, window: &[i64]) -> Tensor {
        self.avg_pool_with(window, AvgPoolOptions::default())
    }

    /// [`Tensor::avg_pool`] without its defaults.
    pub fn avg_pool_with(&self, window: &[i64], options: AvgPoolOptions<'_>) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_avg_pool(
                owner.raw(),
                self.raw(),
                window.as_ptr(),
                window.len(),
                options.stride.as_ptr(),
                options.stride.len(),
                options.padding.as_ptr(),
                options.padding.len(),
                options.ceil_mode as i32,
                options.count_include_pad as i32,
                options.divisor,
            )
        };
        owner.adopt(raw)
    }

    /// `max_pool`, with windows chosen so that the spatial axes come out with `sizes`.
    pub fn adaptive_max_pool(&self, sizes: &(impl Dims + ?Sized)) -> Tensor {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_adaptive_max_pool(owner.raw(), self.raw(), sizes.as_ptr(), sizes.len())
        };
        owner.adopt(raw)
    }

    /// `avg_pool`, with windows chosen so that the spatial axes come out with `sizes`.
    pub fn adaptive_avg_pool(&self, sizes: &(impl Dims + ?Sized)) -> Tensor {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_adaptive_avg_pool(owner.raw(), self.raw(), sizes.as_ptr(), sizes.len())
        };
        owner.adopt(raw)
    }

    /// Resamples the spatial axes to `sizes`. Element `i` comes from `floor(i * scale)`, or with
    /// `centered` from `floor((i + 0.5) * scale)`, which is PyTorch's `nearest-exact`.
    ///
    /// [`Tensor::resize_nearest_with`] overrides `centered = false`.
    pub fn resize_nearest(&self, sizes: &(impl Dims + ?Sized)) -> Tensor {
        self.resize_nearest_with(sizes, false)
    }

    /// [`Tensor::resize_nearest`] without its defaults.
    pub fn resize_nearest_with(&self, sizes: &(impl Dims + ?Sized), centered: bool) -> Tensor {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_resize_nearest(
                owner.raw(),
                self.raw(),
                sizes.as_ptr(),
                sizes.len(),
                centered as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Resamples the spatial axes to `sizes`, linearly along each: bilinearly for images. With
    /// `align_corners`, the first and last elements keep their places. With `antialias` instead,
    /// shrinking averages over the whole distance between results, so that no element is skipped.
    ///
    /// [`Tensor::resize_linear_with`] overrides `align_corners = false`, `antialias = false`.
    pub fn resize_linear(&self, sizes: &(impl Dims + ?Sized)) -> Tensor {
        self.resize_linear_with(sizes, false, false)
    }

    /// [`Tensor::resize_linear`] without its defaults.
    pub fn resize_linear_with(
        &self,
        sizes: &(impl Dims + ?Sized),
        align_corners: bool,
        antialias: bool,
    ) -> Tensor {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_resize_linear(
                owner.raw(),
                self.raw(),
                sizes.as_ptr(),
                sizes.len(),
                align_corners as i32,
                antialias as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Resamples the spatial axes to `sizes` by cubic convolution along each: bicubically for
    /// images. Results may overshoot the range of `self`. The flags are those of `resize_linear`.
    /// As in PyTorch, the cubic's coefficient is -0.75, or with `antialias` Pillow's -0.5.
    ///
    /// [`Tensor::resize_cubic_with`] overrides `align_corners = false`, `antialias = false`.
    pub fn resize_cubic(&self, sizes: &(impl Dims + ?Sized)) -> Tensor {
        self.resize_cubic_with(sizes, false, false)
    }

    /// [`Tensor::resize_cubic`] without its defaults.
    pub fn resize_cubic_with(
        &self,
        sizes: &(impl Dims + ?Sized),
        align_corners: bool,
        antialias: bool,
    ) -> Tensor {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_resize_cubic(
                owner.raw(),
                self.raw(),
                sizes.as_ptr(),
                sizes.len(),
                align_corners as i32,
                antialias as i32,
            )
        };
        owner.adopt(raw)
    }
}
