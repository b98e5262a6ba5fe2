#include "onnx/ops/attend.h"

#include <limits>

#include "onnx/ops/families.h"
#include "ops/activation.h"
#include "ops/assemble.h"
#include "ops/attention.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

constexpr double kHidden = -std::numeric_limits<double>::infinity();

void require_rank(const Tensor& x, size_t rank) {
  if (x.rank() != rank) fail(Code::kShapeMismatch, x, " must have rank ", rank);
}

}  // namespace

Tensor split_heads(const Tensor& x, int64_t heads) {
  require_rank(x, 3);
  return ops::transpose(ops::unflatten(x, 2, {heads, -1}), 1, 2);
}

Tensor merge_heads(const Tensor& x) { return ops::flatten(ops::transpose(x, 1, 2), 2, 3); }

Tensor appended(const Tensor& past, const Tensor& fresh) {
  return past ? ops::concatenate(Tensors{past, fresh}, 2) : fresh;
}

// (a, b) becomes (a, b) cos + (b, a) (-sin, sin), which is one loop over views of x.
Tensor rotated(const Tensor& x, const Tensor& cos, const Tensor& sin, bool interleaved) {
  int64_t count = cos.shape().back();
  Tensors parts = ops::split(widened(x), {dims::mul(count, 2), -1}, -1);
  int64_t pair_axis = interleaved ? -1 : -2;
  Tensor pairs = ops::unflatten(parts[0], -1, interleaved ? Ints{count, 2} : Ints{2, count});
  Tensor signs =
      ops::reshape(ops::arange(-1, 2, 2, pairs.dtype()), interleaved ? Ints{2} : Ints{2, 1});
  Tensor turned = pairs * ops::unsqueeze(cos, pair_axis) +
                  ops::reverse(pairs, {pair_axis}) * (signs * ops::unsqueeze(sin, pair_axis));
  parts[0] = ops::reshape(turned, parts[0].shape());
  return ops::cast(parts[1].shape().back() == 0 ? parts[0] : ops::concatenate(parts, -1),
                   x.dtype());
}

Attention::Attention(const OnnxNode& node, Tensor query, Tensor key, Tensor value)
    : query_(std::move(query)),
      key_(std::move(key)),
      value_(std::move(value)),
      scale_(node.real("scale", 0)),
      cap_(node.real("softcap", 0)),
      choices_(node.choices()) {
  for (const Tensor& x : {query_, key_, value_}) require_rank(x, 4);
}

void Attention::add_bias(const Tensor& bias) { bias_ = bias_ ? bias_ + bias : bias; }

void Attention::keep_visible(const Tensor& is_visible) {
  is_visible_ = is_visible_ ? ops::logical_and(is_visible_, is_visible) : is_visible;
}

void Attention::make_causal(int64_t offset) {
  is_causal_ = dims::add(query_.shape()[2], offset) == key_.shape()[2];
  if (!is_causal_) keep_visible(ops::le(key_places(), query_places() + dim_value(offset)));
}

void Attention::make_causal_within(const Tensor& lengths) {
  is_causal_ = true;
  lengths_ = lengths;
}

Tensor Attention::key_places() const { return ops::iota({key_.shape()[2]}, 0); }
Tensor Attention::query_places() const { return ops::iota({query_.shape()[2], 1}, 0); }

Tensor Attention::causal_mask() const {
  Tensor lengths = lengths_ ? ops::reshape(lengths_, {-1, 1, 1, 1}) : ops::shape_of(key_, 2);
  return ops::le(key_places(), query_places() + lengths - ops::shape_of(query_, 2));
}

Tensor Attention::with_each_head(const Tensor& x) const {
  return ops::repeat_interleave(widened(x), dims::floor_divide(query_.shape()[1], x.shape()[1]), 1);
}

Tensor Attention::result() const {
  if (cap_ > 0 || sink_) {
    return ops::cast(ops::matmul(scores(3), with_each_head(value_), choices_), query_.dtype());
  }
  Tensor mask = bias_ && is_visible_ ? ops::where(is_visible_, bias_, kHidden)
                : bias_              ? bias_
                                     : is_visible_;
  Tensor y =
      ops::attention(query_, key_, value_, mask, lengths_, {}, is_causal_, scale_, 0, choices_);
  return ops::cast(y, query_.dtype());
}

// The cap leaves a hidden key hidden.
Tensor Attention::scores(int64_t step) const {
  auto capped = [&](const Tensor& x) {
    return cap_ > 0 ? ops::where(ops::eq(x, kHidden), x, ops::tanh(x / cap_) * cap_) : x;
  };
  Tensor all = ops::matmul(with_each_head(query_), ops::transpose(with_each_head(key_)), choices_);
  all = all * (scale_ != 0 ? Tensor(scale_) : ops::rsqrt(ops::shape_of(query_, 3)));
  if (step == 0) return all;
  if (caps_first) all = capped(all);
  if (bias_) all = all + bias_;
  if (is_visible_) all = ops::where(is_visible_, all, kHidden);
  if (is_causal_) all = ops::where(causal_mask(), all, kHidden);
  if (step == 1) return all;
  if (!caps_first) all = capped(all);
  if (step == 2) return all;
  if (!sink_) return ops::softmax(all, -1);
  Shape column = all.shape();
  column.back() = 1;
  Tensor sink = ops::full(column, ops::reshape(sink_, {-1, 1, 1}), all.dtype());
  return ops::narrow(ops::softmax(ops::concatenate(Tensors{all, sink}, -1), -1), -1, 0,
                     all.shape().back());
}

}  // namespace tenon::onnx
