// Putting one run of a plan on the stream.
#pragma once

#include <atomic>
#include <mutex>

#include "backend/cuda/runtime/failures.h"
#include "backend/cuda/runtime/staging.h"
#include "plan/packed_cache.h"

namespace tenon::cuda {

// What a device's runs and copies share.
struct Queue {
  // An arena or a workspace this small is replayed in `scratch`. The pool would give it
  // another address on each run, since it is the size of the caller's own tensors.
  static constexpr int64_t kScratchBytes = int64_t{1} << 20;

  // Needs the context current.
  explicit Queue(const Context& context)
      : staging(context),
        failures(context, staging),
        scratch(context.new_block(2 * kScratchBytes)),
        capture_stream(context.new_stream()) {}

  Staging staging;
  std::atomic<bool> may_replay{true};
  std::atomic<int64_t> replays{0};

  std::mutex mutex;  // Guards the rest.
  Failures failures;
  Block scratch;
  // Graphs are captured here, so that other threads' copies and frees cannot fall into one.
  Owned<CUstream_st> capture_stream;
};

// As Backend::run. It returns without waiting, unless the run calls back or is being profiled.
void enqueue_run(const Plan& plan, const Bindings& bindings, Queue& queue, PackedCache& packed,
                 Address workspace);

}  // namespace tenon::cuda
