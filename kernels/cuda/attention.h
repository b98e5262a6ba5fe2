// What the host and attention's kernels agree on: the shape of a block's work, the shared memory
// that it takes, and the sizes. Both compilers read this file.
#pragma once

#include "geometry.h"

namespace tenon::cuda::attention {

// A block's threads form a square. Half a warp shares some rows of a tile of scores, so a softmax
// needs only shuffles.
inline constexpr int kSquareSide = 16;
static_assert(kSquareSide * kSquareSide == kBlockThreads);
// In decoding, a warp has this many keys on their way from memory at once.
inline constexpr int kKeysInFlight = 4;

// A tile is `side` queries by `side` keys. Rows of keys and of values are padded to `width`.
struct Tile {
  // With 16 bytes more, the same column of eight rows lies in different banks.
  constexpr int pitch() const { return width + 16 / element_bytes; }
  // The two rows that a warp writes at once lie in opposite halves of the banks.
  constexpr int tile_pitch() const { return side | kSquareSide; }
  // Three matrices of `side` rows. The tile takes the place of the last, so that two blocks with
  // heads of 128 fit an H100's multiprocessor.
  constexpr int forward_bytes() const {
    return side * (2 * pitch() + (pitch() > tile_pitch() ? pitch() : tile_pitch())) * element_bytes;
  }
  // Four matrices, and then the tile.
  constexpr int gradient_bytes() const {
    return side * (4 * pitch() + tile_pitch()) * element_bytes;
  }

  int element_bytes;
  int side;   // 16, 32 or 64.
  int width;  // 32, 64, 128 or 256.
};

// A kernel's pointers, in order. Each is [batch, heads, rows, columns], or null.
enum Role {
  kQuery,
  kKey,
  kValue,
  kScale,
  kMask,
  kCounts,
  kPeaks,
  kTotals,
  kResult,  // Or its gradient, for the gradients' kernels.
  kTaken,
  kOfQuery,
  kOfKey,
  kOfValue,
  kParts,  // In decoding, a row for each split: its sums, and then its peak and its total.
  kRoles,
};

enum class Stored : int { kAbsent, kComputed, kF16, kBf16, kBool };

// Strides count elements.
struct Layout {
  long long batch_stride;
  long long head_stride;
  long long row_stride;
  long long column_stride;
  Stored stored;
};

struct Sizes {
  Layout layouts[kRoles];
  int batches;
  int heads;
  int groups;
  int queries;
  int keys;
  int key_width;
  int value_width;
  int splits;
  bool is_causal;
};

}  // namespace tenon::cuda::attention
