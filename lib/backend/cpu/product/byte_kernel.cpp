// The product of bytes. An item is some rows against some tiles.
#include <algorithm>

#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/anchor_output.h"
#include "kernels/cpu/blocks.h"

namespace tenon::cpu {
namespace {

static_assert(ByteProduct::kColumns == attr::ByteTiles::kTileColumns);

class ByteKernel final : public CpuKernel {
 public:
  ByteKernel(const Group& group, Simd simd)
      : multiply_(integer_kernels(best_byte_products(simd)).multiply_bytes),
        x_(group.inputs[0]),
        tiles_(group.inputs[1]),
        columns_(unpack<attr::ByteTiles>(group.attributes).columns),
        width_(group.inputs[0].shape.back()),
        output_(group, columns_, simd) {
    cut(element_count(group.inputs[0].shape) / width_, group.inputs[1].shape[0]);
    stride_ = odd_lines(strips_.size * kColumns * 4) / 4;
    WorkspaceLayout layout(rows_.size * stride_ * 4);
    epilogue_at_ = layout.reserve(output_.workspace_bytes());
    thread_workspace_bytes = layout.bytes();
  }

  size_t heap_bytes() const { return output_.heap_bytes(); }

  void launch(const Launch& launch) const override {
    launch.for_each_item(items_, [&](int64_t item, int thread) {
      std::byte* workspace = launch.thread_workspace(thread);
      auto* sums = reinterpret_cast<int32_t*>(workspace);
      int64_t first_row = rows_.first(item / strips_.count);
      int64_t rows = rows_.size_of(item / strips_.count);
      int64_t column = strips_.first(item % strips_.count) * kColumns;
      int64_t columns = std::min(strips_.size * kColumns, columns_ - column);
      for (int64_t done = 0; done < columns; done += kColumns) {
        multiply_({x_.in(launch) + first_row * width_, rows, width_ / 4,
                   tiles_.in(launch) + (column + done) * width_, sums + done, stride_});
      }
      output_.deliver(launch, workspace + epilogue_at_,
                      {first_row, rows, column, columns, sums, stride_});
    });
  }

 private:
  static constexpr int64_t kColumns = ByteProduct::kColumns;

  // Rows that are whole suit the epilogue, and many rows repay reading a tile. The epilogue takes
  // about as long as 200 terms of a sum.
  void cut(int64_t rows, int64_t tiles) {
    constexpr int64_t kMostRows = 96;
    constexpr int64_t kMostSums = 24 << 10;
    int64_t wanted =
        product_pieces(static_cast<double>(rows * tiles) * static_cast<double>(width_ + 200));
    rows_ = Pieces::of_at_most(kMostRows, rows, 6);
    int64_t share = divide_up(tiles, divide_up(wanted, rows_.count));
    strips_ = Pieces::of_at_most(std::min(share, kMostSums / kColumns / rows_.size), tiles);
    int64_t items = rows_.count * strips_.count;
    items_ = Pieces::of_at_most(divide_up(items, wanted), items);
  }

  void (*multiply_)(const ByteProduct&);
  Pointer x_;
  Pointer tiles_;
  int64_t columns_;
  int64_t width_;
  AnchorOutput output_;
  Pieces rows_{};
  Pieces strips_{};  // Of the tiles.
  Pieces items_{};
  // A thread's workspace starts with the sums.
  int64_t stride_ = 0;
  int64_t epilogue_at_ = 0;
};

}  // namespace

std::unique_ptr<CpuKernel> build_byte_product(const Group& group, Simd simd) {
  return make_kernel<ByteKernel>(group, simd);
}

}  // namespace tenon::cpu
