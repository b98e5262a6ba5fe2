// Generated from bindings/api; do not edit.

//! Discrete Fourier transforms of any length, with NumPy's conventions. A `length` of -1 is the
//! operand's own, and any other crops the operand or pads it with zeros. Complex results are
//! complex128 for f64 and complex128, and otherwise complex64.

use crate::*;

/// Which of a transform and its inverse divides by the length.
pub type tn_fft_norm = i32;
/// The inverse.
pub const TN_FFT_NORM_BACKWARD: tn_fft_norm = 0;
/// Each divides by its square root.
pub const TN_FFT_NORM_ORTHO: tn_fft_norm = 1;
/// The transform.
pub const TN_FFT_NORM_FORWARD: tn_fft_norm = 2;

extern "C" {
    /// The Fourier transform along `axis`.
    pub fn tn_fft(
        scope: tn_scope,
        x: tn_tensor,
        length: i64,
        axis: i64,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The inverse of `fft`.
    pub fn tn_ifft(
        scope: tn_scope,
        x: tn_tensor,
        length: i64,
        axis: i64,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The first `length / 2 + 1` terms of the `fft` of a real `x`. The others mirror those.
    pub fn tn_rfft(
        scope: tn_scope,
        x: tn_tensor,
        length: i64,
        axis: i64,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The inverse of `rfft`: `length` real samples, or for -1 two for each term of `x` after the
    /// first. It ignores the imaginary parts that `rfft` gives as 0.
    pub fn tn_irfft(
        scope: tn_scope,
        x: tn_tensor,
        length: i64,
        axis: i64,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The `fft` along each of `axes`. `lengths` has an entry for each, or is empty.
    pub fn tn_fftn(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        axis_count: usize,
        lengths: *const i64,
        length_count: usize,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The inverse of `fftn`.
    pub fn tn_ifftn(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        axis_count: usize,
        lengths: *const i64,
        length_count: usize,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The `rfft` along the last of `axes`, and then the `fft` along the others.
    pub fn tn_rfftn(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        axis_count: usize,
        lengths: *const i64,
        length_count: usize,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// The inverse of `rfftn`.
    pub fn tn_irfftn(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        axis_count: usize,
        lengths: *const i64,
        length_count: usize,
        norm: tn_fft_norm,
    ) -> tn_tensor;

    /// Rolls each of `axes` so that the term of frequency 0 is in the middle.
    pub fn tn_fftshift(scope: tn_scope, x: tn_tensor, axes: *const i64, count: usize) -> tn_tensor;

    /// The inverse of `fftshift`.
    pub fn tn_ifftshift(scope: tn_scope, x: tn_tensor, axes: *const i64, count: usize)
        -> tn_tensor;

    /// The frequency of each term of an `fft`, for samples that lie `spacing` apart.
    pub fn tn_fftfreq(scope: tn_scope, length: i64, spacing: f64, dtype: tn_dtype) -> tn_tensor;

    /// The same for the terms of an `rfft`.
    pub fn tn_rfftfreq(scope: tn_scope, length: i64, spacing: f64, dtype: tn_dtype) -> tn_tensor;

    /// The short-time Fourier transform of `x[..., samples]`, as `[..., terms, frames]`. A frame
    /// has `length` samples, and one starts every `hop`. Each is multiplied by `window`, which
    /// zeros on both sides bring to that length. With `center`, `x` is first mirrored by half a
    /// frame at each end. `normalized` divides by the square root of `length`. With `onesided`, `x`
    /// is real and the terms are those of `rfft`. `window` may be 0, for none.
    pub fn tn_stft(
        scope: tn_scope,
        x: tn_tensor,
        window: tn_tensor,
        length: i64,
        hop: i64,
        center: i32,
        normalized: i32,
        onesided: i32,
    ) -> tn_tensor;

    /// The inverse of `stft`, by least squares: a real signal if `onesided`, and otherwise a
    /// complex one. It is cropped or padded to `samples`, unless that is -1. A sample that no
    /// window reaches is 0. `window` may be 0, for none.
    pub fn tn_istft(
        scope: tn_scope,
        x: tn_tensor,
        window: tn_tensor,
        length: i64,
        hop: i64,
        center: i32,
        normalized: i32,
        onesided: i32,
        samples: i64,
    ) -> tn_tensor;
}
