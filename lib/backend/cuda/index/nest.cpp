#include "backend/cuda/index/nest.h"

#include <span>

namespace tenon::cuda {

static_assert(kMostAxes == kMaxRank);

int64_t NestBuilder::widest_word(const Operand& whole, const Operand& part, int64_t others) const {
  const auto& [run, step] = axes.back();
  if (step.whole != 1 || step.part != 1 || step.index != 0) return 1;
  int64_t bits = (kVectorBytes | whole.offset | part.offset) / size_of(whole.dtype) | run | others;
  for (const auto& loop : std::span(axes).first(axes.size() - 1)) {
    bits |= loop.stride.whole | loop.stride.part;
  }
  return bits & -bits;
}

void NestBuilder::widen(int64_t width) {
  if (width == 1) return;
  count /= width;
  axes.back().size /= width;
  for (auto& loop : std::span(axes).first(axes.size() - 1)) {
    loop.stride.whole /= width;
    loop.stride.part /= width;
  }
}

void NestBuilder::write_levels(Level* levels) const {
  for (int level = depth(); level-- > 0;) {
    *levels++ = {divisor_of(axes[level].size), axes[level].stride};
  }
}

Nest NestBuilder::nest() const {
  Nest nest{count, depth(), {}};
  write_levels(nest.levels);
  return nest;
}

}  // namespace tenon::cuda
