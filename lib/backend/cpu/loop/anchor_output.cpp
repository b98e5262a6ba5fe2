#include "backend/cpu/loop/anchor_output.h"

#include <algorithm>
#include <cstring>

namespace tenon::cpu {

std::unique_ptr<CpuKernel> build_empty_sums(const Group& group, int64_t pitch, Simd level) {
  static constexpr int64_t kZeros = 512;
  static constexpr int64_t kZeroBytes = kZeros * 8;
  int64_t rows = element_count(group.results[0].shape) / pitch;
  AnchorOutput output(group, pitch, level);
  Needs needs{.thread_workspace = kZeroBytes + output.workspace_bytes(),
              .heap = output.heap_bytes()};
  return kernel_from(needs, [rows, pitch, output = std::move(output)](const Launch& launch) {
    std::byte* zeros = launch.thread_workspace(0);
    std::memset(zeros, 0, kZeroBytes);
    for (int64_t column = 0; column < pitch; column += kZeros) {
      output.deliver(launch, zeros + kZeroBytes,
                     {0, rows, column, std::min(kZeros, pitch - column), zeros, 0});
    }
  });
}

AnchorOutput::AnchorOutput(const Group& group, int64_t pitch, Simd level)
    : result_(group.results[0]),
      size_(size_of(group.results[0].dtype)),
      pitch_(pitch),
      bytes_(element_count(group.results[0].shape) * size_) {
  if (group.has_loop()) epilogue_.emplace(group.loop, pitch, level);
}

void AnchorOutput::prefetch(const Launch& launch, const Block& block,
                            Prefetcher& prefetcher) const {
  if (epilogue_) return epilogue_->prefetch(launch, block, prefetcher);
  prefetcher.add({as_number(place(launch, block.row, block.column)), block.columns * size_,
                  block.rows, pitch_ * size_});
}

void AnchorOutput::deliver(const Launch& launch, std::byte* workspace, const Block& block) const {
  if (epilogue_) return epilogue_->run(launch, workspace, block);
  bool is_one_run = block.columns == pitch_ && block.tile_stride == pitch_;
  int64_t runs = is_one_run ? 1 : block.rows;
  auto bytes = static_cast<size_t>(block.rows / runs * block.columns * size_);
  for (int64_t run = 0; run < runs; ++run) {
    std::memcpy(place(launch, block.row + run, block.column),
                static_cast<const std::byte*>(block.tile) + run * block.tile_stride * size_, bytes);
  }
}

}  // namespace tenon::cpu
