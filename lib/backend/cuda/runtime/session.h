// What stands behind a Launch: the memory, functions and stream of one run.
#pragma once

#include <span>

#include "backend/cuda/runtime/modules.h"
#include "backend/cuda/runtime/staging.h"
#include "plan/packed_cache.h"

namespace tenon::cuda {

// One of the things that a run puts on the stream: a step, or the undoing of one.
struct Task {
  size_t heap_bytes() const { return slots.heap_bytes(); }

  const CudaKernel* kernel = nullptr;
  Guard guard{};
  SmallVector<uint32_t, 6> slots;  // The inputs and outputs that it touches.
};

// Holds a packing until the work that reads it is on the stream, since any thread may evict it.
struct PackingUse {
  uint32_t slot;
  PackingKey key;
  Ref<Packing> packing;
};

struct Queue;

struct Session {
  const Plan& plan;
  const Bindings& bindings;
  const Context& context;
  Queue& queue;
  Staging& staging;
  std::span<const DeviceFunction> functions;
  PackedCache& packed;
  SmallVector<PackingUse, 4>& packings;
  CUstream stream;  // The context's, or one that is being captured.
  Address scalars;
  Address arena;
  Address workspace;
  int64_t launches = 0;  // Of the back end's own kernels.
};

}  // namespace tenon::cuda
