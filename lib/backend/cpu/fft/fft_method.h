// How to factor a transform, and what that costs. Work is counted in vector instructions.
#pragma once

#include "base/shape.h"
#include "kernels/cpu/fft.h"

namespace tenon::cpu {

// What a tile costs in calls, whatever its length.
inline constexpr double kTileWork = 120;

// The passes of a tile's transform, in order. Their product falls short of `length` if it has a
// prime factor past kLargestRadix.
Ints fft_radices(int64_t length);
bool fits_a_tile(int64_t length);

// For each element of a tile: its passes, and then loading or storing it.
double passes_work(int64_t length);
double moving_work(const Lines& lines, int64_t lanes);

// A line's transform as a matrix's: down its columns, and then down those of its transpose. If
// rows times columns is more than the length, those are the transforms of a convolution.
struct FftSplit {
  int64_t rows;
  int64_t columns;
  double work;
};

FftSplit best_split(int64_t length, int64_t lanes);

}  // namespace tenon::cpu
