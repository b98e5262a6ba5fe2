// Watches and starves the heap: every `new`, and the blocks that hold tensors.
#pragma once

#include <cstdint>

namespace tenon::testing::heap {

// Of `new` alone, over all threads. A device counts its own blocks.
int64_t live_bytes();
// The most that has been live since the last call.
int64_t take_peak();
// How many this thread has asked for, of both kinds.
int64_t allocations();

// While it lives, this thread is granted so many allocations and then refused so many.
class Shortage {
 public:
  Shortage(int64_t granted, int64_t refused);
  Shortage(const Shortage&) = delete;
  Shortage& operator=(const Shortage&) = delete;
  ~Shortage();
};

// While it lives, this thread is refused whatever would take its requests past `bytes` in all.
class Budget {
 public:
  explicit Budget(int64_t bytes);
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget();
};

// Fills what the library keeps for the life of the process, so that it does not pass for a leak.
void warm_up();

}  // namespace tenon::testing::heap
