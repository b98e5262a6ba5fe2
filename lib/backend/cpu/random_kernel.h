// kRandomBits.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_random_bits;

}  // namespace tenon::cpu
