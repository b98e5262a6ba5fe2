#include "backend/cuda/loop/teams.h"

#include <algorithm>

namespace tenon::cuda {
namespace {

// About as many blocks as the largest devices hold at once.
constexpr int64_t kEnoughBlocks = 1024;
// Eight f32 are one sector, the least that memory transfers.
constexpr int64_t kFewestColumns = 8;
// With threads to spare, each takes this many steps, and so spends less on combining.
constexpr int64_t kUsualSteps = 4;
// A second launch costs as much as about this many steps.
constexpr int64_t kMostUnsplitSteps = 32;
// A thread adds its terms one after another, so this bounds a sum's error.
constexpr int64_t kMostSteps = 128;
// Bounds the partial results of a line that takes no memory itself, such as a broadcast.
constexpr int64_t kMostPieces = int64_t{1} << 20;

// How many of a line's `steps` go in each piece, given the blocks that one piece has.
int64_t piece_steps(int64_t steps, int64_t blocks) {
  if (steps <= kMostUnsplitSteps) return steps;
  int64_t wanted = divide_up(steps, divide_up(kEnoughBlocks, blocks));
  return std::max(std::clamp(wanted, kUsualSteps, kMostSteps), divide_up(steps, kMostPieces));
}

}  // namespace

TeamLayout lay_out_teams(const Extent& extent, int64_t run) {
  auto [outer, length, inner] = extent;
  int64_t runs = divide_up(length, run);
  int64_t columns = covering(inner, kWarpThreads);
  while (columns > kFewestColumns && runs > kBlockThreads / columns &&
         outer * divide_up(inner, columns) < kEnoughBlocks / kFewestColumns) {
    columns /= 2;
  }
  bool is_busy = outer * inner * runs >= kEnoughBlocks * kBlockThreads;
  int64_t depth = covering(is_busy ? divide_up(runs, kUsualSteps) : runs, kBlockThreads / columns);
  int64_t team = depth * columns;
  int64_t threads = std::max<int64_t>(covering(outer * team, kBlockThreads), kWarpThreads);
  int64_t tiles = divide_up(inner, columns);
  int64_t blocks = divide_up(outer, threads / team) * tiles;

  int64_t all_steps = std::max<int64_t>(divide_up(runs, depth), 1);
  int64_t steps = piece_steps(all_steps, blocks);
  int64_t pieces = divide_up(all_steps, steps);
  return {{outer, length, inner, steps * depth * run, divisor_of(pieces), divisor_of(tiles),
           exponent_of(columns), exponent_of(depth)},
          {blocks * pieces, threads},
          steps};
}

}  // namespace tenon::cuda
