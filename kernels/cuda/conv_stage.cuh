// Brings the fused convolution's inputs and weights into shared memory, a chunk of input channels
// at a time, while the chunk before is being summed.
#pragma once

#include "conv_tile.h"

namespace tenon::cuda {

// Copies from global to shared memory, at offsets from two places. The compiler is not shown how
// those were found, or it would find them again for every copy.
class Copier {
 public:
  Copier(float* to, const float* from)
      : Copier(static_cast<unsigned>(__cvta_generic_to_shared(to)), from) {}

  // Offsets are in floats.
  Copier moved(int to, unsigned from) const { return {to_ + 4 * to, from_ + from}; }

  // Before sm_80 there is only the kind of copy that waits.
  template <class Word>
  void start(int to, unsigned from) const {
    unsigned address = to_ + 4 * to;
    const auto* word = reinterpret_cast<const Word*>(from_ + from);
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Word) == 16) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(word)
                   : "memory");
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(word) : "memory");
    }
#else
    *static_cast<Word*>(__cvta_shared_to_generic(address)) = __ldg(word);
#endif
  }

 private:
  Copier(unsigned to, const float* from) : to_(to), from_(from) {
    asm("" : "+r"(to_), "+l"(from_));
  }

  unsigned to_;
  const float* from_;
};

// Afterwards every thread's copies have arrived, and none is still reading the other stage.
__forceinline__ void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

// Where a block's tile starts in the result.
struct Corner {
  int line;
  int column;
  int output;
};

// Two stages, each a patch and then the chunk's weights. After them lies each patch pixel's
// *source*, its offset in x, so that the loop over chunks does no arithmetic on coordinates.
//
// The patch takes the batch as one tall image, with `stride` rows for each line. With stride 2 it
// holds the even rows and then the odd ones, so that adjacent lines read adjacent rows.
template <ConvTile kTile, ConvChannels kChannels>
class ConvStages {
 public:
  // `panels` are the packed weights of the tile's outputs.
  ConvStages(float* shared, const float* x, const float* panels, const ConvSizes& sizes,
             Corner corner)
      : shared_(shared),
        sizes_(sizes),
        patch_copier_(own_pixel(0), x + threadIdx.x % kAcross),
        weight_copier_(weights(0, 0) + 4 * threadIdx.x, panels + 4 * threadIdx.x) {
    // Padding is zeroed once, and never copied.
    for (int stage = 0; stage < 2; ++stage) {
      auto* patch = reinterpret_cast<float4*>(shared + stage * kTile.stage()) + threadIdx.x;
      share_out<kTile.chunk * kTile.plane() / 4>([&](int first) { patch[first] = {}; });
    }
    share_out<kTile.sources()>([&](int first) {
      sources()[first + threadIdx.x] = source_of(first + threadIdx.x, corner);
    });
    __syncthreads();
  }

  const float* patch(int chunk) const { return stage(chunk); }
  float* weights(int chunk, int panel) const {
    return stage(chunk) + kTile.chunk * kTile.plane() + panel * kTile.chunk_panel();
  }

  // Where in a plane the run lies that a row of taps reads, for a line and a column of the tile.
  // Above and below an image lies its neighbour in the batch, so those runs are the plane's zeros,
  // taken in the same banks.
  int run_at(Corner corner, int line, int column, int tap) const {
    int row = line + tap / kTile.stride + tap % kTile.stride * kEvenRows;
    int offset = row * kTile.patch_pitch() + kTile.stride * column;
    int y = (corner.line + line) % sizes_.y_height * kTile.stride + tap - 1;
    bool is_inside = y >= 0 && y < sizes_.x_height;
    return is_inside ? offset : kTile.patch_pixels() + ((offset - kTile.patch_pixels()) & 31);
  }

