// What the host and the fused 3x3 convolution agree on: the shape of a block's work, the shared
// memory that it takes, and the arguments. Both compilers read this file.
#pragma once

namespace tenon::cuda {

enum class ConvMethod {
  kDirect,
  // F(2, 3) along each row: 4 products where the definition takes 6. For stride 1. The form for
  // both axes would save more, but needs twice the accumulators, and they fill the registers.
  kWinograd,
  kTensorCore,
};

// In every method a warp sums 8 rows by 8 columns by 32 outputs. A *line* is a row of the result,
// counted through the whole batch, so a tile runs on from one image into the next.
inline constexpr int kWarpSide = 8;
inline constexpr int kWarpOutputs = 32;
// Weights are packed for a multiple of this many input channels, which every chunk divides.
inline constexpr int kPackedInputs = 8;

constexpr int tiles_of(int size, int tile) { return (size + tile - 1) / tile; }

// The weights that one input channel has for one row of taps and one output.
constexpr int terms_of(ConvMethod method) { return method == ConvMethod::kWinograd ? 4 : 3; }

// The floats that the packed weights of kWarpOutputs outputs take.
constexpr int packed_panel(ConvMethod method, int inputs) {
  return tiles_of(inputs, kPackedInputs) * kPackedInputs * 3 * terms_of(method) * kWarpOutputs;
}

// One block's work. Sizes in shared memory are in floats.
struct ConvTile {
  ConvMethod method;
  int stride;
  int lines;
  int columns;  // 8, 16 or 32.
  int outputs;
  int slices;  // Warps that share each sum, by taking different input channels.
  int chunk;   // Input channels staged at a time: 4 or 8.

  bool operator==(const ConvTile&) const = default;

  constexpr int panels() const { return outputs / kWarpOutputs; }
  constexpr int warps() const {
    return lines / kWarpSide * (columns / kWarpSide) * panels() * slices;
  }
  constexpr int threads() const { return 32 * warps(); }
  // What 65,536 registers hold, at 256 a thread for Winograd's 128 accumulators, or 168 for 64.
  // With fewer, ptxas spills.
  constexpr int most_blocks() const {
    return (method == ConvMethod::kWinograd ? 256 : 384) / threads();
  }

  // The *patch* is the inputs that the tile reads, a plane for each channel of a chunk. A row is an
  // odd number of 16-byte words, so that eight rows start in different banks.
  constexpr int patch_pitch() const { return stride * columns + 4; }
  constexpr int patch_pixels() const { return (stride * (lines - 1) + 3) * patch_pitch(); }
  // What a thread reads of one row, in whole 16-byte words.
  constexpr int run() const { return stride * kWarpSide + 4; }
  // Each plane ends in zeros for a run that starts in any bank. A warp that stages all the chunk's
  // channels writes 32 / chunk pixels of each, so planes lie an odd multiple of that apart.
  constexpr int plane() const {
    int pixels = 32 / chunk;
    return (tiles_of(patch_pixels() + 28 + run(), pixels) | 1) * pixels;
  }
  constexpr int chunk_panel() const { return chunk * 3 * terms_of(method) * kWarpOutputs; }
  constexpr int stage() const { return chunk * plane() + panels() * chunk_panel(); }
  constexpr int sources() const { return tiles_of(patch_pixels(), threads()) * threads(); }

  // The sums replace the stages, a plane for each slice and output. A warp writes 4 outputs of 8
  // lines or 8 outputs of every second line, and reads across outputs or along a line.
  constexpr int sums_pitch() const { return columns + 4; }
  constexpr int sums_plane() const { return lines * sums_pitch() + 1; }

  constexpr int shared_bytes() const {
    int staging = 2 * stage() + sources();
    int sums = slices * outputs * sums_plane();
    return 4 * (staging > sums ? staging : sums);
  }
};

// What else a kernel is compiled for. Image and batch sizes are arguments, so that they need no
// new kernel.
struct ConvChannels {
  int inputs;
  int outputs;
  bool planar_x;  // Otherwise x's channels are adjacent.
  bool planar_y;  // Otherwise y's are.
};

// The weights before they are packed: two sizes, and four strides in floats.
struct ConvWeights {
  int outputs, inputs;
  int output, input, row, column;
};

// Strides are in floats and not negative. No tensor reaches as far as 2^31 floats.
struct ConvSizes {
  int lines;
  int x_height, x_width;
  int y_height, y_width;
  int x_image, x_row, x_column, x_channel;
  int relu;
};

}  // namespace tenon::cuda
