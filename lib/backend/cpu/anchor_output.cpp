#include "backend/cpu/anchor_output.h"

#include <cstring>

namespace tenon::cpu {

AnchorOutput::AnchorOutput(const Group& group, int64_t pitch, Simd level)
    : slot_(group.results[0].slot),
      offset_(group.results[0].offset),
      size_(size_of(group.results[0].dtype)),
      pitch_(pitch) {
  if (group.has_loop()) epilogue_.emplace(group.loop, pitch, level);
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
