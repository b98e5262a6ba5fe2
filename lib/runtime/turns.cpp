#include "runtime/turns.h"

namespace tenon {

Ref<Buffer> allocate_beside_runs(const Work& work, int64_t bytes) {
  Pool& pool = work.device.backend().pool();
  try {
    return pool.allocate(bytes);
  } catch (const Error&) {
    if (int64_t limit = pool.memory_limit(); limit > 0 && bytes > limit) throw;
  }
  Ref<Buffer> buffer;
  in_turn(work, {}, [&](const Turn& turn) { buffer = allocate_in(turn, work.device, bytes); });
  return buffer;
}

}  // namespace tenon
