// The transforms of Winograd's methods for 3x3 taps in f32. F(2x2, 3x3) gets a 2x2 tile of outputs
// from 16 products where the definition takes 36, and F(4x4, 3x3) gets 4x4 from 36 in place of 144.
// Every stride and offset here is in bytes, and each function works on `vectors` vectors of
// channels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"

namespace tenon::cpu {

// Some tiles of an image whose channels are contiguous.
struct ImageTiles {
  std::byte* data;
  const int64_t* offsets;  // Of each tile's first pixel.
  int64_t count;
  int64_t line_stride;
  int64_t pixel_stride;
};

// The same tiles transformed: for each point, a matrix with a row for each tile.
struct TilePoints {
  std::byte* data;
  int64_t tile_stride;
  int64_t point_stride;
};

using ToPoints = void (*)(const ImageTiles& from, int64_t vectors, const TilePoints& to);
// Sets a tile's entry in `poisoned` if one of its points is not finite, and otherwise leaves it.
// The transforms mix neighbours, so only the definition can say what such a tile holds.
using FromPoints = void (*)(const TilePoints& from, int64_t vectors, const ImageTiles& to,
                            bool* poisoned);

// outputs = from_sums(weights(taps) * inputs(window)), point by point.
struct WinogradKernels {
  ToPoints weights;
  ToPoints inputs;
  FromPoints from_sums;
};

// `side` is that of a tile of outputs: 2 or 4.
const WinogradKernels& winograd_kernels(int64_t side, Simd level);

// The adjoint of F(4x4, 3x3) in the taps: to_taps(outputs(tile) * inputs(window)).
struct WinogradAdjoint {
  static constexpr int64_t kSide = 4;

  ToPoints outputs;
  ToPoints inputs;
  FromPoints to_taps;
};

const WinogradAdjoint& winograd_adjoint(Simd level);

constexpr int64_t winograd_points(int64_t side) { return (side + 2) * (side + 2); }

}  // namespace tenon::cpu
