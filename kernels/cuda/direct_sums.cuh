// Products and convolutions in which a team of threads adds up the terms of a result's element, in
// an order that depends on the shapes alone, and passes the sum through a generated loop.
#pragma once

#include "direct_sizes.h"
#include "loop.cuh"
#include "team.cuh"

namespace tenon::cuda {

template <class T, class A, class B>
__device__ T multiply_add(A a, B b, T sum) {
  if constexpr (kIsFloat<T>) {
    return ::fma(convert<T>(a), convert<T>(b), sum);
  } else {
    return op::add(op::mul(a, b), sum);
  }
}

// Each load from b serves kRows rows, and brings kWidth terms.
template <class A, class B, class T, class Epilogue, int kRows, int kWidth>
struct DirectProduct {
  // Enough loads in flight to cover the latency of memory.
  static constexpr int kUnroll = kRows == 1 ? 4 : 2;

  __device__ void run() const {
    Member<i64> member(teams);
    i64 batch = member.result;
    i64 column = peel(batch, sizes.columns);
    i64 first_row = peel(batch, sizes.tiles) * kRows;
    auto rows = static_cast<int>(least<i64>(sizes.rows - first_row, kRows));

    const A* left = a + batch * sizes.a[0] + first_row * sizes.a[1];
    const B* right = b + batch * sizes.b[0] + column * sizes.b[1];
    auto sums = splat<kRows>(T{});
    member.for_each_step<kUnroll>([&](i64 step) {
      auto factors = load<kWidth>(right + step * sizes.b[2]);
      TENON_UNROLL
      for (int row = 0; row < kRows; ++row) {
        // A tile that is cut short repeats its last row.
        auto terms = load<kWidth>(left + least(row, rows - 1) * sizes.a[1] + step * sizes.a[2]);
        TENON_UNROLL
        for (int lane = 0; lane < kWidth; ++lane) {
          sums[row] = multiply_add(terms[lane], factors[lane], sums[row]);
        }
      }
    });
    TENON_UNROLL
    for (int row = 0; row < kRows; ++row) sums[row] = member.combined<combiner::sum>(sums[row]);

    // Every member has every sum, so they share out the epilogue.
    i64 first = batch * sizes.result[0] + first_row * sizes.result[1] + column * sizes.result[2];
#pragma unroll 1
    for (int row = member.rank; member.has_line && row < rows; row += member.depth) {
      T sum = sums[0];
      TENON_UNROLL
      for (int other = 1; other < kRows; ++other) sum = other == row ? sums[other] : sum;
      epilogue.template apply<1>(first + row * sizes.result[1], sum);
    }
  }

  const A* a;
  const B* b;
  Epilogue epilogue;
  Teams teams;
  DirectProductSizes sizes;
};

enum class ConvResult { kY, kX, kWeight };

// `first` and `second` are the two of x, the weight and y that the primitive reads.
template <class A, class B, class T, class Epilogue, ConvResult kResult>
struct DirectConv {
  static constexpr int kAxes = DirectImage::kAxes;
  static constexpr int kRank = DirectImage::kRank;
  using Position = i64[kRank];

  __device__ void run() const {
    Member<i64> member(teams);
    const DirectImage& result = kResult == ConvResult::kY   ? sizes.y
                                : kResult == ConvResult::kX ? sizes.x
                                                            : sizes.weight;
    Position at;
    TENON_UNROLL
    for (int axis = 0; axis < kRank; ++axis) {
      i64 size = result.shape[axis];
      at[axis] = size == 1 ? 0 : member.result / result.strides[axis] % size;
    }
    T sum = 0;
    member.for_each_step<1>([&](i64 step) {
      Coordinates term(step, sizes.terms);
      if constexpr (kResult == ConvResult::kX) {
        sum = add_from_y(at, term.along, sum);
      } else {
        sum = add_from_x(at, term.along, sum);
      }
    });
    sum = member.combined<combiner::sum>(sum);
    if (member.leads()) epilogue.template apply<1>(member.result, sum);
  }

  // A term of y, which is a channel and a tap; or of the weight, which is an image and a pixel of
  // y.
  __device__ T add_from_x(const Position& at, const i64 (&term)[kAxes + 1], T sum) const {
    constexpr bool kGivesY = kResult == ConvResult::kY;
    const Position other = {kGivesY ? at[1] : term[0], kGivesY ? term[0] : at[0], term[1], term[2],
                            term[3]};
    const Position& y = kGivesY ? at : other;
    const Position& weight = kGivesY ? other : at;
    Position x = {y[0], y[1] / sizes.group_outputs * sizes.weight.shape[1] + weight[1]};
    bool is_inside = true;
    TENON_UNROLL
    for (int axis = 0; axis < kAxes; ++axis) {
      i64 source = y[axis + 2] * sizes.strides[axis] + weight[axis + 2] * sizes.dilations[axis] -
                   sizes.low[axis];
      is_inside &= source >= 0 && source < sizes.x.shape[axis + 2];
      x[axis + 2] = source;
    }
    return multiply_add(is_inside ? first[offset(sizes.x, x)] : A{},
                        second[offset(kGivesY ? sizes.weight : sizes.y, other)], sum);
  }

  // A term of x, which is an output of its group and a tap. Most taps reach no y when it strides.
  __device__ T add_from_y(const Position& x, const i64 (&term)[kAxes + 1], T sum) const {
    i64 channels = sizes.weight.shape[1];
    i64 output = x[1] / channels * sizes.group_outputs + term[0];
    Position weight = {output, x[1] % channels, term[1], term[2], term[3]};
    Position y = {x[0], output};
    TENON_UNROLL
    for (int axis = 0; axis < kAxes; ++axis) {
      i64 start = x[axis + 2] + sizes.low[axis] - weight[axis + 2] * sizes.dilations[axis];
      y[axis + 2] = start / sizes.strides[axis];
      if (start < 0 || start % sizes.strides[axis] != 0 || y[axis + 2] >= sizes.y.shape[axis + 2]) {
        return sum;
      }
    }
    return multiply_add(first[offset(sizes.y, y)], second[offset(sizes.weight, weight)], sum);
  }

  __device__ static i64 offset(const DirectImage& image, const Position& at) {
    i64 sum = 0;
    TENON_UNROLL
    for (int axis = 0; axis < kRank; ++axis) sum += at[axis] * image.strides[axis];
    return sum;
  }

  const A* first;
  const B* second;
  Epilogue epilogue;
  Teams teams;
  DirectConvSizes sizes;
};

}  // namespace tenon::cuda
