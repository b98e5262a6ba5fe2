#include "io/tiles.h"

#include <algorithm>
#include <memory>

#include "base/blocks.h"
#include "base/multiples.h"
#include "ops/quantized.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"

namespace tenon::io {
namespace {

using blocks::kTileRows;

// Whole tiles, which stay in the cache between two steps.
int64_t rows_at_once(int64_t row_bytes) {
  constexpr int64_t kBytes = 256 << 10;
  return std::max<int64_t>(kBytes / std::max<int64_t>(row_bytes, 1) / kTileRows, 1) * kTileRows;
}

}  // namespace

int64_t checked_block_bytes(BlockFormat format, const Shape& shape) {
  validate_shape(DType::kF32, shape);
  if (shape.empty() || shape.back() % layout_of(format).size() != 0) {
    fail(Code::kShapeMismatch, "the shape is ", shape, ", but for ", format,
         " its last size must be a multiple of ", layout_of(format).size());
  }
  return row_bytes(format, element_count(shape));
}

Tensor quantized_from_rows(Device& device, BlockFormat format, const Shape& shape,
                           const FillRows& fill) {
  int64_t columns = shape.back();
  int64_t width = row_bytes(format, columns);
  int64_t rows = width == 0 ? 0 : element_count(shape) / columns;
  Type type = {DType::kU8, {divide_up(rows, kTileRows), kTileRows * width}};
  validate_shape(type.dtype, type.shape);
  Ref<Buffer> buffer = device.allocate(element_count(type.shape));
  std::unique_ptr<std::byte[]> staged;
  if (!buffer->is_on_host()) staged = std::make_unique_for_overwrite<std::byte[]>(buffer->bytes());
  std::byte* tiles = staged ? staged.get() : buffer->data();

  int64_t step = std::min(rows_at_once(width), rows);
  auto some = std::make_unique_for_overwrite<std::byte[]>(step * width);
  for (int64_t first = 0; first < rows; first += step) {
    int64_t count = std::min(step, rows - first);
    fill(first, count, some.get());
    for (int64_t row = 0; row < count; row += kTileRows) {
      rows_to_tile(format, columns, std::min<int64_t>(kTileRows, count - row), &some[row * width],
                   tiles + (first + row) * width);
    }
  }
  if (staged && rows > 0) device.backend().upload(*buffer, tiles);
  return ops::quantized_from_tiles(constant(type, std::move(buffer)), format, shape);
}

void take_rows(const Work& work, const Tensor& x,
               const std::function<void(std::span<const std::byte>)>& take) {
  if (element_count(x.shape()) == 0) return;
  auto [format, rows, columns, transposed] = x.node().get<attr::Blocks>();
  Ref<Buffer> tiles = on_host(work.device, buffer_of(work, x.node().inputs[0]));
  int64_t width = row_bytes(format, columns);
  int64_t step = std::min(rows_at_once(width), rows);
  std::vector<std::byte> some(step * width);
  for (int64_t first = 0; first < rows; first += step) {
    int64_t count = std::min(step, rows - first);
    for (int64_t row = 0; row < count; row += kTileRows) {
      tile_to_rows(format, columns, std::min<int64_t>(kTileRows, count - row),
                   tiles->data() + (first + row) * width, &some[row * width]);
    }
    take(std::span(some).first(count * width));
  }
}

}  // namespace tenon::io
