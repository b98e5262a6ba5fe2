#include <cmath>
#include <thread>

#include "graph/history.h"
#include "ops/contract.h"
#include "ops/index.h"
#include "runtime/data_sizes.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct Compiling : OnDevice {
  Program compile(const Tensors& inputs, const Tensors& outputs,
                  const std::vector<Update>& updates = {}) {
    return {device, inputs, outputs, updates};
  }
  static Tensor input(const Shape& shape, DType dtype = DType::kF64) {
    return placeholder({dtype, shape});
  }
  Tensor index(double position) { return vector({position}, DType::kI64); }
  static const std::byte* address_of(const Ref<Variable>& each) { return each->snapshot()->data(); }
};

TEST_CASE_FIXTURE(Compiling, "a program reads variables afresh, and all else is constant") {
  Ref<Variable> w = variable(vector({2}));
  Tensor x = input({1});
  Program program = compile({x}, {x * w->read() + detach(w->read() * 100.0)});
  Tensors first = run(program, {vector({3})});
  assign(device, w, vector({5}));
  CHECK(values_of(run(program, {vector({3})})[0]) == Doubles{215});
  CHECK(values_of(first[0]) == Doubles{206});
}

TEST_CASE_FIXTURE(Compiling, "a program's constant parts are computed once") {
  Tensor x = input({4, 4});
  Tensor c = varied({4, 4}, 1);
  Program program = compile({x}, {x + ops::matmul(ops::matmul(c, c), c)});
  CHECK(rise(Stat::kKernelLaunches, [&] { run(program, {c}); }) == 1);
}

TEST_CASE_FIXTURE(Compiling, "a value that would freeze a variable in silence is refused") {
  Ref<Variable> w = variable(vector({2}), false);
  Tensor old = w->read();
  Tensor doubled = old * 2.0;
  compute({doubled});
  assign(device, w, vector({3}));
  CHECK(mentions(failure_of([&] { compile({}, {old + w->read()}); }), "two versions"));
  CHECK(mentions(failure_of([&] { compile({}, {-doubled}); }), "can no longer be recomputed"));
  CHECK(values_of(run(compile({}, {detach(doubled) + w->read()}), {})[0]) == Doubles{7});
}

TEST_CASE_FIXTURE(Compiling, "wrong placeholders and inputs are named") {
  Tensor x = input({2});
  CHECK(mentions(failure_of([&] { compile({}, {-x}); }), "f64[2], that is not among the inputs"));
  CHECK(mentions(failure_of([&] { compile({x, x}, {-x}); }), "same placeholder"));
  CHECK(mentions(failure_of([&] { compile({-x}, {-x}); }), "is not a placeholder"));
  CHECK(mentions(failure_of([&] { values_of(-x); }), "only a program"));
  CHECK(failure_of([&] { run(compile({x}, {-x}), {vector({1})}); }) ==
        "inputs[0] must be f64[2], but it is f64[1]");
}

TEST_CASE_FIXTURE(Compiling, "updates are all computed from the old state") {
  Ref<Variable> a = variable(vector({1}));
  Ref<Variable> b = variable(vector({2}));
  Program step = compile({}, {a->read()}, {{a, b->read()}, {b, a->read() + b->read()}});
  for (double expected : {1, 2, 3, 5, 8}) CHECK(values_of(run(step, {})[0]) == Doubles{expected});
}

TEST_CASE_FIXTURE(Compiling, "an update is in place unless something shares the buffer") {
  Ref<Variable> w = variable(vector({0}));
  Program step = compile({}, {}, {{w, w->read() + 1.0}});
  const std::byte* home = address_of(w);
  run(step, {});
  CHECK(address_of(w) == home);
  Tensor held = w->read();
  run(step, {});
  CHECK(values_of(held) == Doubles{1});
  CHECK(values_of(w->read()) == Doubles{2});
}

TEST_CASE_FIXTURE(Compiling, "a weight that is overwritten in place is packed afresh") {
  Ref<Variable> w = variable(ops::ones({64, 64}, DType::kF32));
  Tensor x = input({8, 64}, DType::kF32);
  Program forward = compile({x}, {ops::amax_all(ops::matmul(x, w->read()))});
  Program grow = compile({}, {}, {{w, w->read() * 2.0}});
  for (double expected : {64, 128, 256}) {
    for (int repeat = 0; repeat < 3; ++repeat) {
      CHECK(values_of(run(forward, {ops::ones({8, 64}, DType::kF32)})[0]) == Doubles{expected});
    }
    run(grow, {});
  }
}

