#include <pthread.h>

#include <cmath>
#include <cstring>

#include "graph/history.h"
#include "ops/contract.h"
#include "ops/index.h"
#include "runtime/inspect.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct BuiltChain : OnDevice {
  void sweep() {
    zero_grad(device, variables);
    backward(device, loss);
  }
  std::vector<uint64_t> gradient_bits() {
    sweep();
    std::vector<uint64_t> bits;
    for (const Ref<Variable>& each : variables) {
      for (double value : values_of(accumulated_gradient(*each))) {
        REQUIRE(std::isnormal(value));
        bits.push_back(std::bit_cast<uint64_t>(value));
      }
    }
    return bits;
  }

  std::vector<Ref<Variable>> variables = {variable(varied({8}, 1)), variable(varied({8}, 2))};
  Tensor loss = ops::sum_all(chain(variables[0]->read(), variables[1]->read()));
};

TEST_CASE_FIXTURE(BuiltChain, "repeated backward passes leave memory flat") {
  for (int round = 0; round < 500; ++round) sweep();
  auto usage = [&] {
    return std::array{stat(Stat::kLiveBytes), stat(Stat::kPoolBytes), stat(Stat::kAllocations),
                      stat(Stat::kCacheMisses), heap_in_use()};
  };
  auto settled = usage();
  for (int round = 500; round < 1500; ++round) sweep();
  CHECK(usage() == settled);
}

TEST_CASE_FIXTURE(BuiltChain, "a gradient's bits depend on neither the pool nor the threads") {
  std::vector<uint64_t> first = gradient_bits();
  for (int other = 1; other <= 64; ++other) {
    Ref<Variable> w = variable(varied({other % 9 + 1}, other));
    backward(device, ops::sum_all(chain(w->read(), w->read(), 4 * other)));
  }
  CHECK(gradient_bits() == first);

  zero_grad(device, variables);
  REQUIRE(stat(Stat::kPoolBytes) > 0);
  device.backend().pool().for_each_retained(
      [](std::byte* memory, size_t bytes) { std::memset(memory, 0xFF, bytes); });  // NaN.
  CHECK(gradient_bits() == first);

  for (int threads : {1, 2, 7}) {
    device.set_option(Option::kThreads, threads);
    CHECK(gradient_bits() == first);
  }
}

TEST_CASE_FIXTURE(OnDevice, "backward adds to gradients until they are zeroed") {
  Ref<Variable> w = variable(vector({1, 2}));
  Tensor loss = ops::sum_all(w->read() * w->read());
  CHECK(values_of(accumulated_gradient(*w)) == Doubles{0, 0});
  backward(device, loss);
  Tensor first = accumulated_gradient(*w);
  backward(device, loss);
  backward(device, loss);
  CHECK(values_of(first) == Doubles{2, 4});
  CHECK(values_of(accumulated_gradient(*w)) == Doubles{6, 12});
  zero_grad(device, {&w, 1});
  CHECK(values_of(accumulated_gradient(*w)) == Doubles{0, 0});
  backward(device, loss);
  CHECK(values_of(accumulated_gradient(*w)) == Doubles{2, 4});
}

TEST_CASE_FIXTURE(OnDevice, "every version of a variable adds to its gradient") {
  Ref<Variable> w = variable(vector({3}));
  Tensor before = w->read();
  assign(device, w, vector({5}));
  Tensor loss = ops::sum_all(before * w->read());
  backward(device, loss);
  CHECK(values_of(loss) == Doubles{15});
  CHECK(values_of(accumulated_gradient(*w)) == Doubles{8});
  CHECK(values_of(gradients(device, loss, Tensors{w->read()})[0]) == Doubles{8});
}

TEST_CASE_FIXTURE(OnDevice, "reading a loss first does not repeat its products") {
  Ref<Variable> w = variable(varied({8, 8}, 1));
  Tensor product = ops::matmul(varied({4, 8}, 2), w->read());
  Tensor loss = ops::sum_all(ops::tanh(product));
  compute({loss});
  CHECK(product.node().is_computed());
  CHECK(rise(Stat::kKernelLaunches, [&] { backward(device, loss); }) == 2);
}

