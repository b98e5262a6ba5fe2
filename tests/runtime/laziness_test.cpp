#include <algorithm>
#include <numeric>
#include <random>

#include "ops/index.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct Lazy : OnDevice {
  // As the ABI does after each op.
  Tensor limited(Tensor result) {
    limit_pending(device, result);
    return result;
  }
};

TEST_CASE_FIXTURE(Lazy, "ops only record, and a computed tensor drops its inputs") {
  Tensor y = limited(ops::exp(vector({0})) + 1.0);
  CHECK(stat(Stat::kKernelLaunches) == 0);
  CHECK(values_of(y) == Doubles{2});
  CHECK(y.node().inputs.empty());
  CHECK(stat(Stat::kLiveBytes) == 8);
}

TEST_CASE_FIXTURE(Lazy, "a loop that never reads computes at the limit on nodes") {
  device.set_option(Option::kPendingNodes, 100);
  Tensor x = vector({0});
  for (int i = 0; i < 10'100; ++i) x = limited(x + 1.0);
  CHECK(stat(Stat::kKernelLaunches) == 100);
  CHECK(stat(Stat::kCacheMisses) == 1);
  CHECK(values_of(x) == Doubles{10'100});
}

TEST_CASE_FIXTURE(Lazy, "a loop that never reads computes at the limit on bytes") {
  device.set_option(Option::kPendingBytes, 80'000);
  Tensor total = varied({1000}, 0);
  for (int i = 0; i < 200; ++i) total = limited(total + varied({1000}, i));
  CHECK(stat(Stat::kPeakBytes) < 120'000);
}

TEST_CASE_FIXTURE(Lazy, "a chain that has failed is not computed again by each op added to it") {
  device.set_option(Option::kPendingNodes, 10);
  Tensor x = ops::index_select(vector({1, 2}), vector({5}, DType::kI64));
  int64_t visits = rise(Stat::kNodesVisited, [&] {
    for (int i = 0; i < 1000; ++i) x = limited(-x);
  });
  CHECK(visits < 20);
  for (int attempt = 0; attempt < 2; ++attempt) {
    CHECK(mentions(failure_of([&] { values_of(x); }), "5"));
  }
}

TEST_CASE_FIXTURE(Lazy, "no order of reads costs much more than one pass") {
  constexpr int kLength = 5000;
  for (int shuffled = 0; shuffled < 2; ++shuffled) {
    std::vector<Tensor> links = {vector({0})};
    while (links.size() < kLength) links.push_back(ops::abs(links.back()));
    std::ranges::reverse(links);
    if (shuffled == 1) std::ranges::shuffle(links, std::mt19937(1));
    int64_t visits = rise(Stat::kNodesVisited, [&] {
      for (const Tensor& link : links) compute({link});
    });
    CHECK(visits < 10 * kLength);
  }
}

TEST_CASE_FIXTURE(Lazy, "reading each step's output does not recompute the state from the start") {
  Tensor state = vector({0});
  int64_t visits = rise(Stat::kNodesVisited, [&] {
    for (int step = 1; step <= 1000; ++step) {
      state = state + 1.0;
      REQUIRE(values_of(-state) == Doubles{-1.0 * step});
    }
  });
  CHECK(visits < 10 * 1000);
}

TEST_CASE_FIXTURE(Lazy, "truncated backpropagation lets go of earlier windows") {
  for (auto cut : {detach, stop_gradient}) {
    Ref<Variable> w = variable(varied({100}, 1));
    Tensor state = varied({100}, 2);
    std::vector<int64_t> live;
    for (int window = 0; window < 50; ++window) {
      state = chain(cut(state), w->read(), 8);
      backward(device, ops::sum_all(state));
      live.push_back(stat(Stat::kLiveBytes));
    }
    CHECK(live[49] == live[9]);
    CHECK(stat(Stat::kCacheMisses) < 10);
  }
}

TEST_CASE_FIXTURE(Lazy, "running out of memory changes nothing, and can be tried again") {
  Tensor large = ops::exp(ops::zeros({100'000}, DType::kF64));
  device.set_option(Option::kMemoryLimit, 100'000);
  CHECK(mentions(failure_of([&] { compute({large}); }), "limit of 100000"));
  device.set_option(Option::kMemoryLimit, 0);
  CHECK(values_of(large) == Doubles(100'000, 1));
}

}  // namespace
}  // namespace tenon::testing
