#include "backend/cpu/conv/conv_winograd.h"

#include <algorithm>

#include "backend/cpu/loop/anchor_output.h"
#include "base/os.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kFloat = sizeof(float);
// With fewer, the products are too shallow to repay their start.
constexpr int64_t kFewestChannels = 16;

bool is_three_adjacent(const Reach& reach) {
  return reach.stride == 1 && reach.offsets.size() == 3 &&
         std::abs(reach.offsets[2] - reach.offsets[0]) == 2;
}

// From `reaches` of one output to those of a tile, whose window is `span` wide.
Reaches tile_reaches(Reaches reaches, int64_t side, int64_t span) {
  for (size_t axis : {kHeight, kWidth}) {
    int64_t first = std::ranges::min(reaches[axis].offsets);
    reaches[axis] = {side, {}};
    for (int64_t tap = 0; tap < span; ++tap) reaches[axis].offsets.push_back(first + tap);
  }
  return reaches;
}

Box tiles_in(Box pixels, int64_t side) {
  for (size_t axis : {kHeight, kWidth}) pixels[axis] = divide_up(pixels[axis], side);
  return pixels;
}

// The time of a layer, counted in multiply-adds for each pair of a channel and an output. A side of
// 1 is the definition.
double cost_of(int64_t side, const Box& pixels, int64_t channels, int64_t outputs) {
  // Transforming a vector for a point, and fetching or packing a vector of weights.
  constexpr double kTransform = 6;
  constexpr double kWeight = 12;
  double shared = 1 / static_cast<double>(channels) + 1 / static_cast<double>(outputs);
  double per_tile = side == 1 ? 1 : 1 + kTransform * shared;
  return static_cast<double>(winograd_points(side)) *
         (static_cast<double>(volume(tiles_in(pixels, side))) * per_tile + kWeight);
}

// Room for each point's rows, laid out so that the points fall in different sets of a cache.
TilePoints room_for(int64_t rows, int64_t row_bytes) {
  return {nullptr, row_bytes, odd_lines(rows * row_bytes)};
}

TilePoints at(TilePoints points, std::byte* data) {
  points.data = data;
  return points;
}

std::vector<int64_t> evenly_spaced(int64_t count, int64_t stride) {
  return offsets_in({1, 1, 1, count}, {0, 0, 0, stride});
}

}  // namespace

int64_t WinogradConv::best_side(const ConvProblem& problem, const Stepping& stepping) {
  // Beyond this the large form would near the error bound, and its weights take 4 times the memory.
  constexpr int64_t kMostForLarge = 256;
  auto has_one_phase = [&](size_t axis) {
    return std::ranges::count(stepping.phases[axis], 0) == std::ssize(stepping.phases[axis]);
  };
  bool applies =
      problem.dtype == DType::kF32 && problem.taps == 9 &&
      is_three_adjacent(stepping.reaches[kHeight]) && is_three_adjacent(stepping.reaches[kWidth]) &&
      volume(stepping.outputs_per_step) == 1 && has_one_phase(1) && has_one_phase(kHeight) &&
      has_one_phase(kWidth) && std::min(problem.inner, problem.columns) >= kFewestChannels &&
      problem.inner <= kBlockDepth;
  if (!applies) return 1;
  std::array sides = {1, 2, problem.inner <= kMostForLarge ? 4 : 2};
  return std::ranges::min(sides, {}, [&](int64_t side) {
    return cost_of(side, problem.output_sizes, problem.inner, problem.columns);
  });
}

Stepping WinogradConv::in_tiles(Stepping stepping, int64_t side) {
  stepping.reaches = tile_reaches(std::move(stepping.reaches), side, side + 2);
  stepping.outputs_per_step[kHeight] = stepping.outputs_per_step[kWidth] = side;
  return stepping;
}

