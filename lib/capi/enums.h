// The ABI's constants as C++ enumerations. Generated from bindings/api; do not edit.
#pragma once

#include <cstdint>

namespace tenon {

enum class Kind : int32_t {
  kNone = 0,
  kDevice = 1,
  kScope = 2,
  kError = 3,
  kText = 4,
  kTensor = 5,
  kVariable = 6,
  kUpdates = 7,
  kOptimizer = 8,
  kProgram = 9,
  kMapping = 10,
  kCustom = 11,
  kCall = 12,
  kStore = 13,
  kFunction = 14,
};

}  // namespace tenon
