// Copies between the caller's memory and the device. They pass through pinned blocks, so that an
// upload need not wait for the stream, and a long copy overlaps the processor's share of it.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>

#include "backend/cuda/runtime/context.h"

namespace tenon::cuda {

// Host memory that kernels and copies reach at the same address.
Owned<void> allocate_pinned(const Context& context, size_t bytes);

// Any thread may use it, with the context current.
class Staging {
 public:
  explicit Staging(const Context& context);

  // Both have finished with the host's memory when they return.
  void upload(CUdeviceptr to, const void* from, size_t bytes);
  void download(void* to, CUdeviceptr from, size_t bytes);

 private:
  // Long enough that a copy's fixed cost is small, and short enough to stay in the cache.
  static constexpr size_t kBlockBytes = size_t{1} << 20;
  static constexpr size_t kUploadBlocks = 4;
  static constexpr size_t kDownloadBlocks = 2;
  static constexpr size_t kBlocks = kUploadBlocks + kDownloadBlocks;

  std::byte* memory(size_t block) const {
    return static_cast<std::byte*>(pinned_.get()) + block * kBlockBytes;
  }
  void move_to_next_upload_block();

  const Context& context_;
  Owned<void> pinned_;
  std::array<Owned<CUevent_st>, kBlocks> copied_;  // By block.

  std::mutex upload_mutex_;
  size_t upload_block_ = 0;
  size_t filled_ = 0;  // Of that block. Small uploads share one.

  std::mutex download_mutex_;
};

}  // namespace tenon::cuda
