#include "kernels/cpu/prefetcher.h"

#include <doctest/doctest.h>

#include <vector>

namespace tenon::cpu {
namespace {

using Addresses = std::vector<uintptr_t>;

Addresses chunks_of(Prefetcher& prefetcher, int64_t most) {
  Addresses chunks;
  auto [address, end, stride] = prefetcher.take(most);
  for (; address != end; address += stride) chunks.push_back(address);
  return chunks;
}

TEST_CASE("a prefetcher walks down each column of a region, and not past its side") {
  Prefetcher prefetcher;
  prefetcher.add({0x10000, 0x140, 3, 0x1000});
  CHECK(chunks_of(prefetcher, 2) == Addresses{0x10000, 0x11000});
  CHECK(chunks_of(prefetcher, 2) == Addresses{0x12000});
  CHECK(chunks_of(prefetcher, 9) == Addresses{0x10040, 0x11040, 0x12040});
  CHECK(chunks_of(prefetcher, 9).empty());
}

TEST_CASE("a prefetcher takes rows that lie end to end as one, and a region only once") {
  Prefetcher prefetcher;
  prefetcher.add({0x10000, 0x40, 9, 0x40});
  prefetcher.add({0x10000, 0x40, 9, 0x40});
  CHECK(chunks_of(prefetcher, 9) == Addresses{0x10000, 0x10100, 0x10200});
  CHECK(prefetcher.is_empty());
}

TEST_CASE("a prefetcher keeps its pace, and then gives the walks of the rest") {
  Prefetcher rest;
  rest.add({0x20000, 0x200, 1, 0});
  Prefetcher first(&rest);
  first.add_paced(0x10000, 0xA0, 0x40);
  CHECK(chunks_of(first, 9) == Addresses{0x10000, 0x10040, 0x10080});
  CHECK(chunks_of(first, 9) == Addresses{0x20000, 0x20100});
  CHECK(rest.is_empty());
}

}  // namespace
}  // namespace tenon::cpu
