// What the simulator throws when it sees a mistake.
#pragma once

#include <cuda.h>

#include <string>

namespace simulator {

struct Fault {
  CUresult code;
  std::string message;
  int lane = -1;  // The lane at fault, where one is known.
};

[[gnu::format(printf, 1, 2)]] std::string text(const char* format, ...);
[[noreturn, gnu::format(printf, 2, 3)]] void fail(CUresult code, const char* format, ...);

}  // namespace simulator
