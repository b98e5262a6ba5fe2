// The loops of RowKernels.
#include <algorithm>
#include <cmath>

#include "kernels/cpu/linalg.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/linalg_rows.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace linalg;

#if HWY_TARGET == HWY_SCALAR

// One lane cannot hold a complex number, so here a vector is a T.
template <class T>
struct Numbers {
  using V = T;
  using Factor = T;
  static constexpr int64_t kCount = 1;

  struct Whole {
    V load(const T* from) const { return *from; }
    void store(V x, T* to) const { *to = x; }
  };
  struct First : Whole {
    explicit First(int64_t /*count*/) {}
  };
  struct Dot {
    void add(V a, V x) { sum += times(a, conjugate(x)); }
    T total() const { return sum; }

    T sum = 0;
  };

  static Factor factor(T x) { return x; }
  // std::complex would test each product for NaN.
  static V times(Factor a, V x) {
    if constexpr (kIsComplex<T>) {
      return {a.real() * x.real() - a.imag() * x.imag(), a.real() * x.imag() + a.imag() * x.real()};
    } else {
      return a * x;
    }
  }
  static V plus_times(V y, Factor a, V x) { return y + times(a, x); }
  static V minus_times(V y, Factor a, V x) { return y - times(a, x); }
  static V over(V x, Real<T> divisor) { return x / divisor; }
};

#else

// Vectors of T, in which the parts of complex numbers alternate.
template <class T>
struct Numbers {
  using R = Real<T>;
  using V = Vector<R>;
  static constexpr Tag<R> kTag{};
  static constexpr int64_t kCount = kLanes<R> / kParts<T>;

  struct Factor {
    V real;
    V crossed;  // What multiplies the swapped parts.
  };
  struct Whole {
    HWY_INLINE V load(const T* from) const {
      return hn::LoadU(kTag, reinterpret_cast<const R*>(from));
    }
    HWY_INLINE void store(V x, T* to) const { hn::StoreU(x, kTag, reinterpret_cast<R*>(to)); }
  };
  struct First {
    HWY_INLINE explicit First(int64_t count) : parts(count * kParts<T>) {}
    HWY_INLINE V load(const T* from) const {
      return load_first(kTag, reinterpret_cast<const R*>(from), parts);
    }
    HWY_INLINE void store(V x, T* to) const {
      store_first(x, kTag, reinterpret_cast<R*>(to), parts);
    }

    int64_t parts;
  };
  // The sum of a * conjugate(x).
  struct Dot {
    HWY_INLINE Dot() : straight(hn::Zero(kTag)), crossed(straight) {}
    HWY_INLINE void add(V a, V x) {
      straight = hn::MulAdd(a, x, straight);
      if constexpr (kIsComplex<T>) crossed = hn::MulAdd(a, hn::Reverse2(kTag, x), crossed);
    }
    HWY_INLINE T total() const {
      if constexpr (kIsComplex<T>) {
        return {sum_of(straight), sum_of(hn::OddEven(crossed, hn::Neg(crossed)))};
      } else {
        return sum_of(straight);
      }
    }

    V straight;
    V crossed;
  };

  HWY_INLINE static R sum_of(V x) { return hn::GetLane(hn::SumOfLanes(kTag, x)); }
  HWY_INLINE static Factor factor(T x) {
    V imaginary = splat<V>(std::imag(x));
    return {splat<V>(std::real(x)), hn::OddEven(imaginary, hn::Neg(imaginary))};
  }
  HWY_INLINE static V times(Factor a, V x) {
    V y = hn::Mul(a.real, x);
    if constexpr (kIsComplex<T>) y = hn::MulAdd(a.crossed, hn::Reverse2(kTag, x), y);
    return y;
  }
  HWY_INLINE static V plus_times(V y, Factor a, V x) {
    if constexpr (kIsComplex<T>) y = hn::MulAdd(a.crossed, hn::Reverse2(kTag, x), y);
    return hn::MulAdd(a.real, x, y);
  }
  HWY_INLINE static V minus_times(V y, Factor a, V x) {
    if constexpr (kIsComplex<T>) y = hn::NegMulAdd(a.crossed, hn::Reverse2(kTag, x), y);
    return hn::NegMulAdd(a.real, x, y);
  }
  HWY_INLINE static V over(V x, R divisor) { return hn::Div(x, splat<V>(divisor)); }
};

