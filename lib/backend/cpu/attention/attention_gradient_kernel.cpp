// An item takes some blocks of one group's keys. Each block's two gradients are summed in the
// workspace while every strip that sees it passes by, and the strips add to the queries' gradient.
// Where a group's blocks are split among items, each split adds to a copy of that of its own, and
// the copies are added in order.
#include <algorithm>
#include <cstring>

#include "backend/cpu/attention/attention_problem.h"
#include "backend/cpu/kernels.h"

namespace tenon::cpu {
namespace {

// Five products, where the forward pass has two.
double work_of(const AttentionProblem& problem) { return 2.5 * problem.work(); }

int64_t count_splits(const AttentionProblem& problem) {
  constexpr int64_t kMostSplits = 8;
  int64_t wanted = std::min(product_pieces(work_of(problem)), 2 * kMostSplits);
  return std::min(
      {divide_up(wanted, problem.batches * problem.groups), problem.blocks.count, kMostSplits});
}

class AttentionGradient final : public CpuKernel {
 public:
  AttentionGradient(const Group& group, const AttentionInputs<Operand>& inputs, Simd level);

  void launch(const Launch& launch) const override;

 private:
  // A block of keys, staged, and its gradients so far.
  struct KeyBlock {
    Matrix keys;
    Matrix values;
    RightPanels key_panels;
    RowBlock key_gradients;
    RowBlock value_gradients;
  };

  std::byte* query_gradients(const Launch& launch, int64_t split) const {
    return split == 0 ? of_query_.write(launch, 0, 0, 0).data
                      : launch.workspace + (split - 1) * copy_bytes_;
  }
  void run_item(const Launch& launch, int64_t batch, int64_t group, int64_t split,
                std::byte* workspace) const;
  KeyBlock start(const Launch& launch, int64_t batch, int64_t group, int64_t index, int64_t valid,
                 std::byte* workspace) const;
  void weigh(const Launch& launch, const Meeting& meeting, int64_t valid, const KeyBlock& block,
             std::byte* workspace) const;
  void spread(const Launch& launch, const Meeting& meeting, const KeyBlock& block,
              std::byte* query_gradients, std::byte* workspace) const;
  void add_splits(const Launch& launch) const;

  AttentionProblem problem_;
  Heads peaks_;
  Heads totals_;
  Heads upstream_;
  Heads taken_;
  Heads of_query_;
  Heads of_key_;
  Heads of_value_;
  int64_t splits_ = count_splits(problem_);
  int64_t copy_bytes_;
  int64_t widest_ = std::max(problem_.key_width, problem_.value_width);

