#include "backend/cpu/product/dot_schedule.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "base/os.h"
#include "plan/geometry.h"

namespace tenon::cpu {
namespace {

// Each lane of an inner product keeps a sum of its own, and ending a block costs almost nothing.
constexpr int64_t kLaneDepth = 256;

// With no more rows than this, half-precision weights are widened in blocks that fit the
// first-level cache, since each block is used only briefly.
constexpr int64_t kFewRows = 16;
constexpr int64_t kWidenedDepth = 128;
// Widening them in each tile costs it about 3%, which up to this many rows is less than a separate
// pass costs.
constexpr int64_t kMostWideningRows = 128;

// The lines of a transposed `a` fall in few of a cache's sets, so fewer of them fit.
constexpr int64_t kScatteredDepth = 256;
// The most memory that packing all of an operand beforehand may take.
constexpr int64_t kMostPrepackedBytes = int64_t{128} << 20;

// Heights in tiles. While `b` stays in the cache, a short `a` is one block, and a tall one goes in
// strips that are fetched one ahead. Otherwise a block is as tall as leaves room for its slabs.
constexpr int64_t kShortA = 24;
constexpr int64_t kStrip = 4;
constexpr int64_t kSlabHeight = 16;
// A `b` that is transposed or widened as it is staged needs this height to repay that. Past two
// such blocks, packing it whole costs less.
constexpr int64_t kRepayingHeight = 44;
// Wider blocks would save little more of reading `a`, and their sums would crowd the cache.
constexpr int64_t kMostBlockColumns = 512;
// A narrower piece would do too little with its rows of `a`, and run its epilogue a vector at a
// time.
constexpr int64_t kNarrowestBytes = 256;

// A band reads all of `b`, which this many rows repay. If it also packs `b`, it needs more.
constexpr int64_t kShortestBand = 128;
constexpr int64_t kShortestPackingBand = 1024;

// Two units that each take four or five cycles for a multiply-add need about this many sums.
constexpr int64_t kSumsInFlight = 9;

// Reading a vector of the right operand takes as long as this many vector multiply-adds.
constexpr int64_t kReadWork = 4;
// Some 40 us on one core. Within that, taking a piece from a slower thread saves less than it
// costs.
constexpr double kBriefWork = 200e3;

// A small result with a long inner sum has too few pieces unless that sum is split.
constexpr int64_t kLargestSplitResult = 128 * 128;
constexpr int64_t kShortestSplit = 2048;
constexpr int64_t kMostSplits = 32;
// A weight's gradient sums over the batch. Split so, each thread reads the rows that it made
// itself.
constexpr int64_t kBatchSplit = 512;

bool is_scattered(const Matrix& a) { return a.column_stride != size_of(a.dtype); }

DotProblem::Factor make_factor(const Operand& matrices) {
  int64_t size = size_of(matrices.dtype);
  size_t batch_axes = matrices.shape.size() - 2;
  // An axis of one element may as well be contiguous.
  auto stride = [&](size_t axis) {
    return matrices.shape[axis] > 1 ? matrices.strides[axis] * size : size;
  };
  DotProblem::Factor factor{
      matrices, {nullptr, matrices.dtype, stride(batch_axes), stride(batch_axes + 1)}, {}};
  for (size_t axis = 0; axis < batch_axes; ++axis) {
    factor.batch_strides.push_back(matrices.strides[axis] * size);
  }
  return factor;
}

// Folds into the rows those last batch axes along which only `a` moves, and drops axes of size 1.
void simplify_batch(DotProblem& problem) {
  int64_t& row_stride = problem.a.matrix.row_stride;
  for (size_t axis = problem.batch.size(); axis-- > 0;) {
    int64_t stride = problem.a.batch_strides[axis];
    if (problem.batch[axis] != 1) {
      bool folds = axis + 1 == problem.batch.size() && problem.b.batch_strides[axis] == 0 &&
                   (problem.rows == 1 || stride == problem.rows * row_stride);
      if (!folds) continue;
      if (problem.rows == 1) row_stride = stride;
      problem.rows *= problem.batch[axis];
    }
    problem.batch.erase(axis);
    problem.a.batch_strides.erase(axis);
    problem.b.batch_strides.erase(axis);
  }
  problem.items = element_count(problem.batch);
}

// In vector multiply-adds.
double work_of(const DotProblem& problem, int64_t lanes) {
  return static_cast<double>(problem.items * divide_up(problem.columns, lanes)) *
         static_cast<double>(std::max(problem.rows, kReadWork)) *
         static_cast<double>(problem.depth);
}

// Short tiles need a wide panel to keep enough sums in flight. But each width is another packing of
// the weights, and those that come from beyond the cache could not be read any faster.
int64_t panel_vectors(const DotProblem& problem, const MatmulKernels& kernels) {
  if (problem.rows <= 2) return MatmulKernels::kWidestPanel;
  int64_t b_bytes = problem.depth * problem.columns * size_of(problem.dtype);
  if (b_bytes > os::level2_cache_bytes() || is_half(problem.b.matrix.dtype))
    return kernels.panel_vectors;
  int64_t height = Pieces::of_at_most(kernels.tile_rows, problem.rows).size;
  return std::max(divide_up(kSumsInFlight, height), kernels.panel_vectors);
}

int64_t count_splits(const DotProblem& problem, bool inner_products, int64_t deepest) {
  int64_t results = problem.items * problem.rows * problem.columns;
  bool has_few_pieces = results <= (inner_products ? 16 : kLargestSplitResult) &&
                        problem.items * problem.columns <= 256;
  int64_t splits = has_few_pieces ? problem.depth / std::max(kShortestSplit, deepest) : 1;
  bool sums_over_a_batch = is_scattered(problem.a.matrix) && problem.items == 1 && !inner_products;
  // A split's sums must be small beside its operands.
  if (sums_over_a_batch && 2 * results <= kBatchSplit * (problem.rows + problem.columns)) {
    splits = problem.depth / kBatchSplit;
  }
  return std::clamp<int64_t>(splits, 1, kMostSplits);
}

void choose_order(DotSchedule& schedule, const DotProblem& problem, int64_t lanes) {
  schedule.inner_products = problem.rows <= MatmulKernels::kMostInnerProductRows &&
                            problem.depth > 1 &&
                            problem.b.matrix.row_stride == size_of(problem.b.matrix.dtype);
  int64_t deepest = kBlockDepth;
  if (is_scattered(problem.a.matrix)) deepest = kScatteredDepth;
  if (is_half(problem.b.matrix.dtype) && problem.rows <= kFewRows) deepest = kWidenedDepth;
  if (schedule.inner_products) deepest = kLaneDepth * lanes;
  int64_t splits = count_splits(problem, schedule.inner_products, deepest);
  schedule.splits =
      Pieces::of_at_most(divide_up(problem.depth, splits), problem.depth, splits > 1 ? deepest : 1);
  // Blocks of 16 start on cache lines.
  schedule.block_depth = Pieces::of_at_most(deepest, schedule.splits.size, 16).size;
}

bool has_tall_blocks(const DotSchedule& schedule, const DotProblem& problem, int64_t tile_rows) {
  bool is_widened = is_half(problem.b.matrix.dtype) && problem.rows > kMostWideningRows;
  return (problem.b_may_be_turned || is_widened) && !schedule.packs_a &&
         problem.rows <= 2 * kRepayingHeight * tile_rows;
}

// The largest blocks that suit the caches.
void choose_blocks(DotSchedule& schedule, const DotProblem& problem, int64_t tile_rows) {
  int64_t size = size_of(problem.dtype);
  int64_t panel = schedule.panel_columns;
  int64_t depth = schedule.splits.size;
  int64_t budget = os::level2_cache_bytes() / 2 / size;  // In elements.
  const Matrix& a = problem.a.matrix;
  const Matrix& b = problem.b.matrix;
  bool a_is_small = problem.rows * depth <= budget / 2;
  schedule.packs_a = a.dtype != problem.dtype ||
                     (is_scattered(a) && (schedule.inner_products || problem.columns > panel));
  // Rows that lie far apart evict each other from the first-level cache.
  bool b_is_reread = problem.rows > 4 * tile_rows && std::abs(b.row_stride) > 2 * panel * size;
  schedule.packs_b =
      b.dtype != problem.dtype || b.column_stride != size || b.row_stride == 0 || b_is_reread;

  int64_t most_rows = kShortA * tile_rows;
  int64_t most_columns = std::min(kMostBlockColumns, budget / depth) / panel * panel;
  schedule.slab_depth = round_up(depth, schedule.block_depth);
  // Each block of columns reads all of `a`, so a narrow one does too little with it.
  int64_t fewest_columns = std::min(problem.columns, (schedule.packs_a ? 4 : 2) * panel);
  bool is_tall = has_tall_blocks(schedule, problem, tile_rows);
  if (is_tall) fewest_columns = panel;
  if (schedule.inner_products) {
    most_columns =
        8 * kMostBlockColumns;  // With so few rows, the sums still fit the first-level cache.
    schedule.slab_depth = schedule.block_depth;
  } else if (most_columns >= fewest_columns) {
    schedule.b_stays = true;
    if (problem.rows > most_rows) most_rows = kStrip * tile_rows;
  } else {
    // It is the sums that stay, while slabs of both operands pass by.
    most_rows = kSlabHeight * tile_rows;
    most_columns = kMostBlockColumns;
    if (!a_is_small) schedule.slab_depth = schedule.block_depth;
  }
  if (is_tall) most_rows = kRepayingHeight * tile_rows;
  schedule.rows = Pieces::of_at_most(most_rows, problem.rows, tile_rows);
  schedule.columns = Pieces::of_at_most(most_columns, problem.columns, panel);
}

// Into about this many parts.
Pieces cut_rows(int64_t rows, int64_t parts, int64_t tile_rows) {
  // Fewer rows than this would make short tiles.
  int64_t most = std::max(divide_up(rows, parts), 3 * tile_rows);
  Pieces cut = Pieces::of_at_most(most, rows, parts > 2 ? tile_rows : 1);
  // A few parts should divide among the threads, so that each keeps to its own band.
  constexpr int64_t kGranule = 4;
  if (cut.count < kGranule || cut.count >= 8 * kGranule || cut.count % kGranule == 0) return cut;
  return Pieces::of_at_most(divide_up(rows, round_up(cut.count, kGranule)), rows);
}

void cut_columns_first(DotSchedule& schedule, const DotProblem& problem, int64_t parts,
                       int64_t tile_rows) {
  int64_t column_parts = std::max(schedule.columns.count, divide_up(parts, schedule.rows.count));
  int64_t most_columns = divide_up(problem.columns, column_parts);
  int64_t narrowest = round_up(kNarrowestBytes / size_of(problem.dtype), schedule.panel_columns);
  int64_t granule = most_columns < narrowest ? narrowest : schedule.panel_columns;
  schedule.columns =
      Pieces::of_at_most(most_columns, problem.columns, std::min(granule, schedule.columns.size));
  int64_t row_parts = std::max(schedule.rows.count, parts / schedule.columns.count);
  schedule.rows = cut_rows(problem.rows, row_parts, tile_rows);
}

// Columns are cut first, because each thread then needs only its own share of the weights. But a
// brief product with small weights gains more from rows: they divide more evenly than panels do,
// and leave the threads no neighbouring lines of the result to contend for.
void cut_for_threads(DotSchedule& schedule, const DotProblem& problem,
                     const MatmulKernels& kernels) {
  double work = work_of(problem, kernels.lanes);
  schedule.is_brief = work < kBriefWork;
  int64_t wanted = product_pieces(work);
  int64_t per_item = divide_up(wanted, problem.items * schedule.splits.count);
  int64_t b_bytes = problem.depth * problem.columns * size_of(problem.b.matrix.dtype);
  if (schedule.is_brief && problem.rows >= 2 * kFewRows &&
      b_bytes <= os::level2_cache_bytes() / 4) {
    auto parts = static_cast<uint64_t>(std::min(per_item, problem.rows / kFewRows));
    int64_t most = divide_up(problem.rows, static_cast<int64_t>(std::bit_floor(parts)));
    schedule.rows = Pieces::of_at_most(std::min(most, schedule.rows.size), problem.rows);
  } else {
    cut_columns_first(schedule, problem, per_item, kernels.tile_rows);
  }
  schedule.prepacks_b = schedule.packs_b && !schedule.b_stays && schedule.rows.count > 2 &&
                        !has_tall_blocks(schedule, problem, kernels.tile_rows) &&
                        b_bytes <= kMostPrepackedBytes / problem.items;
  int64_t a_bytes = problem.rows * problem.depth * size_of(problem.dtype);
  bool is_tall = problem.rows >= kSlabHeight * kernels.tile_rows;
  schedule.prepacks_a = schedule.packs_a && is_tall && schedule.columns.count > 2 &&
                        schedule.splits.count * problem.items == 1 &&
                        a_bytes <= kMostPrepackedBytes;
  schedule.b_stays = schedule.b_stays && schedule.rows.count > 1;

  // Small items share a piece, and one call of the epilogue.
  constexpr int64_t kGatheredSums = 4096;
  int64_t together = 1;
  if (schedule.rows.count * schedule.columns.count * schedule.splits.count == 1 &&
      !problem.swapped) {
    int64_t sums = problem.rows * round_up(problem.columns, kernels.lanes);
    together = std::clamp<int64_t>(kGatheredSums / sums, 1, divide_up(problem.items, wanted));
  }
  schedule.items = Pieces::of_at_most(together, problem.items);
}

MatmulKernels::Multiply half_multiplier(const DotSchedule& schedule, const DotProblem& problem,
                                        const MatmulKernels& kernels) {
  bool has_contiguous_rows = schedule.packs_a || !is_scattered(problem.a.matrix);
  DType dtype = problem.b.matrix.dtype;
  if (!is_half(dtype) || !has_contiguous_rows || problem.rows > kMostWideningRows) return nullptr;
  return dtype == DType::kF16 ? kernels.multiply_f16 : kernels.multiply_bf16;
}

}  // namespace

DotProblem::DotProblem(const Group& group) : dtype(group.results[0].dtype) {
  auto axes = unpack<attr::Dot>(group.attributes);
  Operand left = as_matrices(axes, 0, group.inputs[0]).value();
  Operand right = as_matrices(axes, 1, group.inputs[1]).value();
  batch = IntSpan(left.shape).first(axes.batch_axes);
  rows = left.shape[axes.batch_axes];
  depth = left.shape.back();
  columns = right.shape.back();
  a = make_factor(left);
  b = make_factor(right);
  simplify_batch(*this);
  swapped = columns == 1 && rows > 1;
  if (swapped) {
    std::swap(rows, columns);
    std::swap(a, b);
    a.matrix = a.matrix.transposed();
    b.matrix = b.matrix.transposed();
  }
}

DotSchedule::DotSchedule(const DotProblem& problem, const MatmulKernels& kernels) {
  panel_columns = panel_vectors(problem, kernels) * kernels.lanes;
  choose_order(*this, problem, kernels.lanes);
  choose_blocks(*this, problem, kernels.tile_rows);
  cut_for_threads(*this, problem, kernels);
  multiply_halves = half_multiplier(*this, problem, kernels);
}

int64_t DotSchedule::bands(int threads, bool b_is_packed) const {
  int64_t shortest = b_is_packed || packs_a || !packs_b ? kShortestBand : kShortestPackingBand;
  return std::clamp<int64_t>(rows.items / shortest, 1, std::min<int64_t>(threads, rows.count));
}

int64_t DotSchedule::piece_at(int64_t position, int64_t bands) const {
  if (bands == 1) return position;
  int64_t in_item = position % (rows.count * columns.count);
  Pieces cut = Pieces::of_at_most(divide_up(rows.count, bands), rows.count);
  int64_t band = in_item / (cut.size * columns.count);
  int64_t in_band = in_item % (cut.size * columns.count);
  int64_t height = cut.size_of(band);
  return position - in_item + in_band / height * rows.count + cut.first(band) + in_band % height;
}

}  // namespace tenon::cpu
