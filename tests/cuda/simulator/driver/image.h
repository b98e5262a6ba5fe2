// How the pass-through NVRTC and the simulated driver agree on what stands for a CUBIN.
#pragma once

#include <string_view>

namespace simulator {

// PTX that starts with this loads only where the CUBIN would: on its own generation of devices.
inline constexpr std::string_view kCubinMark = "// CUBIN ";

}  // namespace simulator
