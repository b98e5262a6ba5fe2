// Allocating in turn with a device's runs, so that their memory is waited for.
#pragma once

#include "runtime/device.h"

namespace tenon {

// Calls `attempt(turn)`, and again whenever it fails for want of memory that waiting may bring. An
// attempt that throws must let go of what it took.
template <class Attempt>
void in_turn(const Work& work, const Load& load, const Attempt& attempt) {
  Backend& backend = work.device.backend();
  Turn turn(backend.runs, load, work.cancellation);
  for (;;) {
    try {
      return attempt(turn);
    } catch (const Error& error) {
      if (error.code() != Code::kOutOfMemory) throw;
      int64_t limit = backend.pool().memory_limit();
      if ((limit > 0 && load.bytes > limit) || !turn.wait_for_memory()) throw;
    }
  }
}

// The caches are emptied only once the other runs have been waited for.
inline Ref<Buffer> allocate_in(const Turn& turn, Device& device, int64_t bytes,
                               Pool::Use use = Pool::Use::kTensor) {
  return turn.has_waited_for_memory() ? device.allocate(bytes, use)
                                      : device.allocate_beside_caches(bytes, use);
}

// For a buffer that no run computes. It joins the queue only if memory is short.
Ref<Buffer> allocate_beside_runs(const Work& work, int64_t bytes);

}  // namespace tenon
