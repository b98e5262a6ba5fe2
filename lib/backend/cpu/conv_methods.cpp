#include "backend/cpu/conv_methods.h"

#include <algorithm>
#include <cstring>

#include "base/heap.h"
#include "base/os.h"

namespace tenon::cpu {
namespace {

Box result_sizes(const Shape& shape, bool is_planar) {
  return to_box(shape[0], IntSpan(shape).subspan(is_planar ? 2 : 1, shape.size() - 2), 1);
}

}  // namespace

ConvProblem::ConvProblem(const Group& group, Simd level)
    : dtype(group.results[0].dtype),
      size(size_of(dtype)),
      kernels(matmul_kernels(dtype, level)),
      conv_kernels(cpu::conv_kernels(dtype, level)),
      input(group.inputs[0]),
      is_transposed(group.primitive == Primitive::kConvInput),
      weights(group.inputs[1]) {
  auto conv = unpack<attr::Conv>(group.attributes);
  const Operand& weight = group.inputs[1];
  is_planar = conv.planar;
  output_sizes = result_sizes(group.results[0].shape, is_planar);
  is_depthwise = cpu::is_depthwise(conv, weight.shape);
  groups = is_depthwise ? 1 : conv.groups;
  taps = element_count(IntSpan(weight.shape).subspan(2));
  columns = weight.shape[0] / groups;
  inner = weight.shape[1];
  int64_t tap_stride = size_of(weight.dtype);
  weight_inner_stride = taps * tap_stride;
  weight_taps = {nullptr, weight.dtype, tap_stride, inner * weight_inner_stride};
  weight_group_stride = columns * weight_taps.column_stride;
  if (is_transposed && !is_depthwise) {
    std::swap(inner, columns);
    std::swap(weight_inner_stride, weight_taps.column_stride);
  }
}

Stepping stepping_of(const Group& group, const ConvProblem& problem) {
  Stepping stepping;
  stepping.reaches = forward_reaches(unpack<attr::Conv>(group.attributes), group.inputs[1].shape);
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    Reach& reach = stepping.reaches[axis];
    stepping.phases[axis].resize(reach.offsets.size());
    if (!problem.is_transposed) continue;
    // Input i goes to output i * stride + offset.
    int64_t stride = std::exchange(reach.stride, 1);
    stepping.outputs_per_step[axis] = std::min(stride, problem.output_sizes[axis]);
    for (size_t tap = 0; tap < reach.offsets.size(); ++tap) {
      int64_t phase = (reach.offsets[tap] % stride + stride) % stride;
      stepping.phases[axis][tap] = phase;
      reach.offsets[tap] = (phase - reach.offsets[tap]) / stride;
    }
  }
  return stepping;
}

DirectConv::DirectConv(const ConvProblem& problem, const Stepping& stepping,
                       const BoxLayout& layout)
    : problem_(problem),
      steps_(layout.steps),
      sums_step_strides_(layout.sums_step_strides),
      sums_stride_(layout.sums_strides[kWidth]),
      has_one_phase_(volume(stepping.outputs_per_step) == 1),
      step_offsets_(offsets_in(layout.steps, layout.patches.step_strides())),
      run_offsets_(layout.patches.tap_offsets()),
      run_depth_(problem.inner) {
  find_stretches(stepping, layout);
  if (!has_one_phase_) {
    line_offsets_ = offsets_in({steps_[0], steps_[1], steps_[kHeight], 1}, sums_step_strides_);
  } else if (!problem.is_transposed && !problem.is_depthwise) {
    join_runs(std::ssize(stepping.reaches[kWidth].offsets), layout.patches.pixel_stride());
  }
}

void DirectConv::find_stretches(const Stepping& stepping, const BoxLayout& layout) {
  for (int64_t tap = 0; tap < problem_.taps; ++tap) {
    int64_t sums_offset = 0;
    bool is_wanted = true;  // A result may be shorter than one step.
    int64_t rest = tap;
    for (size_t axis = kImageAxes; is_wanted && axis-- > 0;
         rest /= std::ssize(stepping.phases[axis])) {
      int64_t phase = stepping.phases[axis][rest % std::ssize(stepping.phases[axis])];
      is_wanted = phase < stepping.outputs_per_step[axis];
      if (is_wanted) sums_offset += phase * layout.sums_strides[axis];
    }
    if (!is_wanted) continue;
    if (stretches_.empty() || stretches_.back().sums_offset != sums_offset ||
        stretches_.back().first_run + stretches_.back().runs != tap) {
      stretches_.push_back({tap, 0, sums_offset});
    }
    ++stretches_.back().runs;
  }
  std::ranges::stable_sort(stretches_, {}, &Stretch::sums_offset);
  int64_t phases = 0;
  for (size_t i = 0; i < stretches_.size(); ++i) phases += starts_phase(i) ? 1 : 0;
  has_empty_phase_ = phases < volume(stepping.outputs_per_step);
}

