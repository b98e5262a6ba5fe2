// Cutting work into pieces for the threads, by shapes alone.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/multiples.h"

namespace tenon::cpu {

constexpr int64_t whole_lines(int64_t bytes) { return round_up(bytes, 64); }
// As a stride, this spreads rows over all of a cache's sets.
constexpr int64_t odd_lines(int64_t bytes) { return whole_lines(bytes) | whole_lines(1); }

// Work is counted in simple operations on one f32, of which a core does some 30,000 in a
// microsecond. Handing over a piece takes most of a microsecond, so a piece should take several.
inline constexpr int64_t kPieceWork = int64_t{1} << 17;

// How many pieces suit a product of `work` vector multiply-adds, of which a core does some five a
// nanosecond. A second thread repays its dispatch from about 2 us. Four to sixteen pieces even out
// the threads' loads, unless they would be over half a millisecond long.
inline int64_t product_pieces(double work) {
  if (work < 10e3) return 1;
  return static_cast<int64_t>(std::clamp(work / 2e6, std::clamp(work / 25e3, 4.0, 16.0), 1024.0));
}

// Items shared out evenly.
struct Pieces {
  // Pieces of about `wanted` items, and of a multiple of `granule`.
  static Pieces of_about(int64_t wanted, int64_t items, int64_t granule = 1) {
    int64_t count = std::max<int64_t>(items / std::max(wanted, granule), 1);
    int64_t size = round_up(std::max<int64_t>(divide_up(items, count), 1), granule);
    return {items, size, divide_up(items, size)};
  }
  // The fewest pieces of at most `most` items, or a little more to make a multiple of `granule`.
  static Pieces of_at_most(int64_t most, int64_t items, int64_t granule = 1) {
    int64_t size = std::min(items, round_up(divide_up(items, divide_up(items, most)), granule));
    return {items, size, divide_up(items, size)};
  }
  static Pieces by_work(int64_t item_work, int64_t items) {
    return of_about(kPieceWork / std::max<int64_t>(item_work, 1), items);
  }

  int64_t first(int64_t piece) const { return piece * size; }
  int64_t size_of(int64_t piece) const { return std::min(size, items - piece * size); }

  int64_t items;
  int64_t size;  // Of all but the last.
  int64_t count;
};

}  // namespace tenon::cpu
