// Attention, which holds one tile of scores for each thread.
#include <algorithm>
#include <cstring>

#include "backend/cpu/attention/attention_problem.h"
#include "backend/cpu/kernels.h"
#include "kernels/cpu/cache_stream.h"

namespace tenon::cpu {
namespace {

class Results {
 public:
  explicit Results(const Group& group)
      : means_(Heads::swapped(group.results[0])),
        peaks_(group.results[1]),
        totals_(group.results[2]) {}

  // Finishes a head's queries from `query` on, one for each row of `sums`.
  void deliver(const Launch& launch, const AttentionProblem& problem, int64_t batch, int64_t head,
               int64_t query, const RowBlock& sums, const Softmax& softmax) const {
    problem.kernels.to_means(sums, softmax, means_.write(launch, batch, head, query));
    int64_t bytes = sums.rows * problem.size;
    std::memcpy(peaks_.write(launch, batch, head, query).data, softmax.peaks, bytes);
    std::memcpy(totals_.write(launch, batch, head, query).data, softmax.totals, bytes);
  }

 private:
  Heads means_;
  Heads peaks_;
  Heads totals_;
};

// An item is a span of one head's strips. It takes the blocks of keys in turn, and scales its sums
// whenever a query's peak rises.
class TiledAttention final : public CpuKernel {
 public:
  TiledAttention(const Group& group, const AttentionProblem& problem)
      : problem_(problem), results_(group), spans_(cut_strips(problem)) {
    thread_workspace_bytes = layout_.bytes();
  }

  void launch(const Launch& launch) const override {
    for_each_item(launch, problem_.batches * problem_.heads * spans_.count, problem_.work(),
                  [&](int64_t item, std::byte* workspace) {
                    int64_t head = item / spans_.count;
                    attend(launch, head / problem_.heads, head % problem_.heads,
                           item % spans_.count, workspace);
                  });
  }

 private:
  // Staging a block costs as much as some six queries do.
  static constexpr int64_t kMostStrips = 8;

  // What a strip keeps from block to block.
  struct Strip {
    RightPanels queries;
    RowBlock sums;
    Softmax softmax;
  };

  static Pieces cut_strips(const AttentionProblem& problem) {
    int64_t spans = divide_up(product_pieces(problem.work()), problem.batches * problem.heads);
    int64_t strips = problem.strips.count;
    return Pieces::of_at_most(std::min(kMostStrips, divide_up(strips, spans)), strips);
  }

  Strip start(const Launch& launch, int64_t batch, int64_t head, int64_t index,
              std::byte* place) const {
    int64_t count = problem_.strips.size_of(index);
    Matrix queries = problem_.query.read(launch, batch, head, problem_.strips.first(index));
    std::memset(place + peaks_at_, 0, strip_bytes_ - peaks_at_);
    return {
        problem_.stage_right(queries.transposed(), problem_.key_width, count, place),
        {place + sums_at_, problem_.row_bytes(problem_.value_width), count, problem_.value_width},
        {place + peaks_at_, place + totals_at_}};
  }

  void absorb(const Launch& launch, const Meeting& meeting, int64_t valid, const Matrix& keys,
              const RightPanels& values, const Strip& strip, std::byte* workspace) const {
    ScoreTile tile{workspace + tile_at_, problem_.row_bytes(meeting.queries), meeting.keys,
                   meeting.queries};
    ScoreTerms terms =
        problem_.terms(launch, meeting, valid, tile.row_stride, workspace + terms_at_);
    tile.keys = problem_.kernels.keys_in_sight(tile, terms, strip.softmax);
    if (tile.keys == 0) return;
    problem_.multiply(keys, strip.queries, problem_.key_width,
                      {tile.data, tile.row_stride, tile.keys, tile.queries});
    bool has_sums = meeting.first_key > 0;
    problem_.kernels.weigh_tile(tile, terms, strip.softmax, has_sums ? strip.sums : RowBlock{});
    Matrix weights{tile.data, problem_.dtype, problem_.size, tile.row_stride};
    problem_.multiply(weights, values, tile.keys, strip.sums, has_sums);
  }