  // Offsets in a thread's workspace, which starts with the staged keys.
  WorkspaceLayout layout_{problem_.block_bytes(problem_.key_width)};
  int64_t values_at_ = layout_.reserve(problem_.block_bytes(problem_.value_width));
  int64_t key_panels_at_ =
      layout_.reserve(problem_.right_bytes(problem_.blocks.size, problem_.key_width));
  int64_t key_gradients_at_ = layout_.reserve(problem_.block_bytes(problem_.key_width));
  int64_t value_gradients_at_ = layout_.reserve(problem_.block_bytes(problem_.value_width));
  // Whichever of a strip's matrices is needed next.
  int64_t strip_at_ =
      layout_.reserve(std::max(problem_.right_bytes(widest_, problem_.strips.size),
                               problem_.right_bytes(problem_.strips.size, widest_)));
  int64_t lists_at_ = layout_.reserve(3 * problem_.row_bytes(problem_.strips.size));
  int64_t weights_at_ = layout_.reserve(problem_.tile_bytes());
  // The gradients of the weights, and then of the products.
  int64_t slopes_at_ = layout_.reserve(problem_.tile_bytes());
  int64_t terms_at_ = layout_.reserve(problem_.terms_bytes());
};

AttentionGradient::AttentionGradient(const Group& group, const AttentionInputs<Operand>& inputs,
                                     Simd level)
    : problem_(inputs, level),
      peaks_(inputs.peaks()),
      totals_(inputs.totals()),
      upstream_(Heads::swapped(inputs.upstream())),
      taken_(inputs.taken()),
      of_query_(Heads::swapped(group.results[0])),
      of_key_(Heads::swapped(group.results[1])),
      of_value_(Heads::swapped(group.results[2])),
      copy_bytes_(whole_lines(byte_count(problem_.dtype, group.results[0].shape))) {
  thread_workspace_bytes = layout_.bytes();
  workspace_bytes = (splits_ - 1) * copy_bytes_;
}

void AttentionGradient::launch(const Launch& launch) const {
  for_each_item(launch, problem_.batches * problem_.groups * splits_, work_of(problem_),
                [&](int64_t item, std::byte* workspace) {
                  int64_t group = item / splits_;
                  run_item(launch, group / problem_.groups, group % problem_.groups, item % splits_,
                           workspace);
                });
  if (splits_ > 1) add_splits(launch);
}

// Splits take the blocks by turns, since causality gives the first blocks the most work.
void AttentionGradient::run_item(const Launch& launch, int64_t batch, int64_t group, int64_t split,
                                 std::byte* workspace) const {
  int64_t heads = problem_.heads_in_group();
  int64_t valid = problem_.valid_keys(launch, batch);
  std::byte* gradients = query_gradients(launch, split);
  for (int64_t query = 0; query < problem_.strips.items; ++query) {
    std::memset(gradients + of_query_.offset(batch, group * heads, query), 0,
                heads * problem_.key_width * problem_.size);
  }
  for (int64_t index = split; index < problem_.blocks.count; index += splits_) {
    KeyBlock block = start(launch, batch, group, index, valid, workspace);
    for (int64_t head = group * heads; head < (group + 1) * heads; ++head) {
      for (int64_t strip = 0; strip < problem_.strips.count; ++strip) {
        Meeting meeting = problem_.meeting(batch, head, strip, index, valid);
        if (meeting.keys == 0) continue;
        weigh(launch, meeting, valid, block, workspace);
        spread(launch, meeting, block, gradients, workspace);
      }
    }
    int64_t first = problem_.blocks.first(index);
    problem_.kernels.deliver(block.key_gradients, of_key_.write(launch, batch, group, first));
    problem_.kernels.deliver(block.value_gradients, of_value_.write(launch, batch, group, first));
  }
}

AttentionGradient::KeyBlock AttentionGradient::start(const Launch& launch, int64_t batch,
                                                     int64_t group, int64_t index, int64_t valid,
                                                     std::byte* workspace) const {
  int64_t first = problem_.blocks.first(index);
  int64_t all = problem_.blocks.size_of(index);
  auto zeros = [&](int64_t at, int64_t columns) {
    std::memset(workspace + at, 0, all * problem_.row_bytes(columns));
    return RowBlock{workspace + at, problem_.row_bytes(columns), all, columns};
  };
  KeyBlock block{};
  block.key_gradients = zeros(key_gradients_at_, problem_.key_width);
  block.value_gradients = zeros(value_gradients_at_, problem_.value_width);
  int64_t keys = std::min(all, valid - first);
  if (keys <= 0) return block;
  block.keys = problem_.stage_left(problem_.key.read(launch, batch, group, first), keys,
                                   problem_.key_width, workspace);
  block.values = problem_.stage_left(problem_.value.read(launch, batch, group, first), keys,
                                     problem_.value_width, workspace + values_at_);
  block.key_panels =
      problem_.stage_right(block.keys, keys, problem_.key_width, workspace + key_panels_at_);
  return block;
}

// Leaves the tiles of the weights and of the products' gradients in the workspace.
void AttentionGradient::weigh(const Launch& launch, const Meeting& meeting, int64_t valid,
                              const KeyBlock& block, std::byte* workspace) const {
  int64_t stride = problem_.row_bytes(meeting.queries);
  auto columns_of = [&](const Heads& heads) {
    return heads.read(launch, meeting.batch, meeting.head, meeting.first_query).transposed();
  };
  auto match = [&](const Matrix& left, const Heads& right, int64_t depth, int64_t at) {
    problem_.multiply(
        left,
        problem_.stage_right(columns_of(right), depth, meeting.queries, workspace + strip_at_),
        depth, {workspace + at, stride, meeting.keys, meeting.queries});
  };
  auto list = [&](const Heads& heads, int64_t index) {
    std::byte* place = workspace + lists_at_ + index * stride;
    problem_.stage_left(columns_of(heads), 1, meeting.queries, place);
    return place;
  };
  match(block.keys, problem_.query, problem_.key_width, weights_at_);
  match(block.values, upstream_, problem_.value_width, slopes_at_);
  problem_.kernels.differentiate(
      {workspace + weights_at_, stride, meeting.keys, meeting.queries},
      problem_.terms(launch, meeting, valid, stride, workspace + terms_at_),
      {list(peaks_, 0), list(totals_, 1)}, list(taken_, 2), workspace + slopes_at_);
}

// Adds what those tiles give to the three gradients.
void AttentionGradient::spread(const Launch& launch, const Meeting& meeting, const KeyBlock& block,
                               std::byte* query_gradients, std::byte* workspace) const {
  auto [batch, head, first_query, queries, first_key, keys] = meeting;
  Matrix weights{workspace + weights_at_, problem_.dtype, problem_.row_bytes(queries),
                 problem_.size};
  Matrix slopes = weights;
  slopes.data = workspace + slopes_at_;
  auto collect = [&](const Matrix& tile, const Heads& right, RowBlock sums) {
    Matrix rows = right.read(launch, meeting.batch, meeting.head, meeting.first_query);
    sums.rows = meeting.keys;
    problem_.multiply(
        tile, problem_.stage_right(rows, meeting.queries, sums.columns, workspace + strip_at_),
        meeting.queries, sums, true);
  };
  collect(weights, upstream_, block.value_gradients);
  collect(slopes, problem_.query, block.key_gradients);

  RowBlock part{workspace + strip_at_, problem_.row_bytes(problem_.key_width), queries,
                problem_.key_width};
  problem_.multiply(slopes.transposed(), block.key_panels, keys, part);
  problem_.kernels.deliver(part, {query_gradients + of_query_.offset(batch, head, first_query),
                                  of_query_.offset(0, 0, 1), true});
}

void AttentionGradient::add_splits(const Launch& launch) const {
  int64_t count = problem_.batches * problem_.strips.items * problem_.heads * problem_.key_width;
  launch.for_each_range(count, splits_ * problem_.size, [&](int64_t begin, int64_t end) {
    int64_t offset = begin * problem_.size;
    for (int64_t split = 1; split < splits_; ++split) {
      problem_.kernels.deliver({query_gradients(launch, split) + offset, 0, 1, end - begin},
                               {query_gradients(launch, 0) + offset, 0, true});
    }
  });
}

}  // namespace

std::unique_ptr<CpuKernel> build_attention_gradient(const Group& group, Simd simd) {
  AttentionInputs<Operand> inputs(group.inputs, unpack<attr::Attention>(group.attributes));
  return std::make_unique<AttentionGradient>(group, inputs, simd);
}

}  // namespace tenon::cpu
