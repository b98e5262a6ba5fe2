// Shares out lines among teams of threads, for reductions, searches and scans.
#pragma once

#include "backend/cuda/launches.h"

namespace tenon::cuda {

struct TeamLayout {
  Teams teams;
  Blocks blocks;
  int64_t steps;  // The most that a thread takes.

  int64_t pieces() const { return teams.pieces.size; }
};

// It depends on the extent alone, and so does the order in which elements are combined. A piece is
// a whole number of steps, in each of which every thread takes `run` elements.
TeamLayout lay_out_teams(const Extent& extent, int64_t run = 1);

}  // namespace tenon::cuda
