#include "plan/plan.h"

namespace tenon {

void Plan::shrink() {
  auto shrink_all = [](auto&... lists) { (lists.shrink_to_fit(), ...); };
  shrink_all(outputs, results, scalar_table, scalar_uses, locations, kernels);
}

size_t Plan::retained_bytes() const {
  size_t bytes = heap_block(sizeof(Plan)) + heap_bytes(outputs) + heap_bytes(results) +
                 heap_bytes(scalar_table) + heap_bytes(scalar_uses) + heap_bytes(steps) +
                 heap_bytes(locations) + heap_bytes(kernels) + weights.heap_bytes();
  for (const auto& kernel : kernels) bytes += kernel->retained_bytes + heap_bytes(kernel->summary);
  for (const Undo& undo : undos) bytes += undo.kernel->retained_bytes + sizeof(Undo);
  return bytes + (linked ? linked->retained_bytes : 0);
}

}  // namespace tenon
