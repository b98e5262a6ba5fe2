#include "kernels/cpu/matmul.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "base/scalar.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/matmul.cpp"
#include "kernels/cpu/per_level.h"
#include "kernels/cpu/product_lanes-inl.h"

#include "kernels/cpu/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace products;

// The portable level takes NEON's tile shapes, so that every processor can test them.
constexpr int kRegisters = HWY_TARGET == HWY_AVX2 ? 16 : 32;
// Each row of a tile needs a general register for its address.
constexpr int kTallestTile = 8;
// 6 x 4 vectors and 6 x 2 are the tiles with the fewest loads for each multiplication.
constexpr int kPanelVectors = kRegisters / 8;

// A tile needs a register for each sum, for each vector of the panel, and for one broadcast.
constexpr int tile_rows(int vectors) {
  return std::min(kTallestTile, (kRegisters - 1 - vectors) / vectors);
}

// What one tile fetches for the next product: one address at each step.
struct Fetch {
  uintptr_t address;
  int64_t step;
};

// Left to choose among x86's three forms, g++ moves sums between registers, and spills some. But
// with one vector it has room, and folds each broadcast into its multiply-add.
template <class T, int kVectors>
HWY_INLINE void accumulate(Vector<T>& sum, Vector<T> a, Vector<T> b) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  if constexpr (std::is_same_v<T, float> && kVectors > 1) {
    auto raw = sum.raw;
    asm("vfmadd231ps %2, %1, %0" : "+v"(raw) : "v"(a.raw), "v"(b.raw));
    sum = Vector<T>{raw};
    return;
  }
#endif
  sum = multiply_add<T>(a, b, sum);
}

template <class T, int kRows, int kVectors>
HWY_INLINE void store_tile(const Vector<T> (&sums)[kRows][kVectors], Sums to) {
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r, to.data = opaque(to.data + to.row_stride)) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      std::byte* place = to.data + v * kVectorBytes<T>;
      store<T>(to.accumulate ? hn::Add(load<T>(place), sums[r][v]) : sums[r][v], place);
    }
  }
}

template <class T, class Stored, int kVectors>
HWY_INLINE void load_panel_row(const std::byte* b, Vector<T> (&panel)[kVectors]) {
  if constexpr (std::is_same_v<Stored, Bf16>) {
    Tag<uint32_t> words;
#pragma GCC unroll 2
    for (int v = 0; v < kVectors; v += 2) {
      auto pairs = load<uint32_t>(b + v * kLanes<T> * kSize<Stored>);
      panel[v] = hn::BitCast(Tag<T>(), hn::ShiftLeft<16>(pairs));
      panel[v + 1] = hn::BitCast(Tag<T>(), hn::And(pairs, hn::Set(words, 0xFFFF0000)));
    }
  } else {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v)
      panel[v] = load<T, Stored>(b + v * kLanes<T> * kSize<Stored>);
  }
}

template <class T, class Stored, int kRows, int kVectors>
HWY_INLINE void tile_step(Vector<T> (&sums)[kRows][kVectors], const std::byte* const (&rows)[kRows],
                          int64_t offset, const std::byte* b) {
  Vector<T> panel[kVectors];
  load_panel_row<T, Stored>(b, panel);
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    Vector<T> a = hn::Set(Tag<T>(), read<T, T>(rows[r] + offset));
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) accumulate<T, kVectors>(sums[r][v], a, panel[v]);
  }
}

// A dense tile has contiguous rows and a packed panel, and takes this many steps at a time. Its
// loop has a tenth fewer instructions, which counts when another thread shares the core. It also
// fetches one chunk of its walk each time.
constexpr int64_t kDenseSteps = 4;

