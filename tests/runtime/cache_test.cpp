#include <cfenv>
#include <thread>

#include "ops/contract.h"
#include "runtime/plan_cache.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct Cached : OnDevice {
  int64_t misses(const Tensors& tensors) {
    return rise(Stat::kCacheMisses, [&] { compute(tensors); });
  }
  // A graph whose key differs with `size`.
  Tensor sized(int64_t size) {
    Doubles ones(size, 1);
    return -from_host(device, DType::kF64, Shape{size}, ones.data(), ones.size() * sizeof(double));
  }
};

TEST_CASE_FIXTURE(Cached, "the same structure hits, whatever its data and scalars") {
  CHECK(misses({vector({1, 2}) * 3.0 + 1.0}) == 1);
  Tensor other = vector({5, 6}) * 0.5 + -2.0;
  CHECK(rise(Stat::kCacheHits, [&] { compute({other}); }) == 1);
  CHECK(values_of(other) == Doubles{0.5, 1});
}

TEST_CASE_FIXTURE(Cached, "another shape, type, attribute or set of outputs misses") {
  Tensor x = varied({2, 2}, 1);
  Tensor wider = varied({2, 3}, 1);
  Tensor single = varied({2, 2}, 1, DType::kF32);
  CHECK(misses({ops::sum(-x, {0})}) == 1);
  CHECK(misses({ops::sum(-x, {0})}) == 0);
  CHECK(misses({ops::sum(-wider, {0})}) == 1);
  CHECK(misses({ops::sum(-single, {0})}) == 1);
  CHECK(misses({ops::sum(-x, {1})}) == 1);
  Tensor negated = -x;
  CHECK(misses({ops::sum(negated, {0}), negated}) == 1);
  device.set_option(Option::kFusion, 0);
  CHECK(misses({ops::sum(-x, {0})}) == 1);
}

TEST_CASE_FIXTURE(Cached, "a plan does not depend on which tensors are still held") {
  Tensor x = varied({4}, 1);
  Tensor held = ops::exp(x);
  CHECK(misses({held + x}) == 1);
  CHECK(misses({ops::exp(x) + x}) == 0);
}

TEST_CASE_FIXTURE(Cached, "a hit runs no compiler pass, and a backward hit no differentiation") {
  Ref<Variable> w = variable(varied({8}, 1));
  auto step = [&] {
    zero_grad(device, {&w, 1});
    backward(device, ops::sum_all(chain(w->read(), w->read())));
  };
  CHECK(rise(Stat::kCompilerPasses, step) > 0);
  CHECK(rise(Stat::kCompilerPasses, step) == 0);
}

TEST_CASE_FIXTURE(Cached, "the 257th entry evicts the least recently used") {
  for (int size = 1; size <= 256; ++size) compute({sized(size)});
  CHECK(stat(Stat::kCacheEvictions) == 0);
  CHECK(misses({sized(1)}) == 0);
  CHECK(misses({sized(257)}) == 1);
  CHECK(stat(Stat::kCacheEntries) == 256);
  CHECK(stat(Stat::kCacheEvictions) == 1);
  CHECK(misses({sized(1)}) == 0);
  CHECK(misses({sized(3)}) == 0);
  CHECK(misses({sized(2)}) == 1);
}

TEST_CASE_FIXTURE(Cached, "keys whose hashes collide keep their own plans") {
  device.plans().hash_mask = 0;
  Tensor x = vector({3, 4});
  for (int round = 0; round < 2; ++round) {
    CHECK(values_of(x + x) == Doubles{6, 8});
    CHECK(values_of(x * x) == Doubles{9, 16});
    CHECK(values_of(x - x) == Doubles{0, 0});
  }
  CHECK(stat(Stat::kCacheMisses) == 3);
  CHECK(stat(Stat::kCacheHits) == 3);
}

TEST_CASE_FIXTURE(Cached, "the byte limit evicts too") {
  compute({sized(2)});  // One element would take another kernel, and so a plan of another size.
  int64_t limit = stat(Stat::kCacheBytes) * 7 / 2;
  device.set_option(Option::kCacheBytes, limit);
  for (int size = 3; size <= 11; ++size) compute({sized(size)});
  CHECK(stat(Stat::kCacheEntries) == 3);
  CHECK(stat(Stat::kCacheBytes) <= limit);
  CHECK(stat(Stat::kCacheEvictions) == 7);

  device.set_option(Option::kCacheBytes, 1);
  CHECK(values_of(sized(2)) == Doubles{-1, -1});
  CHECK(stat(Stat::kCacheEntries) == 0);
}

TEST_CASE_FIXTURE(Cached, "retained bytes are within a quarter of what clearing frees" *
                              doctest::skip(!kSeesHeap)) {
  for (int kind = 0; kind < 3; ++kind) {
    for (int size = 1; size <= 200; ++size) {
      Tensor x = sized(size);
      Tensor square = ops::unsqueeze(x, 0) * ops::unsqueeze(x, 1);
      if (kind == 1) x = chain(x, x);
      if (kind == 2) x = ops::amax(ops::tanh(ops::matmul(square, square) + x), {1});
      compute({x});
    }
    auto retained = static_cast<double>(stat(Stat::kCacheBytes));
    int64_t before = heap_in_use();
    device.clear(Cache::kPlans);
    auto freed = static_cast<double>(before - heap_in_use());
    CAPTURE(kind);
    CHECK(retained > 0.75 * freed);
    CHECK(retained < 1.25 * freed);
    CHECK(stat(Stat::kCacheBytes) == 0);
    CHECK(stat(Stat::kCacheEntries) == 0);
  }
}

TEST_CASE_FIXTURE(Cached, "a thousand batch sizes stay within the limits of the cache and pool") {
  device.set_option(Option::kPoolLimit, 20'000);
  for (int size = 1; size <= 1000; ++size) {
    compute({sized(size)});
    REQUIRE(stat(Stat::kPoolBytes) <= 20'000);
  }
  CHECK(stat(Stat::kCacheEntries) == 256);
  CHECK(stat(Stat::kLiveBytes) == 0);
}

TEST_CASE_FIXTURE(Cached, "threads that miss on one key build it once") {
  Tensor x = varied({8}, 1);
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) thread = std::thread([&] { compute({chain(x, x, 2000)}); });
  for (std::thread& thread : threads) thread.join();
  CHECK(stat(Stat::kCacheMisses) == 1);
  CHECK(stat(Stat::kCacheHits) == 7);
}

TEST_CASE_FIXTURE(Cached, "scalars and a plan's literals round to nearest in any caller's mode") {
  constexpr int64_t kBetweenFloats = (1 << 24) + 3;
  Tensor one = vector({1}, DType::kF32);
  Tensors products = {one * 0.1, one * literal(kBetweenFloats)};
  std::fesetround(FE_DOWNWARD);
  compute(products);
  std::fesetround(FE_TONEAREST);
  CHECK(values_of(products[0]) == Doubles{0x1.99999ap-4});
  CHECK(values_of(products[1]) == Doubles{kBetweenFloats + 1});
}

}  // namespace
}  // namespace tenon::testing
