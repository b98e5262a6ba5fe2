// Matrix products: register tiles over panels of the right operand, then the epilogue.
#include <algorithm>
#include <cstring>
#include <vector>

#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/anchor_output.h"
#include "backend/cpu/product/dot_operands.h"
#include "backend/cpu/product/dot_schedule.h"
#include "backend/cpu/weight/held_weights.h"
#include "base/collapse.h"
#include "plan/packed_cache.h"

namespace tenon::cpu {
namespace {

// Rows of `b` that are packed together: few enough for the processor to fetch each one ahead.
constexpr int64_t kPackedBand = 16;
// A smaller result is likely to be in the cache, and so is what its epilogue reads.
constexpr int64_t kFetchedResultBytes = int64_t{64} << 10;
// Inner products widen this many columns of narrow integers at a time.
constexpr int64_t kWidenedColumns = 4;

// One item's part in a piece.
struct Part {
  int64_t item;
  int64_t row;
  int64_t rows;
  int64_t column;
  int64_t columns;
  int64_t first_inner;
  int64_t last_inner;
};

// One block of one panel of `b`.
struct PanelBlock {
  int64_t column;
  int64_t inner;
  int64_t depth;
};

// What a piece computes with.
struct PieceContext {
  const Launch& launch;
  const std::byte* packed;       // All of `b` in panels, or null.
  const PanelledMatrix* stored;  // Set if `b` has no plain order to read.
  std::byte* workspace;
  bool b_is_staged;  // The thread's last piece left these columns of `b` in its workspace.
  Prefetcher* prefetcher = nullptr;
};

class DotKernel final : public CpuKernel {
 public:
  DotKernel(const Group& group, DotProblem problem, Simd level);

  size_t heap_bytes() const { return heap_bytes_of(row_offsets_, output_); }
  void launch(const Launch& launch) const override;
  std::optional<WeightUse> weight_use() const override {
    if (!own_panels_) return std::nullopt;
    return WeightUse{*own_panels_, WeightUse::Kind::kAnyPanels, problem_.b.start.slot};
  }

 private:
  int64_t padded(int64_t columns) const { return (columns + kernels_.lanes - 1) & -kernels_.lanes; }
  int64_t panel_width(int64_t column) const {
    return std::min(schedule_.panel_columns, problem_.columns - column);
  }
  // Whether the tiles read this panel of a whole packing in half precision.
  bool stays_narrow(int64_t column) const {
    return schedule_.multiply_halves != nullptr &&
           padded(panel_width(column)) == schedule_.panel_columns;
  }
  bool interleaves(int64_t column) const {
    return problem_.b.matrix.dtype == DType::kBf16 && stays_narrow(column);
  }
  int64_t& staged_block(const Launch& launch, int thread) const {
    return *reinterpret_cast<int64_t*>(launch.thread_workspace(thread));
  }

  void lay_out_workspaces();
  void choose_cache_key();

  Matrix locate(const Launch& launch, const DotProblem::Factor& factor, int64_t item) const;
  int64_t packed_offset(int64_t item, int64_t column, int64_t inner) const;
  int64_t packed_bytes() const {
    return packed_items_ * padded(problem_.columns) * problem_.depth *
           size_of(problem_.b.matrix.dtype);
  }
  void pack_block(const Matrix& from, int64_t rows, int64_t columns, std::byte* to,
                  int64_t stride) const {
    if (!is_narrow_integer(from.dtype)) return kernels_.pack(from, rows, columns, to, stride);
    pack_integers(problem_.dtype, kernels_.lanes, from, rows, columns, to, stride);
  }
  void pack_stored(const PanelledMatrix& b, int64_t item, const PanelBlock& at,
                   std::byte* to) const {
    int64_t width = panel_width(at.column);
    b.pack(kernels_, size_, item, at.inner, at.depth, at.column, width, to, padded(width) * size_);
  }
  void pack_whole(const Launch& launch, const PanelledMatrix* stored, std::byte* to) const;
  void pack_panel(const Matrix& b, const PanelBlock& at, std::byte* to) const;
  std::byte* prepacked_a(const Launch& launch, int64_t row, int64_t slab) const {
    return launch.workspace + prepacked_a_at_ + (slab * problem_.rows + row) * a_stride_;
  }
  void prepack_a(const Launch& launch) const;

