#include "memory/pool.h"

#include <doctest/doctest.h>
#include <sys/mman.h>

#include "base/error.h"
#include "base/os.h"

namespace tenon {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

bool is_resident(std::byte* page) {
  unsigned char state = 0;
  REQUIRE(mincore(page, 1, &state) == 0);
  return (state & 1) != 0;
}

struct CountedPool {
  int64_t held = 0;
  Pool::Owner pool = Pool::open({[this](size_t bytes) {
                                   held += static_cast<int64_t>(bytes);
                                   return os::allocate(bytes);
                                 },
                                 [this](void* memory, size_t bytes) {
                                   held -= static_cast<int64_t>(bytes);
                                   os::free(memory, bytes);
                                 }});
};

TEST_CASE_FIXTURE(CountedPool, "a released buffer serves the next request of its size class") {
  const std::byte* first = pool->allocate(1000)->data();
  Ref<Buffer> second = pool->allocate(900);
  CHECK(second->data() == first);
  CHECK(reinterpret_cast<uintptr_t>(first) % 64 == 0);
  CHECK(pool->counters().allocations == 1);
  CHECK(pool->counters().live_bytes == 900);
  CHECK(pool->counters().peak_bytes == 1000);
}

TEST_CASE_FIXTURE(CountedPool, "a size class wastes at most a fifth of its buffer") {
  for (int64_t bytes = 64; bytes < 100'000; bytes += bytes / 16) {
    pool->trim();
    Ref<Buffer> buffer = pool->allocate(bytes);
    REQUIRE(held >= bytes);
    REQUIRE(4 * held <= 5 * bytes);
  }
}

TEST_CASE_FIXTURE(CountedPool, "the pool retains no more than its limit, and trims to nothing") {
  pool->set_retain_limit(3000);
  for (size_t bytes : {1024, 2048, 512, 8192}) pool->allocate(bytes);
  CHECK(held == 2048 + 512);  // The first made room for the second, and the last could never fit.
  CHECK(pool->counters().retained_bytes == held);
  pool->trim();
  CHECK(held == 0);
}

TEST_CASE_FIXTURE(CountedPool, "the memory limit trims before it refuses") {
  pool->set_memory_limit(4096);
  pool->allocate(2048);
  Ref<Buffer> large = pool->allocate(3072);
  CHECK(held == 3072);
  CHECK_THROWS_WITH(
      pool->allocate(2048),
      "out of memory: 2048 more bytes are needed, with 3072 in use and a limit of 4096: 3072 in "
      "tensors, 0 in runs' scratch, 0 in rounding, 0 kept for reuse and 0 in caches; the new "
      "block would take 2048");
}

TEST_CASE_FIXTURE(CountedPool,
                  "the pool keeps nothing for reuse that its container lacks room for") {
  constexpr int64_t kContainer = 8 * kMebibyte;
  pool->set_container_bytes(kContainer);
  for (size_t bytes = kMebibyte; bytes <= 4 * kMebibyte; bytes += kMebibyte / 4) {
    pool->allocate(bytes);
    REQUIRE(held <= kContainer / 4 * 3);
  }
  CHECK_FALSE(pool->take_pressure());
  CHECK(pool->can_spare(kMebibyte));
  CHECK_FALSE(pool->can_spare(3 * kMebibyte));
  pool->allocate(7 * kMebibyte);
  CHECK(pool->take_pressure());
}

// These two are so large that malloc takes fresh pages for them.
TEST_CASE_FIXTURE(CountedPool, "a huge page does not make the rest of a size class resident") {
  auto spills_over = [](const Buffer& buffer) {
    buffer.data()[32 * kMebibyte] = std::byte{1};
    return is_resident(buffer.data() + 33 * kMebibyte);
  };
  Ref<Buffer> control = pool->allocate(40 * kMebibyte);  // An emulator may ignore the advice.
  madvise(control->data(), control->bytes(), MADV_NOHUGEPAGE);
  CHECK(spills_over(*pool->allocate(33 * kMebibyte)) == spills_over(*control));
}

TEST_CASE_FIXTURE(CountedPool, "discarding gives back only the huge pages wholly within a range") {
  Ref<Buffer> buffer = pool->allocate(40 * kMebibyte);
  auto at = [&](size_t mebibytes) { return buffer->data() + mebibytes * kMebibyte; };
  for (size_t place : {1, 2, 3, 4}) *at(place) = std::byte{7};
  os::discard(at(1), 4 * kMebibyte);
  CHECK(*at(1) == std::byte{7});
  CHECK_FALSE(is_resident(at(2)));
  CHECK_FALSE(is_resident(at(3)));
  CHECK(*at(4) == std::byte{7});
}

TEST_CASE_FIXTURE(CountedPool, "a buffer outlives its closed pool") {
  Ref<Buffer> kept = pool->allocate(64);
  pool->allocate(128);
  pool.reset();
  CHECK(held == 64);
  kept = {};
  CHECK(held == 0);
}

}  // namespace
}  // namespace tenon
