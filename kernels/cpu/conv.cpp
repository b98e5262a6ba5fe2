#include "kernels/cpu/conv.h"

#include <cstring>
#include <type_traits>

#include "base/scalar.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/conv.cpp"
#include "kernels/cpu/per_level.h"
#include "kernels/cpu/product_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace products;

template <class T, int kRows>
HWY_INLINE void lanewise_tile(const PanelProduct& product, int64_t first_row, int64_t column) {
  Vector<T> sums[kRows];
  const std::byte* rows[kRows];
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    sums[r] = hn::Zero(Tag<T>());
    rows[r] = product.a + product.row_offsets[first_row + r] + column;
  }
  const std::byte* b = product.b + column;
  for (int64_t run = 0; run < product.runs; ++run) {
    int64_t offset = product.run_offsets[run];
    for (int64_t step = 0; step < product.depth;
         ++step, offset += product.a_step, b += product.b_step) {
      Vector<T> factor = load<T>(b);
#pragma GCC unroll 8
      for (int r = 0; r < kRows; ++r)
        sums[r] = multiply_add<T>(load<T>(rows[r] + offset), factor, sums[r]);
    }
  }
  const Sums to = product.sums;
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    std::byte* place = to.data + (first_row + r) * to.row_stride + column;
    store<T>(to.accumulate ? hn::Add(load<T>(place), sums[r]) : sums[r], place);
  }
}

// Returns the first row that it leaves.
template <class T, int kRows>
int64_t lanewise_rows(const PanelProduct& product, int64_t row) {
  for (; row + kRows <= product.rows; row += kRows) {
    for (int64_t v = 0; v < product.vectors; ++v)
      lanewise_tile<T, kRows>(product, row, v * kVectorBytes<T>);
  }
  return row;
}

// Six sums in flight keep the loads busy, and three finish the nine taps of a 3x3 kernel.
template <class T>
void multiply_lanewise(const PanelProduct& product) {
  lanewise_rows<T, 1>(product, lanewise_rows<T, 3>(product, lanewise_rows<T, 6>(product, 0)));
}

using Floats = Vector<float>;

// The one-dimensional transforms. Each output involves only the inputs under its own window, so a
// NaN spreads no further than it does by the definition.
struct WeightTransform {
  static constexpr int kFrom = 3;
  static constexpr int kTo = 4;
  static HWY_INLINE void apply(const Floats* g, Floats* to) {
    Floats half = hn::Set(Tag<float>(), 0.5F);
    Floats ends = hn::Add(g[0], g[2]);
    to[0] = g[0];
    to[1] = hn::Mul(hn::Add(ends, g[1]), half);
    to[2] = hn::Mul(hn::Sub(ends, g[1]), half);
    to[3] = g[2];
  }
};

struct InputTransform {
  static constexpr int kFrom = 4;
  static constexpr int kTo = 4;
  static HWY_INLINE void apply(const Floats* d, Floats* to) {
    to[0] = hn::Sub(d[0], d[2]);
    to[1] = hn::Add(d[1], d[2]);
    to[2] = hn::Sub(d[2], d[1]);
    to[3] = hn::Sub(d[1], d[3]);
  }
};

struct SumTransform {
  static constexpr int kFrom = 4;
  static constexpr int kTo = 2;
  static HWY_INLINE void apply(const Floats* m, Floats* to) {
    to[0] = hn::Add(hn::Add(m[0], m[1]), m[2]);
    to[1] = hn::Sub(hn::Sub(m[1], m[2]), m[3]);
  }
};

// A square of vectors in memory.
struct Square {
  std::byte* at(int row, int column) const {
    return data + row * row_stride + column * column_stride;
  }

  std::byte* data;
  int64_t row_stride;
  int64_t column_stride;
};

HWY_INLINE Square square(const ImageTiles& tiles, int64_t tile, int64_t offset) {
  return {tiles.data + tiles.offsets[tile] + offset, tiles.line_stride, tiles.pixel_stride};
}

HWY_INLINE Square square(const TilePoints& points, int64_t tile, int64_t offset) {
  return {points.data + tile * points.tile_stride + offset, 4 * points.point_stride,
          points.point_stride};
}

// Along the rows, and then down the columns.
template <class Transform>
HWY_INLINE void transform_square(Square from, Square to) {
  Floats halfway[Transform::kTo][Transform::kFrom];
  Floats line[4];
  Floats result[4];
#pragma GCC unroll 4
  for (int row = 0; row < Transform::kFrom; ++row) {
#pragma GCC unroll 4
    for (int c = 0; c < Transform::kFrom; ++c) line[c] = load<float>(from.at(row, c));
    Transform::apply(line, result);
#pragma GCC unroll 4
    for (int c = 0; c < Transform::kTo; ++c) halfway[c][row] = result[c];
  }
#pragma GCC unroll 4
  for (int c = 0; c < Transform::kTo; ++c) {
    Transform::apply(halfway[c], result);
#pragma GCC unroll 4
    for (int row = 0; row < Transform::kTo; ++row) store<float>(result[row], to.at(row, c));
  }
}

template <class Transform, class From, class To>
HWY_INLINE void transform_tiles(From from, To to, int64_t tiles, int64_t vectors) {
  for (int64_t tile = 0; tile < tiles; ++tile) {
    for (int64_t offset = 0; offset < vectors * kVectorBytes<float>;
         offset += kVectorBytes<float>) {
      transform_square<Transform>(square(from, tile, offset), square(to, tile, offset));
    }
  }
}

template <class Transform>
void to_points(const ImageTiles& from, int64_t vectors, const TilePoints& to) {
  transform_tiles<Transform>(from, to, from.count, vectors);
}

void transform_sums(const TilePoints& from, int64_t vectors, const ImageTiles& to) {
  transform_tiles<SumTransform>(from, to, to.count, vectors);
}

template <class T>
constexpr ConvKernels kKernels = {multiply_lanewise<T>, to_points<WeightTransform>,
                                  to_points<InputTransform>, transform_sums};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const ConvKernels& conv_kernels(DType dtype, Simd level) {
  return dtype == DType::kF32 ? TENON_AT_LEVEL(level, kKernels<float>)
                              : TENON_AT_LEVEL(level, kKernels<double>);
}

}  // namespace tenon::cpu
#endif
