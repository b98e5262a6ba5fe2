// Random bits: written out whole, or passed through an epilogue a block at a time.
#include <algorithm>
#include <array>
#include <cstring>

#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/anchor_output.h"
#include "kernels/cpu/philox.h"

namespace tenon::cpu {
namespace {

// The bytes of a group's result: those of each key, one key after another.
class RandomStream {
 public:
  RandomStream(const Group& group, Simd simd)
      : keys_(group.inputs[0]),
        bytes_(byte_count(group.results[0].dtype, group.results[0].shape)),
        bytes_per_key_(bytes_ / (element_count(group.inputs[0].shape) / 2)),
        philox_(philox_kernel(simd)) {}

  int64_t bytes() const { return bytes_; }

  void write(const Launch& launch, int64_t first, int64_t count, std::byte* to) const {
    for (int64_t done = 0; count > 0; first += done, to += done, count -= done) {
      const auto* key = keys_.in<uint64_t>(launch) + 2 * (first / bytes_per_key_);
      int64_t offset = first % bytes_per_key_;
      int64_t skipped = offset % kPhiloxBlockBytes;
      done = std::min(count, bytes_per_key_ - offset);
      if (skipped == 0) {
        philox_(key[0], key[1], offset / kPhiloxBlockBytes, to, done);
        continue;
      }
      std::array<std::byte, kPhiloxBlockBytes> block{};
      philox_(key[0], key[1], offset / kPhiloxBlockBytes, block.data(), kPhiloxBlockBytes);
      done = std::min(done, kPhiloxBlockBytes - skipped);
      std::memcpy(to, block.data() + skipped, done);
    }
  }

 private:
  Pointer keys_;
  int64_t bytes_;
  int64_t bytes_per_key_;
  Philox philox_;
};

std::unique_ptr<CpuKernel> build_fused_random_bits(const Group& group, Simd simd) {
  constexpr int64_t kBlockBytes = 16 << 10;
  RandomStream stream(group, simd);
  const int64_t size = size_of(group.results[0].dtype);
  const int64_t pitch = group.results[0].shape.back();
  Pieces columns = Pieces::of_at_most(kBlockBytes / size, pitch);
  Pieces rows = Pieces::of_at_most(std::max<int64_t>(kBlockBytes / size / pitch, 1),
                                   stream.bytes() / size / pitch);
  Pieces blocks = Pieces::by_work(kBlockBytes, rows.count * columns.count);
  AnchorOutput output(group, pitch, simd);
  Needs needs{.thread_workspace = kBlockBytes + output.workspace_bytes(),
              .heap = output.heap_bytes()};
  return kernel_from(needs, [=, output = std::move(output)](const Launch& launch) {
    launch.for_each_item(blocks, [&](int64_t index, int thread) {
      std::byte* bits = launch.thread_workspace(thread);
      int64_t down = index / columns.count;
      int64_t across = index % columns.count;
      Block block{rows.first(down),
                  rows.size_of(down),
                  columns.first(across),
                  columns.size_of(across),
                  bits,
                  columns.size_of(across)};
      stream.write(launch, (block.row * pitch + block.column) * size,
                   block.rows * block.columns * size, bits);
      output.deliver(launch, bits + kBlockBytes, block);
    });
  });
}

}  // namespace

std::unique_ptr<CpuKernel> build_random_bits(const Group& group, Simd simd) {
  if (group.has_loop()) return build_fused_random_bits(group, simd);
  RandomStream stream(group, simd);
  Pointer result = group.results[0];
  int64_t blocks = divide_up(stream.bytes(), kPhiloxBlockBytes);
  return kernel_from({}, [=](const Launch& launch) {
    launch.for_each_range(blocks, kPhiloxBlockBytes, [&](int64_t begin, int64_t end) {
      int64_t first = begin * kPhiloxBlockBytes;
      stream.write(launch, first, std::min(end * kPhiloxBlockBytes, stream.bytes()) - first,
                   result.in(launch) + first);
    });
  });
}

}  // namespace tenon::cpu
