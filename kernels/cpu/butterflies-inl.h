// The passes of a Fourier transform over a tile: see fft.h. They decimate in time, so loading a
// tile scrambles its elements for nothing, and the result comes out in order.

#if defined(TENON_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_BUTTERFLIES_INL_H
#undef TENON_BUTTERFLIES_INL_H
#else
#define TENON_BUTTERFLIES_INL_H
#endif

#include "kernels/cpu/complex_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// The reals in an element of a tile.
template <class T>
inline constexpr int64_t kElement = 2 * kLanes<T>;

// The elements of a tile, from one on.
template <class T>
struct Elements {
  HWY_INLINE Elements(std::byte* tile) : reals(reinterpret_cast<T*>(tile)) {}

  HWY_INLINE Complexes<T> get(int64_t j) const {
    return Complexes<T>::load(reals + j * kElement<T>, reals + j * kElement<T> + kLanes<T>);
  }
  HWY_INLINE void set(int64_t j, Complexes<T> z) const {
    z.store(reals + j * kElement<T>, reals + j * kElement<T> + kLanes<T>);
  }
  HWY_INLINE void skip(int64_t count) { reals += count * kElement<T>; }

  T* reals;
};

// The same of lines that fill the lanes, and lie side by side as pairs of parts.
template <class T>
struct PairedColumns {
  HWY_INLINE Complexes<T> get(int64_t j) const { return load_pairs(reals + j * stride); }
  HWY_INLINE void set(int64_t j, Complexes<T> z) const {
    store_pairs(z * splat<Vector<T>>(scale), reals + j * stride);
  }
  HWY_INLINE void skip(int64_t count) { reals += count * stride; }

  T* reals;
  int64_t stride;
  T scale = 1;
};

// Memory keeps up with about half an element for each that a pass computes.
template <class T, int kRadix>
HWY_INLINE void look_ahead(Upcoming& ahead) {
  if (ahead.address >= ahead.end) return;
#pragma GCC unroll 4
  for (int step = 0; step < (kRadix + 1) / 2; ++step, ahead.address += ahead.stride) {
    prefetch<kToLevel2>(ahead.address);
    if (kElement<T> * sizeof(T) > kCacheLine) prefetch<kToLevel2>(ahead.address + kCacheLine);
  }
}

template <class Z>
HWY_INLINE void butterfly4(Z& a, Z& b, Z& c, Z& d) {
  Z even_sum = a + c;
  Z even_gap = a - c;
  Z odd_sum = b + d;
  Z odd_gap = b - d;
  a = even_sum + odd_sum;
  b = even_gap.minus_i(odd_gap);
  c = even_sum - odd_sum;
  d = even_gap.plus_i(odd_gap);
}

// Transforms `x`, and writes its terms `span` elements apart.
template <class T, int kRadix, class Target>
HWY_INLINE void butterfly(Complexes<T> (&x)[kRadix], const T* roots, Target to, int64_t span) {
  using Z = Complexes<T>;
  using V = Vector<T>;
  if constexpr (kRadix == 2) {
    to.set(0, x[0] + x[1]);
    to.set(span, x[0] - x[1]);
  } else if constexpr (kRadix == 4) {
    butterfly4(x[0], x[1], x[2], x[3]);
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) to.set(k * span, x[k]);
  } else if constexpr (kRadix == 8) {
    butterfly4(x[0], x[2], x[4], x[6]);
    butterfly4(x[1], x[3], x[5], x[7]);
    V root_half = splat<V>(std::numbers::sqrt2_v<T> / 2);
    Z first = x[3].minus_i(x[3]);
    Z third = x[7].plus_i(x[7]);
    to.set(0, x[0] + x[1]);
    to.set(4 * span, x[0] - x[1]);
    to.set(span, x[2].plus(first, root_half));
    to.set(5 * span, x[2].minus(first, root_half));
    to.set(2 * span, x[4].minus_i(x[5]));
    to.set(6 * span, x[4].plus_i(x[5]));
    to.set(3 * span, x[6].minus(third, root_half));
    to.set(7 * span, x[6].plus(third, root_half));
  } else {
    // Terms k and kRadix - k share their cosines' sum and their sines'.
    Z total = x[0];
#pragma GCC unroll 4
    for (int q = 1; 2 * q < kRadix; ++q) {
      x[kRadix - q] = std::exchange(x[q], x[q] + x[kRadix - q]) - x[kRadix - q];
      total = total + x[q];
    }
    to.set(0, total);
#pragma GCC unroll 4
    for (int k = 1; 2 * k < kRadix; ++k) {
      Z even = x[0].plus(x[1], splat<V>(roots[2 * k]));
      Z odd = x[kRadix - 1] * splat<V>(roots[2 * k + 1]);
#pragma GCC unroll 4
      for (int q = 2; 2 * q < kRadix; ++q) {
        Z root = Z::all(roots + 2 * (k * q % kRadix));
        even = even.plus(x[q], root.re);
        odd = odd.plus(x[kRadix - q], root.im);
      }
      to.set(k * span, even.plus_i(odd));
      to.set((kRadix - k) * span, even.minus_i(odd));
    }
  }
}