#endif

// Calls body(index, access) for each vector of a row. `access` loads and stores no more than is
// left.
template <class T, class Body>
HWY_INLINE void for_each_vector(int64_t count, const Body& body) {
  using N = Numbers<T>;
  int64_t i = 0;
  for (; i + N::kCount <= count; i += N::kCount) body(i, typename N::Whole());
  if constexpr (N::kCount > 1) {
    if (i < count) body(i, typename N::First(count - i));
  }
}

// The same for strips of up to four vectors, which cover the latency of a chain down the rows. It
// calls body(index, how many vectors, access).
template <class T, class Body>
HWY_INLINE void for_each_strip(int64_t count, const Body& body) {
  using N = Numbers<T>;
  // A complex number has twice the work, and a lone lane repays no more code.
  constexpr int kWidest = kIsComplex<T> || kOneLane ? 2 : 4;
  typename N::Whole whole;
  int64_t i = 0;
  for (; i + kWidest * N::kCount <= count; i += kWidest * N::kCount) {
    body(i, std::integral_constant<int, kWidest>(), whole);
  }
  int64_t vectors = (count - i) / N::kCount;
  if constexpr (kWidest == 4) {
    if (vectors == 3) body(i, std::integral_constant<int, 3>(), whole);
    if (vectors == 2) body(i, std::integral_constant<int, 2>(), whole);
  }
  if (vectors == 1) body(i, std::integral_constant<int, 1>(), whole);
  if constexpr (N::kCount > 1) {
    i += vectors * N::kCount;
    if (i < count) body(i, std::integral_constant<int, 1>(), typename N::First(count - i));
  }
}

template <class T>
void scale(const Block<T>& to_block, const Block<T>& from_block, T factor) {
  using N = Numbers<T>;
  const Block<T> to = to_block;
  const Block<T> from = from_block;
  auto by = N::factor(factor);
  for (int64_t row = 0; row < from.rows; ++row) {
    for_each_vector<T>(from.columns, [&](int64_t i, auto access) HWY_ATTR {
      access.store(N::times(by, access.load(from[row] + i)), to[row] + i);
    });
  }
}

#if HWY_TARGET != HWY_SCALAR

// 16 bytes from every few rows, side by side. Loads do this half of a transposition, which spares
// the one port that shuffles.
template <class D>
HWY_INLINE hn::Vec<D> load_pieces(D tag, const hn::TFromD<D>* from, int64_t stride) {
  if constexpr (hn::MaxLanes(D()) * sizeof(*from) == 16) {
    return hn::LoadU(tag, from);
  } else {
    hn::Half<D> half;
    return hn::Combine(tag, load_pieces(half, from + hn::MaxLanes(half) * stride, stride),
                       load_pieces(half, from, stride));
  }
}

// A vector's worth of rows, and 16 bytes of each, at a time. The last ones overlap those before.
template <class R>
void transpose_in_vectors(const Block<R> to, const Block<R> from, R sign) {
  constexpr int64_t kPiece = 16 / sizeof(R);
  Tag<R> tag;
  for (int64_t row = 0; row < from.rows; row += kLanes<R>) {
    row = std::min(row, from.rows - kLanes<R>);
    for (int64_t column = 0; column < from.columns; column += kPiece) {
      column = std::min(column, from.columns - kPiece);
      auto get = [&](int64_t i) HWY_ATTR {
        return hn::Mul(load_pieces(tag, from[row + i] + column, from.stride), hn::Set(tag, sign));
      };
      auto put_two = [&](int64_t i, Vector<R> a, Vector<R> b) HWY_ATTR {
        hn::StoreU(hn::InterleaveLower(tag, a, b), tag, to[column + i] + row);
        hn::StoreU(hn::InterleaveUpper(tag, a, b), tag, to[column + i + 1] + row);
      };
      Vector<R> a = get(0);
      Vector<R> b = get(1);
      if constexpr (kPiece == 2) {
        put_two(0, a, b);
      } else {
        Vector<R> c = get(2);
        Vector<R> d = get(3);
        put_two(0, hn::InterleaveLower(tag, a, c), hn::InterleaveLower(tag, b, d));
        put_two(2, hn::InterleaveUpper(tag, a, c), hn::InterleaveUpper(tag, b, d));
      }
    }
  }
}

