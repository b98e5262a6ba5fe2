// The kernel of a custom op, which hands its memory to the family's callback.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_custom;

}  // namespace tenon::cpu
