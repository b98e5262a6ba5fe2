#include "backend/cuda/runtime/staging.h"

#include <algorithm>
#include <cstring>

namespace tenon::cuda {

Owned<void> allocate_pinned(const Context& context, size_t bytes) {
  void* memory = nullptr;
  context.check(context.driver.cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP),
                "pinning host memory");
  return {memory, {&context, context.driver.cuMemFreeHost}};
}

Staging::Staging(const Context& context)
    : context_(context), pinned_(allocate_pinned(context, kBlocks * kBlockBytes)) {
  for (Owned<CUevent_st>& event : copied_) event = context.new_event();
}

// An event that has never been recorded counts as complete.
void Staging::move_to_next_upload_block() {
  size_t next = (upload_block_ + 1) % kUploadBlocks;
  context_.record(copied_[upload_block_]);
  context_.wait(copied_[next]);
  upload_block_ = next;
  filled_ = 0;
}

void Staging::upload(CUdeviceptr to, const void* from, size_t bytes) {
  constexpr size_t kLine = 64;
  std::lock_guard guard(upload_mutex_);
  for (size_t done = 0; done < bytes; done += kBlockBytes) {
    size_t count = std::min(bytes - done, kBlockBytes);
    if (count > kBlockBytes - filled_) move_to_next_upload_block();
    std::byte* staged = memory(upload_block_) + filled_;
    filled_ += (count + kLine - 1) / kLine * kLine;
    std::memcpy(staged, static_cast<const std::byte*>(from) + done, count);
    context_.check(context_.driver.cuMemcpyHtoDAsync(to + done, staged, count, context_.stream()),
                   "copying to the device");
  }
}

void Staging::download(void* to, CUdeviceptr from, size_t bytes) {
  auto block_at = [](size_t start) {
    return kUploadBlocks + start / kBlockBytes % kDownloadBlocks;
  };
  auto count_at = [&](size_t start) { return std::min(bytes - start, kBlockBytes); };
  auto ask_for = [&](size_t start) {
    if (start >= bytes) return;
    context_.check(context_.driver.cuMemcpyDtoHAsync(memory(block_at(start)), from + start,
                                                     count_at(start), context_.stream()),
                   "copying from the device");
    context_.record(copied_[block_at(start)]);
  };

  std::lock_guard guard(download_mutex_);
  ask_for(0);
  for (size_t done = 0; done < bytes; done += kBlockBytes) {
    ask_for(done + kBlockBytes);
    context_.wait(copied_[block_at(done)]);
    std::memcpy(static_cast<std::byte*>(to) + done, memory(block_at(done)), count_at(done));
  }
}

}  // namespace tenon::cuda
