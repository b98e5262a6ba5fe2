// Fetching memory before it is needed.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace tenon::cpu {

inline constexpr int64_t kCacheLine = 64;

// Addresses that are only prefetched may lie outside any object, so they are kept as numbers.
inline uintptr_t as_number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

inline constexpr int kToLevel1 = 3;
inline constexpr int kToLevel2 = 2;

template <int kLocality>
[[gnu::always_inline]] inline void prefetch(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, kLocality);
}

// Memory to fetch while a product computes, which hides the wait. Each tile takes one walk.
class Prefetcher {
 public:
  static constexpr int64_t kChunk = 4 * kCacheLine;

  // Rows of `bytes` bytes.
  struct Region {
    uintptr_t first;
    int64_t bytes;
    int64_t rows;
    int64_t stride;
  };

  // The chunks at `address`, `address + stride` and so on, up to but not at `end`.
  struct Walk {
    uintptr_t address = 0;
    uintptr_t end = 0;
    int64_t stride = 0;
  };

  // Once it has nothing left, it gives the walks of `rest`, if there is one.
  explicit Prefetcher(Prefetcher* rest = nullptr) : rest_(rest) {}

  bool is_empty() const { return current_ == count_; }
  bool is_full() const { return count_ == regions_.size(); }

  // Regions are fetched in order. One that finds no room is left to the processor.
  void add(Region region) {
    if (is_full() || region.bytes <= 0 || region.rows <= 0) return;
    if (region.stride >= 0 && region.stride < region.bytes + kCacheLine) {
      int64_t bytes = (region.rows - 1) * region.stride + region.bytes;
      region = {region.first, 1, (bytes + kChunk - 1) / kChunk, kChunk};
    } else if ((region.first | region.stride) % kCacheLine != 0) {
      region.bytes += kCacheLine - 1;
    }
    // An update in place reads and writes the same memory.
    for (size_t i = 0; i < count_; ++i) {
      if (regions_[i].first == region.first) return;
    }
    regions_[count_++] = region;
  }

  // Contiguous bytes, in chunks that overlap: each brings only `pace` new ones. At full pace,
  // memory that is far away cannot keep up, and stalls the tile.
  void add_paced(uintptr_t first, int64_t bytes, int64_t pace) {
    if (!is_full() && bytes > 0) regions_[count_++] = {first, 1, (bytes + pace - 1) / pace, pace};
  }

  // At most `most` chunks, down one column of a region.
  Walk take(int64_t most) {
    if (is_empty()) return rest_ != nullptr ? rest_->take(most) : Walk();
    const Region& region = regions_[current_];
    // What lies beside a region may be another core's, so the last column overlaps the one before.
    int64_t column = std::max<int64_t>(std::min(column_, region.bytes - kChunk), 0);
    uintptr_t address = region.first + column + row_ * region.stride;
    int64_t rows = std::min(most, region.rows - row_);
    if ((row_ += rows) == region.rows) {
      row_ = 0;
      if ((column_ += kChunk) >= region.bytes) {
        column_ = 0;
        ++current_;
      }
    }
    return {address, address + rows * region.stride, region.stride};
  }

 private:
  std::array<Region, 32> regions_;
  Prefetcher* rest_;
  size_t count_ = 0;
  size_t current_ = 0;
  int64_t row_ = 0;
  int64_t column_ = 0;
};

}  // namespace tenon::cpu