  void attend(const Launch& launch, int64_t batch, int64_t head, int64_t span,
              std::byte* workspace) const {
    int64_t first = spans_.first(span);
    int64_t count = spans_.size_of(span);
    int64_t group = head / problem_.heads_in_group();
    int64_t valid = problem_.valid_keys(launch, batch);
    Strip strips[kMostStrips];
    for (int64_t i = 0; i < count; ++i) {
      strips[i] = start(launch, batch, head, first + i, workspace + i * strip_bytes_);
    }
    for (int64_t block = 0; block < problem_.blocks.count; ++block) {
      Meeting last = problem_.meeting(batch, head, first + count - 1, block, valid);
      if (last.keys == 0) break;
      Matrix keys = problem_.stage_left(problem_.key.read(launch, batch, group, last.first_key),
                                        last.keys, problem_.key_width, workspace + keys_at_);
      RightPanels values =
          problem_.stage_right(problem_.value.read(launch, batch, group, last.first_key), last.keys,
                               problem_.value_width, workspace + values_at_);
      for (int64_t i = 0; i < count; ++i) {
        Meeting meeting = problem_.meeting(batch, head, first + i, block, valid);
        if (meeting.keys > 0) absorb(launch, meeting, valid, keys, values, strips[i], workspace);
      }
    }
    for (int64_t i = 0; i < count; ++i) {
      results_.deliver(launch, problem_, batch, head, problem_.strips.first(first + i),
                       strips[i].sums, strips[i].softmax);
    }
  }

  AttentionProblem problem_;
  Results results_;
  Pieces spans_;

  // Offsets in a strip's part of the workspace, which starts with its queries.
  WorkspaceLayout strip_{problem_.right_bytes(problem_.key_width, problem_.strips.size)};
  int64_t sums_at_ =
      strip_.reserve(problem_.strips.size * problem_.row_bytes(problem_.value_width));
  int64_t peaks_at_ = strip_.reserve(problem_.row_bytes(problem_.strips.size));
  int64_t totals_at_ = strip_.reserve(problem_.row_bytes(problem_.strips.size));
  int64_t strip_bytes_ = strip_.bytes();
  // Offsets in a thread's workspace, which starts with the strips.
  WorkspaceLayout layout_{spans_.size * strip_bytes_};
  int64_t keys_at_ = layout_.reserve(problem_.block_bytes(problem_.key_width));
  int64_t values_at_ =
      layout_.reserve(problem_.right_bytes(problem_.blocks.size, problem_.value_width));
  int64_t tile_at_ = layout_.reserve(problem_.tile_bytes());
  int64_t terms_at_ = layout_.reserve(problem_.terms_bytes());
};

// One query, which leaves nothing to do but read the valid part of the cache once. An item is a
// block of keys, for all the heads that share them. Each head's blocks are then merged by a softmax
// of their peaks.
class DecodingAttention final : public CpuKernel {
 public:
  DecodingAttention(const Group& group, const AttentionProblem& problem, Simd level)
      : problem_(problem), results_(group), level_(level) {
    thread_workspace_bytes = layout_.bytes();
    workspace_bytes = problem.batches * problem.heads * head_bytes_;
  }

  void launch(const Launch& launch) const override {
    // Waiting for a vector of the cache takes as long as this many multiply-adds.
    constexpr double kWaiting = 8;
    int64_t blocks = 1;
    for (int64_t batch = 0; batch < problem_.batches; ++batch) {
      blocks =
          std::max(blocks, divide_up(problem_.valid_keys(launch, batch), problem_.blocks.size));
    }
    double work = kWaiting * problem_.work() * static_cast<double>(blocks) /
                  static_cast<double>(problem_.blocks.count);
    for_each_item(launch, problem_.batches * problem_.groups * blocks, work,
                  [&](int64_t item, std::byte* workspace) {
                    attend(launch, item / blocks, item % blocks, workspace);
                  });
    for_each_item(launch, problem_.batches * problem_.heads,
                  work / static_cast<double>(problem_.blocks.size),
                  [&](int64_t head, std::byte* workspace) {
                    merge(launch, head / problem_.heads, head % problem_.heads, workspace);
                  });
  }

 private:
  std::byte* parts_of(const Launch& launch, int64_t batch, int64_t head) const {
    return launch.workspace + (batch * problem_.heads + head) * head_bytes_;
  }

  // With few rows, only the widest panels have enough sums in flight.
  RightPanels where_they_lie(const std::byte* rows, int64_t row_stride) const {
    int64_t columns = MatmulKernels::kWidestPanel * problem_.matmul.lanes;
    return {rows, columns, row_stride, columns * problem_.size};
  }

  // A block of the keys or the values. Groups are counted through all the batches.
  CacheBlock block_of(const Launch& launch, const Heads& heads, int64_t width, int64_t group,
                      int64_t block) const {
    int64_t batch = group / problem_.groups;
    if (batch == problem_.batches) return {};
    int64_t first = problem_.blocks.first(block);
    int64_t count = std::min(problem_.valid_keys(launch, batch) - first, problem_.blocks.size);
    if (count <= 0) return {};
    return {heads.read(launch, batch, group % problem_.groups, first), count, width};
  }

