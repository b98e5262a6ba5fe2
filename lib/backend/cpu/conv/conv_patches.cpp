#include "backend/cpu/conv/conv_patches.h"

#include <algorithm>
#include <cstring>

namespace tenon::cpu {
namespace {

// Each offset plus each of the shifts.
std::vector<int64_t> spread(const std::vector<int64_t>& offsets, IntSpan shifts, int64_t scale) {
  std::vector<int64_t> result;
  result.reserve(offsets.size() * shifts.size());
  for (int64_t offset : offsets) {
    for (int64_t shift : shifts) result.push_back(offset + shift * scale);
  }
  return result;
}

IntSpan spatial_of(const Ints& entries) { return IntSpan(entries).subspan(1, entries.size() - 2); }

}  // namespace

Box to_box(int64_t batch, IntSpan spatial, int64_t filler) {
  Box box = {batch, filler, filler, filler};
  std::ranges::copy_backward(spatial, box.end());
  return box;
}

Box dense_strides(const Box& box, int64_t pixel_stride) {
  Box strides{};
  for (size_t axis = kImageAxes; axis-- > 0; pixel_stride *= box[axis])
    strides[axis] = pixel_stride;
  return strides;
}

std::vector<int64_t> offsets_in(const Box& box, const Box& strides) {
  std::vector<int64_t> offsets;
  offsets.reserve(volume(box));
  offsets.push_back(0);
  for (size_t axis = kImageAxes; axis-- > 0;) {
    size_t inner = offsets.size();
    for (size_t i = 0; i < inner * (box[axis] - 1); ++i)
      offsets.push_back(offsets[i] + strides[axis]);
  }
  return offsets;
}

Image::Image(const Operand& operand)
    : place(operand),
      dtype(operand.dtype),
      sizes(to_box(operand.shape[0], spatial_of(operand.shape), 1)),
      strides(to_box(operand.strides[0], spatial_of(operand.strides), 0)),
      channel_stride((operand.shape.back() > 1 ? operand.strides.back() : 1) * size_of(dtype)) {
  for (int64_t& stride : strides) stride *= size_of(dtype);
}

Matrix Image::line(const Launch& launch, const Box& pixel, int64_t channel) const {
  int64_t offset = channel * channel_stride;
  for (size_t axis = 0; axis < kImageAxes; ++axis) offset += pixel[axis] * strides[axis];
  return {place.in(launch) + offset, dtype, strides[kWidth], channel_stride};
}

Reaches forward_reaches(const attr::Conv& conv, const Shape& weight) {
  Box taps = to_box(1, IntSpan(weight).subspan(2), 1);
  Box strides = to_box(1, conv.strides, 1);
  Box dilations = to_box(1, conv.dilations, 1);
  Box low = to_box(0, conv.low, 0);
  Reaches reaches;
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    reaches[axis].stride = strides[axis];
    for (int64_t tap = 0; tap < taps[axis]; ++tap) {
      reaches[axis].offsets.push_back(tap * dilations[axis] - low[axis]);
    }
  }
  return reaches;
}

// Only the width and one other axis are ever cut short, and the axes before that one have one step,
// so the lines that a box wants come first in it.
Boxes::Boxes(const Box& steps, int64_t most, int64_t granule) {
  // A box of one line would stage each line of input once for each tap above and below it.
  int64_t widest = std::max<int64_t>(most / std::min(steps[kHeight], 2 * granule), 1);
  cuts_[kWidth] = Pieces::of_at_most(widest, steps[kWidth], granule);
  most /= cuts_[kWidth].size;
  for (size_t axis = kWidth; axis-- > 0;) {
    cuts_[axis] =
        Pieces::of_at_most(std::max<int64_t>(most, 1), steps[axis], axis == kHeight ? granule : 1);
    most /= steps[axis];
  }
}

Boxes::Part Boxes::part(int64_t index) const {
  Part part{};
  for (size_t axis = kImageAxes; axis-- > 0; index /= cuts_[axis].count) {
    part.first[axis] = cuts_[axis].first(index % cuts_[axis].count);
    part.sizes[axis] = cuts_[axis].size_of(index % cuts_[axis].count);
  }
  part.lines = volume(part.sizes) / part.sizes[kWidth];
  return part;
}

Patches::Axis::Axis(const Reach& reach, int64_t steps) : stride(reach.stride) {
  auto [least, most] = std::ranges::minmax(reach.offsets);
  int64_t covering = (steps - 1) * stride + most - least + 1;
  bool is_covered = covering <= steps * std::ssize(reach.offsets);
  run_starts = is_covered ? std::vector{least} : reach.offsets;
  run_length = is_covered ? covering : steps;
  run_step = is_covered ? 1 : stride;
  for (int64_t offset : reach.offsets) {
    tap_positions.push_back(is_covered ? offset - least : std::ssize(tap_positions) * steps);
  }
}

