#include "backend/cpu/random_kernel.h"

#include "backend/cpu/ranges.h"
#include "base/heap.h"
#include "kernels/cpu/philox.h"

namespace tenon::cpu {
namespace {

class RandomKernel final : public CpuKernel {
 public:
  RandomKernel(const Operand& result, const Operand& key, Simd simd)
      : result_(result),
        key_(key),
        bytes_(byte_count(result.dtype, result.shape)),
        philox_(philox_kernel(simd)) {}

  void launch(const Launch& launch) const override {
    const auto* key = key_.in<uint64_t>(launch);
    int64_t blocks = divide_up(bytes_, kPhiloxBlockBytes);
    for_each_range(launch, blocks, kPhiloxBlockBytes, [&](int64_t begin, int64_t end) {
      int64_t first = begin * kPhiloxBlockBytes;
      int64_t last = std::min(end * kPhiloxBlockBytes, bytes_);
      philox_(key[0], key[1], begin, result_.in(launch) + first, last - first);
    });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  Place result_;
  Place key_;
  int64_t bytes_;
  Philox philox_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_random_bits(const Group& group, Simd simd) {
  return std::make_unique<RandomKernel>(group.results[0], group.inputs[0], simd);
}

}  // namespace tenon::cpu