  // Copies a block that the kernels cannot read where it lies.
  const CacheKernels& prepare(CacheBlock& block, std::byte* workspace) const {
    const CacheKernels* own = cache_kernels(problem_.dtype, block.rows.dtype, level_);
    bool is_dense = block.rows.column_stride == size_of(block.rows.dtype);
    if (own != nullptr && is_dense && block.width % problem_.matmul.lanes == 0) return *own;
    block.rows = problem_.stage_left(block.rows, block.count, block.width, workspace + staged_at_);
    block.width = round_up(block.width, problem_.matmul.lanes);
    return *cache_kernels(problem_.dtype, problem_.dtype, level_);
  }

  void attend(const Launch& launch, int64_t group, int64_t block, std::byte* workspace) const {
    CacheBlock keys = block_of(launch, problem_.key, problem_.key_width, group, block);
    if (keys.count == 0) return;
    CacheBlock values = block_of(launch, problem_.value, problem_.value_width, group, block);
    CacheBlock next = block_of(launch, problem_.key, problem_.key_width, group, block + 1);
    if (next.count == 0) next = block_of(launch, problem_.key, problem_.key_width, group + 1, 0);

    int64_t batch = group / problem_.groups;
    int64_t rows = problem_.heads_in_group();
    int64_t valid = problem_.valid_keys(launch, batch);
    Meeting meeting = problem_.meeting(batch, group % problem_.groups * rows, 0, block, valid);
    Matrix queries = problem_.query.read(launch, batch, meeting.head, 0);
    queries.row_stride = problem_.query.offset(0, 1, 0);
    queries = problem_.stage_left(queries, rows, problem_.key_width, workspace);
    RowBlock scores{workspace + scores_at_, score_bytes_, rows, meeting.keys};
    prepare(keys, workspace).match(queries, keys, scores, values);
    RowBlock sums{parts_of(launch, batch, meeting.head) + block * part_bytes_, head_bytes_, rows,
                  problem_.value_width};
    for (int64_t row = 0; row < rows; ++row, ++meeting.head) {
      std::byte* total = sums.data + row * head_bytes_ + total_at_;
      std::memset(total, 0, part_bytes_ - total_at_);
      problem_.kernels.weigh_row(
          scores.data + row * scores.row_stride, meeting.keys,
          problem_.terms(launch, meeting, valid, 0, workspace + terms_at_),
          {parts_of(launch, batch, meeting.head) + peaks_at_ + block * problem_.size, total});
    }
    prepare(values, workspace).mix(scores, values, sums, next);
  }

  // A block's total lies after its sums, so one product merges both.
  void merge(const Launch& launch, int64_t batch, int64_t head, std::byte* workspace) const {
    std::byte* parts = parts_of(launch, batch, head);
    int64_t blocks = divide_up(problem_.valid_keys(launch, batch), problem_.blocks.size);
    Softmax softmax{workspace + part_bytes_, workspace + total_at_};
    problem_.kernels.weigh_row(parts + peaks_at_, blocks, {1, nullptr, false, blocks}, softmax);
    if (blocks > 0) {
      problem_.multiply({parts + peaks_at_, problem_.dtype, 0, problem_.size},
                        where_they_lie(parts, part_bytes_), blocks,
                        {workspace, 0, 1, part_bytes_ / problem_.size});
    }
    results_.deliver(launch, problem_, batch, head, 0, {workspace, 0, 1, problem_.value_width},
                     softmax);
  }

  AttentionProblem problem_;
  Results results_;
  Simd level_;

  // In the shared workspace, a head has a part for each block, and then their peaks.
  int64_t total_at_ = problem_.row_bytes(problem_.value_width);  // In a part, after its sums.
  int64_t part_bytes_ = total_at_ + problem_.row_bytes(1);
  int64_t peaks_at_ = problem_.blocks.count * part_bytes_;
  int64_t head_bytes_ = whole_lines(peaks_at_ + problem_.row_bytes(problem_.blocks.count));
  // Offsets in a thread's workspace, which starts with the queries or the merged part.
  WorkspaceLayout layout_{std::max(
      problem_.heads_in_group() * problem_.row_bytes(problem_.key_width), 2 * part_bytes_)};
  int64_t score_bytes_ = problem_.row_bytes(round_up(problem_.blocks.size, 4));
  int64_t scores_at_ = layout_.reserve(problem_.heads_in_group() * score_bytes_);
  int64_t staged_at_ =
      layout_.reserve(problem_.block_bytes(std::max(problem_.key_width, problem_.value_width)));
  int64_t terms_at_ = layout_.reserve(problem_.terms_bytes());
};

}  // namespace

std::unique_ptr<CpuKernel> build_attention(const Group& group, Simd simd) {
  AttentionProblem problem({group.inputs, unpack<attr::Attention>(group.attributes)}, simd);
  if (problem.strips.items == 1) return make_kernel<DecodingAttention>(group, problem, simd);
  return make_kernel<TiledAttention>(group, problem);
}

}  // namespace tenon::cpu
