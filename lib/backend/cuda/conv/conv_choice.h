// Chooses what runs a convolution, from its shapes and the device's properties alone: cuDNN, or the
// fused kernel with one of its tiles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "backend/cuda/properties.h"
#include "kernels/cuda/conv_tile.h"
#include "plan/group.h"

namespace tenon::cuda {

// A convolution that the fused kernel takes, in the kernel's terms.
struct FusedLayer {
  explicit FusedLayer(const Group& group);

  int64_t blocks(const ConvTile& tile) const;

  int stride;
  ConvChannels channels;
  ConvSizes sizes;
  bool takes_winograd;
};

// Nothing means cuDNN. A pin of ours that cannot be met throws one of the three kPin codes.
std::optional<ConvTile> choose_conv_tile(const Group& group, const Properties& properties);

// How many blocks of a tile a multiprocessor holds at once.
int64_t resident_blocks(const ConvTile& tile, const Properties& properties);

// A row of the table that tiles are chosen from.
struct ConvTuning {
  ConvKernel kernel;
  int stride;
  int lines, columns, outputs, slices;
  // The time for each sum of a tile, wanted or not, as a percentage of the kernel's best.
  int channels_last_cost, planar_cost;
};

std::span<const ConvTuning> conv_tunings();
bool suits(const ConvTuning& tuning, int stride, int outputs);
// Pins one of those rows, to test or to time it. No caller of the library can make such a pin.
ConvKernel pin_of(const ConvTuning& tuning);

}  // namespace tenon::cuda
