// Kernels, decoded for the interpreter, and how to load and run them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "interpreter/memory.h"
#include "interpreter/ptx.h"

namespace simulator {

inline constexpr int kLanes = 32;
// A bit for each lane of a warp.
using Mask = uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

// A register, with a value for each lane. A 64-bit one also takes the row after it. Row 0 is none.
using Row = uint32_t;

struct Warp;
struct Instruction;
using Handler = void (*)(Warp& warp, const Instruction& instruction, Mask active);

enum class Control : uint8_t {
  kNone,
  kBranch,
  kExit,
  kBarrier,
  kMeeting,  // Runs once all the lanes named by its first source have arrived.
};

// One step of a PTX instruction, which may take several.
struct Instruction {
  Handler run = nullptr;
  Row guard = 0;
  bool guard_is_negated = false;
  Control control = Control::kNone;
  uint8_t results = 0;  // How many of `rows` it writes. Its sources follow them.
  uint8_t count = 0;    // The elements that it moves.
  Space space = Space::kGeneric;
  uint8_t mode = 0;  // The handler's own.
  // For a load: the size of an element, and the bytes at either end that nothing uses. The compiler
  // widens loads over padding, which need be neither written nor in bounds.
  uint8_t element_bytes = 0;
  uint8_t unused_before = 0;
  uint8_t unused_after = 0;
  int32_t line = 0;
  uint32_t site = 0;    // Which of the kernel's memory accesses it is.
  uint64_t offset = 0;  // Added to an address, or a branch's target.
  std::array<Row, 15> rows{};
};

// The registers that tell a thread where it is. Each vector has three, x first.
enum Special : uint8_t {
  kThreadIndex = 0,
  kBlockSize = 3,
  kGridSize = 6,
  kBlockIndex = 9,
  kLaneIndex = 12,
  kWarpIndex,
  kLanesEqual,
  kLanesBelow,
  kLanesUpTo,
  kLanesAbove,
  kLanesFrom,
  kDynamicSharedSize,
  kDynamicSharedAddress,
  kSpecialCount,
};

struct Kernel {
  struct Constant {
    Row row;
    bool is_wide;
    uint64_t value;
  };
  struct Site {
    int32_t line = 0;
    int32_t loop_depth = 0;
  };

  std::string name;
  std::vector<Instruction> code;
  std::vector<Constant> constants;
  std::array<Row, kSpecialCount> specials{};
  std::vector<Site> sites;
  uint32_t row_count = 0;
  uint32_t max_threads = 0;
  uint32_t local_bytes = 0;
  bool has_fence = false;  // With one, blocks may pass data to each other.
  std::vector<Extent> parameters;
  std::vector<Extent> shared_variables;  // With gaps between, where overruns land.
  uint32_t static_shared_bytes = 0;      // Without the gaps.
  uint32_t dynamic_shared_address = 0;
  uint32_t shared_granule = 16;  // The narrowest access that could be to shared memory.

  uint64_t parameter_bytes() const { return parameters.empty() ? 0 : parameters.back().end; }
};

struct Module {
  std::string source;
  int capability = 0;
  std::vector<Kernel> kernels;
  std::vector<uint64_t> allocations;  // Its variables, which the caller must release.
};

// Fills `module` from its source. Throws a Fault for anything that the interpreter does not know.
void decode_module(Module& module, Memory& memory);

using Triple = std::array<uint32_t, 3>;

struct Launch {
  Triple grid{};
  Triple block{};
  uint32_t dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters;
};

struct Statistics {
  struct Site {
    int64_t executions = 0;
    int64_t conflicts = 0;
  };
  int64_t instructions = 0;
  std::vector<Site> sites;  // As the kernel's, counting accesses to shared memory.
};

// Runs the blocks one after another. Throws a Fault that says where it happened.
Statistics run_kernel(const Module& module, const Kernel& kernel, const Launch& launch,
                      Memory& memory);

}  // namespace simulator
