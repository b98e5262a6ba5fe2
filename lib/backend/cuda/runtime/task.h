// One of the things that a run puts on the stream: a step, or the undoing of one.
#pragma once

#include <cstdint>

#include "backend/cuda/kernel.h"
#include "base/small_vector.h"

namespace tenon::cuda {

struct Task {
  size_t heap_bytes() const { return slots.heap_bytes(); }

  const CudaKernel* kernel = nullptr;
  Guard guard{};
  SmallVector<uint32_t, 6> slots;  // The inputs and outputs that it touches.
};

}  // namespace tenon::cuda