TEST_CASE_FIXTURE(OnDevice, "gradients can be differentiated to any order") {
  Tensor x = watch(vector({2}));
  Tensor y = x * x * x * x;
  for (double expected : {32, 48, 48, 24, 0}) {
    y = gradients(device, ops::sum_all(y), {&x, 1})[0];
    CHECK(values_of(y) == Doubles{expected});
  }
}

TEST_CASE_FIXTURE(OnDevice, "nested watches are not confused") {
  // d/dx (x * d/dy (x + y) at y = x) is 1, and 2 if the inner watch is taken for the outer.
  Tensor x = watch(tensor({}, {1}));
  Tensor y = watch(x);
  Tensor inner = gradients(device, x + y, {&y, 1})[0];
  unwatch(y);
  CHECK(values_of(gradients(device, x * inner, {&x, 1})[0]) == Doubles{1});
  CHECK(values_of(gradients(device, y * y, {&x, 1})[0]) == Doubles{2});
}

TEST_CASE_FIXTURE(OnDevice, "a result keeps its history only while some watch needs it") {
  Tensor a = watch(vector({1}));
  Tensor b = watch(vector({2}));
  Tensor y = ops::exp(a * b);
  compute({y});
  unwatch(a);
  CHECK(values_of(gradients(device, ops::sum_all(y), {&b, 1})[0])[0] ==
        doctest::Approx(std::exp(2)));
  unwatch(b);
  compute({-y});
  CHECK(y.node().inputs.empty());
  CHECK(mentions(failure_of([&] { gradients(device, ops::sum_all(y), {&b, 1}); }), "not watched"));
}

TEST_CASE_FIXTURE(OnDevice, "a wrong loss or source is refused, and an unused source gets zeros") {
  Tensor x = watch(vector({1, 2}));
  Tensor plain = vector({1, 2});
  CHECK(failure_of([&] {
          gradients(device, x, {&x, 1});
        }) == "the loss must have one element, but it is f64[2]");
  CHECK(failure_of([&] {
          gradients(device, ops::sum_all(x), {&plain, 1});
        }) == "wrt[0], f64[2], is not watched, a trainable variable or a placeholder");
  CHECK(mentions(failure_of([&] { backward(device, ops::sum_all(plain)); }), "trainable variable"));
  CHECK(values_of(gradients(device, ops::sum_all(plain), {&x, 1})[0]) == Doubles{0, 0});
  CHECK(values_of(gradients(device, ops::sum_all(stop_gradient(x) * x), {&x, 1})[0]) ==
        Doubles{1, 2});
}

TEST_CASE_FIXTURE(OnDevice, "vjp and jvp apply the Jacobian from either side") {
  Tensor x = watch(vector({1, 1}));
  Tensor y = ops::matmul(tensor({3, 2}, {1, 2, 3, 4, 5, 6}), x);
  CHECK(values_of(vjp(device, {&y, 1}, Tensors{vector({1, 10, 100})}, {&x, 1})[0]) ==
        Doubles{531, 642});
  CHECK(values_of(jvp(device, {&y, 1}, {&x, 1}, Tensors{vector({1, 10})})[0]) ==
        Doubles{21, 43, 65});
}

