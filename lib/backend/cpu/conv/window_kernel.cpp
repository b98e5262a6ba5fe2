#include "backend/cpu/conv/window_kernel.h"

#include <cstring>

#include "backend/cpu/ranges.h"
#include "base/heap.h"
#include "kernels/cpu/window.h"

namespace tenon::cpu {
namespace {

Pooling pooling_of(const attr::Window& window, const Shape& image, const Shape& pooled) {
  Pooling pooling;
  pooling.channels = image.back();
  size_t count = image.size() - 2;
  for (size_t index = 0; index < count; ++index) {
    PoolAxis& axis = pooling.axes[pooling.axes.size() - count + index];
    axis = {image[index + 1], pooled[index + 1], 0};
    if (window.sizes.empty()) continue;
    axis.size = window.sizes[index];
    axis.stride = window.strides[index];
    axis.low = window.low[index];
    axis.dilation = window.dilations[index];
  }
  return pooling;
}

WindowWork work_of(const Group& group, Combiner combiner) {
  if (group.primitive == Primitive::kSpreadWindow) {
    return combiner == Combiner::kSum ? WindowWork::kSpreadSum : WindowWork::kSpreadPick;
  }
  if (combiner == Combiner::kSum) return WindowWork::kSum;
  return group.inputs.size() == 1 ? WindowWork::kMax : WindowWork::kPick;
}

class WindowKernel final : public CpuKernel {
 public:
  WindowKernel(const Group& group, const attr::Window& window, Simd simd)
      : result_(group.results[0]),
        x_(group.inputs[0]),
        guide_(group.inputs.back()),
        spreads_(group.primitive == Primitive::kSpreadWindow),
        images_(group.results[0].shape[0]),
        element_bytes_(size_of(group.results[0].dtype)),
        pooling_(spreads_ ? pooling_of(window, group.results[0].shape, group.inputs[0].shape)
                          : pooling_of(window, group.inputs[0].shape, group.results[0].shape)),
        is_tiled_(std::ranges::all_of(pooling_.axes, &PoolAxis::is_tiled)),
        pooler_(pooler(work_of(group, window.combiner), group.results[0].dtype, simd)) {}

  void launch(const Launch& launch) const override {
    if (spreads_) return spread(launch);
    int64_t windows = pooling_.windows_per_image();
    for_each_range(
        launch, images_ * windows, image_bytes() / windows + pixel_bytes(),
        [&](int64_t begin, int64_t end) { run(launch, begin, end, 0, pooling_.channels); });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  // Windows may overlap, so workers share out images, and with few images their channels too.
  static constexpr int64_t kFewImages = 8;
  static constexpr int64_t kChannelsPerShare = 64;

  int64_t pixel_bytes() const { return pooling_.channels * element_bytes_; }
  int64_t image_bytes() const { return pooling_.image_elements() * element_bytes_; }

  void run(const Launch& launch, int64_t first_window, int64_t last_window, int64_t first_channel,
           int64_t last_channel) const {
    pooler_(pooling_, {result_.in(launch), x_.in(launch), guide_.in(launch), first_window,
                       last_window, first_channel, last_channel, is_tiled_});
  }

  void clear(std::byte* image, int64_t first_channel, int64_t last_channel) const {
    int64_t bytes = (last_channel - first_channel) * element_bytes_;
    if (bytes == pixel_bytes()) bytes = image_bytes();
    for (int64_t at = 0; at < image_bytes(); at += std::max(bytes, pixel_bytes())) {
      std::memset(image + at + first_channel * element_bytes_, 0, bytes);
    }
  }

  void spread(const Launch& launch) const {
    int64_t windows = pooling_.windows_per_image();
    int64_t per_share = images_ < kFewImages ? kChannelsPerShare : pooling_.channels;
    int64_t shares = divide_up(pooling_.channels, per_share);
    for_each_range(launch, images_ * shares, image_bytes() / shares,
                   [&](int64_t begin, int64_t end) {
                     for (int64_t share = begin; share < end; ++share) {
                       int64_t image = share / shares;
                       int64_t first = share % shares * per_share;
                       int64_t last = std::min(first + per_share, pooling_.channels);
                       if (!is_tiled_)
                         clear(result_.in(launch) + image * image_bytes(), first, last);
                       run(launch, image * windows, (image + 1) * windows, first, last);
                     }
                   });
  }

  Place result_;
  Place x_;
  Place guide_;
  bool spreads_;
  int64_t images_;
  int64_t element_bytes_;
  Pooling pooling_;
  bool is_tiled_;
  Pooler pooler_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_window(const Group& group, Simd simd) {
  return std::make_unique<WindowKernel>(group, unpack<attr::Window>(group.attributes), simd);
}

}  // namespace tenon::cpu
