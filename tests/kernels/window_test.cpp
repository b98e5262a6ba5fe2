#include "kernels/cpu/window.h"

#include <doctest/doctest.h>

#include <random>
#include <vector>

#include "kernels/cpu/levels.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kImages = 2;

// The pixels of a window, over the whole batch, in row-major order.
std::vector<int64_t> pixels_of(const Pooling& pooling, int64_t window) {
  std::vector<int64_t> pixels = {window / pooling.windows_per_image()};
  int64_t below = pooling.windows_per_image();
  for (const PoolAxis& axis : pooling.axes) {
    below /= axis.windows;
    std::vector<int64_t> finer;
    for (int64_t pixel : pixels) {
      for (int64_t tap = 0; tap < axis.size; ++tap) {
        int64_t at = window / below % axis.windows * axis.stride - axis.low + tap * axis.dilation;
        if (at >= 0 && at < axis.length) finer.push_back(pixel * axis.length + at);
      }
    }
    pixels = finer;
  }
  return pixels;
}

template <class T>
void plain_pool(WindowWork work, const Pooling& pooling, std::vector<T>& to,
                const std::vector<T>& from, const std::vector<T>& guide) {
  for (int64_t window = 0; window < kImages * pooling.windows_per_image(); ++window) {
    std::vector<int64_t> pixels = pixels_of(pooling, window);
    for (int64_t channel = 0; channel < pooling.channels; ++channel) {
      int64_t own = window * pooling.channels + channel;
      int64_t winner = pixels[0] * pooling.channels + channel;
      for (int64_t pixel : pixels) {
        int64_t at = pixel * pooling.channels + channel;
        if (guide[at] > guide[winner]) winner = at;
        if (work == WindowWork::kSum) to[own] += from[at];
        if (work == WindowWork::kSpreadSum) to[at] += from[own];
      }
      if (work == WindowWork::kMax || work == WindowWork::kPick) to[own] = from[winner];
      if (work == WindowWork::kSpreadPick) to[winner] += from[own];
    }
  }
}

template <class T>
void check_pooling(const Pooling& pooling) {
  // Small whole numbers tie often, and add up exactly in any order.
  std::mt19937 random(1);
  std::vector<T> from(kImages * pooling.image_elements());
  std::vector<T> other(from.size());
  for (T& value : from) value = static_cast<T>(random() % 9) - 8;
  for (T& value : other) value = static_cast<T>(random() % 9);

  for (WindowWork work : {WindowWork::kSum, WindowWork::kMax, WindowWork::kPick,
                          WindowWork::kSpreadSum, WindowWork::kSpreadPick}) {
    const std::vector<T>& guide = work == WindowWork::kMax ? from : other;
    std::vector<T> expected(from.size());
    plain_pool(work, pooling, expected, from, guide);
    for (Simd level : kLevels) {
      if (!is_supported(level)) continue;
      std::vector<T> to(from.size());
      Pooler run = pooler(work, sizeof(T) == 4 ? DType::kF32 : DType::kF64, level);
      for (auto [first, last] :
           {std::pair<int64_t, int64_t>{0, 5}, {5, kImages * pooling.windows_per_image()}}) {
        run(pooling, {reinterpret_cast<std::byte*>(to.data()),
                      reinterpret_cast<const std::byte*>(from.data()),
                      reinterpret_cast<const std::byte*>(guide.data()), first, last, 0, 23});
      }
      CHECK(to == expected);
    }
  }
}

// Length, windows, size, stride, padding and dilation. 23 channels use every width of vector.
TEST_CASE_TEMPLATE("each pooling matches plain loops at each SIMD level", T, float, double) {
  check_pooling<T>({{{{3, 2, 2, 1, 0, 1}, {6, 3, 3, 2, 1, 1}, {7, 4, 3, 2, 2, 2}}}, 23});
}

TEST_CASE("square windows, which are unrolled, match plain loops") {
  check_pooling<float>({{{{}, {6, 3, 3, 2, 1, 1}, {7, 4, 3, 2, 2, 2}}}, 23});
  check_pooling<float>({{{{}, {6, 3, 2, 2, 0, 1}, {4, 2, 2, 2, 0, 1}}}, 23});
}

}  // namespace
}  // namespace tenon::cpu
