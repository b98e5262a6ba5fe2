// Attention and rotary embeddings.
#include <algorithm>
#include <limits>

#include "onnx/node.h"
#include "onnx/ops/attend.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Results attention(const OnnxNode& node) {
  bool is_merged = node.input(0).rank() == 3;
  auto operand = [&](size_t index, const char* heads) {
    return is_merged ? split_heads(node.input(index), node.count(heads)) : node.input(index);
  };
  Tensor key = appended(node.optional(4), operand(1, "kv_num_heads"));
  Tensor value = appended(node.optional(5), operand(2, "kv_num_heads"));
  Attention attention(node, operand(0, "q_num_heads"), key, value);
  if (Tensor mask = node.optional(3)) {
    // The keys past a short mask are hidden.
    bool is_bool = mask.dtype() == DType::kBool;
    if (mask.rank() > 0 && mask.shape().back() != 1) {
      int64_t missing = dims::sub(key.shape()[2], mask.shape().back());
      if (dims::is_symbolic(missing)) missing = 0;
      mask = pad_axis(mask, -1, 0, std::max<int64_t>(missing, 0),
                      is_bool ? 0 : -std::numeric_limits<double>::infinity());
    }
    is_bool ? attention.keep_visible(mask) : attention.add_bias(mask);
  }
  if (node.flag("is_causal")) attention.make_causal(node.has(4) ? node.input(4, 4).shape()[2] : 0);
  if (node.has(6))
    attention.keep_visible(ops::lt(attention.key_places(), on_axis(node.input(6, 1), 0, 4)));
  Tensor y = attention.result();
  Tensor scores =
      node.wants(3)
          ? ops::cast(attention.scores(node.integer("qk_matmul_output_mode", 0)), y.dtype())
          : Tensor();
  return Tensors{is_merged ? merge_heads(y) : y, key, value, scores};
}

// The tables have a row for each of [batch, length].
Tensor rotate_heads(const OnnxNode& node, int64_t heads, const Tensor& cos, const Tensor& sin) {
  const Tensor& x = node.input(0);
  int64_t size = node.count("rotary_embedding_dim", 0, 0);
  auto table = [&](const Tensor& rows) {
    return ops::unsqueeze(size == 0 ? rows : ops::narrow(rows, -1, 0, size / 2), 1);
  };
  Tensor y = rotated(x.rank() == 3 ? split_heads(x, heads) : node.input(0, 4), table(cos),
                     table(sin), node.flag("interleaved"));
  return x.rank() == 3 ? merge_heads(y) : y;
}

Results rotary(const OnnxNode& node) {
  auto rows = [&](size_t index) {
    return node.has(3) ? ops::embedding(node.input(index), node.input(3, 2)) : node.input(index, 3);
  };
  return rotate_heads(node, node.count("num_heads", 0, 0), rows(1), rows(2));
}

void refuse_if(bool is_asked, std::string_view what) {
  if (is_asked) fail(Code::kUnsupported, what, " is not supported");
}

// A vector of one position is where the sequences start.
Results microsoft_rotary(const OnnxNode& node) {
  refuse_if(node.flag("is_packed_batching"), "is_packed_batching");
  const Tensor& x = node.input(0);
  Tensor places = node.input(1);
  int64_t length = x.shape()[normalize_axis(-2, x.rank())];
  if (places.rank() < 2) places = node.scalar(1) + ops::iota({1, length}, 1);
  Tensor cos = ops::embedding(node.input(2), places);
  int64_t heads = node.count("rotary_embedding_dim", 0, 0) > 0
                      ? node.count("num_heads", 0, 0)
                      : dims::floor_divide(x.shape().back(), dims::mul(cos.shape().back(), 2));
  return rotate_heads(node, heads, cos, ops::embedding(node.input(3), places));
}

