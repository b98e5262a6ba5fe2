#include "tests/rig.h"

#include <nvrtc.h>

std::string compile(const std::string& source, const std::string& architecture) {
  nvrtcProgram program = nullptr;
  REQUIRE(nvrtcCreateProgram(&program, source.c_str(), "test.cu", 0, nullptr, nullptr) ==
          NVRTC_SUCCESS);
  const std::string target = "-arch=" + architecture;
  const char* options[] = {target.c_str(), "-std=c++17", "-fmad=false", "-I" TENON_TOOLKIT_HEADERS,
                           "-I" TENON_TOOLKIT_HEADERS "/cccl"};
  const bool is_compiled =
      nvrtcCompileProgram(program, std::size(options), options) == NVRTC_SUCCESS;
  size_t size = 0;
  (is_compiled ? nvrtcGetCUBINSize : nvrtcGetProgramLogSize)(program, &size);
  std::string text(size, '\0');
  (is_compiled ? nvrtcGetCUBIN : nvrtcGetProgramLog)(program, text.data());
  nvrtcDestroyProgram(&program);
  return text;
}

bool found(const std::string& expected) {
  return std::string(simulator_take_findings()).find(expected) != std::string::npos;
}

Rig::Rig() {
  simulator_reset();
  simulator_configure("90");
  CUcontext context = nullptr;
  REQUIRE(cuInit(0) == CUDA_SUCCESS);
  REQUIRE(cuDevicePrimaryCtxRetain(&context, 0) == CUDA_SUCCESS);
  REQUIRE(cuCtxPushCurrent(context) == CUDA_SUCCESS);
}

Rig::~Rig() {
  for (CUmodule module : modules_) cuModuleUnload(module);
  for (CUstream stream : streams_) cuStreamDestroy(stream);
  for (CUevent event : events_) cuEventDestroy(event);
  for (CUdeviceptr buffer : buffers_) cuMemFree(buffer);
  for (void* pointer : pinned_) cuMemFreeHost(pointer);
  cuCtxPopCurrent(nullptr);
  cuDevicePrimaryCtxRelease(0);
  CHECK(std::string(simulator_take_findings()).empty());
}

CUresult Rig::load(const std::string& image) {
  CUmodule module = nullptr;
  const CUresult result = cuModuleLoadData(&module, image.c_str());
  if (result == CUDA_SUCCESS) modules_.push_back(module);
  if (result == CUDA_ERROR_INVALID_IMAGE) MESSAGE(image);
  return result;
}

CUfunction Rig::function(const std::string& name) {
  CUfunction function = nullptr;
  REQUIRE(!modules_.empty());
  REQUIRE(cuModuleGetFunction(&function, modules_.back(), name.c_str()) == CUDA_SUCCESS);
  return function;
}

CUstream Rig::stream(unsigned flags) {
  REQUIRE(cuStreamCreate(&streams_.emplace_back(), flags) == CUDA_SUCCESS);
  return streams_.back();
}

CUevent Rig::event() {
  REQUIRE(cuEventCreate(&events_.emplace_back(), 0) == CUDA_SUCCESS);
  return events_.back();
}

CUdeviceptr Rig::allocate(size_t bytes) {
  REQUIRE(cuMemAlloc(&buffers_.emplace_back(), bytes) == CUDA_SUCCESS);
  return buffers_.back();
}

int* Rig::pin(size_t count) {
  REQUIRE(cuMemHostAlloc(&pinned_.emplace_back(), count * sizeof(int), 0) == CUDA_SUCCESS);
  return static_cast<int*>(pinned_.back());
}
