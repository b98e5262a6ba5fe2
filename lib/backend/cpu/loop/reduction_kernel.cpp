// A reduction goes in rounds. Each cuts the length into segments of a fixed size and combines each
// segment on its own, until one is left. So the order depends on the extent alone, and rounding
// errors grow with the logarithm of the length. The first round takes its terms from the loop.

#include <optional>
#include <vector>

#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/loop_runner.h"
#include "kernels/cpu/reduce.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kMostTerms = LoopRunner::kMostReduced;
// A column is combined in one chain, where a row is spread over many lanes.
constexpr int64_t kColumnSegment = 64;
constexpr int64_t kWidestTerm = 8;

// A round is made of tiles: several whole slabs of [length, inner], or else one segment of a range
// of one slab's columns.
struct Round {
  Round(const Extent& of, int64_t term_work)
      : extent(of),
        segment(extent.inner == 1 ? kMostTerms : kColumnSegment),
        segments(divide_up(extent.length, segment)),
        columns(Pieces::of_about(kMostTerms / 2, extent.inner, 16)),
        slabs(segments == 1 ? std::max<int64_t>(kMostTerms / (extent.length * extent.inner), 1)
                            : 1) {
    int64_t tiles = divide_up(extent.outer, slabs) * segments * columns.count;
    int64_t terms = extent.outer * extent.length * extent.inner;
    pieces = Pieces::by_work(terms / tiles * term_work, tiles);
  }

  Extent results() const { return {extent.outer, segments, extent.inner}; }

  Extent extent;
  int64_t segment;
  int64_t segments;
  Pieces columns;
  int64_t slabs;  // In a tile.
  Pieces pieces{};
  // Where the first reduction's partial results lie in the workspace, and how far on the next's.
  int64_t partial_offset = 0;
  int64_t partial_stride = 0;
};

struct Target {
  Reducer reducer;
  int64_t element_bytes;
  uint32_t slot;
  int64_t offset;
};

// Part of a tile, whose terms are at hand together.
struct Batch {
  int64_t first_term;
  int64_t first_result;
  int64_t slabs;
  int64_t rows;
  int64_t columns;
  bool resumes;
};

class ReductionKernel final : public CpuKernel {
 public:
  ReductionKernel(const Loop& loop, Simd level);

  void launch(const Launch& launch) const override;
  size_t heap_bytes() const { return heap_bytes_of(runner_, rounds_, targets_); }

 private:
  std::byte* results(const Launch& launch, const Round& round, size_t target) const;
  void reduce_tile(const Launch& launch, std::byte* workspace, const Round& round,
                   int64_t tile) const;
  void reduce_batch(const Launch& launch, std::byte* workspace, const Round& round,
                    const Batch& batch) const;

  int64_t result_count_;
  std::optional<LoopRunner> runner_;  // None if there are no terms.
  std::vector<Round> rounds_;
  std::vector<Target> targets_;
};

ReductionKernel::ReductionKernel(const Loop& loop, Simd level)
    : result_count_(loop.extent.outer * loop.extent.inner) {
  for (const auto& [combiner, value, slot, offset] : loop.reductions) {
    DType dtype = loop.code[value].dtype;
    targets_.push_back({find_reducer(level, combiner, dtype), size_of(dtype), slot, offset});
  }
  if (loop.extent.length == 0 || result_count_ == 0) return;
  runner_.emplace(loop, natural_pitch(loop), level);
  thread_workspace_bytes = runner_->workspace_bytes();
  rounds_.emplace_back(loop.extent, element_work(loop));
  while (rounds_.back().segments > 1) {
    Round& round = rounds_.back();
    round.partial_offset = workspace_bytes;
    round.partial_stride = whole_lines(result_count_ * round.segments * kWidestTerm);
    workspace_bytes += round.partial_stride * std::ssize(targets_);
    rounds_.emplace_back(round.results(), 4 * std::ssize(targets_));
  }
}

std::byte* ReductionKernel::results(const Launch& launch, const Round& round, size_t target) const {
  if (round.segments == 1) return launch.address(targets_[target].slot, targets_[target].offset);
  return launch.workspace + round.partial_offset +
         static_cast<int64_t>(target) * round.partial_stride;
}

void ReductionKernel::reduce_batch(const Launch& launch, std::byte* workspace, const Round& round,
                                   const Batch& batch) const {
  bool is_first = &round == rounds_.data();
  int64_t inner = round.extent.inner;
  if (is_first) {
    runner_->run_range(launch, workspace, batch.first_term,
                       batch.slabs * batch.rows * batch.columns);
  }
  for (size_t i = 0; i < targets_.size(); ++i) {
    const Reducer& reducer = targets_[i].reducer;
    int64_t bytes = targets_[i].element_bytes;
    const std::byte* from = is_first ? runner_->reduced(launch, workspace, i, batch.first_term)
                                     : results(launch, *(&round - 1), i) + batch.first_term * bytes;
    std::byte* to = results(launch, round, i) + batch.first_result * bytes;
    if (inner == 1) {
      reducer.rows(to, from, batch.slabs, batch.rows);
      continue;
    }
    for (int64_t slab = 0; slab < batch.slabs; ++slab) {
      reducer.columns(to + slab * inner * bytes, from + slab * batch.rows * inner * bytes,
                      batch.rows, inner, batch.columns, batch.resumes);
    }
  }
}

void ReductionKernel::reduce_tile(const Launch& launch, std::byte* workspace, const Round& round,
                                  int64_t tile) const {
  auto [outer, length, inner] = round.extent;
  int64_t across = tile % round.columns.count;
  int64_t segment = tile / round.columns.count % round.segments;
  int64_t slab = tile / round.columns.count / round.segments * round.slabs;
  int64_t column = round.columns.first(across);
  int64_t columns = round.columns.size_of(across);
  int64_t first_row = segment * round.segment;
  int64_t rows = std::min(round.segment, length - first_row);

  // The loop computes consecutive terms, and only so many at once.
  int64_t batch_rows = rows;
  if (&round == rounds_.data() && !runner_->reads_in_place()) {
    batch_rows = columns == inner ? kMostTerms / inner : 1;
  }
  for (int64_t row = 0; row < rows; row += batch_rows) {
    reduce_batch(launch, workspace, round,
                 {.first_term = (slab * length + first_row + row) * inner + column,
                  .first_result = (slab * round.segments + segment) * inner + column,
                  .slabs = std::min(round.slabs, outer - slab),
                  .rows = std::min(batch_rows, rows - row),
                  .columns = columns,
                  .resumes = row > 0});
  }
}

void ReductionKernel::launch(const Launch& launch) const {
  if (!runner_) {
    for (const Target& target : targets_) {
      std::byte* to = launch.address(target.slot, target.offset);
      target.reducer.columns(to, to, 0, 0, result_count_, false);
    }
  }
  for (const Round& round : rounds_) {
    launch.for_each_item(round.pieces, [&](int64_t tile, int thread) {
      reduce_tile(launch, launch.thread_workspace(thread), round, tile);
    });
  }
}

}  // namespace

std::unique_ptr<CpuKernel> build_reduction(const Group& group, Simd level) {
  return make_kernel<ReductionKernel>(group.loop, level);
}

}  // namespace tenon::cpu
