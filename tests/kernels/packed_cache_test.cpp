#include <malloc.h>

#include <atomic>
#include <thread>

#include "base/error.h"
#include "tests/kernels/matmul_rig.h"

namespace tenon::cpu::matmul_rig {
namespace {

constexpr int64_t kDepth = 100;
constexpr int64_t kColumns = 128;
constexpr int64_t kWeightBytes = kDepth * kColumns * 4;

struct Layer : Rig {
  Array weight(DType dtype = DType::kF32) { return random(dtype, {kDepth, kColumns}); }
  std::vector<double> apply(const Array& w, int32_t overwrites = -1) const {
    return run(dot_group(DType::kF32, {8, kColumns}), {&x, &w}, nullptr, overwrites);
  }
  void warm(const Array& w) const {
    apply(w);
    apply(w);
  }
  int64_t stat(Stat which) const { return backend->stat(which).value_or(-1); }

  Array x = random(DType::kF32, {8, kDepth});
};

TEST_CASE_FIXTURE(Layer,
                  "packed: a weight is kept from its second sight, and hits from its third") {
  Array w = weight();
  std::vector<double> first = apply(w);
  CHECK(stat(Stat::kPackedEntries) == 0);
  CHECK(apply(w) == first);
  CHECK(stat(Stat::kPackedEntries) == 1);
  CHECK(apply(w) == first);
  CHECK(stat(Stat::kPackedHits) == 1);
  CHECK(stat(Stat::kPackedMisses) == 2);
  CHECK(stat(Stat::kPackedBytes) == doctest::Approx(kWeightBytes).epsilon(0.01));
}

TEST_CASE_FIXTURE(Layer, "packed: half-precision weights stay half") {
  Array w = weight(DType::kBf16);
  warm(w);
  CHECK(stat(Stat::kPackedBytes) == doctest::Approx(kWeightBytes * 0.5).epsilon(0.01));
}

TEST_CASE_FIXTURE(Layer, "packed: an overwritten weight gives its new product") {
  Array w = weight();
  Array other = weight();
  warm(w);
  w.buffer->forget_derived();
  CHECK(stat(Stat::kPackedEntries) == 0);
  std::memcpy(w.buffer->data(), other.buffer->data(), kWeightBytes);
  CHECK(apply(w) == apply(other));
  CHECK(stat(Stat::kPackedEntries) == 0);
}

TEST_CASE_FIXTURE(Layer, "packed: a weight that its plan overwrites is never kept") {
  Array w = weight();
  for (int sight = 0; sight < 3; ++sight) apply(w, 1);
  CHECK(stat(Stat::kPackedEntries) == 0);
}

TEST_CASE_FIXTURE(Layer, "packed: a weight's two layouts are sighted and kept apart") {
  Array w = weight();
  Array turned = w;
  turned.operand.strides = {1, kDepth};
  std::vector<double> plain_product = apply(w);
  std::vector<double> turned_product = apply(turned);
  CHECK(stat(Stat::kPackedEntries) == 0);
  for (int sight = 0; sight < 2; ++sight) {
    CHECK(apply(w) == plain_product);
    CHECK(apply(turned) == turned_product);
  }
  CHECK(stat(Stat::kPackedEntries) == 2);
}

TEST_CASE_FIXTURE(Layer, "packed: borrowed memory is never kept") {
  Array owner = weight();
  Array w = owner;
  w.buffer = Buffer::borrow(owner.buffer->data(), kWeightBytes, {});
  warm(w);
  CHECK(stat(Stat::kPackedEntries) == 0);
}

TEST_CASE_FIXTURE(Layer, "packed: past either limit the least recently used goes") {
  SUBCASE("entries") { backend->set_option(Option::kPackedEntries, 2); }
  SUBCASE("bytes") { backend->set_option(Option::kPackedBytes, kWeightBytes * 5 / 2); }
  std::array weights{weight(), weight(), weight()};
  warm(weights[0]);
  warm(weights[1]);
  apply(weights[0]);
  warm(weights[2]);
  CHECK(stat(Stat::kPackedEntries) == 2);
  CHECK(stat(Stat::kPackedEvictions) == 1);
  apply(weights[0]);
  apply(weights[2]);
  CHECK(stat(Stat::kPackedHits) == 3);
}

TEST_CASE_FIXTURE(Layer, "packed: lowering a limit evicts, and what cannot fit is not admitted") {
  Array w = weight();
  warm(w);
  backend->set_option(Option::kPackedBytes, kWeightBytes / 2);
  warm(w);
  CHECK(stat(Stat::kPackedBytes) == 0);
  CHECK(stat(Stat::kPackedEvictions) == 1);
  CHECK_THROWS_AS(backend->set_option(Option::kPackedBytes, -1), Error);
  CHECK(backend->option(Option::kPackedBytes) == kWeightBytes / 2);
}

TEST_CASE_FIXTURE(Layer, "packed: clearing frees the heap that was reported") {
  std::array weights{weight(), weight(), weight()};
  for (const Array& w : weights) warm(w);
  auto in_use = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  auto reported = static_cast<double>(stat(Stat::kPackedBytes));
  double before = in_use();
  backend->clear(Cache::kPacked);
  double freed = before - in_use();
  // A sanitizer's allocator reports nothing.
  if (before > reported) CHECK(freed == doctest::Approx(reported).epsilon(0.25));
  CHECK(stat(Stat::kPackedBytes) == 0);
  CHECK(stat(Stat::kPackedEntries) == 0);
}

TEST_CASE_FIXTURE(Layer, "packed: a packing goes with its buffer, which may outlive the device") {
  Array kept = weight();
  warm(kept);
  warm(weight());
  CHECK(stat(Stat::kPackedEntries) == 1);
  backend.reset();
  std::thread([&] { kept.buffer = {}; }).join();
}

TEST_CASE_FIXTURE(Layer, "packed: threads may share a weight while the cache is cleared") {
  Array w = weight();
  std::vector<double> expected = apply(w);
  std::atomic<int> wrong{0};
  {
    std::vector<std::jthread> threads(3);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int round = 0; round < 100; ++round) {
          wrong += apply(w) == expected ? 0 : 1;
          if (round % 3 == 0) backend->clear(Cache::kPacked);
        }
      });
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace tenon::cpu::matmul_rig
