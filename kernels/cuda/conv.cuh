// relu(conv3x3(x, weights) + bias + residual) with a padding of 1, as one kernel. A block stages a
// chunk of input channels while it sums the one before. Its sums then pass through shared memory,
// so that the result is written in its own order, whichever layout that is.
#pragma once

#include "conv_stage.cuh"
#include "conv_sums.cuh"

namespace tenon::cuda {

// The bias and the residual may be null. The residual has y's layout, and may be y.
struct ConvTensors {
  const float* x;
  const float* weights;
  const float* packed;
  const float* bias;
  const float* residual;
  float* y;
};

// One thread's share of finishing a tile. A warp takes whole lines of one panel of outputs, in as
// many steps as the tile has columns. Its lanes lie along the line if y is planar, and step through
// outputs; otherwise they lie across the outputs, and step along the line.
template <ConvTile kTile, ConvChannels kChannels>
class ConvEpilogue {
 public:
  // Asks for all its bias and residual at once, so that it waits for memory only once.
  ConvEpilogue(const ConvTensors& tensors, const ConvSizes& sizes, Corner corner) : sizes_(sizes) {
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    int column = kPlanar ? lane % kSteps : 0;
    int output = warp % kTile.panels() * kWarpOutputs + lane - column;
    int line = warp / kTile.panels() * kLines;
    in_sums_ = output * kTile.sums_plane() + line * kTile.sums_pitch() + column;
    first_ = {corner.line + line, corner.column + column, corner.output + output};

    int columns_left = sizes.y_width - first_.column;
    int outputs_left = kChannels.outputs - first_.output;
    steps_ = columns_left <= 0 || outputs_left <= 0 ? 0 : kPlanar ? outputs_left : columns_left;

#pragma unroll
    for (int step = 0; step < (kPlanar ? kSteps : 1); ++step) {
      bias_[step] = tensors.bias && step < steps_ ? tensors.bias[first_.output + step] : kNothing;
    }
    for_each_element([&](int i, int step, bool exists, int offset) {
      residual_[i][step] = tensors.residual && exists ? tensors.residual[offset] : kNothing;
    });
  }

  void finish(const float* sums, float* y) const {
    // Nothing is less than NaN, and NaN is less than nothing.
    float least = sizes_.relu ? 0 : __int_as_float(0x7fffffff);
    for_each_element([&](int i, int step, bool exists, int offset) {
      float value = sum(sums, i, step) + bias_[kPlanar ? step : 0] + residual_[i][step];
      if (exists) y[offset] = value < least ? 0 : value;
    });
  }

 private:
  static constexpr bool kPlanar = kChannels.planar_y;
  static constexpr int kSteps = kTile.columns;
  static constexpr int kLines = kTile.lines * kTile.panels() / kTile.warps();
  static_assert(kLines > 0 && 32 % kSteps == 0);
  // Adding it changes nothing, not even the sign of a zero.
  static constexpr float kNothing = -0.0f;

  // Calls visit(line, step, whether that is in the result, its offset there).
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    int pixels = sizes_.y_height * sizes_.y_width;
    int row = first_.line % sizes_.y_height;
    int pixel = row * sizes_.y_width + first_.column;
    int offset =
        first_.line / sizes_.y_height * pixels * kChannels.outputs +
        (kPlanar ? first_.output * pixels + pixel : pixel * kChannels.outputs + first_.output);
#pragma unroll
    for (int i = 0; i < kLines; ++i) {
      int steps = first_.line + i < sizes_.lines ? steps_ : 0;
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        visit(i, step, step < steps, offset + step * (kPlanar ? pixels : kChannels.outputs));
      }
      offset += sizes_.y_width * (kPlanar ? 1 : kChannels.outputs);
      if (kPlanar && ++row == sizes_.y_height) {
        row = 0;
        offset += (kChannels.outputs - 1) * pixels;
      }
    }
  }

  float sum(const float* sums, int i, int step) const {
    sums += in_sums_ + i * kTile.sums_pitch() + step * (kPlanar ? kTile.sums_plane() : 1);
    float total = sums[0];
#pragma unroll
    for (int slice = 1; slice < kTile.slices; ++slice) {
      total += sums[slice * kTile.outputs * kTile.sums_plane()];
    }
    return total;
  }

  const ConvSizes& sizes_;
  Corner first_;
  int in_sums_;
  int steps_;
  float bias_[kPlanar ? kSteps : 1];
  float residual_[kLines][kSteps];
};

