// A nest of loops that steps through several strided arrays at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/collapse.h"

namespace tenon::cpu {

// Offsets or strides, in elements: of what is written, of what is read, and in a table of starts.
struct Offsets {
  int64_t to = 0;
  int64_t from = 0;
  int64_t start = 0;

  Offsets operator*(int64_t count) const { return {to * count, from * count, start * count}; }
  Offsets operator+(const Offsets& other) const {
    return {to + other.to, from + other.from, start + other.start};
  }
  bool operator==(const Offsets&) const = default;
};

class Nest {
 public:
  using Level = StridedAxis<Offsets>;

  // Adds a loop inside the rest.
  void add(const Level& level) { levels_.add(level.size, level.stride); }

  int64_t count() const { return levels_.count; }
  // The strides within a run.
  const Offsets& strides() const { return levels_.axes.back().stride; }
  size_t heap_bytes() const { return levels_.axes.heap_bytes(); }

  // Calls `run(offsets, length)`, in order, for each run of the innermost loop that lies in the
  // iterations [begin, end).
  template <class Run>
  void walk(int64_t begin, int64_t end, const Run& run) const {
    if (begin >= end) return;
    const Level inner = levels_.axes.back();
    const std::span<const Level> outer(levels_.axes.data(), levels_.axes.size() - 1);
    if (outer.empty()) return run(inner.stride * begin, end - begin);
    std::array<int64_t, kMaxRank> index;
    Offsets row;
    int64_t rest = begin / inner.size;
    for (size_t level = outer.size(); level-- > 0; rest /= outer[level].size) {
      index[level] = rest % outer[level].size;
      row = row + outer[level].stride * index[level];
    }
    for (int64_t column = begin % inner.size;; column = 0) {
      int64_t length = std::min(inner.size - column, end - begin);
      run(row + inner.stride * column, length);
      begin += length;
      if (begin == end) return;
      size_t level = outer.size() - 1;
      for (; index[level] == outer[level].size - 1; --level) {
        row = row + outer[level].stride * -std::exchange(index[level], 0);
      }
      ++index[level];
      row = row + outer[level].stride;
    }
  }

 private:
  CollapsedAxes<Offsets> levels_;
};

}  // namespace tenon::cpu
