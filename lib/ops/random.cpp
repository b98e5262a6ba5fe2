#include "ops/random.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// The pair [0, value].
Tensor in_counter(const Tensor& value) {
  return arange(0, 2, 1, DType::kU64) * cast(value, DType::kU64);
}

int significant_bits(DType dtype) {
  if (dtype == DType::kF64) return 53;
  if (dtype == DType::kF32) return 24;
  return dtype == DType::kF16 ? 11 : 8;
}

// The multiples of 2^-bits in [0, 1), in f32 or f64. Every step is exact, so every back end agrees.
Tensor fractions(const Tensor& key, const Shape& shape, DType dtype, int bits) {
  Tensor words = random_bits(key, shape, dtype == DType::kF64 ? DType::kI64 : DType::kI32);
  return cast(bitwise_and(words, (int64_t{1} << bits) - 1), dtype) * std::ldexp(1.0, -bits);
}

// Whether `dtype` holds every integer in [low, high).
bool holds(DType dtype, int64_t low, int64_t high) {
  int64_t bits = dtype == DType::kBool ? 1 : 8 * size_of(dtype) - int64_t{info(dtype).is_signed};
  if (!info(dtype).is_signed && low < 0) return false;
  return bits >= 63 || (low >= -(int64_t{1} << bits) && high <= int64_t{1} << bits);
}

// Marsaglia and Tsang's method, for concentrations of at least 1. A round draws every element and
// keeps over 95% of those that are still missing. NaN is kept at once, so the loop always ends.
Tensor gamma_by_rejection(const Tensor& key, const Tensor& concentration) {
  const Shape& shape = concentration.shape();
  DType dtype = concentration.dtype();
  Tensor middle = concentration - 1.0 / 3;
  Tensor spread = rsqrt(9 * middle);
  auto is_missing = [](const Tensor& cube) { return le(cube, 0); };
  auto round = [&](TensorSpan state) {
    Tensor keys = random_split(state[0], 3);
    Tensor normal = random_normal(select(keys, 0, 1), shape, dtype);
    Tensor step = normal * spread;
    // 1 - cube + log(cube), in a form that cancels less.
    Tensor excess = 3 * (log1p(step) - step) - square(step) * (3 + step);
    Tensor is_rejected = gt(log(1 - random_uniform(select(keys, 0, 2), shape, dtype)),
                            0.5 * square(normal) + middle * excess);
    Tensor cube = where(is_rejected, 0, square(1 + step) * (1 + step));
    return Tensors{select(keys, 0, 0), where(is_missing(state[1]), cube, state[1])};
  };
  auto goes_on = [&](TensorSpan state) { return Tensors{any_all(is_missing(state[1]))}; };
  return middle * while_loop(Tensors{key, zeros(shape, dtype)}, goes_on, round)[1];
}

}  // namespace

Tensor checked_key(const Tensor& key) {
  if (key.dtype() != DType::kU64 || key.rank() != 1 || differ(key.shape()[0], 2)) {
    fail(Code::kTypeMismatch, "key is ", key, ", but a key is a u64[2], as random_key gives");
  }
  return require_size(key, 0, 2);
}

Tensor random_key(int64_t seed) { return reverse(in_counter(seed), {0}); }

Tensor random_advance(const Tensor& key) { return checked_key(key) + in_counter(1); }

Tensor random_split(const Tensor& key, int64_t count) {
  return random_bits(key, {count, 2}, DType::kU64);
}

// Mixing before `data` is added keeps it apart from random_advance on `key`, and mixing after keeps
// it apart from random_advance on the result.
Tensor random_fold_in(const Tensor& key, const Tensor& data) {
  if (!is_integer(data.dtype()) || data.rank() != 0) {
    fail(Code::kTypeMismatch, "data is ", data, ", but must be an integer of rank 0");
  }
  Tensor mixed = random_bits(bitwise_not(checked_key(key)), {2}, DType::kU64);
  return random_bits(mixed + in_counter(data), {2}, DType::kU64);
}

Tensor random_bits(const Tensor& key, const Shape& shape, DType dtype) {
  if (!is_integer(dtype)) fail(Code::kTypeMismatch, "dtype is ", dtype, ", but must be an integer");
  return record(Primitive::kRandomBits, {checked_key(key)}, pack(attr::RandomBits{dtype}, shape));
}