// The taps of a line are one run if they lie end to end.
void DirectConv::join_runs(int64_t taps_in_line, int64_t pixel_stride) {
  if (taps_in_line == 1 || pixel_stride != run_depth_ * problem_.size ||
      run_offsets_[1] != pixel_stride)
    return;
  stretches_[0].runs /= taps_in_line;
  for (int64_t run = 0; run < stretches_[0].runs; ++run)
    run_offsets_[run] = run_offsets_[run * taps_in_line];
  run_depth_ *= taps_in_line;
}

int64_t DirectConv::workspace_bytes() const {
  return has_one_phase_ ? 0 : volume(steps_) * problem_.panel_columns() * problem_.size;
}

size_t DirectConv::heap_bytes() const {
  using tenon::heap_bytes;
  return heap_bytes(step_offsets_) + heap_bytes(line_offsets_) + heap_bytes(run_offsets_) +
         heap_bytes(stretches_);
}

void DirectConv::place_weights(std::byte* taps, int64_t stride, int64_t channel,
                               std::byte* panel) const {
  problem_.kernels.add(taps, stride, problem_.taps, stride / problem_.size / problem_.kernels.lanes,
                       {panel + channel * stride, problem_.inner * stride});
}

// In blocks of whole runs, or of parts of one run.
void DirectConv::multiply(const Stretch& stretch, PanelProduct product) const {
  auto kernel =
      problem_.is_depthwise ? problem_.conv_kernels.multiply_lanewise : problem_.kernels.multiply;
  Pieces runs = Pieces::of_at_most(std::max<int64_t>(kBlockDepth / run_depth_, 1), stretch.runs);
  Pieces depths = Pieces::of_at_most(kBlockDepth, run_depth_);
  const std::byte* patch = product.a;
  product.b += stretch.first_run * run_depth_ * product.b_step;
  for (int64_t run = 0; run < runs.count; ++run) {
    product.run_offsets = &run_offsets_[stretch.first_run + runs.first(run)];
    product.runs = runs.size_of(run);
    for (int64_t part = 0; part < depths.count; ++part) {
      product.a = patch + depths.first(part) * product.a_step;
      product.depth = depths.size_of(part);
      int64_t bytes = product.runs * product.depth * product.b_step;
      product.lookahead = {product.b + bytes, bytes};
      kernel(product);
      product.b += bytes;
      product.sums.accumulate = true;
    }
  }
}

void DirectConv::compute(const BoxTask& task) const {
  const int64_t size = problem_.size;
  if (has_empty_phase_) std::memset(task.sums, 0, steps_[0] * sums_step_strides_[0]);
  for (int64_t column = 0; column < task.columns; column += problem_.panel_columns()) {
    int64_t width = problem_.padded(std::min(problem_.panel_columns(), task.columns - column));
    std::byte* sums = task.sums + column * size;
    PanelProduct product{
        .a = task.patch + (problem_.is_depthwise ? column * size : 0),
        .row_offsets = step_offsets_.data(),
        .rows = task.steps,
        .a_step = size,
        .b = task.weights + column * weight_rows(problem_) * size,
        .b_step = width * size,
        .vectors = width / problem_.kernels.lanes,
        .sums = has_one_phase_ ? Sums{sums, sums_stride_} : Sums{task.workspace, width * size},
        .lookahead = {}};
    for (size_t i = 0; i < stretches_.size(); ++i) {
      product.sums.accumulate = !starts_phase(i);
      multiply(stretches_[i], product);
      if (!has_one_phase_ && starts_phase(i + 1))
        spread(task, product, sums + stretches_[i].sums_offset);
    }
  }
}

// Copies a phase's sums to their places, which are evenly spaced only within a line.
void DirectConv::spread(const BoxTask& task, const PanelProduct& product, std::byte* to) const {
  const Sums& from = product.sums;
  for (int64_t line = 0; line * steps_[kWidth] < task.steps; ++line) {
    problem_.kernels.add(from.data + line * steps_[kWidth] * from.row_stride, from.row_stride,
                         steps_[kWidth], product.vectors,
                         {to + line_offsets_[line], sums_step_strides_[kWidth]});
  }
}

bool WinogradConv::suits(const ConvProblem& problem, const Stepping& stepping) {
  // With fewer channels the transforms cost more than they save, and with fewer tiles so does
  // reading weights that are 16/9 the size.
  constexpr int64_t kFewestChannels = 16;
  constexpr int64_t kFewestTiles = 32;
  auto is_three_adjacent = [&](size_t axis) {
    const Reach& reach = stepping.reaches[axis];
    return reach.stride == 1 && reach.offsets.size() == 3 &&
           reach.offsets[2] - reach.offsets[0] == (problem.is_transposed ? -2 : 2) &&
           stepping.phases[axis] == std::vector<int64_t>(3) && problem.output_sizes[axis] >= 4;
  };
  return problem.dtype == DType::kF32 && problem.taps == 9 && is_three_adjacent(kHeight) &&
         is_three_adjacent(kWidth) && volume(stepping.outputs_per_step) == 1 &&
         stepping.phases[1][0] == 0 &&
         std::min(problem.inner, problem.columns) >= kFewestChannels &&
         problem.inner <= kBlockDepth && volume(problem.output_sizes) >= 4 * kFewestTiles;
}

