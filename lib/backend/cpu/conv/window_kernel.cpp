// Pooling and its adjoint.
#include <cstring>

#include "backend/cpu/kernels.h"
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

// The pooling kernel, bound to a group's operands.
struct PoolCall {
  void operator()(const Launch& launch, int64_t first_window, int64_t last_window,
                  int64_t first_channel, int64_t last_channel) const {
    pooler(pooling, {result.in(launch), x.in(launch), guide.in(launch), first_window, last_window,
                     first_channel, last_channel, is_tiled});
  }
  int64_t pixel_bytes() const { return pooling.channels * element_bytes; }
  int64_t image_bytes() const { return pooling.image_elements() * element_bytes; }

  Pointer result, x, guide;
  int64_t element_bytes;
  Pooler pooler;
  Pooling pooling;
  bool is_tiled = std::ranges::all_of(pooling.axes, &PoolAxis::is_tiled);
};

void clear_channels(const PoolCall& call, std::byte* image, int64_t first, int64_t last) {
  int64_t bytes = (last - first) * call.element_bytes;
  if (bytes == call.pixel_bytes()) bytes = call.image_bytes();
  for (int64_t at = 0; at < call.image_bytes(); at += std::max(bytes, call.pixel_bytes())) {
    std::memset(image + at + first * call.element_bytes, 0, bytes);
  }
}

// Windows may overlap, so workers share out images, and with few images their channels too.
void spread_windows(const Launch& launch, const PoolCall& call, int64_t images) {
  constexpr int64_t kFewImages = 8;
  constexpr int64_t kChannelsPerShare = 64;
  int64_t windows = call.pooling.windows_per_image();
  int64_t per_share = images < kFewImages ? kChannelsPerShare : call.pooling.channels;
  int64_t shares = divide_up(call.pooling.channels, per_share);
  int64_t bytes = call.image_bytes();
  launch.for_each_range(images * shares, bytes / shares, [&](int64_t begin, int64_t end) {
    for (int64_t share = begin; share < end; ++share) {
      int64_t image = share / shares;
      int64_t first = share % shares * per_share;
      int64_t last = std::min(first + per_share, call.pooling.channels);
      if (!call.is_tiled) clear_channels(call, call.result.in(launch) + image * bytes, first, last);
      call(launch, image * windows, (image + 1) * windows, first, last);
    }
  });
}

}  // namespace

std::unique_ptr<CpuKernel> build_window(const Group& group, Simd simd, Pass pass) {
  auto window = unpack<attr::Window>(group.attributes);
  const Operand& result = group.results[0];
  const Operand& x = group.inputs[0];
  bool spreads = pass == Pass::kInputGradient;
  WindowWork work = group.inputs.size() == 1 ? WindowWork::kMax : WindowWork::kPick;
  if (spreads) work = WindowWork::kSpreadPick;
  if (window.combiner == Combiner::kSum) work = spreads ? WindowWork::kSpreadSum : WindowWork::kSum;
  Pooling pooling = spreads ? pooling_of(window, result.shape, x.shape)
                            : pooling_of(window, x.shape, result.shape);
  PoolCall call{
      result, x, group.inputs.back(), size_of(result.dtype), pooler(work, result.dtype, simd),
      pooling};
  return kernel_from({}, [call, spreads, images = result.shape[0]](const Launch& launch) {
    if (spreads) return spread_windows(launch, call, images);
    int64_t windows = call.pooling.windows_per_image();
    int64_t window_bytes = call.image_bytes() / windows + call.pixel_bytes();
    launch.for_each_range(images * windows, window_bytes, [&](int64_t begin, int64_t end) {
      call(launch, begin, end, 0, call.pooling.channels);
    });
  });
}

}  // namespace tenon::cpu
