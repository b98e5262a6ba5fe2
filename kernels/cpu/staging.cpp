#include "kernels/cpu/staging.h"

#include <array>
#include <bit>
#include <cstdlib>

#define HWY_TARGET_INCLUDE "kernels/cpu/staging.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE void copy_row(T* to, const T* from, int64_t count) {
  Tag<T> tag;
  int64_t i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
  if constexpr (kHasMaskedAccess<Tag<T>>) {
    if (i < count) hn::StoreU(load_first(tag, from + i, count - i), tag, to + i);
  } else {
    for (; i < count; ++i) to[i] = from[i];
  }
}

template <class T>
HWY_INLINE void fill_row(T* to, T value, int64_t count) {
  for (int64_t i = 0; i < count; i += kLanes<T>) {
    hn::StoreU(splat<Vector<T>>(value), Tag<T>(), to + i);
  }
}

// Doubling what is there already takes far fewer steps than copying a short row again and again.
template <class T>
HWY_INLINE void repeat_row(T* to, const T* from, int64_t rows, int64_t columns) {
  copy_row(to, from, columns);
  for (int64_t done = 1; done < rows; done *= 2) {
    copy_row(to + done * columns, to, std::min(done, rows - done) * columns);
  }
}

// The inner loop goes the way that `from` is closer together. `to` is in the nearest cache.
template <class T>
HWY_INLINE void copy_one_by_one(T* to, const T* from, const Lattice& lattice) {
  auto [first, rows, row_stride, columns, column_stride] = lattice;
  int64_t to_row_stride = columns;
  int64_t to_column_stride = 1;
  if (rows >= 4 && std::abs(row_stride) < std::abs(column_stride)) {
    std::swap(rows, columns);
    std::swap(row_stride, column_stride);
    std::swap(to_row_stride, to_column_stride);
  }
  for (int64_t row = 0; row < rows; ++row) {
#pragma GCC unroll 4
    for (int64_t column = 0; column < columns; ++column) {
      to[row * to_row_stride + column * to_column_stride] =
          from[row * row_stride + column * column_stride];
    }
  }
}

template <class T>
void gather(std::byte* to_bytes, const std::byte* from_bytes, const Lattice& lattice) {
  auto [first, rows, row_stride, columns, column_stride] = lattice;
  T* to = reinterpret_cast<T*>(to_bytes);
  const T* from = reinterpret_cast<const T*>(from_bytes) + first;
  if (column_stride == 1 && row_stride == 0 && columns < 2 * kLanes<T>) {
    repeat_row(to, from, rows, columns);
  } else if (column_stride == 1) {
    for (int64_t r = 0; r < rows; ++r) copy_row(to + r * columns, from + r * row_stride, columns);
  } else if (column_stride == 0) {
    for (int64_t r = 0; r < rows; ++r) fill_row(to + r * columns, from[r * row_stride], columns);
  } else {
    copy_one_by_one(to, from, lattice);
  }
}

void gather_indices(std::byte* to_bytes, const std::byte* /*from*/, const Lattice& lattice) {
  using V = Vector<uint64_t>;
  auto [first, rows, row_stride, columns, column_stride] = lattice;
  auto* to = reinterpret_cast<uint64_t*>(to_bytes);
  V ramp = hn::Mul(hn::Iota(Tag<uint64_t>(), 0), splat<V>(static_cast<uint64_t>(column_stride)));
  V step = splat<V>(static_cast<uint64_t>(column_stride * kLanes<uint64_t>));
  for (int64_t row = 0; row < rows; ++row, to += columns) {
    V indices = hn::Add(ramp, splat<V>(static_cast<uint64_t>(first + row * row_stride)));
    for (int64_t i = 0; i < columns; i += kLanes<uint64_t>, indices = hn::Add(indices, step)) {
      hn::StoreU(indices, Tag<uint64_t>(), to + i);
    }
  }
}

// By the logarithm of the element's size.
constexpr std::array<Gatherer, 4> kGatherers = {gather<uint8_t>, gather<uint16_t>, gather<uint32_t>,
                                                gather<uint64_t>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

template <size_t kBytes>
void scatter(std::byte* to, const std::byte* from, const Lattice& lattice) {
  auto [first, rows, row_stride, columns, column_stride] = lattice;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column, from += kBytes) {
      int64_t index = first + row * row_stride + column * column_stride;
      std::memcpy(to + index * int64_t{kBytes}, from, kBytes);
    }
  }
}

size_t log2_of(int64_t element_bytes) {
  return static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(element_bytes)));
}

}  // namespace

Gatherer element_gatherer(Simd level, int64_t element_bytes) {
  return TENON_AT_LEVEL(level, kGatherers)[log2_of(element_bytes)];
}

Gatherer index_gatherer(Simd level) { return TENON_AT_LEVEL(level, gather_indices); }

void scatter_elements(std::byte* to, const std::byte* from, const Lattice& lattice,
                      int64_t element_bytes) {
  constexpr std::array kScatterers = {scatter<1>, scatter<2>, scatter<4>, scatter<8>};
  kScatterers[log2_of(element_bytes)](to, from, lattice);
}

}  // namespace tenon::cpu
#endif