template <class T, class Stored, int kRows, int kVectors, bool kIsDense>
void multiply_tile(const PanelProduct& product, int64_t first_row, Fetch fetch,
                   const volatile Prefetcher::Walk& walk) {
  constexpr int64_t kSteps = kIsDense ? kDenseSteps : 1;
  Vector<T> sums[kRows][kVectors];
  const std::byte* rows[kRows];
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    rows[r] = opaque(product.a + product.row_offsets[first_row + r]);
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) sums[r][v] = hn::Zero(Tag<T>());
  }
  const std::byte* b = product.b;
  const int64_t a_step = kIsDense ? kSize<T> : product.a_step;
  const int64_t b_step = kIsDense ? kVectors * kLanes<T> * kSize<Stored> : product.b_step;
  // What is volatile stays in memory, and leaves the general registers to the rows.
  const std::conditional_t<(kRows > 6), volatile int64_t, int64_t> fetch_step = fetch.step;
  uintptr_t chunk = walk.address;
  volatile int64_t run = 0;
  do {
    int64_t offset = product.run_offsets[run];
    const std::byte* end = b + product.depth * b_step;
#pragma GCC unroll 1
    for (int64_t odd = product.depth % kSteps; odd > 0; --odd, offset += a_step, b += b_step) {
      tile_step<T, Stored>(sums, rows, offset, b);
    }
    while (b != end) {
      if (kIsDense && chunk != walk.end) {
#pragma GCC unroll 4
        for (int64_t line = 0; line < Prefetcher::kChunk; line += kCacheLine) {
          prefetch<kToLevel2>(chunk + line);
        }
        chunk += walk.stride;
      }
#pragma GCC unroll 4
      for (int64_t step = 0; step < kSteps; ++step) {
        prefetch<kToLevel2>(fetch.address);
        fetch.address = opaque(fetch.address + fetch_step);
        tile_step<T, Stored>(sums, rows, offset + step * a_step, b + step * b_step);
      }
      offset = opaque(offset + kSteps * a_step);
      b = opaque(b + kSteps * b_step);
    }
    run = run + 1;
  } while (run < product.runs);
  const Sums& to = product.sums;
  store_tile<T>(sums, {to.data + first_row * to.row_stride, to.row_stride, to.accumulate});
}

using Tile = void (*)(const PanelProduct&, int64_t first_row, Fetch,
                      const volatile Prefetcher::Walk&);

// Only the tiles that do most of the work repay a second copy of their code.
template <class T>
constexpr bool has_dense_form(int rows, int vectors) {
  return std::is_same_v<T, float> && HWY_TARGET != HWY_SCALAR && rows + 2 >= tile_rows(vectors);
}

// By height, less one.
using Tiles = std::array<Tile, kTallestTile>;

template <class T, class Stored, int kVectors, bool kIsDense, int... kRow>
constexpr Tiles tiles_of_width(std::integer_sequence<int, kRow...>) {
  constexpr bool kWidens = !std::is_same_v<T, Stored>;
  return {multiply_tile<T, Stored, kRow + 1, kVectors,
                        (kWidens || (kIsDense && has_dense_form<T>(kRow + 1, kVectors)))>...};
}

// By width, less one.
template <class T, class Stored, bool kIsDense, int... kVectors>
constexpr std::array kTiles = {tiles_of_width<T, Stored, kVectors, kIsDense>(
    std::make_integer_sequence<int, tile_rows(kVectors)>())...};

HWY_INLINE void multiply_in_tiles(const PanelProduct& product, const Tiles& by_height,
                                  Prefetcher* prefetcher) {
  static constexpr std::array kTallest = {tile_rows(1), tile_rows(2), tile_rows(3), tile_rows(4)};
  // Tiles of nearly equal height, because a short one cannot hide its loads.
  int64_t tallest = kTallest[product.vectors - 1];
  int64_t tiles = (product.rows + tallest - 1) / tallest;
  int64_t height = product.rows / tiles;
  int64_t taller = product.rows % tiles;

  // The tiles take a line from each row in turn, or share one stretch of memory evenly. A
  // lone tile is already bound by its own loads.
  const Lookahead& next = product.lookahead;
  int64_t steps = product.runs * product.depth;
  int64_t step =
      next.stride != 0 ? next.stride : std::min(kCacheLine, next.bytes / (tiles * steps) + 1);
  int64_t share = next.stride != 0 ? kCacheLine : step * steps;
  Prefetcher::Walk walk;
  for (int64_t tile = 0, row = 0; tile < tiles; ++tile) {
    Fetch fetch = {as_number(product.b), 0};
    if (tiles > 1 && tile * share < next.bytes) fetch = {as_number(next.data) + tile * share, step};
    int64_t rows = height + (tile < taller ? 1 : 0);
    if (prefetcher != nullptr)
      walk = prefetcher->take(product.runs * (product.depth / kDenseSteps));
    by_height[rows - 1](product, row, fetch, walk);
    row += rows;
  }
}

template <class T>
void multiply(const PanelProduct& product) {
  bool is_dense = product.a_step == kSize<T> && product.depth >= kDenseSteps &&
                  product.b_step == product.vectors * kVectorBytes<T>;
  const auto& by_width =
      is_dense ? kTiles<T, T, true, 1, 2, 3, 4> : kTiles<T, T, false, 1, 2, 3, 4>;
  multiply_in_tiles(product, by_width[product.vectors - 1],
                    is_dense ? product.prefetcher : nullptr);
}

template <class Stored>
void multiply_widening(const PanelProduct& product) {
  const auto& by_width = kTiles<float, Stored, true, kPanelVectors, MatmulKernels::kWidestPanel>;
  multiply_in_tiles(product, by_width[product.vectors == kPanelVectors ? 0 : 1],
                    product.prefetcher);
}

