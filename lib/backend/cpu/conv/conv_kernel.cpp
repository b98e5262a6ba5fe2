// A piece stages the patch for one box of steps, sums some columns of it by one of the methods, and
// hands the sums to the epilogue.

#include <algorithm>

#include "backend/cpu/conv/conv_methods.h"
#include "backend/cpu/conv/conv_winograd.h"
#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/anchor_output.h"
#include "backend/cpu/weight/held_weights.h"
#include "base/error.h"
#include "base/os.h"
#include "plan/packed_cache.h"

namespace tenon::cpu {
namespace {

Box all_steps(const ConvProblem& problem, const Stepping& stepping) {
  Box steps{};
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    steps[axis] = divide_up(problem.output_sizes[axis], stepping.outputs_per_step[axis]);
  }
  return steps;
}

Box times(Box a, const Box& b) {
  for (size_t axis = 0; axis < kImageAxes; ++axis) a[axis] *= b[axis];
  return a;
}

// As many columns as keep their weights in the second-level cache, but at least two panels, so that
// staging a patch is worth its cost.
Pieces cut_columns(const ConvProblem& problem, int64_t weight_rows) {
  constexpr int64_t kMostColumns = 256;
  int64_t panel = problem.panel_columns();
  int64_t staying = os::level2_cache_bytes() / 2 / (weight_rows * problem.size);
  int64_t most =
      std::clamp(staying, std::min<int64_t>(128, problem.columns / 2) + panel - 1, kMostColumns);
  return Pieces::of_at_most(std::max(most / panel, int64_t{1}) * panel, problem.columns, panel);
}

// Boxes whose patch and sums stay in the second-level cache, and enough of them for the threads.
Boxes cut_steps(const ConvProblem& problem, const Stepping& stepping, const Pieces& columns,
                int64_t weight_rows) {
  constexpr int64_t kMostOutputs = 1024;
  // With fewer, reading the weights takes too much of the time.
  constexpr int64_t kFewestSteps = 48;
  Box steps = all_steps(problem, stepping);
  int64_t outputs = volume(stepping.outputs_per_step);
  int64_t inputs = 1;
  for (const Reach& reach : stepping.reaches)
    inputs *= std::min(reach.stride, std::ssize(reach.offsets));
  int64_t channels = problem.is_depthwise ? columns.size : problem.inner;
  int64_t step_bytes = (inputs * channels + outputs * problem.padded(columns.size)) * problem.size;
  int64_t most = std::min(kMostOutputs / outputs, os::level2_cache_bytes() / 4 / step_bytes);

  double work =
      static_cast<double>(volume(steps) * problem.groups) *
      static_cast<double>(weight_rows * divide_up(problem.columns, problem.kernels.lanes));
  int64_t boxes = divide_up(product_pieces(work), problem.groups * columns.count);
  // Whole lines of a planar result make long runs for the epilogue.
  int64_t fewest = problem.is_planar ? 2 * steps[kWidth] : 1;
  most = std::min(most, std::max(fewest, divide_up(volume(steps), boxes)));
  return {steps, std::max({most, std::min(kFewestSteps, kMostOutputs / outputs), int64_t{1}})};
}

template <class Method>
class PatchConv final : public CpuKernel {
 public:
  PatchConv(const Group& group, const ConvProblem& problem, const Stepping& stepping, Simd level);

  size_t heap_bytes() const { return heap_bytes_of(patches_, method_, output_); }
  void launch(const Launch& launch) const override;
  std::optional<WeightUse> weight_use() const override;

 private:
  int64_t weight_offset(int64_t group, int64_t column) const {
    return (group * problem_.padded(problem_.columns) + column) * weight_rows_ * problem_.size;
  }
  void pack_weights(const Launch& launch, std::byte* to) const;
  void run_piece(const Launch& launch, const std::byte* weights, int64_t piece, int thread) const;
  template <class Visit>
  void for_each_run(const std::byte* sums, const Boxes::Part& box, int64_t channel,
                    int64_t channels, const Visit& visit) const;
  Block in_planes(const Block& run) const;
  void deliver_run(const Launch& launch, std::byte* workspace, const Block& run) const;

