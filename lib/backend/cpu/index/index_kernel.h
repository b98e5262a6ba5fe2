// Kernels that read or write at indices. They accept any strides, and check every index before
// they write anything.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

// kGather and kDynamicSlice.
KernelBuilder build_gather;
// kScatter and kDynamicUpdateSlice. They run in place if the result has input 0's address.
KernelBuilder build_scatter;

}  // namespace tenon::cpu
