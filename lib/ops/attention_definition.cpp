#include "ops/attention_definition.h"

#include <limits>

#include "ops/contract.h"
#include "ops/create.h"
#include "ops/dropout.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

constexpr double kHidden = -std::numeric_limits<double>::infinity();

// From [batch, heads, length, size] to the layout of the primitives' results, or back.
Tensor swap_heads(const Tensor& x) { return transpose(x, 1, 2); }

// Tensors here are [batch, heads, queries, ...] or, if they are called caches,
// [batch, groups, keys, ...].
class Definition {
 public:
  explicit Definition(const AttentionInputs<Tensor>& inputs)
      : inputs_(inputs),
        choices_{inputs.attributes().math},
        batch_(inputs.query().shape()[0]),
        heads_(inputs.query().shape()[1]),
        queries_(inputs.query().shape()[2]),
        groups_(inputs.key().shape()[1]),
        keys_(inputs.key().shape()[2]) {
    if (inputs.counts() != nullptr) counts_ = reshape(*inputs.counts(), {batch_, 1, 1, 1});
  }

  Tensor scale() const { return cast(inputs_.scale(), inputs_.query().dtype()); }

  Tensor scores() const {
    Tensor scores = match(inputs_.query(), inputs_.key()) * scale();
    if (const Tensor* mask = inputs_.mask(); mask != nullptr && mask->dtype() == DType::kBool) {
      scores = where(*mask, scores, kHidden);
    } else if (mask != nullptr) {
      scores = where(eq(*mask, kHidden), kHidden, scores + *mask);
    }
    bool causal = inputs_.attributes().causal;
    if (!counts_ && !causal) return scores;
    Tensor seen = counts_ ? counts_ : dim_value(keys_);
    if (causal) seen = seen + 1 - dim_value(queries_) + iota({queries_, 1}, 0);
    return where(lt(arange(0, keys_), seen), scores, kHidden);
  }

  // The products of each query's row of `x` with each key's row of `cache`.
  Tensor match(const Tensor& x, const Tensor& cache) const {
    return by_head(matmul(by_group(x), transpose(without_stale(cache)), choices_));
  }
  // For each query, the rows of `cache` summed with its weights.
  Tensor mix(const Tensor& weights, const Tensor& cache) const {
    return by_head(matmul(by_group(weights), without_stale(cache), choices_));
  }
  // The adjoint of that in the cache.
  Tensor collect(const Tensor& weights, const Tensor& x) const {
    return without_stale(matmul(transpose(by_group(weights)), by_group(x), choices_));
  }

 private:
  // The heads that share a group are only more queries to it.
  Tensor by_group(const Tensor& x) const {
    if (groups_ == heads_) return x;
    int64_t rows = dims::mul(dims::floor_divide(heads_, groups_), queries_);
    return reshape(x, {batch_, groups_, rows, x.shape().back()});
  }
  Tensor by_head(const Tensor& x) const {
    return reshape(x, {batch_, heads_, queries_, x.shape().back()});
  }

  // A weight of 0 would not hide a stale NaN or infinity.
  Tensor without_stale(const Tensor& cache) const {
    return counts_ ? where(lt(iota({keys_, 1}, 0), counts_), cache, 0) : cache;
  }

  AttentionInputs<Tensor> inputs_;
  Choices choices_;
  int64_t batch_;
  int64_t heads_;
  int64_t queries_;
  int64_t groups_;
  int64_t keys_;
  Tensor counts_;
};

}  // namespace

Tensors spell_attention(const AttentionInputs<Tensor>& inputs, const Tensor& dropout_key,
                        double dropout_probability) {
  Definition definition(inputs);
  Tensor scores = definition.scores();
  Tensor largest = stop_gradient(reduce(scores, Combiner::kMax, {-1}, kKeepDims));
  Tensor blind = eq(largest, kHidden);
  Tensor peaks = where(blind, 0, largest);
  Tensor powers = exp(scores - peaks);
  Tensor totals = where(blind, 1, sum(powers, {-1}, kKeepDims));
  Tensor weights = powers / totals;
  if (dropout_key) weights = dropout(weights, dropout_key, dropout_probability, {});
  Tensor result = where(blind, 0, definition.mix(weights, inputs.value()));
  return {swap_heads(result), squeeze(peaks, {-1}), squeeze(totals, {-1})};
}

Tensors spell_attention_gradient(const AttentionInputs<Tensor>& inputs) {
  Definition definition(inputs);
  Tensor upstream = swap_heads(inputs.upstream());
  Tensor weights =
      exp(definition.scores() - unsqueeze(inputs.peaks(), -1)) / unsqueeze(inputs.totals(), -1);
  Tensor of_weights = definition.match(upstream, inputs.value());
  Tensor of_products = weights * (of_weights - unsqueeze(inputs.taken(), -1)) * definition.scale();
  return {swap_heads(definition.mix(of_products, inputs.key())),
          swap_heads(definition.collect(of_products, inputs.query())),
          swap_heads(definition.collect(weights, upstream))};
}

}  // namespace tenon::ops
