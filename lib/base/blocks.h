// The layouts of the block formats, and moving blocks between a file's order and memory's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "base/block_formats.h"
#include "base/enums.h"

namespace tenon {

// `format` is not kNone.
const blocks::Layout& layout_of(BlockFormat format);
std::optional<BlockFormat> format_with_file_type(int64_t type);
inline void append(std::string& text, BlockFormat format) { text += layout_of(format).name; }

// The bytes of a row in a file. A tile has as many for each of its rows.
inline int64_t row_bytes(BlockFormat format, int64_t columns) {
  return columns / layout_of(format).size() * layout_of(format).bytes();
}

// Each moves up to 32 rows of `columns` elements. The rest of the tile gets zeros.
void rows_to_tile(BlockFormat format, int64_t columns, int64_t rows, const std::byte* from,
                  std::byte* tile);
void tile_to_rows(BlockFormat format, int64_t columns, int64_t rows, const std::byte* tile,
                  std::byte* to);

}  // namespace tenon