TEST_CASE("a chain 200,000 ops deep records, differentiates, runs and is freed on a small stack") {
  // ThreadSanitizer keeps its own state on each thread's stack.
  constexpr size_t kStackBytes = kSeesHeap ? 128 << 10 : 2 << 20;
  Doubles found;
  auto work = [](void* result) -> void* {
    OnDevice on;
    Ref<Variable> w = on.variable(on.vector({0.5}));
    Tensor x = w->read();
    for (int i = 1; i < 200'000; ++i) x = x + w->read();
    Tensor loss = ops::sum_all(x);
    backward(on.device, loss);
    *static_cast<Doubles*>(result) = {
        on.values_of(loss)[0], on.values_of(accumulated_gradient(*w))[0],
        on.values_of(gradients(on.device, loss, Tensors{w->read()})[0])[0]};
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, work, &found) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK(found == Doubles{100'000, 200'000, 200'000});
}

TEST_CASE_FIXTURE(OnDevice, "slices add their gradients across gaps, overlaps and axes") {
  Tensor x = watch(varied({2, 6}, 1));
  Tensor loss = ops::sum_all(x) * 0.5 + ops::sum_all(ops::narrow(x, 1, 4, 1)) +
                ops::sum_all(ops::narrow(x, 1, 0, 2)) * 10.0 +
                ops::sum_all(ops::narrow(x, 1, 1, 2)) * 100.0 +
                ops::sum_all(ops::select(x, 0, 1)) * 1000.0;
  CHECK(values_of(gradients(device, loss, {&x, 1})[0]) ==
        Doubles{10.5, 110.5, 100.5, 0.5, 1.5, 0.5, 1010.5, 1110.5, 1100.5, 1000.5, 1001.5, 1000.5});
}

TEST_CASE_FIXTURE(OnDevice, "many slices with steps add their gradients in one pass") {
  constexpr int64_t kLength = 400;
  constexpr int64_t kStep = 100;
  Tensor x = watch(varied({2, kLength}, 1));
  Tensors slices;
  Tensors cotangents;
  Doubles expected(2 * kLength);
  auto add_slice = [&](int64_t start, int64_t stop, int64_t step) {
    slices.push_back(ops::slice_axis(x, 1, start, stop, step));
    Doubles values;
    for (int64_t row = 0; row < 2; ++row) {
      for (int64_t i = start; step > 0 ? i < stop : i > stop; i += step) {
        values.push_back(static_cast<double>(slices.size() + values.size()));
        expected[row * kLength + i] += values.back();
      }
    }
    cotangents.push_back(ops::reshape(vector(values), slices.back().shape()));
  };
  add_slice(350, 2, -7);  // It overlaps the others.
  for (int64_t phase = 0; phase < kStep; ++phase) add_slice(phase, kLength, kStep);

  Tensors gradient = vjp(device, slices, cotangents, {&x, 1});
  std::string plan = explain(device, gradient, PlanFormat::kText);
  size_t whole_writes = 0;
  for (size_t at = 0; (at = plan.find(", 6400 bytes", at + 1)) != std::string::npos;) {
    ++whole_writes;
  }
  CHECK(whole_writes > 0);
  CHECK(whole_writes < 10);
  CHECK(values_of(gradient[0]) == expected);
}

TEST_CASE_FIXTURE(OnDevice, "the gradients of a tensor's rows are put together in one pass") {
  constexpr int64_t kRows = 200;
  Tensor x = watch(varied({kRows, 64}, 1));
  Tensors rows;
  Tensors cotangents;
  for (int64_t row = 0; row < kRows; ++row) {
    rows.push_back(ops::select(x, 0, row));
    cotangents.push_back(vector(Doubles(64, static_cast<double>(row))));
  }
  Tensors gradient = vjp(device, rows, cotangents, {&x, 1});
  CHECK(rise(Stat::kKernelLaunches, [&] { compute(gradient); }) == 1);
  CHECK(values_of(ops::select(gradient[0], 0, 123)) == Doubles(64, 123));
}

TEST_CASE_FIXTURE(OnDevice, "a weight that every step uses needs memory for only a few gradients") {
  constexpr int64_t kWidth = 128;
  constexpr int64_t kWeightBytes = kWidth * kWidth * sizeof(double);
  Ref<Variable> w = variable(varied({kWidth, kWidth}, 1));
  Tensor first = tensor({1}, {0}, DType::kI64);
  Tensor state = varied({1, kWidth}, 2);
  for (int step = 0; step < 100; ++step) {
    state = ops::tanh(ops::matmul(state, w->read()) + ops::embedding(w->read(), first));
  }
  CHECK(rise(Stat::kPeakBytes, [&] { backward(device, ops::sum_all(state)); }) < 20 * kWeightBytes);
}

}  // namespace
}  // namespace tenon::testing
