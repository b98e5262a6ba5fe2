// Generated from bindings/api; do not edit.

//! Discrete Fourier transforms of any length, with NumPy's conventions. A `length` of -1 is the
//! operand's own, and any other crops the operand or pads it with zeros. Complex results are
//! complex128 for f64 and complex128, and otherwise complex64.

use crate::support::*;

/// Which of a transform and its inverse divides by the length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum FftNorm {
    /// The inverse.
    Backward = sys::TN_FFT_NORM_BACKWARD,
    /// Each divides by its square root.
    Ortho = sys::TN_FFT_NORM_ORTHO,
    /// The transform.
    Forward = sys::TN_FFT_NORM_FORWARD,
}

impl Constant for FftNorm {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_FFT_NORM_BACKWARD => Some(Self::Backward),
            sys::TN_FFT_NORM_ORTHO => Some(Self::Ortho),
            sys::TN_FFT_NORM_FORWARD => Some(Self::Forward),
            _ => None,
        }
    }
}

/// What [`Tensor::fft_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct FftOptions {
    /// `-1` by default.
    pub length: Dim,
    /// `-1` by default.
    pub axis: i64,
    /// `FftNorm::Backward` by default.
    pub norm: FftNorm,
}

impl FftOptions {
    /// Changes `length`.
    pub fn length(self, length: impl Into<Dim>) -> Self {
        let length = length.into();
        Self { length, ..self }
    }

    /// Changes `axis`.
    pub fn axis(self, axis: i64) -> Self {
        Self { axis, ..self }
    }

    /// Changes `norm`.
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }
}

impl Default for FftOptions {
    fn default() -> Self {
        Self { length: Dim::from(-1), axis: -1, norm: FftNorm::Backward }
    }
}

/// What [`Tensor::ifft_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct IfftOptions {
    /// `-1` by default.
    pub length: Dim,
    /// `-1` by default.
    pub axis: i64,
    /// `FftNorm::Backward` by default.
    pub norm: FftNorm,
}

impl IfftOptions {
    /// Changes `length`.
    pub fn length(self, length: impl Into<Dim>) -> Self {
        let length = length.into();
        Self { length, ..self }
    }

    /// Changes `axis`.
    pub fn axis(self, axis: i64) -> Self {
        Self { axis, ..self }
    }

    /// Changes `norm`.
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }
}

impl Default for IfftOptions {
    fn default() -> Self {
        Self { length: Dim::from(-1), axis: -1, norm: FftNorm::Backward }
    }
}

/// What [`Tensor::rfft_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct RfftOptions {
    /// `-1` by default.
    pub length: Dim,
    /// `-1` by default.
    pub axis: i64,
    /// `FftNorm::Backward` by default.
    pub norm: FftNorm,
}

impl RfftOptions {
    /// Changes `length`.
    pub fn length(self, length: impl Into<Dim>) -> Self {
        let length = length.into();
        Self { length, ..self }
    }

    /// Changes `axis`.
    pub fn axis(self, axis: i64) -> Self {
        Self { axis, ..self }
    }

    /// Changes `norm`.
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }
}

impl Default for RfftOptions {
    fn default() -> Self {
        Self { length: Dim::from(-1), axis: -1, norm: FftNorm::Backward }
    }
}

/// What [`Tensor::irfft_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct IrfftOptions {
    /// `-1` by default.
    pub length: Dim,
    /// `-1` by default.
    pub axis: i64,
    /// `FftNorm::Backward` by default.
    pub norm: FftNorm,
}

impl IrfftOptions {
    /// Changes `length`.
    pub fn length(self, length: impl Into<Dim>) -> Self {
        let length = length.into();
        Self { length, ..self }
    }

    /// Changes `axis`.
    pub fn axis(self, axis: i64) -> Self {
        Self { axis, ..self }
    }

    /// Changes `norm`.
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }
}

impl Default for IrfftOptions {
    fn default() -> Self {
        Self { length: Dim::from(-1), axis: -1, norm: FftNorm::Backward }
    }
}

/// What [`Tensor::stft_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct StftOptions {
    /// `true` by default.
    pub center: bool,
    /// `false` by default.
    pub normalized: bool,
    /// `true` by default.
    pub onesided: bool,
}

impl StftOptions {
    /// Changes `center`.
    pub fn center(self, center: bool) -> Self {
        Self { center, ..self }
    }

    /// Changes `normalized`.
    pub fn normalized(self, normalized: bool) -> Self {
        Self { normalized, ..self }
    }

    /// Changes `onesided`.
    pub fn onesided(self, onesided: bool) -> Self {
        Self { onesided, ..self }
    }
}

impl Default for StftOptions {
    fn default() -> Self {
        Self { center: true, normalized: false, onesided: true }
    }
}

/// What [`Tensor::istft_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct IstftOptions {
    /// `true` by default.
    pub center: bool,
    /// `false` by default.
    pub normalized: bool,
    /// `true` by default.
    pub onesided: bool,
    /// `-1` by default.
    pub samples: Dim,
}

