// Turns the addresses of a warp's access into the host's, checking each as its space demands.
#pragma once

#include "interpreter/warp.h"

namespace simulator {

// What a generic address adds to an address in the space. The host can use none of these either.
constexpr uint64_t window_of(Space space) {
  return space == Space::kGlobal ? 0 : (0x4070 + static_cast<uint64_t>(space)) << 48;
}

constexpr Space space_of(uint64_t generic) {
  for (Space space : {Space::kShared, Space::kLocal, Space::kParameter}) {
    if (generic >> 48 == window_of(space) >> 48) return space;
  }
  return Space::kGlobal;
}

// Each lane accesses `bytes` at the address in `base`, plus the instruction's offset and in its
// space. The register has 32 bits for shared memory and 64 otherwise. Gives the first byte that is
// used. Throws a Fault.
Lanes<std::byte*> locate(Warp& warp, const Instruction& instruction, Row base, Mask active,
                         uint32_t bytes, Access access);

void check_alignment(uint64_t address, uint32_t bytes);

}  // namespace simulator
