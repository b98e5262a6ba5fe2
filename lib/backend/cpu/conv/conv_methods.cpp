#include "backend/cpu/conv/conv_methods.h"

#include <algorithm>
#include <cstring>

#include "kernels/cpu/conv.h"

namespace tenon::cpu {
namespace {

Box result_sizes(const Shape& shape, bool is_planar) {
  return to_box(shape[0], IntSpan(shape).subspan(is_planar ? 2 : 1, shape.size() - 2), 1);
}

}  // namespace

ConvProblem::ConvProblem(const Group& group, Simd simd, bool transposed)
    : level(simd),
      dtype(group.results[0].dtype),
      size(size_of(dtype)),
      kernels(matmul_kernels(dtype, level)),
      input(group.inputs[0]),
      is_transposed(transposed),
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

Matrix ConvProblem::taps_of(const Launch& launch, int64_t group, int64_t channel,
                            int64_t column) const {
  Matrix rows = weight_taps;
  rows.data = weights.in(launch) + group * weight_group_stride + channel * weight_inner_stride;
  return rows.from(0, column);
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
      multiply_(problem.is_depthwise ? lanewise_multiplier(problem.dtype, problem.level)
                                     : problem.kernels.multiply),
      steps_(layout.steps),
      sums_step_strides_(layout.sums_step_strides),
      sums_stride_(layout.sums_strides[kWidth]),
      has_one_phase_(volume(stepping.outputs_per_step) == 1),
      step_offsets_(offsets_in(layout.steps, layout.patches.step_strides())),
      run_offsets_(layout.patches.tap_offsets()),
      run_depth_(problem.inner) {
  find_segments(stepping, layout);
  if (!has_one_phase_) {
    line_offsets_ = offsets_in({steps_[0], steps_[1], steps_[kHeight], 1}, sums_step_strides_);
  } else if (!problem.is_transposed && !problem.is_depthwise) {
    join_runs(std::ssize(stepping.reaches[kWidth].offsets), layout.patches.pixel_stride());
  }
}

void DirectConv::find_segments(const Stepping& stepping, const BoxLayout& layout) {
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
    if (segments_.empty() || segments_.back().sums_offset != sums_offset ||
        segments_.back().first_run + segments_.back().runs != tap) {
      segments_.push_back({tap, 0, sums_offset});
    }
    ++segments_.back().runs;
  }
  std::ranges::stable_sort(segments_, {}, &Segment::sums_offset);
  int64_t phases = 0;
  for (size_t i = 0; i < segments_.size(); ++i) phases += starts_phase(i) ? 1 : 0;
  has_empty_phase_ = phases < volume(stepping.outputs_per_step);
}

// The taps of a line are one run if they lie end to end.
void DirectConv::join_runs(int64_t taps_in_line, int64_t pixel_stride) {
  if (taps_in_line == 1 || pixel_stride != run_depth_ * problem_.size ||
      run_offsets_[1] != pixel_stride)
    return;
  segments_[0].runs /= taps_in_line;
  for (int64_t run = 0; run < segments_[0].runs; ++run)
    run_offsets_[run] = run_offsets_[run * taps_in_line];
  run_depth_ *= taps_in_line;
}

int64_t DirectConv::workspace_bytes() const {
  return has_one_phase_ ? 0 : volume(steps_) * problem_.panel_columns() * problem_.size;
}

void DirectConv::place_weights(std::byte* taps, int64_t stride, int64_t channel,
                               std::byte* panel) const {
  problem_.kernels.add(taps, stride, problem_.taps, stride / problem_.size / problem_.kernels.lanes,
                       {panel + channel * stride, problem_.inner * stride});
}

// In blocks of whole runs, or of parts of one run. Each fetches the next one's weights.
void DirectConv::multiply(const Segment& segment, PanelProduct product) const {
  Pieces runs = Pieces::of_at_most(std::max<int64_t>(kBlockDepth / run_depth_, 1), segment.runs);
  Pieces depths = Pieces::of_at_most(kBlockDepth, run_depth_);
  const std::byte* patch = product.a;
  product.b += segment.first_run * run_depth_ * product.b_step;
  for (int64_t run = 0; run < runs.count; ++run) {
    product.run_offsets = &run_offsets_[segment.first_run + runs.first(run)];
    product.runs = runs.size_of(run);
    for (int64_t part = 0; part < depths.count; ++part) {
      product.a = patch + depths.first(part) * product.a_step;
      product.depth = depths.size_of(part);
      int64_t bytes = product.runs * product.depth * product.b_step;
      product.lookahead = {product.b + bytes, bytes};
      multiply_(product);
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
        .b = task.weights + column * problem_.taps * problem_.inner * size,
        .b_step = width * size,
        .vectors = width / problem_.kernels.lanes,
        .sums = has_one_phase_ ? Sums{sums, sums_stride_} : Sums{task.workspace, width * size},
        .lookahead = {},
        .prefetcher = task.prefetcher};
    for (size_t i = 0; i < segments_.size(); ++i) {
      product.sums.accumulate = !starts_phase(i);
      multiply(segments_[i], product);
      if (!has_one_phase_ && starts_phase(i + 1))
        spread(task, product, sums + segments_[i].sums_offset);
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

}  // namespace tenon::cpu
