#include "kernels/cpu/window.h"

#include <limits>
#include <type_traits>

#define HWY_TARGET_INCLUDE "kernels/cpu/window.cpp"
#include "kernels/cpu/per_level.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// A long sum is taken in blocks of this many terms.
constexpr int64_t kSumBlock = 256;

// One window's elements, as offsets from the start of the batch.
struct Box {
  template <class Visit>
  HWY_INLINE void for_each(const Visit& visit) const {
    for (int64_t plane = 0; plane < counts[0]; ++plane) {
      for (int64_t row = 0; row < counts[1]; ++row) {
        int64_t start = first + plane * steps[0] + row * steps[1];
        for (int64_t column = 0; column < counts[2]; ++column) visit(start + column * steps[2]);
      }
    }
  }

  int64_t first;
  std::array<int64_t, 3> counts;
  std::array<int64_t, 3> steps;
};

// The same for the commonest windows, whose loops then unroll.
template <int kSide>
struct SquareBox {
  template <class Visit>
  HWY_INLINE void for_each(const Visit& visit) const {
#pragma GCC unroll 9
    for (int tap = 0; tap < kSide * kSide; ++tap) {
      visit(box.first + tap / kSide * box.steps[1] + tap % kSide * box.steps[2]);
    }
  }

  Box box;
};

template <class D, class Window, class T>
HWY_INLINE hn::Vec<D> sum_of(D d, const Window& box, const T* image) {
  hn::Vec<D> total = hn::Zero(d);
  hn::Vec<D> block = hn::Zero(d);
  int64_t terms = 0;
  box.for_each([&](int64_t at) HWY_ATTR {
    block = hn::Add(block, hn::LoadU(d, image + at));
    if (++terms % kSumBlock != 0) return;
    total = hn::Add(total, block);
    block = hn::Zero(d);
  });
  return hn::Add(total, block);
}

template <class D, class Window, class T>
HWY_INLINE hn::Vec<D> max_of(D d, const Window& box, const T* image) {
  hn::Vec<D> best = hn::Set(d, -std::numeric_limits<T>::infinity());
  box.for_each([&](int64_t at) HWY_ATTR {
    hn::Vec<D> value = hn::LoadU(d, image + at);
    best = hn::IfThenElse(hn::Or(hn::Gt(value, best), hn::IsNaN(value)), value, best);
  });
  return best;
}

// Calls `visit(offset, lanes)` for each element, with the lanes whose first maximum it is.
template <class D, class Window, class T, class Visit>
HWY_INLINE void for_each_winner(D d, const Window& box, const T* guide, const Visit& visit) {
  hn::Vec<D> best = max_of(d, box, guide);
  hn::Mask<D> decided = hn::FirstN(d, 0);
  box.for_each([&](int64_t at) HWY_ATTR {
    hn::Vec<D> value = hn::LoadU(d, guide + at);
    hn::Mask<D> is_best = hn::Or(hn::Eq(value, best), hn::IsNaN(value));
    visit(at, hn::AndNot(decided, is_best));
    decided = hn::Or(decided, is_best);
  });
}

// One vector of channels of one window, whose own element is at `pooled`.
template <WindowWork kWork, class D, class Window, class T = hn::TFromD<D>>
HWY_INLINE void work_on(D d, const Window& box, int64_t pooled, int64_t channel,
                        const WindowTask& task) {
  T* to = reinterpret_cast<T*>(task.to) + channel;
  const T* from = reinterpret_cast<const T*>(task.from) + channel;
  const T* guide = reinterpret_cast<const T*>(task.guide) + channel;
  if constexpr (kWork == WindowWork::kSum) {
    hn::StoreU(sum_of(d, box, from), d, to + pooled);
  } else if constexpr (kWork == WindowWork::kMax) {
    hn::StoreU(max_of(d, box, from), d, to + pooled);
  } else if constexpr (kWork == WindowWork::kPick) {
    hn::Vec<D> picked = hn::Zero(d);
    for_each_winner(d, box, guide, [&](int64_t at, hn::Mask<D> wins) HWY_ATTR {
      picked = hn::IfThenElse(wins, hn::LoadU(d, from + at), picked);
    });
    hn::StoreU(picked, d, to + pooled);
  } else {
    hn::Vec<D> share = hn::LoadU(d, from + pooled);
    auto add = [&](int64_t at, hn::Vec<D> amount) HWY_ATTR {
      hn::StoreU(task.overwrites ? amount : hn::Add(hn::LoadU(d, to + at), amount), d, to + at);
    };
    if constexpr (kWork == WindowWork::kSpreadSum) {
      box.for_each([&](int64_t at) HWY_ATTR { add(at, share); });
    } else {
      for_each_winner(d, box, guide, [&](int64_t at, hn::Mask<D> wins) HWY_ATTR {
        add(at, hn::IfThenElseZero(wins, share));
      });
    }
  }
}

