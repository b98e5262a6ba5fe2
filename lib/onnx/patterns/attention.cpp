// Attention: a product of queries and keys, which is scaled and masked, then a softmax, and a
// product with the values.
#include <cmath>

#include "graph/sizes.h"
#include "onnx/patterns/patterns.h"
#include "onnx/recorder.h"
#include "ops/attention.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// A bias that is added to the scores, or a number that replaces some.
struct Masking {
  ValueId term;
  ValueId condition = kAbsent;
  bool replaces_where = false;
};

// Keys or values, and what they may have been repeated from for the heads of a group.
struct Repeated {
  ValueId whole;
  ValueId stretched = kAbsent;
  ValueId groups = kAbsent;
};

struct SpelledAttention {
  ValueId query = kAbsent;
  ValueId turned_keys = kAbsent;
  // What those may be the transpose of: directly, or through a reshape to three axes.
  Repeated keys = {kAbsent};
  ValueId flattened_keys = kAbsent;
  Repeated values = {kAbsent};
  double scale = 1;
  int64_t axis = -1;
  std::vector<Masking> masks = {};  // The first to be applied is first.
};

// Adding one of these replaces a score.
bool swallows_scores(double number) { return number <= -0x1p120; }

// Follows the scores back to their product.
bool find_scores(const Matcher& graph, ValueId id, SpelledAttention& attention, int steps_left) {
  if (steps_left == 0 || graph.readers(id) != 1) return false;
  auto follows = [&](ValueId inner, Masking masking) {
    if (!find_scores(graph, inner, attention, steps_left - 1)) return false;
    attention.masks.push_back(masking);
    return true;
  };
  for (auto [inner, bias] : graph.either_way(id, "Add")) {
    if (follows(inner, {bias})) return true;
  }
  for (size_t filled : {1, 2}) {
    ValueId fill = graph.input(id, "Where", filled);
    if (swallows_scores(graph.number(fill)) &&
        follows(graph.input(id, "Where", 3 - filled),
                {fill, graph.input(id, "Where"), filled == 1}))
      return true;
  }
  if (ValueId inner = graph.before_cast(id); inner != id)
    return find_scores(graph, inner, attention, steps_left - 1);
  auto [product, factor] = graph.scaled(id);
  if (graph.node(product, "MatMul") == nullptr || graph.readers(product) != 1) return false;
  auto query = graph.scaled(graph.input(product, "MatMul", 0));
  auto keys = graph.scaled(graph.input(product, "MatMul", 1));
  attention.query = query.value;
  attention.turned_keys = keys.value;
  attention.scale = factor * query.factor * keys.factor;
  return std::isnormal(static_cast<float>(attention.scale));
}

Repeated repeated(const Matcher& graph, ValueId id) {
  ValueId stretched = graph.input(id, "Reshape");
  ValueId groups = graph.input(stretched, "Expand");
  return groups != kAbsent ? Repeated{id, stretched, groups} : Repeated{id};
}

// The operand of a transposition of the last two axes.
ValueId turned(const Matcher& graph, ValueId id) {
  const GraphNode* transposition = graph.node(id, "Transpose");
  Ints order = transposition != nullptr ? graph.integers(*transposition, "perm") : Ints{};
  if (order.size() < 2) return kAbsent;
  std::swap(order[order.size() - 2], order.back());
  return std::ranges::is_sorted(order) ? graph.input(id, "Transpose") : kAbsent;
}

Shape swapped(Shape shape) {
  if (shape.size() >= 2) std::swap(shape[shape.size() - 2], shape.back());
  return shape;
}

// [batch, groups, length, size], or none unless the whole repeats each of those groups.
Tensor groups_of(const Repeated& x, const Recorder& recorder) {
  if (x.groups == kAbsent) return {};
  Tensor groups = recorder.tensor(x.groups);
  Shape shape = recorder.tensor(x.stretched).shape();
  if (shape.size() != 5 || shape[1] <= 0 || shape[2] <= 0) return {};
  bool repeats =
      groups.shape() == Shape{shape[0], shape[1], 1, shape[3], shape[4]} &&
      recorder.tensor(x.whole).shape() == Shape{shape[0], shape[1] * shape[2], shape[3], shape[4]};
  return repeats ? ops::select(groups, 2, 0) : Tensor();
}

// Whether `keys.whole` is indeed the transpose of the product's operand.
bool has_plain_keys(const SpelledAttention& attention, const Recorder& recorder) {
  if (attention.keys.whole == kAbsent) return false;
  Shape shape = recorder.tensor(attention.keys.whole).shape();
  if (shape.size() < 2 || swapped(shape) != recorder.tensor(attention.turned_keys).shape())
    return false;
  return attention.flattened_keys == kAbsent ||
         std::ranges::equal(IntSpan(recorder.tensor(attention.flattened_keys).shape()).last(2),
                            IntSpan(shape).last(2));
}

