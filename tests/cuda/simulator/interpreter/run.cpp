// Schedules a launch: blocks one at a time, each warp as far as the next barrier, and within a warp
// the lanes that are furthest behind, which brings diverged lanes together again.
#include <cfenv>
#include <memory>

#include "interpreter/kernel.h"
#include "interpreter/warp.h"

namespace simulator {
namespace {

// Lanes that are at the same instruction.
struct Path {
  uint32_t position;
  Mask lanes;
  bool is_waiting = false;
};

struct Schedule {
  Warp warp;
  Mask threads = 0;  // The lanes that exist.
  Mask alive = 0;
  std::vector<Path> paths;
};

// The device's arithmetic does not depend on the modes that the calling thread has set.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

Triple position_in(const Triple& size, uint64_t index) {
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

uint64_t volume(const Triple& size) { return uint64_t{size[0]} * size[1] * size[2]; }

std::string source_line(std::string_view source, int line) {
  for (int i = 1; i < line; ++i) source.remove_prefix(source.find('\n') + 1);
  source.remove_prefix(source.find_first_not_of(" \t"));
  std::string result(source.substr(0, source.find('\n')));
  std::erase(result, '\t');
  return result;
}

uint32_t special_value(const Block& block, int special, uint32_t thread) {
  const Mask lane_bit = kLaneBits[thread % kLanes];
  switch (special) {
    case kLaneIndex:
      return thread % kLanes;
    case kWarpIndex:
      return thread / kLanes;
    case kLanesEqual:
      return lane_bit;
    case kLanesBelow:
      return lane_bit - 1;
    case kLanesUpTo:
      return lane_bit * 2 - 1;
    case kLanesAbove:
      return ~(lane_bit * 2 - 1);
    case kLanesFrom:
      return ~(lane_bit - 1);
    case kDynamicSharedSize:
      return block.launch.dynamic_shared_bytes;
    case kDynamicSharedAddress:
      return block.kernel.dynamic_shared_address;
    default:
      break;
  }
  if (special < kBlockSize) return position_in(block.launch.block, thread)[special];
  return (special < kGridSize ? block.launch.block : block.launch.grid)[special % 3];
}

// Fills the registers that are the same in every block.
void prepare(Warp& warp) {
  const Kernel& kernel = warp.block->kernel;
  for (const Kernel::Constant& constant : kernel.constants) {
    if (constant.is_wide) {
      warp.broadcast(constant.row, constant.value);
    } else {
      warp.broadcast(constant.row, static_cast<uint32_t>(constant.value));
    }
  }
  for (int special = 0; special < kSpecialCount; ++special) {
    if (kernel.specials[special] == 0) continue;
    for (int lane = 0; lane < kLanes; ++lane) {
      warp.row<uint32_t>(kernel.specials[special])[lane] =
          special_value(*warp.block, special, warp.index * kLanes + lane);
    }
  }
}

void park(Schedule& schedule, Path path) {
  for (Path& other : schedule.paths) {
    if (other.position != path.position) continue;
    other = {path.position, other.lanes | path.lanes};
    return;
  }
  schedule.paths.push_back(path);
}

// Whether all the lanes that a warp-wide instruction names, and that have not exited, are at it.
bool have_met(const Schedule& schedule, const Instruction& instruction, Mask here, Mask active) {
  const uint32_t* members = schedule.warp.row<Mask>(instruction.rows[instruction.results]);
  Mask named = 0;
  Mask left_out = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    named |= (active & kLaneBits[lane]) != 0 ? members[lane] : 0;
    left_out |= active & kLaneBits[lane] & ~members[lane];
  }
  blame_each_lane(left_out, [](int) {
    fail(CUDA_ERROR_ILLEGAL_INSTRUCTION, "the thread is not in the mask that it gives");
  });
  return (named & schedule.alive & ~here) == 0;
}

class Interpreter {
 public:
  Interpreter(const Kernel& kernel, const Launch& launch, Memory& memory, Statistics& statistics)
      : block_{kernel, launch, memory, statistics, {kernel, launch.dynamic_shared_bytes}, {}, {}},
        schedules_((volume(launch.block) + kLanes - 1) / kLanes),
        rows_(std::make_unique_for_overwrite<RowStorage[]>(schedules_.size() * kernel.row_count)) {
    for (uint32_t index = 0; index < schedules_.size(); ++index) {
      Schedule& schedule = schedules_[index];
      const uint64_t threads = std::min<uint64_t>(volume(launch.block) - index * kLanes, kLanes);
      schedule.threads = kAllLanes >> (kLanes - threads);
      schedule.warp.rows = &rows_[index * kernel.row_count];
      schedule.warp.block = &block_;
      schedule.warp.index = index;
      prepare(schedule.warp);
    }
  }

  void run_block(const Triple& index) {
    block_.shared.begin_block();
    for (Schedule& schedule : schedules_) start(schedule, index);
    do {
      for (Schedule& schedule : schedules_) run_warp(schedule);
    } while (pass_barrier());
  }

  // Where the last Fault came from.
  int line() const { return block_.kernel.code[blamed_.position].line; }
  Triple thread(int lane) const {
    if (lane < 0) lane = std::countr_zero(blamed_.lanes);
    return position_in(block_.launch.block, blamed_warp_ * kLanes + lane);
  }

 private:
  void blame(const Schedule& schedule, Path path) {
    blamed_ = path;
    blamed_warp_ = schedule.warp.index;
  }

