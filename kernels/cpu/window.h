// Pooling over images laid out as [batch, depth, height, width, channels], and its adjoint. Vectors
// run along the channels.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/enums.h"

namespace tenon::cpu {

// The elements of a window that lie inside the image, along one axis.
struct Taps {
  int64_t first;
  int64_t count;
};

// See attr::Window. The defaults describe an axis that the image lacks.
struct PoolAxis {
  int64_t length = 1;
  int64_t windows = 1;
  int64_t size = 1;  // 0 for windows that share the axis evenly.
  int64_t stride = 1;
  int64_t low = 0;
  int64_t dilation = 1;

  // Whether each element lies in exactly one window.
  bool is_tiled() const {
    if (size == 0) return length % windows == 0;
    return stride == size && dilation == 1 && windows * size - low >= length;
  }

  Taps taps(int64_t window) const {
    if (size == 0) {
      int64_t first = window * length / windows;
      return {first, ((window + 1) * length - 1) / windows + 1 - first};
    }
    int64_t start = window * stride - low;
    if (start >= 0 && start + (size - 1) * dilation < length) return {start, size};
    int64_t skipped = (std::max<int64_t>(-start, 0) + dilation - 1) / dilation;
    int64_t reached = std::min(size, (length - start + dilation - 1) / dilation);
    return {start + skipped * dilation, std::max<int64_t>(reached - skipped, 0)};
  }
};

struct Pooling {
  int64_t image_elements() const {
    return axes[0].length * axes[1].length * axes[2].length * channels;
  }
  int64_t windows_per_image() const { return axes[0].windows * axes[1].windows * axes[2].windows; }

  std::array<PoolAxis, 3> axes;
  int64_t channels = 0;
};

// A share of the work: some channels of some windows, which are counted across the whole batch.
struct WindowTask {
  std::byte* to;
  const std::byte* from;
  const std::byte* guide;
  int64_t first_window;
  int64_t last_window;
  int64_t first_channel;
  int64_t last_channel;
  bool overwrites = false;  // Spreading stores, where it would otherwise add.
};

enum class WindowWork : uint8_t {
  kSum,
  kMax,
  kPick,       // The element where the guide is first largest.
  kSpreadSum,  // These two add to `to`.
  kSpreadPick,
};

using Pooler = void (*)(const Pooling& pooling, const WindowTask& task);

// For f32 or f64.
Pooler pooler(WindowWork work, DType dtype, Simd level);

}  // namespace tenon::cpu
