// Tensors over the caller's memory.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon::io {

// Buffer::borrow, except that `releaser` runs at once if this throws. So it runs exactly once.
Ref<Buffer> borrow(const void* data, size_t bytes, Releaser releaser);

// A tensor over borrowed host memory, whose size must be exact. Kernels need aligned elements, and
// bools that are 0 or 1, in their device's memory. So other data is copied.
Tensor wrap(Device& device, DType dtype, IntSpan shape, Ref<Buffer> memory);

}  // namespace tenon::io
