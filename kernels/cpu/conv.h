// What convolutions need beyond matmul.h: depthwise sums, and the transforms of Winograd's
// F(2x2, 3x3), which gets a 2x2 tile of outputs from 16 products where the definition takes 36.
// Every stride and offset here is in bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cpu/matmul.h"

namespace tenon::cpu {

inline constexpr int64_t kWinogradPoints = 16;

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

// All but the first are for f32, and work on `vectors` vectors of channels.
struct ConvKernels {
  // As MatmulKernels::multiply, but with a vector of `a` for each vector of the panel.
  void (*multiply_lanewise)(const PanelProduct& product);

  // From 3x3 taps.
  void (*transform_weights)(const ImageTiles& from, int64_t vectors, const TilePoints& to);
  // From 4x4 inputs.
  void (*transform_inputs)(const ImageTiles& from, int64_t vectors, const TilePoints& to);
  // To 2x2 outputs.
  void (*transform_sums)(const TilePoints& from, int64_t vectors, const ImageTiles& to);
};

// `dtype` is f32 or f64.
const ConvKernels& conv_kernels(DType dtype, Simd level);

}  // namespace tenon::cpu
