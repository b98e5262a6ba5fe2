// The steps of a Fourier transform. Most work on a *tile*, which holds a line of complex numbers in
// each lane: its element j is a vector of real parts, and then a vector of imaginary ones. So the
// butterflies of any radix are plain arithmetic, and only loading and storing cross lanes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/dtype.h"

namespace tenon::cpu {

// A pass costs about its radix for each element. Past this, a convolution is quicker.
inline constexpr int64_t kLargestRadix = 127;

// Lines of numbers in memory. The strides count reals.
struct Lines {
  // A line's reals lie together, and for the first they are also pairs of parts.
  bool is_packed() const { return !is_real && stride == 2 && part_stride == 1; }
  bool are_rows() const { return is_packed() || (is_real && stride == 1); }
  // The lines lie side by side, as pairs of parts or as reals.
  bool are_paired_columns() const { return !is_real && part_stride == 1 && line_stride == 2; }
  bool are_real_columns() const { return line_stride == 1; }

  std::byte* data;
  int64_t length;
  int64_t stride = 2;
  int64_t part_stride = 1;  // From a real part to its imaginary one.
  bool is_real = false;     // There are no imaginary parts.
  int64_t count = 1;
  int64_t line_stride = 0;
};

// Joins each `radix` adjacent transforms of length `span` into one, in place.
struct FftPass {
  int64_t radix;
  int64_t span;
  // These are pairs of parts. For each j from 1 below the span and each q from 1 below the radix,
  // exp(-2 pi i j q / (radix span)). And for each q below the radix, exp(-2 pi i q / radix).
  const std::byte* twiddles;
  const std::byte* roots;
};

// The transform of a tile. An inverse differs only in the order of its operand.
struct TilePasses {
  int64_t length;
  std::span<const FftPass> passes;
  int64_t near_length;  // The longest of their blocks that fits the first cache.
  // Where each element of the operand must lie, and then `length` itself. And the other way round.
  const int32_t* places;
  const int32_t* sources;
};

// Memory to fetch while the passes compute: a tile's element of bytes, at each stride up to `end`.
struct Upcoming {
  uintptr_t address = 0;
  uintptr_t end = 0;
  int64_t stride = 0;
};

struct TileWork {
  std::byte* tile;
  std::byte* spare;             // Room for as many elements as the largest radix.
  const Lines* from = nullptr;  // Null if the tile is loaded.
  const Lines* to = nullptr;    // Null if the result stays there.
  double scale = 1;             // Of what is stored.
  std::array<Upcoming, 2> ahead = {};
};

// The step between the two halves of a long transform. It makes element k of a tile lane k % lanes
// of tile k / lanes in the middle, and multiplies it by two factors.
struct Twist {
  int64_t length;
  int64_t lanes;             // That are in use. The next three have an entry for each.
  const int32_t* places;     // The element that it becomes.
  const std::byte* by_lane;  // An element.
  const std::byte* by_tile;  // A pair of parts, for each tile of the middle but the first.
  int64_t by_tile_stride;    // In pairs.
  std::byte* middle;
  int64_t middle_stride;  // In elements.
};

// A real transform of even length is a complex one of `half` that, over pairs of samples. This step
// lies between that one's terms and twice the spectrum's, which has one more.
struct Untangling {
  int64_t half;
  bool is_inverse;
  // For each k up to half / 2, the parts of -i exp(-pi i k / half), or of its conjugate.
  const std::byte* real_factors;
  const std::byte* imaginary_factors;
};

// A tile is aligned, and has room for a whole number of `lanes` elements.
struct FftKernels {
  int64_t lanes;

  // Element j goes to places[j]. The lanes that have no line get zeros.
  void (*load)(const Lines& from, const int32_t* places, std::byte* tile);
  void (*store)(std::byte* tile, double scale, const Lines& to);
  void (*transform)(const TilePasses& passes, TileWork& work);
  void (*twist)(const Twist& twist, std::byte* tile);
  // In place. An inverse has its elements at `places`.
  void (*untangle_tile)(const Untangling& step, const int32_t* places, std::byte* tile);
  // Completes the spectra of real lines of odd length, from their first halves.
  void (*mirror_tile)(int64_t length, const int32_t* places, std::byte* tile);

  // The rest work on one line, which is contiguous and complex unless it is a Lines.

  // Does terms k and half - k, for each k in [begin, end). It may be in place.
  void (*untangle)(const Untangling& step, const std::byte* from, std::byte* to, int64_t begin,
                   int64_t end);
  // The conjugates of `from`, if it `conjugates`, times the factors.
  void (*multiply)(const std::byte* from, bool conjugates, const std::byte* factors, std::byte* to,
                   int64_t count);
  // The length is that of `to`.
  void (*copy)(const Lines& from, const Lines& to, bool conjugates);
};

// For parts of f32 or f64.
const FftKernels& fft_kernels(Simd level, DType dtype);

}  // namespace tenon::cpu
