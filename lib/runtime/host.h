// Moving values between the host and a device.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon {

// Both copy, and need `bytes` to be exact. `to_host` converts as a cast does, but writes
// nothing if an element is not representable in `dtype`.
Tensor from_host(Device& device, DType dtype, IntSpan shape, const void* data, size_t bytes);
void to_host(const Work& work, const Tensor& tensor, DType dtype, void* data, size_t bytes);

// The buffer itself, unless it holds a scalar that belongs to no device, and `device` is not the
// host: then a copy there.
Ref<Buffer> resident(Device& device, Ref<Buffer> buffer);
// Its elements in the plain order, where the processor can read them. That takes a copy if they are
// in panels or in the device's own memory.
Ref<Buffer> on_host(const Work& work, const Ref<Buffer>& buffer);
// A tensor's buffer, once it is known that no failure poisons it: for a variable to keep.
Ref<Buffer> sound_buffer(const Work& work, const Tensor& tensor);
// The same, once the device has finished writing it too: for others to read.
Ref<Buffer> finished_buffer(const Work& work, const Tensor& tensor);

// The value of `tensor`, which belongs to `source`, on `target`. It has no history there.
Tensor copy_to(Device& target, const Work& source, const Tensor& tensor);

}  // namespace tenon
