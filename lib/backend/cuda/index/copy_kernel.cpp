// Concatenation and padding: lists of strided copies, many to a launch.
#include <algorithm>

#include "backend/cuda/index/nest.h"
#include "backend/cuda/kernels.h"

namespace tenon::cuda {
namespace {

NestBuilder nest_of(const Transfer& transfer) {
  NestBuilder nest;
  for (size_t axis = 0; axis < transfer.to.shape.size(); ++axis) {
    nest.add(transfer.to.shape[axis], {transfer.to.strides[axis], transfer.from.strides[axis], 0});
  }
  return nest;
}

// Launches as many of the first transfers as fit, and returns how many that is.
size_t add_batch(Launches& launches, const Operand& result, std::span<const Transfer> transfers) {
  std::vector<NestBuilder> nests;
  int64_t width = kVectorBytes;
  for (int levels = 0; const Transfer& transfer : transfers) {
    if (transfer.overlaps && !nests.empty()) break;
    NestBuilder nest = nest_of(transfer);
    levels += nest.depth();
    if (nests.size() == Copies::kMostParts || levels > Copies::kMostLevels) break;
    width = std::min(width, nest.widest_word(transfer.to, transfer.from));
    nests.push_back(std::move(nest));
  }

  int64_t word_bytes = width * size_of(result.dtype);
  std::vector<Pointer> pointers(1 + Copies::kMostParts);
  pointers[0] = result;
  Copies copies{std::ssize(nests), {}, {}};
  int64_t blocks = 0;
  int levels = 0;
  for (size_t part = 0; part < nests.size(); ++part) {
    NestBuilder& nest = nests[part];
    nest.widen(width);
    nest.write_levels(copies.levels + levels);
    blocks += divide_up(nest.count, Copies::kRun * kBlockThreads);
    pointers[1 + part] = transfers[part].from;
    copies.parts[part] = {nest.count, (transfers[part].to.offset - result.offset) / word_bytes,
                          blocks, levels, nest.depth()};
    levels += nest.depth();
  }
  launches.add(instance("movement.cuh", "CopyParts", word_type(word_bytes)), {blocks},
               Parameter(std::move(pointers), copies));
  return nests.size();
}

}  // namespace

void build_transfers(const Group& group, Launches& launches, TransfersOf* transfers_of) {
  std::vector<Transfer> transfers = transfers_of(group);
  for (std::span<const Transfer> left = transfers; !left.empty();) {
    left = left.subspan(add_batch(launches, group.results[0], left));
  }
}

}  // namespace tenon::cuda
