// Counting n-grams of integers.
#include <algorithm>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// How often each row of pool[grams, length] occurs in each of x[batch, tokens], with any even gaps.
Tensor count_grams(const Tensor& x, const Tensor& pool, int64_t most_skipped) {
  int64_t length = pool.shape()[1];
  int64_t tokens = OnnxNode::fixed(x.shape()[1]);
  int64_t gaps = length == 1 ? 1 : std::min(most_skipped + 1, tokens);
  Tensor places =
      ops::iota({tokens, 1}, 0) + (ops::iota({gaps, 1, 1}, 0) + 1) * ops::iota({length}, 0);
  Tensor grams = ops::index_select(x, ops::minimum(places, tokens - 1), 1);
  Tensor matches =
      ops::logical_and(ops::eq(ops::unsqueeze(grams, 1), ops::reshape(pool, {-1, 1, 1, length})),
                       ops::lt(places, tokens));
  return ops::cast(ops::sum(ops::all(matches, {-1}), {2, 3}), DType::kF32);
}

// The pool has the grams of each length in turn, from the offsets in `ngram_counts`.
Results tf_idf(const OnnxNode& node) {
  const Tensor& given = node.input(0);
  Tensor x = given.rank() == 1 ? ops::unsqueeze(given, 0) : node.input(0, 2);
  Tensor pool = uploaded(node, DType::kI64, node.attribute("pool_int64s").integers);
  Ints offsets = node.integers("ngram_counts");
  offsets.push_back(pool.shape()[0]);
  Ints indices = node.integers("ngram_indexes", {-1});
  Tensor y = ops::zeros({x.shape()[0], dims::add(std::ranges::max(indices), 1)}, DType::kF32);
  Tensor all_columns = uploaded(node, DType::kI64, indices);
  int64_t first = 0;
  for (int64_t length = 1; length < std::ssize(offsets); ++length) {
    Tensor grams = ops::unflatten(ops::slice_axis(pool, 0, offsets[length - 1], offsets[length]), 0,
                                  {-1, length});
    Tensor columns = ops::narrow(all_columns, 0, first, grams.shape()[0]);
    first += grams.shape()[0];
    if (grams.shape()[0] == 0 || length < node.count("min_gram_length") ||
        length > node.count("max_gram_length"))
      continue;
    y = ops::index_add(y, columns, count_grams(x, grams, node.count("max_skip_count", {}, 0)), 1);
  }
  std::string_view mode = node.choice("mode", {"TF", "IDF", "TFIDF"});
  if (mode == "IDF") y = ops::minimum(y, 1);
  if (mode != "TF" && node.has("weights"))
    y = y * ops::cast(uploaded(node, DType::kF64, node.attribute("weights").reals), DType::kF32);
  return given.rank() == 1 ? ops::squeeze(y, {0}) : y;
}

constexpr Operator kNGrams[] = {
    {"TfIdfVectorizer", tf_idf},
};

}  // namespace

Family n_grams_family() { return kNGrams; }

}  // namespace tenon::onnx