WinogradConv::WinogradConv(const ConvProblem& problem, const Stepping& stepping,
                           const BoxLayout& layout)
    : problem_(problem),
      side_(stepping.outputs_per_step[kWidth]),
      points_(winograd_points(side_)),
      transforms_(winograd_kernels(side_, problem.level)),
      patch_line_stride_(layout.patches.tap_offsets()[side_ + 2]),
      patch_pixel_stride_(layout.patches.pixel_stride()),
      sums_strides_(layout.sums_strides),
      patch_offsets_(offsets_in(layout.steps, layout.patches.step_strides())),
      sums_offsets_(offsets_in(layout.steps, layout.sums_step_strides)) {
  // While the weights stay in the second-level cache, a few tiles at a time keep their points
  // near. Otherwise each weight that is fetched should serve all the tiles.
  constexpr int64_t kFewTiles = 24;
  constexpr int64_t kColumnsTogether = 64;
  int64_t weight_bytes = weight_rows(problem, stepping) * layout.columns * kFloat;
  bool weights_stay = weight_bytes <= os::level2_cache_bytes() / 2;
  tiles_together_ = std::min(weights_stay ? kFewTiles : INT64_MAX, volume(layout.steps));
  int64_t columns = std::min(problem.padded(layout.columns), kColumnsTogether);
  inputs_ = room_for(tiles_together_, problem.padded(problem.inner) * kFloat);
  products_ = room_for(tiles_together_, columns * kFloat);
  input_rows_ = evenly_spaced(tiles_together_, inputs_.tile_stride);

  WorkspaceLayout workspace(
      std::max(points_ * inputs_.point_stride, problem.inner * problem.panel_columns() * kFloat));
  products_at_ = workspace.reserve(points_ * products_.point_stride);
  poisoned_at_ = workspace.reserve(volume(layout.steps));
  workspace_bytes_ = workspace.bytes();
}

void WinogradConv::place_weights(std::byte* taps, int64_t stride, int64_t channel,
                                 std::byte* panel) const {
  // The adjoint's taps reach backwards.
  int64_t first = problem_.is_transposed ? 8 * stride : 0;
  int64_t step = problem_.is_transposed ? -stride : stride;
  transforms_.weights({taps, &first, 1, 3 * step, step}, stride / kFloat / problem_.kernels.lanes,
                      {panel + channel * stride, 0, problem_.inner * stride});
}

// A point's inputs stay in the first-level cache while its panels pass by.
void WinogradConv::multiply(const BoxTask& task, int64_t tiles, int64_t first_column,
                            int64_t columns) const {
  const int64_t panel = problem_.panel_columns();
  auto row_bytes = [&](int64_t column) {
    return problem_.padded(std::min(panel, columns - column)) * kFloat;
  };
  auto weights = [&](int64_t point, int64_t column) {
    return task.weights + ((first_column + column) * points_ * kFloat + point * row_bytes(column)) *
                              problem_.inner;
  };
  for (int64_t point = 0; point < points_; ++point) {
    std::byte* products = task.workspace + products_at_ + point * products_.point_stride;
    for (int64_t column = 0; column < columns; column += panel) {
      bool is_last = column + panel >= columns;
      int64_t b_step = row_bytes(column);
      problem_.kernels.multiply(
          {.a = task.workspace + point * inputs_.point_stride,
           .row_offsets = input_rows_.data(),
           .rows = tiles,
           .a_step = kFloat,
           .depth = problem_.inner,
           .b = weights(point, column),
           .b_step = b_step,
           .vectors = b_step / kFloat / problem_.kernels.lanes,
           .sums = {products + column * kFloat, products_.tile_stride},
           .lookahead = {is_last ? weights(point + 1, 0) : weights(point, column + panel),
                         problem_.inner * b_step},
           .prefetcher = task.prefetcher});
    }
  }
}

