// Where a matmul's or a convolution's finished sums go: through the epilogue, or to the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "backend/cpu/kernel.h"
#include "backend/cpu/loop/loop_runner.h"

namespace tenon::cpu {

class AnchorOutput {
 public:
  // The result is seen as a matrix of `pitch` columns.
  AnchorOutput(const Group& group, int64_t pitch, Simd level);

  int64_t bytes() const { return bytes_; }
  int64_t workspace_bytes() const { return epilogue_ ? epilogue_->workspace_bytes() : 0; }
  size_t heap_bytes() const { return heap_bytes_of(epilogue_); }

  // The element's place in the result, where sums may be built up, or null under an epilogue.
  std::byte* place(const Launch& launch, int64_t row, int64_t column) const {
    return epilogue_ ? nullptr : result_.in(launch) + (row * pitch_ + column) * size_;
  }

  // Adds the memory that finishing this block will touch.
  void prefetch(const Launch& launch, const Block& block, Prefetcher& prefetcher) const;

  // Call once for each element that was not summed in its place.
  void deliver(const Launch& launch, std::byte* workspace, const Block& block) const;

 private:
  std::optional<LoopRunner> epilogue_;
  Pointer result_;
  int64_t size_;
  int64_t pitch_;
  int64_t bytes_;
};

// The kernel for an anchor whose every element is a sum of no terms.
std::unique_ptr<CpuKernel> build_empty_sums(const Group& group, int64_t pitch, Simd level);

}  // namespace tenon::cpu
