#include "kernels/cpu/reduce.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/reduce.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class Way, class T>
void reduce_rows(std::byte* to_bytes, const std::byte* from_bytes, int64_t rows, int64_t length) {
  T* to = reinterpret_cast<T*>(to_bytes);
  const T* from = reinterpret_cast<const T*>(from_bytes);
  for (int64_t r = 0; r < rows; ++r)
    to[r] = fold<Way, T>(Elements<T>{from + r * length}, 0, length);
}

// Reduces a strip of kVectors vectors, whose running values stay in registers.
template <class Way, class T, int kVectors>
HWY_INLINE void reduce_strip(T* to, const T* from, int64_t rows, int64_t stride, bool resumes) {
  Tag<T> tag;
  Vector<T> running[kVectors];
  for (int v = 0; v < kVectors; ++v) {
    running[v] = resumes ? hn::LoadU(tag, to + v * kLanes<T>) : identity<Way, T>();
  }
  for (int64_t row = 0; row < rows; ++row) {
    for (int v = 0; v < kVectors; ++v) {
      running[v] = Way::combine(running[v], hn::LoadU(tag, from + row * stride + v * kLanes<T>));
    }
  }
  for (int v = 0; v < kVectors; ++v) hn::StoreU(running[v], tag, to + v * kLanes<T>);
}

template <class Way, class T>
HWY_INLINE void reduce_band(T* to, const T* from, int64_t rows, int64_t stride, int64_t columns,
                            bool resumes) {
  int64_t column = 0;
  for (; column + 4 * kLanes<T> <= columns; column += 4 * kLanes<T>) {
    reduce_strip<Way, T, 4>(to + column, from + column, rows, stride, resumes);
  }
  for (; column + kLanes<T> <= columns; column += kLanes<T>) {
    reduce_strip<Way, T, 1>(to + column, from + column, rows, stride, resumes);
  }
  if (kOneLane || column == columns) return;
  int64_t count = columns - column;
  Vector<T> running = resumes ? load_first(Tag<T>(), to + column, count) : identity<Way, T>();
  for (int64_t row = 0; row < rows; ++row) {
    running = Way::combine(running, load_first(Tag<T>(), from + row * stride + column, count));
  }
  store_first(running, Tag<T>(), to + column, count);
}

template <class Way, class T>
void reduce_columns(std::byte* to, const std::byte* from, int64_t rows, int64_t stride,
                    int64_t columns, bool resumes) {
  // The prefetcher follows only so many long rows at once.
  int64_t band = columns > 4 * kLanes<T> ? 8 : rows;
  int64_t row = 0;
  do {
    reduce_band<Way>(reinterpret_cast<T*>(to), reinterpret_cast<const T*>(from) + row * stride,
                     std::min(band, rows - row), stride, columns, resumes || row > 0);
    row += band;
  } while (row < rows);
}

template <class Way, class T>
constexpr Reducer kReducer = {reduce_rows<Way, T>, reduce_columns<Way, T>};

// Sums and products wrap, so integers of either sign share them.
template <class T, class Wrapping = T>
Reducer reducer_of(Combiner combiner) {
  if (combiner == Combiner::kSum) return kReducer<Sum, Wrapping>;
  if (combiner == Combiner::kProd) return kReducer<Product, Wrapping>;
  return combiner == Combiner::kMax ? kReducer<Maximum, T> : kReducer<Minimum, T>;
}

Reducer reducer(Combiner combiner, DType dtype) {
  if (dtype == DType::kF32) return reducer_of<float>(combiner);
  if (dtype == DType::kF64) return reducer_of<double>(combiner);
  if (dtype == DType::kI32) return reducer_of<int32_t, uint32_t>(combiner);
  if (dtype == DType::kI64) return reducer_of<int64_t, uint64_t>(combiner);
  return reducer_of<uint64_t>(combiner);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Reducer find_reducer(Simd level, Combiner combiner, DType dtype) {
  return TENON_AT_LEVEL(level, reducer)(combiner, dtype);
}

}  // namespace tenon::cpu
#endif
