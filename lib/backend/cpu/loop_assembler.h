// Translates a loop's instructions into a program for the elementwise machine, in linear time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cpu/machine.h"
#include "plan/group.h"

namespace tenon::cpu {

// How a loop's memory reaches the machine. The cursors are numbered in this order: one for each
// load, one for each output, and then the anchor's.
struct Wiring {
  std::span<const Site> loads;
  std::span<const int32_t> outputs;  // The values to store.
  int64_t most_columns;              // In one run.
};

struct Assembly {
  std::vector<Command> program;
  int64_t lanes = 0;
  int64_t temporary_bytes = 0;
};

Assembly assemble(std::span<const Instruction> code, const Wiring& wiring, Simd level);

}  // namespace tenon::cpu
