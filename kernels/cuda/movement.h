// The parameters of the kernels that move elements. Both sides include this.
#pragma once

#include "geometry.h"

namespace tenon::cuda {

constexpr int kMostAxes = 32;

// Offsets or strides, in elements: of the two tensors that a move is between, and of its indices.
struct Offsets {
  long long whole;
  long long part;
  long long index;

  Offsets operator*(long long count) const { return {whole * count, part * count, index * count}; }
  bool operator==(const Offsets&) const = default;
};

struct Level {
  Divisor size;
  Offsets strides;
};

// A nest of loops, innermost first.
struct Nest {
  long long count;
  long long depth;
  Level levels[kMostAxes];
};

// Copies from several parts into one whole. Their nests share the list of levels.
struct Copies {
  static constexpr int kMostParts = 16;
  static constexpr int kMostLevels = kMostAxes + kMostParts;
  // Words for each thread, which may be too narrow for one to keep memory busy.
  static constexpr int kRun = 4;

  struct Part {
    long long count;
    long long start;      // In the whole.
    long long end_block;  // Its blocks follow those of the part before.
    int first_level;
    int depth;
  };

  long long part_count;
  Part parts[kMostParts];
  Level levels[kMostLevels];
};

// The entries of an index vector.
struct Components {
  struct Component {
    long long offset;  // Among the indices.
    long long stride;  // In the whole.
    long long size;    // Of its axis.
    long long window;
    long long axis;
  };

  long long label;  // The host's IndexLabel, which comes back with a bad index.
  long long count;
  Component each[kMostAxes];
};

}  // namespace tenon::cuda