// Without vectors, widening takes too long to repeat for each tile.
template <class T, class Stored>
constexpr MatmulKernels::Multiply widening_multiplier() {
  if constexpr (std::is_same_v<T, float> && HWY_TARGET != HWY_SCALAR) {
    return multiply_widening<Stored>;
  } else {
    return nullptr;
  }
}

template <class T, class Stored, int kRows, int kColumns>
HWY_INLINE void inner_product_tile(const Matrix& a, const Matrix& b, int64_t depth,
                                   const Sums& to) {
  Tag<T> d;
  Vector<T> sums[kRows][kColumns];
  for (auto& row : sums) std::fill_n(row, kColumns, hn::Zero(d));
  auto step = [&](int64_t k, auto load_a, auto load_b) HWY_ATTR {
#pragma GCC unroll 4
    for (int c = 0; c < kColumns; ++c) {
      const std::byte* column = b.data + c * b.column_stride + k * kSize<Stored>;
      // The first-level cache has too few misses in flight to keep main memory busy.
      prefetch<kToLevel2>(as_number(column) + kColumns * b.column_stride);
      Vector<T> weights = load_b(column);
#pragma GCC unroll 2
      for (int r = 0; r < kRows; ++r) {
        Vector<T> row = load_a(a.data + r * a.row_stride + k * kSize<T>);
        sums[r][c] = multiply_add<T>(row, weights, sums[r][c]);
      }
    }
  };
  int64_t k = 0;
  for (; k + kLanes<T> <= depth; k += kLanes<T>) {
    step(
        k, [](auto from) HWY_ATTR { return load<T>(from); },
        [](auto from) HWY_ATTR { return load<T, Stored>(from); });
  }
  if (int64_t left = depth - k; left > 0) {
    step(
        k, [left](auto from) HWY_ATTR { return load_first<T>(from, left); },
        [left](auto from) HWY_ATTR { return load_first<T, Stored>(from, left); });
  }
#pragma GCC unroll 2
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 4
    for (int c = 0; c < kColumns; ++c) {
      T* place = reinterpret_cast<T*>(to.data + r * to.row_stride) + c;
      T sum = hn::GetLane(hn::SumOfLanes(d, sums[r][c]));
      *place = to.accumulate ? *place + sum : sum;
    }
  }
}

template <class T, class Stored, int kRows>
void inner_product_rows(const Matrix& a, const Matrix& b, int64_t depth, int64_t columns, Sums to) {
  // Four sums in flight cover the latency of a multiply-add.
  constexpr int kTogether = 4;
  int64_t column = 0;
  for (; column + kTogether <= columns; column += kTogether, to.data += kTogether * kSize<T>) {
    inner_product_tile<T, Stored, kRows, kTogether>(a, b.from(0, column), depth, to);
  }
  for (; column < columns; ++column, to.data += kSize<T>) {
    inner_product_tile<T, Stored, kRows, 1>(a, b.from(0, column), depth, to);
  }
}

template <class T>
void inner_products(const Matrix& a, const Matrix& b, int64_t rows, int64_t depth, int64_t columns,
                    const Sums& sums) {
  static_assert(MatmulKernels::kMostInnerProductRows == 2);
  with_stored_type<T>(b, [&]<class Stored>(Stored) {
    auto multiply_rows =
        rows == 1 ? inner_product_rows<T, Stored, 1> : inner_product_rows<T, Stored, 2>;
    multiply_rows(a, b, depth, columns, sums);
  });
}

template <class T>
void add(const std::byte* from, int64_t from_stride, int64_t rows, int64_t vectors,
         const Sums& sums) {
  const Sums to = sums;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t offset = 0; offset < vectors * kVectorBytes<T>; offset += kVectorBytes<T>) {
      std::byte* place = to.data + row * to.row_stride + offset;
      Vector<T> part = load<T>(from + row * from_stride + offset);
      store<T>(to.accumulate ? hn::Add(load<T>(place), part) : part, place);
    }
  }
}

template <class T>
constexpr MatmulKernels kKernels = {kLanes<T>,
                                    kPanelVectors,
                                    tile_rows(kPanelVectors),
                                    multiply<T>,
                                    widening_multiplier<T, F16>(),
                                    widening_multiplier<T, Bf16>(),
                                    inner_products<T>,
                                    pack<T>,
                                    add<T>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const MatmulKernels& matmul_kernels(DType dtype, Simd level) {
  if (dtype == DType::kF32) return TENON_AT_LEVEL(level, kKernels<float>);
  if (dtype == DType::kF64) return TENON_AT_LEVEL(level, kKernels<double>);
  return TENON_AT_LEVEL(Simd::kPortable, kKernels<uint64_t>);
}

}  // namespace tenon::cpu
#endif