  void start(Schedule& schedule, const Triple& index) const {
    const Kernel& kernel = block_.kernel;
    Warp& warp = schedule.warp;
    for (int axis = 0; axis < 3; ++axis) {
      warp.broadcast(kernel.specials[kBlockIndex + axis], index[axis]);
    }
    warp.local.assign(size_t{kernel.local_bytes} * kLanes, std::byte{kFreshByte});
    for (Warp::Copies& copies : warp.copies) copies.pending.clear();
    schedule.alive = schedule.threads;
    schedule.paths.assign(1, {0, schedule.threads});
  }

  // Runs until every lane has exited or is waiting.
  void run_warp(Schedule& schedule) {
    std::vector<Path>& paths = schedule.paths;
    for (;;) {
      Path* first = nullptr;
      uint32_t limit = UINT32_MAX;
      for (Path& path : paths) {
        if (path.is_waiting) continue;
        if (first != nullptr) limit = std::min(limit, std::max(first->position, path.position));
        if (first == nullptr || path.position < first->position) first = &path;
      }
      if (first == nullptr) return;
      const Path path = *first;
      *first = paths.back();
      paths.pop_back();
      run_path(schedule, path, limit);
    }
  }

  // Runs lanes together until they part, wait, or catch up with those at `limit`.
  void run_path(Schedule& schedule, Path path, uint32_t limit) {
    const Instruction* code = block_.kernel.code.data();
    Warp& warp = schedule.warp;
    int64_t steps = 0;
    try {
      while (path.position < limit) {
        const Instruction& instruction = code[path.position];
        Mask active = path.lanes;
        if (instruction.guard != 0) {
          const Mask holds = warp.lanes_where(instruction.guard);
          active &= instruction.guard_is_negated ? ~holds : holds;
        }
        ++steps;
        if (active == 0) {
          ++path.position;
        } else if (instruction.control == Control::kNone) {
          instruction.run(warp, instruction, active);
          ++path.position;
        } else if (!steer(schedule, path, instruction, active)) {
          break;
        }
      }
    } catch (const Fault&) {
      blame(schedule, path);
      throw;
    }
    block_.statistics.instructions += steps;
    if (path.lanes != 0) park(schedule, path);
  }

  // Carries out an instruction that affects the schedule. False if the path must give way.
  static bool steer(Schedule& schedule, Path& path, const Instruction& instruction, Mask active) {
    if (instruction.control == Control::kBranch) {
      const auto target = static_cast<uint32_t>(instruction.offset);
      const Path behind{path.position + 1, path.lanes & ~active};
      path = {target, active};
      if (behind.lanes != 0) park(schedule, behind);
      return behind.lanes == 0;
    }
    if (instruction.control == Control::kExit) {
      schedule.alive &= ~active;
      path = {path.position + 1, path.lanes & ~active};
      for (Path& other : schedule.paths) other.is_waiting = false;
      return false;
    }
    if (instruction.control == Control::kMeeting &&
        have_met(schedule, instruction, path.lanes, active)) {
      instruction.run(schedule.warp, instruction, active);
      ++path.position;
      return true;
    }
    if (instruction.control == Control::kBarrier && active != path.lanes) {
      fail(CUDA_ERROR_LAUNCH_FAILED, "divergent barrier: part of the warp skips it");
    }
    path.is_waiting = true;
    return false;
  }

  // Releases the warps, which must all be at one barrier. False once they have all exited.
  bool pass_barrier() {
    const std::vector<Instruction>& code = block_.kernel.code;
    const Instruction* barrier = nullptr;
    for (Schedule& schedule : schedules_) {
      for (const Path& path : schedule.paths) {
        blame(schedule, path);
        const Instruction& instruction = code[path.position];
        if (instruction.control != Control::kBarrier || path.lanes != schedule.threads) {
          fail(CUDA_ERROR_LAUNCH_FAILED, "divergent barrier: only lanes %#x of the warp reach it",
               path.lanes);
        }
        if (barrier != nullptr && barrier != &instruction) {
          fail(CUDA_ERROR_LAUNCH_FAILED, "divergent barrier: another warp waits at line %d",
               barrier->line);
        }
        barrier = &instruction;
      }
      for (Path& path : schedule.paths) path = {path.position + 1, path.lanes};
    }
    block_.shared.pass_block_barrier();
    block_.passed = block_.arriving;
    block_.arriving = {};
    return barrier != nullptr;
  }

  Block block_;
  std::vector<Schedule> schedules_;
  std::unique_ptr<RowStorage[]> rows_;
  Path blamed_{0, 1};
  uint32_t blamed_warp_ = 0;
};

}  // namespace

Statistics run_kernel(const Module& module, const Kernel& kernel, const Launch& launch,
                      Memory& memory) {
  const DefaultArithmetic arithmetic;
  Statistics statistics;
  statistics.sites.resize(kernel.sites.size());
  Interpreter interpreter(kernel, launch, memory, statistics);
  for (uint64_t index = 0; index < volume(launch.grid); ++index) {
    const Triple block = position_in(launch.grid, index);
    if (!kernel.has_fence) memory.begin_block(index);
    try {
      interpreter.run_block(block);
    } catch (const Fault& fault) {
      const Triple thread = interpreter.thread(fault.lane);
      fail(fault.code, "%s; PTX line %d `%s`, block (%u, %u, %u), thread (%u, %u, %u)",
           fault.message.c_str(), interpreter.line(),
           source_line(module.source, interpreter.line()).c_str(), block[0], block[1], block[2],
           thread[0], thread[1], thread[2]);
    }
  }
  return statistics;
}

}  // namespace simulator
