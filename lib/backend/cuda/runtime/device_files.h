// The files of kernels/cuda, which the build embeds for NVRTC to include.
#pragma once

#include <span>

namespace tenon::cuda {

struct DeviceFile {
  const char* name;  // With no folder.
  const char* text;
};

std::span<const DeviceFile> device_files();

}  // namespace tenon::cuda