impl IstftOptions {
    /// Changes `center`.
    pub fn center(self, center: bool) -> Self {
        Self { center, ..self }
    }

    /// Changes `normalized`.
    pub fn normalized(self, normalized: bool) -> Self {
        Self { normalized, ..self }
    }

    /// Changes `onesided`.
    pub fn onesided(self, onesided: bool) -> Self {
        Self { onesided, ..self }
    }

    /// Changes `samples`.
    pub fn samples(self, samples: impl Into<Dim>) -> Self {
        let samples = samples.into();
        Self { samples, ..self }
    }
}

impl Default for IstftOptions {
    fn default() -> Self {
        Self { center: true, normalized: false, onesided: true, samples: Dim::from(-1) }
    }
}

impl Tensor {
    /// The Fourier transform along `axis`.
    ///
    /// [`Tensor::fft_with`] overrides `length = -1`, `axis = -1`, `norm = FftNorm::Backward`.
    pub fn fft(&self) -> Tensor {
        self.fft_with(FftOptions::default())
    }

    /// [`Tensor::fft`] without its defaults.
    pub fn fft_with(&self, options: FftOptions) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_fft(
                owner.raw(),
                self.raw(),
                options.length.raw(),
                options.axis,
                options.norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The inverse of `fft`.
    ///
    /// [`Tensor::ifft_with`] overrides `length = -1`, `axis = -1`, `norm = FftNorm::Backward`.
    pub fn ifft(&self) -> Tensor {
        self.ifft_with(IfftOptions::default())
    }

    /// [`Tensor::ifft`] without its defaults.
    pub fn ifft_with(&self, options: IfftOptions) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_ifft(
                owner.raw(),
                self.raw(),
                options.length.raw(),
                options.axis,
                options.norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The first `length / 2 + 1` terms of the `fft` of a real `self`. The others mirror those.
    ///
    /// [`Tensor::rfft_with`] overrides `length = -1`, `axis = -1`, `norm = FftNorm::Backward`.
    pub fn rfft(&self) -> Tensor {
        self.rfft_with(RfftOptions::default())
    }

    /// [`Tensor::rfft`] without its defaults.
    pub fn rfft_with(&self, options: RfftOptions) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_rfft(
                owner.raw(),
                self.raw(),
                options.length.raw(),
                options.axis,
                options.norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The inverse of `rfft`: `length` real samples, or for -1 two for each term of `self` after
    /// the first. It ignores the imaginary parts that `rfft` gives as 0.
    ///
    /// [`Tensor::irfft_with`] overrides `length = -1`, `axis = -1`, `norm = FftNorm::Backward`.
    pub fn irfft(&self) -> Tensor {
        self.irfft_with(IrfftOptions::default())
    }

    /// [`Tensor::irfft`] without its defaults.
    pub fn irfft_with(&self, options: IrfftOptions) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_irfft(
                owner.raw(),
                self.raw(),
                options.length.raw(),
                options.axis,
                options.norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The `fft` along each of `axes`. `lengths` has an entry for each, or is empty.
    ///
    /// [`Tensor::fftn_with`] overrides `lengths = &[]`, `norm = FftNorm::Backward`.
    pub fn fftn(&self, axes: &[i64]) -> Tensor {
        self.fftn_with(axes, &[], FftNorm::Backward)
    }

    /// [`Tensor::fftn`] without its defaults.
    pub fn fftn_with(&self, axes: &[i64], lengths: &(impl Dims + ?Sized), norm: FftNorm) -> Tensor {
        let lengths = lengths.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_fftn(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                lengths.as_ptr(),
                lengths.len(),
                norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The inverse of `fftn`.
    ///
    /// [`Tensor::ifftn_with`] overrides `lengths = &[]`, `norm = FftNorm::Backward`.
    pub fn ifftn(&self, axes: &[i64]) -> Tensor {
        self.ifftn_with(axes, &[], FftNorm::Backward)
    }

    /// [`Tensor::ifftn`] without its defaults.
    pub fn ifftn_with(
        &self,
        axes: &[i64],
        lengths: &(impl Dims + ?Sized),
        norm: FftNorm,
    ) -> Tensor {
        let lengths = lengths.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_ifftn(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                lengths.as_ptr(),
                lengths.len(),
                norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The `rfft` along the last of `axes`, and then the `fft` along the others.
    ///
    /// [`Tensor::rfftn_with`] overrides `lengths = &[]`, `norm = FftNorm::Backward`.
    pub fn rfftn(&self, axes: &[i64]) -> Tensor {
        self.rfftn_with(axes, &[], FftNorm::Backward)
    }

    /// [`Tensor::rfftn`] without its defaults.
    pub fn rfftn_with(
        &self,
        axes: &[i64],
        lengths: &(impl Dims + ?Sized),
        norm: FftNorm,
    ) -> Tensor {
        let lengths = lengths.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_rfftn(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                lengths.as_ptr(),
                lengths.len(),
                norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The inverse of `rfftn`.
    ///
    /// [`Tensor::irfftn_with`] overrides `lengths = &[]`, `norm = FftNorm::Backward`.
    pub fn irfftn(&self, axes: &[i64]) -> Tensor {
        self.irfftn_with(axes, &[], FftNorm::Backward)
    }

    /// [`Tensor::irfftn`] without its defaults.
    pub fn irfftn_with(
        &self,
        axes: &[i64],
        lengths: &(impl Dims + ?Sized),
        norm: FftNorm,
    ) -> Tensor {
        let lengths = lengths.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_irfftn(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                lengths.as_ptr(),
                lengths.len(),
                norm as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Rolls each of `axes` so that the term of frequency 0 is in the middle.
    pub fn fftshift(&self, axes: &[i64]) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_fftshift(owner.raw(), self.raw(), axes.as_ptr(), axes.len()) })
    }

    /// The inverse of `fftshift`.
    pub fn ifftshift(&self, axes: &[i64]) -> Tensor {
        let owner = self.owner();
        let raw = unsafe { sys::tn_ifftshift(owner.raw(), self.raw(), axes.as_ptr(), axes.len()) };
        owner.adopt(raw)
    }

    /// The short-time Fourier transform of `self[..., samples]`, as `[..., terms, frames]`. A frame
    /// has `length` samples, and one starts every `hop`. Each is multiplied by `window`, which
    /// zeros on both sides bring to that length. With `center`, `self` is first mirrored by half a
    /// frame at each end. `normalized` divides by the square root of `length`. With `onesided`,
    /// `self` is real and the terms are those of `rfft`.
    ///
    /// [`Tensor::stft_with`] overrides `center = true`, `normalized = false`, `onesided = true`.
    pub fn stft(&self, window: impl OptionalOperand, length: i64, hop: i64) -> Tensor {
        self.stft_with(window, length, hop, StftOptions::default())
    }

    /// [`Tensor::stft`] without its defaults.
    pub fn stft_with(
        &self,
        window: impl OptionalOperand,
        length: i64,
        hop: i64,
        options: StftOptions,
    ) -> Tensor {
        let window = window.optional_operand();
        let owner = Owner::among([self.owner(), window.owner()]);
        let raw = unsafe {
            sys::tn_stft(
                owner.raw(),
                self.raw(),
                window.raw(),
                length,
                hop,
                options.center as i32,
                options.normalized as i32,
                options.onesided as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The inverse of `stft`, by least squares: a real signal if `onesided`, and otherwise a
    /// complex one. It is cropped or padded to `samples`, unless that is -1. A sample that no
    /// window reaches is 0.
    ///
    /// [`Tensor::istft_with`] overrides `center = true`, `normalized = false`, `onesided = true`,
    /// `samples = -1`.
    pub fn istft(&self, window: impl OptionalOperand, length: i64, hop: i64) -> Tensor {
        self.istft_with(window, length, hop, IstftOptions::default())
    }

    /// [`Tensor::istft`] without its defaults.
    pub fn istft_with(
        &self,
        window: impl OptionalOperand,
        length: i64,
        hop: i64,
        options: IstftOptions,
    ) -> Tensor {
        let window = window.optional_operand();
        let owner = Owner::among([self.owner(), window.owner()]);
        let raw = unsafe {
            sys::tn_istft(
                owner.raw(),
                self.raw(),
                window.raw(),
                length,
                hop,
                options.center as i32,
                options.normalized as i32,
                options.onesided as i32,
                options.samples.raw(),
            )
        };
        owner.adopt(raw)
    }
}

impl Scope {
    /// The frequency of each term of an `fft`, for samples that lie `spacing` apart.
    ///
    /// [`Scope::fftfreq_with`] overrides `spacing = 1.0`, `dtype = DType::F32`.
    pub fn fftfreq(&self, length: impl Into<Dim>) -> Tensor {
        self.fftfreq_with(length, 1.0, DType::F32)
    }

    /// [`Scope::fftfreq`] without its defaults.
    pub fn fftfreq_with(&self, length: impl Into<Dim>, spacing: f64, dtype: DType) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_fftfreq(owner.raw(), length, spacing, dtype as i32) })
    }

    /// The same for the terms of an `rfft`.
    ///
    /// [`Scope::rfftfreq_with`] overrides `spacing = 1.0`, `dtype = DType::F32`.
    pub fn rfftfreq(&self, length: impl Into<Dim>) -> Tensor {
        self.rfftfreq_with(length, 1.0, DType::F32)
    }

    /// [`Scope::rfftfreq`] without its defaults.
    pub fn rfftfreq_with(&self, length: impl Into<Dim>, spacing: f64, dtype: DType) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_rfftfreq(owner.raw(), length, spacing, dtype as i32) })
    }
}
