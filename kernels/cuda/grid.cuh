// Where a thread is in its launch, and what every kernel that lib/backend/cuda/launches.h builds
// begins with.
#pragma once

#include "failure.cuh"
#include "geometry.h"
#include "types.cuh"

namespace tenon::cuda {

// A kernel that checks indices takes the guard, and runs whatever it says.
template <class Kernel>
__device__ void enter(const Kernel& kernel, const Guard& guard) {
  if constexpr (requires { kernel.run(guard); }) {
    kernel.run(guard);
  } else if (may_store(guard)) {
    kernel.run();
  }
}

// A grid that is too long for x folds into y, and may then end with blocks that have no work.
template <class Index = i64>
__device__ Index block_index() {
  return sizeof(Index) == 4 ? blockIdx.x : i64{blockIdx.y} * gridDim.x + blockIdx.x;
}

template <class Index = i64>
__device__ Index thread_index() {
  return block_index<Index>() * blockDim.x + threadIdx.x;
}

__device__ inline i32 operator/(i32 n, const Divisor& divisor) {
  return (__umulhi(n, divisor.narrow_factor) + n) >> divisor.shift;
}

__device__ inline i64 operator/(i64 n, const Divisor& divisor) {
  return (__umul64hi(n, divisor.wide_factor) + n) >> divisor.shift;
}

// Takes the last coordinate off a row-major position.
template <class Index>
__device__ Index peel(Index& position, const Divisor& divisor) {
  Index whole = position;
  position = whole / divisor;
  return whole - position * static_cast<Index>(divisor.size);
}

template <class T>
__device__ T least(T a, T b) {
  return a < b ? a : b;
}

// Writes a part of another kernel's parameter to memory.
struct Stage {
  __device__ void run() const {
    if (i32 word = thread_index<i32>(); word < count) to[word] = words[word];
  }

  u64* to;
  u64 words[kStagedWords];
  i64 count;
};

}  // namespace tenon::cuda
