// What a function that computes is given: where to run, and when to stop.
#pragma once

#include "base/cancellation.h"

namespace tenon {

class Device;
class Vote;

struct Work {
  Work(Device& device) : device(device) {}  // Nothing cancels it.
  // For the functions that launch no kernel.
  operator Device&() const { return device; }

  Device& device;
  Cancellation cancellation;
  Vote* vote = nullptr;  // If the call may end in one.
};

}  // namespace tenon
