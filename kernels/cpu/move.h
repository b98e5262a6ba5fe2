// Moving elements along a nest: copies, gathers and scatters. All are bound by memory, so they are
// the same at every SIMD level.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/opcode.h"
#include "kernels/cpu/nest.h"

namespace tenon::cpu {

inline constexpr int64_t kNoStart = 0;

struct Move {
  std::byte* to;
  const std::byte* from;
  // Where each window begins, in elements. A plain copy has the one window.
  const int64_t* starts = &kNoStart;
};

// Does the iterations [begin, end) of `nest`, in order.
using Mover = void (*)(const Nest& nest, int64_t begin, int64_t end, Move move);

// Adds the starts to `from`.
Mover gatherer(int64_t element_bytes);
// Adds the starts to `to`. See attr::Scatter for the types.
Mover scatterer(Combiner combiner, DType dtype);

// One entry of an index vector.
struct Component {
  int64_t offset;  // From the vector's first entry.
  int64_t count;   // How many values are in range.
  int64_t stride;  // Of the axis that it indexes.
};

struct BadIndex {
  size_t component;
  int64_t index;
};

// Fills starts[begin, end) from the index vectors, which lie at the nest's `from`, adding its `to`.
// Gives the first index that is out of range.
std::optional<BadIndex> locate(const Nest& nest, int64_t begin, int64_t end,
                               std::span<const Component> components, const int64_t* indices,
                               int64_t* starts);

}  // namespace tenon::cpu
