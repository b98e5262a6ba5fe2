#include "interpreter/address.h"

#include <cinttypes>

namespace simulator {
namespace {

struct Request {
  Warp& warp;
  const Instruction& instruction;
  uint32_t width;
  uint32_t bytes;  // Those of the width that are used.
  Access access;
  Lanes<uint64_t>& addresses;
};

using Pointers = Lanes<std::byte*>;

// With the width a constant, the check of each lane's bytes is a few instructions.
template <uint32_t kBytes>
[[gnu::flatten]] void locate_scattered(const Request& request, Mask active, Pointers& pointers) {
  Memory& memory = request.warp.block->memory;
  blame_each_lane(active, [&](int lane) {
    pointers[lane] = memory.access(request.addresses[lane], kBytes == 0 ? request.bytes : kBytes,
                                   request.access);
  });
}

void locate_global(const Request& request, Mask active, Pointers& pointers) {
  const Lanes<uint64_t>& addresses = request.addresses;
  uint64_t scatter = ~active;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    scatter |= (addresses[lane] - lane * request.bytes) ^ addresses[0];
  }
  if (scatter == 0) {
    try {
      std::byte* first =
          request.warp.block->memory.access(addresses[0], kLanes * request.bytes, request.access);
      for (uint32_t lane = 0; lane < kLanes; ++lane) pointers[lane] = first + lane * request.bytes;
      return;
    } catch (const Fault&) {
      // Going lane by lane finds the one to blame.
    }
  }
  if (request.bytes == 4) return locate_scattered<4>(request, active, pointers);
  if (request.bytes == 8) return locate_scattered<8>(request, active, pointers);
  if (request.bytes == 16) return locate_scattered<16>(request, active, pointers);
  locate_scattered<0>(request, active, pointers);
}

void locate_shared(const Request& request, Mask active, Pointers& pointers) {
  Block& block = *request.warp.block;
  Offsets offsets;
  for (int lane = 0; lane < kLanes; ++lane) offsets[lane] = request.addresses[lane];
  block.shared.access(request.warp.index, offsets, active, request.bytes, request.access);
  const auto first = reinterpret_cast<uintptr_t>(block.shared.data());
  for (int lane = 0; lane < kLanes; ++lane)
    pointers[lane] = reinterpret_cast<std::byte*>(first + offsets[lane]);
  Statistics::Site& site = block.statistics.sites[request.instruction.site];
  ++site.executions;
  site.conflicts += bank_conflicts(offsets, active, request.width);
}

// Local memory has a frame for each lane. The parameters are one frame for all, and read-only.
void locate_in_frame(const Request& request, Space space, Mask active, Pointers& pointers) {
  const Block& block = *request.warp.block;
  const bool is_local = space == Space::kLocal;
  const uint64_t size = is_local ? block.kernel.local_bytes : block.launch.parameters.size();
  blame_each_lane(active, [&](int lane) {
    const uint64_t offset = request.addresses[lane];
    if (offset >= size || request.bytes > size - offset || (!is_local && writes(request.access))) {
      fail(CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-bounds access at offset %" PRId64 " of %s",
           static_cast<int64_t>(offset), is_local ? "local memory" : "the parameters");
    }
    pointers[lane] = is_local ? &request.warp.local[lane * size + offset]
                              : const_cast<std::byte*>(&block.launch.parameters[offset]);
  });
}

void locate_in(const Request& request, Space space, Mask active, Pointers& pointers) {
  if (space == Space::kGlobal) return locate_global(request, active, pointers);
  if (space == Space::kShared) return locate_shared(request, active, pointers);
  locate_in_frame(request, space, active, pointers);
}

void locate_generic(const Request& request, Mask active, Pointers& pointers) {
  std::array<Mask, static_cast<size_t>(Space::kGeneric)> lanes{};
  for_each_lane(active, [&](int lane) {
    const Space space = space_of(request.addresses[lane]);
    request.addresses[lane] -= window_of(space);
    lanes[static_cast<size_t>(space)] |= kLaneBits[lane];
  });
  for (size_t space = 0; space < lanes.size(); ++space) {
    if (lanes[space] != 0) locate_in(request, static_cast<Space>(space), lanes[space], pointers);
  }
}

}  // namespace

void check_alignment(uint64_t address, uint32_t bytes) {
  if ((address & (bytes - 1)) == 0) return;
  fail(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access of %u bytes at %#" PRIx64, bytes, address);
}

Pointers locate(Warp& warp, const Instruction& instruction, Row base, Mask active, uint32_t bytes,
                Access access) {
  const uint32_t used = bytes - instruction.unused_before - instruction.unused_after;
  Lanes<uint64_t> addresses;
  Request request{warp, instruction, bytes, used, access, addresses};
  const auto add_offset = [&]<class T>(const T* bases) {
    for (int lane = 0; lane < kLanes; ++lane) {
      addresses[lane] = bases[lane] + static_cast<T>(instruction.offset);
    }
  };
  if (instruction.space == Space::kShared) {
    add_offset(warp.row<uint32_t>(base));
  } else {
    add_offset(warp.row<uint64_t>(base));
  }
  uint64_t any_bits = 0;
  for (uint64_t address : addresses) any_bits |= address;
  if ((any_bits & (bytes - 1)) != 0) {
    blame_each_lane(active, [&](int lane) { check_alignment(addresses[lane], bytes); });
  }
  if (instruction.unused_before != 0) {
    for (uint64_t& address : addresses) address += instruction.unused_before;
  }
  Pointers pointers;
  if (instruction.space == Space::kGeneric) {
    locate_generic(request, active, pointers);
  } else {
    locate_in(request, instruction.space, active, pointers);
  }
  return pointers;
}

}  // namespace simulator
