// Chooses what runs a convolution, from its shapes and the device's properties alone: cuDNN, or the
// fused kernel with one of its tiles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "backend/cuda/properties.h"
#include "kernels/cuda/conv_tile.h"
#include "plan/geometry.h"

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

// For a forward convolution. Nothing means cuDNN. If the layer asks for one of our kernels, and
// that cannot run it, this refuses.
std::optional<ConvTile> choose_conv_tile(const Group& group, const Properties& properties);
// Throws `code`, and names the algorithm that the layer asks for, the layer and the device.
[[noreturn]] void refuse_algorithm(Code code, const Group& group, const Properties& properties,
                                   std::string_view reason);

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
// The algorithm that asks for one of those rows, to test or to time it. The ABI has no such value.
ConvKernel algorithm_of(const ConvTuning& tuning);

}  // namespace tenon::cuda
