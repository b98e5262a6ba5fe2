// Generated from bindings/api; do not edit.

//! First values for a `weight[outputs, inputs, window...]`. Its fan-in is the product of all its
//! sizes but the first, and its fan-out that of all but the second.

use crate::support::*;

/// What [`Tensor::kaiming_uniform_with`] takes besides the required arguments. Start from
/// `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct KaimingUniformOptions {
    /// `1.4142135623730951` by default.
    pub gain: f64,
    /// `false` by default.
    pub fan_out: bool,
    /// `DType::F32` by default.
    pub dtype: DType,
}

impl KaimingUniformOptions {
    /// Changes `gain`.
    pub fn gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    /// Changes `fan_out`.
    pub fn fan_out(self, fan_out: bool) -> Self {
        Self { fan_out, ..self }
    }

    /// Changes `dtype`.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype, ..self }
    }
}

impl Default for KaimingUniformOptions {
    fn default() -> Self {
        Self { gain: 1.4142135623730951, fan_out: false, dtype: DType::F32 }
    }
}

/// What [`Tensor::kaiming_normal_with`] takes besides the required arguments. Start from
/// `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct KaimingNormalOptions {
    /// `1.4142135623730951` by default.
    pub gain: f64,
    /// `false` by default.
    pub fan_out: bool,
    /// `DType::F32` by default.
    pub dtype: DType,
}

impl KaimingNormalOptions {
    /// Changes `gain`.
    pub fn gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    /// Changes `fan_out`.
    pub fn fan_out(self, fan_out: bool) -> Self {
        Self { fan_out, ..self }
    }

    /// Changes `dtype`.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype, ..self }
    }
}

impl Default for KaimingNormalOptions {
    fn default() -> Self {
        Self { gain: 1.4142135623730951, fan_out: false, dtype: DType::F32 }
    }
}

/// What [`Tensor::truncated_normal_with`] takes besides the required arguments. Start from
/// `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct TruncatedNormalOptions {
    /// `-2.0` by default.
    pub low: f64,
    /// `2.0` by default.
    pub high: f64,
    /// `DType::F32` by default.
    pub dtype: DType,
}

impl TruncatedNormalOptions {
    /// Changes `low`.
    pub fn low(self, low: f64) -> Self {
        Self { low, ..self }
    }

    /// Changes `high`.
    pub fn high(self, high: f64) -> Self {
        Self { high, ..self }
    }

    /// Changes `dtype`.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype, ..self }
    }
}

impl Default for TruncatedNormalOptions {
    fn default() -> Self {
        Self { low: -2.0, high: 2.0, dtype: DType::F32 }
    }
}

impl Tensor {
    /// Uniform values with a standard deviation of `gain` over the root of the fan-in, or of the
    /// fan-out. The default gain suits `relu`.
    ///
    /// [`Tensor::kaiming_uniform_with`] overrides `gain = 1.4142135623730951`, `fan_out = false`,
    /// `dtype = DType::F32`.
    pub fn kaiming_uniform(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.kaiming_uniform_with(shape, KaimingUniformOptions::default())
    }

    /// [`Tensor::kaiming_uniform`] without its defaults.
    pub fn kaiming_uniform_with(
        &self,
        shape: &(impl Dims + ?Sized),
        options: KaimingUniformOptions,
    ) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_kaiming_uniform(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                options.gain,
                options.fan_out as i32,
                options.dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The same as `kaiming_uniform`, but normally distributed.
    ///
    /// [`Tensor::kaiming_normal_with`] overrides `gain = 1.4142135623730951`, `fan_out = false`,
    /// `dtype = DType::F32`.
    pub fn kaiming_normal(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.kaiming_normal_with(shape, KaimingNormalOptions::default())
    }

    /// [`Tensor::kaiming_normal`] without its defaults.
    pub fn kaiming_normal_with(
        &self,
        shape: &(impl Dims + ?Sized),
        options: KaimingNormalOptions,
    ) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_kaiming_normal(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                options.gain,
                options.fan_out as i32,
                options.dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Uniform values with a standard deviation of `gain` over the root of the mean of the two
    /// fans.
    ///
    /// [`Tensor::xavier_uniform_with`] overrides `gain = 1.0`, `dtype = DType::F32`.
    pub fn xavier_uniform(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.xavier_uniform_with(shape, 1.0, DType::F32)
    }

    /// [`Tensor::xavier_uniform`] without its defaults.
    pub fn xavier_uniform_with(
        &self,
        shape: &(impl Dims + ?Sized),
        gain: f64,
        dtype: DType,
    ) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_xavier_uniform(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                gain,
                dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The same as `xavier_uniform`, but normally distributed.
    ///
    /// [`Tensor::xavier_normal_with`] overrides `gain = 1.0`, `dtype = DType::F32`.
    pub fn xavier_normal(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.xavier_normal_with(shape, 1.0, DType::F32)
    }

    /// [`Tensor::xavier_normal`] without its defaults.
    pub fn xavier_normal_with(
        &self,
        shape: &(impl Dims + ?Sized),
        gain: f64,
        dtype: DType,
    ) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_xavier_normal(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                gain,
                dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Standard normal values, given that they lie between `low` and `high`.
    ///
    /// [`Tensor::truncated_normal_with`] overrides `low = -2.0`, `high = 2.0`, `dtype =
    /// DType::F32`.
    pub fn truncated_normal(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.truncated_normal_with(shape, TruncatedNormalOptions::default())
    }

    /// [`Tensor::truncated_normal`] without its defaults.
    pub fn truncated_normal_with(
        &self,
        shape: &(impl Dims + ?Sized),
        options: TruncatedNormalOptions,
    ) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_truncated_normal(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                options.low,
                options.high,
                options.dtype as i32,
            )
        };
        owner.adopt(raw)
    }
}
