// Moving values between the host and a device.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon {

// Both copy, and need `bytes` to be exact. `to_host` converts as a cast does.
Tensor from_host(Device& device, DType dtype, IntSpan shape, const void* data, size_t bytes);
void to_host(const Work& work, const Tensor& tensor, DType dtype, void* data, size_t bytes);

// The value of `tensor`, which belongs to `source`, on `target`. It has no history there.
Tensor copy_to(Device& target, const Work& source, const Tensor& tensor);

}  // namespace tenon
