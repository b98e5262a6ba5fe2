#include "backend/cpu/product/dot_operands.h"

#include <algorithm>

#include "base/collapse.h"

namespace tenon::cpu {
namespace {

template <class Wide, class Narrow>
void widen_rows(int64_t lanes, const Matrix& from, int64_t rows, int64_t columns, std::byte* to,
                int64_t to_stride) {
  const int64_t step = from.column_stride / int64_t{sizeof(Narrow)};
  for (int64_t row = 0; row < rows; ++row, to += to_stride) {
    const auto* __restrict narrow = reinterpret_cast<const Narrow*>(from.at(row, 0));
    auto* __restrict wide = reinterpret_cast<Wide*>(to);
    if (step == 1) {
      std::copy_n(narrow, columns, wide);
    } else {
      for (int64_t c = 0; c < columns; ++c) std::copy_n(narrow + c * step, 1, wide + c);
    }
    std::fill(wide + columns, wide + round_up(columns, lanes), Wide());
  }
}

template <class Wide>
auto widener(DType narrow) {
  if (narrow == DType::kI8) return widen_rows<Wide, int8_t>;
  if (narrow == DType::kI16) return widen_rows<Wide, int16_t>;
  if (narrow == DType::kI32) return widen_rows<Wide, int32_t>;
  if (narrow == DType::kU16) return widen_rows<Wide, uint16_t>;
  if (narrow == DType::kU32) return widen_rows<Wide, uint32_t>;
  return widen_rows<Wide, uint8_t>;
}

}  // namespace

std::optional<Panels> own_panels(const DotProblem& problem, const DotSchedule& schedule,
                                 int64_t lanes) {
  const Matrix& b = problem.b.matrix;
  const int64_t size = size_of(b.dtype);
  auto items = as_one_axis(problem.batch, problem.b.batch_strides);
  if (!items || problem.b.start.offset != 0) return std::nullopt;
  // Each run would pad the last panel afresh, which can double a small product's time.
  constexpr int64_t kSmallestRagged = int64_t{256} << 10;
  if (problem.columns % lanes != 0 && problem.depth * problem.columns * size < kSmallestRagged) {
    return std::nullopt;
  }
  const int64_t count = items->stride == 0 ? 1 : problem.items;
  bool is_transposed = b.row_stride == size && b.column_stride == problem.depth * size;
  bool is_straight = b.column_stride == size && b.row_stride == problem.columns * size;
  bool are_adjacent =
      items->stride == problem.depth * problem.columns * size && problem.columns % lanes == 0;
  if (is_transposed == is_straight || (count > 1 && !are_adjacent)) return std::nullopt;
  bool interleaves = b.dtype == DType::kBf16 && schedule.multiply_halves != nullptr;
  return Panels{.items = count,
                .depth = problem.depth,
                .columns = problem.columns,
                .width = static_cast<uint8_t>(schedule.panel_columns),
                .element_bytes = static_cast<uint8_t>(size),
                .interleaved_lanes = static_cast<uint8_t>(interleaves ? lanes : 0),
                .is_transposed = is_transposed};
}

void PanelledMatrix::pack(const MatmulKernels& kernels, int64_t result_bytes, int64_t item,
                          int64_t first_row, int64_t rows, int64_t first_column, int64_t columns,
                          std::byte* to, int64_t to_stride) const {
  const int64_t size = panels.element_bytes;
  const int64_t begin = is_turned ? first_row : first_column;
  const int64_t end = begin + (is_turned ? rows : columns);
  for (int64_t at = begin; at < end;) {
    const int64_t first = at - at % panels.width;
    const int64_t count = std::min(end, first + panels.width) - at;
    Matrix panel{data + panels.offset_of(panels.items > 1 ? item : 0, first), dtype,
                 panels.width_at(first) * size, size};
    if (is_turned) {
      kernels.pack(panel.from(first_column, at - first).transposed(), count, columns,
                   to + (at - begin) * to_stride, to_stride);
    } else {
      kernels.pack(panel.from(first_row, at - first), rows, count, to + (at - begin) * result_bytes,
                   to_stride);
    }
    at += count;
  }
}

void PanelledMatrix::prefetch(int64_t item, int64_t first_row, int64_t rows, int64_t first_column,
                              int64_t columns, int64_t tiles, Prefetcher& prefetcher) const {
  constexpr int64_t kStepsForChunk = 4;
  const int64_t pace = std::clamp(kStepsForChunk * columns * panels.element_bytes / tiles,
                                  kCacheLine, Prefetcher::kChunk);
  if (is_turned) {
    std::swap(first_row, first_column);
    std::swap(rows, columns);
  }
  const int64_t first = first_column - first_column % panels.width;
  const int64_t count = divide_up(first_column + columns - first, panels.width);
  const int64_t row_bytes = int64_t{panels.width} * panels.element_bytes;
  const int64_t stride = panels.depth * row_bytes;
  const uintptr_t start = as_number(data) + panels.offset_of(panels.items > 1 ? item : 0, first) +
                          first_row * row_bytes;
  // A tile takes one walk, so each should be as long as it can: across the panels, or along one.
  if (rows * row_bytes <= count * Prefetcher::kChunk) {
    return prefetcher.add({start, rows * row_bytes, count, stride});
  }
  for (int64_t i = 0; i < count; ++i) {
    prefetcher.add_paced(start + i * stride, rows * row_bytes, pace);
  }
}

void pack_integers(DType dtype, int64_t lanes, const Matrix& from, int64_t rows, int64_t columns,
                   std::byte* to, int64_t to_stride) {
  auto widen = dtype == DType::kF32   ? widener<float>(from.dtype)
               : dtype == DType::kF64 ? widener<double>(from.dtype)
                                      : widener<int64_t>(from.dtype);
  widen(lanes, from, rows, columns, to, to_stride);
}

}  // namespace tenon::cpu
