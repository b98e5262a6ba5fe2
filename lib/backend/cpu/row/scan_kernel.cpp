#include "backend/cpu/row/scan_kernel.h"

#include <algorithm>

#include "backend/cpu/ranges.h"
#include "base/heap.h"
#include "kernels/cpu/scan.h"
#include "kernels/cpu/sort.h"
#include "plan/geometry.h"

namespace tenon::cpu {
namespace {

class ScanKernel final : public CpuKernel {
 public:
  ScanKernel(const Group& group, const attr::Scan& scan)
      : result_(group.results[0]),
        x_(group.inputs[0]),
        factors_(group.inputs.back()),
        element_bytes_(size_of(group.results[0].dtype)),
        extent_(extent_along(group.results[0].shape, scan.axis)),
        scanner_(scanner(scan.combiner, group.inputs.size() == 2, group.results[0].dtype)) {}

  void launch(const Launch& launch) const override {
    int64_t across = divide_up(extent_.inner, kScanColumns);
    int64_t block_bytes = extent_.length * std::min(extent_.inner, kScanColumns) * element_bytes_;
    for_each_range(
        launch, extent_.outer * across, 2 * block_bytes, [&](int64_t begin, int64_t end) {
          for (int64_t block = begin; block < end; ++block) {
            int64_t column = block % across * kScanColumns;
            int64_t at =
                (block / across * extent_.length * extent_.inner + column) * element_bytes_;
            scanner_({result_.in(launch) + at, x_.in(launch) + at, factors_.in(launch) + at,
                      extent_.length, std::min(extent_.inner - column, kScanColumns),
                      extent_.inner});
          }
        });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  Place result_;
  Place x_;
  Place factors_;
  int64_t element_bytes_;
  Extent extent_;
  Scanner scanner_;
};

// Each piece has scratch of its own, so that one long line does not need it once for each thread.
class SortKernel final : public CpuKernel {
 public:
  SortKernel(const Group& group, const attr::Sort& sort)
      : values_(group.results[0]), indices_(group.results[1]), x_(group.inputs[0]) {
    const Operand& x = group.inputs[0];
    auto [outer, length, inner] = extent_along(x.shape, sort.axis);
    shape_ = {x.dtype, sort.descending, length, group.results[0].shape[sort.axis], inner};
    lines_ = outer * inner;
    per_piece_ = std::max(kPieceElements / length, divide_up(lines_, kMostPieces));
    workspace_bytes = divide_up(lines_, per_piece_) * sort_scratch_bytes(shape_);
  }

  void launch(const Launch& launch) const override {
    launch.parallel(divide_up(lines_, per_piece_), [&](int64_t piece, int /*thread*/) {
      std::byte* scratch = launch.workspace + piece * sort_scratch_bytes(shape_);
      int64_t end = std::min(lines_, (piece + 1) * per_piece_);
      for (int64_t line = piece * per_piece_; line < end; ++line) sort(launch, line, scratch);
    });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  static constexpr int64_t kPieceElements = 4096;  // Some tens of microseconds.
  static constexpr int64_t kMostPieces = 32;

  void sort(const Launch& launch, int64_t line, std::byte* scratch) const {
    int64_t column = line % shape_.stride;
    int64_t from = (line - column) * shape_.length + column;
    int64_t to = (line - column) * shape_.kept + column;
    int64_t bytes = size_of(shape_.dtype);
    sort_line(shape_, x_.in(launch) + from * bytes, values_.in(launch) + to * bytes,
              indices_.in<int64_t>(launch) + to, scratch);
  }

  Place values_;
  Place indices_;
  Place x_;
  SortShape shape_{};
  int64_t lines_ = 0;
  int64_t per_piece_ = 0;
};

}  // namespace

std::unique_ptr<CpuKernel> build_scan(const Group& group, Simd /*simd*/) {
  return std::make_unique<ScanKernel>(group, unpack<attr::Scan>(group.attributes));
}

std::unique_ptr<CpuKernel> build_sort(const Group& group, Simd /*simd*/) {
  return std::make_unique<SortKernel>(group, unpack<attr::Sort>(group.attributes));
}

}  // namespace tenon::cpu
