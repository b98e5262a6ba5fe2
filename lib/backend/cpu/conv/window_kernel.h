// kReduceWindow and kSpreadWindow, over contiguous inputs.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_window;

}  // namespace tenon::cpu
