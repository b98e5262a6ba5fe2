// A block's shared memory, with the record of accesses that reveals races, and its banks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "interpreter/kernel.h"

namespace simulator {

using Offsets = std::array<uint32_t, kLanes>;

// How many more passes through the banks an access takes than one of its width must.
int bank_conflicts(const Offsets& offsets, Mask active, uint32_t bytes);

// Two accesses race if one writes, they come from different threads, and no barrier of the block or
// of their warp lies between them. So a race is seen whichever order the threads happen to run in.
class SharedMemory {
 public:
  SharedMemory(const Kernel& kernel, uint32_t dynamic_bytes);

  void begin_block();
  void pass_block_barrier();
  void pass_warp_barrier(uint32_t warp);

  // Checks and records an access by each active lane of a warp. Throws a Fault.
  void access(uint32_t warp, const Offsets& offsets, Mask active, uint32_t bytes, Access access);
  std::byte* data() { return data_.data(); }

  // Between these two calls, after a write, no thread may touch the bytes.
  void begin_copy(uint32_t offset, uint32_t bytes);
  void end_copy(uint32_t thread, uint32_t offset, uint32_t bytes);

 private:
  // Who last did something, and when: the time, two flags, and the thread.
  using Stamp = uint32_t;
  struct Granule {
    Stamp write;
    Stamp read;
  };

  void tick();
  bool precedes(Stamp earlier, uint32_t thread) const;
  bool read(uint32_t granule, uint32_t thread);
  void read_all(uint32_t first, uint32_t count, uint32_t thread);
  void write(uint32_t granule, uint32_t thread, bool is_atomic);
  [[noreturn]] void refuse(uint32_t granule, uint32_t thread, Stamp earlier, const char* verb,
                           const char* earlier_verb) const;

  int shift_;
  std::vector<std::byte> data_;
  std::vector<Granule> fresh_;
  std::vector<Granule> granules_;
  // The time and the width of a read from this granule that further such reads would add nothing
  // to.
  std::vector<Stamp> repeatable_;
  Stamp now_ = 0;
  Stamp block_barrier_ = 0;
  std::array<Stamp, 32> warp_barriers_{};
};

}  // namespace simulator
