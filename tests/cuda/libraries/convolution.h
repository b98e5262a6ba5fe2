// A convolution and its two gradients by their definition, in doubles.
#pragma once

#include "stand_in.h"

namespace tenon::stand_in {

// Row-major x[batch, channels, axes...], w[outputs, channels / groups, taps...] and
// y[batch, outputs, axes...], with up to three axes.
struct Convolution {
  enum class Wanted : uint8_t { kY, kX, kW };

  // Adds to the one that is wanted what the other two give it.
  void accumulate(Wanted wanted, Doubles& x, Doubles& w, Doubles& y) const;

  Ints x_shape, w_shape, y_shape;
  Ints strides, dilations, low;
};

}  // namespace tenon::stand_in
