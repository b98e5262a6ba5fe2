// Reduces an angle of any size modulo pi / 2, by Payne and Hanek's method.
#pragma once

#include <cstdint>

namespace tenon::cpu {

struct ReducedAngle {
  uint32_t quarters;  // Modulo 4.
  double rest;        // From -pi / 4 to pi / 4.
};

// For a finite angle of at least 1.
ReducedAngle reduce_large_angle(double angle);

}  // namespace tenon::cpu
