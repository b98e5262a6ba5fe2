#include "backend/cuda/index/copy_kernel.h"

#include <algorithm>

#include "backend/cuda/index/nest.h"
#include "plan/geometry.h"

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

bool has_interior_padding(const Group& group) {
  if (group.primitive != Primitive::kPad) return false;
  return std::ranges::any_of(unpack<attr::Pad>(group.attributes).interior,
                             [](int64_t width) { return width > 0; });
}

}  // namespace

std::unique_ptr<CudaKernel> build_transfers(const Group& group, Builder& builder) {
  Launches launches(builder);
  auto add_all = [&](std::span<const Transfer> left) {
    while (!left.empty()) left = left.subspan(add_batch(launches, group.results[0], left));
  };
  std::vector<Transfer> transfers = transfers_of(group);
  size_t disjoint = transfers.size() - (has_interior_padding(group) ? 1 : 0);
  add_all(std::span(transfers).first(disjoint));
  add_all(std::span(transfers).subspan(disjoint));
  return launches.finish();
}

}  // namespace tenon::cuda
