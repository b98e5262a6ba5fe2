// Random numbers, each a pure function of a key: a u64[2] that holds Philox's key and the high half
// of its counter. One key gives the same numbers every time, so each draw needs a key of its own.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Throws unless `key` is one.
Tensor checked_key(const Tensor& key);

Tensor random_key(int64_t seed);
// The next key in a sequence.
Tensor random_advance(const Tensor& key);
// `count` new keys, as the rows of a u64[count,2].
Tensor random_split(const Tensor& key, int64_t count);
// A new key for each value of `data`, an integer of rank 0.
Tensor random_fold_in(const Tensor& key, const Tensor& data);

Tensor random_bits(const Tensor& key, const Shape& shape, DType dtype = DType::kU32);
// In [0, 1).
Tensor random_uniform(const Tensor& key, const Shape& shape, DType dtype = DType::kF32);
// With mean 0 and variance 1.
Tensor random_normal(const Tensor& key, const Shape& shape, DType dtype = DType::kF32);
// In [low, high).
Tensor random_integers(const Tensor& key, const Shape& shape, int64_t low, int64_t high,
                       DType dtype = DType::kI64);
// True with `probability`, which broadcasts to `shape`. It is an error unless it is from 0 to 1.
Tensor random_bernoulli(const Tensor& key, const Tensor& probability, const Shape& shape);
// With rate 1. `concentration` broadcasts to `shape`, and must be finite and above 0.
Tensor random_gamma(const Tensor& key, const Tensor& concentration, const Shape& shape);
// The i64 numbers below `count`, shuffled.
Tensor random_permutation(const Tensor& key, int64_t count);
// i64 indices along an axis, which the result lacks, drawn with probabilities softmax(logits).
// NaN, +inf and a row that is all -inf fail the evaluation.
Tensor random_categorical(const Tensor& key, const Tensor& logits, int64_t axis = -1);

}  // namespace tenon::ops
