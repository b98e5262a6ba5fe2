// What planning takes of the heap, and what a plan keeps. Each bound is a quarter of what version
// 0.1 took in the same test.
#include "heap.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct Planning : OnCpu {
  struct Bytes {
    int64_t peak;
    int64_t kept;
  };

  // A program with a symbolic size is planned by its first run. So it gets one more input.
  Bytes plan(std::vector<tn_tensor> outputs, tn_updates updates = 0) const {
    int64_t size = 0;
    must(tn_symbol("n", &size));
    tn_tensor open = tn_placeholder(cpu, TN_F32, &size, 1);
    outputs.push_back(tn_neg(cpu, open));
    tn_program program = tn_compile(cpu, &open, 1, outputs.data(), outputs.size(), updates);
    tn_tensor input = pair(cpu);
    must(tn_clear_cache(cpu, TN_CACHE_PLANS));

    int64_t floor = heap::live_bytes();
    heap::take_peak();
    must(tn_run(cpu, program, &input, 1, outputs.data(), outputs.size()));
    int64_t peak = heap::take_peak() - floor;

    tn_release(program);
    int64_t counted = stat(TN_STAT_CACHE_BYTES);
    int64_t before = heap::live_bytes();
    must(tn_clear_cache(cpu, TN_CACHE_PLANS));
    int64_t kept = before - heap::live_bytes();
    CHECK(counted > kept * 0.95);
    CHECK(counted < kept * 1.1);
    return {peak, kept};
  }

  tn_tensor weight(const Sizes& shape) {
    weights.push_back(tn_variable(cpu, varied(cpu, shape, static_cast<int>(weights.size())), 1));
    return weights.back();
  }
  tn_optimizer adamw() const {
    return tn_adamw(cpu, weights.data(), weights.size(), tn_scalar(cpu, 1e-3), 0.9, 0.999, 1e-8,
                    0.01);
  }

  tn_tensor chain(int64_t ops, tn_tensor (*first)(tn_scope, tn_tensor, tn_tensor)) {
    must(tn_set_option(cpu, TN_OPTION_PENDING_NODES, 2 * ops));
    tn_tensor w = weight({8, 8});
    tn_tensor x = weight({8, 8});
    for (int64_t op = 0; op < ops; op += 4) {
      x = tn_mul(cpu, tn_tanh(cpu, tn_mul(cpu, first(cpu, x, w), w)), tn_scalar(cpu, 0.25));
    }
    return x;
  }

  // The layers of Llama.
  tn_tensor transformer(int layers) {
    constexpr int64_t kWidth = 64;
    const Sizes joined = {1, 16, kWidth};
    const Sizes split = {1, 16, 4, kWidth / 4};
    auto norm = [&](tn_tensor x) { return tn_rms_norm(cpu, x, weight({kWidth}), -1, 1e-5); };
    auto linear = [&](tn_tensor x, const Sizes& shape) {
      return tn_linear(cpu, x, weight(shape), 0);
    };
    auto heads = [&](tn_tensor x) {
      tn_tensor y = tn_reshape(cpu, linear(x, {kWidth, kWidth}), split.data(), split.size());
      return tn_transpose(cpu, y, 1, 2);
    };
    tn_tensor angles = varied(cpu, {16, 8}, 1);
    tn_tensor x = varied(cpu, joined, 0);
    for (int layer = 0; layer < layers; ++layer) {
      tn_tensor h = norm(x);
      tn_tensor query = tn_rotary_embedding(cpu, heads(h), angles, 0);
      tn_tensor key = tn_rotary_embedding(cpu, heads(h), angles, 0);
      h = tn_attention(cpu, query, key, heads(h), 0, 0, 0, 1, 0.25, 0);
      h = tn_reshape(cpu, tn_transpose(cpu, h, 1, 2), joined.data(), joined.size());
      x = tn_add(cpu, x, linear(h, {kWidth, kWidth}));
      h = norm(x);
      tn_tensor gate = tn_silu(cpu, linear(h, {2 * kWidth, kWidth}));
      h = tn_mul(cpu, gate, linear(h, {2 * kWidth, kWidth}));
      x = tn_add(cpu, x, linear(h, {kWidth, 2 * kWidth}));
    }
    return x;
  }

  std::vector<tn_tensor> weights;
};

TEST_CASE_FIXTURE(Planning, "planning takes a few hundred bytes for each op") {
  constexpr int64_t kOps = 20'000;
  CHECK(plan({chain(kOps, tn_add)}).peak / kOps < 1346 / 4);
  CHECK(plan({chain(kOps, tn_matmul)}).peak / kOps < 1785 / 4);
}

TEST_CASE_FIXTURE(Planning, "planning takes a few kilobytes for each variable of AdamW") {
  constexpr int kVariables = 1000;
  std::vector<tn_tensor> gradients(kVariables);
  for (int i = 0; i < kVariables; ++i) {
    weight({300 + i % 7});
    gradients[i] = varied(cpu, {300 + i % 7}, i);
  }
  tn_updates updates = tn_updates_new(cpu);
  must(tn_optimizer_step(adamw(), gradients.data(), kVariables, updates));
  CHECK(plan({}, updates).peak / kVariables < 20'909 / 4);
}

TEST_CASE_FIXTURE(Planning, "the plans of a model of 30 layers are small") {
  tn_tensor loss = tn_sum_all(cpu, transformer(30));
  CHECK(plan({loss}).kept < 547'171 / 4);
  tn_updates updates = tn_updates_new(cpu);
  must(tn_minimize(adamw(), loss, updates));
  CHECK(plan({loss}, updates).kept < 2'776'112 / 4);
}

}  // namespace
}  // namespace tenon::testing
