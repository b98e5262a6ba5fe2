#include "memory/pool.h"

#include <doctest/doctest.h>

#include "base/error.h"
#include "base/os.h"

namespace tenon {
namespace {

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
      "out of memory: 2048 more bytes are needed, with 3072 in use and a limit of 4096");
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