#endif

template <class T>
void transpose(const Block<T>& to_block, const Block<T>& from_block, Real<T> sign,
               bool conjugates) {
  const Block<T> to = to_block;
  const Block<T> from = from_block;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (!kIsComplex<T>) {
    if (from.rows >= kLanes<T> && from.columns * sizeof(T) >= 16) {
      return transpose_in_vectors(to, from, sign);
    }
  }
#endif
  [[maybe_unused]] Real<T> imaginary_sign = conjugates ? -sign : sign;
  for (int64_t column = 0; column < from.columns; ++column) {
    for (int64_t row = 0; row < from.rows; ++row) {
      T x = from[row][column];
      if constexpr (kIsComplex<T>) {
        to[column][row] = {sign * x.real(), imaginary_sign * x.imag()};
      } else {
        to[column][row] = sign * x;
      }
    }
  }
}

// Unlike a product with the reciprocal, this gives exactly 1 for a real divisor itself, and does
// not overflow for a subnormal one.
template <class T>
void divide(T* x, int64_t count, T divisor) {
  using N = Numbers<T>;
  Real<T> size = std::imag(divisor) == 0 ? std::real(divisor) : std::abs(divisor);
  auto turn = N::factor(conjugate(divisor) / size);
  for_each_vector<T>(count, [&](int64_t i, auto access) HWY_ATTR {
    auto quotient = N::over(access.load(x + i), size);
    access.store(kIsComplex<T> ? N::times(turn, quotient) : quotient, x + i);
  });
}

template <class T>
void swap(T* x, T* y, int64_t count) {
  for_each_vector<T>(count, [&](int64_t i, auto access) HWY_ATTR {
    auto old = access.load(x + i);
    access.store(access.load(y + i), x + i);
    access.store(old, y + i);
  });
}

template <class T>
int64_t find_largest(const T* x, int64_t count) {
  int64_t found = 0;
  if constexpr (kIsComplex<T> || kOneLane) {
    Real<T> peak = 0;
    for (int64_t i = 0; i < count; ++i) {
      Real<T> size = std::abs(std::real(x[i])) + std::abs(std::imag(x[i]));
      if (size > peak) peak = size, found = i;
    }
  } else {
    Tag<T> tag;
    Vector<T> peak = hn::Zero(tag);
    for_each_strip<T>(count, [&](int64_t i, auto vectors, auto access) HWY_ATTR {
      Vector<T> own = hn::Abs(access.load(x + i));
      for (int v = 1; v < vectors.value; ++v)
        own = larger(hn::Abs(access.load(x + i + v * kLanes<T>)), own);
      peak = larger(own, peak);
    });
    peak = hn::MaxOfLanes(tag, peak);
    for (int64_t i = 0; i < count; i += kLanes<T>) {
      Vector<T> own =
          i + kLanes<T> <= count ? hn::LoadU(tag, x + i) : load_first(tag, x + i, count - i);
      int64_t lane = hn::FindFirstTrue(tag, hn::Eq(hn::Abs(own), peak));
      if (lane >= 0) return std::min(i + lane, count - 1);
    }
  }
  return found;
}

template <class T, int kRows>
HWY_INLINE void dot_some_rows(T* to, const Block<T> rows, const T* x) {
  typename Numbers<T>::Dot dots[kRows];
  for_each_vector<T>(rows.columns, [&](int64_t i, auto access) HWY_ATTR {
    auto shared = access.load(x + i);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) dots[row].add(access.load(rows[row] + i), shared);
  });
#pragma GCC unroll 4
  for (int row = 0; row < kRows; ++row) to[row] = dots[row].total();
}

template <class T>
void dot_rows(T* to, const Block<T>& rows, const T* x) {
  int64_t row = 0;
  for (; row + 4 <= rows.rows; row += 4) dot_some_rows<T, 4>(to + row, rows.from(row, 0), x);
  for (; row < rows.rows; ++row) dot_some_rows<T, 1>(to + row, rows.from(row, 0), x);
}

