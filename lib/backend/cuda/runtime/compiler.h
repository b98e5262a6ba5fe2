// NVRTC, which turns device code into an image for one kind of GPU. It needs no device.
#pragma once

#include <nvrtc.h>

#include <span>
#include <string>

#include "backend/cuda/runtime/shared_library.h"

namespace tenon::cuda {

struct DeviceFile {
  const char* name;  // With no folder.
  const char* text;
};

// The files of kernels/cuda, which the build embeds for NVRTC to include.
std::span<const DeviceFile> device_files();

struct Compiled {
  std::string image;  // A CUBIN.
  std::string log;
};

// Any thread may use it.
class Compiler {
 public:
  Compiler();

  // The source may include the files of kernels/cuda. A failure is kInternal, with the log.
  Compiled compile(const std::string& source, int capability,
                   std::span<const char* const> more_options = {}) const;

  // All that an image depends on apart from its source and capability.
  std::string identity() const;

 private:
  struct Nvrtc {
    SharedLibrary library{"libnvrtc.so.13", "TENON_NVRTC", "compiling CUDA kernels"};
    TENON_IMPORT(nvrtcCompileProgram);
    TENON_IMPORT(nvrtcCreateProgram);
    TENON_IMPORT(nvrtcDestroyProgram);
    TENON_IMPORT(nvrtcGetCUBIN);
    TENON_IMPORT(nvrtcGetCUBINSize);
    TENON_IMPORT(nvrtcGetErrorString);
    TENON_IMPORT(nvrtcGetProgramLog);
    TENON_IMPORT(nvrtcGetProgramLogSize);
    TENON_IMPORT(nvrtcVersion);
  };
  class Program;

  Nvrtc nvrtc_;
  std::string version_;
};

}  // namespace tenon::cuda