// Whole vectors, then 16 bytes at a time, then single channels.
template <WindowWork kWork, class T>
HWY_INLINE void work_on_channels(const Box& box, int64_t pooled, const WindowTask& task) {
  int64_t channel = task.first_channel;
  auto while_they_fit = [&](auto d, const auto& window) HWY_ATTR {
    auto lanes = static_cast<int64_t>(hn::Lanes(d));
    for (; channel + lanes <= task.last_channel; channel += lanes) {
      work_on<kWork>(d, window, pooled, channel, task);
    }
  };
  hn::ScalableTag<T> whole;
  if constexpr (std::is_same_v<T, float> && kWork != WindowWork::kPick &&
                HWY_TARGET != HWY_SCALAR) {
    int64_t side = box.counts[0] == 1 && box.counts[1] == box.counts[2] ? box.counts[1] : 0;
    if (side == 2) while_they_fit(whole, SquareBox<2>{box});
    if (side == 3) while_they_fit(whole, SquareBox<3>{box});
  }
  while_they_fit(whole, box);
  while_they_fit(hn::CappedTag<T, 16 / sizeof(T)>(), box);
  while_they_fit(hn::CappedTag<T, 1>(), box);
}

template <WindowWork kWork, class T>
void work_on_windows(const Pooling& pooling, const WindowTask& given) {
  const WindowTask task = given;  // A copy, which no store can change.
  const auto [depth, height, width] = pooling.axes;
  const int64_t channels = pooling.channels;
  const int64_t row_step = width.length * channels;
  const int64_t plane_step = height.length * row_step;
  Box box{
      0, {}, {depth.dilation * plane_step, height.dilation * row_step, width.dilation * channels}};
  for (int64_t window = task.first_window; window < task.last_window;) {
    int64_t row = window / width.windows;
    int64_t plane = row / height.windows;
    Taps planes = depth.taps(plane % depth.windows);
    Taps rows = height.taps(row % height.windows);
    int64_t row_start =
        (plane / depth.windows * depth.length + planes.first) * plane_step + rows.first * row_step;
    int64_t row_end = std::min((row + 1) * width.windows, task.last_window);
    for (; window < row_end; ++window) {
      Taps columns = width.taps(window - row * width.windows);
      box.first = row_start + columns.first * channels;
      box.counts = {planes.count, rows.count, columns.count};
      work_on_channels<kWork, T>(box, window * channels, task);
    }
  }
}

// In WindowWork's order.
template <class T>
constexpr std::array<Pooler, 5> kKernels = {
    work_on_windows<WindowWork::kSum, T>, work_on_windows<WindowWork::kMax, T>,
    work_on_windows<WindowWork::kPick, T>, work_on_windows<WindowWork::kSpreadSum, T>,
    work_on_windows<WindowWork::kSpreadPick, T>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Pooler pooler(WindowWork work, DType dtype, Simd level) {
  const auto& kernels = dtype == DType::kF32 ? TENON_AT_LEVEL(level, kKernels<float>)
                                             : TENON_AT_LEVEL(level, kKernels<double>);
  return kernels[static_cast<size_t>(work)];
}

}  // namespace tenon::cpu
#endif
