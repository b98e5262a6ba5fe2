// What a method needs to get from a staged patch to a box of sums, and the direct one: the
// definition as an implicit matrix product. Methods serve both kConv and kConvInput, which differ
// only in where their taps reach.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/cpu/conv/conv_patches.h"

namespace tenon::cpu {

// In each group, a matrix product of [steps, taps x inner] and [taps x inner, columns].
struct ConvProblem {
  ConvProblem(const Group& group, Simd simd, bool transposed);

  int64_t padded(int64_t count) const { return round_up(count, kernels.lanes); }
  int64_t panel_columns() const { return kernels.panel_vectors * kernels.lanes; }
  Matrix taps_of(const Launch& launch, int64_t group, int64_t channel, int64_t column) const;

  Simd level;
  DType dtype;
  int64_t size;  // Of one sum.
  const MatmulKernels& kernels;
  Image input;
  Box output_sizes;
  bool is_planar;
  bool is_transposed;
  // Column c reads only channel c. All are then taken as one group.
  bool is_depthwise;
  int64_t groups;
  int64_t inner;
  int64_t columns;
  int64_t taps;

  Pointer weights;
  Matrix weight_taps;  // The taps as rows, for one inner channel.
  int64_t weight_inner_stride;
  int64_t weight_group_stride;
};

// A strided kConvInput makes `stride` neighbouring outputs in each step, each from taps of its own.
struct Stepping {
  Reaches reaches;
  Box outputs_per_step = {1, 1, 1, 1};
  std::array<std::vector<int64_t>, kImageAxes> phases;  // Which of those outputs each tap is for.
};

Stepping stepping_of(const Group& group, const ConvProblem& problem);

// Where a box's steps read in the patch and write among the sums.
struct BoxLayout {
  const Patches& patches;
  Box steps;
  Box sums_strides;       // Between outputs.
  Box sums_step_strides;  // Between steps.
  int64_t columns;
};

// A box's work. The weights are whole panels, each of `weight_rows` rows.
struct BoxTask {
  std::byte* patch;
  int64_t steps;
  const std::byte* weights;
  Matrix taps;  // The same weights where they lie, as ConvProblem::weight_taps.
  int64_t columns;
  std::byte* sums;
  std::byte* workspace;
  Prefetcher* prefetcher;  // Or null.
};

class DirectConv {
 public:
  static int64_t weight_rows(const ConvProblem& problem, const Stepping& /*stepping*/) {
    return problem.taps * problem.inner;
  }

  DirectConv(const ConvProblem& problem, const Stepping& stepping, const BoxLayout& layout);

  int64_t workspace_bytes() const;
  size_t heap_bytes() const {
    return heap_bytes_of(step_offsets_, line_offsets_, run_offsets_, segments_);
  }
  // Puts one inner channel's taps, which are rows of `stride` bytes, in their places in a panel.
  void place_weights(std::byte* taps, int64_t stride, int64_t channel, std::byte* panel) const;
  void compute(const BoxTask& task) const;

 private:
  // Consecutive taps for one of a step's outputs, as runs of the inner sum.
  struct Segment {
    int64_t first_run;
    int64_t runs;
    int64_t sums_offset;
  };

  bool starts_phase(size_t index) const {
    return index == 0 || index == segments_.size() ||
           segments_[index].sums_offset != segments_[index - 1].sums_offset;
  }
  void find_segments(const Stepping& stepping, const BoxLayout& layout);
  void join_runs(int64_t taps_in_line, int64_t pixel_stride);
  void multiply(const Segment& segment, PanelProduct product) const;
  void spread(const BoxTask& task, const PanelProduct& product, std::byte* to) const;

  const ConvProblem& problem_;
  decltype(MatmulKernels::multiply) multiply_;
  Box steps_;
  Box sums_step_strides_;
  int64_t sums_stride_;
  bool has_one_phase_;
  bool has_empty_phase_ = false;
  std::vector<int64_t> step_offsets_;
  std::vector<int64_t> line_offsets_;  // Among the sums.
  std::vector<int64_t> run_offsets_;
  int64_t run_depth_;
  std::vector<Segment> segments_;  // Those for one output are adjacent.
};

}  // namespace tenon::cpu
