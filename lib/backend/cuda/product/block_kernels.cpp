// Products of a few rows with a quantised matrix, and dequantising its rows. More rows go through
// the product's decomposition, which gives dequantised tiles to cuBLAS.
#include "backend/cuda/kernels.h"
#include "base/blocks.h"

namespace tenon::cuda {
namespace {

// The kernel has a warp to finish each.
constexpr int64_t kMostBlockProductRows = 8;

std::string format_type(BlockFormat format) { return concat("tenon::blocks::", format); }

}  // namespace

bool suits_block_product(const Node& product, const Properties& /*properties*/) {
  auto [matrix, rounds, math] = product.get<attr::BlockProduct>();
  return rounds && element_count(product.type.shape) <= kMostBlockProductRows * matrix.rows;
}

void build_block_product(const Group& group, Launches& launches) {
  auto matrix = unpack<attr::Blocks>(group.attributes);
  int64_t elements = element_count(group.inputs[0].shape);
  Pointer rounded = launches.reserve(elements * size_of(DType::kF32));
  launches.add(instance("blocks.cuh", "RoundParts"), threads_for(elements / blocks::kPartSize),
               Parameter({rounded, group.inputs[0]}, elements));
  launches.add(
      instance("blocks.cuh", "BlockProduct", format_type(matrix.format), elements / matrix.columns),
      {divide_up(matrix.rows, blocks::kTileRows), kMostBlockProductRows * blocks::kTileRows},
      Parameter({group.results[0], group.inputs[1], rounded}, matrix.columns / blocks::kPartSize,
                matrix.rows));
}

void build_dequantize(const Group& group, Launches& launches) {
  auto matrix = unpack<attr::Blocks>(group.attributes);
  int64_t count = element_count(group.inputs[1].shape);
  int64_t parts = matrix.columns / blocks::kPartSize;
  launches.add(instance("blocks.cuh", "DequantizeRows", format_type(matrix.format)),
               threads_for(count * parts),
               Parameter({group.results[0], group.inputs[0], group.inputs[1]}, count, parts,
                         matrix.rows - 1));
}

}  // namespace tenon::cuda
