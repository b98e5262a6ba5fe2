// In each group, a matrix product of x's windows [taps x channels, steps] and y [steps, columns]. A
// piece sums a block of it over some of the boxes of steps, and those splits are added in order.

#include <algorithm>
#include <optional>

#include "backend/cpu/conv/conv_patches.h"
#include "backend/cpu/conv/conv_winograd.h"
#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/anchor_output.h"
#include "kernels/cpu/conv.h"

namespace tenon::cpu {
namespace {

// With these, the sums, the patch and y's box take some 150, 50 and 130 KB.
constexpr int64_t kMostRows = 288;
constexpr int64_t kMostColumns = 128;
constexpr int64_t kBoxSteps = 256;
// Winograd's sums are four times the size, and its products need some 32 tiles to be deep enough.
constexpr int64_t kMostWinogradColumns = 64;
constexpr int64_t kWinogradBoxSteps = 512;

class ConvWeightKernel final : public CpuKernel {
 public:
  ConvWeightKernel(const Group& group, const attr::Conv& conv, const Shape& weight, Simd level);

  size_t heap_bytes() const {
    return heap_bytes_of(patches_, output_, row_offsets_, line_offsets_, winograd_);
  }
  void launch(const Launch& launch) const override;

 private:
  // A part of the result. Channels count within the group.
  struct Part {
    int64_t group;
    int64_t channel;
    int64_t channels;
    int64_t output;
    int64_t outputs;
  };

  int64_t padded(int64_t count) const { return round_up(count, kernels_.lanes); }
  int64_t part_count() const { return groups_ * channels_.count * columns_.count; }
  Part part(int64_t index) const;
  Pieces cut_channels(int64_t channels) const;
  Pieces cut_boxes() const;

  void sum(const Launch& launch, std::byte* workspace, const Part& part, int64_t split,
           std::byte* sums) const;
  bool try_winograd(const Launch& launch, std::byte* workspace, const Part& part, int64_t split,
                    std::byte* sums) const;
  void stage_y(const Launch& launch, const Boxes::Part& box, int64_t output, int64_t outputs,
               std::byte* to) const;
  void finish(const Launch& launch, std::byte* workspace, const Part& part,
              const std::byte* sums) const;

  DType dtype_;
  int64_t size_;
  const MatmulKernels& kernels_;
  bool is_depthwise_;  // Column c reads only channel c. All are then taken as one group.
  bool is_winograd_;
  decltype(MatmulKernels::multiply) multiply_;
  Image y_;
  int64_t groups_;
  int64_t taps_;
  int64_t panel_columns_;
  Pieces channels_;
  Pieces columns_;
  Boxes boxes_;
  Pieces splits_;
  Patches patches_;
  AnchorOutput output_;
  int64_t sums_stride_;
  int64_t sums_bytes_;
  std::vector<int64_t> row_offsets_;  // By tap and then channel: of a whole block, and of the last.
  std::vector<int64_t> line_offsets_;
  std::optional<WinogradWeightSums> winograd_;