// The first pass, which has no twiddles, as it loads a tile.
template <class T, int kRadix>
HWY_NOINLINE void loading_pass(const TilePasses& all, PairedColumns<T> from, Elements<T> to,
                               Upcoming& given) {
  Upcoming ahead = given;
  const T* const roots = reinterpret_cast<const T*>(all.passes[0].roots);
  for (const int32_t *source = all.sources, *end = source + all.length; source != end;) {
    Complexes<T> x[kRadix] = {};
#pragma GCC unroll 8
    for (int q = 0; q < kRadix; ++q) x[q] = from.get(*source++);
    look_ahead<T, kRadix>(ahead);
    butterfly(x, roots, to, 1);
    to.skip(kRadix);
  }
  given.address = ahead.address;
}

// Over `count` elements. The target is the tile itself, or for the last pass the result.
template <class T, int kRadix, class Target>
HWY_NOINLINE void pass_in_registers(const FftPass& pass, Elements<T> at, int64_t count, Target to,
                                    Upcoming& given) {
  Upcoming ahead = given;
  const int64_t span = pass.span;
  const T* const roots = reinterpret_cast<const T*>(pass.roots);
  for (; count > 0; count -= kRadix * span, at.skip((kRadix - 1) * span)) {
    const T* twiddle = reinterpret_cast<const T*>(pass.twiddles);
    for (int64_t j = 0; j < span; ++j, at.skip(1), to.skip(1)) {
      Complexes<T> x[kRadix] = {};
#pragma GCC unroll 8
      for (int q = 0; q < kRadix; ++q) x[q] = at.get(q * span);
      if (j > 0) {
#pragma GCC unroll 8
        for (int q = 1; q < kRadix; ++q, twiddle += 2) x[q] = x[q] * Complexes<T>::all(twiddle);
      }
      look_ahead<T, kRadix>(ahead);
      if constexpr (std::is_same_v<Target, Elements<T>>) to = at;
      butterfly(x, roots, to, span);
    }
  }
  given.address = ahead.address;
}

// The same for any odd radix. Two pairs of terms at a time hide the latency of their sums. If that
// leaves one over, it is the last pair again.
template <class T>
HWY_NOINLINE void pass_in_memory(const FftPass& pass, Elements<T> at, int64_t count,
                                 Elements<T> spare) {
  using Z = Complexes<T>;
  const int64_t radix = pass.radix;
  const int64_t span = pass.span;
  const T* const roots = reinterpret_cast<const T*>(pass.roots);
  for (; count > 0; count -= radix * span, at.skip((radix - 1) * span)) {
    for (int64_t j = 0; j < span; ++j, at.skip(1)) {
      const Z first = at.get(0);
      Z total = first;
      for (int64_t q = 1; 2 * q < radix; ++q) {
        Z a = at.get(q * span);
        Z b = at.get((radix - q) * span);
        if (j > 0) {
          const T* twiddles = reinterpret_cast<const T*>(pass.twiddles) + 2 * (j - 1) * (radix - 1);
          a = a * Z::all(twiddles + 2 * (q - 1));
          b = b * Z::all(twiddles + 2 * (radix - q - 1));
        }
        spare.set(2 * q - 2, a + b);
        spare.set(2 * q - 1, a - b);
        total = total + (a + b);
      }
      at.set(0, total);
      for (int64_t k = 1; 2 * k < radix; k += 2) {
        Z even[2] = {first, first};
        Z odd[2] = {Z::zero(), Z::zero()};
        int64_t turn[2] = {};
        for (int64_t q = 0; q + 1 < radix; q += 2) {
#pragma GCC unroll 2
          for (int64_t i = 0; i < 2; ++i) {
            turn[i] += k + i;
            turn[i] -= turn[i] >= radix ? radix : 0;
            Z root = Z::all(roots + 2 * turn[i]);
            even[i] = even[i].plus(spare.get(q), root.re);
            odd[i] = odd[i].plus(spare.get(q + 1), root.im);
          }
        }
#pragma GCC unroll 2
        for (int64_t i = 0; i < 2; ++i) {
          at.set((k + i) * span, even[i].plus_i(odd[i]));
          at.set((radix - k - i) * span, even[i].minus_i(odd[i]));
        }
      }
    }
  }
}

// clang-format off
template <class T>
void pass_in_place(const FftPass& pass, Elements<T> at, int64_t count, Elements<T> spare,
                   Upcoming& ahead) {
  switch (pass.radix) {
    case 2: return pass_in_registers<T, 2>(pass, at, count, at, ahead);
    case 3: return pass_in_registers<T, 3>(pass, at, count, at, ahead);
    case 4: return pass_in_registers<T, 4>(pass, at, count, at, ahead);
    case 5: return pass_in_registers<T, 5>(pass, at, count, at, ahead);
    case 7: return pass_in_registers<T, 7>(pass, at, count, at, ahead);
    case 8: return pass_in_registers<T, 8>(pass, at, count, at, ahead);
    default: return pass_in_memory<T>(pass, at, count, spare);
  }
}
// clang-format on

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
