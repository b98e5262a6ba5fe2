// Generated from bindings/api; do not edit.

//! A `periodic` window, which suits `stft`, is the symmetric one of `length + 1` without its last
//! element. A window of length 1 is `[1]`. Below, `t` goes from 0 to 1 across the symmetric window.

use crate::support::*;

/// How frequencies in hertz become mels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum MelScale {
    /// `2595 log10(1 + hertz / 700)`, as in torchaudio and Kaldi.
    Htk = sys::TN_MEL_SCALE_HTK,
    /// Linear up to 1 kHz, and then logarithmic, as in librosa.
    Slaney = sys::TN_MEL_SCALE_SLANEY,
}

impl Constant for MelScale {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_MEL_SCALE_HTK => Some(Self::Htk),
            sys::TN_MEL_SCALE_SLANEY => Some(Self::Slaney),
            _ => None,
        }
    }
}

/// What [`Scope::kaiser_window_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct KaiserWindowOptions {
    /// `true` by default.
    pub periodic: bool,
    /// `12.0` by default.
    pub beta: f64,
    /// `DType::F32` by default.
    pub dtype: DType,
}

impl KaiserWindowOptions {
    /// Changes `periodic`.
    pub fn periodic(self, periodic: bool) -> Self {
        Self { periodic, ..self }
    }

    /// Changes `beta`.
    pub fn beta(self, beta: f64) -> Self {
        Self { beta, ..self }
    }

    /// Changes `dtype`.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype, ..self }
    }
}

impl Default for KaiserWindowOptions {
    fn default() -> Self {
        Self { periodic: true, beta: 12.0, dtype: DType::F32 }
    }
}

/// What [`Scope::mel_filters_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct MelFiltersOptions {
    /// `MelScale::Htk` by default.
    pub scale: MelScale,
    /// `false` by default.
    pub normalized: bool,
    /// `DType::F32` by default.
    pub dtype: DType,
}

impl MelFiltersOptions {
    /// Changes `scale`.
    pub fn scale(self, scale: MelScale) -> Self {
        Self { scale, ..self }
    }

    /// Changes `normalized`.
    pub fn normalized(self, normalized: bool) -> Self {
        Self { normalized, ..self }
    }

    /// Changes `dtype`.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype, ..self }
    }
}

impl Default for MelFiltersOptions {
    fn default() -> Self {
        Self { scale: MelScale::Htk, normalized: false, dtype: DType::F32 }
    }
}

impl Scope {
    /// `0.5 - 0.5 cos(2 pi t)`.
    ///
    /// [`Scope::hann_window_with`] overrides `periodic = true`, `dtype = DType::F32`.
    pub fn hann_window(&self, length: impl Into<Dim>) -> Tensor {
        self.hann_window_with(length, true, DType::F32)
    }

    /// [`Scope::hann_window`] without its defaults.
    pub fn hann_window_with(&self, length: impl Into<Dim>, periodic: bool, dtype: DType) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        let raw =
            unsafe { sys::tn_hann_window(owner.raw(), length, periodic as i32, dtype as i32) };
        owner.adopt(raw)
    }

    /// `0.54 - 0.46 cos(2 pi t)`.
    ///
    /// [`Scope::hamming_window_with`] overrides `periodic = true`, `dtype = DType::F32`.
    pub fn hamming_window(&self, length: impl Into<Dim>) -> Tensor {
        self.hamming_window_with(length, true, DType::F32)
    }

    /// [`Scope::hamming_window`] without its defaults.
    pub fn hamming_window_with(
        &self,
        length: impl Into<Dim>,
        periodic: bool,
        dtype: DType,
    ) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        let raw =
            unsafe { sys::tn_hamming_window(owner.raw(), length, periodic as i32, dtype as i32) };
        owner.adopt(raw)
    }

    /// `0.42 - 0.5 cos(2 pi t) + 0.08 cos(4 pi t)`.
    ///
    /// [`Scope::blackman_window_with`] overrides `periodic = true`, `dtype = DType::F32`.
    pub fn blackman_window(&self, length: impl Into<Dim>) -> Tensor {
        self.blackman_window_with(length, true, DType::F32)
    }

    /// [`Scope::blackman_window`] without its defaults.
    pub fn blackman_window_with(
        &self,
        length: impl Into<Dim>,
        periodic: bool,
        dtype: DType,
    ) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        let raw =
            unsafe { sys::tn_blackman_window(owner.raw(), length, periodic as i32, dtype as i32) };
        owner.adopt(raw)
    }

    /// `1 - abs(2 t - 1)`.
    ///
    /// [`Scope::bartlett_window_with`] overrides `periodic = true`, `dtype = DType::F32`.
    pub fn bartlett_window(&self, length: impl Into<Dim>) -> Tensor {
        self.bartlett_window_with(length, true, DType::F32)
    }

    /// [`Scope::bartlett_window`] without its defaults.
    pub fn bartlett_window_with(
        &self,
        length: impl Into<Dim>,
        periodic: bool,
        dtype: DType,
    ) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        let raw =
            unsafe { sys::tn_bartlett_window(owner.raw(), length, periodic as i32, dtype as i32) };
        owner.adopt(raw)
    }

    /// `i0(beta sqrt(1 - (2 t - 1)^2)) / i0(beta)`.
    ///
    /// [`Scope::kaiser_window_with`] overrides `periodic = true`, `beta = 12.0`, `dtype =
    /// DType::F32`.
    pub fn kaiser_window(&self, length: impl Into<Dim>) -> Tensor {
        self.kaiser_window_with(length, KaiserWindowOptions::default())
    }

    /// [`Scope::kaiser_window`] without its defaults.
    pub fn kaiser_window_with(
        &self,
        length: impl Into<Dim>,
        options: KaiserWindowOptions,
    ) -> Tensor {
        let length = length.into().raw();
        let owner = self.owning();
        let raw = unsafe {
            sys::tn_kaiser_window(
                owner.raw(),
                length,
                options.periodic as i32,
                options.beta,
                options.dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// A matrix of `count` triangular filters over the terms of an `rfft` of `length` samples, with
    /// a filter in each row. Their corners are evenly spaced in mels, from `low` to `high` hertz.
    /// Each has height 1, or if `normalized` area 1.
    ///
    /// [`Scope::mel_filters_with`] overrides `scale = MelScale::Htk`, `normalized = false`, `dtype
    /// = DType::F32`.
    pub fn mel_filters(
        &self,
        count: impl Into<Dim>,
        length: impl Into<Dim>,
        sample_rate: f64,
        low: f64,
        high: f64,
    ) -> Tensor {
        self.mel_filters_with(count, length, sample_rate, low, high, MelFiltersOptions::default())
    }

    /// [`Scope::mel_filters`] without its defaults.
    pub fn mel_filters_with(
        &self,
        count: impl Into<Dim>,
        length: impl Into<Dim>,
        sample_rate: f64,
        low: f64,
        high: f64,
        options: MelFiltersOptions,
    ) -> Tensor {
        let count = count.into().raw();
        let length = length.into().raw();
        let owner = self.owning();
        let raw = unsafe {
            sys::tn_mel_filters(
                owner.raw(),
                count,
                length,
                sample_rate,
                low,
                high,
                options.scale as i32,
                options.normalized as i32,
                options.dtype as i32,
            )
        };
        owner.adopt(raw)
    }
}
