#include "language_model.h"

namespace bench {
namespace {

std::string block(int64_t layer, const char* part) {
  return "blk." + std::to_string(layer) + "." + part;
}

}  // namespace

// What all the layers share.
struct LanguageModel::Pass {
  const Cache& cache;
  tn_updates updates;
  tn_tensor angles;
  tn_tensor starts;  // Where the new keys and values go.
  tn_tensor length;
};

LanguageModel::LanguageModel(tn_device device, const std::string& path)
    : scope_(tn_scope_open(device)),
      file_(checked(tn_store_load(scope_, path.c_str()))),
      architecture_(read_text(tn_store_metadata(scope_, file_, "general.architecture"))),
      layers_(std::stol(setting("block_count"))),
      head_size_(std::stol(setting("embedding_length")) /
                 std::stol(setting("attention.head_count"))),
      key_heads_(std::stol(setting("attention.head_count_kv"))),
      epsilon_(std::stod(setting("attention.layer_norm_rms_epsilon"))) {
  if (architecture_ != "llama" && architecture_ != "qwen2") {
    throw std::runtime_error("the architecture is " + architecture_ + ", and not llama or qwen2");
  }
}

std::string LanguageModel::setting(const std::string& name) const {
  return read_text(tn_store_metadata(scope_, file_, (architecture_ + "." + name).c_str()));
}

// It is 0 if the file has none.
tn_tensor LanguageModel::weight(tn_scope s, const std::string& name) const {
  return tn_store_has(file_, name.c_str()) == 1 ? tn_store_get(s, file_, name.c_str()) : 0;
}

tn_tensor LanguageModel::dense(tn_scope s, tn_tensor x, const std::string& layer) const {
  return tn_linear(s, x, weight(s, layer + ".weight"), weight(s, layer + ".bias"));
}

tn_tensor LanguageModel::norm(tn_scope s, tn_tensor x, const std::string& layer) const {
  return tn_rms_norm(s, x, weight(s, layer + ".weight"), -1, epsilon_);
}

tn_tensor LanguageModel::attend(tn_scope s, tn_tensor x, int64_t layer, const Pass& pass) const {
  const auto heads = [&](const char* part) {
    const int64_t sizes[] = {-1, head_size_};
    return tn_transpose(s, tn_unflatten(s, dense(s, x, block(layer, part)), 2, sizes, 2), 1, 2);
  };
  const auto turned = [&](tn_tensor t) {
    return tn_rotary_embedding(s, t, pass.angles, architecture_ == "llama");
  };
  const auto remember = [&](tn_tensor variable, tn_tensor fresh) {
    const tn_tensor all = tn_dynamic_update_slice(s, variable, fresh, pass.starts);
    check(tn_updates_add(pass.updates, variable, all));
    return all;
  };
  const tn_tensor queries = turned(heads("attn_q"));
  const tn_tensor keys = remember(pass.cache[2 * layer], turned(heads("attn_k")));
  const tn_tensor values = remember(pass.cache[2 * layer + 1], heads("attn_v"));
  const tn_tensor mixed = tn_attention(s, queries, keys, values, 0, pass.length, 0, true, 0, 0);
  return tn_flatten(s, tn_transpose(s, mixed, 1, 2), 2, 3);
}

LanguageModel::Cache LanguageModel::new_cache(tn_scope s, int64_t sequences,
                                              int64_t capacity) const {
  const int64_t shape[] = {sequences, key_heads_, capacity, head_size_};
  Cache cache(2 * layers_);
  for (tn_tensor& part : cache) {
    const tn_tensor zeros = tn_zeros(s, shape, 4, TN_F16);
    part = checked(tn_variable(s, zeros, /*trainable=*/false));
    tn_release(zeros);
  }
  return cache;
}

tn_program LanguageModel::compile(tn_scope owner, const Cache& cache, bool after_each) const {
  const Scope s(tn_scope_open(owner));
  int64_t shape[4];
  check(tn_shape(cache[0], shape, 4));
  int64_t& count = shape[1];
  check(tn_symbol("count", &count));
  const tn_tensor tokens = tn_placeholder(s, TN_I32, shape, 2);
  const tn_tensor past = tn_placeholder(s, TN_I64, nullptr, 0);
  const tn_tensor positions = tn_add(s, past, tn_arange(s, 0, count, 1, TN_I64));
  const Pass pass = {
      .cache = cache,
      .updates = tn_updates_new(s),
      .angles =
          tn_rotary_angles(s, positions, head_size_, std::stod(setting("rope.freq_base")), TN_F32),
      .starts = tn_mul(s, past, tn_one_hot(s, tn_scalar_int(s, 2), 4, TN_I64)),
      .length = tn_add(s, past, tn_dim_value(s, count)),
  };

  const tn_tensor embeddings = weight(s, "token_embd.weight");
  tn_tensor x = tn_cast(s, tn_embedding(s, embeddings, tokens, -1), TN_F32);
  for (int64_t layer = 0; layer < layers_; ++layer) {
    tn_tensor mixed = attend(s, norm(s, x, block(layer, "attn_norm")), layer, pass);
    // llama.cpp drops the other positions at the same point.
    if (layer == layers_ - 1 && !after_each) {
      x = tn_select(s, x, 1, -1);
      mixed = tn_select(s, mixed, 1, -1);
    }
    x = tn_add(s, dense(s, mixed, block(layer, "attn_output")), x);
    const tn_tensor normal = norm(s, x, block(layer, "ffn_norm"));
    const tn_tensor gate = tn_silu(s, dense(s, normal, block(layer, "ffn_gate")));
    const tn_tensor wide = tn_mul(s, gate, dense(s, normal, block(layer, "ffn_up")));
    x = tn_add(s, dense(s, wide, block(layer, "ffn_down")), x);
  }
  const tn_tensor head = weight(s, "output.weight");
  const tn_tensor logits =
      tn_linear(s, norm(s, x, "output_norm"), head != 0 ? head : embeddings, 0);
  const tn_tensor inputs[] = {tokens, past};
  return checked(tn_compile(owner, inputs, 2, &logits, 1, pass.updates));
}

}  // namespace bench
