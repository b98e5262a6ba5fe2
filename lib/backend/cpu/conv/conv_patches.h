// A convolution works on a box of its steps at a time. The input that those read is staged as a
// patch: with its channels last, in the result's type, and with its padding written out. After that
// a window is only a list of offsets, whatever the input's layout.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "backend/cpu/kernel.h"
#include "kernels/cpu/matmul.h"

namespace tenon::cpu {

// The batch and three spatial axes, of which the first may have size 1.
inline constexpr size_t kImageAxes = 4;
inline constexpr size_t kHeight = 2;
inline constexpr size_t kWidth = 3;
using Box = std::array<int64_t, kImageAxes>;

constexpr int64_t volume(const Box& box) { return box[0] * box[1] * box[2] * box[3]; }
// From a batch's entry and those of 1 to 3 spatial axes.
Box to_box(int64_t batch, IntSpan spatial, int64_t filler);
// The strides of a box laid out in row-major order.
Box dense_strides(const Box& box, int64_t pixel_stride);
// The offset of each point of a box, in row-major order.
std::vector<int64_t> offsets_in(const Box& box, const Box& strides);

// An operand [batch, spatial..., channels]. Strides are in bytes.
struct Image {
  explicit Image(const Operand& operand);

  // The pixels of a line as rows, and their channels as columns.
  Matrix line(const Launch& launch, const Box& pixel, int64_t channel) const;

  Pointer place;
  DType dtype;
  Box sizes;
  Box strides;
  int64_t channel_stride;
};

// Along one axis, step j reads the input at j * stride + offset, for each tap's offset.
struct Reach {
  int64_t stride = 1;
  std::vector<int64_t> offsets;
};
using Reaches = std::array<Reach, kImageAxes>;

// Whether each output reads one channel, which no other output reads.
inline bool is_depthwise(const attr::Conv& conv, const Shape& weight) {
  return conv.groups > 1 && weight[0] == conv.groups && weight[1] == 1;
}

inline bool has_empty_input(const Group& group) {
  return element_count(group.inputs[0].shape) == 0 || element_count(group.inputs[1].shape) == 0;
}

// Those of kConv, whose weight has this shape.
Reaches forward_reaches(const attr::Conv& conv, const Shape& weight);

// All the steps, cut into boxes.
class Boxes {
 public:
  struct Part {
    Box first;
    Box sizes;
    // How many of the whole box's lines, in row-major order, are wanted.
    int64_t lines;
  };

  // Boxes of at most about `most` steps, whose lines and columns start on multiples of `granule`.
  Boxes(const Box& steps, int64_t most, int64_t granule = 1);

  Box whole() const { return {cuts_[0].size, cuts_[1].size, cuts_[2].size, cuts_[3].size}; }
  int64_t count() const {
    return cuts_[0].count * cuts_[1].count * cuts_[2].count * cuts_[3].count;
  }
  Part part(int64_t index) const;

 private:
  std::array<Pieces, kImageAxes> cuts_{};
};

class Patches {
 public:
  // For boxes of `steps`, and at most `channels` channels at a time.
  Patches(const Image& input, const Reaches& reaches, const Box& steps, int64_t channels,
          DType dtype, const MatmulKernels& kernels);

  int64_t bytes() const;
  size_t heap_bytes() const { return heap_bytes_of(axes_[0], axes_[1], axes_[2], axes_[3]); }
  int64_t pixel_stride() const { return strides_[kWidth]; }
  // How far apart neighbouring steps lie along each axis.
  Box step_strides() const;
  // Where each tap lies from its step, in row-major order.
  std::vector<int64_t> tap_offsets() const;

  void stage(const Launch& launch, const Box& first_step, int64_t channel, int64_t channels,
             std::byte* to) const;
  // Adds the memory that `stage` will read, if that lies in one image.
  void prefetch(const Launch& launch, const Box& first_step, int64_t channel, int64_t channels,
                Prefetcher& prefetcher) const;

 private:
  // The patch holds runs of the input: one that covers all windows or, if they lie so far apart
  // that this is shorter, one for each tap.
  struct Axis {
    Axis() = default;
    Axis(const Reach& reach, int64_t steps);

    int64_t size() const { return std::ssize(run_starts) * run_length; }
    size_t heap_bytes() const { return heap_bytes_of(run_starts, tap_positions); }
    // Calls `visit` with the place in the input of each position in the patch.
    template <class Visit>
    void for_each_source(int64_t first_step, const Visit& visit) const {
      for (int64_t start : run_starts) {
        for (int64_t i = 0; i < run_length; ++i) visit(first_step * stride + start + i * run_step);
      }
    }

    int64_t stride = 1;
    std::vector<int64_t> run_starts;
    int64_t run_length = 1;
    int64_t run_step = 1;
    std::vector<int64_t> tap_positions;
  };

  void stage_line(Matrix line, int64_t first_step, int64_t channels, std::byte* to) const;

  Image input_;
  const MatmulKernels& kernels_;
  std::array<Axis, kImageAxes> axes_;
  Box strides_{};
};

}  // namespace tenon::cpu
