#include "kernels/cpu/winograd.h"

#include <cstring>
#include <type_traits>

#include "base/scalar.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/winograd.cpp"
#include "kernels/cpu/per_level.h"
#include "kernels/cpu/product_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace products;
using Floats = Vector<float>;

HWY_INLINE Floats times(float factor, Floats x) {
  return hn::Mul(hn::Set(Tag<float>(), factor), x);
}

// base + factor * x.
HWY_INLINE Floats plus(Floats base, float factor, Floats x) {
  return hn::MulAdd(hn::Set(Tag<float>(), factor), x, base);
}

// base + factor * x and base - factor * x.
HWY_INLINE void plus_and_minus(Floats base, float factor, Floats x, Floats* to) {
  to[0] = plus(base, factor, x);
  to[1] = hn::NegMulAdd(hn::Set(Tag<float>(), factor), x, base);
}

template <int kInputs, int kOutputs>
struct Line {
  static constexpr int kFrom = kInputs;
  static constexpr int kTo = kOutputs;
};

// The one-dimensional transforms of F(2, 3), whose points are 0, 1, -1 and infinity.
namespace small {

struct Weights : Line<3, 4> {
  static HWY_INLINE void apply(const Floats* g, Floats* to) {
    to[0] = g[0];
    plus_and_minus(times(0.5F, hn::Add(g[0], g[2])), 0.5F, g[1], to + 1);
    to[3] = g[2];
  }
};

struct Inputs : Line<4, 4> {
  static HWY_INLINE void apply(const Floats* d, Floats* to) {
    to[0] = hn::Sub(d[0], d[2]);
    to[1] = hn::Add(d[1], d[2]);
    to[2] = hn::Sub(d[2], d[1]);
    to[3] = hn::Sub(d[1], d[3]);
  }
};

struct Sums : Line<4, 2> {
  static HWY_INLINE void apply(const Floats* m, Floats* to) {
    to[0] = hn::Add(hn::Add(m[0], m[1]), m[2]);
    to[1] = hn::Sub(hn::Sub(m[1], m[2]), m[3]);
  }
};

}  // namespace small

// Those of F(4, 3), at 0, a, -a, b, -b and infinity. These a and b round a quarter as much as the
// usual 1 and 2, and their powers are still exact.
namespace large {

constexpr float kA = 0.75F;
constexpr float kB = 1.5F;
constexpr float kA2 = kA * kA;
constexpr float kB2 = kB * kB;
// For each finite point, 1 over the product of its differences from the others.
constexpr float kAtZero = 1 / (kA2 * kB2);
constexpr float kAtA = 1 / (2 * kA2 * (kA2 - kB2));
constexpr float kAtB = 1 / (2 * kB2 * (kB2 - kA2));

struct Weights : Line<3, 6> {
  static HWY_INLINE void apply(const Floats* g, Floats* to) {
    to[0] = times(kAtZero, g[0]);
    plus_and_minus(times(kAtA, plus(g[0], kA2, g[2])), kAtA * kA, g[1], to + 1);
    plus_and_minus(times(kAtB, plus(g[0], kB2, g[2])), kAtB * kB, g[1], to + 3);
    to[5] = g[2];
  }
};

struct Inputs : Line<6, 6> {
  static HWY_INLINE void apply(const Floats* d, Floats* to) {
    to[0] = plus(plus(d[4], -kA2 - kB2, d[2]), kA2 * kB2, d[0]);
    plus_and_minus(plus(d[4], -kB2, d[2]), kA, plus(d[3], -kB2, d[1]), to + 1);
    plus_and_minus(plus(d[4], -kA2, d[2]), kB, plus(d[3], -kA2, d[1]), to + 3);
    to[5] = plus(plus(d[5], -kA2 - kB2, d[3]), kA2 * kB2, d[1]);
  }
};

struct Sums : Line<6, 4> {
  static HWY_INLINE void apply(const Floats* m, Floats* to) {
    Floats even_a = hn::Add(m[1], m[2]);
    Floats even_b = hn::Add(m[3], m[4]);
    Floats odd_a = hn::Sub(m[1], m[2]);
    Floats odd_b = hn::Sub(m[3], m[4]);
    to[0] = hn::Add(hn::Add(even_a, even_b), m[0]);
    to[1] = plus(times(kA, odd_a), kB, odd_b);
    to[2] = plus(times(kA2, even_a), kB2, even_b);
    to[3] = plus(plus(m[5], kA2 * kA, odd_a), kB2 * kB, odd_b);
  }
};

// The transpose of Sums.
struct Outputs : Line<4, 6> {
  static HWY_INLINE void apply(const Floats* y, Floats* to) {
    to[0] = y[0];
    plus_and_minus(plus(y[0], kA2, y[2]), kA, plus(y[1], kA2, y[3]), to + 1);
    plus_and_minus(plus(y[0], kB2, y[2]), kB, plus(y[1], kB2, y[3]), to + 3);
    to[5] = y[3];
  }
};

// The transpose of Weights.
struct Taps : Line<6, 3> {
  static HWY_INLINE void apply(const Floats* m, Floats* to) {
    Floats even_a = times(kAtA, hn::Add(m[1], m[2]));
    Floats even_b = times(kAtB, hn::Add(m[3], m[4]));
    to[0] = plus(hn::Add(even_a, even_b), kAtZero, m[0]);
    to[1] = plus(times(kAtA * kA, hn::Sub(m[1], m[2])), kAtB * kB, hn::Sub(m[3], m[4]));
    to[2] = plus(plus(m[5], kA2, even_a), kB2, even_b);
  }
};

}  // namespace large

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