// Blocks that read the same patch are adjacent, so that all but one find it in the cache.
template <ConvTile kTile, ConvChannels kChannels>
Corner corner_of_block(const ConvSizes& sizes) {
  constexpr unsigned kOutputTiles = tiles_of(kChannels.outputs, kTile.outputs);
  unsigned column_tiles = tiles_of(sizes.y_width, kTile.columns);
  unsigned patch = blockIdx.x / kOutputTiles;
  return {static_cast<int>(patch / column_tiles * kTile.lines),
          static_cast<int>(patch % column_tiles * kTile.columns),
          static_cast<int>(blockIdx.x % kOutputTiles * kTile.outputs)};
}

// One slice's part of an element of a layer with stride 1, by the definition.
template <ConvTile kTile>
float sum_by_definition(const ConvTensors& tensors, const ConvSizes& sizes,
                        const ConvWeights& layout, Corner element, int slice) {
  const float* image = tensors.x + element.line / sizes.y_height * sizes.x_image;
  const float* weights = tensors.weights + element.output * layout.output;
  float sum = 0;
#pragma unroll 1
  for (int term = 0; term < 9 * layout.inputs; ++term) {
    int input = term / 9, row = term / 3 % 3, column = term % 3;
    if (input % kTile.chunk / (kTile.chunk / kTile.slices) != slice) continue;
    int y = element.line % sizes.y_height + row - 1;
    int x = element.column + column - 1;
    bool is_inside = y >= 0 && y < sizes.x_height && x >= 0 && x < sizes.x_width;
    float value =
        is_inside ? image[input * sizes.x_channel + y * sizes.x_row + x * sizes.x_column] : 0;
    sum = __fmaf_rn(value,
                    weights[input * layout.input + row * layout.row + column * layout.column], sum);
  }
  return sum;
}

template <ConvTile kTile, ConvChannels kChannels>
__forceinline__ void fused_conv(const ConvTensors& tensors, const ConvSizes& sizes,
                                const ConvWeights& layout) {
  static_assert(tiles_of(kChannels.outputs, kWarpOutputs) % kTile.panels() == 0);
  constexpr int kChunks = tiles_of(kChannels.inputs, kTile.chunk);
  constexpr int kAcross = kTile.columns / kWarpSide;
  constexpr int kDown = kTile.lines / kWarpSide;
  extern __shared__ float4 conv_shared[];
  auto* shared = reinterpret_cast<float*>(conv_shared);

  int lane = threadIdx.x % 32;
  unsigned warp = threadIdx.x / 32;
  int column = warp % kAcross * kWarpSide;
  int line = warp / kAcross % kDown * kWarpSide;
  int panel = warp / kAcross / kDown % kTile.panels();
  int slice = kTile.slices == 1 ? 0 : warp / kAcross / kDown / kTile.panels();
  Corner corner = corner_of_block<kTile, kChannels>(sizes);
  bool is_inside = corner.line + line < sizes.lines && corner.column + column < sizes.y_width;

  const float* panels =
      tensors.packed + corner.output / kWarpOutputs * packed_panel(kTile.method, kChannels.inputs);
  ConvStages<kTile, kChannels> stages(shared, tensors.x, panels, sizes, corner);
  stages.start(0);
  ConvSums<kTile.method> sums;
  int runs[3];
#pragma unroll
  for (int tap = 0; tap < 3; ++tap) {
    runs[tap] = stages.run_at(corner, line + sums.line_of(lane), column, tap);
  }
#pragma unroll 1
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    finish_copies();
    if (chunk + 1 < kChunks) stages.start(chunk + 1);
    if (!is_inside) continue;
    sums.template add_chunk<kTile>(stages.patch(chunk), runs, stages.weights(chunk, panel), lane,
                                   slice);
  }

  __syncthreads();
  float* own = shared + (slice * kTile.outputs + panel * kWarpOutputs) * kTile.sums_plane() +
               line * kTile.sums_pitch() + column;
  float probe = 0;  // NaN once a sum is not finite.
  sums.for_each(lane, [&](int output, int down, int across, float sum) {
    own[output * kTile.sums_plane() + down * kTile.sums_pitch() + across] = sum;
    probe = __fmaf_rn(sum, 0, probe);
  });
  // Winograd's method subtracts inputs, which turns an infinity into NaN.
  if constexpr (kTile.method == ConvMethod::kWinograd) {
    if (probe != 0) {
      sums.for_each_place(lane, [&](int output, int down, int across) {
        Corner element = {corner.line + line + down, corner.column + column + across,
                          corner.output + panel * kWarpOutputs + output};
        if (element.line >= sizes.lines || element.output >= kChannels.outputs) return;
        float& sum = own[output * kTile.sums_plane() + down * kTile.sums_pitch() + across];
        if (!isfinite(sum)) sum = sum_by_definition<kTile>(tensors, sizes, layout, element, slice);
      });
    }
  }
  ConvEpilogue<kTile, kChannels> epilogue(tensors, sizes, corner);
  __syncthreads();
  epilogue.finish(shared, tensors.y);
}

}  // namespace tenon::cuda
