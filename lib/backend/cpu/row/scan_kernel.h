// Kernels that work along one axis of a contiguous tensor: kScan and kSort.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_scan;
KernelBuilder build_sort;

}  // namespace tenon::cpu
