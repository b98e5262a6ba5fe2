// Translates a loop's instructions into a program for the elementwise machine, in linear time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cpu/machine.h"
#include "plan/group.h"

namespace tenon::cpu {

// A stream that runs on from row to row, and is too long for the second-level cache.
struct LongStream {
  uint32_t cursor;
  int64_t element_bytes;
  bool passes_caches;  // An output that would leave every cache before it is read.
};

// How a loop's memory reaches the machine. The cursors are numbered in this order: one for each
// load, one for each output, and then the anchor's.
struct Wiring {
  std::span<const Site> loads;
  std::span<const int32_t> outputs;  // The values to store.
  int64_t most_columns;              // In one run.
  std::span<const LongStream> long_streams = {};
};

struct Assembly {
  std::vector<Command> program;
  int64_t lanes = 0;
  int64_t temporary_bytes = 0;
  bool needs_fence = false;
};

Assembly assemble(std::span<const Instruction> code, const Wiring& wiring, Simd level);

}  // namespace tenon::cpu