// The mask holds each sequence's end, or the ends and then the starts, or is 0 for each hidden key.
void add_key_padding(const OnnxNode& node, Attention& attention, const Tensor& mask) {
  refuse_if(mask.rank() == 0 || mask.rank() > 3, concat("a mask of rank ", mask.rank()));
  Tensor is_real = ops::gt(mask, 0);
  if (mask.rank() == 1) {
    int64_t batch = node.input(0).shape()[0];
    Tensor bounds = ops::reshape(mask, {mask.shape()[0] == dims::mul(batch, 2) ? 2 : 1, batch, 1});
    is_real = ops::lt(attention.key_places(), ops::select(bounds, 0, 0));
    if (bounds.shape()[0] == 2)
      is_real =
          ops::logical_and(is_real, ops::ge(attention.key_places(), ops::select(bounds, 0, 1)));
  }
  while (is_real.rank() < 4) is_real = ops::unsqueeze(is_real, 1);
  Tensor hiding =
      ops::cast(node.real("mask_filter_value", -10000), compute_type(node.input(0).dtype()));
  attention.add_bias(ops::where(is_real, 0, hiding));
}

// What Attention and MultiHeadAttention share. The results are theirs, the keys and the values.
Tensors attend_with_past(const OnnxNode& node, const Tensors& fresh, const Tensor& past_key,
                         const Tensor& past_value, size_t mask) {
  Tensor key = appended(past_key, fresh[1]);
  Tensor value = appended(past_value, fresh[2]);
  Attention attention(node, fresh[0], key, value);
  if (node.has(mask)) add_key_padding(node, attention, node.input(mask));
  if (node.has(5)) attention.add_bias(node.input(5));
  // A single query sees every key.
  if (int64_t queries = fresh[0].shape()[2]; node.flag("unidirectional") && queries != 1) {
    if (dims::is_symbolic(queries) && queries != fresh[1].shape()[2]) {
      node.recorder().assume_at_most(2, queries);
    }
    attention.make_causal(dims::sub(key.shape()[2], fresh[1].shape()[2]));
  }
  return {merge_heads(attention.result()), key, value};
}

// It projects its input itself, and its past holds the keys and the values together.
Results microsoft_attention(const OnnxNode& node) {
  refuse_if(node.flag("do_rotary"), "do_rotary");
  refuse_if(node.flag("past_present_share_buffer"), "past_present_share_buffer");
  Tensor all = ops::matmul(node.input(0, 3), node.input(1, 2), node.choices());
  if (node.has(2)) all = all + node.input(2);
  Ints sizes =
      node.integers("qkv_hidden_sizes", Ints(3, dims::floor_divide(all.shape().back(), 3)));
  if (sizes.size() != 3) malformed("qkv_hidden_sizes is ", sizes);
  Tensors fresh = ops::split(all, sizes, -1);
  for (Tensor& part : fresh) part = split_heads(part, node.count("num_heads"));
  auto past = [&](int64_t index) {
    return node.has(4) ? ops::select(node.input(4, 5), 0, index) : Tensor();
  };
  Tensors results = attend_with_past(node, fresh, past(0), past(1), 3);
  return Tensors{results[0], node.wants(1) ? ops::stack(TensorSpan(results).subspan(1)) : Tensor()};
}

// An operand of rank 5 packs several as [batch, length, heads, operands, size]. Keys and values of
// rank 4 come from a cache, and have their bias already.
Results multi_head_attention(const OnnxNode& node) {
  refuse_if(node.has(8) || node.has(9), "a past of a fixed size");
  Tensors fresh;
  for (size_t index = 0; fresh.size() < 3; ++index) {
    const Tensor& x = node.input(index);
    if (x.rank() != 5) fresh.push_back(x);
    while (x.rank() == 5 && fresh.size() < 3) {
      fresh.push_back(
          ops::flatten(ops::select(x, 3, std::ssize(fresh) - static_cast<int64_t>(index)), 2));
    }
  }
  int64_t start = 0;
  for (Tensor& x : fresh) {
    int64_t width = x.rank() == 3 ? x.shape()[2] : 0;
    if (node.has(3) && x.rank() == 3) x = x + ops::narrow(node.input(3, 1), 0, start, width);
    if (x.rank() == 3) x = split_heads(x, node.count("num_heads"));
    start = dims::add(start, width);
  }
  return attend_with_past(node, fresh, node.optional(6), node.optional(7), 4);
}

