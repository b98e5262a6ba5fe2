// The whole networks of networks.py, written as the examples write them.

#include <array>
#include <stdexcept>

#include "tenon_models.h"

namespace bench {
namespace {

constexpr double kEpsilon = 1e-5;

// Records layers, each of which takes the next of the weights and of the state.
class Layers {
 public:
  Layers(tn_scope scope, const Arguments& in, size_t first_weight = 0)
      : s_(scope), in_(in), next_weight_(first_weight) {}

  template <size_t kCount>
  std::array<tn_tensor, kCount> take() {
    std::array<tn_tensor, kCount> taken;
    for (tn_tensor& weight : taken) weight = in_.weights.at(next_weight_++);
    return taken;
  }

  tn_tensor linear(tn_tensor x) {
    const auto [weight, bias] = take<2>();
    return tn_linear(s_, x, weight, bias);
  }

  tn_tensor conv(tn_tensor x, int64_t stride, int64_t padding) {
    const int64_t dilation = 1;
    return tn_conv(s_, x, take<1>()[0], 0, &stride, 1, &padding, 1, &dilation, 1, 1);
  }

  tn_tensor max_pool(tn_tensor x, int64_t side, int64_t stride, int64_t padding) const {
    const int64_t window[] = {side, side};
    const int64_t dilation = 1;
    return tn_max_pool(s_, x, window, 2, &stride, 1, &padding, 1, &dilation, 1, 0);
  }

  tn_tensor batch_norm(tn_tensor x) {
    const auto [scale, shift, variance, mean] = take<4>();
    return tn_batch_norm(s_, x, mean, variance, scale, shift, kEpsilon);
  }

  tn_tensor batch_norm_train(tn_tensor x) {
    const auto [scale, shift] = take<2>();
    const tn_tensor mean = in_.state.at(next_state_++);
    const tn_tensor variance = in_.state.at(next_state_++);
    return tn_batch_norm_train(s_, x, mean, variance, scale, shift, in_.updates, 0.1, kEpsilon);
  }

  tn_tensor layer_norm(tn_tensor x, std::array<tn_tensor, 2> norm) const {
    return tn_layer_norm(s_, x, norm[0], norm[1], -1, kEpsilon);
  }

  // Causal, unless it is told the lengths of the texts.
  tn_tensor self_attention(tn_tensor x, int64_t heads, tn_tensor lengths) {
    const auto [query, key, value] = split_heads(linear(x), heads);
    return join_heads(tn_attention(s_, query, key, value, 0, lengths, 0, lengths == 0, 0, 0));
  }

  tn_tensor attend_to_cache(tn_tensor x, int64_t heads, tn_tensor position) {
    const auto [query, key, value] = split_heads(linear(x), heads);
    const int64_t rank = 4;
    const int64_t token_axis[rank] = {0, 0, 1, 0};
    const tn_tensor start =
        tn_mul(s_, position, tn_from_host(s_, TN_I64, &rank, 1, token_axis, sizeof(token_axis)));
    const tn_tensor keys = append_to_cache(key, start);
    const tn_tensor values = append_to_cache(value, start);
    const tn_tensor length = tn_add(s_, position, tn_scalar_int(s_, 1));
    return join_heads(tn_attention(s_, query, keys, values, 0, length, 0, 1, 0, 0));
  }

 private:
  // Queries, keys and values, each [batch, heads, tokens, size].
  std::array<tn_tensor, 3> split_heads(tn_tensor projected, int64_t heads) const {
    const int64_t sizes[] = {3, heads, -1};
    const int64_t axes[] = {2, 0, 3, 1, 4};
    const tn_tensor parts = tn_permute(s_, tn_unflatten(s_, projected, 2, sizes, 3), axes, 5);
    return {tn_select(s_, parts, 0, 0), tn_select(s_, parts, 0, 1), tn_select(s_, parts, 0, 2)};
  }

  tn_tensor join_heads(tn_tensor x) const {
    return tn_flatten(s_, tn_transpose(s_, x, 1, 2), 2, 3);
  }

  tn_tensor append_to_cache(tn_tensor x, tn_tensor start) {
    const tn_tensor cache = in_.state.at(next_state_++);
    const tn_tensor longer = tn_dynamic_update_slice(s_, cache, x, start);
    // A failure here also fails whatever is given these updates.
    tn_release(tn_updates_add(in_.updates, cache, longer));
    return longer;
  }

