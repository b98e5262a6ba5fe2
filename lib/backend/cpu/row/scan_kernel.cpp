// Kernels that work along one axis of a contiguous tensor: scans and sorts.
#include <algorithm>

#include "backend/cpu/kernels.h"
#include "kernels/cpu/scan.h"
#include "kernels/cpu/sort.h"

namespace tenon::cpu {

std::unique_ptr<CpuKernel> build_scan(const Group& group, Simd /*simd*/) {
  auto [combiner, axis] = unpack<attr::Scan>(group.attributes);
  Pointer result = group.results[0];
  Pointer x = group.inputs[0];
  Pointer factors = group.inputs.back();
  int64_t element_bytes = size_of(group.results[0].dtype);
  Extent extent = extent_along(group.results[0].shape, axis);
  Scanner scan = scanner(combiner, group.inputs.size() == 2, group.results[0].dtype);
  int64_t across = divide_up(extent.inner, kScanColumns);
  int64_t block_bytes = extent.length * std::min(extent.inner, kScanColumns) * element_bytes;
  return kernel_from({}, [=](const Launch& launch) {
    launch.for_each_range(extent.outer * across, 2 * block_bytes, [&](int64_t begin, int64_t end) {
      for (int64_t block = begin; block < end; ++block) {
        int64_t column = block % across * kScanColumns;
        int64_t at = (block / across * extent.length * extent.inner + column) * element_bytes;
        scan({result.in(launch) + at, x.in(launch) + at, factors.in(launch) + at, extent.length,
              std::min(extent.inner - column, kScanColumns), extent.inner});
      }
    });
  });
}

// Each piece has scratch of its own, so that one long line does not need it once for each thread.
std::unique_ptr<CpuKernel> build_sort(const Group& group, Simd /*simd*/) {
  constexpr int64_t kPieceElements = 4096;  // Some tens of microseconds.
  constexpr int64_t kMostPieces = 32;
  auto sort = unpack<attr::Sort>(group.attributes);
  Pointer values = group.results[0];
  Pointer indices = group.results[1];
  Pointer x = group.inputs[0];
  auto [outer, length, inner] = extent_along(group.inputs[0].shape, sort.axis);
  SortShape shape{group.inputs[0].dtype, sort.descending, length, group.results[0].shape[sort.axis],
                  inner};
  int64_t lines = outer * inner;
  int64_t per_piece = std::max(kPieceElements / length, divide_up(lines, kMostPieces));
  int64_t pieces = divide_up(lines, per_piece);
  return kernel_from({.workspace = pieces * sort_scratch_bytes(shape)}, [=](const Launch& launch) {
    launch.parallel(pieces, [&](int64_t piece, int /*thread*/) {
      std::byte* scratch = launch.workspace + piece * sort_scratch_bytes(shape);
      int64_t bytes = size_of(shape.dtype);
      int64_t end = std::min(lines, (piece + 1) * per_piece);
      for (int64_t line = piece * per_piece; line < end; ++line) {
        int64_t column = line % shape.stride;
        int64_t from = (line - column) * shape.length + column;
        int64_t to = (line - column) * shape.kept + column;
        sort_line(shape, x.in(launch) + from * bytes, values.in(launch) + to * bytes,
                  indices.in<int64_t>(launch) + to, scratch);
      }
    });
  });
}

}  // namespace tenon::cpu
