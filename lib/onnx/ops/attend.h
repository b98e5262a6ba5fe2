// What the attention operators share. Operands are [batch, heads, length, size].
#pragma once

#include "onnx/node.h"

namespace tenon::onnx {

// Between that and [batch, length, heads * size].
Tensor split_heads(const Tensor& x, int64_t heads);
Tensor merge_heads(const Tensor& x);

// `fresh` after `past`, which may be none.
Tensor appended(const Tensor& past, const Tensor& fresh);

// Turns pairs among the first elements of x's last axis, two for each entry along the tables' own.
// The tables broadcast to that.
Tensor rotated(const Tensor& x, const Tensor& cos, const Tensor& sin, bool interleaved);

class Attention {
 public:
  // The node gives the scale and the cap on the scores.
  Attention(const OnnxNode& node, Tensor query, Tensor key, Tensor value);

  // Each broadcasts to [batch, heads, queries, keys].
  void add_bias(const Tensor& bias);
  void keep_visible(const Tensor& is_visible);
  // Query i sees the keys up to i + `offset`.
  void make_causal(int64_t offset);
  // The same, where only the first `lengths[batch]` keys are real and the last query sees them all.
  void make_causal_within(const Tensor& lengths);
  // A score for each head that joins the softmax, and has no value.
  void add_sink(const Tensor& scores) { sink_ = scores; }

  // i64[keys] and i64[queries, 1].
  Tensor key_places() const;
  Tensor query_places() const;

  Tensor result() const;
  // The scaled products, then with the bias, then capped, and then the weights.
  Tensor scores(int64_t step) const;
  // ONNX Runtime's operators cap the scores before they add the bias, and ONNX's after.
  bool caps_first = false;

 private:
  Tensor causal_mask() const;
  Tensor with_each_head(const Tensor& x) const;

  Tensor query_;
  Tensor key_;
  Tensor value_;
  double scale_;
  double cap_;
  Choices choices_;
  Tensor bias_;
  Tensor is_visible_;
  bool is_causal_ = false;
  Tensor lengths_;
  Tensor sink_;
};

}  // namespace tenon::onnx