Patches::Patches(const Image& input, const Reaches& reaches, const Box& steps, int64_t channels,
                 DType dtype, const MatmulKernels& kernels)
    : input_(input), kernels_(kernels) {
  Box sizes{};
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    axes_[axis] = Axis(reaches[axis], steps[axis]);
    sizes[axis] = axes_[axis].size();
  }
  // A few channels lie with no gaps, so that the taps of a line make one run of the inner sum.
  int64_t room = channels < kernels.lanes ? channels : round_up(channels, kernels.lanes);
  strides_ = dense_strides(sizes, room * size_of(dtype));
}

// The last pixel's last vector may reach past it.
int64_t Patches::bytes() const { return axes_[0].size() * strides_[0] + whole_lines(1); }

Box Patches::step_strides() const {
  Box strides = strides_;
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    if (axes_[axis].run_length > 1) strides[axis] *= axes_[axis].stride / axes_[axis].run_step;
  }
  return strides;
}

std::vector<int64_t> Patches::tap_offsets() const {
  std::vector<int64_t> offsets = {0};
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    offsets = spread(offsets, axes_[axis].tap_positions, strides_[axis]);
  }
  return offsets;
}

void Patches::stage_line(Matrix line, int64_t first_step, int64_t channels, std::byte* to) const {
  const Axis& axis = axes_[kWidth];
  for (int64_t start : axis.run_starts) {
    start += first_step * axis.stride;
    auto first_from = [&](int64_t edge) {
      int64_t distance = std::max<int64_t>(edge - start, 0);
      // A division takes as long as copying a short line.
      if (axis.run_step > 1) distance = divide_up(distance, axis.run_step);
      return std::min(distance, axis.run_length);
    };
    int64_t begin = first_from(0);
    int64_t end = first_from(input_.sizes[kWidth]);
    std::memset(to, 0, begin * pixel_stride());
    if (begin < end) {
      Matrix pixels = line.from(start + begin * axis.run_step, 0);
      if (end - begin > 1) pixels.row_stride *= axis.run_step;
      kernels_.pack(pixels, end - begin, channels, to + begin * pixel_stride(), pixel_stride());
    }
    std::memset(to + end * pixel_stride(), 0, (axis.run_length - end) * pixel_stride());
    to += axis.run_length * pixel_stride();
  }
}

void Patches::prefetch(const Launch& launch, const Box& first_step, int64_t channel,
                       int64_t channels, Prefetcher& prefetcher) const {
  Box first{};
  Box sizes{};
  for (size_t axis = 0; axis < kImageAxes; ++axis) {
    const Axis& along = axes_[axis];
    if (along.run_starts.size() > 1 || along.run_step > 1) return;
    int64_t start = first_step[axis] * along.stride + along.run_starts[0];
    first[axis] = std::max<int64_t>(start, 0);
    sizes[axis] = std::min(start + along.run_length, input_.sizes[axis]) - first[axis];
    if (sizes[axis] <= 0 || (axis < kHeight && sizes[axis] > 1)) return;
  }
  Matrix line = input_.line(launch, first, channel);
  const int64_t size = size_of(line.dtype);
  const int64_t line_stride = input_.strides[kHeight];
  const uintptr_t address = as_number(line.data);
  if (line.column_stride == size && line.row_stride == channels * size) {
    prefetcher.add({address, sizes[kWidth] * line.row_stride, sizes[kHeight], line_stride});
  } else if (line.row_stride == size) {
    int64_t bytes = sizes[kWidth] * size;
    int64_t together = line_stride == bytes ? sizes[kHeight] : 1;
    for (int64_t i = 0; i < sizes[kHeight]; i += together) {
      prefetcher.add({address + i * line_stride, together * bytes, channels, line.column_stride});
    }
  }
}

void Patches::stage(const Launch& launch, const Box& first_step, int64_t channel, int64_t channels,
                    std::byte* to) const {
  auto is_inside = [&](int64_t place, size_t axis) {
    return place >= 0 && place < input_.sizes[axis];
  };
  axes_[0].for_each_source(first_step[0], [&](int64_t image) {
    axes_[1].for_each_source(first_step[1], [&](int64_t plane) {
      axes_[kHeight].for_each_source(first_step[kHeight], [&](int64_t line) {
        if (is_inside(image, 0) && is_inside(plane, 1) && is_inside(line, kHeight)) {
          stage_line(input_.line(launch, {image, plane, line, 0}, channel), first_step[kWidth],
                     channels, to);
        } else {
          std::memset(to, 0, strides_[kHeight]);
        }
        to += strides_[kHeight];
      });
    });
  });
}

}  // namespace tenon::cpu