  // Offsets in a thread's workspace, which starts with the patch or with Winograd's part.
  int64_t y_at_ = 0;
  int64_t sums_at_ = 0;
  int64_t total_at_ = 0;
  int64_t outputs_at_ = 0;
  int64_t epilogue_at_ = 0;
};

// The result is transposed a vector of outputs at a time, which stay in the first-level cache.
constexpr int64_t kOutputsTogether = 16;

ConvWeightKernel::ConvWeightKernel(const Group& group, const attr::Conv& conv, const Shape& weight,
                                   Simd level)
    : dtype_(group.results[0].dtype),
      size_(size_of(dtype_)),
      kernels_(matmul_kernels(dtype_, level)),
      is_depthwise_(is_depthwise(conv, weight)),
      is_winograd_(WinogradWeightSums::suits(group, conv)),
      multiply_(is_depthwise_ ? lanewise_multiplier(dtype_, level) : kernels_.multiply),
      y_(group.inputs[1]),
      groups_(is_depthwise_ ? 1 : conv.groups),
      taps_(element_count(IntSpan(weight).subspan(2))),
      panel_columns_(kernels_.panel_vectors * kernels_.lanes),
      channels_(cut_channels(weight[1])),
      columns_(Pieces::of_at_most(is_winograd_ ? kMostWinogradColumns : kMostColumns,
                                  weight[0] / groups_, panel_columns_)),
      boxes_(is_winograd_ ? Boxes(y_.sizes, kWinogradBoxSteps, WinogradWeightSums::kSide)
                          : Boxes(y_.sizes, kBoxSteps)),
      splits_(cut_boxes()),
      patches_(Image(group.inputs[0]), forward_reaches(conv, weight), boxes_.whole(),
               is_depthwise_ ? padded(columns_.size) : channels_.size, dtype_, kernels_),
      output_(group, weight[1] * taps_, level),
      sums_stride_(padded(columns_.size) * size_),
      sums_bytes_(taps_ * channels_.size * sums_stride_) {
  for (int64_t channels : {channels_.size, channels_.size_of(channels_.count - 1)}) {
    for (int64_t tap : patches_.tap_offsets()) {
      for (int64_t channel = 0; channel < channels; ++channel)
        row_offsets_.push_back(tap + channel * size_);
    }
  }
  Box box = boxes_.whole();
  line_offsets_ = offsets_in({box[0], box[1], box[kHeight], 1}, patches_.step_strides());
  if (is_winograd_) {
    winograd_.emplace(group, forward_reaches(conv, weight), box, channels_.size, columns_.size,
                      level);
  }

  WorkspaceLayout layout(std::max(patches_.bytes(), winograd_ ? winograd_->workspace_bytes() : 0));
  y_at_ = layout.reserve(volume(box) * panel_columns_ * size_);
  sums_at_ = layout.reserve(sums_bytes_);
  total_at_ = layout.reserve(sums_bytes_);
  outputs_at_ = layout.reserve(kOutputsTogether * padded(taps_ * channels_.size) * size_);
  epilogue_at_ = layout.reserve(output_.workspace_bytes());
  thread_workspace_bytes = layout.bytes();
  if (splits_.count > 1) workspace_bytes = part_count() * splits_.count * sums_bytes_;
}

Pieces ConvWeightKernel::cut_channels(int64_t channels) const {
  int64_t most = std::max<int64_t>(kMostRows / taps_, 1);
  return Pieces::of_at_most(most, channels, most >= kernels_.lanes ? kernels_.lanes : 1);
}

Pieces ConvWeightKernel::cut_boxes() const {
  double work =
      static_cast<double>(volume(y_.sizes) * groups_) *
      static_cast<double>(taps_ * channels_.items * divide_up(columns_.items, kernels_.lanes));
  constexpr int64_t kMostPieces = 32;  // Each holds its sums until all are done.
  int64_t splits = divide_up(std::min(product_pieces(work), kMostPieces), part_count());
  return Pieces::of_at_most(divide_up(boxes_.count(), splits), boxes_.count());
}

ConvWeightKernel::Part ConvWeightKernel::part(int64_t index) const {
  int64_t block = index % channels_.count;
  int64_t columns = index / channels_.count % columns_.count;
  int64_t group = index / channels_.count / columns_.count;
  return {group, channels_.first(block), channels_.size_of(block),
          group * columns_.items + columns_.first(columns), columns_.size_of(columns)};
}

void ConvWeightKernel::launch(const Launch& launch) const {
  const int64_t parts = part_count();
  launch.parallel(splits_.count * parts, [&](int64_t piece, int thread) {
    std::byte* workspace = launch.thread_workspace(thread);
    std::byte* sums =
        splits_.count > 1 ? launch.workspace + piece * sums_bytes_ : workspace + sums_at_;
    sum(launch, workspace, part(piece % parts), piece / parts, sums);
    if (splits_.count == 1) finish(launch, workspace, part(piece), sums);
  });
  if (splits_.count == 1) return;
  launch.parallel(parts, [&](int64_t index, int thread) {
    finish(launch, launch.thread_workspace(thread), part(index),
           launch.workspace + index * sums_bytes_);
  });
}

void ConvWeightKernel::stage_y(const Launch& launch, const Boxes::Part& box, int64_t output,
                               int64_t outputs, std::byte* to) const {
  int64_t stride = padded(outputs) * size_;
  for (int64_t line = 0; line < box.lines; ++line, to += box.sizes[kWidth] * stride) {
    Box pixel = box.first;
    int64_t rest = line;
    for (size_t axis = kWidth; axis-- > 0; rest /= box.sizes[axis])
      pixel[axis] += rest % box.sizes[axis];
    kernels_.pack(y_.line(launch, pixel, output), box.sizes[kWidth], outputs, to, stride);
  }
}

bool ConvWeightKernel::try_winograd(const Launch& launch, std::byte* workspace, const Part& part,
                                    int64_t split, std::byte* sums) const {
  if (!winograd_) return false;
  WinogradWeightSums::Block block{part.group * channels_.items + part.channel, part.channels,
                                  part.output, part.outputs};
  for (int64_t i = 0; i < splits_.size_of(split); ++i) {
    winograd_->add(launch, block, boxes_.part(splits_.first(split) + i), i == 0, workspace);
  }
  return winograd_->finish(block, workspace, {sums, sums_stride_});
}

void ConvWeightKernel::sum(const Launch& launch, std::byte* workspace, const Part& part,
                           int64_t split, std::byte* sums) const {
  if (try_winograd(launch, workspace, part, split, sums)) return;
  bool is_whole = part.channels == channels_.size;
  for (int64_t i = 0; i < splits_.size_of(split); ++i) {
    Boxes::Part box = boxes_.part(splits_.first(split) + i);
    patches_.stage(launch, box.first,
                   is_depthwise_ ? part.output : part.group * channels_.items + part.channel,
                   is_depthwise_ ? part.outputs : part.channels, workspace);
    for (int64_t column = 0; column < part.outputs; column += panel_columns_) {
      int64_t width = std::min(panel_columns_, part.outputs - column);
      stage_y(launch, box, part.output + column, width, workspace + y_at_);
      multiply_({.a = workspace + (is_depthwise_ ? column * size_ : 0),
                 .row_offsets = &row_offsets_[is_whole ? 0 : taps_ * channels_.size],
                 .rows = taps_ * part.channels,
                 .a_step = patches_.step_strides()[kWidth],
                 .run_offsets = line_offsets_.data(),
                 .runs = box.lines,
                 .depth = box.sizes[kWidth],
                 .b = workspace + y_at_,
                 .b_step = padded(width) * size_,
                 .vectors = divide_up(width, kernels_.lanes),
                 .sums = {sums + column * size_, sums_stride_, i > 0},
                 .lookahead = {}});
    }
  }
}

// Adds the splits, with their rows now by channel and then tap, and transposes the total.
void ConvWeightKernel::finish(const Launch& launch, std::byte* workspace, const Part& part,
                              const std::byte* sums) const {
  std::byte* total = workspace + total_at_;
  for (int64_t split = 0; split < splits_.count; ++split) {
    const std::byte* from = sums + split * part_count() * sums_bytes_;
    for (int64_t tap = 0; tap < taps_; ++tap) {
      kernels_.add(from + tap * part.channels * sums_stride_, sums_stride_, part.channels,
                   divide_up(part.outputs, kernels_.lanes),
                   {total + tap * sums_stride_, taps_ * sums_stride_, split > 0});
    }
  }
  Matrix by_output{total, dtype_, size_, sums_stride_};
  int64_t length = part.channels * taps_;
  for (int64_t output = 0; output < part.outputs; output += kOutputsTogether) {
    int64_t count = std::min(kOutputsTogether, part.outputs - output);
    kernels_.pack(by_output.from(output, 0), count, length, workspace + outputs_at_,
                  padded(length) * size_);
    output_.deliver(launch, workspace + epilogue_at_,
                    {part.output + output, count, part.channel * taps_, length,
                     workspace + outputs_at_, padded(length)});
  }
}

}  // namespace

std::unique_ptr<CpuKernel> build_conv_weight(const Group& group, Simd simd) {
  const Shape& weight = group.results[0].shape;
  if (has_empty_input(group))
    return build_empty_sums(group, element_count(weight) / weight[0], simd);
  return make_kernel<ConvWeightKernel>(group, unpack<attr::Conv>(group.attributes), weight, simd);
}

}  // namespace tenon::cpu
