#include "kernels/cpu/fft.h"

#include <numbers>
#include <utility>

#include "kernels/cpu/prefetcher.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/fft.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void load(const Lines& lines, const int32_t* places, std::byte* tile) {
  const auto [data, length, stride, part_stride, is_real, count, line_stride] = lines;
  const T* from = reinterpret_cast<const T*>(data);
  const int64_t reals = length * stride;
  Elements<T> to(tile);
  Tag<T> d;
  if (lines.are_paired_columns() && count == kLanes<T>) {
    for (int64_t j = 0; j < length; ++j) to.set(places[j], load_pairs(from + j * stride));
  } else if (lines.are_paired_columns()) {
    for (int64_t j = 0; j < length; ++j) to.set(places[j], load_pairs(from + j * stride, count));
  } else if (lines.are_real_columns()) {
    for (int64_t j = 0; j < length; ++j, from += stride) {
      to.set(places[j], {load_first(d, from, count),
                         is_real ? hn::Zero(d) : load_first(d, from + part_stride, count)});
    }
  } else if (lines.are_rows() && count == kLanes<T> && reals >= kColumns<T> && !kOneLane) {
    for (int64_t next = 0; next < reals; next += kColumns<T>) {
      int64_t first = std::min(next, reals - kColumns<T>);  // The last may overlap the one before.
      Columns<T> columns(from + first, line_stride);
      if (is_real) {
#pragma GCC unroll 8
        for (int64_t i = 0; i < kColumns<T>; ++i)
          to.set(places[first + i], {columns.at[i], hn::Zero(d)});
      } else {
#pragma GCC unroll 4
        for (int64_t i = 0; i + 1 < kColumns<T>; i += 2) {
          to.set(places[(first + i) >> 1], {columns.at[i], columns.at[i + 1]});
        }
      }
    }
  } else {
    for (int64_t j = 0; j < length; ++j, from += stride) {
      to.set(places[j], Complexes<T>::zero());
      T* element = to.reals + places[j] * kElement<T>;
      for (int64_t lane = 0; lane < count; ++lane) {
        element[lane] = from[lane * line_stride];
        if (!is_real) element[kLanes<T> + lane] = from[lane * line_stride + part_stride];
      }
    }
  }
}

// Writes the first `reals` vectors of `from`, which lie `stride` apart, as `count` rows.
template <class T>
void store_rows(T* from, int64_t stride, int64_t reals, Vector<T> scale, T* to, int64_t count,
                int64_t row_stride) {
  Tag<T> d;
  // Whatever lies past the end might be subnormal, and so slow.
  for (int64_t i = reals; i % kLanes<T> != 0; ++i) hn::Store(hn::Zero(d), d, from + i * stride);
  for (int64_t first = 0; first < reals; first += kLanes<T>) {
    int64_t width = std::min(kLanes<T>, reals - first);
    for (int64_t row = 0; row < count; row += kColumns<T>) {
      Columns<T> rows(from + first * stride + row, stride);
#pragma GCC unroll 8
      for (int64_t i = 0; i < kColumns<T>; ++i) {
        if (row + i == count) break;
        Vector<T> values = hn::Mul(rows.at[i], scale);
        T* at = to + (row + i) * row_stride + first;
        width == kLanes<T> ? hn::StoreU(values, d, at) : store_first(values, d, at, width);
      }
    }
  }
}

template <class T>
void store(std::byte* tile, double given_scale, const Lines& lines) {
  const auto [data, length, stride, part_stride, is_real, count, line_stride] = lines;
  T* to = reinterpret_cast<T*>(data);
  const auto scale = static_cast<T>(given_scale);
  const Vector<T> scales = splat<Vector<T>>(scale);
  Elements<T> from(tile);
  Tag<T> d;
  if (lines.are_paired_columns() && count == kLanes<T>) {
    for (int64_t j = 0; j < length; ++j) store_pairs(from.get(j) * scales, to + j * stride);
  } else if (lines.are_paired_columns()) {
    for (int64_t j = 0; j < length; ++j) store_pairs(from.get(j) * scales, to + j * stride, count);
  } else if (lines.are_real_columns()) {
    for (int64_t j = 0; j < length; ++j, to += stride) {
      Complexes<T> z = from.get(j) * scales;
      store_first(z.re, d, to, count);
      if (!is_real) store_first(z.im, d, to + part_stride, count);
    }
  } else if (lines.are_rows() && !kOneLane) {
    store_rows(from.reals, kElement<T> / stride, length * stride, scales, to, count, line_stride);
  } else {
    for (int64_t j = 0; j < length; ++j, to += stride, from.skip(1)) {
      for (int64_t lane = 0; lane < count; ++lane) {
        to[lane * line_stride] = from.reals[lane] * scale;
        if (!is_real) to[lane * line_stride + part_stride] = from.reals[kLanes<T> + lane] * scale;
      }
    }
  }
}

