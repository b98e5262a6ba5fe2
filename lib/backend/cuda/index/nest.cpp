#include "backend/cuda/index/nest.h"

#include <span>

namespace tenon::cuda {

static_assert(kMostAxes == kMaxRank);

void NestBuilder::add(int64_t size, const Offsets& strides) {
  count_ *= size;
  if (size == 1) return;
  auto continues = [&](const Offsets& outer) {
    return outer.whole == size * strides.whole && outer.part == size * strides.part &&
           outer.index == size * strides.index;
  };
  if (!loops_.empty() && continues(loops_.back().strides)) {
    loops_.back() = {loops_.back().size * size, strides};
  } else {
    loops_.push_back({size, strides});
  }
}

int64_t NestBuilder::widest_word(const Operand& whole, const Operand& part, int64_t others) const {
  if (loops_.empty()) return 1;
  const auto& [run, step] = loops_.back();
  if (step.whole != 1 || step.part != 1 || step.index != 0) return 1;
  int64_t bits = (kVectorBytes | whole.offset | part.offset) / size_of(whole.dtype) | run | others;
  for (const Loop& loop : std::span(loops_).first(loops_.size() - 1)) {
    bits |= loop.strides.whole | loop.strides.part;
  }
  return bits & -bits;
}

void NestBuilder::widen(int64_t width) {
  if (width == 1) return;
  count_ /= width;
  loops_.back().size /= width;
  for (Loop& loop : std::span(loops_).first(loops_.size() - 1)) {
    loop.strides.whole /= width;
    loop.strides.part /= width;
  }
}

void NestBuilder::write_levels(Level* levels) const {
  for (auto loop = loops_.rbegin(); loop != loops_.rend(); ++loop) {
    *levels++ = {divisor_of(loop->size), loop->strides};
  }
}

Nest NestBuilder::nest() const {
  Nest nest{count_, depth(), {}};
  write_levels(nest.levels);
  return nest;
}

}  // namespace tenon::cuda
