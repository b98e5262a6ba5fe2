// Generated from bindings/api; do not edit.

//! A `periodic` window, which suits `stft`, is the symmetric one of `length + 1` without its last
//! element. A window of length 1 is `[1]`. Below, `t` goes from 0 to 1 across the symmetric window.

use crate::*;

/// How frequencies in hertz become mels.
pub type tn_mel_scale = i32;
/// `2595 log10(1 + hertz / 700)`, as in torchaudio and Kaldi.
pub const TN_MEL_SCALE_HTK: tn_mel_scale = 0;
/// Linear up to 1 kHz, and then logarithmic, as in librosa.
pub const TN_MEL_SCALE_SLANEY: tn_mel_scale = 1;

extern "C" {
    /// `0.5 - 0.5 cos(2 pi t)`.
    pub fn tn_hann_window(
        scope: tn_scope,
        length: i64,
        periodic: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// `0.54 - 0.46 cos(2 pi t)`.
    pub fn tn_hamming_window(
        scope: tn_scope,
        length: i64,
        periodic: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// `0.42 - 0.5 cos(2 pi t) + 0.08 cos(4 pi t)`.
    pub fn tn_blackman_window(
        scope: tn_scope,
        length: i64,
        periodic: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// `1 - abs(2 t - 1)`.
    pub fn tn_bartlett_window(
        scope: tn_scope,
        length: i64,
        periodic: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// `i0(beta sqrt(1 - (2 t - 1)^2)) / i0(beta)`.
    pub fn tn_kaiser_window(
        scope: tn_scope,
        length: i64,
        periodic: i32,
        beta: f64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// A matrix of `count` triangular filters over the terms of an `rfft` of `length` samples, with
    /// a filter in each row. Their corners are evenly spaced in mels, from `low` to `high` hertz.
    /// Each has height 1, or if `normalized` area 1.
    pub fn tn_mel_filters(
        scope: tn_scope,
        count: i64,
        length: i64,
        sample_rate: f64,
        low: f64,
        high: f64,
        scale: tn_mel_scale,
        normalized: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;
}
