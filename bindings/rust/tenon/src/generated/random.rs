// Generated from bindings/api; do not edit.

//! Each result is a pure function of a key, which is a u64[2] tensor, so each draw needs a key of
//! its own. The generator is Philox 4x32-10.

use crate::support::*;

impl Scope {
    /// The key for a seed.
    pub fn random_key(&self, seed: i64) -> Tensor {
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_random_key(owner.raw(), seed) })
    }
}

impl Tensor {
    /// The next key in a sequence.
    pub fn random_advance(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_random_advance(owner.raw(), self.raw()) })
    }

    /// `count` new keys, as the rows of a matrix.
    pub fn random_split(&self, count: impl Into<Dim>) -> Tensor {
        let count = count.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_random_split(owner.raw(), self.raw(), count) })
    }

    /// A new key for each value of `data`, an integer of rank 0.
    pub fn random_fold_in(&self, data: impl Operand) -> Tensor {
        let data = data.operand();
        let owner = Owner::among([self.owner(), data.owner()]);
        owner.adopt(unsafe { sys::tn_random_fold_in(owner.raw(), self.raw(), data.raw()) })
    }

    /// Integers whose bits are all random.
    ///
    /// [`Tensor::random_bits_with`] overrides `dtype = DType::U32`.
    pub fn random_bits(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.random_bits_with(shape, DType::U32)
    }

    /// [`Tensor::random_bits`] without its defaults.
    pub fn random_bits_with(&self, shape: &(impl Dims + ?Sized), dtype: DType) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_random_bits(owner.raw(), self.raw(), shape.as_ptr(), shape.len(), dtype as i32)
        };
        owner.adopt(raw)
    }

    /// Floats from 0 up to, but not including, 1.
    ///
    /// [`Tensor::random_uniform_with`] overrides `dtype = DType::F32`.
    pub fn random_uniform(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.random_uniform_with(shape, DType::F32)
    }

    /// [`Tensor::random_uniform`] without its defaults.
    pub fn random_uniform_with(&self, shape: &(impl Dims + ?Sized), dtype: DType) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_random_uniform(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Normally distributed floats, with mean 0 and variance 1.
    ///
    /// [`Tensor::random_normal_with`] overrides `dtype = DType::F32`.
    pub fn random_normal(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.random_normal_with(shape, DType::F32)
    }

    /// [`Tensor::random_normal`] without its defaults.
    pub fn random_normal_with(&self, shape: &(impl Dims + ?Sized), dtype: DType) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_random_normal(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Integers from `low` up to, but not including, `high`. Each is 64 random bits modulo the
    /// range, so no probability is off by more than 2^-64.
    ///
    /// [`Tensor::random_integers_with`] overrides `dtype = DType::I64`.
    pub fn random_integers(&self, shape: &(impl Dims + ?Sized), low: i64, high: i64) -> Tensor {
        self.random_integers_with(shape, low, high, DType::I64)
    }

    /// [`Tensor::random_integers`] without its defaults.
    pub fn random_integers_with(
        &self,
        shape: &(impl Dims + ?Sized),
        low: i64,
        high: i64,
        dtype: DType,
    ) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_random_integers(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                low,
                high,
                dtype as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Bools that are true with `probability`, which broadcasts to `shape`.
    pub fn random_bernoulli(
        &self,
        probability: impl Operand,
        shape: &(impl Dims + ?Sized),
    ) -> Tensor {
        let probability = probability.operand();
        let shape = shape.raw_dims();
        let owner = Owner::among([self.owner(), probability.owner()]);
        let raw = unsafe {
            sys::tn_random_bernoulli(
                owner.raw(),
                self.raw(),
                probability.raw(),
                shape.as_ptr(),
                shape.len(),
            )
        };
        owner.adopt(raw)
    }

    /// Floats from the gamma distribution of rate 1, in the type of `concentration`, which
    /// broadcasts to `shape`. Its gradient moves each draw so as to keep its quantile.
    pub fn random_gamma(
        &self,
        concentration: impl Operand,
        shape: &(impl Dims + ?Sized),
    ) -> Tensor {
        let concentration = concentration.operand();
        let shape = shape.raw_dims();
        let owner = Owner::among([self.owner(), concentration.owner()]);
        let raw = unsafe {
            sys::tn_random_gamma(
                owner.raw(),
                self.raw(),
                concentration.raw(),
                shape.as_ptr(),
                shape.len(),
            )
        };
        owner.adopt(raw)
    }

    /// The i64 numbers below `count`, shuffled.
    pub fn random_permutation(&self, count: impl Into<Dim>) -> Tensor {
        let count = count.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_random_permutation(owner.raw(), self.raw(), count) })
    }

    /// i64 indices along `axis`, which the result lacks, drawn with the probabilities
    /// `softmax(logits)`.
    ///
    /// [`Tensor::random_categorical_with`] overrides `axis = -1`.
    pub fn random_categorical(&self, logits: impl Operand) -> Tensor {
        self.random_categorical_with(logits, -1)
    }

    /// [`Tensor::random_categorical`] without its defaults.
    pub fn random_categorical_with(&self, logits: impl Operand, axis: i64) -> Tensor {
        let logits = logits.operand();
        let owner = Owner::among([self.owner(), logits.owner()]);
        let raw =
            unsafe { sys::tn_random_categorical(owner.raw(), self.raw(), logits.raw(), axis) };
        owner.adopt(raw)
    }
}

impl Variable {
    /// The key that `self` holds. Adds the next key to `updates`, so that a program draws afresh on
    /// each run. Each further call with the same `updates` gives the key after.
    pub fn random_next(&self, updates: &Updates) -> Tensor {
        let owner = Owner::among([self.owner(), updates.owner()]);
        owner.adopt(unsafe { sys::tn_random_next(owner.raw(), self.raw(), updates.raw()) })
    }
}
