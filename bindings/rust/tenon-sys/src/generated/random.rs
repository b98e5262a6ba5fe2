// Generated from bindings/api; do not edit.

//! Each result is a pure function of a key, which is a u64[2] tensor, so each draw needs a key of
//! its own. The generator is Philox 4x32-10.

use crate::*;

extern "C" {
    /// The key for a seed.
    pub fn tn_random_key(scope: tn_scope, seed: i64) -> tn_tensor;

    /// The next key in a sequence.
    pub fn tn_random_advance(scope: tn_scope, key: tn_tensor) -> tn_tensor;

    /// The key that `state` holds. Adds the next key to `updates`, so that a program draws afresh
    /// on each run. Each further call with the same `updates` gives the key after.
    pub fn tn_random_next(scope: tn_scope, state: tn_tensor, updates: tn_updates) -> tn_tensor;

    /// `count` new keys, as the rows of a matrix.
    pub fn tn_random_split(scope: tn_scope, key: tn_tensor, count: i64) -> tn_tensor;

    /// A new key for each value of `data`, an integer of rank 0.
    pub fn tn_random_fold_in(scope: tn_scope, key: tn_tensor, data: tn_tensor) -> tn_tensor;

    /// Integers whose bits are all random.
    pub fn tn_random_bits(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Floats from 0 up to, but not including, 1.
    pub fn tn_random_uniform(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Normally distributed floats, with mean 0 and variance 1.
    pub fn tn_random_normal(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Integers from `low` up to, but not including, `high`. Each is 64 random bits modulo the
    /// range, so no probability is off by more than 2^-64.
    pub fn tn_random_integers(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        low: i64,
        high: i64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Bools that are true with `probability`, which broadcasts to `shape`.
    pub fn tn_random_bernoulli(
        scope: tn_scope,
        key: tn_tensor,
        probability: tn_tensor,
        shape: *const i64,
        rank: usize,
    ) -> tn_tensor;

    /// Floats from the gamma distribution of rate 1, in the type of `concentration`, which
    /// broadcasts to `shape`. Its gradient moves each draw so as to keep its quantile.
    pub fn tn_random_gamma(
        scope: tn_scope,
        key: tn_tensor,
        concentration: tn_tensor,
        shape: *const i64,
        rank: usize,
    ) -> tn_tensor;

    /// The i64 numbers below `count`, shuffled.
    pub fn tn_random_permutation(scope: tn_scope, key: tn_tensor, count: i64) -> tn_tensor;

    /// i64 indices along `axis`, which the result lacks, drawn with the probabilities
    /// `softmax(logits)`.
    pub fn tn_random_categorical(
        scope: tn_scope,
        key: tn_tensor,
        logits: tn_tensor,
        axis: i64,
    ) -> tn_tensor;
}
