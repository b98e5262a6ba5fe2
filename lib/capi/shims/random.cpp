// Random numbers. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "nn/random_state.h"
#include "ops/random.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_random_key(tn_scope scope, int64_t seed) {
  Call call("random_key");
  try {
    call.own(scope);
    checked::number(seed, "seed");
    return call.give_recorded(ops::random_key(seed));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_advance(tn_scope scope, tn_tensor key) {
  Call call("random_advance");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    return call.give_recorded(ops::random_advance(key_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_next(tn_scope scope, tn_tensor state, tn_updates updates) {
  Call call("random_next");
  try {
    call.own(scope);
    const auto& state_in = call.variable(state, "state");
    auto& updates_in = call.object<Updates>(updates, "updates");
    return call.give_recorded(nn::random_next(state_in, updates_in));
  } catch (...) {
    call.poison(updates);
    return call.owned_error();
  }
}

tn_tensor tn_random_split(tn_scope scope, tn_tensor key, int64_t count) {
  Call call("random_split");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    checked::dimension(count, "count");
    return call.give_recorded(ops::random_split(key_in, count));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_fold_in(tn_scope scope, tn_tensor key, tn_tensor data) {
  Call call("random_fold_in");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto& data_in = call.tensor(data, "data");
    return call.give_recorded(ops::random_fold_in(key_in, data_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_bits(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                         tn_dtype dtype) {
  Call call("random_bits");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::random_bits(key_in, shape_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_uniform(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                            tn_dtype dtype) {
  Call call("random_uniform");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::random_uniform(key_in, shape_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                           tn_dtype dtype) {
  Call call("random_normal");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::random_normal(key_in, shape_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_integers(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                             int64_t low, int64_t high, tn_dtype dtype) {
  Call call("random_integers");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    checked::number(low, "low");
    checked::number(high, "high");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::random_integers(key_in, shape_in, low, high, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_bernoulli(tn_scope scope, tn_tensor key, tn_tensor probability,
                              const int64_t* shape, size_t rank) {
  Call call("random_bernoulli");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto& probability_in = call.tensor(probability, "probability");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    return call.give_recorded(ops::random_bernoulli(key_in, probability_in, shape_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_gamma(tn_scope scope, tn_tensor key, tn_tensor concentration,
                          const int64_t* shape, size_t rank) {
  Call call("random_gamma");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto& concentration_in = call.tensor(concentration, "concentration");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    return call.give_recorded(ops::random_gamma(key_in, concentration_in, shape_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_permutation(tn_scope scope, tn_tensor key, int64_t count) {
  Call call("random_permutation");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    checked::dimension(count, "count");
    return call.give_recorded(ops::random_permutation(key_in, count));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_random_categorical(tn_scope scope, tn_tensor key, tn_tensor logits, int64_t axis) {
  Call call("random_categorical");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto& logits_in = call.tensor(logits, "logits");
    checked::number(axis, "axis");
    return call.give_recorded(ops::random_categorical(key_in, logits_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}
