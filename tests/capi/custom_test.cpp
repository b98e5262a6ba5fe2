#include <algorithm>
#include <cstring>
#include <functional>
#include <thread>

#include "capi/call.h"
#include "runtime/device.h"
#include "runtime/plan_cache.h"
#include "support.h"

namespace tenon::testing {
namespace {

// Multiplies by the float in its payload.
struct Scaling : OnCpu {
  Scaling() {
    for (tn_role role : {TN_ROLE_INFER, TN_ROLE_KERNEL, TN_ROLE_REVERSE}) {
      REQUIRE(tn_custom_set(family, role, serve) == 0);
    }
  }
  Scaling(const Scaling&) = delete;
  Scaling& operator=(const Scaling&) = delete;
  ~Scaling() { tn_release(cpu); }  // While the callbacks' state is still here.

  static Scaling& self(uint64_t user) { return *std::bit_cast<Scaling*>(user); }

  static void serve(uint64_t user, tn_call call) {
    Scaling& test = self(user);
    float factor = 0;
    std::memcpy(&factor, tn_call_payload(call), sizeof(factor));
    Sizes shape(tn_rank(tn_call_input(0, call, 0)));
    tn_dims(tn_call_input(0, call, 0), shape.data(), shape.size());
    switch (tn_call_role(call)) {
      case TN_ROLE_INFER:
        tn_call_set_output_type(call, 0, TN_F32, shape.data(), shape.size());
        break;
      case TN_ROLE_REVERSE:
        tn_call_set_gradient(call, 0, test.scale(tn_call_upstream(0, call, 0), factor));
        break;
      case TN_ROLE_PREPARE:
        tn_call_set_state(call, user, 1000, [](uint64_t state) { ++self(state).states_destroyed; });
        break;
      default:
        test.ran.push_back(factor);
        if (test.in_kernel) test.in_kernel(call);
        const auto* in = static_cast<const float*>(tn_call_input_data(call, 0));
        auto* out = static_cast<float*>(tn_call_output_data(call, 0));
        for (int64_t i = 0; out != nullptr && i < shape[0]; ++i) out[i] = in[i] * factor;
    }
    tn_call_finish(call, nullptr);
  }

  tn_tensor scale(tn_tensor x, float factor) const {
    tn_tensor y = 0;
    tn_release(tn_custom_apply(cpu, family, &x, 1, &factor, sizeof(factor), &y, 1));
    return y;
  }
  static std::string evaluation_error(tn_tensor x) { return message_of(tn_eval(&x, 1)); }

