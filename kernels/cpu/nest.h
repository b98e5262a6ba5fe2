// A nest of loops that steps through several strided arrays at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/shape.h"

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
  struct Level {
    int64_t size;
    Offsets strides;
  };

  // Adds a loop inside the rest. One that continues the loop around it merges into that one.
  void add(const Level& level) {
    count_ *= level.size;
    if (level.size == 1) return;
    if (inner_.size == 1 || inner_.strides == level.strides * level.size) {
      inner_ = {inner_.size * level.size, level.strides};
    } else {
      outer_.push_back(std::exchange(inner_, level));
    }
  }

  int64_t count() const { return count_; }
  // The strides within a run.
  const Offsets& strides() const { return inner_.strides; }
  size_t heap_bytes() const { return outer_.heap_bytes(); }

  // Calls `run(offsets, length)`, in order, for each run of the innermost loop that lies in the
  // iterations [begin, end).
  template <class Run>
  void walk(int64_t begin, int64_t end, const Run& run) const {
    if (begin >= end) return;
    if (outer_.empty()) return run(inner_.strides * begin, end - begin);
    std::array<int64_t, kMaxRank> index;
    Offsets row;
    int64_t rest = begin / inner_.size;
    for (size_t level = outer_.size(); level-- > 0; rest /= outer_[level].size) {
      index[level] = rest % outer_[level].size;
      row = row + outer_[level].strides * index[level];
    }
    const Level inner = inner_;
    for (int64_t column = begin % inner.size;; column = 0) {
      int64_t length = std::min(inner.size - column, end - begin);
      run(row + inner.strides * column, length);
      begin += length;
      if (begin == end) return;
      size_t level = outer_.size() - 1;
      for (; index[level] == outer_[level].size - 1; --level) {
        row = row + outer_[level].strides * -std::exchange(index[level], 0);
      }
      ++index[level];
      row = row + outer_[level].strides;
    }
  }

 private:
  SmallVector<Level, 3> outer_;
  Level inner_{1, {}};
  int64_t count_ = 1;
};

}  // namespace tenon::cpu