  void run_piece(const Launch& launch, const std::byte* packed, const PanelledMatrix* stored,
                 int64_t piece, int thread) const;
  void inner_products(const PieceContext& context, const Part& part, const Matrix& a,
                      const Matrix& b, int64_t depth, Sums sums) const;
  void add_splits(const Launch& launch, int64_t piece, int thread) const;
  void deliver(const Launch& launch, std::byte* workspace, const Part& part, int64_t items) const;
  void compute(const PieceContext& context, const Part& part, Sums sums) const;
  Matrix stage_a(const PieceContext& context, const Part& part, int64_t inner, int64_t depth) const;
  Matrix stage_b(const PieceContext& context, const Part& part, const Matrix& b,
                 const PanelBlock& at) const;
  Lookahead upcoming_a(const Launch& launch, const Part& part, const PanelBlock& at) const;
  PanelBlock next_block(const Part& part, PanelBlock at) const;
  Lookahead upcoming_b(const PieceContext& context, const Part& part, const Matrix& b,
                       const PanelBlock& at) const;
  void fetch_stored(const PieceContext& context, const Part& part, const PanelBlock& at,
                    Prefetcher& prefetcher) const;

  DotProblem problem_;
  const MatmulKernels& kernels_;
  DotSchedule schedule_;
  AnchorOutput output_;
  int64_t size_;
  int64_t sums_stride_;
  int64_t a_stride_ = 0;  // Between rows, once staged.
  std::vector<int64_t> row_offsets_;
  std::optional<PackingKey> cache_key_;
  std::optional<Panels> own_panels_;
  int64_t packed_items_ = 1;

  // Offsets in the shared workspace, after the splits' sums.
  int64_t prepacked_a_at_ = 0;
  int64_t prepacked_b_at_ = 0;

