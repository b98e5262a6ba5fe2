// The parameters of the sorting kernels. Both sides include this.
#pragma once

#include "geometry.h"

namespace tenon::cuda {

// Lines of [outer, length, inner], of each of which the first `kept` in order are wanted.
struct SortLines {
  long long count;
  long long length;
  long long kept;
  Divisor inner;
  long long pitch;  // Entries from one line's runs to the next's.

  // These turn an element's bits into an unsigned key that ascends in the order wanted.
  unsigned long long infinity;  // 0 for integers.
  unsigned long long flipped;
};

// Each line cut into runs that are sorted. Only a run's first `kept` can matter, so it has no more.
struct SortedRuns {
  static constexpr int kLongestFirst = 2 * kMostBlockThreads;
  static constexpr int kMergedAtOnce = 8;  // By a thread, after one search.

  long long span;  // The elements that each was made from: a power of 2.
  long long held;
  Divisor per_line;
};

}  // namespace tenon::cuda
