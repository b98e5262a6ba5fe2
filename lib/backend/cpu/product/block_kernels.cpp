// Products with a quantised matrix, and dequantising its rows.
#include <algorithm>

#include "backend/cpu/kernels.h"
#include "backend/cpu/loop/anchor_output.h"
#include "base/blocks.h"
#include "kernels/cpu/blocks.h"

namespace tenon::cpu {
namespace {

using blocks::kPartSize;
using blocks::kTileRows;

// It rounds the whole operand first. An item is then some rows of that, against some tiles.
class BlockProduct final : public CpuKernel {
 public:
  BlockProduct(const Group& group, Simd simd)
      : matrix_(unpack<attr::Blocks>(group.attributes)),
        kernels_(block_kernels(matrix_.format, best_byte_products(simd))),
        round_(rounding_kernel(simd)),
        x_(group.inputs[0]),
        tiles_(group.inputs[1]),
        output_(group, matrix_.rows, simd),
        parts_(matrix_.columns / kPartSize),
        tile_bytes_(kTileRows * row_bytes(matrix_.format, matrix_.columns)),
        rows_(Pieces::of_at_most(kMostRows, element_count(group.inputs[0].shape) / matrix_.columns,
                                 kRowGranule)),
        strips_(cut_tiles()) {
    workspace_bytes = rows_.items * parts_ * int64_t{sizeof(RoundedPart)};
    thread_workspace_bytes = layout_.bytes();
  }

  size_t heap_bytes() const { return output_.heap_bytes(); }

  void launch(const Launch& launch) const override {
    constexpr int64_t kPartWork = 256;
    auto* rounded = reinterpret_cast<RoundedPart*>(launch.workspace);
    launch.for_each_range(rows_.items * parts_, kPartWork, [&](int64_t begin, int64_t end) {
      round_(x_.in<float>(launch) + begin * kPartSize, end - begin,
             layout_of(matrix_.format).form.runs, kernels_.zero, rounded + begin);
    });
    launch.parallel(rows_.count * strips_.count, [&](int64_t item, int thread) {
      multiply(launch, rounded, item / strips_.count, item % strips_.count,
               launch.thread_workspace(thread));
    });
  }

 private:
  // An unpacked panel fits the first cache. The rows' share of it and their sums fit the second.
  static constexpr int64_t kPanelParts = 16;
  static constexpr int64_t kMostRows = 192;
  static constexpr int64_t kRowGranule = 6;
  static constexpr int64_t kMostSums = 48 << 10;

  // Few rows wait for memory, which takes as long as four of them would.
  Pieces cut_tiles() const {
    int64_t tiles = divide_up(matrix_.rows, kTileRows);
    double work = 20.0 * static_cast<double>(std::max<int64_t>(rows_.items, 4) * tiles * parts_);
    int64_t wanted = divide_up(tiles, divide_up(product_pieces(work), rows_.count));
    return Pieces::of_at_most(
        std::min(wanted, kMostSums / kTileRows / std::max<int64_t>(rows_.size, 8)), tiles);
  }

  void multiply(const Launch& launch, const RoundedPart* rounded, int64_t row_piece, int64_t strip,
                std::byte* workspace) const {
    const std::byte* tiles = tiles_.in(launch) + strips_.first(strip) * tile_bytes_;
    int64_t count = strips_.size_of(strip);
    int64_t first_row = rows_.first(row_piece);
    auto* sums = reinterpret_cast<float*>(workspace);
    if (rows_.items == 1) {
      kernels_.multiply_row(tiles, count, rounded, parts_, sums);
    } else {
      multiply_panels(tiles, count, rounded + first_row * parts_, rows_.size_of(row_piece),
                      workspace);
    }
    int64_t column = strips_.first(strip) * kTileRows;
    output_.deliver(launch, workspace + epilogue_at_,
                    {first_row, rows_.size_of(row_piece), column,
                     std::min(count * kTileRows, matrix_.rows - column), sums, sums_stride_});
  }

  // Many rows take a panel of every tile before the next of any, and so stay in the cache. Few rows
  // take the panels as they lie in memory.
  void multiply_panels(const std::byte* tiles, int64_t count, const RoundedPart* rows,
                       int64_t row_count, std::byte* workspace) const {
    constexpr int64_t kCachedParts = 8 << 10;
    int64_t panels = divide_up(parts_, kPanelParts);
    bool is_in_order = row_count * parts_ <= kCachedParts;
    auto place_of = [&](int64_t step) {
      return is_in_order ? std::pair(step / panels, step % panels * kPanelParts)
                         : std::pair(step % count, step / count * kPanelParts);
    };
    auto address_of = [&](int64_t tile, int64_t part) {
      return tiles + tile * tile_bytes_ + part * tile_bytes_ / parts_;
    };
    for (int64_t step = 0; step < count * panels; ++step) {
      auto [tile, part] = place_of(step);
      auto [next_tile, next_part] =
          step + 1 < count * panels ? place_of(step + 1) : std::pair(count, int64_t{0});
      int64_t parts = std::min(kPanelParts, parts_ - part);
      kernels_.unpack(address_of(tile, part), parts, workspace + panel_at_);
      kernels_.multiply({workspace + panel_at_, parts, rows + part, row_count, parts_,
                         reinterpret_cast<float*>(workspace) + tile * kTileRows, sums_stride_,
                         part > 0, address_of(next_tile, next_part),
                         std::min(kPanelParts, parts_ - next_part) * tile_bytes_ / parts_});
    }
  }

  attr::Blocks matrix_;
  const BlockKernels& kernels_;
  RoundParts round_;
  Pointer x_;
  Pointer tiles_;
  AnchorOutput output_;
  int64_t parts_;
  int64_t tile_bytes_;
  Pieces rows_;
  Pieces strips_;  // Of the tiles.

  // A thread's workspace starts with the sums.
  int64_t sums_stride_ = odd_lines(strips_.size * kTileRows * 4) / 4;
  WorkspaceLayout layout_{rows_.size * sums_stride_ * 4};
  int64_t panel_at_ = layout_.reserve(kPanelParts * kernels_.panel_part_bytes);
  int64_t epilogue_at_ = layout_.reserve(output_.workspace_bytes());
};

}  // namespace

std::unique_ptr<CpuKernel> build_block_product(const Group& group, Simd simd) {
  return make_kernel<BlockProduct>(group, simd);
}

std::unique_ptr<CpuKernel> build_dequantize(const Group& group, Simd /*simd*/) {
  constexpr int64_t kElementWork = 16;
  auto matrix = unpack<attr::Blocks>(group.attributes);
  Pointer tiles = group.inputs[0];
  Pointer rows = group.inputs[1];
  Pointer result = group.results[0];
  int64_t count = element_count(group.inputs[1].shape);
  return kernel_from({}, [=](const Launch& launch) {
    launch.for_each_range(count, matrix.columns * kElementWork, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        int64_t row = std::clamp<int64_t>(rows.in<int64_t>(launch)[i], 0, matrix.rows - 1);
        dequantize_row(matrix.format, tiles.in(launch), matrix.columns, row,
                       result.in<float>(launch) + i * matrix.columns);
      }
    });
  });
}

}  // namespace tenon::cpu