  tn_scope s_;
  const Arguments& in_;
  size_t next_weight_;
  size_t next_state_ = 0;
};

// The logits of a GPT, from its embedded tokens.
template <class Attend>
tn_tensor gpt_logits(tn_scope s, const Arguments& in, tn_tensor x, int depth, Attend attend,
                     bool recomputes = false) {
  Layers layers(s, in, 2);
  const auto last_norm = layers.take<2>();
  const auto block = [&](tn_tensor input) {
    const tn_tensor attended = attend(layers, layers.layer_norm(input, layers.take<2>()));
    const tn_tensor sum = tn_add(s, layers.linear(attended), input);
    const tn_tensor wide = tn_gelu_tanh(s, layers.linear(layers.layer_norm(sum, layers.take<2>())));
    return tn_add(s, layers.linear(wide), sum);
  };
  for (int layer = 0; layer < depth; ++layer) {
    if (!recomputes) {
      x = block(x);
      continue;
    }
    const tn_tensor input = tn_placeholder(s, TN_F32, in.sizes.data(), 3);
    const tn_tensor output = block(input);
    const tn_tensor given = x;
    tn_release(tn_recompute(s, tn_function_new(s, &input, 1, &output, 1, 0), &given, 1, 0, &x, 1));
  }
  return tn_linear(s, layers.layer_norm(x, last_norm), in.weights[0], 0);
}

tn_tensor mean_loss(tn_scope s, tn_tensor logits, tn_tensor labels) {
  return tn_cross_entropy(s, logits, labels, 0, -100, TN_REDUCTION_MEAN, 0);
}

tn_tensor look_up(tn_scope s, tn_tensor table, tn_tensor ids) {
  return tn_embedding(s, table, ids, -1);
}

tn_tensor gpt_loss(tn_scope s, const Arguments& in, int depth, bool recomputes) {
  const tn_tensor embedded = tn_add(s, look_up(s, in.weights[0], in.inputs[0]), in.weights[1]);
  const auto attend = [](Layers& layers, tn_tensor x) { return layers.self_attention(x, 4, 0); };
  const tn_tensor logits = gpt_logits(s, in, embedded, depth, attend, recomputes);
  return mean_loss(s, tn_flatten(s, logits, 0, 1), in.inputs[1]);
}

}  // namespace

tn_tensor resnet18(tn_scope s, const Arguments& in) {
  Layers layers(s, in);
  const auto conv_norm = [&](tn_tensor x, int64_t stride, int64_t padding) {
    return layers.batch_norm(layers.conv(x, stride, padding));
  };
  tn_tensor x = layers.max_pool(tn_relu(s, conv_norm(in.inputs[0], 2, 3)), 3, 2, 1);
  for (const int64_t stride : {1, 1, 2, 1, 2, 1, 2, 1}) {
    const tn_tensor change = conv_norm(tn_relu(s, conv_norm(x, stride, 1)), 1, 1);
    x = tn_relu(s, tn_add(s, change, stride == 1 ? x : conv_norm(x, stride, 0)));
  }
  const int64_t pixels[] = {2, 3};
  return layers.linear(tn_mean(s, x, pixels, 2, 0));
}

tn_tensor cnn(tn_scope s, const Arguments& in) {
  Layers layers(s, in);
  tn_tensor x = in.inputs[0];
  // The sizes are the batch, the side, and then each stage's channels.
  for (size_t stage = 2; stage < in.sizes.size(); ++stage) {
    x = tn_relu(s, layers.batch_norm_train(layers.max_pool(layers.conv(x, 1, 1), 2, 2, 0)));
    const tn_tensor change = tn_relu(s, layers.batch_norm_train(layers.conv(x, 1, 1)));
    x = tn_relu(s, tn_add(s, x, layers.batch_norm_train(layers.conv(change, 1, 1))));
  }
  return mean_loss(s, layers.linear(tn_mul(s, tn_flatten(s, x, 1, -1), in.inputs[1])),
                   in.inputs[2]);
}

tn_tensor minilm(tn_scope s, const Arguments& in) {
  const tn_tensor ids = in.inputs[0];
  const tn_tensor is_text = in.inputs[1];
  int64_t shape[2];
  if (tn_dims(ids, shape, 2) != 0) throw std::runtime_error("minilm's ids are not a matrix");
  Layers layers(s, in);
  const auto [words, positions] = layers.take<2>();
  tn_tensor x = tn_add(s, look_up(s, words, ids), tn_narrow(s, positions, 0, 0, shape[1]));
  x = layers.layer_norm(x, layers.take<2>());
  const int64_t axis = 1;
  const tn_tensor lengths = tn_sum(s, is_text, &axis, 1, 0);
  for (int layer = 0; layer < 6; ++layer) {
    auto norm = layers.take<2>();
    x = layers.layer_norm(tn_add(s, layers.linear(layers.self_attention(x, 12, lengths)), x), norm);
    norm = layers.take<2>();
    x = layers.layer_norm(tn_add(s, layers.linear(tn_gelu(s, layers.linear(x))), x), norm);
  }
  const tn_tensor total = tn_sum(s, tn_mul(s, x, tn_unsqueeze(s, is_text, 2)), &axis, 1, 0);
  return tn_div(s, total, tn_vector_norm(s, total, &axis, 1, 2, 1));
}

tn_tensor gpt(tn_scope s, const Arguments& in) { return gpt_loss(s, in, 4, false); }
tn_tensor deep_gpt(tn_scope s, const Arguments& in) { return gpt_loss(s, in, 24, false); }
tn_tensor recomputed_gpt(tn_scope s, const Arguments& in) { return gpt_loss(s, in, 24, true); }

tn_tensor gpt2_decode(tn_scope s, const Arguments& in) {
  const tn_tensor embedded =
      tn_add(s, look_up(s, in.weights[0], in.inputs[0]), look_up(s, in.weights[1], in.inputs[1]));
  const tn_tensor position = tn_reshape(s, in.inputs[1], nullptr, 0);
  return gpt_logits(s, in, embedded, 12, [&](Layers& layers, tn_tensor x) {
    return layers.attend_to_cache(x, 12, position);
  });
}

}  // namespace bench