// Whether it broadcasts to the scores, unless a run breaks an assumption.
bool fits_scores(const Tensor& x, const Shape& scores) {
  if (x.rank() > scores.size()) return false;
  return std::ranges::equal(
      x.shape(), IntSpan(scores).last(x.rank()),
      [](int64_t own, int64_t size) { return own == 1 || (size != 1 && !differ(own, size)); });
}

Tensor record_attention(const SpelledAttention& attention, const Recorder& recorder) {
  Tensor query = recorder.tensor(attention.query);
  Tensor keys = recorder.tensor(attention.turned_keys);
  Tensor values = recorder.tensor(attention.values.whole);
  size_t rank = query.rank();
  auto is_alike = [&](const Tensor& x) {
    return x.dtype() == query.dtype() && x.rank() == rank &&
           std::ranges::equal(IntSpan(x.shape()).first(rank - 2),
                              IntSpan(query.shape()).first(rank - 2));
  };
  bool is_last = attention.axis == -1 || attention.axis + 1 == static_cast<int64_t>(rank);
  if (rank < 2 || !is_last || compute_type(query.dtype()) != DType::kF32 || !is_alike(keys) ||
      !is_alike(values))
    return {};

  Shape scores = query.shape();
  scores.back() = keys.shape().back();
  Tensor bias;
  for (const auto& [id, condition_id, replaces_where] : attention.masks) {
    Tensor term = recorder.tensor(id);
    Tensor condition = recorder.tensor(condition_id);
    if (!is_float(term.dtype()) || !fits_scores(term, scores) ||
        (condition && !fits_scores(condition, scores)))
      return {};
    Tensor kept = bias ? bias : Tensor(0);
    bias = !condition       ? (bias ? bias + term : term)
           : replaces_where ? ops::where(condition, term, kept)
                            : ops::where(condition, kept, term);
  }

  bool is_plain = has_plain_keys(attention, recorder);
  keys = is_plain ? recorder.tensor(attention.keys.whole) : ops::transpose(keys);
  Tensor key_groups = is_plain ? groups_of(attention.keys, recorder) : Tensor();
  Tensor value_groups = groups_of(attention.values, recorder);
  if (key_groups && value_groups && key_groups.shape()[1] == value_groups.shape()[1]) {
    keys = key_groups;
    values = value_groups;
  }
  return ops::attention(query, keys, values, bias, {}, {}, false, attention.scale, 0,
                        recorder.choices);
}

// The softmax beneath some weights, if nothing else reads it. PyTorch's exporters turn its NaN into
// 0, which the fused op gives a query that sees no key.
ValueId softmax_beneath(const Matcher& graph, ValueId id) {
  for (int casts = 0; casts < 2 && graph.readers(id) == 1; ++casts) id = graph.before_cast(id);
  if (graph.readers(id) != 1) return kAbsent;
  ValueId guarded = graph.input(id, "Where", 2);
  if (guarded == kAbsent) return id;
  bool is_guard = graph.input(graph.input(id, "Where"), "IsNaN") == guarded &&
                  graph.number(graph.input(id, "Where", 1)) == 0;
  return is_guard && graph.readers(guarded) == 2 ? guarded : kAbsent;
}

}  // namespace

Match match_attention(const Matcher& graph, ValueId result) {
  constexpr int kMostSteps = 6;
  auto [weights, values] = graph.either_way(result, "MatMul")[0];
  const GraphNode* softmax = graph.node(softmax_beneath(graph, weights), "Softmax");
  SpelledAttention attention;
  if (softmax == nullptr || softmax->inputs.empty() ||
      !find_scores(graph, softmax->inputs[0], attention, kMostSteps))
    return {};
  Ints axis = graph.integers(*softmax, "axis");
  attention.axis = !axis.empty() ? axis[0] : softmax->opset < 13 ? 1 : -1;
  attention.values = repeated(graph, values);
  attention.flattened_keys = turned(graph, graph.input(attention.turned_keys, "Reshape"));
  attention.keys = repeated(graph, attention.flattened_keys != kAbsent
                                       ? graph.input(attention.flattened_keys, "Reshape")
                                       : turned(graph, attention.turned_keys));

  ValueIds reads = {attention.query, attention.turned_keys, attention.flattened_keys};
  for (const Repeated& own : {attention.keys, attention.values})
    reads.append(ValueIds{own.whole, own.stretched, own.groups});
  for (const Masking& masking : attention.masks)
    reads.append(ValueIds{masking.term, masking.condition});
  return {[attention](Recorder& recorder) { return record_attention(attention, recorder); }, reads};
}

}  // namespace tenon::onnx
