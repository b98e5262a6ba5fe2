#include "kernels/cpu/arg_reduce.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/arg_reduce.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Where `challenger` takes the place of an earlier `holder`.
template <class Way, class V>
HWY_INLINE auto beats(V challenger, V holder) {
  auto wins =
      std::is_same_v<Way, Maximum> ? hn::Gt(challenger, holder) : hn::Lt(challenger, holder);
  if constexpr (Floats<V>) {
    return hn::Or(wins, hn::AndNot(hn::IsNaN(holder), hn::IsNaN(challenger)));
  } else {
    return wins;
  }
}

// Finds the best block by values alone, and then looks for the element in that block only.
template <class Way, class T>
HWY_INLINE int64_t search_row(const T* row, int64_t length) {
  using V = Vector<T>;
  constexpr int64_t kBlock = 32 * kLanes<T>;
  Tag<T> tag;
  V best = identity<Way, T>();
  int64_t i = 0;
  for (int64_t first = 0; first < length; first += kBlock) {
    V extreme = splat<V>(fold<Way, T>(Elements<T>{row}, first, std::min(first + kBlock, length)));
    if (hn::AllFalse(tag, beats<Way>(extreme, best))) continue;
    best = extreme;
    i = first;
  }
  // The element is there, so no lane past the row's end comes before it.
  for (;; i += kLanes<T>) {
    V values =
        i + kLanes<T> <= length ? hn::LoadU(tag, row + i) : load_first(tag, row + i, length - i);
    intptr_t lane = hn::FindFirstTrue(tag, hn::Not(beats<Way>(best, values)));
    if (lane >= 0) return i + lane;
  }
}

template <class Way, class T>
void search_rows(int64_t* to, const std::byte* from, int64_t rows, int64_t length) {
  for (int64_t row = 0; row < rows; ++row) {
    to[row] = search_row<Way>(reinterpret_cast<const T*>(from) + row * length, length);
  }
}

// Elements in lanes as wide as their indices'.
template <class T>
HWY_INLINE auto load_wide(const T* from, int64_t count) {
  hn::Rebind<T, Tag<int64_t>> tag;
  auto values = count == kLanes<int64_t> ? hn::LoadU(tag, from) : load_first(tag, from, count);
  if constexpr (sizeof(T) == sizeof(int64_t)) {
    return values;
  } else {
    return hn::PromoteTo(Tag<hwy::MakeWide<T>>(), values);
  }
}

template <class Way, class T>
void search_columns(int64_t* to, const std::byte* from, int64_t rows, int64_t stride,
                    int64_t columns) {
  using Indices = Vector<int64_t>;
  for (int64_t column = 0; column < columns; column += kLanes<int64_t>) {
    const T* top = reinterpret_cast<const T*>(from) + column;
    int64_t count = std::min(kLanes<int64_t>, columns - column);
    auto best = load_wide(top, count);
    Indices indices = splat<Indices>(0);
    for (int64_t row = 1; row < rows; ++row) {
      auto values = load_wide(top + row * stride, count);
      auto wins = beats<Way>(values, best);
      best = hn::IfThenElse(wins, values, best);
      indices = hn::IfThenElse(mask_for<Indices>(wins), splat<Indices>(row), indices);
    }
    store_first(indices, Tag<int64_t>(), to + column, count);
  }
}

template <class T>
ArgReducer arg_reducer_of(Combiner combiner) {
  if (combiner == Combiner::kMax) return {search_rows<Maximum, T>, search_columns<Maximum, T>};
  return {search_rows<Minimum, T>, search_columns<Minimum, T>};
}

ArgReducer arg_reducer(Combiner combiner, DType dtype) {
  if (dtype == DType::kF32) return arg_reducer_of<float>(combiner);
  if (dtype == DType::kF64) return arg_reducer_of<double>(combiner);
  if (dtype == DType::kI32) return arg_reducer_of<int32_t>(combiner);
  if (dtype == DType::kI64) return arg_reducer_of<int64_t>(combiner);
  return arg_reducer_of<uint64_t>(combiner);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

ArgReducer find_arg_reducer(Simd level, Combiner combiner, DType dtype) {
  return TENON_AT_LEVEL(level, arg_reducer)(combiner, dtype);
}

}  // namespace tenon::cpu
#endif
