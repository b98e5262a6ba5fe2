// Lays out a plan's temporaries in one block, reusing the space of those that have died.
#pragma once

#include <cstdint>
#include <map>
#include <set>

namespace tenon {

class Arena {
 public:
  // Returns an offset that is a multiple of 64. Takes the smallest gap that fits.
  int64_t reserve(int64_t bytes);
  void release(int64_t offset, int64_t bytes);

  int64_t size() const { return size_; }

 private:
  using Gaps = std::map<int64_t, int64_t>;

  void add_gap(int64_t offset, int64_t bytes);
  void remove_gap(Gaps::iterator gap);

  Gaps gaps_;                                       // Offset to bytes.
  std::set<std::pair<int64_t, int64_t>> by_bytes_;  // The same, as (bytes, offset).
  int64_t size_ = 0;
};

}  // namespace tenon
