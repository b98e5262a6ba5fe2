// Putting one run of a plan on the stream.
#pragma once

#include "backend/cuda/runtime/queue.h"
#include "plan/packed_cache.h"

namespace tenon::cuda {

// As Backend::run. It returns without waiting, unless the run calls back or is being profiled.
void enqueue_run(const Plan& plan, const Bindings& bindings, Queue& queue, PackedCache& packed,
                 Address workspace);

}  // namespace tenon::cuda