  ConvProblem problem_;
  int64_t weight_rows_;
  Box outputs_per_step_;
  Pieces columns_;
  Boxes boxes_;
  Patches patches_;
  Box whole_box_;  // In outputs.
  Box sums_strides_;
  Method method_;
  int64_t image_pixels_;
  AnchorOutput output_;
  PackingKey cache_key_;

  // Offsets in a thread's workspace, which starts with the patch.
  int64_t sums_at_ = 0;
  int64_t method_at_ = 0;
  int64_t planes_at_ = 0;
  int64_t epilogue_at_ = 0;
};

// A planar result is transposed a vector of channels at a time, which stay in the first-level
// cache.
constexpr int64_t kPlanesTogether = 16;

template <class Method>
PatchConv<Method>::PatchConv(const Group& group, const ConvProblem& problem,
                             const Stepping& stepping, Simd level)
    : problem_(problem),
      weight_rows_(Method::weight_rows(problem, stepping)),
      outputs_per_step_(stepping.outputs_per_step),
      columns_(cut_columns(problem, weight_rows_)),
      boxes_(cut_steps(problem, stepping, columns_, weight_rows_)),
      patches_(problem.input, stepping.reaches, boxes_.whole(),
               problem.is_depthwise ? problem.padded(columns_.size) : problem.inner, problem.dtype,
               problem.kernels),
      whole_box_(times(boxes_.whole(), outputs_per_step_)),
      sums_strides_(dense_strides(whole_box_, problem.padded(columns_.size) * problem.size)),
      method_(problem_, stepping,
              {patches_, boxes_.whole(), sums_strides_, times(sums_strides_, outputs_per_step_),
               columns_.size}),
      image_pixels_(volume(problem.output_sizes) / problem.output_sizes[0]),
      output_(group, problem.is_planar ? image_pixels_ : problem.groups * problem.columns, level),
      cache_key_{{static_cast<int64_t>(problem.weight_taps.dtype), problem.weights.offset,
                  problem.groups, problem.inner, problem.columns, problem.taps, weight_rows_,
                  problem.kernels.lanes, problem.panel_columns()},
                 problem.is_transposed ? 3 : 2} {
  WorkspaceLayout layout(patches_.bytes());
  sums_at_ = layout.reserve(whole_box_[0] * sums_strides_[0]);
  method_at_ = layout.reserve(method_.workspace_bytes());
  int64_t plane_bytes = problem.padded(volume(whole_box_)) * problem.size;
  planes_at_ = layout.reserve(problem.is_planar ? kPlanesTogether * plane_bytes : 0);
  epilogue_at_ = layout.reserve(output_.workspace_bytes());
  thread_workspace_bytes =
      std::max(layout.bytes(), problem.taps * problem.panel_columns() * problem.size);
  workspace_bytes = weight_offset(problem.groups, 0);
}

template <class Method>
void PatchConv<Method>::pack_weights(const Launch& launch, std::byte* to) const {
  int64_t panels = divide_up(problem_.columns, problem_.panel_columns());
  constexpr int64_t kWorkToPackOne = 8;
  Pieces rows = Pieces::by_work(kWorkToPackOne * problem_.taps * problem_.panel_columns(),
                                problem_.groups * panels * problem_.inner);
  launch.for_each_item(rows, [&](int64_t row, int thread) {
    std::byte* taps = launch.thread_workspace(thread);
    int64_t channel = row % problem_.inner;
    int64_t column = row / problem_.inner % panels * problem_.panel_columns();
    int64_t group = row / problem_.inner / panels;
    int64_t width = std::min(problem_.panel_columns(), problem_.columns - column);
    int64_t stride = problem_.padded(width) * problem_.size;
    problem_.kernels.pack(problem_.taps_of(launch, group, channel, column), problem_.taps, width,
                          taps, stride);
    method_.place_weights(taps, stride, channel, to + weight_offset(group, column));
  });
}

// A direct convolution's packing is its weight in another order, unless it is padded or widened.
template <class Method>
std::optional<WeightUse> PatchConv<Method>::weight_use() const {
  const ConvProblem& p = problem_;
  if (!std::is_same_v<Method, DirectConv> || p.is_transposed || p.is_depthwise ||
      p.weights.offset != 0 || p.weight_taps.dtype != p.dtype || p.taps > INT32_MAX ||
      p.padded(p.columns) != p.columns) {
    return std::nullopt;
  }
  return WeightUse{{.items = p.groups,
                    .depth = p.taps * p.inner,
                    .columns = p.columns,
                    .taps = static_cast<int32_t>(p.taps),
                    .width = static_cast<uint8_t>(p.panel_columns()),
                    .element_bytes = static_cast<uint8_t>(p.size),
                    .is_transposed = true},
                   WeightUse::Kind::kOwnPanels,
                   p.weights.slot};
}

template <class Method>
void PatchConv<Method>::launch(const Launch& launch) const {
  auto pack = [&](std::byte* to) {
    os::discard(launch.workspace, workspace_bytes);  // The first run's copy, which is now waste.
    pack_weights(launch, to);
  };
  Ref<Packing> packing;
  const std::byte* weights = problem_.weights.in(launch);
  if (panels_of(launch, problem_.weights) == nullptr) {
    packing = launch.packed.find_or_pack(launch, launch.plan_slot(problem_.weights.slot),
                                         cache_key_, workspace_bytes, pack);
    if (!packing) pack_weights(launch, launch.workspace);
    weights = packing ? packing->data() : launch.workspace;
  }
  launch.parallel(problem_.groups * columns_.count * boxes_.count(),
                  [&](int64_t piece, int thread) { run_piece(launch, weights, piece, thread); });
}

template <class Method>
void PatchConv<Method>::run_piece(const Launch& launch, const std::byte* weights, int64_t piece,
                                  int thread) const {
  std::byte* workspace = launch.thread_workspace(thread);
  Boxes::Part box = boxes_.part(piece % boxes_.count());
  int64_t block = piece / boxes_.count() % columns_.count;
  int64_t group = piece / boxes_.count() / columns_.count;
  int64_t column = columns_.first(block);
  int64_t columns = columns_.size_of(block);
  int64_t channel = problem_.is_depthwise ? column : group * problem_.inner;
  int64_t channels = problem_.is_depthwise ? columns : problem_.inner;
  patches_.stage(launch, box.first, channel, channels, workspace);
  auto for_each_output = [&](const auto& visit) {
    for_each_run(workspace + sums_at_, box, group * problem_.columns + column, columns, visit);
  };

  // A box touches short runs of many planes or lines, which the processor does not prefetch. But
  // tiles of one vector are bound by their own loads.
  Prefetcher prefetcher;
  if (output_.bytes() >= os::level2_cache_bytes() / 2 && columns > problem_.kernels.lanes) {
    for_each_output([&](const Block& run) {
      if (prefetcher.is_full()) return;
      output_.prefetch(launch, problem_.is_planar ? in_planes(run) : run, prefetcher);
    });
    if (int64_t next = (piece + 1) % boxes_.count(); next > 0) {
      patches_.prefetch(launch, boxes_.part(next).first, channel, channels, prefetcher);
    }
  }
  method_.compute({workspace, box.lines * boxes_.whole()[kWidth],
                   weights + weight_offset(group, column),
                   problem_.taps_of(launch, group, 0, column), columns, workspace + sums_at_,
                   workspace + method_at_, prefetcher.is_empty() ? nullptr : &prefetcher});
  for_each_output([&](const Block& run) { deliver_run(launch, workspace, run); });
}

// Finds the longest runs of pixels that are adjacent both among the sums and in the result.
template <class Method>
template <class Visit>
void PatchConv<Method>::for_each_run(const std::byte* sums, const Boxes::Part& box, int64_t channel,
                                     int64_t channels, const Visit& visit) const {
  const Box& all = problem_.output_sizes;
  Box first = times(box.first, outputs_per_step_);
  Box sizes = times(box.sizes, outputs_per_step_);
  for (size_t axis = 0; axis < kImageAxes; ++axis)
    sizes[axis] = std::min(sizes[axis], all[axis] - first[axis]);
  size_t run_axis = kWidth;
  int64_t run = sizes[kWidth];
  while (run_axis > (problem_.is_planar ? 1 : 0) && whole_box_[run_axis] == all[run_axis])
    run *= sizes[--run_axis];

  Box pixel_strides = dense_strides(all, 1);
  for (int64_t index = 0; index < volume(sizes); index += run) {
    int64_t pixel = 0;
    const std::byte* tile = sums;
    int64_t rest = index;
    for (size_t axis = kImageAxes; axis-- > 0; rest /= sizes[axis]) {
      pixel += (first[axis] + rest % sizes[axis]) * pixel_strides[axis];
      tile += rest % sizes[axis] * sums_strides_[axis];
    }
    visit(Block{pixel, run, channel, channels, tile, problem_.padded(columns_.size)});
  }
}

// The same elements in a planar result, with no tile.
template <class Method>
Block PatchConv<Method>::in_planes(const Block& run) const {
  return {run.row / image_pixels_ * problem_.groups * problem_.columns + run.column, run.columns,
          run.row % image_pixels_, run.rows};
}

template <class Method>
void PatchConv<Method>::deliver_run(const Launch& launch, std::byte* workspace,
                                    const Block& run) const {
  if (!problem_.is_planar) return output_.deliver(launch, workspace + epilogue_at_, run);
  Matrix planes{static_cast<const std::byte*>(run.tile), problem_.dtype, problem_.size,
                sums_strides_[kWidth]};
  Block place = in_planes(run);
  int64_t stride = problem_.padded(run.rows);
  for (int64_t plane = 0; plane < run.columns; plane += kPlanesTogether) {
    int64_t count = std::min(kPlanesTogether, run.columns - plane);
    problem_.kernels.pack(planes.from(plane, 0), count, run.rows, workspace + planes_at_,
                          stride * problem_.size);
    output_.deliver(
        launch, workspace + epilogue_at_,
        {place.row + plane, count, place.column, place.columns, workspace + planes_at_, stride});
  }
}

}  // namespace

std::unique_ptr<CpuKernel> build_conv(const Group& group, Simd simd, Pass pass) {
  auto conv = unpack<attr::Conv>(group.attributes);
  if (conv.names_kernel()) {
    fail(Code::kPinDevice, "the pinned conv_kernel needs a CUDA device: ", describe_conv(group),
         ", on the CPU");
  }
  if (has_empty_input(group)) {
    IntSpan shape = group.results[0].shape;
    return build_empty_sums(group, conv.planar ? element_count(shape.subspan(2)) : shape.back(),
                            simd);
  }
  ConvProblem problem(group, simd, pass == Pass::kInputGradient);
  Stepping stepping = stepping_of(group, problem);
  bool is_direct = conv.algorithm == ConvKernel::kDirect;
  if (int64_t side = is_direct ? 1 : WinogradConv::best_side(problem, stepping); side > 1) {
    return make_kernel<PatchConv<WinogradConv>>(
        group, problem, WinogradConv::in_tiles(std::move(stepping), side), simd);
  }
  return make_kernel<PatchConv<DirectConv>>(group, problem, stepping, simd);
}

}  // namespace tenon::cpu
