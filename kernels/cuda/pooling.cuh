// Pooling and its adjoint. A thread makes one vector of channels of the result. So the adjoint
// collects from the windows over its pixel, in their order, and needs no atomics.
#pragma once

#include "grid.cuh"
#include "pooling.h"

namespace tenon::cuda {

struct Span {
  i64 first;
  i64 end;
};

// What part `part` of `parts` equal ones touches, of `length`.
__device__ inline Span even_share(i64 part, const Divisor& parts, i64 length) {
  return {part * length / parts, ((part + 1) * length - 1) / parts + 1};
}

// The pixels of a window that lie inside the image. They are a dilation apart.
__device__ inline Span pixels_of(const PoolAxis& axis, i64 window) {
  if (axis.size == 0) return even_share(window, axis.windows, axis.length.size);
  i64 start = window * axis.stride.size - axis.low;
  i64 skipped = start < 0 ? (-start - 1) / axis.dilation + 1 : 0;
  return {start + skipped * axis.dilation.size,
          least(start + (axis.size - 1) * axis.dilation.size + 1, axis.length.size)};
}

// The windows that stretch over a pixel. A dilated one may still miss it.
__device__ inline Span windows_over(const PoolAxis& axis, i64 pixel) {
  if (axis.size == 0) return even_share(pixel, axis.length, axis.windows.size);
  i64 unreached = pixel + axis.low - (axis.size - 1) * axis.dilation.size;
  return {unreached > 0 ? (unreached - 1) / axis.stride + 1 : 0,
          least((pixel + axis.low) / axis.stride + 1, axis.windows.size)};
}

__device__ inline bool misses(const PoolAxis& axis, i64 window, i64 pixel) {
  if (axis.dilation.size == 1) return false;
  i64 offset = pixel + axis.low - window * axis.stride.size;
  return peel(offset, axis.dilation) != 0;
}

// The pixels of one window, or the windows over one pixel. Both are numbered across the batch.
template <bool kOfWindow>
class Neighbours {
 public:
  __device__ Neighbours(const Pooling& pooling, i64 number) : axes_(pooling.axes), image_(number) {
    TENON_UNROLL
    for (int axis = Pooling::kAxes - 1; axis >= 0; --axis) {
      at_[axis] = peel(image_, kOfWindow ? axes_[axis].windows : axes_[axis].length);
      spans_[axis] =
          (kOfWindow ? pixels_of(axes_[axis], at_[axis]) : windows_over(axes_[axis], at_[axis]));
    }
  }

  template <class Visit>
  __device__ void for_each(const Visit& visit) const {
    along<0>(image_, visit);
  }

 private:
  template <int kAxis, class Visit>
  __device__ void along(i64 outer, const Visit& visit) const {
    if constexpr (kAxis == Pooling::kAxes) {
      visit(outer);
    } else {
      const PoolAxis& axis = axes_[kAxis];
      i64 start = outer * (kOfWindow ? axis.length : axis.windows).size;
      i64 step = kOfWindow ? axis.dilation.size : 1;
#pragma unroll 1
      for (i64 i = spans_[kAxis].first; i < spans_[kAxis].end; i += step) {
        if (kOfWindow || !misses(axis, i, at_[kAxis])) along<kAxis + 1>(start + i, visit);
      }
    }
  }

  const PoolAxis* axes_;
  i64 image_;
  i64 at_[Pooling::kAxes];
  Span spans_[Pooling::kAxes];
};

// A thread's place: a vector of the result, which belongs to a window or to a pixel.
template <int kWidth>
struct PoolPlace {
  __device__ explicit PoolPlace(const Pooling& pooling)
      : vector(thread_index()), number(vector), channels(pooling.channels.size) {
    channel = peel(number, pooling.channels);
  }

  __device__ i64 own() const { return vector * kWidth; }
  // Where the same channels of another window or pixel are.
  __device__ i64 in(i64 other) const { return (other * channels + channel) * kWidth; }

  i64 vector;
  i64 number;
  i64 channels;
  i64 channel;
};

template <class T, int kWidth>
struct SumPool {
  static constexpr int kSumBlock = 256;  // A long sum is taken in blocks of this many terms.

  __device__ void run() const {
    PoolPlace<kWidth> place(pooling);
    if (place.vector >= pooling.count) return;
    Lanes<T, kWidth> total = {};
    Lanes<T, kWidth> block = {};
    auto add = [](auto& sum, const auto& terms) {
      TENON_UNROLL
      for (int lane = 0; lane < kWidth; ++lane) sum[lane] += terms[lane];
    };
    u32 terms = 0;
    Neighbours<true>(pooling, place.number).for_each([&](i64 pixel) {
      add(block, load<kWidth>(x + place.in(pixel)));
      if (++terms % kSumBlock != 0) return;
      add(total, block);
      block = {};
    });
    add(total, block);
    store(result + place.own(), total);
  }

  T* result;
  const T* x;
  Pooling pooling;
};

// Finds where the guide is first largest in each window. The first NaN beats them all.
template <class T, int kWidth>
struct MaxPool {
  __device__ void run() const {
    PoolPlace<kWidth> place(pooling);
    if (place.vector >= pooling.count) return;
    Lanes<T, kWidth> best = splat<kWidth>(lowest<T>());
    Lanes<i64, kWidth> pixels = splat<kWidth>(i64{-1});
    Neighbours<true>(pooling, place.number).for_each([&](i64 pixel) {
      Lanes<T, kWidth> values = load<kWidth>(guide + place.in(pixel));
      TENON_UNROLL
      for (int lane = 0; lane < kWidth; ++lane) {
        if (pixels[lane] >= 0 && (values[lane] <= best[lane] || best[lane] != best[lane])) continue;
        best[lane] = values[lane];
        pixels[lane] = pixel;
      }
    });
    if (winners != nullptr) return store(winners + place.own(), pixels);
    TENON_UNROLL
    for (int lane = 0; lane < kWidth; ++lane) {
      if (x != nullptr) best[lane] = pixels[lane] < 0 ? 0 : x[place.in(pixels[lane]) + lane];
    }
    store(result + place.own(), best);
  }

  T* result;
  i64* winners;  // If not null, receives the pixels instead.
  const T* guide;
  const T* x;  // If not null, the results are taken from this.
  Pooling pooling;
};

template <class T, int kWidth>
struct SpreadPool {
  __device__ void run() const {
    PoolPlace<kWidth> place(pooling);
    if (place.vector >= pooling.count) return;
    Lanes<T, kWidth> total = {};
    Neighbours<false>(pooling, place.number).for_each([&](i64 window) {
      Lanes<T, kWidth> shares = load<kWidth>(pooled + place.in(window));
      Lanes<i64, kWidth> pixels = splat<kWidth>(place.number);
      if (winners != nullptr) pixels = load<kWidth>(winners + place.in(window));
      TENON_UNROLL
      for (int lane = 0; lane < kWidth; ++lane) {
        if (pixels[lane] == place.number) total[lane] += shares[lane];
      }
    });
    store(result + place.own(), total);
  }

  T* result;
  const T* pooled;
  const i64* winners;  // Null if every pixel of a window has a share.
  Pooling pooling;
};

}  // namespace tenon::cuda
