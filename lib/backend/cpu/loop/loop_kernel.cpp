#include "backend/cpu/loop/loop_kernel.h"

#include <algorithm>

#include "backend/cpu/loop/loop_runner.h"
#include "backend/cpu/loop/reduction_kernel.h"
#include "backend/cpu/pieces.h"
#include "base/heap.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kAccessWork = 3;

int64_t instruction_work(const Loop& loop, const Instruction& instruction) {
  using enum Opcode;
  Opcode opcode = instruction.opcode;
  if (opcode == kLoad) {
    int64_t stride = loop.loads[instruction.operands[0]].strides.back();
    if (stride == 0) return 0;
    return stride == 1 ? kAccessWork : 32;
  }
  if (opcode >= kFloorDivide && opcode <= kAtan2) return 64;
  return (opcode >= kSqrt && opcode <= kErf) || opcode == kDiv ? 20 : 1;
}

class LoopKernel final : public CpuKernel {
 public:
  LoopKernel(const Loop& loop, int64_t pitch, Simd level) : runner_(loop, pitch, level) {
    // Pieces that start on a multiple of this never share a cache line of a long row.
    constexpr int64_t kColumnGranule = 128;
    // Each piece starts and ends by waiting for memory, so a long loop has longer ones.
    constexpr int64_t kManyPieces = 256;
    int64_t elements = kPieceWork / element_work(loop);
    elements = std::clamp(element_count(loop.shape) / kManyPieces, elements, 8 * elements);
    int64_t rows = element_count(loop.shape) / pitch;
    int64_t least_rows = has_transposed_load(loop) ? std::min(rows, kTransposedRows) : 1;
    columns_ = Pieces::of_about(elements / least_rows, pitch, kColumnGranule);
    rows_ = Pieces::of_about(elements / std::min(columns_.size, pitch), rows, least_rows);
    thread_workspace_bytes = runner_.workspace_bytes();
  }

  void launch(const Launch& launch) const override {
    launch.parallel(rows_.count * columns_.count, [&](int64_t piece, int thread) {
      int64_t down = piece < columns_.count ? 0 : piece / columns_.count;
      int64_t across = piece - down * columns_.count;
      runner_.run(launch, launch.thread_workspace(thread),
                  {rows_.first(down), rows_.size_of(down), columns_.first(across),
                   columns_.size_of(across)});
    });
  }

  size_t retained_bytes() const override {
    return heap_block(sizeof(*this)) + runner_.heap_bytes();
  }

 private:
  LoopRunner runner_;
  Pieces rows_{};
  Pieces columns_{};
};

}  // namespace

int64_t element_work(const Loop& loop) {
  int64_t work = kAccessWork * std::ssize(loop.stores) + std::ssize(loop.reductions);
  bool is_wide = false;
  for (const Instruction& instruction : loop.code) {
    work += instruction_work(loop, instruction);
    is_wide = is_wide || size_of(compute_type(instruction.dtype)) == 8;
  }
  return std::max<int64_t>(is_wide ? 2 * work : work, 1);
}

std::unique_ptr<CpuKernel> build_loop(const Group& group, Simd level) {
  if (!group.loop.reductions.empty()) return build_reduction(group, level);
  return std::make_unique<LoopKernel>(group.loop, natural_pitch(group.loop), level);
}

}  // namespace tenon::cpu
