// Runs a Loop on blocks of its elements: as an anchor's epilogue, or for a loop kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "backend/cpu/kernel.h"
#include "kernels/cpu/prefetcher.h"

namespace tenon::cpu {

// A rectangle of the loop's elements, seen as a row-major matrix. Its first element has the linear
// index row * pitch + column. A batch's rows count on from those of the batch before.
struct Block {
  int64_t row;
  int64_t rows;
  int64_t column;
  int64_t columns;
  // The anchor's elements for this block, and how many elements apart their rows lie. They may lie
  // where a store of the same type puts them. Nothing past `columns` is read or written.
  const void* tile = nullptr;
  int64_t tile_stride = 0;
};

// About what one element of a loop costs, in the units of kPieceWork.
int64_t element_work(const Loop& loop);
// The pitch at which a loop with no anchor runs best.
int64_t natural_pitch(const Loop& loop);
// Whether a load runs down the last axis but one, so that blocks should be kTransposedRows tall.
bool has_transposed_load(const Loop& loop);
// A cache line of f32.
inline constexpr int64_t kTransposedRows = 16;

class LoopRunner {
 public:
  // `pitch`, the matrix's column count, is the product of some trailing axes of the loop.
  LoopRunner(const Loop& loop, int64_t pitch, Simd level);
  LoopRunner(LoopRunner&& other) noexcept;
  ~LoopRunner();

  // What each thread that calls `run` needs: a multiple of 64, aligned to 64. It carries nothing
  // from one call to the next.
  int64_t workspace_bytes() const;
  size_t heap_bytes() const;

  // Computes and stores a block of any size. Wide blocks cost least for each element.
  void run(const Launch& launch, std::byte* workspace, const Block& block) const;
  // Adds the rows of memory that `run` will read and write for a block.
  void prefetch(const Launch& launch, const Block& block, Prefetcher& prefetcher) const;

  // For a loop with reductions: runs `count` elements from the linear index `first`, at most
  // kMostReduced unless `reads_in_place`. Then `reduced` says where a reduction's terms are.
  static constexpr int64_t kMostReduced = 2048;
  void run_range(const Launch& launch, std::byte* workspace, int64_t first, int64_t count) const;
  const std::byte* reduced(const Launch& launch, const std::byte* workspace, size_t reduction,
                           int64_t first) const;
  // Whether the loop only reduces contiguous loads, so that there is nothing to run.
  bool reads_in_place() const;

 private:
  struct State;

  std::unique_ptr<const State> state_;
};

}  // namespace tenon::cpu