HWY_INLINE Square square(const TilePoints& points, int side, int64_t tile, int64_t offset) {
  return {points.data + tile * points.tile_stride + offset, side * points.point_stride,
          points.point_stride};
}

// Along the rows, and then down the columns. Unrolled, a large square would need more addresses
// than there are registers.
template <class Transform>
HWY_INLINE void transform_square(Square from, Square to) {
  constexpr int kFrom = Transform::kFrom;
  constexpr int kTo = Transform::kTo;
  Floats halfway[kTo][kFrom];
  Floats line[kFrom];
  Floats result[kTo];
#pragma GCC unroll 1
  for (int row = 0; row < kFrom; ++row) {
#pragma GCC unroll 6
    for (int c = 0; c < kFrom; ++c) line[c] = load<float>(from.at(row, c));
    Transform::apply(line, result);
#pragma GCC unroll 6
    for (int c = 0; c < kTo; ++c) halfway[c][row] = result[c];
  }
#pragma GCC unroll 1
  for (int c = 0; c < kTo; ++c) {
    Transform::apply(halfway[c], result);
#pragma GCC unroll 6
    for (int row = 0; row < kTo; ++row) store<float>(result[row], to.at(row, c));
  }
}

template <class Transform>
void to_points(const ImageTiles& tiles, int64_t vectors, const TilePoints& points) {
  const ImageTiles from = tiles;  // Copies, which no store can change.
  const TilePoints to = points;
  for (int64_t tile = 0; tile < from.count; ++tile) {
    for (int64_t at = 0; at < vectors * kVectorBytes<float>; at += kVectorBytes<float>) {
      transform_square<Transform>(square(from, tile, at), square(to, Transform::kTo, tile, at));
    }
  }
}

template <class Transform>
void from_points(const TilePoints& points, int64_t vectors, const ImageTiles& tiles,
                 bool* poisoned) {
  constexpr int kLast = Transform::kTo - 1;
  const TilePoints from = points;
  const ImageTiles to = tiles;
  for (int64_t tile = 0; tile < to.count; ++tile) {
    // Every point is a term of some corner.
    Floats corners = hn::Zero(Tag<float>());
    for (int64_t at = 0; at < vectors * kVectorBytes<float>; at += kVectorBytes<float>) {
      Square result = square(to, tile, at);
      transform_square<Transform>(square(from, Transform::kFrom, tile, at), result);
      Floats top = hn::Add(load<float>(result.at(0, 0)), load<float>(result.at(0, kLast)));
      Floats low = hn::Add(load<float>(result.at(kLast, 0)), load<float>(result.at(kLast, kLast)));
      corners = plus(corners, 0, hn::Add(top, low));
    }
    if (!hn::AllFalse(Tag<float>(), hn::IsNaN(corners))) poisoned[tile] = true;
  }
}

constexpr WinogradKernels kSmall = {to_points<small::Weights>, to_points<small::Inputs>,
                                    from_points<small::Sums>};
constexpr WinogradKernels kLarge = {to_points<large::Weights>, to_points<large::Inputs>,
                                    from_points<large::Sums>};
constexpr WinogradAdjoint kAdjoint = {to_points<large::Outputs>, to_points<large::Inputs>,
                                      from_points<large::Taps>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const WinogradKernels& winograd_kernels(int64_t side, Simd level) {
  return side == 2 ? TENON_AT_LEVEL(level, kSmall) : TENON_AT_LEVEL(level, kLarge);
}

const WinogradAdjoint& winograd_adjoint(Simd level) { return TENON_AT_LEVEL(level, kAdjoint); }

}  // namespace tenon::cpu
#endif
