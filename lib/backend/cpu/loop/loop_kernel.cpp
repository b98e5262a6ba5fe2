// The kernel of a group that is a loop alone.
#include <algorithm>

#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/loop_runner.h"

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
  if (auto scalar = build_scalar_loop(group.loop)) return scalar;
  // Pieces that start on a multiple of this never share a cache line of a long row.
  constexpr int64_t kColumnGranule = 128;
  // Each piece starts and ends by waiting for memory, so a long loop has longer ones.
  constexpr int64_t kManyPieces = 256;
  const Loop& loop = group.loop;
  int64_t pitch = natural_pitch(loop);
  int64_t elements = kPieceWork / element_work(loop);
  elements = std::clamp(element_count(loop.shape) / kManyPieces, elements, 8 * elements);
  int64_t all_rows = element_count(loop.shape) / pitch;
  int64_t least_rows = has_transposed_load(loop) ? std::min(all_rows, kTransposedRows) : 1;
  Pieces columns = Pieces::of_about(elements / least_rows, pitch, kColumnGranule);
  Pieces rows = Pieces::of_about(elements / std::min(columns.size, pitch), all_rows, least_rows);

  LoopRunner runner(loop, pitch, level);
  Needs needs{.thread_workspace = runner.workspace_bytes(), .heap = runner.heap_bytes()};
  return kernel_from(needs, [rows, columns, runner = std::move(runner)](const Launch& launch) {
    launch.parallel(rows.count * columns.count, [&](int64_t piece, int thread) {
      int64_t down = piece < columns.count ? 0 : piece / columns.count;
      int64_t across = piece - down * columns.count;
      runner.run(
          launch, launch.thread_workspace(thread),
          {rows.first(down), rows.size_of(down), columns.first(across), columns.size_of(across)});
    });
  });
}

}  // namespace tenon::cpu
