#include "backend/cuda/runtime/driver.h"

#include <unistd.h>

#include <array>

#include "base/error.h"

namespace tenon::cuda {
namespace {

constexpr int kOldestDriver = 13000;
constexpr int kOldestCapability = 75;  // CUDA 13 compiles for nothing older.

void require(const Driver& driver, CUresult result) {
  if (result == CUDA_SUCCESS) return;
  fail(Code::kDeviceUnavailable, "the CUDA driver reports: ", describe(driver, result));
}

// The driver's threads and mappings do not survive a fork, and it may hang without them.
void refuse_after_fork() {
  static const pid_t starter = getpid();
  if (getpid() == starter) return;
  fail(Code::kDeviceUnavailable,
       "CUDA cannot be used after a fork, since the parent process had started the driver");
}

}  // namespace

Driver start_driver() {
  Driver driver;
  refuse_after_fork();
  int version = 0;
  require(driver, driver.cuDriverGetVersion(&version));
  if (version < kOldestDriver) {
    fail(Code::kDeviceUnavailable, "the driver is for CUDA ", version / 1000, ".",
         version % 1000 / 10, ", and CUDA ", kOldestDriver / 1000, " is needed");
  }
  require(driver, driver.cuInit(0));
  return driver;
}

int count_gpus(const Driver& driver) {
  int count = 0;
  require(driver, driver.cuDeviceGetCount(&count));
  return count;
}

Gpu find_gpu(const Driver& driver, int ordinal) {
  if (int count = count_gpus(driver); ordinal >= count) {
    fail(Code::kDeviceUnavailable, "there is no CUDA device ", ordinal, ": the driver finds ",
         count);
  }
  CUdevice device = 0;
  require(driver, driver.cuDeviceGet(&device, ordinal));
  auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    require(driver, driver.cuDeviceGetAttribute(&value, which, device));
    return value;
  };
  std::array<char, 256> name{};
  require(driver, driver.cuDeviceGetName(name.data(), name.size() - 1, device));
  size_t memory_bytes = 0;
  require(driver, driver.cuDeviceTotalMem(&memory_bytes, device));

  Properties properties{
      .name = name.data(),
      .capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                    attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
      .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .threads_per_multiprocessor = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
      .shared_bytes_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .shared_bytes_per_multiprocessor =
          attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
      .memory_bytes = static_cast<int64_t>(memory_bytes),
  };
  if (properties.capability < kOldestCapability) {
    fail(Code::kDeviceUnavailable, properties.name, " is sm_", properties.capability, ", and sm_",
         kOldestCapability, " or later is needed");
  }
  return {device, std::move(properties),
          attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) != 0};
}

std::string describe(const Driver& driver, CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  bool known = driver.cuGetErrorName(result, &name) == CUDA_SUCCESS &&
               driver.cuGetErrorString(result, &meaning) == CUDA_SUCCESS;
  return known ? concat(meaning, " (", name, ")") : concat("error ", static_cast<int>(result));
}

}  // namespace tenon::cuda