  Floats ran;
  int destroyed = 0;
  int states_destroyed = 0;
  std::function<void(tn_call)> in_kernel;
  tn_custom family = tn_custom_new(cpu, "scale", std::bit_cast<uint64_t>(this),
                                   [](uint64_t user) { ++self(user).destroyed; });
};

TEST_CASE_FIXTURE(Scaling, "a custom op computes, and differentiates to any order") {
  tn_tensor w = tn_variable(cpu, pair(cpu), 1);
  tn_tensor loss = tn_sum_all(cpu, tn_square(cpu, scale(w, 3)));
  CHECK(values_of(loss) == Floats{45});
  for (int round = 0; round < 2; ++round) REQUIRE(message_of(tn_backward(loss)) == "");
  CHECK(values_of(tn_grad(cpu, w)) == Floats{36, 72});
  tn_tensor slope = 0;
  tn_tensor curvature = 0;
  REQUIRE(tn_gradients(cpu, loss, &w, 1, &slope) == 0);
  REQUIRE(tn_gradients(cpu, tn_sum_all(cpu, slope), &w, 1, &curvature) == 0);
  CHECK(values_of(curvature) == Floats{18, 18});
}

TEST_CASE_FIXTURE(Scaling, "a callback learns its inputs, its payload and the gradients needed") {
  tn_custom_set(family, TN_ROLE_REVERSE, [](uint64_t user, tn_call call) {
    CHECK(tn_call_input_count(call) == 2);
    CHECK(tn_call_payload_bytes(call) == 4);
    CHECK(tn_call_needs_gradient(call, 0) == 1);
    CHECK(tn_call_needs_gradient(call, 1) == 0);
    CHECK(tn_call_needs_gradient(call, 2) == -1);
    serve(user, call);
  });
  const tn_tensor inputs[] = {tn_variable(cpu, pair(cpu), 1), tn_variable(cpu, pair(cpu), 0)};
  const float factor = 3;
  tn_tensor y = 0;
  REQUIRE(tn_custom_apply(cpu, family, inputs, 2, &factor, sizeof(factor), &y, 1) == 0);
  REQUIRE(message_of(tn_backward(tn_sum_all(cpu, y))) == "");
  CHECK(values_of(tn_grad(cpu, inputs[0])) == Floats{3, 3});
}

TEST_CASE_FIXTURE(Scaling, "payloads never share a plan, even when their hashes collide") {
  capi::Call("test").device(cpu, "cpu").device->plans().hash_mask = 0;
  CHECK(values_of(scale(pair(cpu), 2)) == Floats{2, 4});
  CHECK(values_of(scale(pair(cpu), 3)) == Floats{3, 6});
  CHECK(values_of(scale(pair(cpu), 2)) == Floats{2, 4});
  CHECK(stat(TN_STAT_CACHE_MISSES) == 2);
  tn_tensor x = pair(cpu);
  CHECK(values_of(tn_add(cpu, scale(x, 10), scale(x, 100))) == Floats{110, 220});
}

TEST_CASE_FIXTURE(Scaling, "a failing callback gives its message and changes nothing") {
  tn_tensor a = tn_variable(cpu, pair(cpu), 0);
  tn_tensor b = tn_variable(cpu, pair(cpu), 0);
  tn_updates updates = tn_updates_new(cpu);
  tn_updates_add(updates, a, tn_neg(cpu, a));
  tn_updates_add(updates, b, scale(b, 2));
  tn_program step = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  in_kernel = [](tn_call call) { tn_call_finish(call, "out of coffee"); };
  tn_error error = tn_run(cpu, step, nullptr, 0, nullptr, 0);
  CHECK(tn_error_code(error) == TN_CALLBACK_FAILED);
  CHECK(message_of(error) == "run: the kernel callback of scale failed: out of coffee");
  CHECK(code_of(tn_apply(updates, nullptr, 0)) == TN_CALLBACK_FAILED);
  CHECK(values_of(a) == Floats{1, 2});
  CHECK(values_of(b) == Floats{1, 2});
  in_kernel = nullptr;
  REQUIRE(tn_run(cpu, step, nullptr, 0, nullptr, 0) == 0);
  CHECK(values_of(b) == Floats{2, 4});
}

TEST_CASE_FIXTURE(Scaling, "a callback that does not finish, or sets a wrong result, fails") {
  tn_custom_set(family, TN_ROLE_KERNEL, [](uint64_t, tn_call) {});
  tn_custom_set(family, TN_ROLE_REVERSE, [](uint64_t, tn_call call) {
    tn_release(tn_call_set_gradient(call, 0, floats(tn_device_of(call), {1}, {1})));
    tn_call_finish(call, nullptr);
  });
  tn_tensor y = scale(tn_variable(cpu, pair(cpu), 1), 2);
  CHECK(evaluation_error(y) == "eval: the kernel callback of scale returned without finishing");
  CHECK(message_of(tn_backward(tn_sum_all(cpu, y))) ==
        "backward: the reverse callback of scale failed: call_set_gradient: input 0 is f32[2], but "
        "its gradient is f32[1]");
  CHECK(message_of(tn_custom_set_ordered(family, 1)) ==
        "custom_set_ordered: scale has been applied, so it can no longer change");
}

TEST_CASE_FIXTURE(Scaling, "a callback may compute, but not re-enter what it is part of") {
  tn_tensor w = tn_variable(cpu, pair(cpu), 0);
  tn_tensor y = scale(w, 2);
  tn_updates updates = tn_updates_new(cpu);
  tn_updates_add(updates, w, y);
  tn_program step = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  std::vector<tn_code> codes;
  in_kernel = [&](tn_call) {
    CHECK(values_of(tn_neg(cpu, w)) == Floats{-1, -2});
    codes = {code_of(tn_eval(&y, 1)), code_of(tn_run(cpu, step, nullptr, 0, nullptr, 0)),
             code_of(tn_assign(w, pair(cpu)))};
  };
  REQUIRE(message_of(tn_run(cpu, step, nullptr, 0, nullptr, 0)) == "");
  CHECK(codes == std::vector<tn_code>(3, TN_INVALID_ARGUMENT));
  CHECK(values_of(w) == Floats{2, 4});
}

TEST_CASE_FIXTURE(Scaling, "a reentrant family's kernels nest, to a depth of 64") {
  REQUIRE(tn_custom_set_reentrant(family, 1) == 0);
  std::string refusal;
  in_kernel = [&](tn_call) { refusal += evaluation_error(scale(pair(cpu), 2)); };
  CHECK(values_of(scale(pair(cpu), 2)) == Floats{2, 4});
  CHECK(ran.size() == 64);
  CHECK(refusal == "eval: the kernel callback of scale re-entered the op that it is part of");
}

TEST_CASE_FIXTURE(Scaling, "a thread that joins a callback never waits for the callback's caller") {
  tn_tensor w = tn_variable(cpu, pair(cpu), 0);
  tn_updates updates = tn_updates_new(cpu);
  tn_updates_add(updates, w, scale(w, 2));
  tn_program step = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  std::vector<tn_code> codes;
  in_kernel = [&](tn_call call) {
    std::thread([&] {
      codes = {code_of(tn_call_join(call)), code_of(tn_assign(w, pair(cpu)))};
    }).join();
  };
  REQUIRE(message_of(tn_run(cpu, step, nullptr, 0, nullptr, 0)) == "");
  CHECK(codes == std::vector<tn_code>{TN_OK, TN_INVALID_ARGUMENT});
  CHECK(values_of(w) == Floats{2, 4});
}

TEST_CASE_FIXTURE(Scaling, "recording never runs a kernel callback") {
  tn_set_option(cpu, TN_OPTION_PENDING_NODES, 2);
  tn_tensor x = scale(pair(cpu), 2);
  for (int i = 0; i < 10; ++i) x = tn_neg(cpu, x);
  CHECK(ran.empty());
}

TEST_CASE_FIXTURE(Scaling, "ordered ops run once each, in recording order, wanted or not") {
  tn_custom_set_ordered(family, 1);
  tn_tensor x = pair(cpu);
  scale(x, 1);
  tn_tensor second = scale(x, 2);
  scale(x, 2);
  tn_tensor last = scale(x, 3);
  CHECK(values_of(tn_add(cpu, last, second)) == Floats{5, 10});
  CHECK(values_of(tn_mul(cpu, last, second)) == Floats{6, 24});
  CHECK(ran == Floats{1, 2, 2, 3});
}

TEST_CASE_FIXTURE(Scaling, "a program runs its ordered ops in recording order every time") {
  tn_custom_set_ordered(family, 1);
  int64_t size = 0;
  tn_symbol("size", &size);
  tn_tensor x = tn_placeholder(cpu, TN_F32, &size, 1);
  tn_tensor first = scale(x, 1);
  tn_tensor fixed = scale(pair(cpu), 2);
  tn_tensor again = scale(x, 1);
  tn_tensor total = tn_add(cpu, tn_add(cpu, scale(x, 3), again), tn_add(cpu, fixed, first));
  tn_program program = tn_compile(cpu, &x, 1, &total, 1, 0);
  tn_tensor input = pair(cpu);
  for (int run = 0; run < 2; ++run) REQUIRE(tn_run(cpu, program, &input, 1, &total, 1) == 0);
  CHECK(values_of(total) == Floats{7, 14});
  CHECK(ran == Floats{1, 2, 1, 3, 1, 2, 1, 3});
}

TEST_CASE_FIXTURE(OnCpu,
                  "an op with constant inputs waits for a program if any output is symbolic") {
  int64_t size = 0;
  tn_symbol("size", &size);
  // It gives a 1, and then `size` of them.
  auto serve = [](uint64_t symbol, tn_call call) {
    const int64_t sizes[] = {1, static_cast<int64_t>(symbol)};
    for (int64_t index = 0; index < 2; ++index) {
      if (tn_call_role(call) == TN_ROLE_INFER) {
        tn_call_set_output_type(call, index, TN_F32, &sizes[index], 1);
      } else {
        std::fill_n(static_cast<float*>(tn_call_output_data(call, index)),
                    tn_device_bytes(tn_call_output(0, call, index)) / sizeof(float), 1.0F);
      }
    }
    tn_call_finish(call, nullptr);
  };
  tn_custom family = tn_custom_new(cpu, "ones", size, nullptr);
  for (tn_role role : {TN_ROLE_INFER, TN_ROLE_KERNEL}) tn_custom_set(family, role, serve);
  tn_tensor ones[2] = {};
  REQUIRE(message_of(tn_custom_apply(cpu, family, nullptr, 0, nullptr, 0, ones, 2)) == "");
  tn_tensor x = tn_placeholder(cpu, TN_F32, &size, 1);
  tn_tensor y = tn_add(cpu, x, tn_neg(cpu, ones[1]));
  tn_program program = tn_compile(cpu, &x, 1, &y, 1, 0);
  tn_tensor input = pair(cpu);
  REQUIRE(message_of(tn_run(cpu, program, &input, 1, &y, 1)) == "");
  CHECK(values_of(y) == Floats{0, 1});
}

TEST_CASE_FIXTURE(Scaling,
                  "the first program over an ordered op's placeholders runs it, read or not") {
  tn_custom_set_ordered(family, 1);
  int64_t size = 2;
  tn_tensor x = tn_placeholder(cpu, TN_F32, &size, 1);
  tn_tensor other = tn_placeholder(cpu, TN_F32, &size, 1);
  scale(x, 1);
  scale(tn_add(cpu, x, other), 2);
  tn_tensor y = scale(x, 3);
  tn_tensor input = pair(cpu);
  tn_tensor result = 0;
  for (int programs = 0; programs < 2; ++programs) {
    REQUIRE(tn_run(cpu, tn_compile(cpu, &x, 1, &y, 1, 0), &input, 1, &result, 1) == 0);
  }
  CHECK(ran == Floats{1, 3, 3});
}

TEST_CASE_FIXTURE(Scaling, "compiling a detached ordered op runs earlier ones first") {
  tn_custom_set_ordered(family, 1);
  scale(pair(cpu), 1);
  tn_tensor constant = tn_detach(cpu, scale(pair(cpu), 2));
  tn_tensor y = tn_add(cpu, constant, scale(pair(cpu), 3));
  tn_program program = tn_compile(cpu, nullptr, 0, &y, 1, 0);
  CHECK(ran == Floats{1, 2});
  REQUIRE(tn_run(cpu, program, nullptr, 0, &y, 1) == 0);
  CHECK(ran == Floats{1, 2, 3});
  CHECK(values_of(y) == Floats{5, 10});
}

TEST_CASE_FIXTURE(Scaling, "a cancelled compile skips no ordered op") {
  tn_custom_set_ordered(family, 1);
  scale(pair(cpu), 1);
  tn_tensor y = tn_detach(cpu, scale(pair(cpu), 2));
  tn_scope cancelled = tn_scope_open(cpu);
  REQUIRE(tn_scope_cancel(cancelled) == 0);
  tn_compile(cancelled, nullptr, 0, &y, 1, 0);
  REQUIRE(tn_synchronize(cpu) == 0);
  CHECK(ran == Floats{1, 2});
}

TEST_CASE_FIXTURE(Scaling, "a compile that fails leaves each ordered op to run once, in order") {
  tn_custom_set_ordered(family, 1);
  int64_t size = 2;
  tn_tensor x = tn_placeholder(cpu, TN_F32, &size, 1);
  scale(pair(cpu), 1);
  tn_tensor length = tn_sum_all(cpu, scale(pair(cpu), 2));
  scale(pair(cpu), 3);
  scale(x, 4);
  tn_tensor prefix = tn_dynamic_truncate(cpu, x, length, 0);
  CHECK(code_of(tn_compile(cpu, &x, 1, &prefix, 1, 0)) == TN_UNSUPPORTED);
  REQUIRE(tn_synchronize(cpu) == 0);
  CHECK(ran == Floats{1, 2, 3});

  tn_tensor input = pair(cpu);
  REQUIRE(tn_run(cpu, tn_compile(cpu, &x, 1, nullptr, 0, 0), &input, 1, nullptr, 0) == 0);
  CHECK(ran == Floats{1, 2, 3, 4});
}

TEST_CASE_FIXTURE(Scaling, "synchronizing runs the ordered ops that wait") {
  tn_custom_set_ordered(family, 1);
  scale(pair(cpu), 2);
  REQUIRE(tn_synchronize(cpu) == 0);
  CHECK(ran == Floats{2});
}

TEST_CASE_FIXTURE(Scaling, "prepared states have their own cache, and each is destroyed once") {
  tn_custom_set(family, TN_ROLE_PREPARE, serve);
  tn_set_option(cpu, TN_OPTION_CUSTOM_ENTRIES, 2);
  in_kernel = [&](tn_call call) {
    CHECK(tn_call_state(call) == std::bit_cast<uint64_t>(static_cast<Scaling*>(this)));
  };
  for (float factor : {1, 1, 2, 3}) values_of(scale(pair(cpu), factor));
  CHECK(stat(TN_STAT_CUSTOM_HITS) == 1);
  CHECK(stat(TN_STAT_CUSTOM_MISSES) == 3);
  CHECK(stat(TN_STAT_CUSTOM_EVICTIONS) == 1);
  CHECK(stat(TN_STAT_CUSTOM_ENTRIES) == 2);
  CHECK(stat(TN_STAT_CUSTOM_BYTES) >= 2000);
  CHECK(states_destroyed == 1);
  tn_clear_cache(cpu, TN_CACHE_CUSTOM);
  CHECK(stat(TN_STAT_CUSTOM_BYTES) == 0);
  CHECK(states_destroyed == 3);
}

TEST_CASE_FIXTURE(Scaling, "a family lives for as long as a graph needs it") {
  tn_tensor y = scale(pair(cpu), 2);
  tn_release(family);
  CHECK(destroyed == 0);
  CHECK(values_of(y) == Floats{2, 4});
  CHECK(destroyed == 1);
  tn_release(tn_custom_new(0, nullptr, std::bit_cast<uint64_t>(static_cast<Scaling*>(this)),
                           [](uint64_t user) { ++self(user).destroyed; }));
  CHECK(destroyed == 2);
}

TEST_CASE_FIXTURE(Scaling, "a payload past the limit is refused") {
  std::vector<char> payload((1 << 20) + 1);
  tn_tensor x = pair(cpu);
  tn_tensor y = 0;
  CHECK(code_of(tn_custom_apply(cpu, family, &x, 1, payload.data(), payload.size(), &y, 1)) ==
        TN_LIMIT_EXCEEDED);
  CHECK(tn_error_code(y) == TN_LIMIT_EXCEEDED);
}

TEST_CASE_FIXTURE(Scaling, "ops that differ only in how many outputs they have are not merged") {
  tn_callback count_outputs = [](uint64_t, tn_call call) {
    int64_t count = tn_call_output_count(call);
    for (int64_t i = 0; i < count; ++i) {
      if (tn_call_role(call) == TN_ROLE_INFER) {
        tn_call_set_output_type(call, i, TN_F32, nullptr, 0);
      } else {
        *static_cast<float*>(tn_call_output_data(call, i)) = static_cast<float>(10 * count + i);
      }
    }
    tn_call_finish(call, nullptr);
  };
  for (tn_role role : {TN_ROLE_INFER, TN_ROLE_KERNEL}) tn_custom_set(family, role, count_outputs);
  tn_tensor outputs[3] = {};
  REQUIRE(tn_custom_apply(cpu, family, nullptr, 0, nullptr, 0, &outputs[0], 1) == 0);
  REQUIRE(tn_custom_apply(cpu, family, nullptr, 0, nullptr, 0, &outputs[1], 2) == 0);
  REQUIRE(tn_eval(outputs, 3) == 0);
  CHECK(values_of(outputs[0]) == Floats{10});
  CHECK(values_of(outputs[1]) == Floats{20});
  CHECK(values_of(outputs[2]) == Floats{21});
}

TEST_CASE_FIXTURE(Scaling, "a program refuses a size that would run an ordered op twice") {
  tn_custom_set_ordered(family, 1);
  int64_t size = 2;
  tn_tensor x = tn_placeholder(cpu, TN_F32, &size, 1);
  tn_tensor cut = tn_dynamic_truncate(cpu, x, tn_sum_all(cpu, scale(x, 1)), 0);
  CHECK(code_of(tn_compile(cpu, &x, 1, &cut, 1, 0)) == TN_UNSUPPORTED);
}

TEST_CASE_FIXTURE(Scaling, "vmap refuses a custom op by name, unless its inputs are not mapped") {
  int64_t size = 2;
  tn_tensor shared = pair(cpu);
  tn_tensor rows = floats(cpu, {2, 2}, {1, 2, 3, 4});
  auto mapped = [&](const auto& body, tn_tensor* output) {
    tn_tensor row = tn_placeholder(cpu, TN_F32, &size, 1);
    tn_tensor y = body(row);
    return message_of(tn_vmap(cpu, tn_function_new(cpu, &row, 1, &y, 1, 0), &rows, 1, output, 1));
  };
  tn_tensor output = 0;
  std::string refusal = mapped([&](tn_tensor row) { return scale(row, 3); }, &output);
  CHECK(refusal.find("the custom op scale has no batching rule") != std::string::npos);
  REQUIRE(mapped([&](tn_tensor row) { return tn_add(cpu, row, scale(shared, 3)); }, &output) == "");
  CHECK(values_of(output) == Floats{4, 8, 6, 10});
}

TEST_CASE_FIXTURE(Scaling, "a custom op runs in each iteration of a scan, and has its gradient") {
  int64_t size = 2;
  const tn_tensor inputs[] = {tn_watch(cpu, pair(cpu)),
                              tn_watch(cpu, floats(cpu, {3, 2}, {1, 0, 0, 1, 1, 1}))};
  const tn_tensor own[] = {tn_placeholder(cpu, TN_F32, &size, 1),
                           tn_placeholder(cpu, TN_F32, &size, 1)};
  tn_tensor next = scale(tn_add(cpu, own[0], own[1]), 2);
  tn_function body = tn_function_new(cpu, own, 2, &next, 1, 0);
  tn_tensor last = 0;
  REQUIRE(message_of(tn_scan(cpu, body, inputs, 2, 1, -1, 0, &last, 1)) == "");
  // The last state is 8 * first + 8 * x[0] + 4 * x[1] + 2 * x[2].
  CHECK(values_of(last) == Floats{18, 22});
  CHECK(ran == Floats{2, 2, 2});
  tn_tensor gradients[2] = {};
  tn_tensor loss = tn_sum_all(cpu, tn_square(cpu, last));
  REQUIRE(message_of(tn_gradients(cpu, loss, inputs, 2, gradients)) == "");
  CHECK(values_of(gradients[0]) == Floats{288, 352});
  CHECK(values_of(gradients[1]) == Floats{288, 352, 144, 176, 72, 88});
}

TEST_CASE_FIXTURE(Scaling, "a function may not hold an ordered op") {
  tn_custom_set_ordered(family, 1);
  int64_t size = 2;
  tn_tensor x = tn_placeholder(cpu, TN_F32, &size, 1);
  tn_tensor y = tn_neg(cpu, scale(x, 2));
  tn_function body = tn_function_new(cpu, &x, 1, &y, 1, 0);
  CHECK(tn_error_code(body) == TN_UNSUPPORTED);
  CHECK(message_of(body).find("may not hold an ordered custom op") != std::string::npos);
  CHECK(ran.empty());
}

}  // namespace
}  // namespace tenon::testing
