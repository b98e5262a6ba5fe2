// The ABI's constants as C++ enumerations. Generated from bindings/api; do not edit.
#pragma once

#include <cstdint>

namespace tenon {

enum class ScatterMode : int32_t {
  kSet = 0,
  kAdd = 1,
  kMax = 2,
  kMin = 3,
};

enum class QuantileMethod : int32_t {
  kLinear = 0,
  kLower = 1,
  kHigher = 2,
  kNearest = 3,
  kMidpoint = 4,
};

enum class NormOrder : int32_t {
  kFrobenius = 0,
  kNuclear = 1,
  kOne = 2,
  kTwo = 3,
  kInfinity = 4,
  kMinusOne = 5,
  kMinusTwo = 6,
  kMinusInfinity = 7,
};

enum class FftNorm : int32_t {
  kBackward = 0,
  kOrtho = 1,
  kForward = 2,
};

enum class MelScale : int32_t {
  kHtk = 0,
  kSlaney = 1,
};

enum class Interpolation : int32_t {
  kNearest = 0,
  kLinear = 1,
  kCubic = 2,
};

enum class GridPadding : int32_t {
  kZeros = 0,
  kBorder = 1,
  kReflection = 2,
};

enum class LossReduction : int32_t {
  kNone = 0,
  kMean = 1,
  kSum = 2,
};

enum class Nonlinearity : int32_t {
  kTanh = 0,
  kRelu = 1,
};

}  // namespace tenon