TEST_CASE_FIXTURE(Compiling, "a failed run stores nothing, and puts back the slices it wrote") {
  Ref<Variable> count = variable(vector({0}), false);
  Ref<Variable> cache = variable(vector({1, 2, 3}), false);
  Tensor at = input({1}, DType::kI64);
  Tensor pick = input({1}, DType::kI64);
  Tensor written = ops::dynamic_update_slice(cache->read(), vector({9}), at);
  Program step = compile({at, pick}, {ops::index_select(written, pick)},
                         {{count, count->read() + 1.0}, {cache, written}});
  written = {};
  const std::byte* home = address_of(cache);
  CHECK(mentions(failure_of([&] { run(step, {index(1), index(7)}); }), "7"));
  CHECK(mentions(failure_of([&] { run(step, {index(8), index(0)}); }), "8"));
  CHECK(values_of(count->read()) == Doubles{0});
  CHECK(values_of(cache->read()) == Doubles{1, 2, 3});
  CHECK(values_of(run(step, {index(1), index(1)})[0]) == Doubles{9});
  CHECK(values_of(cache->read()) == Doubles{1, 9, 3});
  CHECK(address_of(cache) == home);
}

TEST_CASE_FIXTURE(Compiling, "a set of updates that fails stores nothing, and stays whole") {
  Ref<Variable> a = variable(vector({1}));
  Ref<Variable> b = variable(vector({2}));
  Updates updates;
  updates.add(std::vector<Update>{{a, 5.0}, {b, ops::index_select(a->read(), index(3))}});
  CHECK(mentions(failure_of([&] { updates.add(std::vector<Update>{{a, 1.0}}); }), "already has"));
  CHECK(mentions(failure_of([&] { apply(device, updates); }), "3"));
  CHECK(values_of(a->read()) == Doubles{1});
  CHECK(updates.list().size() == 2);
  CHECK(failure_of([&] {
          assign(device, a, vector({1, 2}));
        }) == "the variable is f64[1], but the value is f64[2]");
}

TEST_CASE_FIXTURE(Compiling, "threads take turns to update, and readers never see half of it") {
  Ref<Variable> up = variable(ops::zeros({100}, DType::kF64));
  Ref<Variable> down = variable(ops::zeros({50}, DType::kF64));
  Program step = compile({}, {}, {{up, up->read() + 1.0}, {down, down->read() - 2.0}});
  Program balance = compile({}, {ops::sum_all(up->read()) + ops::sum_all(down->read())});
  std::atomic<int> torn = 0;
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 1000; ++i) {
        run(step, {});
        if (values_of(run(balance, {})[0])[0] != 0) ++torn;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(torn == 0);
  CHECK(values_of(up->read()) == Doubles(100, 8000));
}

TEST_CASE_FIXTURE(Compiling, "a rebound program has its own variables, and shares the plan") {
  std::vector<Ref<Variable>> from = {variable(vector({0}))};
  std::vector<Ref<Variable>> to = {variable(vector({10}))};
  Program first = compile({}, {}, {{from[0], from[0]->read() + 1.0}});
  Program second(first, from, to);
  CHECK(rise(Stat::kCacheMisses, [&] { run(second, {}); }) == 0);
  CHECK(values_of(from[0]->read()) == Doubles{0});
  CHECK(values_of(to[0]->read()) == Doubles{11});
  CHECK(mentions(failure_of([&] { Program(first, to, from); }), "not one of the program's"));
  to = {variable(vector({1, 2}))};
  CHECK(mentions(failure_of([&] { Program(first, from, to); }), "replacement is f64[2]"));
}

TEST_CASE_FIXTURE(Compiling, "one program runs at any batch size, and plans once for each") {
  Ref<Variable> w = variable(tensor({2, 1}, {1, 10}));
  Tensor x = input({dims::symbol("batch"), 2});
  Tensor y = ops::matmul(x, w->read());
  Program program = compile({x}, {y, gradients(device, ops::sum_all(y), Tensors{w->read()})[0]});
  std::vector<Tensor> batches;
  for (int64_t size : {0, 1, 7, 64}) batches.push_back(tensor({size, 2}, Doubles(2 * size, 1)));
  for (int64_t expected_misses : {1, 0}) {
    for (const Tensor& batch : batches) {
      Tensors outputs;
      CHECK(rise(Stat::kCacheMisses, [&] { outputs = run(program, {batch}); }) == expected_misses);
      int64_t size = batch.shape()[0];
      CHECK(outputs[0].shape() == Shape{size, 1});
      CHECK(values_of(outputs[0]) == Doubles(size, 11));
      CHECK(values_of(outputs[1]) == Doubles(2, static_cast<double>(size)));
    }
  }
}

