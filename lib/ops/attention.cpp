#include "ops/attention.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/sizes.h"
#include "ops/activation.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/dropout.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

constexpr double kHidden = -std::numeric_limits<double>::infinity();

int64_t last_size(const Tensor& x) { return x.shape().back(); }
int64_t length_of(const Tensor& x) { return x.shape()[x.rank() - 2]; }
int64_t heads_of(const Tensor& x) { return x.rank() < 3 ? 1 : x.shape()[x.rank() - 3]; }
IntSpan batch_of(IntSpan shape) { return shape.first(std::max<size_t>(shape.size(), 3) - 3); }

// False only where that is evident.
bool divides(int64_t part, int64_t whole) {
  return !differ(part, whole) || (part != 0 && whole % part == 0);
}

// [batch..., heads, queries, keys], if the operands fit together.
Shape shape_of_scores(const Tensor& query, const Tensor& key, const Tensor& value) {
  auto require = [&](bool holds, std::string_view rule) {
    if (holds) return;
    fail(Code::kShapeMismatch, rule, ": query is ", query, ", key is ", key, ", value is ", value);
  };
  require(query.rank() >= 2 && key.rank() == query.rank() && value.rank() == query.rank(),
          "the ranks must be equal, and at least 2");
  require(!differ(last_size(query), last_size(key)), "query and key must end in the same size");
  require(!differ(length_of(key), length_of(value)) && !differ(heads_of(key), heads_of(value)),
          "key and value must have the same heads and length");
  require(divides(heads_of(key), heads_of(query)), "the heads of key must divide those of query");
  std::optional<Shape> batch = broadcast_shapes(batch_of(query.shape()), batch_of(key.shape()));
  if (batch) batch = broadcast_shapes(*batch, batch_of(value.shape()));
  require(batch.has_value(), "the batch axes must broadcast");

  Shape shape = batch.value_or(Shape{});
  if (query.rank() > 2) shape.push_back(heads_of(query));
  shape.push_back(length_of(query));
  shape.push_back(length_of(key));
  return shape;
}

// `x`, which must broadcast to `shape` without enlarging it.
Tensor fitted(const Tensor& x, std::string_view name, const Shape& shape, std::string_view role) {
  bool fits = x.rank() <= shape.size();
  for (size_t back = 1; fits && back <= x.rank(); ++back) {
    int64_t size = x.shape()[x.rank() - back];
    fits = size == 1 || !differ(size, shape[shape.size() - back]);
  }
  if (!fits) fail(Code::kShapeMismatch, name, " is ", x, ", but must broadcast to ", role, shape);
  return conform(x, shape);
}

// The number of valid keys, as an i64 that broadcasts to the scores.
Tensor count_valid(const Tensor& valid_length, const Shape& scores) {
  if (!is_integer(valid_length.dtype())) {
    fail(Code::kTypeMismatch, "valid_length is ", valid_length, ", but must hold integers");
  }
  Tensor count = fitted(valid_length, "valid_length", Shape(batch_of(scores)), "the batch axes, ");
  // Looking it up among the possible counts makes any other an error at run time.
  count = index_select(arange(0, dims::add(scores.back(), 1)), count);
  return count.rank() == 0 ? count : unsqueeze(unsqueeze(unsqueeze(count, -1), -1), -1);
}

// A matmul reads its operands from memory, so it needs a masked copy of a whole cache. A sum of
// products masks the cache as it reads, and for a single query it is no more work.
bool masks_as_it_reads(const Tensor& x, const Tensor& valid) { return valid && length_of(x) == 1; }

// A weight of 0 would not hide a stale NaN or infinity.
Tensor without_stale(const Tensor& cache, const Tensor& valid) {
  return valid ? where(valid, cache, 0) : cache;
}

Tensor match_keys(const Tensor& query, const Tensor& key, const Tensor& valid, Choices choices) {
  Tensor keys = without_stale(key, valid);
  if (masks_as_it_reads(query, valid)) return unsqueeze(sum(query * keys, {-1}), -2);
  return matmul(query, transpose(keys), choices);
}

Tensor mix_values(const Tensor& weights, const Tensor& value, const Tensor& valid,
                  Choices choices) {
  Tensor values = without_stale(value, valid);
  if (masks_as_it_reads(weights, valid)) return sum(transpose(weights) * values, {-2}, kKeepDims);
  return matmul(weights, values, choices);
}

