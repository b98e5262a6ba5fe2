// Exchanging tensors with other libraries through DLPack.
#pragma once

#include <memory>

#include "graph/tensor.h"
#include "runtime/device.h"

struct DLManagedTensorVersioned;

namespace tenon::io {

struct CallDeleter {
  void operator()(DLManagedTensorVersioned* managed) const noexcept;
};
using ManagedTensor = std::unique_ptr<DLManagedTensorVersioned, CallDeleter>;

// Computes `x`. The result is marked read-only, and keeps its memory whatever becomes of the
// device.
DLManagedTensorVersioned* to_dlpack(const Work& work, const Tensor& x);

// Calls the deleter if it throws, and otherwise leaves it as the releaser of the memory.
Tensor from_dlpack(Device& device, ManagedTensor managed);

}  // namespace tenon::io
