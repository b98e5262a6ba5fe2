#include "backend/cpu/loop/anchor_output.h"

#include <algorithm>
#include <cstring>

#include "base/heap.h"

namespace tenon::cpu {
namespace {

class EmptySums final : public CpuKernel {
 public:
  EmptySums(const Group& group, int64_t pitch, Simd level)
      : rows_(element_count(group.results[0].shape) / pitch),
        columns_(pitch),
        output_(group, pitch, level) {
    thread_workspace_bytes = kZeroBytes + output_.workspace_bytes();
  }

  size_t retained_bytes() const override {
    return heap_block(sizeof(*this)) + output_.heap_bytes();
  }

  void launch(const Launch& launch) const override {
    std::byte* zeros = launch.thread_workspace(0);
    std::memset(zeros, 0, kZeroBytes);
    for (int64_t column = 0; column < columns_; column += kZeros) {
      output_.deliver(launch, zeros + kZeroBytes,
                      {0, rows_, column, std::min(kZeros, columns_ - column), zeros, 0});
    }
  }

 private:
  static constexpr int64_t kZeros = 512;
  static constexpr int64_t kZeroBytes = kZeros * 8;

  int64_t rows_;
  int64_t columns_;
  AnchorOutput output_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_empty_sums(const Group& group, int64_t pitch, Simd level) {
  return std::make_unique<EmptySums>(group, pitch, level);
}

AnchorOutput::AnchorOutput(const Group& group, int64_t pitch, Simd level)
    : slot_(group.results[0].slot),
      offset_(group.results[0].offset),
      size_(size_of(group.results[0].dtype)),
      pitch_(pitch),
      bytes_(element_count(group.results[0].shape) * size_) {
  if (group.has_loop()) epilogue_.emplace(group.loop, pitch, level);
}

void AnchorOutput::foresee(const Launch& launch, const Block& block, Prefetcher& prefetcher) const {
  if (epilogue_) return epilogue_->foresee(launch, block, prefetcher);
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
