// The device's side of a failure: skipping stores, and reporting an index that is out of range.
#pragma once

#include "failure.h"

namespace tenon::cuda {

// The same for every thread of a launch that reports nothing itself.
__device__ inline bool may_store(const Guard& guard) {
  return guard.failure == nullptr || guard.failure->step - guard.first <= guard.last - guard.first;
}

__device__ inline void keep_first(Pieces& pieces, unsigned long long position, long long value) {
  for (int i = 0; i < 3; ++i) {
    unsigned long long piece = static_cast<unsigned long long>(value) >> (i * kPieceBits);
    atomicMin(&pieces[i], position << kPieceBits | (piece & ((1ULL << kPieceBits) - 1)));
  }
}

// Reports that a window of `window` elements from `index` does not fit an axis of `size`. Of the
// first step to report, the host hears of the least `position`, which is below 2^40. So a kernel
// checks every index, whatever `may_store` says, and a scatter stores only in a later launch.
__device__ inline void report_bad_index(const Guard& guard, unsigned long long position,
                                        long long index, int axis, long long size, long long window,
                                        long long label) {
  Failure& failure = *guard.failure;
  unsigned failed = atomicCAS(&failure.step, 0U, guard.step);
  if (failed != 0 && failed != guard.step) return;
  keep_first(failure.index, position, index);
  keep_first(failure.size, position, size);
  keep_first(failure.window, position, window);
  keep_first(failure.axis, position, axis);
  keep_first(failure.label, position, label);
}

}  // namespace tenon::cuda
