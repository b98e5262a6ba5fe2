#include "kernels/cpu/fft.h"

#include <numbers>
#include <utility>

#define HWY_TARGET_INCLUDE "kernels/cpu/fft.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void load(const Lines& lines, const int32_t* places, std::byte* tile) {
  constexpr int64_t kBlock = kBlockLanes<T>;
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
  } else if (lines.are_rows() && count == kLanes<T> && reals >= kBlock && kBlock > 1) {
    for (int64_t next = 0; next < reals; next += kBlock) {
      int64_t first = std::min(next, reals - kBlock);  // The last may overlap the one before.
      Columns<T> columns(from + first, line_stride);
      if (is_real) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < kBlock; ++i)
          to.set(places[first + i], {columns.at[i], hn::Zero(d)});
      } else {
#pragma GCC unroll 2
        for (int64_t i = 0; i + 1 < kBlock; i += 2) {
          to.set(places[(first + i) >> 1], {columns.at[i], columns.at[i + 1]});
        }
      }
    }
  } else {
    for (int64_t j = 0; j < length; ++j, from += stride) {
      to.set(places[j], Complexes<T>::zero());
      T* element = to.re + places[j] * kElement<T>;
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
    for (int64_t row = 0; row < count; row += kBlockLanes<T>) {
      Columns<T> rows(from + first * stride + row, stride);
#pragma GCC unroll 4
      for (int64_t i = 0; i < kBlockLanes<T>; ++i) {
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
    store_rows(from.re, kElement<T> / stride, length * stride, scales, to, count, line_stride);
  } else {
    for (int64_t j = 0; j < length; ++j, to += stride, from.skip(1)) {
      for (int64_t lane = 0; lane < count; ++lane) {
        to[lane * line_stride] = from.re[lane] * scale;
        if (!is_real) to[lane * line_stride + part_stride] = from.im[lane] * scale;
      }
    }
  }
}

template <class T>
void twist(const Twist& given, std::byte* tile) {
  using Z = Complexes<T>;
  const Twist step = given;
  const T* by_lane = reinterpret_cast<const T*>(step.by_lane);
  const T* by_tile = reinterpret_cast<const T*>(step.by_tile);
  Elements<T> swapped(tile, step.is_inverse);
  for (int64_t k = 0; k < step.length; ++k, by_lane += kElement<T>) {
    Z factor = Z::load(by_lane, by_lane + kLanes<T>);
    swapped.set(k,
                swapped.get(k) * (by_tile == nullptr ? factor : factor * Z::all(by_tile + 2 * k)));
  }
  for (int64_t k = step.length; k % kLanes<T> != 0; ++k) swapped.set(k, Z::zero());

  Elements<T> from(tile);
  Elements<T> to(step.middle);
  for (int64_t k = 0; k < step.length; k += kLanes<T>) {
    for (int64_t lane = 0; lane < step.lanes; lane += kBlockLanes<T>) {
      Columns<T> re(from.re + lane, kElement<T>);
      Columns<T> im(from.re + kLanes<T> + lane, kElement<T>);
#pragma GCC unroll 4
      for (int64_t i = 0; i < kBlockLanes<T>; ++i) {
        if (lane + i < step.lanes) to.set(step.places[lane + i], {re.at[i], im.at[i]});
      }
    }
    from.skip(kLanes<T>);
    to.skip(step.tile_stride);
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
    Complexes<T> z = at.get(places[k]);
    at.set(places[length - k], {z.re, hn::Neg(z.im)});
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
void multiply(const std::byte* from, const std::byte* factors, std::byte* to, int64_t count) {
  for (int64_t i = 0; i < count; i += kLanes<T>) {
    int64_t some = std::min(count - i, kLanes<T>);
    store_pairs(load_pairs(reinterpret_cast<const T*>(from) + 2 * i, some) *
                    load_pairs(reinterpret_cast<const T*>(factors) + 2 * i, some),
                reinterpret_cast<T*>(to) + 2 * i, some);
  }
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
constexpr FftKernels kKernels = {kLanes<T>,   load<T>,          store<T>,       run_pass<T>,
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