// Whether a pass can do the loading or the storing too, and so spare a trip through the tile.
template <class T>
bool can_move(const FftPass& pass, const Lines& lines) {
  return !kOneLane && (pass.radix == 4 || pass.radix == 8) && lines.are_paired_columns() &&
         lines.count == kLanes<T>;
}

template <class T>
void transform(const TilePasses& all, TileWork& work) {
  auto ahead = [&work]() -> Upcoming& {
    return work.ahead[work.ahead[0].address < work.ahead[0].end ? 0 : 1];
  };
  std::span<const FftPass> passes = all.passes;
  if (work.from != nullptr && !passes.empty() && can_move<T>(passes[0], *work.from)) {
    PairedColumns<T> from = {reinterpret_cast<T*>(work.from->data), work.from->stride};
    (passes[0].radix == 4 ? loading_pass<T, 4> : loading_pass<T, 8>)(all, from, work.tile, ahead());
    passes = passes.subspan(1);
  } else if (work.from != nullptr) {
    load<T>(*work.from, all.places, work.tile);
  }
  bool last_stores = work.to != nullptr && !passes.empty() && can_move<T>(passes.back(), *work.to);
  if (last_stores) passes = passes.first(passes.size() - 1);

  // Each pass follows as soon as a block of its own is ready, while that is still in a cache.
  for (int64_t done = all.near_length; done <= all.length; done += all.near_length) {
    for (const FftPass& pass : passes) {
      int64_t count = std::max(pass.radix * pass.span, all.near_length);
      if (count > all.near_length && done % count != 0) break;
      Elements<T> block(work.tile);
      block.skip(done - count);
      pass_in_place<T>(pass, block, count, work.spare, ahead());
    }
  }

  if (last_stores) {
    using Target = PairedColumns<T>;
    const FftPass& last = all.passes.back();
    Target to = {reinterpret_cast<T*>(work.to->data), work.to->stride, static_cast<T>(work.scale)};
    (last.radix == 4 ? pass_in_registers<T, 4, Target>
                     : pass_in_registers<T, 8, Target>)(last, work.tile, all.length, to, ahead());
  } else if (work.to != nullptr) {
    store<T>(work.tile, work.scale, *work.to);
  }
}

template <class T>
void twist(const Twist& given, std::byte* tile) {
  using Z = Complexes<T>;
  const Twist step = given;
  const T* by_lane = reinterpret_cast<const T*>(step.by_lane);
  const T* by_tile = reinterpret_cast<const T*>(step.by_tile);
  Elements<T> from(tile);
  Elements<T> to(step.middle);
  for (int64_t k = step.length; k % kLanes<T> != 0; ++k) from.set(k, Z::zero());
  for (int64_t k = 0; k < step.length; k += kLanes<T>) {
    for (int64_t first = 0; first < step.lanes; first += kColumns<T>) {
      Columns<T> re(from.reals + first, kElement<T>);
      Columns<T> im(from.reals + kLanes<T> + first, kElement<T>);
#pragma GCC unroll 8
      for (int64_t i = 0; i < kColumns<T>; ++i) {
        int64_t lane = first + i;
        if (lane == step.lanes) break;
        Z factor = Z::load(by_lane + lane * kElement<T>, by_lane + lane * kElement<T> + kLanes<T>);
        if (k > 0) factor = factor * Z::all(by_tile + 2 * lane);
        to.set(step.places[lane], Z{re.at[i], im.at[i]} * factor);
      }
    }
    if (k > 0) by_tile += 2 * step.by_tile_stride;
    from.skip(kLanes<T>);
    to.skip(step.middle_stride);
  }
}

// Terms k and half - k, from the same two on the other side of an Untangling.
template <class Z>
HWY_INLINE void untangle_pair(Z& a, Z& b, Z factor) {
  Z even = {hn::Add(a.re, b.re), hn::Sub(a.im, b.im)};
  Z odd = Z{hn::Sub(a.re, b.re), hn::Add(a.im, b.im)} * factor;
  a = even + odd;
  b = {hn::Sub(even.re, odd.re), hn::Sub(odd.im, even.im)};
}

// The spectrum's first and last terms are real, and share the first of the other side's.
template <class Z>
HWY_INLINE void untangle_ends(Z& first, Z& last, bool is_inverse) {
  auto other = is_inverse ? last.re : first.im;
  Z both = {hn::Add(first.re, other), hn::Sub(first.re, other)};
  first = is_inverse ? both : Z{hn::Add(both.re, both.re), hn::Zero(typename Z::D())};
  last = {hn::Add(both.im, both.im), hn::Zero(typename Z::D())};
}