  // Offsets in a thread's workspace, which starts with `staged_block`.
  int64_t sums_at_ = 0;
  int64_t a_at_ = 0;
  int64_t b_at_ = 0;
  int64_t epilogue_at_ = 0;
};

DotKernel::DotKernel(const Group& group, DotProblem problem, Simd level)
    : problem_(std::move(problem)),
      kernels_(matmul_kernels(problem_.dtype, level)),
      schedule_(problem_, kernels_),
      output_(group, problem_.swapped ? 1 : problem_.columns, level),
      size_(size_of(problem_.dtype)),
      sums_stride_(padded(schedule_.columns.size) * size_) {
  a_stride_ = schedule_.packs_a ? odd_lines(padded(schedule_.slab_depth) * size_)
                                : problem_.a.matrix.row_stride;
  row_offsets_.reserve(schedule_.rows.size);
  for (int64_t row = 0; row < schedule_.rows.size; ++row) row_offsets_.push_back(row * a_stride_);
  if (is_narrow_integer(problem_.b.matrix.dtype)) schedule_.prepacks_b = false;
  choose_cache_key();
  lay_out_workspaces();
}

void DotKernel::lay_out_workspaces() {
  const DotSchedule& schedule = schedule_;
  int64_t b_elements = schedule.b_stays ? schedule.slab_depth * padded(schedule.columns.size)
                                        : schedule.block_depth * schedule.panel_columns;
  WorkspaceLayout layout(sizeof(int64_t));
  sums_at_ = layout.reserve(schedule.items.size * schedule.rows.size * sums_stride_);
  epilogue_at_ = layout.reserve(output_.workspace_bytes());
  bool stages_a = schedule.packs_a && !schedule.prepacks_a;
  a_at_ = layout.reserve(stages_a ? schedule.rows.size * a_stride_ : 0);
  if (schedule.inner_products) {
    bool widens = is_narrow_integer(problem_.b.matrix.dtype);
    b_elements = widens ? kWidenedColumns * padded(schedule.slab_depth) : 0;
  }
  b_at_ = layout.reserve(b_elements * size_);
  thread_workspace_bytes = layout.bytes();

  WorkspaceLayout shared(
      schedule.splits.count > 1 ? schedule.pieces() * schedule.rows.size * sums_stride_ : 0);
  int64_t slabs = divide_up(problem_.depth, schedule.slab_depth);
  prepacked_a_at_ = shared.reserve(schedule.prepacks_a ? slabs * problem_.rows * a_stride_ : 0);
  prepacked_b_at_ = shared.reserve(schedule.prepacks_b ? packed_bytes() : 0);
  workspace_bytes = shared.bytes();
}

void DotKernel::choose_cache_key() {
  const Matrix& b = problem_.b.matrix;
  auto items = as_one_axis(problem_.batch, problem_.b.batch_strides);
  packed_items_ = items && items->stride == 0 ? 1 : problem_.items;
  bool is_one_panel = !schedule_.packs_b && problem_.columns <= schedule_.panel_columns &&
                      b.row_stride == padded(problem_.columns) * size_;
  bool is_broadcast = b.row_stride == 0 || b.column_stride == 0;
  if (problem_.swapped || schedule_.inner_products || !items || is_one_panel || is_broadcast ||
      is_narrow_integer(b.dtype)) {
    return;
  }
  own_panels_ = own_panels(problem_, schedule_, kernels_.lanes);
  cache_key_ = {{static_cast<int64_t>(b.dtype), problem_.b.start.offset, packed_items_,
                 items->stride, problem_.depth, b.row_stride, problem_.columns, b.column_stride,
                 schedule_.panel_columns, kernels_.lanes, interleaves(0) ? 1 : 0},
                b.column_stride == size_of(b.dtype) ? 0 : 1};
}

Matrix DotKernel::locate(const Launch& launch, const DotProblem::Factor& factor,
                         int64_t item) const {
  Matrix matrix = factor.matrix;
  matrix.data = factor.start.in(launch);
  for (size_t axis = problem_.batch.size(); item > 0 && axis-- > 0; item /= problem_.batch[axis]) {
    matrix.data += item % problem_.batch[axis] * factor.batch_strides[axis];
  }
  return matrix;
}

// In a whole packing each panel lies complete, row after row, in the operand's own type.
int64_t DotKernel::packed_offset(int64_t item, int64_t column, int64_t inner) const {
  int64_t columns_before = (packed_items_ > 1 ? item * padded(problem_.columns) : 0) + column;
  return (columns_before * problem_.depth + inner * padded(panel_width(column))) *
         size_of(problem_.b.matrix.dtype);
}

void DotKernel::pack_panel(const Matrix& b, const PanelBlock& at, std::byte* to) const {
  auto [column, first, depth] = at;
  int64_t width = panel_width(column);
  if (!is_half(b.dtype)) {
    return kernels_.pack(b.from(first, column), depth, width, to, padded(width) * size_);
  }
  const int64_t lanes = kernels_.lanes;
  const bool is_interleaved = interleaves(column);
  for (int64_t inner = first; inner < first + depth; ++inner) {
    for (int64_t i = 0; i < padded(width); ++i, to += sizeof(uint16_t)) {
      int64_t c = is_interleaved ? (i & -2 * lanes) + i % 2 * lanes + (i / 2 & (lanes - 1)) : i;
      uint16_t bits = 0;
      if (c < width) std::memcpy(&bits, b.at(inner, column + c), sizeof(bits));
      std::memcpy(to, &bits, sizeof(bits));
    }
  }
}

// A piece reads along `b`'s own order: a band of rows across all the panels, or one whole panel.
void DotKernel::pack_whole(const Launch& launch, const PanelledMatrix* stored,
                           std::byte* to) const {
  const int64_t panel = schedule_.panel_columns;
  bool by_rows = problem_.b.matrix.column_stride == size_of(problem_.b.matrix.dtype);
  if (stored != nullptr) by_rows = stored->is_turned;
  int64_t band_depth = stored != nullptr ? stored->panels.width : kPackedBand;
  Pieces bands = Pieces::of_at_most(by_rows ? band_depth : problem_.depth, problem_.depth,
                                    stored != nullptr ? band_depth : 1);
  Pieces columns = Pieces::of_at_most(by_rows ? problem_.columns : panel, problem_.columns, panel);
  int64_t per_item = bands.count * columns.count;
  launch.parallel(packed_items_ * per_item, [&](int64_t piece, int /*thread*/) {
    int64_t item = piece / per_item;
    int64_t band = piece % per_item / columns.count;
    int64_t block = piece % columns.count;
    Matrix b = locate(launch, problem_.b, item);
    for (int64_t c = 0; c < columns.size_of(block); c += panel) {
      PanelBlock at{columns.first(block) + c, bands.first(band), bands.size_of(band)};
      std::byte* place = to + packed_offset(item, at.column, at.inner);
      stored != nullptr ? pack_stored(*stored, item, at, place) : pack_panel(b, at, place);
    }
  });
}

void DotKernel::prepack_a(const Launch& launch) const {
  Matrix a = locate(launch, problem_.a, 0);
  const Pieces& rows = schedule_.rows;
  int64_t slabs = divide_up(problem_.depth, schedule_.slab_depth);
  launch.parallel(slabs * rows.count, [&](int64_t piece, int /*thread*/) {
    int64_t slab = piece / rows.count;
    int64_t block = piece % rows.count;
    int64_t inner = slab * schedule_.slab_depth;
    pack_block(a.from(rows.first(block), inner), rows.size_of(block),
               std::min(schedule_.slab_depth, problem_.depth - inner),
               prepacked_a(launch, rows.first(block), slab), a_stride_);
  });
}

void DotKernel::launch(const Launch& launch) const {
  const DType b_type = problem_.b.matrix.dtype;
  std::optional<PanelledMatrix> in_panels;
  Ref<Packing> packing;
  const std::byte* packed = nullptr;
  if (const Panels* panels = own_panels_ ? panels_of(launch, problem_.b.start) : nullptr) {
    in_panels.emplace(PanelledMatrix{problem_.b.start.in(launch), b_type, *panels,
                                     panels->is_transposed != own_panels_->is_transposed});
    if (*panels == *own_panels_) packed = in_panels->data;
  } else if (cache_key_) {
    PackingKey key = *cache_key_;
    key.is_duplicate = !launch.is_in_body && packed_bytes() >= Buffer::kSmallestMovable;
    packing = launch.packed.find_or_pack(launch, launch.plan_slot(problem_.b.start.slot), key,
                                         packed_bytes(),
                                         [&](std::byte* to) { pack_whole(launch, nullptr, to); });
    if (packing) packed = packing->data();
  }
  const PanelledMatrix* stored = in_panels ? &*in_panels : nullptr;
  // Halves come out of other panels widened, and a whole packing has no room for that.
  if (packed == nullptr && schedule_.prepacks_b && !(in_panels && is_half(b_type))) {
    pack_whole(launch, stored, launch.workspace + prepacked_b_at_);
    packed = launch.workspace + prepacked_b_at_;
  }
  if (schedule_.prepacks_a) prepack_a(launch);
  if (schedule_.b_stays) {
    for (int thread = 0; thread < launch.threads; ++thread) staged_block(launch, thread) = -1;
  }
  int64_t bands = schedule_.bands(launch.threads, packed != nullptr);
  int64_t runs = schedule_.runs(launch.threads);
  launch.parallel(runs, [this, &launch, packed, stored, bands, runs](int64_t run, int thread) {
    int64_t positions = schedule_.pieces();
    auto start = [&](int64_t index) {
      return runs == positions ? index : index * positions / runs;
    };
    for (int64_t position = start(run), end = start(run + 1); position < end; ++position) {
      run_piece(launch, packed, stored, schedule_.piece_at(position, bands), thread);
    }
  });
  if (schedule_.splits.count == 1) return;
  launch.parallel(schedule_.pieces() / schedule_.splits.count,
                  [&](int64_t piece, int thread) { add_splits(launch, piece, thread); });
}

// Pieces count through rows, then columns, then items, then splits.
Part part_of(const DotSchedule& schedule, int64_t piece) {
  auto take = [&](const Pieces& cut) {
    return cut.count == 1 ? 0 : std::exchange(piece, piece / cut.count) % cut.count;
  };
  int64_t row = take(schedule.rows);
  int64_t column = take(schedule.columns);
  int64_t item = take(schedule.items);
  int64_t first_inner = schedule.splits.first(piece);
  return {schedule.items.first(item),
          schedule.rows.first(row),
          schedule.rows.size_of(row),
          schedule.columns.first(column),
          schedule.columns.size_of(column),
          first_inner,
          first_inner + schedule.splits.size_of(piece)};
}

void DotKernel::run_piece(const Launch& launch, const std::byte* packed,
                          const PanelledMatrix* stored, int64_t piece, int thread) const {
  PieceContext context{launch, packed, stored, launch.thread_workspace(thread), false};
  if (schedule_.b_stays) {
    int64_t block = piece / schedule_.rows.count;
    context.b_is_staged = std::exchange(staged_block(launch, thread), block) == block;
  }
  const Part first = part_of(schedule_, piece);
  if (schedule_.splits.count > 1) {
    return compute(context, first,
                   {launch.workspace + piece * schedule_.rows.size * sums_stride_, sums_stride_});
  }
  int64_t row = first.item * problem_.rows + first.row;
  std::byte* place = output_.place(launch, 0, row * problem_.columns + first.column);
  bool in_place =
      place != nullptr && (schedule_.inner_products || padded(first.columns) == first.columns);
  Sums sums = in_place ? Sums{place, problem_.columns * size_}
                       : Sums{context.workspace + sums_at_, sums_stride_};
  int64_t items = std::min(schedule_.items.size, problem_.items - first.item);
  Prefetcher prefetcher;
  if (output_.bytes() >= kFetchedResultBytes && !problem_.swapped) {
    output_.prefetch(launch, {row, items * first.rows, first.column, first.columns}, prefetcher);
    context.prefetcher = &prefetcher;
  }
  for (Part part = first; part.item < first.item + items; ++part.item) {
    compute(context, part, sums);
    sums.data += part.rows * sums.row_stride;
  }
  if (!in_place) deliver(launch, context.workspace, first, items);
}

void DotKernel::add_splits(const Launch& launch, int64_t piece, int thread) const {
  Part part = part_of(schedule_, piece);
  std::byte* workspace = launch.thread_workspace(thread);
  int64_t pieces_in_split = schedule_.pieces() / schedule_.splits.count;
  for (int64_t split = 0; split < schedule_.splits.count; ++split, piece += pieces_in_split) {
    kernels_.add(launch.workspace + piece * schedule_.rows.size * sums_stride_, sums_stride_,
                 part.rows, padded(part.columns) / kernels_.lanes,
                 {workspace + sums_at_, sums_stride_, split > 0});
  }
  deliver(launch, workspace, part, 1);
}

void DotKernel::deliver(const Launch& launch, std::byte* workspace, const Part& part,
                        int64_t items) const {
  const std::byte* sums = workspace + sums_at_;
  Block block = problem_.swapped
                    ? Block{part.item * problem_.columns + part.column, part.columns, 0, 1, sums, 1}
                    : Block{part.item * problem_.rows + part.row,
                            items * part.rows,
                            part.column,
                            part.columns,
                            sums,
                            padded(schedule_.columns.size)};
  output_.deliver(launch, workspace + epilogue_at_, block);
}

Matrix DotKernel::stage_a(const PieceContext& context, const Part& part, int64_t inner,
                          int64_t depth) const {
  if (schedule_.prepacks_a) {
    return {prepacked_a(context.launch, part.row, inner / schedule_.slab_depth), problem_.dtype,
            a_stride_, size_};
  }
  Matrix a = locate(context.launch, problem_.a, part.item).from(part.row, inner);
  if (!schedule_.packs_a) return a;
  std::byte* to = context.workspace + a_at_;
  pack_block(a, part.rows, depth, to, a_stride_);
  return {to, problem_.dtype, a_stride_, size_};
}

// As whole vectors of the result's type, unless they stay narrow.
Matrix DotKernel::stage_b(const PieceContext& context, const Part& part, const Matrix& b,
                          const PanelBlock& at) const {
  auto [column, inner, depth] = at;
  int64_t width = panel_width(column);
  Matrix from = b.from(inner, column);
  // In the weight's own memory, the last panel has no padding.
  bool from_stored = context.stored != nullptr &&
                     (context.packed == nullptr ||
                      (context.packed == context.stored->data && width != padded(width)));
  if (context.packed != nullptr && !from_stored) {
    width = padded(width);
    from = {context.packed + packed_offset(part.item, column, inner), b.dtype,
            width * size_of(b.dtype), size_of(b.dtype)};
    if (b.dtype == problem_.dtype || stays_narrow(column)) return from;
  } else if (!from_stored && !schedule_.packs_b && width == padded(width)) {
    return from;
  }
  int64_t stride = padded(width) * size_;
  std::byte* to = context.workspace + b_at_;
  if (schedule_.b_stays) {
    to +=
        (column - part.column) * schedule_.slab_depth * size_ + (inner - part.first_inner) * stride;
  }
  if (!context.b_is_staged) {
    from_stored ? pack_stored(*context.stored, part.item, at, to)
                : pack_block(from, depth, width, to, stride);
  }
  return {to, problem_.dtype, stride, size_};
}

// When `b` is already staged, each of its blocks fetches a share of the next piece's rows.
Lookahead DotKernel::upcoming_a(const Launch& launch, const Part& part,
                                const PanelBlock& at) const {
  Matrix a = locate(launch, problem_.a, part.item);
  bool is_dense = a.row_stride == problem_.depth * size_of(a.dtype);
  if (!is_dense || part.row + part.rows == problem_.rows) return {};
  int64_t panels = divide_up(part.columns, schedule_.panel_columns);
  int64_t per_step = part.rows * size_of(a.dtype) / panels;
  int64_t steps_before =
      (at.column - part.column) / schedule_.panel_columns * problem_.depth + at.inner;
  return {a.at(part.row + part.rows, 0) + steps_before * per_step, at.depth * per_step};
}

// The block that `compute` turns to after this one, or that the next piece starts with.
PanelBlock DotKernel::next_block(const Part& part, PanelBlock at) const {
  int64_t deeper = at.inner + at.depth;
  int64_t beside = at.column + schedule_.panel_columns;
  bool is_last_block = deeper == part.last_inner;
  if (schedule_.slab_depth > schedule_.block_depth) {
    return is_last_block ? PanelBlock{beside, part.first_inner, at.depth}
                         : PanelBlock{at.column, deeper, at.depth};
  }
  if (is_last_block || beside < part.column + part.columns) return {beside, at.inner, at.depth};
  return {part.column, deeper, at.depth};
}

Lookahead DotKernel::upcoming_b(const PieceContext& context, const Part& part, const Matrix& b,
                                const PanelBlock& at) const {
  if (context.packed == nullptr && context.stored != nullptr) return {};
  bool by_rows = context.packed != nullptr || b.column_stride == size_of(b.dtype);
  PanelBlock next = by_rows ? next_block(part, at)
                            : PanelBlock{at.column + schedule_.panel_columns, at.inner, at.depth};
  if (next.column >= problem_.columns) return {};
  int64_t row_bytes = panel_width(next.column) * size_of(b.dtype);
  if (context.packed != nullptr) {
    return {context.packed + packed_offset(part.item, next.column, next.inner),
            next.depth * row_bytes};
  }
  if (by_rows) return {b.at(next.inner, next.column), row_bytes, b.row_stride};
  // If the columns lie end to end, each block fetches its share of the whole next panel.
  if (b.column_stride != problem_.depth * b.row_stride || b.row_stride <= 0) return {};
  return {b.at(0, next.column) + next.inner * row_bytes, next.depth * row_bytes};
}

// Adds the block of a weight in other panels that this thread is likely to stage next.
void DotKernel::fetch_stored(const PieceContext& context, const Part& part, const PanelBlock& at,
                             Prefetcher& prefetcher) const {
  PanelBlock next = next_block(part, at);
  if (next.column < part.column + part.columns) {
    if (context.b_is_staged) return;
  } else if (part.row + part.rows == problem_.rows) {
    next.inner = part.first_inner;
  } else {
    if (schedule_.b_stays) return;
    next = {part.column, part.first_inner, at.depth};
  }
  if (next.column >= problem_.columns) return;
  context.stored->prefetch(part.item, next.inner, next.depth, next.column, panel_width(next.column),
                           divide_up(part.rows, kernels_.tile_rows), prefetcher);
}

void DotKernel::inner_products(const PieceContext& context, const Part& part, const Matrix& a,
                               const Matrix& b, int64_t depth, Sums sums) const {
  if (!is_narrow_integer(b.dtype)) {
    return kernels_.inner_products(a, b, part.rows, depth, part.columns, sums);
  }
  std::byte* wide = context.workspace + b_at_;
  int64_t stride = padded(depth) * size_;
  for (int64_t c = 0; c < part.columns;
       c += kWidenedColumns, sums.data += kWidenedColumns * size_) {
    int64_t count = std::min(kWidenedColumns, part.columns - c);
    pack_block(b.from(0, c).transposed(), count, depth, wide, stride);
    kernels_.inner_products(a, {wide, problem_.dtype, size_, stride}, part.rows, depth, count,
                            sums);
  }
}

void DotKernel::compute(const PieceContext& context, const Part& part, Sums sums) const {
  const DotSchedule& schedule = schedule_;
  Matrix b = locate(context.launch, problem_.b, part.item);
  for (int64_t slab = part.first_inner; slab < part.last_inner; slab += schedule.slab_depth) {
    int64_t slab_end = std::min(slab + schedule.slab_depth, part.last_inner);
    Matrix a = stage_a(context, part, slab, slab_end - slab);
    if (schedule.inner_products) {
      sums.accumulate = slab > part.first_inner;
      inner_products(context, part, a, b.from(slab, part.column), slab_end - slab, sums);
      continue;
    }
    for (int64_t c = 0; c < part.columns; c += schedule.panel_columns) {
      for (int64_t inner = slab; inner < slab_end; inner += schedule.block_depth) {
        PanelBlock at{part.column + c, inner, std::min(schedule.block_depth, slab_end - inner)};
        Matrix panel = stage_b(context, part, b, at);
        auto multiply = is_half(panel.dtype) ? schedule.multiply_halves : kernels_.multiply;
        Prefetcher first(context.prefetcher);
        if (context.packed == nullptr && context.stored != nullptr) {
          fetch_stored(context, part, at, first);
        }
        multiply({.a = a.at(0, inner - slab),
                  .row_offsets = row_offsets_.data(),
                  .rows = part.rows,
                  .a_step = a.column_stride,
                  .depth = at.depth,
                  .b = panel.data,
                  .b_step = panel.row_stride,
                  .vectors = divide_up(panel_width(at.column), kernels_.lanes),
                  .sums = {sums.data + c * size_, sums.row_stride, inner > part.first_inner},
                  .lookahead = context.b_is_staged ? upcoming_a(context.launch, part, at)
                                                   : upcoming_b(context, part, b, at),
                  .prefetcher = first.is_empty() ? context.prefetcher : &first});
      }
    }
  }
}

}  // namespace

std::unique_ptr<CpuKernel> build_dot(const Group& group, Simd simd) {
  DotProblem problem(group);
  if (problem.depth == 0)
    return build_empty_sums(group, problem.swapped ? 1 : problem.columns, simd);
  return make_kernel<DotKernel>(group, std::move(problem), simd);
}

std::unique_ptr<CpuKernel> build_turned_dot(const Group& group, Simd simd) {
  DotProblem problem(group);
  problem.b_may_be_turned = true;
  return make_kernel<DotKernel>(group, std::move(problem), simd);
}

bool dot_accepts_strides(const Node& dot, size_t input, IntSpan strides) {
  const Type& type = dot.inputs[input].type();
  return as_matrices(dot.get<attr::Dot>(), input, {0, 0, type.dtype, type.shape, strides})
      .has_value();
}

}  // namespace tenon::cpu
