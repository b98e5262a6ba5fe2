// The ABI's constants as C++ enumerations. Generated from bindings/api; do not edit.
#pragma once

#include <cstdint>

namespace tenon {

enum class LossReduction : int32_t {
  kNone = 0,
  kMean = 1,
  kSum = 2,
};

}  // namespace tenon
