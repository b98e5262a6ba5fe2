// A quantised tensor, to and from its rows in the order of a file.
#pragma once

#include <functional>

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon::io {

// Throws unless a tensor of this shape can be stored in `format`. Gives the bytes of its rows.
int64_t checked_block_bytes(BlockFormat format, const Shape& shape);

// `fill(first, count, to)` writes some rows, and is asked for each in turn.
using FillRows = std::function<void(int64_t first, int64_t count, std::byte* to)>;
Tensor quantized_from_rows(Device& device, BlockFormat format, const Shape& shape,
                           const FillRows& fill);

// Gives `take` all the rows in turn. `x` is quantised, and not transposed.
void take_rows(const Work& work, const Tensor& x,
               const std::function<void(std::span<const std::byte>)>& take);

}  // namespace tenon::io