TEST_CASE_FIXTURE(Compiling, "sizes that contradict each other give an error naming the symbol") {
  Tensor a = input({dims::symbol("rows")});
  Tensor b = input({dims::symbol("rows")});
  Tensor c = input({dims::symbol("other")});
  Program same = compile({a, b}, {a + b});
  Program evident_later = compile({a, c}, {a + c});
  CHECK(failure_of([&] {
          run(same, {vector({1, 2}), vector({1, 2, 3})});
        }) == "sizes contradict each other: rows = 2 must equal 3");
  std::string message = failure_of([&] { run(evident_later, {vector({1, 2}), vector({1})}); });
  CHECK(mentions(message, "rows = 2"));
  CHECK(mentions(message, "other = 1"));
  CHECK(values_of(run(evident_later, {vector({1, 2}), vector({3, 4})})[0]) == Doubles{4, 6});
}

TEST_CASE_FIXTURE(Compiling, "a program truncates by a computed length, and differentiates") {
  Tensor x = input({4});
  Tensor prefix = dynamic_truncate(device, x, ops::sum_all(ops::gt(x, 0)), 0);
  Tensor gradient = gradients(device, ops::sum_all(prefix * prefix), {&x, 1})[0];
  Program both = compile({x}, {prefix, gradient});
  Tensors outputs = run(both, {vector({1, 2, -3, 4})});
  CHECK(values_of(outputs[0]) == Doubles{1, 2, -3});
  CHECK(values_of(outputs[1]) == Doubles{2, 4, -6, 0});
  outputs = run(both, {vector({-1, -2, -3, -4})});
  CHECK(values_of(outputs[0]).empty());
  CHECK(values_of(outputs[1]) == Doubles{0, 0, 0, 0});

  Program linear = compile({x}, {gradients(device, ops::sum_all(prefix), {&x, 1})[0]});
  CHECK(values_of(run(linear, {vector({1, 2, -3, -4})})[0]) == Doubles{1, 1, 0, 0});
}

TEST_CASE_FIXTURE(Compiling, "a length from data is rounded and clamped, and may not be NaN") {
  Tensor x = vector({1, 2, 3});
  CHECK(values_of(dynamic_truncate(device, x, 1.6, 0)) == Doubles{1, 2});
  CHECK(values_of(dynamic_truncate(device, x, INFINITY, -1)) == Doubles{1, 2, 3});
  CHECK(values_of(dynamic_truncate(device, x, -5, 0)).empty());
  CHECK(mentions(failure_of([&] { dynamic_truncate(device, x, NAN, 0); }), "NaN"));
  Tensor size = input({});
  Program program = compile({size}, {dynamic_truncate(device, x, size, 0)});
  CHECK(values_of(run(program, {2.4})[0]) == Doubles{1, 2});
  CHECK(mentions(failure_of([&] { run(program, {NAN}); }), "NaN"));
}

TEST_CASE_FIXTURE(Compiling, "a size or a zero gradient from a variable is not frozen in silence") {
  Ref<Variable> length = variable(vector({2}));
  Tensor size = ops::sum_all(length->read());
  Tensor cut = dynamic_truncate(device, vector({1, 2, 3}), size, 0);
  for (const Tensor& taken : {cut, accumulated_gradient(*length)}) {
    CHECK(mentions(failure_of([&] { compile({}, {-taken}); }), "taken from a variable"));
  }
  CHECK(values_of(run(compile({}, {detach(cut)}), {})[0]) == Doubles{1, 2});
  Tensor x = watch(vector({1, 2, 3}));
  Tensor loss = ops::sum_all(dynamic_truncate(device, x, size, 0));
  CHECK(values_of(gradients(device, loss, {&x, 1})[0]) == Doubles{1, 1, 0});
}

}  // namespace
}  // namespace tenon::testing
