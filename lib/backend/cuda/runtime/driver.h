// The functions of the CUDA driver that the back end calls, and what it says of the machine's GPUs.
#pragma once

#include <cuda.h>

#include <string>

#include "backend/cuda/properties.h"
#include "backend/cuda/runtime/shared_library.h"

namespace tenon::cuda {

struct Driver {
  SharedLibrary library{"libcuda.so.1", "TENON_CUDA_DRIVER", "a CUDA device"};

  TENON_IMPORT(cuDriverGetVersion);
  TENON_IMPORT(cuInit);
  TENON_IMPORT(cuGetErrorName);
  TENON_IMPORT(cuGetErrorString);

  TENON_IMPORT(cuDeviceGet);
  TENON_IMPORT(cuDeviceGetAttribute);
  TENON_IMPORT(cuDeviceGetCount);
  TENON_IMPORT(cuDeviceGetName);
  TENON_IMPORT(cuDeviceTotalMem);
  TENON_IMPORT(cuDevicePrimaryCtxRelease);
  TENON_IMPORT(cuDevicePrimaryCtxRetain);
  TENON_IMPORT(cuCtxPopCurrent);
  TENON_IMPORT(cuCtxPushCurrent);

  TENON_IMPORT(cuStreamCreate);
  TENON_IMPORT(cuStreamDestroy);
  TENON_IMPORT(cuStreamSynchronize);
  TENON_IMPORT(cuStreamWaitEvent);
  TENON_IMPORT(cuEventCreate);
  TENON_IMPORT(cuEventDestroy);
  TENON_IMPORT(cuEventElapsedTime);
  TENON_IMPORT(cuEventRecord);
  TENON_IMPORT(cuEventSynchronize);

  TENON_IMPORT(cuMemAlloc);
  TENON_IMPORT(cuMemAllocAsync);
  TENON_IMPORT(cuMemFree);
  TENON_IMPORT(cuMemFreeAsync);
  TENON_IMPORT(cuMemFreeHost);
  TENON_IMPORT(cuMemHostAlloc);
  TENON_IMPORT(cuMemcpyDtoDAsync);
  TENON_IMPORT(cuMemcpyDtoHAsync);
  TENON_IMPORT(cuMemcpyHtoDAsync);
  TENON_IMPORT(cuMemsetD8Async);

  TENON_IMPORT(cuModuleGetFunction);
  TENON_IMPORT(cuModuleLoadData);
  TENON_IMPORT(cuModuleUnload);
  TENON_IMPORT(cuFuncGetAttribute);
  TENON_IMPORT(cuFuncSetAttribute);
  TENON_IMPORT(cuLaunchKernel);

  TENON_IMPORT(cuStreamBeginCapture);
  TENON_IMPORT(cuStreamEndCapture);
  TENON_IMPORT(cuGraphDestroy);
  TENON_IMPORT(cuGraphExecDestroy);
  TENON_IMPORT(cuGraphInstantiate);
  TENON_IMPORT(cuGraphLaunch);
};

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