// The cache has room for `total` keys or more. Each sequence's new ones go at its `places`, and
// zeros follow them.
Tensor cache_with(const Tensor& past, const Tensor& fresh, const Tensor& places, int64_t total) {
  Shape shape = fresh.shape();
  shape[2] = past ? dims::max(past.shape()[2], total) : total;
  Tensor cache = ops::zeros(shape, fresh.dtype());
  if (past) {
    Tensor is_past = ops::lt(ops::iota({shape[2], 1}, 0), on_axis(ops::select(places, 1, 0), 0, 4));
    cache = ops::where(is_past, pad_axis(past, 2, 0, dims::sub(shape[2], past.shape()[2])), cache);
  }
  // Whole rows move, and each sequence is a batch of the scatter.
  return ops::scatter(cache, places, fresh, {1, 3}, {2}, {0}, {0}, {2}, 2, ScatterMode::kSet);
}

// Input 5 has each sequence's length less 1, with the new tokens. A first prompt may be padded at
// its end, and is then longer than that.
Results group_query_attention(const OnnxNode& node) {
  int64_t heads = node.count("num_heads");
  int64_t groups = node.count("kv_num_heads");
  bool is_packed = !node.has(1) || element_count(node.input(1).shape()) == 0;
  Tensors fresh =
      is_packed
          ? ops::split(split_heads(node.input(0), heads + 2 * groups), {heads, groups, groups}, 1)
          : Tensors{split_heads(node.input(0), heads), split_heads(node.input(1), groups),
                    split_heads(node.input(2), groups)};
  int64_t length = fresh[0].shape()[2];
  Tensor ends =
      ops::maximum(ops::cast(ops::flatten(node.input(5)), DType::kI64) + 1, dim_value(length));
  Tensor places = ops::unsqueeze(ends, 1) - dim_value(length) + ops::iota({length}, 0);
  for (size_t i = 0; i < 2 && node.flag("do_rotary"); ++i) {
    auto table = [&](size_t index) {
      return ops::unsqueeze(
          ops::embedding(node.input(index), node.has(9) ? node.input(9, 2) : places), 1);
    };
    fresh[i] = rotated(fresh[i], table(7), table(8), node.flag("rotary_interleaved"));
  }
  auto past = [&](size_t index) { return node.has(index) ? node.input(index, 4) : Tensor(); };
  Tensor key = cache_with(past(3), fresh[1], places, node.dim(6));
  Tensor value = cache_with(past(4), fresh[2], places, node.dim(6));

  Attention attention(node, fresh[0], key, value);
  attention.caps_first = true;
  attention.make_causal_within(ends);
  if (int64_t window = node.integer("local_window_size", -1); window >= 0) {
    attention.keep_visible(
        ops::gt(attention.key_places(), ops::unsqueeze(ops::unsqueeze(places, 1), -1) - window));
  }
  if (node.has(10)) {
    attention.add_bias(
        pad_axis(node.input(10, 4), 3, 0, dims::sub(key.shape()[2], node.input(10).shape()[3])));
  }
  if (node.has(11) || node.flag("smooth_softmax"))
    attention.add_sink(node.has(11) ? node.input(11) : Tensor(0.0));
  return Tensors{merge_heads(attention.result()), key, value};
}

constexpr Operator kAttention[] = {
    {"Attention", attention},
    {"RotaryEmbedding", rotary},
    {"com.microsoft.Attention", microsoft_attention},
    {"com.microsoft.GroupQueryAttention", group_query_attention},
    {"com.microsoft.MultiHeadAttention", multi_head_attention},
    {"com.microsoft.RotaryEmbedding", microsoft_rotary},
};

}  // namespace

Family attention_family() { return kAttention; }

}  // namespace tenon::onnx
