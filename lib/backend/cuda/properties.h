// What kernels are chosen and tuned by.
#pragma once

#include <cstdint>
#include <string>

namespace tenon::cuda {

struct Properties {
  std::string description() const { return name + ", sm_" + std::to_string(capability); }

  std::string name;
  int capability = 0;  // 90 for sm_90.
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int64_t shared_bytes_per_block = 0;  // Static and dynamic together.
  int64_t shared_bytes_per_multiprocessor = 0;
  int64_t memory_bytes = 0;
};

}  // namespace tenon::cuda