void WinogradConv::compute(const BoxTask& task) const {
  const int64_t lanes = problem_.kernels.lanes;
  const int64_t columns_together = products_.tile_stride / kFloat;
  auto* poisoned = reinterpret_cast<bool*>(task.workspace + poisoned_at_);
  std::fill_n(poisoned, task.steps, false);
  Pieces groups = Pieces::of_at_most(tiles_together_, task.steps);
  for (int64_t group = 0; group < groups.count; ++group) {
    int64_t first = groups.first(group);
    int64_t tiles = groups.size_of(group);
    transforms_.inputs(
        {task.patch, &patch_offsets_[first], tiles, patch_line_stride_, patch_pixel_stride_},
        divide_up(problem_.inner, lanes), at(inputs_, task.workspace));
    for (int64_t column = 0; column < task.columns; column += columns_together) {
      int64_t columns = std::min(columns_together, task.columns - column);
      multiply(task, tiles, column, columns);
      transforms_.from_sums(at(products_, task.workspace + products_at_), divide_up(columns, lanes),
                            {task.sums + column * kFloat, &sums_offsets_[first], tiles,
                             sums_strides_[kHeight], sums_strides_[kWidth]},
                            poisoned + first);
    }
  }
  if (std::count(poisoned, poisoned + task.steps, true) > 0) redo(task, poisoned);
}

// One tap at a time, since the packed weights hold only points.
void WinogradConv::redo(const BoxTask& task, const bool* poisoned) const {
  const int64_t pixel = patch_pixel_stride_;
  const int64_t pixel_offsets[] = {0, pixel, 2 * pixel, 3 * pixel};
  for (int64_t column = 0; column < task.columns; column += problem_.panel_columns()) {
    int64_t columns = std::min(problem_.panel_columns(), task.columns - column);
    PanelProduct product{.row_offsets = pixel_offsets,
                         .rows = side_,
                         .a_step = kFloat,
                         .depth = problem_.inner,
                         .b = task.workspace,
                         .b_step = problem_.padded(columns) * kFloat,
                         .vectors = divide_up(columns, problem_.kernels.lanes),
                         .sums = {},
                         .lookahead = {}};
    for (int64_t tap = 0; tap < problem_.taps; ++tap) {
      Matrix by_channel = task.taps.from(problem_.is_transposed ? 8 - tap : tap, column);
      by_channel.row_stride = problem_.weight_inner_stride;
      problem_.kernels.pack(by_channel, problem_.inner, columns, task.workspace, product.b_step);
      for (int64_t line = 0; line < task.steps * side_; ++line) {
        int64_t tile = line / side_;
        if (!poisoned[tile]) continue;
        product.a = task.patch + patch_offsets_[tile] +
                    (line % side_ + tap / 3) * patch_line_stride_ + tap % 3 * pixel;
        product.sums = {task.sums + column * kFloat + sums_offsets_[tile] +
                            line % side_ * sums_strides_[kHeight],
                        sums_strides_[kWidth], tap > 0};
        problem_.kernels.multiply(product);
      }
    }
  }
}

bool WinogradWeightSums::suits(const Group& group, const attr::Conv& conv) {
  if (conv.algorithm == ConvKernel::kDirect) return false;
  const Shape& weight = group.results[0].shape;
  Reaches reaches = forward_reaches(conv, weight);
  Box pixels = Image(group.inputs[1]).sizes;
  int64_t outputs = weight[0] / conv.groups;
  return group.results[0].dtype == DType::kF32 && reaches[1].offsets.size() == 1 &&
         is_three_adjacent(reaches[kHeight]) && is_three_adjacent(reaches[kWidth]) &&
         std::min(weight[1], outputs) >= kFewestChannels &&
         // Each block makes its own transforms, so judge their cost by the smallest block.
         cost_of(kSide, pixels, kFewestChannels, kFewestChannels) <
             cost_of(1, pixels, kFewestChannels, kFewestChannels);
}