// Applies one of those two products to each head of `x` and the head of `cache` that serves it.
Tensor for_each_head(decltype(match_keys) product, const Tensor& x, const Tensor& cache,
                     const Tensor& valid, Choices choices) {
  int64_t groups = heads_of(cache);
  if (groups == heads_of(x)) return product(x, cache, valid, choices);
  Tensor grouped = unflatten(x, -3, {groups, dims::floor_divide(heads_of(x), groups)});
  Tensor shared = unsqueeze(cache, -3);
  if (masks_as_it_reads(x, valid)) {
    // What is masked first and repeated afterwards would be stored in between.
    Shape repeated = shared.shape();
    repeated[shared.rank() - 3] = heads_of(grouped);
    shared = broadcast_to(shared, repeated);
  }
  Tensor result =
      flatten(product(grouped, shared, valid ? unsqueeze(valid, -3) : valid, choices), -4, -3);
  return require_size(result, result.rank() - 3, heads_of(x));
}

Tensor apply_mask(const Tensor& scores, const Tensor& mask) {
  Tensor checked = fitted(mask, "mask", scores.shape(), "the scores, ");
  if (mask.dtype() == DType::kBool) return where(checked, scores, kHidden);
  if (!is_float(mask.dtype())) {
    fail(Code::kTypeMismatch, "mask is ", mask, ", but must be bool or a float");
  }
  return scores + cast(checked, scores.dtype());
}

// Hides the keys from `count` on. In causal mode, each query sees one fewer than the next.
Tensor hide_later_keys(const Tensor& scores, Tensor count, bool causal) {
  if (!count) count = shape_of(scores, -1);
  if (causal) count = count + 1 - shape_of(scores, -2) + iota({length_of(scores), 1}, 0);
  return where(lt(arange(0, last_size(scores)), count), scores, kHidden);
}

void check_settings(const Tensor& dropout_key, double scale, double dropout_probability) {
  if (!std::isfinite(scale)) fail(Code::kInvalidArgument, "scale is ", scale, ", not finite");
  if (dropout_probability != 0 && !dropout_key) {
    fail(Code::kInvalidArgument, "dropout_probability is ", dropout_probability,
         ", but there is no dropout_key");
  }
}

}  // namespace

Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 const Tensor& valid_length, const Tensor& dropout_key, bool causal, double scale,
                 double dropout_probability, Choices choices) {
  require_float(query, "query");
  require_float(key, "key");
  require_float(value, "value");
  check_settings(dropout_key, scale, dropout_probability);
  Shape shape = shape_of_scores(query, key, value);
  DType dtype = promote(promote(query.dtype(), key.dtype()), value.dtype());
  Tensor keys = require_size(key, key.rank() - 1, last_size(query));
  Tensor values = require_size(value, value.rank() - 2, length_of(key));
  if (key.rank() > 2) values = require_size(values, key.rank() - 3, heads_of(key));
  Tensor count = valid_length ? count_valid(valid_length, shape) : Tensor();
  Tensor valid = count ? lt(iota({length_of(key), 1}, 0), count) : Tensor();

  // Halves among the keys and values are promoted as they are read.
  Tensor scores = for_each_head(match_keys, cast(query, compute_type(dtype)), keys, valid, choices);
  Tensor factor = scale != 0 ? Tensor(scale) : rsqrt(maximum(shape_of(query, -1), 1));
  scores = broadcast_to(scores * factor, shape);
  if (mask) scores = apply_mask(scores, mask);
  if (count || causal) scores = hide_later_keys(scores, count, causal);

  // The softmax of a row with nothing to see is NaN, so such a row gets harmless scores instead.
  Tensor best = reduce(scores, Combiner::kMax, {-1}, kKeepDims);
  Tensor blind = mask || count || causal ? eq(best, kHidden) : Tensor();
  Tensor weights = softmax(blind ? where(blind, 0, scores) : scores, -1);
  if (dropout_key) weights = dropout(weights, dropout_key, dropout_probability, {});
  Tensor result = for_each_head(mix_values, weights, values, valid, choices);
  return cast(blind ? where(blind, 0, result) : result, dtype);
}

}  // namespace tenon::ops
