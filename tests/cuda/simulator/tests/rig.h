// What the simulator's own tests share: a fresh context, with kernels and buffers in it.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "simulator.h"

// The image that the pass-through NVRTC makes of a source, or its log if that fails.
std::string compile(const std::string& source, const std::string& architecture = "sm_90");

// Whether the findings so far mention `expected`. Takes them.
bool found(const std::string& expected);

struct Shape {
  unsigned threads = 32;
  unsigned blocks = 1;
  unsigned shared_bytes = 0;
  CUstream stream = nullptr;
};

// Frees what it made, and fails the test if a finding is left that nobody took.
class Rig {
 public:
  Rig();
  Rig(const Rig&) = delete;
  ~Rig();

  CUresult load(const std::string& image);
  // From the image that was loaded last.
  CUfunction function(const std::string& name);
  CUstream stream(unsigned flags = CU_STREAM_NON_BLOCKING);
  CUevent event();
  CUdeviceptr allocate(size_t bytes);
  int* pin(size_t count);

  template <class T>
  CUdeviceptr upload(const std::vector<T>& values) {
    const CUdeviceptr address = allocate(values.size() * sizeof(T));
    REQUIRE(cuMemcpyHtoD(address, values.data(), values.size() * sizeof(T)) == CUDA_SUCCESS);
    REQUIRE(cuCtxSynchronize() == CUDA_SUCCESS);
    return address;
  }

  template <class T>
  static std::vector<T> download(CUdeviceptr address, size_t count) {
    std::vector<T> values(count);
    REQUIRE(cuMemcpyDtoH(values.data(), address, count * sizeof(T)) == CUDA_SUCCESS);
    return values;
  }

  template <class... Arguments>
  CUresult launch(const std::string& name, Shape shape, Arguments... arguments) {
    void* pointers[] = {&arguments..., nullptr};
    return cuLaunchKernel(function(name), shape.blocks, 1, 1, shape.threads, 1, 1,
                          shape.shared_bytes, shape.stream, pointers, nullptr);
  }

  // Launches, and gives the result of waiting.
  template <class... Arguments>
  CUresult run(const std::string& name, Shape shape, Arguments... arguments) {
    REQUIRE(launch(name, shape, arguments...) == CUDA_SUCCESS);
    return cuCtxSynchronize();
  }

 private:
  std::vector<CUmodule> modules_;
  std::vector<CUstream> streams_;
  std::vector<CUevent> events_;
  std::vector<CUdeviceptr> buffers_;
  std::vector<void*> pinned_;
};