  void start(int chunk) const {
    start_patch(chunk);
    Copier copier = weight_copier_.moved(stage_at(chunk), chunk * kTile.chunk_panel());
#pragma unroll
    for (int panel = 0; panel < kTile.panels(); ++panel) {
      share_out<kTile.chunk_panel() / 4>([&](int first) {
        copier.start<float4>(panel * kTile.chunk_panel() + 4 * first,
                             panel * packed_panel(kTile.method, kChannels.inputs) + 4 * first);
      });
    }
  }

 private:
  static constexpr int kEvenRows = kTile.lines + 1;
  static constexpr int kOutside = -1;
  // Adjacent threads take what is adjacent in x: pixels if it is planar, and else channels.
  static constexpr int kAcross = kChannels.planar_x ? 1 : kTile.chunk;

  // Calls work(first), where the thread's own item is first + threadIdx.x.
  template <int kCount, class Work>
  static void share_out(const Work& work) {
    int thread = threadIdx.x;
#pragma unroll
    for (int first = 0; first < kCount; first += kTile.threads()) {
      if (first + kTile.threads() <= kCount || thread < kCount - first) work(first);
    }
  }

  static int stage_at(int chunk) { return (chunk & 1) * kTile.stage(); }
  float* stage(int chunk) const { return shared_ + stage_at(chunk); }
  float* own_pixel(int chunk) const {
    return stage(chunk) + threadIdx.x % kAcross * kTile.plane() + threadIdx.x / kAcross;
  }
  int* sources() const { return reinterpret_cast<int*>(shared_ + 2 * kTile.stage()); }

  int source_of(int pixel, Corner corner) const {
    int row = pixel / kTile.patch_pitch();
    int column = pixel % kTile.patch_pitch();
    if (kTile.stride == 2) row = row < kEvenRows ? 2 * row : 2 * (row - kEvenRows) + 1;
    int tall_row = kTile.stride * corner.line + row - 1;
    int image = tall_row / (kTile.stride * sizes_.y_height);
    int y = tall_row % (kTile.stride * sizes_.y_height);
    int x = kTile.stride * corner.column + column - 1;
    bool is_read = pixel < kTile.patch_pixels() && column < kTile.stride * (kTile.columns - 1) + 3;
    bool exists = tall_row >= 0 && tall_row < kTile.stride * sizes_.lines && y < sizes_.x_height &&
                  x >= 0 && x < sizes_.x_width;
    if (!is_read || !exists) return kOutside;
    return image * sizes_.x_image + y * sizes_.x_row + x * sizes_.x_column;
  }

  void start_patch(int chunk) const {
    constexpr int kPixels = kTile.threads() / kAcross;
    constexpr int kSteps = tiles_of(kTile.patch_pixels(), kPixels);
    // Nothing moves a load past a copy, so sources are read several at a time.
    constexpr int kTogether = 8;
    int pixel = threadIdx.x / kAcross;
    int first = chunk * kTile.chunk + threadIdx.x % kAcross;
    int channel_stride = kChannels.planar_x ? sizes_.x_channel : 1;
    Copier copier = patch_copier_.moved(stage_at(chunk), chunk * kTile.chunk * channel_stride);
    int source[kSteps];
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
#pragma unroll
      for (int next = step; step % kTogether == 0 && next < step + kTogether; ++next) {
        if (next < kSteps) source[next] = sources()[pixel + next * kPixels];
      }
      if (source[step] == kOutside) continue;
#pragma unroll
      for (int channel = 0; channel < kTile.chunk; channel += kAcross) {
        int place = channel * kTile.plane() + step * kPixels;
        if (kChannels.inputs % kTile.chunk == 0 || first + channel < kChannels.inputs) {
          copier.start<float>(place, source[step] + channel * channel_stride);
        } else {
          // Its weights are 0, but an earlier chunk may have left an infinity.
          own_pixel(chunk)[place] = 0;
        }
      }
    }
  }

  float* shared_;
  const ConvSizes& sizes_;
  Copier patch_copier_;
  Copier weight_copier_;
};

}  // namespace tenon::cuda
