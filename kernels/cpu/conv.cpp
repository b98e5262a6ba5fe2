#include "kernels/cpu/conv.h"

#include <cstring>
#include <type_traits>

#include "base/scalar.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/conv.cpp"
#include "kernels/cpu/per_level.h"
#include "kernels/cpu/product_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace products;

template <class T, int kRows>
HWY_INLINE void lanewise_tile(const PanelProduct& product, int64_t first_row, int64_t column) {
  Vector<T> sums[kRows];
  const std::byte* rows[kRows];
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    sums[r] = hn::Zero(Tag<T>());
    rows[r] = product.a + product.row_offsets[first_row + r] + column;
  }
  const std::byte* b = product.b + column;
  for (int64_t run = 0; run < product.runs; ++run) {
    int64_t offset = product.run_offsets[run];
    for (int64_t step = 0; step < product.depth;
         ++step, offset += product.a_step, b += product.b_step) {
      Vector<T> factor = load<T>(b);
#pragma GCC unroll 8
      for (int r = 0; r < kRows; ++r)
        sums[r] = multiply_add<T>(load<T>(rows[r] + offset), factor, sums[r]);
    }
  }
  const Sums to = product.sums;
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    std::byte* place = to.data + (first_row + r) * to.row_stride + column;
    store<T>(to.accumulate ? hn::Add(load<T>(place), sums[r]) : sums[r], place);
  }
}

// Returns the first row that it leaves.
template <class T, int kRows>
int64_t lanewise_rows(const PanelProduct& product, int64_t row) {
  for (; row + kRows <= product.rows; row += kRows) {
    for (int64_t v = 0; v < product.vectors; ++v)
      lanewise_tile<T, kRows>(product, row, v * kVectorBytes<T>);
  }
  return row;
}

// Six sums in flight keep the loads busy, and three finish the nine taps of a 3x3 kernel.
template <class T>
void multiply_lanewise(const PanelProduct& product) {
  lanewise_rows<T, 1>(product, lanewise_rows<T, 3>(product, lanewise_rows<T, 6>(product, 0)));
}

template <class T>
constexpr decltype(MatmulKernels::multiply) kLanewise = multiply_lanewise<T>;

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

decltype(MatmulKernels::multiply) lanewise_multiplier(DType dtype, Simd level) {
  return dtype == DType::kF32 ? TENON_AT_LEVEL(level, kLanewise<float>)
                              : TENON_AT_LEVEL(level, kLanewise<double>);
}

}  // namespace tenon::cpu
#endif
