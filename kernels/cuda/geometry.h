// How the host tells a kernel to share out its elements among threads. Both sides include this.
#pragma once

namespace tenon::cuda {

constexpr int kWarpThreads = 32;
constexpr int kBlockThreads = 256;
constexpr int kMostBlockThreads = 1024;
constexpr int kStagedWords = 2048;  // Of a parameter that is too large to pass, in each launch.

// Division takes dozens of instructions, and this way four: with the factor of n's width,
// n / size = (high_half(n * factor) + n) >> shift for any n that is not negative.
struct Divisor {
  long long size;
  unsigned long long wide_factor;
  unsigned narrow_factor;
  unsigned shift;
};

// Elements seen as [outer, length, inner], where a team of threads works along each line of
// `length`, or along a piece of it. A block is [teams, depth, columns]: `depth` threads share a
// line, and `columns` lines lie side by side so that a warp's accesses are contiguous.
struct Teams {
  long long outer;
  long long length;
  long long inner;
  long long piece_length;
  Divisor pieces;
  Divisor tiles;  // Of `columns` lines, across `inner`.
  int column_bits;
  int depth_bits;
};

// Elements seen as [any, rows, layers, columns], of which a block takes a tile of rows and columns.
struct Tiles {
  static constexpr int kRows = 32;
  static constexpr int kColumns = kBlockThreads / kRows;

  long long count;  // Of tiles.
  long long rows;
  long long columns;
  Divisor down;
  Divisor layers;
  Divisor across;
};

}  // namespace tenon::cuda
