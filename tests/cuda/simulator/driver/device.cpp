// The driver API's initialisation, devices and error names.
#include <cstdio>

#include "driver/driver.h"

namespace simulator {
namespace {

#define TENON_NAMED(error) \
  { CUDA_ERROR_##error, "CUDA_ERROR_" #error }
constexpr std::pair<CUresult, const char*> kErrorNames[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS"},
    TENON_NAMED(INVALID_VALUE),
    TENON_NAMED(OUT_OF_MEMORY),
    TENON_NAMED(NOT_INITIALIZED),
    TENON_NAMED(DEINITIALIZED),
    TENON_NAMED(STUB_LIBRARY),
    TENON_NAMED(NO_DEVICE),
    TENON_NAMED(INVALID_DEVICE),
    TENON_NAMED(INVALID_IMAGE),
    TENON_NAMED(INVALID_CONTEXT),
    TENON_NAMED(NO_BINARY_FOR_GPU),
    TENON_NAMED(ECC_UNCORRECTABLE),
    TENON_NAMED(INVALID_PTX),
    TENON_NAMED(INVALID_HANDLE),
    TENON_NAMED(ILLEGAL_STATE),
    TENON_NAMED(NOT_FOUND),
    TENON_NAMED(NOT_READY),
    TENON_NAMED(ILLEGAL_ADDRESS),
    TENON_NAMED(LAUNCH_OUT_OF_RESOURCES),
    TENON_NAMED(LAUNCH_TIMEOUT),
    TENON_NAMED(CONTEXT_IS_DESTROYED),
    TENON_NAMED(ASSERT),
    TENON_NAMED(ILLEGAL_INSTRUCTION),
    TENON_NAMED(MISALIGNED_ADDRESS),
    TENON_NAMED(LAUNCH_FAILED),
    TENON_NAMED(NOT_SUPPORTED),
    TENON_NAMED(SYSTEM_DRIVER_MISMATCH),
    TENON_NAMED(STREAM_CAPTURE_UNSUPPORTED),
    TENON_NAMED(STREAM_CAPTURE_INVALIDATED),
    TENON_NAMED(STREAM_CAPTURE_ISOLATION),
    TENON_NAMED(STREAM_CAPTURE_IMPLICIT),
    TENON_NAMED(STREAM_CAPTURE_WRONG_THREAD),
    TENON_NAMED(GRAPH_EXEC_UPDATE_FAILURE),
    TENON_NAMED(UNKNOWN),
};
#undef TENON_NAMED

const Device& find_device(CUdevice device) {
  require(device >= 0 && device < driver().device_count, "there is no such device",
          CUDA_ERROR_INVALID_DEVICE);
  return driver().contexts[device].device;
}

// 8.0, 9.0 and 10.0 are the large chips of their generations.
bool is_large(const Device& device) {
  return device.capability % 10 == 0 && device.capability <= 100;
}

int attribute_of(const Device& device, CUdevice_attribute attribute) {
  const bool is_turing = device.capability < 80;
  const int reserved_shared_bytes = is_turing ? 0 : 1024;
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return device.capability / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return device.capability % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return device.multiprocessors;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return kMaxThreads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return static_cast<int>(kMaxBlock[attribute - CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X]);
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return static_cast<int>(kMaxGrid[attribute - CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X]);
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return is_turing ? 1024 : is_large(device) ? 2048 : 1536;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR:
      return 65536;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
      return kSharedBytesUnasked;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return device.shared_bytes_per_block();
    case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK:
      return reserved_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
      return device.shared_bytes_per_block() + reserved_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE:
      return 50 << 20;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
      return 1980000;
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE:
      return 2619000;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
      return 1;
    default:
      fail(CUDA_ERROR_INVALID_VALUE, "attribute %d is not simulated", attribute);
  }
}

}  // namespace

int Device::shared_bytes_per_block() const {
  if (capability < 80) return 64 * 1024;
  return (capability == 80 ? 163 : is_large(*this) ? 227 : 99) * 1024;
}

extern "C" {

CUresult cuInit(unsigned flags) {
  return call(__func__, Needs::kNothing, [&] {
    require(flags == 0, "the flags must be 0");
    if (driver().device_count == 0) return CUDA_ERROR_NO_DEVICE;
    driver().is_initialised = true;
    return CUDA_SUCCESS;
  });
}

CUresult cuDriverGetVersion(int* version) {
  return call(__func__, Needs::kNothing, [&] { *version = CUDA_VERSION; });
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = nullptr;
  for (const auto& [code, known] : kErrorNames) {
    if (code == error) *name = known;
  }
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** description) {
  const CUresult result = cuGetErrorName(error, description);
  if (result == CUDA_SUCCESS) *description = "simulated; any finding is on standard error";
  return result;
}

CUresult cuDeviceGetCount(int* count) {
  return call(__func__, Needs::kInitialisation, [&] { *count = driver().device_count; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return call(__func__, Needs::kInitialisation, [&] {
    *device = ordinal;
    return ordinal >= 0 && ordinal < driver().device_count ? CUDA_SUCCESS
                                                           : CUDA_ERROR_INVALID_DEVICE;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return call(__func__, Needs::kInitialisation, [&] {
    std::snprintf(name, length, "Simulated sm_%d", find_device(device).capability);
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return call(__func__, Needs::kInitialisation, [&] { *bytes = find_device(device).memory_bytes; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return call(__func__, Needs::kInitialisation,
              [&] { *value = attribute_of(find_device(device), attribute); });
}

}  // extern "C"
}  // namespace simulator
