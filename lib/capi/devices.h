// The back ends, by name.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/device.h"

namespace tenon::capi {

// "cpu", "cuda", "cuda:1" or "auto".
std::unique_ptr<Device> open_device(std::string_view name);

// How many GPUs the driver finds, or 0 if there is none that works.
int cuda_device_count();

// The CPU device that computes scalars which belong to no device. It is never closed.
Device& scalar_device();

}  // namespace tenon::capi