Stepping WinogradConv::in_tiles(Stepping stepping) {
  for (size_t axis : {kHeight, kWidth}) {
    int64_t first = std::ranges::min(stepping.reaches[axis].offsets);
    stepping.reaches[axis] = {2, {first, first + 1, first + 2, first + 3}};
    stepping.outputs_per_step[axis] = 2;
  }
  return stepping;
}

WinogradConv::WinogradConv(const ConvProblem& problem, const Stepping& /*stepping*/,
                           const BoxLayout& layout)
    : problem_(problem),
      patch_line_stride_(layout.patches.tap_offsets()[4]),
      patch_pixel_stride_(layout.patches.pixel_stride()),
      sums_strides_(layout.sums_strides),
      patch_offsets_(offsets_in(layout.steps, layout.patches.step_strides())),
      sums_offsets_(offsets_in(layout.steps, layout.sums_step_strides)) {
  // While the weights stay in the second-level cache, a few tiles at a time keep their points in
  // the first. Otherwise each weight that is fetched should serve all the tiles.
  int64_t weight_bytes = weight_rows(problem) * layout.columns * problem.size;
  bool weights_stay = weight_bytes <= os::level2_cache_bytes() / 2;
  int64_t width = problem.padded(std::min(layout.columns, problem.panel_columns()));
  tiles_together_ = weights_stay ? 24 : volume(layout.steps);
  auto points = [&](int64_t channels) {
    int64_t tile_stride = channels * problem.size;
    return TilePoints{nullptr, tile_stride, odd_lines(tiles_together_ * tile_stride)};
  };
  inputs_ = points(problem.padded(problem.inner));
  products_ = points(width);
  input_rows_ = offsets_in({1, 1, 1, tiles_together_}, {0, 0, 0, inputs_.tile_stride});
}

int64_t WinogradConv::workspace_bytes() const {
  return kWinogradPoints * (inputs_.point_stride + products_.point_stride);
}

size_t WinogradConv::heap_bytes() const {
  using tenon::heap_bytes;
  return heap_bytes(patch_offsets_) + heap_bytes(sums_offsets_) + heap_bytes(input_rows_);
}

void WinogradConv::place_weights(std::byte* taps, int64_t stride, int64_t channel,
                                 std::byte* panel) const {
  // The adjoint's taps reach backwards.
  int64_t first = problem_.is_transposed ? 8 * stride : 0;
  int64_t step = problem_.is_transposed ? -stride : stride;
  problem_.conv_kernels.transform_weights({taps, &first, 1, 3 * step, step},
                                          stride / problem_.size / problem_.kernels.lanes,
                                          {panel + channel * stride, 0, problem_.inner * stride});
}

void WinogradConv::compute(const BoxTask& task) const {
  const int64_t size = problem_.size;
  TilePoints inputs = inputs_;
  TilePoints products = products_;
  inputs.data = task.workspace;
  products.data = task.workspace + kWinogradPoints * inputs.point_stride;
  Pieces groups = Pieces::of_at_most(tiles_together_, task.steps);
  for (int64_t group = 0; group < groups.count; ++group) {
    int64_t first = groups.first(group);
    int64_t tiles = groups.size_of(group);
    problem_.conv_kernels.transform_inputs(
        {task.patch, &patch_offsets_[first], tiles, patch_line_stride_, patch_pixel_stride_},
        divide_up(problem_.inner, problem_.kernels.lanes), inputs);
    const std::byte* weights = task.weights;
    for (int64_t column = 0; column < task.columns; column += problem_.panel_columns()) {
      int64_t width = problem_.padded(std::min(problem_.panel_columns(), task.columns - column));
      int64_t point_bytes = problem_.inner * width * size;
      PanelProduct product{.row_offsets = input_rows_.data(),
                           .rows = tiles,
                           .a_step = size,
                           .depth = problem_.inner,
                           .b_step = width * size,
                           .vectors = width / problem_.kernels.lanes,
                           .sums = {nullptr, products.tile_stride},
                           .lookahead = {nullptr, point_bytes}};
      for (int64_t point = 0; point < kWinogradPoints; ++point) {
        product.a = inputs.data + point * inputs.point_stride;
        product.sums.data = products.data + point * products.point_stride;
        product.b = weights;
        product.lookahead.data = weights += point_bytes;
        problem_.kernels.multiply(product);
      }
      problem_.conv_kernels.transform_sums(products, product.vectors,
                                           {task.sums + column * size, &sums_offsets_[first], tiles,
                                            sums_strides_[kHeight], sums_strides_[kWidth]});
    }
  }
}

}  // namespace tenon::cpu
