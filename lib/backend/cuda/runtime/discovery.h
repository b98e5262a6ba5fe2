// Starting the driver, and asking it about the machine's GPUs.
#pragma once

#include <string>

#include "backend/cuda/properties.h"
#include "backend/cuda/runtime/driver.h"

namespace tenon::cuda {

struct Gpu {
  CUdevice device = 0;
  Properties properties;
  bool has_memory_pools = false;  // Some virtual GPUs do not.
};

// All three throw kDeviceUnavailable with the reason.
Driver start_driver();
int count_gpus(const Driver& driver);
Gpu find_gpu(const Driver& driver, int ordinal);

// Such as "out of memory (CUDA_ERROR_OUT_OF_MEMORY)".
std::string describe(const Driver& driver, CUresult result);

}  // namespace tenon::cuda