template <class T>
void subtract_rows(T* y, const Block<T>& block, const Weights<T>& given, T factor) {
  using N = Numbers<T>;
  const Block<T> rows = block;
  const Weights<T> weights = given;
  for_each_strip<T>(rows.columns, [&](int64_t i, auto vectors, auto access) HWY_ATTR {
    typename N::V sums[vectors.value];
    for (int v = 0; v < vectors.value; ++v) sums[v] = access.load(y + i + v * N::kCount);
    for (int64_t row = 0; row < rows.rows; ++row) {
      auto weight = N::factor(weights[row]);
#pragma GCC unroll 4
      for (int v = 0; v < vectors.value; ++v) {
        sums[v] = N::minus_times(sums[v], weight, access.load(rows[row] + i + v * N::kCount));
      }
    }
    for (int v = 0; v < vectors.value; ++v) {
      access.store(N::times(N::factor(factor), sums[v]), y + i + v * N::kCount);
    }
  });
}

// A strip of each term's row stays in registers, while it goes down the rows.
template <class T, class... Terms>
void subtract_outers(const Block<T>& block, const Terms&... given) {
  using N = Numbers<T>;
  constexpr int kTerms = sizeof...(Terms);
  const Block<T> rows = block;
  const Outer<T> terms[] = {given...};
  for_each_strip<T>(rows.columns, [&](int64_t i, auto vectors, auto access) HWY_ATTR {
    typename N::V shared[kTerms][vectors.value];
    for (int t = 0; t < kTerms; ++t) {
      for (int v = 0; v < vectors.value; ++v)
        shared[t][v] = access.load(terms[t].row + i + v * N::kCount);
    }
    for (int64_t row = 0; row < rows.rows; ++row) {
      typename N::Factor weights[kTerms] = {};
      for (int t = 0; t < kTerms; ++t) weights[t] = N::factor(terms[t].weights[row]);
#pragma GCC unroll 4
      for (int v = 0; v < vectors.value; ++v) {
        T* place = rows[row] + i + v * N::kCount;
        auto x = access.load(place);
        for (int t = 0; t < kTerms; ++t) x = N::minus_times(x, weights[t], shared[t][v]);
        access.store(x, place);
      }
    }
  });
}

template <class R>
void rotate(const Block<R>& block, const Rotation<R>* rotations) {
  using N = Numbers<R>;
  const Block<R> rows = block;
  for_each_strip<R>(rows.columns, [&](int64_t i, auto vectors, auto access) HWY_ATTR {
    typename N::V x[vectors.value];
    R* place = rows.data + i;
    for (int v = 0; v < vectors.value; ++v) x[v] = access.load(place + v * N::kCount);
    for (int64_t row = 0; row + 1 < rows.rows; ++row, place += rows.stride) {
      auto cosine = N::factor(rotations[row].cosine);
      auto sine = N::factor(rotations[row].sine);
#pragma GCC unroll 4
      for (int v = 0; v < vectors.value; ++v) {
        auto y = access.load(place + rows.stride + v * N::kCount);
        access.store(N::plus_times(N::times(sine, y), cosine, x[v]), place + v * N::kCount);
        x[v] = N::minus_times(N::times(cosine, y), sine, x[v]);
      }
    }
    for (int v = 0; v < vectors.value; ++v) access.store(x[v], place + v * N::kCount);
  });
}

template <class T>
constexpr RowKernels<T> kRowKernels = {Numbers<T>::kCount,
                                       scale<T>,
                                       transpose<T>,
                                       divide<T>,
                                       swap<T>,
                                       find_largest<T>,
                                       dot_rows<T>,
                                       subtract_rows<T>,
                                       subtract_outers<T, Outer<T>>,
                                       subtract_outers<T, Outer<T>, Outer<T>>,
                                       rotate<Real<T>>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu::linalg {

template <class T>
const RowKernels<T>& row_kernels(Simd level) {
  return TENON_AT_LEVEL(level, kRowKernels<T>);
}

template const RowKernels<float>& row_kernels(Simd);
template const RowKernels<double>& row_kernels(Simd);
template const RowKernels<std::complex<float>>& row_kernels(Simd);
template const RowKernels<std::complex<double>>& row_kernels(Simd);

}  // namespace tenon::cpu::linalg
#endif