template <class T>
void untangle_tile(const Untangling& step, const int32_t* places, std::byte* tile) {
  using Z = Complexes<T>;
  const auto [half, is_inverse, real_factors, imaginary_factors] = step;
  Elements<T> at(tile);
  Z first = at.get(0);
  Z last = is_inverse ? at.get(half) : first;
  untangle_ends(first, last, is_inverse);
  at.set(0, first);
  at.set(half, last);
  for (int64_t k = 1; 2 * k <= half; ++k) {
    int64_t low = is_inverse ? places[k] : k;
    int64_t high = is_inverse ? places[half - k] : half - k;
    Z a = at.get(low);
    Z b = at.get(high);
    untangle_pair(a, b,
                  {splat<Vector<T>>(reinterpret_cast<const T*>(real_factors)[k]),
                   splat<Vector<T>>(reinterpret_cast<const T*>(imaginary_factors)[k])});
    at.set(low, a);
    at.set(high, b);
  }
}

template <class T>
void mirror_tile(int64_t length, const int32_t* places, std::byte* tile) {
  Elements<T> at(tile);
  at.set(0, {at.get(0).re, hn::Zero(Tag<T>())});
  for (int64_t k = 1; 2 * k < length; ++k) {
    at.set(places[length - k], at.get(places[k]).conjugate());
  }
}

template <class T>
void untangle(const Untangling& step, const std::byte* source, std::byte* target, int64_t k,
              int64_t end) {
  using One = ComplexLanes<hn::Vec<hn::CappedTag<T, 1>>>;
  const int64_t half = step.half;
  const T* re = reinterpret_cast<const T*>(step.real_factors);
  const T* im = reinterpret_cast<const T*>(step.imaginary_factors);
  const T* from = reinterpret_cast<const T*>(source);
  T* to = reinterpret_cast<T*>(target);
  if (k == 0) {
    One first = One::all(from);
    One last = step.is_inverse ? One::all(from + 2 * half) : first;
    untangle_ends(first, last, step.is_inverse);
    first.store(to, to + 1);
    last.store(to + 2 * half, to + 2 * half + 1);
    ++k;
  }
  for (; k + kLanes<T> <= end; k += kLanes<T>) {
    int64_t high = half - k - (kLanes<T> - 1);
    Complexes<T> a = load_pairs(from + 2 * k);
    Complexes<T> b = load_pairs(from + 2 * high).reversed();
    untangle_pair(a, b, Complexes<T>::load(re + k, im + k));
    store_pairs(a, to + 2 * k);
    store_pairs(b.reversed(), to + 2 * high);
  }
  for (; k < end; ++k) {
    One a = One::all(from + 2 * k);
    One b = One::all(from + 2 * (half - k));
    untangle_pair(a, b, One::load(re + k, im + k));
    a.store(to + 2 * k, to + 2 * k + 1);
    b.store(to + 2 * (half - k), to + 2 * (half - k) + 1);
  }
}

template <class T>
void multiply(const std::byte* from, bool conjugates, const std::byte* factors, std::byte* to,
              int64_t count) {
  auto multiply_some = [=](int64_t i, int64_t some) HWY_ATTR {
    Complexes<T> x = load_pairs(reinterpret_cast<const T*>(from) + 2 * i, some);
    Complexes<T> factor = load_pairs(reinterpret_cast<const T*>(factors) + 2 * i, some);
    store_pairs((conjugates ? x.conjugate() : x) * factor, reinterpret_cast<T*>(to) + 2 * i, some);
  };
  int64_t i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) multiply_some(i, kLanes<T>);
  if (i < count) multiply_some(i, count - i);
}

template <class T>
void copy(const Lines& source, const Lines& target, bool conjugates) {
  const T* from = reinterpret_cast<const T*>(source.data);
  T* to = reinterpret_cast<T*>(target.data);
  for (int64_t j = 0; j < target.length; ++j, from += source.stride, to += target.stride) {
    T imaginary = source.is_real ? 0 : from[source.part_stride];
    to[0] = from[0];
    if (!target.is_real) to[target.part_stride] = conjugates ? -imaginary : imaginary;
  }
}

template <class T>
constexpr FftKernels kKernels = {kLanes<T>,   load<T>,          store<T>,       transform<T>,
                                 twist<T>,    untangle_tile<T>, mirror_tile<T>, untangle<T>,
                                 multiply<T>, copy<T>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const FftKernels& fft_kernels(Simd level, DType dtype) {
  return dtype == DType::kF32 ? TENON_AT_LEVEL(level, kKernels<float>)
                              : TENON_AT_LEVEL(level, kKernels<double>);
}

}  // namespace tenon::cpu
#endif