WinogradWeightSums::Side::Side(const Operand& image, const Reaches& reaches, const Box& tiles,
                               int64_t channels, const MatmulKernels& kernels)
    : patches(Image(image), reaches, tiles, channels, DType::kF32, kernels),
      tile_offsets(offsets_in(tiles, patches.step_strides())),
      line_stride(patches.tap_offsets()[reaches[kWidth].offsets.size()]),
      points(room_for(volume(tiles), round_up(channels, kernels.lanes) * kFloat)) {}

WinogradWeightSums::WinogradWeightSums(const Group& group, const Reaches& reaches, const Box& box,
                                       int64_t channels, int64_t outputs, Simd level)
    : kernels_(matmul_kernels(DType::kF32, level)),
      transforms_(winograd_adjoint(level)),
      tiles_(tiles_in(box, kSide)),
      x_(group.inputs[0], tile_reaches(reaches, kSide, kSide + 2), tiles_, channels, kernels_),
      y_(group.inputs[1], tile_reaches({{{1, {0}}, {1, {0}}, {1, {0}}, {1, {0}}}}, kSide, kSide),
         tiles_, outputs, kernels_),
      sums_(room_for(channels, y_.points.tile_stride)),
      channel_offsets_(evenly_spaced(channels, kFloat)) {
  WorkspaceLayout workspace(std::max(x_.patches.bytes(), y_.patches.bytes()));
  x_at_ = workspace.reserve(winograd_points(kSide) * x_.points.point_stride);
  y_at_ = workspace.reserve(winograd_points(kSide) * y_.points.point_stride);
  sums_at_ = workspace.reserve(winograd_points(kSide) * sums_.point_stride);
  workspace_bytes_ = workspace.bytes();
}

void WinogradWeightSums::add(const Launch& launch, const Block& block, const Boxes::Part& box,
                             bool is_first, std::byte* workspace) const {
  Box lines = tiles_in(box.sizes, kSide);
  int64_t tiles = volume(lines) / lines[kWidth] * tiles_[kWidth];
  auto transform = [&](const Side& side, ToPoints to_points, int64_t channel, int64_t channels,
                       int64_t place) {
    side.patches.stage(launch, tiles_in(box.first, kSide), channel, channels, workspace);
    to_points(
        {workspace, side.tile_offsets.data(), tiles, side.line_stride, side.patches.pixel_stride()},
        divide_up(channels, kernels_.lanes), at(side.points, workspace + place));
  };
  transform(x_, transforms_.inputs, block.channel, block.channels, x_at_);
  transform(y_, transforms_.outputs, block.output, block.outputs, y_at_);
  const int64_t panel = kernels_.panel_vectors * kernels_.lanes;
  for (int64_t point = 0; point < winograd_points(kSide); ++point) {
    for (int64_t column = 0; column < block.outputs; column += panel) {
      std::byte* sums = workspace + sums_at_ + point * sums_.point_stride + column * kFloat;
      kernels_.multiply(
          {.a = workspace + x_at_ + point * x_.points.point_stride,
           .row_offsets = channel_offsets_.data(),
           .rows = block.channels,
           .a_step = x_.points.tile_stride,
           .depth = tiles,
           .b = workspace + y_at_ + point * y_.points.point_stride + column * kFloat,
           .b_step = y_.points.tile_stride,
           .vectors = divide_up(std::min(panel, block.outputs - column), kernels_.lanes),
           .sums = {sums, sums_.tile_stride, !is_first},
           .lookahead = {}});
    }
  }
}

bool WinogradWeightSums::finish(const Block& block, std::byte* workspace, const Sums& sums) const {
  int64_t tap_stride = block.channels * sums.row_stride;
  bool is_poisoned = false;
  for (int64_t channel = 0; channel < block.channels; ++channel) {
    int64_t offset = channel * sums.row_stride;
    transforms_.to_taps(at(sums_, workspace + sums_at_ + channel * sums_.tile_stride),
                        divide_up(block.outputs, kernels_.lanes),
                        {sums.data, &offset, 1, 3 * tap_stride, tap_stride}, &is_poisoned);
  }
  return !is_poisoned;
}

}  // namespace tenon::cpu
