// The kernel of a loop that has reductions.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_reduction;

}  // namespace tenon::cpu