Tensor random_uniform(const Tensor& key, const Shape& shape, DType dtype) {
  require_float_type(dtype);
  return cast(fractions(key, shape, compute_type(dtype), significant_bits(dtype)), dtype);
}

// Box and Muller's transform.
Tensor random_normal(const Tensor& key, const Shape& shape, DType dtype) {
  require_float_type(dtype);
  validate_shape(dtype, shape);
  Tensor pairs = random_uniform(key, {2, element_count(shape)}, compute_type(dtype));
  Tensor radius = sqrt(-2 * log(1 - select(pairs, 0, 0)));
  return reshape(cast(radius * cos(2 * std::numbers::pi * select(pairs, 0, 1)), dtype), shape);
}

Tensor random_integers(const Tensor& key, const Shape& shape, int64_t low, int64_t high,
                       DType dtype) {
  if (category(dtype) > Category::kInteger) {
    fail(Code::kTypeMismatch, "dtype is ", dtype, ", but must be an integer or bool");
  }
  if (low >= high)
    fail(Code::kInvalidArgument, "low is ", low, ", which is not below high, ", high);
  if (!holds(dtype, low, high)) {
    fail(Code::kInvalidArgument, dtype, " does not hold the range from ", low, " to ", high);
  }
  Tensor first = cast(low, DType::kU64);
  Tensor count = cast(high, DType::kU64) - first;
  return cast(first + remainder(random_bits(key, shape, DType::kU64), count), dtype);
}

Tensor random_bernoulli(const Tensor& key, const Tensor& probability, const Shape& shape) {
  require_real(probability, "probability");
  DType dtype = settled_type(probability) == DType::kF64 ? DType::kF64 : DType::kF32;
  Tensor drawn = lt(random_uniform(key, shape, dtype), full(shape, probability, dtype));
  if (probability.node().primitive != Primitive::kScalar) {
    return require_no_fault(drawn, isnan(probability), lt(probability, 0), gt(probability, 1),
                            IndexLabel::kBernoulli);
  }
  // A number is checked at once, so that dropout costs no check at run time.
  if (double value = probability.node().scalar.as_double(); !(value >= 0 && value <= 1)) {
    fail(Code::kInvalidArgument, "probability is ", value, ", but must be from 0 to 1");
  }
  return drawn;
}

// A draw for concentration + 1, times a root of a uniform, suits every concentration.
Tensor random_gamma(const Tensor& key, const Tensor& concentration, const Shape& shape) {
  require_real(concentration, "concentration");
  DType dtype = floating(settled_type(concentration), /*weak=*/false);
  DType wide = compute_type(dtype);
  Tensor keys = random_split(key, 2);
  Tensor each = full(shape, concentration, wide);
  Tensor fixed = stop_gradient(each);
  Tensor drawn = gamma_by_rejection(select(keys, 0, 0), fixed + 1) *
                 pow(1 - random_uniform(select(keys, 0, 1), shape, wide), 1 / fixed);
  drawn = require_no_fault(drawn, isnan(concentration), le(concentration, 0), isinf(concentration),
                           IndexLabel::kGamma);
  drawn = maximum(drawn, wide == DType::kF64 ? std::numeric_limits<double>::min()
                                             : double{std::numeric_limits<float>::min()});
  attr::Special reparameterized{attr::Special::Function::kGammaDraw};
  return cast(record(Primitive::kSpecial, {each, drawn}, pack(reparameterized)), dtype);
}

Tensor random_permutation(const Tensor& key, int64_t count) {
  return argsort(random_bits(key, {count}, DType::kU64));
}

// The Gumbel-max trick. Centring the uniforms in their cells keeps the noise finite.
Tensor random_categorical(const Tensor& key, const Tensor& logits, int64_t axis) {
  require_float(logits, "logits");
  DType dtype = compute_type(logits.dtype());
  int bits = significant_bits(dtype) - 1;
  Tensor uniform = fractions(key, logits.shape(), dtype, bits) + std::ldexp(0.5, -bits);
  Tensor drawn = argmax(logits - log(-log(uniform)), axis);
  // A row has probabilities only if its largest logit is finite.
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Tensor peak = amax(stop_gradient(logits), {axis});
  return require_no_fault(drawn, isnan(peak), eq(peak, -kInfinity), eq(peak, kInfinity),
                          IndexLabel::kCategorical);
}

}  // namespace tenon::ops
