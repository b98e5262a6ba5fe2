// Where a matmul's or a convolution's finished sums go: through the epilogue, or to the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "backend/cpu/kernel.h"
#include "backend/cpu/loop/loop_runner.h"
#include "backend/cpu/pieces.h"

namespace tenon::cpu {

class AnchorOutput {
 public:
  // The result is seen as a matrix of `pitch` columns.
  AnchorOutput(const Group& group, int64_t pitch, Simd level);

  int64_t bytes() const { return bytes_; }
  int64_t workspace_bytes() const { return epilogue_ ? epilogue_->workspace_bytes() : 0; }
  size_t heap_bytes() const { return epilogue_ ? epilogue_->heap_bytes() : 0; }

  // The element's place in the result, where sums may be built up, or null under an epilogue.
  std::byte* place(const Launch& launch, int64_t row, int64_t column) const {
    return epilogue_ ? nullptr : launch.address(slot_, offset_ + (row * pitch_ + column) * size_);
  }

  // Adds the memory that finishing this block will touch.
  void foresee(const Launch& launch, const Block& block, Prefetcher& prefetcher) const;

  // Call once for each element that was not summed in its place.
  void deliver(const Launch& launch, std::byte* workspace, const Block& block) const;

 private:
  std::optional<LoopRunner> epilogue_;
  uint32_t slot_;
  int64_t offset_;
  int64_t size_;
  int64_t pitch_;
  int64_t bytes_;
};

// The kernel for an anchor whose every element is a sum of no terms.
std::unique_ptr<CpuKernel> build_empty_sums(const Group& group, int64_t pitch, Simd level);

// Hands out offsets within a workspace, each on a cache line.
class WorkspaceLayout {
 public:
  int64_t reserve(int64_t bytes) { return std::exchange(bytes_, bytes_ + whole_lines(bytes)); }
  int64_t bytes() const { return bytes_; }

 private:
  int64_t bytes_ = 0;
};

}  // namespace tenon::cpu
