#include "plan/plan.h"

namespace tenon {

size_t Plan::retained_bytes() const {
  size_t bytes = heap_block(sizeof(Plan)) + heap_bytes(outputs) + heap_bytes(results) +
                 heap_bytes(scalar_table) + heap_bytes(scalar_uses) + heap_bytes(steps) +
                 weights.heap_bytes();
  for (const Step& step : steps) bytes += step.kernel->retained_bytes + heap_bytes(step.summary);
  for (const Undo& undo : undos) bytes += undo.kernel->retained_bytes + sizeof(Undo);
  return bytes + (linked ? linked->retained_bytes : 0);
}

}  // namespace tenon
