#include "memory/reading.h"

#include <doctest/doctest.h>

#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "memory/pool.h"

namespace tenon {
namespace {

// Each element is its own index in the plain order.
struct NumberedWeight {
  explicit NumberedWeight(const Panels& wanted)
      : order(wanted), buffer(pool->allocate(wanted.bytes())), numbers(wanted.bytes() / 4) {
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::copy(numbers, reinterpret_cast<int32_t*>(buffer->data()));
  }

  void pack() {
    Reading reading(*buffer);
    Ref<Buffer> room = reading.allocate_room();
    for (int64_t i = 0; i < order.count(); ++i) order.pack(i, reading.data(), room->data());
    reading.move_to(std::move(room), order);
  }
  bool is_told_to_pack(Reading& reading) const {
    return reading.wish_for(order) || reading.wish_for(order);
  }

  Pool::Owner pool = Pool::open_on_host();
  Panels order;
  Ref<Buffer> buffer;
  std::vector<int32_t> numbers;
};

constexpr Panels kRaggedPanels = {
    .items = 2, .depth = 330, .columns = 110, .width = 32, .element_bytes = 4};

TEST_CASE("a weight in panels gives each element, and all in order, with no second copy") {
  Panels order = kRaggedPanels;
  SUBCASE("straight") {}
  SUBCASE("transposed") { order.is_transposed = true; }
  SUBCASE("interleaved") { order.interleaved_lanes = 8; }
  SUBCASE("interleaved and transposed") {
    order.interleaved_lanes = 8;
    order.is_transposed = true;
  }
  SUBCASE("with taps") {
    order.taps = 6;
    order.is_transposed = true;
  }
  NumberedWeight weight(order);
  weight.pack();
  weight.pool->set_memory_limit(weight.pool->counters().held_bytes);

  const auto* packed = reinterpret_cast<const int32_t*>(weight.buffer->data());
  CHECK(std::ranges::all_of(weight.numbers,
                            [&](int32_t index) { return packed[order.place_of(index)] == index; }));
  for (size_t count : {weight.numbers.size(), size_t{7}}) {
    std::vector<int32_t> plain(count);
    copy_plainly(plain.data(), *weight.buffer, count * 4);
    CHECK(std::ranges::equal(plain, std::span(weight.numbers).first(count)));
  }
}

TEST_CASE("one reader at a time packs a weight") {
  NumberedWeight weight(kRaggedPanels);
  std::optional<Reading> first(*weight.buffer);
  Reading second(*weight.buffer);
  CHECK(weight.is_told_to_pack(*first));
  CHECK_FALSE(weight.is_told_to_pack(second));
  first.reset();
  CHECK(weight.is_told_to_pack(second));
}

TEST_CASE("a weight stays plain if there is no room for the move") {
  NumberedWeight weight(kRaggedPanels);
  SUBCASE("in the container") { weight.pool->set_container_bytes(2 * weight.order.bytes()); }
  SUBCASE("under the limit") { weight.pool->set_memory_limit(weight.order.bytes() * 3 / 2); }
  Reading reading(*weight.buffer);
  CHECK_FALSE(weight.is_told_to_pack(reading));
}

}  // namespace
}  // namespace tenon
